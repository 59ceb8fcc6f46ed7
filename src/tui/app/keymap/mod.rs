//! Key bindings. Dispatch, the footer, the help and `docs/keys.md` all come from one table.
//!
//! This file has the table's types and adapts a keymap to a presenter's clicker. `table.rs` has the
//! bindings.

mod table;

pub use table::{
    Voting, explorer, follower, help, invitation, lesson, page_menu, prompt, puzzle, quiz, review,
    slip_menu, teacher,
};

use super::action::{Action, Direction};
use super::key::Key;
use super::settings::InputDevice;
use crate::text::Term;
use crate::text::notation::narrow;

/// The keys that clickers send for their two main buttons, which differ between models.
const CLICKER_FORWARD: [Key; 3] =
    [Key::Arrow(Direction::Right), Key::Arrow(Direction::Down), Key::PageDown];

const CLICKER_BACK: [Key; 3] =
    [Key::Arrow(Direction::Left), Key::Arrow(Direction::Up), Key::PageUp];

/// The keys of a clicker's start and blank buttons. F5 is missing because it is never decoded.
const CLICKER_OTHER: [Key; 3] = [Key::Esc, Key::Char('.'), Key::Char('b')];

/// The keys of a mode whose own actions are `A`, in the order of the help and the footer.
pub struct Keymap<A> {
    /// The keys and their descriptions, as the help lists them.
    pub rows: Vec<KeyRow>,
    /// What each key of the rows does.
    actions: Vec<(Key, Action<A>)>,
    /// What a character does, in a mode where characters are text.
    typing: Option<Box<dyn Fn(char) -> A>>,
}

impl<A: Copy + PartialEq> Keymap<A> {
    /// Converts the keymap to another action type, by passing each mode action through `wrap`.
    pub fn map<B: 'static>(self, wrap: fn(A) -> B) -> Keymap<B>
    where
        A: 'static,
    {
        let actions = self.actions.into_iter().map(|(key, action)| match action {
            Action::Own(action) => (key, Action::Own(wrap(action))),
            Action::Common(common) => (key, Action::Common(common)),
        });
        let typing = self.typing.map(|typing| Box::new(move |typed| wrap(typing(typed))) as _);
        Keymap { rows: self.rows, actions: actions.collect(), typing }
    }

    /// What `key` does, if it is bound.
    pub fn lookup(&self, key: Key) -> Option<Action<A>> {
        // An input method may send full-width forms.
        let key = if let Key::Char(character) = key { Key::Char(narrow(character)) } else { key };
        if let (Key::Char(character), Some(typing)) = (key, &self.typing) {
            return Some(Action::Own(typing(character)));
        }
        self.actions.iter().find(|(bound, _)| *bound == key).map(|(_, action)| *action)
    }

    /// The first key for `action`.
    pub fn first_key(&self, action: Action<A>) -> Option<Key> {
        self.actions.iter().find(|(_, bound)| *bound == action).map(|(key, _)| *key)
    }

    /// Returns the name of the first key for `action`, for use in a sentence.
    pub fn key_for(&self, action: Action<A>) -> String {
        self.first_key(action).map(Key::name).unwrap_or_default()
    }

    /// Returns the names of the keys that the footer shows beside `word`, for use in a sentence.
    pub fn keys_for_hint(&self, word: Term) -> String {
        let hint = self.hints(&[]).into_iter().find(|hint| hint.word == word);
        hint.map(|hint| Key::names(&hint.keys)).unwrap_or_default()
    }

    /// Rebinds every key for the action `old` to the action `new`.
    pub fn rebind(&mut self, old: Action<A>, new: Action<A>) {
        for (_, action) in self.actions.iter_mut().filter(|(_, action)| *action == old) {
            *action = new;
        }
    }

    /// If `device` is a clicker, unbinds its start and blank buttons, which are easily pressed by
    /// mistake.
    fn guarded_from(mut self, device: InputDevice) -> Self {
        if device == InputDevice::Clicker {
            self.unbind(&CLICKER_OTHER);
        }
        self
    }

    /// For a clicker, binds the two main buttons to `forward` and `back`, and unbinds the others.
    fn stepped_by(mut self, device: InputDevice, forward: A, back: A) -> Self {
        if device == InputDevice::Clicker {
            self.unbind(&[CLICKER_FORWARD, CLICKER_BACK].concat());
            // Remove the footer's entries that the two buttons would repeat.
            for row in &mut self.rows {
                row.footer.retain(|entry| {
                    !matches!(entry.word, Term::HintNext | Term::HintBack | Term::HintStep)
                });
            }
            let buttons = table::clicker(forward, back);
            self.rows.splice(..0, buttons.rows);
            self.actions.splice(..0, buttons.actions);
        }
        self.guarded_from(device)
    }

    fn unbind(&mut self, keys: &[Key]) {
        self.actions.retain(|(key, _)| !keys.contains(key));
        for row in &mut self.rows {
            row.keys.retain(|key| !keys.contains(key));
        }
    }
}

/// How a binding appears in the footer. Adjacent bindings with the same word share an entry.
#[derive(Clone, Copy, Debug)]
struct FooterEntry {
    /// How many of the binding's keys the footer shows, counting from the first.
    key_count: usize,
    word: Term,
    /// The situation in which the entry is shown, or `None` to show it always.
    only_in: Option<Situation>,
}

/// A state of the screen that adds its own keys to the footer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Situation {
    Playing,
    Code,
    /// The code on show is the built-in listing, which can switch to another programming language.
    Listing,
    SidePane,
    Slip,
    /// The replay is of a program that may have a mistake.
    Recording,
}

/// One line of the help: some keys and their description.
#[derive(Clone, Debug)]
pub struct KeyRow {
    pub section: Term,
    pub keys: Vec<Key>,
    pub help: Term,
    /// The description for the first page of the help, if this is one of the few main keys.
    essential: Option<Term>,
    footer: Vec<FooterEntry>,
}

impl KeyRow {
    /// Returns this row as the first page of the help shows it, or `None` if it is not a main key.
    pub fn among_main_keys(&self) -> Option<Self> {
        Some(Self { section: Term::MainKeys, help: self.essential?, ..self.clone() })
    }
}

/// An entry of the footer.
#[derive(Clone, Debug)]
pub struct Hint {
    pub keys: Vec<Key>,
    pub word: Term,
    /// Whether this is a general key. A narrow footer drops the general keys last.
    pub is_general: bool,
}

impl<A> Keymap<A> {
    /// The entries of the footer, from left to right. Those for the `situations` come first, and a
    /// key is offered only once.
    pub fn hints(&self, situations: &[Situation]) -> Vec<Hint> {
        let mut hints: Vec<Hint> = Vec::new();
        for situation in situations.iter().copied().map(Some).chain([None]) {
            for row in &self.rows {
                let Some(entry) = row.footer.iter().find(|entry| entry.only_in == situation) else {
                    continue;
                };
                let keys = &row.keys[..entry.key_count.min(row.keys.len())];
                if hints.iter().any(|hint| keys.iter().any(|key| hint.keys.contains(key))) {
                    continue;
                }
                match hints.last_mut() {
                    Some(last) if last.word == entry.word => last.keys.extend(keys),
                    _ => hints.push(Hint {
                        keys: keys.to_vec(),
                        word: entry.word,
                        is_general: row.section == Term::General,
                    }),
                }
            }
        }
        hints
    }
}
