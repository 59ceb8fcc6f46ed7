//! How the body of the screen is shared among the panes.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect, Size};

use super::placement::picture_room;
use crate::tiling::BoardSize;

/// From this width the side panes are there without being asked for.
const WIDE: u16 = 150;
const MIN_SIDE_WIDTH: u16 = 40;
const MAX_SIDE_WIDTH: u16 = 56;
/// The width of a board's pane on an 80-column screen, below which it makes way for the side panes.
const FULL_BOARD_WIDTH: u16 = 40;
/// A pane smaller than this is not worth splitting off.
const MIN_PANE: Size = Size::new(30, 9);
/// The least heights of the side panes, with their borders.
const MIN_CODE_HEIGHT: u16 = 12;
const MIN_STACK_HEIGHT: u16 = 4;
/// This shows the three calls that place trominoes on the opening board.
const USEFUL_STACK_HEIGHT: u16 = 6;
const MIN_TREE_HEIGHT: u16 = 11;
/// The width that the text beside a board needs, with its border.
const TEXT_WIDTH: u16 = 41;

/// Which boards the user wants to see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Panes {
    #[default]
    Both,
    Replay,
    Board,
}

/// A pane that the user can ask to have beside the boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SidePane {
    /// The code, with the call stack below it.
    Code,
    Tree,
}

/// The explorer's panes. Those that are not shown are `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PaneAreas {
    pub board: Option<Rect>,
    pub replay: Option<Rect>,
    /// The column that [`SideAreas`] divides.
    pub side: Option<Rect>,
}

impl PaneAreas {
    /// A side pane that is `wanted` is shown even if the Board pane must make way for it.
    pub fn new(body: Rect, panes: Panes, wanted: Option<SidePane>, board: BoardSize) -> Self {
        let has_room_for_three = body.width >= 2 * FULL_BOARD_WIDTH + MIN_SIDE_WIDTH;
        if wanted.is_some() && !has_room_for_three {
            return match halves(body) {
                Some([side, replay]) => {
                    Self { board: None, replay: Some(replay), side: Some(side) }
                }
                None => Self { side: Some(body), ..Self::default() },
            };
        }
        if wanted.is_none() && (body.width < WIDE || panes == Panes::Board) {
            return Self::boards(body, panes, board);
        }
        // The side panes may have the width that square boards cannot use.
        let board_count = if panes == Panes::Both { 2 } else { 1 };
        let unused = body.width.saturating_sub((2 * body.height + 1) * board_count);
        let width = unused.clamp(MIN_SIDE_WIDTH, MAX_SIDE_WIDTH);
        let [rest, side] = Layout::horizontal([Fill(1), Length(width)]).areas(body);
        // The side panes explain the replay, so they never stand beside the Board pane alone.
        let panes = if panes == Panes::Board { Panes::Replay } else { panes };
        Self { side: Some(side), ..Self::boards(rest, panes, board) }
    }

    fn boards(area: Rect, panes: Panes, board: BoardSize) -> Self {
        match (panes, halves_for(area, board)) {
            (Panes::Both, Some([board, replay])) => {
                Self { board: Some(board), replay: Some(replay), side: None }
            }
            (Panes::Board, _) => Self { board: Some(area), ..Self::default() },
            _ => Self { replay: Some(area), ..Self::default() },
        }
    }
}

/// The panes in the explorer's side column. Those that are not shown are `None`.
#[derive(Clone, Copy, Debug)]
pub struct SideAreas {
    pub code: Option<Rect>,
    pub stack: Option<Rect>,
    pub tree: Option<Rect>,
}

/// The heights at which the side panes would leave nothing out.
#[derive(Clone, Copy, Debug)]
pub struct SideNeeds {
    pub code: u16,
    pub stack: u16,
    /// Where this is `None`, there is no tree to show.
    pub tree: Option<u16>,
}

impl SideAreas {
    /// Where there is no room for all three, the column has the tree unless the code is `wanted`.
    pub fn new(column: Rect, wanted: Option<SidePane>, needs: SideNeeds) -> Self {
        // Whoever steps through the code needs the stack more than the tree.
        let stack_first = if wanted == Some(SidePane::Code) {
            needs.stack.clamp(MIN_STACK_HEIGHT, USEFUL_STACK_HEIGHT)
        } else {
            MIN_STACK_HEIGHT
        };
        let mut code = MIN_CODE_HEIGHT.min(needs.code);
        let has_room_for_all =
            needs.tree.is_some() && column.height >= code + stack_first + MIN_TREE_HEIGHT;
        if !has_room_for_all && wanted != Some(SidePane::Code) {
            return Self { code: None, stack: None, tree: Some(column) };
        }
        let mut stack = if has_room_for_all { stack_first } else { MIN_STACK_HEIGHT };
        let mut tree = if has_room_for_all { MIN_TREE_HEIGHT } else { 0 };
        // The spare rows are dealt out in turn, to each pane that can use another.
        let mut spare = column.height.saturating_sub(code + stack + tree);
        let tree_need = needs.tree.filter(|_| has_room_for_all).unwrap_or(0);
        for _ in 0..column.height {
            for (height, need) in
                [(&mut stack, needs.stack), (&mut code, needs.code), (&mut tree, tree_need)]
            {
                if spare > 0 && *height < need {
                    *height += 1;
                    spare -= 1;
                }
            }
        }
        let last = if has_room_for_all { &mut tree } else { &mut stack };
        *last += spare;
        if column.height < code + stack {
            return Self { code: Some(column), stack: None, tree: None };
        }
        let [code, stack, tree] = Layout::vertical([code, stack, tree].map(Length)).areas(column);
        Self { code: Some(code), stack: Some(stack), tree: has_room_for_all.then_some(tree) }
    }
}

/// Splits `area` in two, in the way that suits a square board.
pub fn halves(area: Rect) -> Option<[Rect; 2]> {
    halves_for(area, BoardSize::square(1))
}

/// Splits `area` in two, side by side or stacked, whichever shows `board` larger. It is `None` if
/// the halves would be too small.
fn halves_for(area: Rect, board: BoardSize) -> Option<[Rect; 2]> {
    let stacked = Layout::vertical([Length(area.height / 2), Fill(1)]).areas(area);
    let beside = Layout::horizontal([Length(area.width / 2), Fill(1)]).areas(area);
    let is_usable =
        |[first, _]: &[Rect; 2]| first.width >= MIN_PANE.width && first.height >= MIN_PANE.height;
    let scale = |[first, _]: &[Rect; 2]| {
        let room = picture_room(*first);
        // These are the pixels for a cell each way, times the number of cells.
        (room.width as u128 * u128::from(board.rows))
            .min(room.height as u128 * u128::from(board.cols))
    };
    [stacked, beside].into_iter().filter(is_usable).max_by_key(scale)
}

/// Splits `area` into a pane for a board, no wider than it needs to be, and a pane for its text.
pub fn board_and_text(area: Rect) -> [Rect; 2] {
    /// Even on the smallest screen, a board gets this many rows.
    const MIN_BOARD_HEIGHT: u16 = 6;
    match halves(area) {
        Some([board, _]) if board.height == area.height => {
            let square_width = area.height * 2 + 4;
            let width =
                square_width.min(area.width * 3 / 5).min(area.width.saturating_sub(TEXT_WIDTH));
            Layout::horizontal([Length(width.max(MIN_PANE.width)), Fill(1)]).areas(area)
        }
        Some(stacked) => stacked,
        None => {
            let height = (area.height / 2).max(MIN_BOARD_HEIGHT);
            Layout::vertical([Length(height), Fill(1)]).areas(area)
        }
    }
}
