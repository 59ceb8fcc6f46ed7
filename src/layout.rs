//! Where the panes go, and where a board goes in its pane, from the terminal's size alone.

use ratatui::layout::{Margin, Position, Rect, Size};

use crate::scene::Metrics;

/// The smallest terminal that shows anything but a request for more room.
pub const LEAST: Size = Size::new(40, 16);
/// From this width the Code and Call stack panes are there without being asked for.
const WIDE: u16 = 150;
const INSPECTOR_WIDTH: u16 = 34;
/// No pane shows more than 2^this squares each way, which bounds the cost of a frame.
const MOST_DETAIL: u32 = 8;

/// The bands of the screen, from top to bottom.
#[derive(Clone, Copy, Debug)]
pub struct Bands {
    pub header: Rect,
    pub body: Rect,
    pub narration: Rect,
    pub timeline: Rect,
    pub footer: Rect,
}

impl Bands {
    /// `None` when the terminal is smaller than [`LEAST`].
    pub fn new(size: Size) -> Option<Self> {
        if size.width < LEAST.width || size.height < LEAST.height {
            return None;
        }
        let narration = match size.width {
            80.. => 2,
            56.. => 3,
            _ => 4,
        };
        let line = |y, height| Rect::new(1, y, size.width - 2, height);
        let body = size.height - 3 - narration;
        Some(Self {
            header: line(0, 1),
            body: Rect::new(0, 1, size.width, body),
            narration: line(1 + body, narration),
            timeline: line(size.height - 2, 1),
            footer: line(size.height - 1, 1),
        })
    }

    /// The part of the timeline that is the bar, between the state and the speed.
    pub fn timeline_bar(&self) -> Rect {
        Rect { x: self.timeline.x + 9, width: self.timeline.width - 26, ..self.timeline }
    }

    /// Everything between the header and the footer.
    pub fn page(&self) -> Rect {
        Rect { height: self.footer.y - self.body.y, ..self.body }
    }
}

/// Which boards the user wants to see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Panes {
    #[default]
    Both,
    Replay,
    Board,
}

/// The explorer's panes; those that are not shown are `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PaneAreas {
    pub board: Option<Rect>,
    pub replay: Option<Rect>,
    /// The column for the Code, Call stack and Cost panes.
    pub inspector: Option<Rect>,
}

impl PaneAreas {
    /// With `inspecting`, the inspector is shown even if the Board pane must make way for it.
    pub fn new(body: Rect, panes: Panes, inspecting: bool) -> Self {
        let is_roomy = body.width >= 2 * 40 + INSPECTOR_WIDTH;
        if inspecting && !is_roomy {
            return match halves(body) {
                Some([inspector, replay]) => {
                    Self { board: None, replay: Some(replay), inspector: Some(inspector) }
                }
                None => Self { inspector: Some(body), ..Self::default() },
            };
        }
        let mut areas = Self::default();
        let mut rest = body;
        if inspecting || (body.width >= WIDE && panes != Panes::Board) {
            // Boards are square, so the inspector may have the width that they cannot use.
            let boards = if panes == Panes::Both { 2 } else { 1 };
            let unused = body.width.saturating_sub((2 * body.height + 1) * boards);
            let width = unused.clamp(INSPECTOR_WIDTH, 64);
            rest.width -= width;
            areas.inspector = Some(Rect { x: rest.right(), width, ..body });
        }
        match (panes, halves(rest)) {
            (Panes::Both, Some([board, replay])) => {
                (areas.board, areas.replay) = (Some(board), Some(replay))
            }
            (Panes::Board, _) if !inspecting => areas.board = Some(rest),
            _ => areas.replay = Some(rest),
        }
        areas
    }
}

/// `area` in two, side by side or stacked, whichever leaves larger squares; `None` if too small.
pub fn halves(area: Rect) -> Option<[Rect; 2]> {
    let (width, height) = (area.width / 2, area.height / 2);
    let beside =
        [Rect { width, ..area }, Rect { x: area.x + width, width: area.width - width, ..area }];
    let stacked = [
        Rect { height, ..area },
        Rect { y: area.y + height, height: area.height - height, ..area },
    ];
    let usable =
        [stacked, beside].into_iter().filter(|[first, _]| first.width >= 30 && first.height >= 9);
    usable.max_by_key(|[first, _]| room(*first))
}

/// A board and its text: the board's pane first, no wider than it needs to be.
pub fn board_and_text(area: Rect) -> [Rect; 2] {
    match halves(area) {
        Some([board, _]) if board.height == area.height => {
            let width = (area.width * 3 / 5)
                .min(area.width.saturating_sub(41))
                .min(area.height * 2 + 4)
                .max(30);
            [Rect { width, ..area }, Rect { x: area.x + width, width: area.width - width, ..area }]
        }
        Some(stacked) => stacked,
        None => {
            let height = (area.height / 2).max(6);
            [
                Rect { height, ..area },
                Rect { y: area.y + height, height: area.height - height, ..area },
            ]
        }
    }
}

/// The side of the largest picture in `pane`, in pixels of one column by half a row.
fn room(pane: Rect) -> usize {
    // Two columns are border, and three are kept for the row ruler.
    usize::from(pane.width.saturating_sub(5)).min(2 * usize::from(pane.height.saturating_sub(2)))
}

/// How a board is turned into characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Painter {
    /// Coloured pixels of one column by half a row.
    HalfBlocks,
    /// Lines around the pieces, and glyphs in them.
    Outlines,
}

impl Painter {
    /// The largest squares of which `squares` fit into `room` pixels; `None` if even the least do not.
    pub fn metrics(self, squares: usize, room: usize) -> Option<Metrics> {
        // A lone cell is drawn no larger than those of a 2×2 board.
        let squares = squares.max(2);
        let with_gutter = room.saturating_sub(1) / squares;
        let (pitch, gutter) = match self {
            Self::HalfBlocks if with_gutter >= 4 => (with_gutter, 1),
            Self::HalfBlocks => (room.saturating_sub(2) / squares, 0),
            // Lines take whole rows, which are two pixels high.
            Self::Outlines => (with_gutter / 2 * 2, 1),
        };
        (pitch > 0).then_some(Metrics { pitch, gutter, line: 1 })
    }

    /// The largest k whose board fits into `pane` with at least `pitch` pixels for each cell.
    pub fn detail(self, pane: Rect, pitch: usize) -> u32 {
        let fits = |&k: &u32| {
            self.metrics(1 << k, room(pane)).is_some_and(|metrics| metrics.pitch >= pitch)
        };
        (1..=MOST_DETAIL).take_while(fits).last().unwrap_or(0)
    }
}

/// Where a picture of a board lies on the screen.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub area: Rect,
    pub metrics: Metrics,
}

impl Placement {
    /// A picture at the top left of `area`, as large as fits.
    pub fn filling(area: Rect, squares: usize, painter: Painter) -> Option<Self> {
        let metrics =
            painter.metrics(squares, usize::from(area.width).min(2 * usize::from(area.height)))?;
        let extent = metrics.extent(squares) as u16;
        Some(Self { area: Rect { width: extent, height: extent.div_ceil(2), ..area }, metrics })
    }

    /// A picture in the middle of `pane`, with room for rulers to its left and below it.
    pub fn in_pane(pane: Rect, squares: usize, painter: Painter) -> Option<Self> {
        let inner = pane.inner(Margin::new(1, 1));
        let Self { area, metrics } =
            Self::filling(Rect { width: inner.width.checked_sub(3)?, ..inner }, squares, painter)?;
        let spare = inner.width - area.width;
        let x = inner.x + (spare / 2 + 1).max(spare.min(4)).min(spare);
        Some(Self {
            area: Rect { x, y: inner.y + (inner.height - area.height) / 2, ..area },
            metrics,
        })
    }

    /// The square under `position`, or the nearest one.
    pub fn spot_near(&self, position: Position, squares: usize) -> (usize, usize) {
        let index = |pixel: usize| (pixel.saturating_sub(1) / self.metrics.pitch).min(squares - 1);
        let (x, y) =
            (position.x.saturating_sub(self.area.x), position.y.saturating_sub(self.area.y));
        (index(2 * usize::from(y) + 1), index(usize::from(x)))
    }
}
