//! Writes characters and escape sequences, and keeps track of the cursor and the pen.

use std::iter::repeat_n;

use ratatui::buffer::Cell;
use ratatui::layout::Position;
use ratatui::style::{Color, Modifier};

/// For a move left of up to this many columns, backspaces are shorter than an escape sequence.
const MAX_BACKSPACES: u16 = 3;

#[derive(Debug, Default)]
pub struct Writer {
    out: String,
    pen: Pen,
    /// Where the terminal's cursor is, if that is known.
    cursor: Option<Position>,
}

impl Writer {
    pub fn take_output(&mut self) -> String {
        std::mem::take(&mut self.out)
    }

    pub fn pen(&self) -> Pen {
        self.pen
    }

    pub fn cursor(&self) -> Option<Position> {
        self.cursor
    }

    pub fn forget_cursor(&mut self) {
        self.cursor = None;
    }

    /// Writes a sequence that changes neither the cursor's place nor the pen.
    pub fn send(&mut self, sequence: &str) {
        self.out.push_str(sequence);
    }

    /// Writes `text`, which takes `width` columns, at the cursor.
    #[inline]
    pub fn print(&mut self, text: &str, width: u16) {
        // Most cells are spaces, and pushing a character is quicker than copying a string.
        if text == " " {
            self.out.push(' ')
        } else {
            self.out.push_str(text)
        }
        if let Some(cursor) = &mut self.cursor {
            cursor.x += width;
        }
    }

    pub fn set_pen(&mut self, pen: Pen) {
        if pen != self.pen {
            pen.write_change(self.pen, &mut self.out);
            self.pen = pen;
        }
    }

    /// Moves the cursor by the shortest sequence that all terminals treat alike. That rules out
    /// line feed and vertical tab, to which some drivers and consoles add a carriage return.
    pub fn move_to(&mut self, target: Position) {
        match self.cursor.replace(target) {
            Some(from) if from.y == target.y => self.move_along_row(from.x, target.x),
            Some(from)
                if from.y < target.y
                    && (target.x..=target.x + MAX_BACKSPACES).contains(&from.x) =>
            {
                self.step(target.y - from.y, 'B');
                self.move_along_row(from.x, target.x);
            }
            _ => self.sequence(&[target.y + 1, target.x + 1], 'H'),
        }
    }

    fn move_along_row(&mut self, from: u16, to: u16) {
        let distance = from.abs_diff(to);
        if to <= from && distance <= MAX_BACKSPACES {
            self.out.extend(repeat_n('\x08', distance.into()));
        } else {
            self.step(distance, if to < from { 'D' } else { 'C' });
        }
    }

    /// Moves the cursor by `distance` in the direction of `command`. A distance of 1 is omitted,
    /// because it is the default.
    fn step(&mut self, distance: u16, command: char) {
        self.sequence(if distance == 1 { &[] } else { std::slice::from_ref(&distance) }, command);
    }

    fn sequence(&mut self, parameters: &[u16], command: char) {
        self.out.push_str("\x1b[");
        for (index, &parameter) in parameters.iter().enumerate() {
            if index > 0 {
                self.out.push(';');
            }
            self.out.push_str(itoa::Buffer::new().format(parameter));
        }
        self.out.push(command);
    }
}

/// Each attribute with the parameter that turns it on.
const ATTRIBUTES: [(Modifier, u8); 9] = [
    (Modifier::BOLD, 1),
    (Modifier::DIM, 2),
    (Modifier::ITALIC, 3),
    (Modifier::UNDERLINED, 4),
    (Modifier::SLOW_BLINK, 5),
    (Modifier::RAPID_BLINK, 6),
    (Modifier::REVERSED, 7),
    (Modifier::HIDDEN, 8),
    (Modifier::CROSSED_OUT, 9),
];

/// The parameters that set a foreground start from 30, and those for a background from 40.
const FOREGROUND: u8 = 30;
const BACKGROUND: u8 = 40;

/// A colour in the form in which it is sent to a terminal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Paint {
    /// The terminal's default colour.
    #[default]
    Own,
    /// One of the sixteen named colours, as the offset of its parameter from that of black.
    Named(u8),
    Indexed(u8),
    Rgb([u8; 3]),
}

impl From<Color> for Paint {
    fn from(colour: Color) -> Self {
        match colour {
            Color::Reset => Self::Own,
            // The first eight of the palette are sent by name, which every colour terminal knows.
            Color::Indexed(basic @ 0..8) => Self::Named(basic),
            Color::Indexed(index) => Self::Indexed(index),
            Color::Rgb(red, green, blue) => Self::Rgb([red, green, blue]),
            Color::Black => Self::Named(0),
            Color::Red => Self::Named(1),
            Color::Green => Self::Named(2),
            Color::Yellow => Self::Named(3),
            Color::Blue => Self::Named(4),
            Color::Magenta => Self::Named(5),
            Color::Cyan => Self::Named(6),
            Color::Gray => Self::Named(7),
            Color::DarkGray => Self::Named(60),
            Color::LightRed => Self::Named(61),
            Color::LightGreen => Self::Named(62),
            Color::LightYellow => Self::Named(63),
            Color::LightBlue => Self::Named(64),
            Color::LightMagenta => Self::Named(65),
            Color::LightCyan => Self::Named(66),
            Color::White => Self::Named(67),
        }
    }
}

impl Paint {
    /// Returns a sort key below 2^26 that is unique to this paint, and 0 for the default colour.
    fn rank(self) -> u64 {
        let bytes = match self {
            Self::Own => [0; 4],
            Self::Named(offset) => [1, 0, 0, offset],
            Self::Indexed(index) => [2, 0, 0, index],
            Self::Rgb([red, green, blue]) => [3, red, green, blue],
        };
        u32::from_be_bytes(bytes).into()
    }

    /// Writes the parameters that set this paint, where `layer` is the parameter for black.
    fn write(self, layer: u8, out: &mut String) {
        match self {
            Self::Own => push_parameters(out, &[layer + 9]),
            Self::Named(offset) => push_parameters(out, &[layer + offset]),
            Self::Indexed(index) => push_parameters(out, &[layer + 8, 5, index]),
            Self::Rgb([red, green, blue]) => {
                push_parameters(out, &[layer + 8, 2, red, green, blue])
            }
        }
    }
}

/// The colours and attributes with which characters are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pen {
    background: Paint,
    attributes: Modifier,
    foreground: Paint,
}

impl Pen {
    pub const PLAIN: Self =
        Self { background: Paint::Own, attributes: Modifier::empty(), foreground: Paint::Own };

    pub fn of(cell: &Cell) -> Self {
        Self { background: cell.bg.into(), attributes: cell.modifier, foreground: cell.fg.into() }
    }

    /// Returns a sort key that puts plain text first and groups pens with the same background. It
    /// is a single number because that sorts several times faster than the three fields.
    pub fn rank(self) -> u64 {
        const PAINT_BITS: u32 = 26;
        let background_and_attributes =
            self.background.rank() << ATTRIBUTES.len() | u64::from(self.attributes.bits());
        background_and_attributes << PAINT_BITS | self.foreground.rank()
    }

    /// Returns the pen that draws a space as `self` would, with the least change from `current`. A
    /// space's foreground is invisible unless an attribute, such as underline, shows it.
    pub fn for_space(self, current: Self) -> Self {
        if self.attributes.is_empty() && current.attributes.is_empty() {
            Self { foreground: current.foreground, ..self }
        } else {
            self
        }
    }

    /// Writes the one sequence that changes from `old` to this pen.
    pub fn write_change(self, mut old: Self, out: &mut String) {
        out.push_str("\x1b[");
        // A VT100 can only turn all attributes off at once.
        if self == Self::PLAIN || !self.attributes.contains(old.attributes) {
            push_parameters(out, &[0]);
            old = Self::PLAIN;
        }
        for (attribute, parameter) in ATTRIBUTES {
            if self.attributes.contains(attribute) && !old.attributes.contains(attribute) {
                push_parameters(out, &[parameter]);
            }
        }
        if self.foreground != old.foreground {
            self.foreground.write(FOREGROUND, out);
        }
        if self.background != old.background {
            self.background.write(BACKGROUND, out);
        }
        // The final letter takes the place of the last parameter's semicolon.
        out.pop();
        out.push('m');
    }
}

fn push_parameters(out: &mut String, parameters: &[u8]) {
    for &parameter in parameters {
        out.push_str(itoa::Buffer::new().format(parameter));
        out.push(';');
    }
}
