//! The figures: pictures for a lesson that the explorer has no way to show.

use std::ops::RangeInclusive;

use super::move_on;
use crate::board::tiling::{Cell, MAX_K, Quadrant, Statement, Tiling, Tromino, Window};
use crate::replay::{Focus, Progress, Recursion, Replay, Run, SceneRequest, hue_of};
use crate::scene::{Colouring, FrameKind, Glyph, Hue, Ink, Scene, View};

/// The largest k at which a drawn figure is still legible on a small screen.
const MAX_DRAWN_K: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    /// No picture, so that the text has the whole screen.
    Nothing,
    Drawn(Illustration),
    /// The finished board, with no call in progress.
    Finished,
    /// The recursion tree, expanded to this many depths, or to all of them if `None`.
    Tree {
        depths: Option<u32>,
    },
    /// The code, stepping with each click through the lines that `main_lines` selects.
    MainLines,
    /// The code, at the *late mark*: the first line at which the outermost call writes its number
    /// after inner calls have advanced the counter.
    LateMark,
}

/// A figure that is drawn directly, rather than taken from a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illustration {
    FourLs,
    /// The square around the defect, doubled this many times.
    Rings {
        count: u32,
    },
    Split,
    /// The split board, with the quadrant that holds the defect picked out.
    DefectQuadrant,
    /// The quadrants pulled apart, each with its hole. The first `covered` of them are tiled.
    Apart {
        covered: usize,
    },
    LargeLs {
        block_level: u32,
    },
}

impl Figure {
    /// The values of k for which the figure can be shown; `None` if it suits any board.
    pub fn sizes(self) -> Option<RangeInclusive<u32>> {
        Some(match self {
            Self::Nothing | Self::Finished => return None,
            Self::Tree { .. } => 0..=MAX_K,
            Self::MainLines | Self::LateMark => 2..=MAX_DRAWN_K,
            Self::Drawn(Illustration::FourLs) => 1..=1,
            Self::Drawn(Illustration::Rings { count }) => count..=MAX_DRAWN_K,
            Self::Drawn(Illustration::LargeLs { block_level }) => block_level + 1..=MAX_DRAWN_K,
            Self::Drawn(_) => 1..=MAX_DRAWN_K,
        })
    }

    /// Whether the figure can show a run with a slip. A drawn figure always shows the right tiling.
    pub fn can_show_slip(self) -> bool {
        !matches!(self, Self::Drawn(_))
    }

    /// Moves `replay` to the position that the figure shows, `clicks` clicks after it appears.
    pub fn place(self, replay: &mut Replay, clicks: usize) {
        match self {
            Self::Nothing => {}
            Self::Drawn(Illustration::LargeLs { .. }) | Self::Finished => replay.seek(u128::MAX),
            Self::Drawn(Illustration::Apart { .. }) => replay.seek(1),
            Self::Drawn(_) => replay.seek(0),
            Self::Tree { depths: None } => move_on(replay, clicks),
            // Each of the first steps goes one depth down. The last depth is shown with the run
            // finished.
            Self::Tree { depths: Some(depths) } if Some(depths) <= replay.board().size().k() => {
                replay.seek(depths.into())
            }
            Self::Tree { .. } => replay.seek(u128::MAX),
            Self::MainLines | Self::LateMark => {
                let lines = main_lines(replay);
                let line = match self {
                    Self::LateMark => lines.iter().find(|line| is_late_mark(line)),
                    _ => lines.get(clicks).or(lines.last()),
                };
                replay.go_to(line.map_or(Progress::BARE, Replay::progress));
            }
        }
    }
}

/// Whether the next line of `replay` is the first at which the outer call writes a number that the
/// counter has already passed. That is the moment to ask a class which number will be written.
pub fn is_before_late_mark(replay: &Replay) -> bool {
    let mut next = replay.clone();
    next.next_line();
    let first = main_lines(replay).into_iter().find(is_late_mark);
    first.is_some_and(|line| line.progress() == next.progress())
}

fn is_late_mark(replay: &Replay) -> bool {
    let moment = replay.moment();
    let is_mark =
        matches!(moment.line.and_then(|line| line.place.statement()), Some(Statement::Mark(_)));
    is_mark && moment.stack.len() == 1 && moment.counter > 1
}

/// Returns the replay at each line that gets a click: every line of the outer call, every line up
/// to the first base case, and after that only the lines where an inner call begins or ends.
fn main_lines(replay: &Replay) -> Vec<Replay> {
    let mut replay = replay.clone();
    replay.go_to(Progress::BARE);
    let mut lines = Vec::new();
    let mut has_shown_base_case = false;
    loop {
        let before = replay.progress();
        replay.next_line();
        let moment = replay.moment();
        let Some(line) = moment.line.filter(|_| replay.progress() != before) else { return lines };
        if moment.stack.len() == 1
            || !has_shown_base_case
            || matches!(line.place.statement(), Some(Statement::TakeNumber | Statement::Return))
        {
            lines.push(replay.clone());
        }
        has_shown_base_case |= moment.call().is_some_and(|call| call.trominoes == 0);
    }
}

impl Illustration {
    /// Whether the picture is one board, whose rows and columns can be numbered.
    pub fn has_rulers(self) -> bool {
        !matches!(self, Self::FourLs | Self::Apart { .. })
    }

    /// The picture for `tiling`, with its `points` marked.
    pub fn scene(self, tiling: &Tiling, colouring: Colouring, points: &[Cell]) -> Scene {
        let split = || {
            let focus = Some(Focus::on(tiling.whole().into()));
            let finished = SceneRequest::finished(View::of_cells(tiling.window()), colouring);
            Recursion(*tiling).scene(&SceneRequest { progress: Progress::BARE, focus, ..finished })
        };
        let mut scene = match self {
            Self::FourLs => orientations(tiling),
            Self::Rings { count } => rings_of_three(tiling, count),
            Self::Split => split(),
            Self::DefectQuadrant => pick_defect_quadrant(split(), tiling),
            Self::Apart { covered } => pulled_apart(tiling, covered, colouring),
            Self::LargeLs { block_level } => large_ls(tiling, colouring, block_level),
        };
        scene.point_at(points.iter().map(|&cell| match self {
            Self::Apart { .. } => cell.towards(Quadrant::about(tiling.window().middle(), cell), 1),
            Self::FourLs => cell.towards(tiling.whole().tromino().orientation(), FOUR_LS_SPACING),
            _ => cell,
        }));
        scene
    }
}

/// The offset from one of the four 2×2 boards to the next: two cells, and one for the gap.
const FOUR_LS_SPACING: u64 = 3;

/// The four 2×2 boards side by side, with a frame around the one that has the user's defect.
fn orientations(tiling: &Tiling) -> Scene {
    let window = Window::square(Cell::default(), FOUR_LS_SPACING + 2);
    let mut scene = Scene::new(View::of_cells(window), Ink::Backdrop);
    for orientation in Quadrant::ALL {
        let block = Cell::default().towards(orientation, FOUR_LS_SPACING);
        let missing = block.towards(orientation, 1);
        scene.place(Tromino { block, orientation }, Ink::Piece(Hue::facing(orientation)));
        if orientation == tiling.whole().tromino().orientation() {
            scene.mark_defect(missing);
            scene.frame(Window::square(block, 2), FrameKind::Plain);
        } else {
            scene.tint(missing, Ink::Outside);
        }
    }
    scene
}

fn pick_defect_quadrant(mut scene: Scene, tiling: &Tiling) -> Scene {
    let window = tiling.whole().child(tiling.whole().tromino().orientation()).window();
    scene.tint_bare(tiling.window(), Ink::Outside);
    scene.tint_bare(window, Ink::Bare);
    scene.frame(window, FrameKind::Plain);
    scene
}

/// The four quadrants with an empty row and column between them. The first `covered` are tiled.
fn pulled_apart(tiling: &Tiling, covered: usize, colouring: Colouring) -> Scene {
    let window = Window::square(Cell::default(), tiling.side() + 1);
    let mut scene = Scene::new(View::of_cells(window), Ink::Backdrop);
    let whole = tiling.whole();
    for (index, quadrant) in Quadrant::ALL.into_iter().enumerate() {
        let sub = whole.child(quadrant);
        let shifted = |cell: Cell| cell.towards(quadrant, 1);
        for cell in sub.window().cells() {
            scene.tint(shifted(cell), Ink::Bare);
        }
        for inner in tiling.within(sub.window()).filter(|inner| index < covered && *inner != whole)
        {
            let tromino = Tromino { block: shifted(inner.tromino().block), ..inner.tromino() };
            scene.place(tromino, Ink::Piece(hue_of(&inner, colouring, 0)));
        }
        if sub.hole() == tiling.defect() {
            scene.mark_defect(shifted(sub.hole()));
        } else {
            let piece = scene.new_piece();
            scene.paint(shifted(sub.hole()), Some(piece), Ink::Piece(hue_of(&whole, colouring, 0)));
            scene.mark(shifted(sub.hole()), Glyph::Hole);
        }
    }
    scene
}

/// Draws `rings` doublings of the square around the defect. Each adds three equal squares.
fn rings_of_three(tiling: &Tiling, rings: u32) -> Scene {
    let mut scene = Scene::new(View::of_cells(tiling.window()), Ink::Bare);
    for level in 1..=rings {
        let sub = tiling.whole().descendant(tiling.defect(), level);
        for quadrant in sub.tromino().orientation().others() {
            let square = sub.child(quadrant).window();
            let piece = scene.new_piece();
            for cell in square.cells() {
                scene.paint(cell, Some(piece), Ink::Piece(hue_of(&sub, Colouring::Level, 0)));
            }
            scene.inscribe(square.origin, &square.width.pow(2).to_string());
        }
    }
    scene.mark_defect(tiling.defect());
    scene
}

/// Draws the real trominoes, each in the colour of the large L of blocks that contains it.
fn large_ls(tiling: &Tiling, colouring: Colouring, block_level: u32) -> Scene {
    let mut scene = Scene::new(View::of_cells(tiling.window()), Ink::Bare);
    let in_blocks = tiling.resized(tiling.k() - block_level);
    for sub in tiling.within(tiling.window()) {
        let tromino = sub.tromino();
        let Some(large) = in_blocks.covering(tromino.corner().block(block_level)) else {
            // This tromino lies in the defect's block, which no large L covers.
            scene.place(tromino, Ink::Begun);
            continue;
        };
        scene.place(tromino, Ink::Piece(hue_of(&large, colouring, 0)));
        // Without colour, a shared letter shows which trominoes form one large L.
        let letter = char::from(b'A' + (large.number() - 1) as u8);
        scene.inscribe(tromino.corner(), &letter.to_string());
    }
    scene.mark_defect(tiling.defect());
    scene
}
