//! The one key table. Dispatch, the footer, the help and `docs/keys.md` all come from it.
//!
//! This file has its types, `table.rs` has its rows, and `clicker.rs` adapts them to a clicker.

mod table;

pub use table::{
    explorer, follower, help, lesson, page_menu, prompt, pupil, puzzle, quiz, review, slip_menu,
    teacher,
};

use super::action::{Action, Direction};
use super::key::Key;
use super::settings::InputDevice;
use crate::text::Term;
use crate::text::notation::narrow;

/// A line of the help: some keys, what each does, and the words for it.
struct Binding<A> {
    keys: Vec<(Key, Action<A>)>,
    help: Term,
    footer: Vec<FooterEntry>,
    essential: Option<Term>,
}

/// How a binding appears in the footer. Neighbours with the same word share an entry.
#[derive(Clone, Copy, Debug)]
struct FooterEntry {
    /// How many of its first keys are named.
    key_count: usize,
    word: Term,
    /// The situation that it is kept for, if it is not always offered.
    only_in: Option<Situation>,
}

/// Something on screen that brings keys of its own into the footer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Situation {
    Playing,
    Code,
    /// The code is ours, and can be shown in another language.
    Listing,
    SidePane,
    Slip,
    /// The replay is of a program that may have a mistake.
    Recording,
}

/// Bindings that belong together.
struct Section<A> {
    title: Term,
    bindings: Vec<Binding<A>>,
}

/// The keys of a mode whose own actions are `A`, in the order of the help and the footer.
pub struct Keymap<A> {
    sections: Vec<Section<A>>,
    /// What a character does, in a mode where characters are text.
    typing: Option<fn(char) -> A>,
}

/// What a key was found to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lookup<A> {
    pub action: Action<A>,
    /// The words for it, unless the key is just text.
    pub help: Option<Term>,
}

impl<A: Copy + PartialEq> Keymap<A> {
    pub fn lookup(&self, key: Key) -> Option<Lookup<A>> {
        // An input method may send full-width forms.
        let key = if let Key::Char(character) = key { Key::Char(narrow(character)) } else { key };
        if let (Key::Char(character), Some(typing)) = (key, self.typing) {
            return Some(Lookup { action: Action::Own(typing(character)), help: None });
        }
        self.bindings().find_map(|binding| {
            let &(_, action) = binding.keys.iter().find(|(bound, _)| *bound == key)?;
            Some(Lookup { action, help: Some(binding.help) })
        })
    }

    /// The name of the first key for `action`, for sentences that mention one.
    pub fn key_for(&self, action: Action<A>) -> String {
        let mut keys = self.bindings().flat_map(|binding| &binding.keys);
        keys.find(|(_, bound)| *bound == action).map(|(key, _)| key.name()).unwrap_or_default()
    }

    /// The names of the keys that the footer gives for `word`, for sentences that mention them.
    pub fn keys_for_hint(&self, word: Term) -> String {
        let hint = self.list().hints(&[]).into_iter().find(|hint| hint.word == word);
        hint.map(|hint| Key::names(&hint.keys)).unwrap_or_default()
    }

    /// The keys without their actions, for the parts of the screen that list them.
    pub fn list(&self) -> KeyList {
        let rows = self.sections.iter().flat_map(|section| {
            section.bindings.iter().map(|binding| KeyRow {
                section: section.title,
                keys: binding.keys.iter().map(|&(key, _)| key).collect(),
                help: binding.help,
                footer: binding.footer.clone(),
                essential: binding.essential,
            })
        });
        KeyList { rows: rows.collect() }
    }

    /// Makes the keys for `old` do `new`.
    pub fn rebind(&mut self, old: Action<A>, new: Action<A>) {
        let bindings = self.sections.iter_mut().flat_map(|section| &mut section.bindings);
        for (_, action) in bindings.flat_map(|binding| &mut binding.keys) {
            if *action == old {
                *action = new;
            }
        }
    }

    fn bindings(&self) -> impl Iterator<Item = &Binding<A>> {
        self.sections.iter().flat_map(|section| &section.bindings)
    }
}

/// The keys of any mode, for reading.
#[derive(Debug)]
pub struct KeyList {
    pub rows: Vec<KeyRow>,
}

#[derive(Clone, Debug)]
pub struct KeyRow {
    pub section: Term,
    pub keys: Vec<Key>,
    pub help: Term,
    /// The words for it on the first page of the help, if it is one of the few keys there.
    essential: Option<Term>,
    footer: Vec<FooterEntry>,
}

impl KeyRow {
    /// The row as the first page of the help has it, if it does.
    pub fn among_main_keys(&self) -> Option<Self> {
        Some(Self { section: Term::MainKeys, help: self.essential?, ..self.clone() })
    }
}

/// An entry of the footer.
#[derive(Debug)]
pub struct Hint {
    pub keys: Vec<Key>,
    pub word: Term,
    /// Whether it is one of the general keys, which are the last to make way on a narrow screen.
    pub is_general: bool,
}

impl KeyList {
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

const FORWARD: [Key; 3] =
    [Key::Arrow(Direction::Right), Key::Arrow(Direction::Down), Key::PageDown];
const BACK: [Key; 3] = [Key::Arrow(Direction::Left), Key::Arrow(Direction::Up), Key::PageUp];
/// F5 is not among these, because it is never read as a key.
const STRAY: [Key; 3] = [Key::Esc, Key::Char('.'), Key::Char('b')];

impl<A: Copy> Keymap<A> {
    /// With a clicker, its start and blank buttons do nothing.
    fn guarded_from(mut self, device: InputDevice) -> Self {
        if device == InputDevice::Clicker {
            self.unbind(&STRAY);
        }
        self
    }

    /// With a clicker, its two main buttons do `forward` and `back`, and its others do nothing.
    fn stepped_by(mut self, device: InputDevice, forward: A, back: A) -> Self {
        if device == InputDevice::Clicker {
            self.unbind(&[FORWARD, BACK].concat());
            let button = |keys: [Key; 3], action, help, word| Binding {
                keys: keys.map(|key| (key, Action::Own(action))).into(),
                help,
                footer: vec![FooterEntry { key_count: 1, word, only_in: None }],
                essential: None,
            };
            let bindings = vec![
                button(FORWARD, forward, Term::KeyForward, Term::HintNext),
                button(BACK, back, Term::KeyBack, Term::HintBack),
            ];
            // The footer says each thing once.
            for binding in self.sections.iter_mut().flat_map(|section| &mut section.bindings) {
                binding.footer.retain(|entry| {
                    !matches!(entry.word, Term::HintNext | Term::HintBack | Term::HintStep)
                });
            }
            self.sections.insert(0, Section { title: Term::Clicker, bindings });
        }
        self.guarded_from(device)
    }

    fn unbind(&mut self, keys: &[Key]) {
        for section in &mut self.sections {
            for binding in &mut section.bindings {
                binding.keys.retain(|(key, _)| !keys.contains(key));
            }
        }
    }
}
