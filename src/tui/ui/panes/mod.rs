//! Draws each pane and each band of the screen.

mod board;
mod caption;
mod class;
mod code;
mod header;
mod legend;
mod menu;
mod stack;
mod timeline;
mod title;
mod tree;

pub use board::{BoardPane, ReplayPane};
pub use caption::draw_caption;
pub use class::{Attendance, ClassStatus, Invitation, VoterState, class_badge, draw_invitation};
use code::CodePane;
pub use header::{Footer, draw_header};
pub use legend::Legend;
pub use menu::{MenuEntry, draw_menu};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;
use stack::StackPane;
pub use timeline::{draw_narration, draw_progress_bar, draw_timeline};
pub use title::view_title;
pub use tree::Tree;

use super::kit::Look;
use crate::replay::{Replay, SidePane};
use crate::tui::layout::{HeightNeed, share_column};

/// The least heights of the panes, with their borders.
const MIN_STACK_HEIGHT: u16 = 4;
const MIN_TREE_HEIGHT: u16 = 11;
/// A stack pane of this height shows the three calls that place trominoes on the default board.
const USEFUL_STACK_HEIGHT: u16 = 6;

/// A pane that can appear in the side column.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ColumnPane {
    /// The code with nothing folded.
    WholeCode,
    Code,
    Stack,
    Tree,
}

pub struct SideColumn<'a> {
    look: Look,
    replay: &'a Replay,
    /// Alternative lists of panes, each from top to bottom. The first list that fits is shown.
    choices: &'static [&'static [ColumnPane]],
}

impl<'a> SideColumn<'a> {
    /// Creates the explorer's side column, which always includes the `wanted` pane.
    #[rustfmt::skip]
    pub fn new(look: Look, replay: &'a Replay, wanted: Option<SidePane>) -> Self {
        use ColumnPane::{Code, Stack, Tree, WholeCode};
        let choices: &[&[ColumnPane]] = match wanted {
            Some(SidePane::Code) => &[&[WholeCode, Stack, Tree], &[WholeCode, Stack], &[Code, Stack, Tree], &[Code, Stack], &[Code]],
            Some(SidePane::Tree) | None => &[&[WholeCode, Stack, Tree], &[WholeCode, Tree], &[Code, Stack, Tree], &[Tree]],
        };
        Self { look, replay, choices }
    }

    /// Creates a column with only the code and the stack, however much room there is.
    pub fn of_code(look: Look, replay: &'a Replay) -> Self {
        Self {
            look,
            replay,
            choices: &[&[ColumnPane::Code, ColumnPane::Stack], &[ColumnPane::Code]],
        }
    }

    /// Returns the areas of `members` in `column`, or `None` if they do not fit. The code gets the
    /// largest of `code_heights` that leaves room for the other panes, so it never has empty rows.
    fn share(
        &self,
        column: Rect,
        members: &[ColumnPane],
        code_heights: &[u16],
    ) -> Option<Vec<Rect>> {
        let depths = self.replay.run().depths().len() as u16;
        let need = |member, code_height| match member {
            ColumnPane::WholeCode => HeightNeed { least: code_heights[0], full: code_heights[0] },
            ColumnPane::Code => HeightNeed { least: code_height, full: code_height },
            ColumnPane::Stack => {
                let full = StackPane::full_height(depths);
                let is_last_resort =
                    members.len() == 2 && Some(&code_height) == code_heights.last();
                let most = if is_last_resort { MIN_STACK_HEIGHT } else { USEFUL_STACK_HEIGHT };
                HeightNeed { least: full.clamp(MIN_STACK_HEIGHT, most), full }
            }
            ColumnPane::Tree => HeightNeed {
                least: MIN_TREE_HEIGHT,
                full: tree::full_height(depths, &self.replay.run().cost()),
            },
        };
        code_heights.iter().find_map(|&code_height| {
            let needs: Vec<_> = members.iter().map(|&member| need(member, code_height)).collect();
            share_column(column, &needs)
        })
    }
}

impl Widget for SideColumn<'_> {
    fn render(self, column: Rect, buffer: &mut Buffer) {
        let Self { look, replay, choices } = self;
        let code = CodePane::new(look, replay, column.width);
        let code_heights = code.heights();
        for &members in choices {
            let Some(areas) = self.share(column, members, &code_heights) else { continue };
            for (member, &area) in members.iter().zip(areas.iter()) {
                match member {
                    ColumnPane::WholeCode | ColumnPane::Code => (&code).render(area, buffer),
                    ColumnPane::Stack => StackPane { look, replay }.render(area, buffer),
                    ColumnPane::Tree => tree::draw(look, replay, area, buffer),
                }
            }
            return;
        }
    }
}
