//! How the body of the screen is shared among the panes.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect, Size};

use super::placement::{MIN_PITCH_FOR_NUMBERS, Painter};
use crate::board::tiling::BoardSize;
use crate::replay::{Panes, SidePane};
use crate::scene::View;

/// The least width at which the side panes are shown by default.
const WIDE: u16 = 150;
const MIN_SIDE_WIDTH: u16 = 40;
const MAX_SIDE_WIDTH: u16 = 56;
/// The width of a board's pane on an 80-column screen. If the side panes would make it narrower,
/// they replace the Board pane instead.
const FULL_BOARD_WIDTH: u16 = 40;
/// The least width at which the side panes fit beside both boards.
pub const WIDTH_FOR_THREE: u16 = 2 * FULL_BOARD_WIDTH + MIN_SIDE_WIDTH;
/// A pane smaller than this is not worth splitting off.
const MIN_PANE: Size = Size::new(30, 9);
/// The width that the text beside a board needs, with its border.
const TEXT_WIDTH: u16 = 41;
/// The margin between a pane's outer edge and its text.
pub const PANE_MARGIN: Margin = Margin::new(2, 1);

/// The explorer's panes. Those that are not shown are `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PaneAreas {
    pub board: Option<Rect>,
    pub replay: Option<Rect>,
    /// The column of side panes.
    pub side: Option<Rect>,
}

impl PaneAreas {
    /// Lays out the panes in `body`. A `wanted` side pane is shown even if it displaces a board.
    pub fn new(body: Rect, panes: Panes, wanted: Option<SidePane>, board: BoardSize) -> Self {
        if wanted.is_some() && body.width < WIDTH_FOR_THREE {
            return match halves(body) {
                Some([side, replay]) => {
                    Self { board: None, replay: Some(replay), side: Some(side) }
                }
                None => Self { side: Some(body), ..Self::default() },
            };
        }
        let without_side = Self::boards(body, panes, board);
        if wanted.is_none() && (body.width < WIDE || panes == Panes::Board) {
            return without_side;
        }
        // Give the side panes the width that square boards cannot use.
        let board_count = if panes == Panes::Both { 2 } else { 1 };
        let unused = body.width.saturating_sub((2 * body.height + 1) * board_count);
        let width = unused.clamp(MIN_SIDE_WIDTH, MAX_SIDE_WIDTH);
        let [rest, side] = Layout::horizontal([Fill(1), Length(width)]).areas(body);
        // The side panes explain the replay, so they never stand beside the Board pane alone.
        let panes = if panes == Panes::Board { Panes::Replay } else { panes };
        let with_side = Self { side: Some(side), ..Self::boards(rest, panes, board) };
        if wanted.is_some() {
            return with_side;
        }
        // Side panes that nobody asked for must not cost the picture its numbers, gaps or scale.
        // All three depend on the largest power of two of numbered cells that fits across a pane.
        let block_level = |areas: Self| {
            let sight = Painter::Tiles.sight_at(areas.replay?, MIN_PITCH_FOR_NUMBERS);
            Some(View::within(board.window(), sight).block_level())
        };
        let costs_detail = block_level(with_side) > block_level(without_side);
        if costs_detail { without_side } else { with_side }
    }

    /// Lays out the boards in `area`, with no side panes.
    pub fn boards(area: Rect, panes: Panes, board: BoardSize) -> Self {
        match (panes, halves_for(area, board)) {
            (Panes::Both, Some([board, replay])) => {
                // Make the panes the same size, or an extra column or row could change the scale.
                let replay = replay.resize(board.as_size());
                Self { board: Some(board), replay: Some(replay), side: None }
            }
            (Panes::Board, _) => Self { board: Some(area), ..Self::default() },
            _ => Self { replay: Some(area), ..Self::default() },
        }
    }
}

/// The least and the full height of a pane in a column.
#[derive(Clone, Copy, Debug)]
pub struct HeightNeed {
    pub least: u16,
    /// The height at which the pane shows all its content.
    pub full: u16,
}

/// Divides `column` among `needs`, from top to bottom. Returns `None` if they do not all fit. A
/// single pane always fits.
pub fn share_column(column: Rect, needs: &[HeightNeed]) -> Option<Vec<Rect>> {
    if needs.len() == 1 {
        return Some(vec![column]);
    }
    let mut heights: Vec<_> = needs.iter().map(|need| need.least).collect();
    let mut spare = column.height.checked_sub(heights.iter().sum())?;
    // Share out the spare rows one at a time, bottom pane first, to panes below their full height.
    for _ in 0..column.height {
        for (height, need) in heights.iter_mut().zip(needs).rev() {
            if spare > 0 && *height < need.full {
                *height += 1;
                spare -= 1;
            }
        }
    }
    *heights.last_mut()? += spare;
    Some(Layout::vertical(heights.into_iter().map(Length)).split(column).to_vec())
}

/// Splits `area` in two, in the way that suits a square board.
pub fn halves(area: Rect) -> Option<[Rect; 2]> {
    halves_for(area, BoardSize::square(1))
}

/// Splits `area` in two, side by side or stacked, whichever shows `board` larger. Returns `None` if
/// the halves would be too small.
fn halves_for(area: Rect, board: BoardSize) -> Option<[Rect; 2]> {
    let stacked = Layout::vertical([Length(area.height / 2), Fill(1)]).areas(area);
    let beside = Layout::horizontal([Length(area.width / 2), Fill(1)]).areas(area);
    let is_usable =
        |[first, _]: &[Rect; 2]| first.width >= MIN_PANE.width && first.height >= MIN_PANE.height;
    let scale = |[first, _]: &[Rect; 2]| {
        let room = Painter::Tiles.room_in(*first);
        // The pixels per cell along each axis, times the number of cells to avoid a division.
        (room.width as u128 * u128::from(board.rows))
            .min(room.height as u128 * u128::from(board.cols))
    };
    [stacked, beside].into_iter().filter(is_usable).max_by_key(scale)
}

/// Returns how many of `columns` the recursion tree uses, so that all the calls at one depth are
/// equally wide.
pub fn tree_width(columns: u16) -> u16 {
    /// The possible numbers of calls in the deepest row that has a box per call, largest first.
    const BOXES_IN_A_ROW: [u16; 2] = [64, 16];
    let boxes = BOXES_IN_A_ROW.into_iter().find(|&boxes| boxes <= columns).unwrap_or(1);
    columns / boxes * boxes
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

/// The smallest usable terminal. A smaller one shows only a request for more room.
pub const MIN_SCREEN: Size = Size::new(40, 16);
/// The width of the playing or paused label, to the left of the timeline's bar.
const STATE_WIDTH: u16 = 9;
/// The width of the speed label, to the right of the timeline's bar.
const SPEED_WIDTH: u16 = 18;
/// From this timeline width, the label widens to `ROOMY_SPEED_WIDTH` to fit the time left too.
const ROOMY_TIMELINE_WIDTH: u16 = 70;
const ROOMY_SPEED_WIDTH: u16 = 30;

/// The narration's least width when the timeline is beside it, the same as on an 80-column screen.
const NARRATION_WIDTH: u16 = 78;
/// From this width the timeline has room beside the narration.
const WIDTH_FOR_TIMELINE_BESIDE: u16 = 120;

/// The bands of the screen, from top to bottom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bands {
    pub header: Rect,
    pub body: Rect,
    pub narration: Rect,
    pub timeline: Rect,
    pub footer: Rect,
}

impl Bands {
    /// Divides a screen of `size` into bands. Returns `None` if it is smaller than [`MIN_SCREEN`].
    pub fn new(size: Size) -> Option<Self> {
        if size.width < MIN_SCREEN.width || size.height < MIN_SCREEN.height {
            return None;
        }
        // Two sentences take more rows on a narrower screen.
        let narration_rows = match size.width {
            80.. => 2,
            56.. => 3,
            _ => 4,
        };
        let rows = [Length(1), Fill(1), Length(narration_rows), Length(1), Length(1)];
        let [header, body, narration, timeline, footer] = Layout::vertical(rows).areas(size.into());
        let indented = |band: Rect| band.inner(Margin::new(1, 0));
        Some(Self {
            header: indented(header),
            body,
            narration: indented(narration),
            timeline: indented(timeline),
            footer: indented(footer),
        })
    }

    /// On a wide, short screen, moves the timeline beside the narration and gives its row to the
    /// boards. At 120×30, the extra row makes the cells of a 16×16 board 50% larger.
    pub fn with_tall_body(self) -> Self {
        let screen = self.body.union(self.header).union(self.footer);
        if screen.width < WIDTH_FOR_TIMELINE_BESIDE.max(4 * screen.height) {
            return self;
        }
        let rows = Rect { y: self.narration.y + 1, ..self.narration };
        let width = NARRATION_WIDTH.max(rows.width * 2 / 3);
        let [narration, timeline] =
            Layout::horizontal([Length(width), Fill(1)]).spacing(2).areas(rows);
        let body = Rect { height: self.body.height + 1, ..self.body };
        Self { body, narration, timeline, ..self }
    }

    /// Returns the area of the timeline's bar: between the state and speed labels, or above them if
    /// there are two rows.
    pub fn timeline_bar(timeline: Rect) -> Rect {
        if timeline.height > 1 {
            return Rect { height: 1, ..timeline };
        }
        let speed =
            if timeline.width >= ROOMY_TIMELINE_WIDTH { ROOMY_SPEED_WIDTH } else { SPEED_WIDTH };
        let columns = [Length(STATE_WIDTH), Fill(1), Length(speed)];
        let [_, bar, _] = Layout::horizontal(columns).areas(timeline);
        bar
    }

    /// Everything between the header and the footer.
    pub fn page(&self) -> Rect {
        self.body.union(self.timeline)
    }

    /// Everything between the body and the footer.
    pub fn below_body(&self) -> Rect {
        self.narration.union(self.timeline)
    }
}
