//! What the Replay pane looks at, so that the current sub-board always has room for its frame.
//!
//! It depends only on the place in the replay and the size of the pane, and not on the way there.
//! So the command that `q` prints reopens the same picture.

use ratatui::layout::Rect;

use crate::board::tiling::{BoardSize, Cell, Window};
use crate::replay::{Emphasis, Focus, Numbers, Replay, SceneRequest};
use crate::scene::{Colouring, Scene, View, Viewport};
use crate::tui::layout::{COMFORTABLE_PITCH, Painter, beside_long_ruler};

/// A view shows what is around its sub-board only if it has room for this many squares of that.
const MIN_SURROUNDINGS: u64 = 4;
/// In blocks, a sub-board makes room for its caller only if it keeps this many squares a side.
const MIN_BLOCKS_BESIDE_CALLER: u64 = 8;
/// While stepping by line, cells are widened for numbers of up to this many digits.
const MAX_DIGITS_IN_CELL: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Framing {
    pub view: View,
    /// The sub-board on which the view holds still while the calls inside it come and go.
    pub stage: Window,
    /// What the frame goes around, unless no call is in progress.
    pub framed: Option<Window>,
}

impl Framing {
    /// The whole board in as much detail as `pane` has room for, however small its cells are then.
    pub fn whole(replay: &Replay, pane: Rect, painter: Painter) -> Self {
        let board = replay.board().window();
        let level = level_that_fits(board, painter.sight_at(pane, 1));
        let framed = replay.focus().map(|call| call.window);
        Self { view: View::in_blocks(board, level), stage: board, framed }
    }

    /// The current sub-board, with as much around it as `pane` has room for.
    pub fn following(replay: &Replay, pane: Rect, painter: Painter) -> Self {
        let board = replay.board();
        if !board.has_tiling() {
            // The proof is about the cells near the defect.
            let seen = Viewport::new(board.size(), painter.sight(pane, board.size()))
                .around(board.defect());
            return Self { view: View::of_cells(seen), stage: seen, framed: None };
        }
        let moment = replay.moment();
        let mut path = moment.windows();
        let sight_at = |pitch| {
            let sight = painter.sight_at(pane, pitch);
            if fits(board.window(), 0, sight) {
                sight
            } else {
                painter.sight_at(beside_long_ruler(pane), pitch)
            }
        };
        let sight = sight_at(COMFORTABLE_PITCH);
        // A long row of bricks would be lost in blocks, so then the frame goes around one brick.
        path.extend(
            moment.brick.filter(|_| path.last().is_some_and(|&call| !fits(call, 0, sight))),
        );
        let framed = path.last().copied();
        let current = framed.unwrap_or(board.window());

        let roomy = replay.is_by_line().then(|| sight_at(pitch_for_numbers(moment.counter)));
        let sight = roomy.filter(|&roomy| fits(current, 0, roomy)).unwrap_or(sight);
        let mut level = level_that_fits(current, sight);
        let halved = current.in_blocks(level).size().longer_side() / 2;
        if level > 0 && path.len() > 1 && halved >= MIN_BLOCKS_BESIDE_CALLER {
            level += 1;
        }
        let stage = path.into_iter().find(|&window| fits(window, level, sight)).unwrap_or(current);
        let view = view_around(stage, level, sight, board.window());
        let stage = if view.window().origin == Cell::default()
            && fits(board.window(), level, view_size(view))
        {
            board.window()
        } else {
            stage
        };
        Self { view, stage, framed }
    }

    /// The picture of `replay` in this framing.
    pub fn scene(
        self,
        replay: &Replay,
        colouring: Colouring,
        emphasis: Emphasis,
        numbers: Numbers,
    ) -> Scene {
        let request = replay.scene_request(self.view, colouring, emphasis);
        let focus = request.focus.zip(self.framed).map(|(focus, framed)| Focus { framed, ..focus });
        replay.run().scene(&SceneRequest { focus, numbers, ..request })
    }
}

/// The columns that a cell needs for its number, with a gap or brackets.
fn pitch_for_numbers(counter: u128) -> usize {
    const LEAST: usize = 4;
    let digits = counter.to_string().len();
    if digits <= MAX_DIGITS_IN_CELL { LEAST.max(digits + 1) } else { LEAST }
}

fn view_size(view: View) -> BoardSize {
    BoardSize { rows: view.size().rows as u64, cols: view.size().cols as u64 }
}

/// Whether `window`, in blocks of `level`, has no more squares than `sight`.
fn fits(window: Window, level: u32, sight: BoardSize) -> bool {
    let size = window.in_blocks(level).size();
    size.within(sight) == size
}

fn level_that_fits(window: Window, sight: BoardSize) -> u32 {
    (0..u64::BITS - 1).find(|&level| fits(window, level, sight)).unwrap_or(u64::BITS - 1)
}

/// A view in blocks of `level`, with `stage` in its middle.
fn view_around(stage: Window, level: u32, sight: BoardSize, board: Window) -> View {
    let stage = stage.in_blocks(level);
    let board = board.in_blocks(level).size();
    let length = |own: u64, room: u64, whole: u64| match room {
        _ if whole <= room => whole,
        // Two squares are kept back for the margins, in which the frame may have to lie.
        _ if room >= own + MIN_SURROUNDINGS => (room - 2) / 2 * 2,
        _ => own,
    };
    let seen = BoardSize {
        rows: length(stage.height, sight.rows, board.rows),
        cols: length(stage.width, sight.cols, board.cols),
    };
    let blocks = Viewport::new(board, seen).moving_by(1).around(stage.middle());
    let origin = Cell::new(blocks.origin.row << level, blocks.origin.col << level);
    View::in_blocks(
        Window { origin, height: blocks.height << level, width: blocks.width << level },
        level,
    )
}
