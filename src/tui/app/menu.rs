//! A list from which one entry is chosen.

use super::action::MenuAction;

#[derive(Clone, Copy, Debug)]
pub struct Menu {
    /// The index of the entry that is selected.
    pub selected: usize,
}

impl Menu {
    /// Acts on a menu of `count` entries, if it is open. Returns the entry that was chosen, if one was.
    pub fn update(menu: &mut Option<Self>, action: MenuAction, count: usize) -> Option<usize> {
        let selected = menu.take()?.selected;
        match action {
            MenuAction::Next => *menu = Some(Self { selected: (selected + 1) % count }),
            MenuAction::Previous => *menu = Some(Self { selected: (selected + count - 1) % count }),
            MenuAction::Choose => return Some(selected),
            MenuAction::Pick(index) => return Some(index),
            MenuAction::Close => {}
        }
        None
    }
}
