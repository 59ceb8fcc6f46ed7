//! The scene of a rectangle's tiling, finished or part-way.

use super::RectangleRun;
use crate::board::chessboard::Chessboard;
use crate::board::rectangle::Method;
use crate::board::tiling::Window;
use crate::replay::SceneRequest;
use crate::replay::markings::{Numbered, mark_impossible_defects};
use crate::replay::staging::Stage;
use crate::scene::{Ink, Scene};

pub fn scene(run: &RectangleRun, request: &SceneRequest) -> Scene {
    let board = Chessboard::from(&run.covering);
    let covering = &run.covering;
    let current = request.focus.and(run.index_at(request.progress));
    let stage = current.map(|index| stage(run, index)).unwrap_or_default();
    let turned = request.old_defect.and_then(|old| covering.changed_since(old)).unwrap_or_default();
    let mut scene = stage.bare_board(request);
    let impossible = mark_impossible_defects(&mut scene, board, request);
    let seen = request.view.window();
    for (index, piece) in covering.pieces().iter().enumerate() {
        let tromino = piece.tromino();
        if !seen.meets(Window::square(tromino.block, 2))
            || covering.step_of(index, request.progress.order()) as u128 > request.progress.step()
        {
            continue;
        }
        let hue = run.hue(index, request.colouring);
        let is_current = current == Some(index);
        let ink = if turned.contains(&index) {
            Ink::Turned(run.shades[index])
        } else if is_current {
            Ink::Current
        } else {
            request.ink_of_piece(hue, &tromino.cells())
        };
        scene.place(tromino, ink);
        let stands_out = piece.is_major || is_current;
        Numbered { tromino, number: index as u128 + 1, stands_out, taken: &impossible }
            .inscribe(&mut scene, request);
    }
    scene.mark_defect(board.defect());
    stage.point_out(&mut scene, request, board.defect());
    scene
}

/// The stage for the call that places the tromino at `index`.
fn stage(run: &RectangleRun, index: usize) -> Stage {
    let mut stack = run.stack(index);
    let crossing = stack.pop().and_then(|part| match part.method() {
        Method::Cut(cut) => Some(cut.crossing),
        Method::Bricks(strip) => Some(strip.border()),
        Method::Return | Method::Search => None,
    });
    // The whole board needs no frame of its own.
    let enclosing = stack.iter().skip(1).rev().map(|part| part.window).collect();
    Stage { enclosing, crossing }
}
