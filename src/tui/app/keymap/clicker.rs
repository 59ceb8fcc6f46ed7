//! What `--clicker` changes in the key table.
//!
//! A presenter's clicker is a keyboard with four buttons. Two of them send arrows or the page keys.
//! The start button sends F5 and Esc in turn, and the blank button sends `.` or `b`.

use super::{Binding, FooterEntry, Keymap, Section};
use crate::text::Term;
use crate::tui::app::action::{Action, Direction};
use crate::tui::app::key::Key;
use crate::tui::app::settings::InputDevice;

const FORWARD: [Key; 3] =
    [Key::Arrow(Direction::Right), Key::Arrow(Direction::Down), Key::PageDown];
const BACK: [Key; 3] = [Key::Arrow(Direction::Left), Key::Arrow(Direction::Up), Key::PageUp];
/// F5 is not among these, because it is never read as a key.
const STRAY: [Key; 3] = [Key::Esc, Key::Char('.'), Key::Char('b')];

impl<A: Copy> Keymap<A> {
    /// With a clicker, its start and blank buttons do nothing.
    pub(super) fn guarded_from(mut self, device: InputDevice) -> Self {
        if device == InputDevice::Clicker {
            self.unbind(&STRAY);
        }
        self
    }

    /// With a clicker, its two main buttons do `forward` and `back`, and its others do nothing.
    pub(super) fn stepped_by(mut self, device: InputDevice, forward: A, back: A) -> Self {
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
