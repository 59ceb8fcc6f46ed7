//! The column of side panes: which of them it holds, and how tall each is.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use super::{CodePane, StackPane, TreePane};
use crate::replay::Replay;
use crate::tui::layout::{HeightNeed, SidePane, share_column};
use crate::tui::ui::kit::Look;

/// The least heights of the panes, with their borders.
const MIN_CODE_HEIGHT: u16 = 12;
const MIN_STACK_HEIGHT: u16 = 4;
const MIN_TREE_HEIGHT: u16 = 11;
/// This shows the three calls that place trominoes on the opening board.
const USEFUL_STACK_HEIGHT: u16 = 6;

/// A pane that can stand in the column.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Member {
    Code,
    Stack,
    Tree,
}

pub struct SideColumn<'a> {
    look: Look,
    replay: &'a Replay,
    /// The lists of panes that it may hold, from top to bottom. The first that fits is shown.
    choices: &'static [&'static [Member]],
}

impl<'a> SideColumn<'a> {
    /// The explorer's column, which always has the pane that is `wanted`.
    pub fn new(look: Look, replay: &'a Replay, wanted: Option<SidePane>) -> Self {
        use Member::{Code, Stack, Tree};
        let choices: &[&[Member]] = match wanted {
            Some(SidePane::Code) => &[&[Code, Stack, Tree], &[Code, Stack], &[Code]],
            Some(SidePane::Tree) | None => &[&[Code, Stack, Tree], &[Tree]],
        };
        Self { look, replay, choices }
    }

    /// The code and the stack alone, however much room there is.
    pub fn of_code(look: Look, replay: &'a Replay) -> Self {
        Self { look, replay, choices: &[&[Member::Code, Member::Stack], &[Member::Code]] }
    }

    fn need(&self, member: Member, company: &[Member]) -> HeightNeed {
        let run = self.replay.run();
        let depths = run.depths().len() as u16;
        match member {
            Member::Code => {
                let full = CodePane::new(self.look, self.replay).full_height();
                HeightNeed { least: MIN_CODE_HEIGHT.min(full), full }
            }
            Member::Stack => {
                let full = StackPane::full_height(depths);
                // Whoever steps through the code needs the stack more than the tree.
                let comes_first = self.replay.is_by_line() && company.contains(&Member::Tree);
                let most = if comes_first { USEFUL_STACK_HEIGHT } else { MIN_STACK_HEIGHT };
                HeightNeed { least: full.clamp(MIN_STACK_HEIGHT, most), full }
            }
            Member::Tree => HeightNeed {
                least: MIN_TREE_HEIGHT,
                full: TreePane::full_height(depths, &run.cost()),
            },
        }
    }
}

impl Widget for SideColumn<'_> {
    fn render(self, column: Rect, buffer: &mut Buffer) {
        let Self { look, replay, choices } = self;
        for &members in choices {
            let needs: Vec<_> = members.iter().map(|&member| self.need(member, members)).collect();
            let Some(areas) = share_column(column, &needs) else { continue };
            for (member, &area) in members.iter().zip(areas.iter()) {
                match member {
                    Member::Code => CodePane::new(look, replay).render(area, buffer),
                    Member::Stack => StackPane { look, replay }.render(area, buffer),
                    Member::Tree => TreePane { look, replay }.render(area, buffer),
                }
            }
            return;
        }
    }
}
