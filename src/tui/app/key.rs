//! A key press, independent of the terminal, and its display name.

use super::action::Direction;

/// A key press, whichever terminal or script it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    /// Ctrl with a lower-case letter.
    Ctrl(char),
    Arrow(Direction),
    ShiftArrow(Direction),
    Enter,
    Tab,
    Backspace,
    Delete,
    Esc,
    Home,
    End,
    PageUp,
    PageDown,
}

impl Key {
    /// The key that sends `character`.
    pub fn typed(character: char) -> Self {
        match character {
            '\r' | '\n' => Self::Enter,
            '\t' => Self::Tab,
            '\x1b' => Self::Esc,
            '\x08' | '\x7F' => Self::Backspace,
            // Ctrl with the n-th letter sends the n-th control character.
            '\x01'..='\x1A' => Self::Ctrl(char::from(b'a' + character as u8 - 1)),
            _ => Self::Char(character),
        }
    }

    /// Returns the key's name for the help and the footer, such as `Ctrl-C` or `←`.
    pub fn name(self) -> String {
        let arrow = |direction| match direction {
            Direction::Left => '←',
            Direction::Up => '↑',
            Direction::Down => '↓',
            Direction::Right => '→',
        };
        match self {
            Self::Char(' ') => "Space".into(),
            Self::Char(character) => character.into(),
            Self::Ctrl(letter) => format!("Ctrl-{}", letter.to_ascii_uppercase()),
            Self::Arrow(direction) => arrow(direction).into(),
            Self::ShiftArrow(direction) => format!("Shift+{}", arrow(direction)),
            named => format!("{named:?}"),
        }
    }

    /// The names of `keys`, with runs shortened, as in `←↑↓→` and `0-9`.
    pub fn names(keys: &[Self]) -> String {
        const MIN_DIGITS_IN_RANGE: usize = 4;
        let names: Vec<_> = keys.iter().copied().map(Self::name).collect();
        let digits: Option<Vec<u8>> = names.iter().map(|name| name.parse::<u8>().ok()).collect();
        let is_range = |digits: &Vec<u8>| {
            digits.len() >= MIN_DIGITS_IN_RANGE
                && digits.windows(2).all(|pair| pair[0] + 1 == pair[1])
        };
        if let Some([first, .., last]) = digits.filter(is_range).as_deref() {
            return format!("{first}-{last}");
        }
        let runs = [("Shift+← Shift+↑ Shift+↓ Shift+→", "Shift+←↑↓→"), ("← ↑ ↓ →", "←↑↓→")];
        runs.iter().fold(names.join(" "), |names, (long, short)| names.replace(long, short))
    }
}
