//! How the body of the screen is shared among the panes.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect, Size};

use super::placement::picture_room;

/// From this width the side panes are there without being asked for.
const WIDE: u16 = 150;
const MIN_SIDE_WIDTH: u16 = 34;
const MAX_SIDE_WIDTH: u16 = 64;
/// The width of a board's pane on an 80-column screen, below which it makes way for the side panes.
const FULL_BOARD_WIDTH: u16 = 40;
/// A pane smaller than this is not worth splitting off.
const MIN_PANE: Size = Size::new(30, 9);
/// The heights of the side panes, with their borders.
const CODE_HEIGHT: u16 = 12;
const COST_HEIGHT: u16 = 9;
const MIN_STACK_HEIGHT: u16 = 4;
const ROOMY_STACK_HEIGHT: u16 = 8;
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

/// A pane that the user can ask to have beside the boards. The call stack comes with either.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SidePane {
    Code,
    Cost,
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
    pub fn new(body: Rect, panes: Panes, wanted: Option<SidePane>) -> Self {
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
            return Self::boards(body, panes);
        }
        // Boards are square, so the side panes may have the width that the boards cannot use.
        let board_count = if panes == Panes::Both { 2 } else { 1 };
        let unused = body.width.saturating_sub((2 * body.height + 1) * board_count);
        let width = unused.clamp(MIN_SIDE_WIDTH, MAX_SIDE_WIDTH);
        let [rest, side] = Layout::horizontal([Fill(1), Length(width)]).areas(body);
        // The side panes explain the replay, so they never stand beside the Board pane alone.
        let panes = if panes == Panes::Board { Panes::Replay } else { panes };
        Self { side: Some(side), ..Self::boards(rest, panes) }
    }

    fn boards(area: Rect, panes: Panes) -> Self {
        match (panes, halves(area)) {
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
    pub cost: Option<Rect>,
}

impl SideAreas {
    /// Where there is no room for all three, the Cost pane takes the place of the code on request.
    pub fn new(column: Rect, wanted: Option<SidePane>) -> Self {
        let has_room_for_all = column.height >= CODE_HEIGHT + ROOMY_STACK_HEIGHT + COST_HEIGHT;
        let (code_height, cost_height) = match wanted {
            _ if has_room_for_all => (CODE_HEIGHT, COST_HEIGHT),
            Some(SidePane::Cost) => (0, COST_HEIGHT),
            Some(SidePane::Code) | None => (CODE_HEIGHT, 0),
        };
        let rows = [Length(code_height), Fill(1), Length(cost_height)];
        let [code, stack, cost] = Layout::vertical(rows).areas(column);
        Self {
            code: (code_height > 0).then_some(code),
            stack: (stack.height >= MIN_STACK_HEIGHT).then_some(stack),
            cost: (cost_height > 0).then_some(cost),
        }
    }
}

/// Splits `area` in two, side by side or stacked, whichever leaves room for the larger board.
/// It is `None` if the halves would be too small.
pub fn halves(area: Rect) -> Option<[Rect; 2]> {
    let stacked = Layout::vertical([Length(area.height / 2), Fill(1)]).areas(area);
    let beside = Layout::horizontal([Length(area.width / 2), Fill(1)]).areas(area);
    let is_usable =
        |[first, _]: &[Rect; 2]| first.width >= MIN_PANE.width && first.height >= MIN_PANE.height;
    let largest_square = |[first, _]: &[Rect; 2]| {
        let room = picture_room(*first);
        room.width.min(room.height)
    };
    [stacked, beside].into_iter().filter(is_usable).max_by_key(largest_square)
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
