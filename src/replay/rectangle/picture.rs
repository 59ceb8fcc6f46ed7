//! The scene of a rectangle's tiling, finished or part-way.

use super::RectangleRun;
use crate::board::chessboard::Chessboard;
use crate::board::rectangle::{Method, Part};
use crate::board::tiling::Window;
use crate::replay::SceneRequest;
use crate::replay::markings::{Numbered, mark_impossible_defects};
use crate::replay::staging::Stage;
use crate::scene::{Hue, Ink, Scene, Shade};

pub fn scene(run: &RectangleRun, request: &SceneRequest) -> Scene {
    let board = Chessboard::from(&run.covering);
    let covering = &run.covering;
    let view = request.view;
    let current = request.focus.and(run.index_at(request.progress));
    let stack = current.map(|index| run.stack(index)).unwrap_or_default();
    let stage = current.map(|index| stage(run, index, &stack, request)).unwrap_or_default();
    let turned = request.old_defect.and_then(|old| covering.changed_since(old)).unwrap_or_default();
    let mut scene = stage.bare_board(request);
    let impossible = mark_impossible_defects(&mut scene, board, request);
    let seen = view.window();
    for (index, piece) in covering.pieces().iter().enumerate() {
        let tromino = piece.tromino();
        if !seen.meets(Window::square(tromino.block, 2))
            || covering.step_of(index, request.progress.order()) as u128 > request.progress.step()
        {
            continue;
        }
        if view.is_overview() {
            // Blocks cannot show a rectangle's trominoes, only that some are there.
            let cell = tromino.corner();
            let hue = Hue::Shade(Shade::alternating(cell.block(view.block_level())));
            scene.tint(cell, request.ink_of_piece(hue, &[cell], None));
            continue;
        }
        let hue = run.hue(index, request.colouring);
        let is_current = current == Some(index);
        let ink = if turned.contains(&index) {
            Ink::Turned(hue)
        } else if is_current {
            Ink::Current
        } else {
            let placer = stack.iter().find(|part| piece.is_major && part.placed_before == index);
            request.ink_of_piece(hue, &tromino.cells(), placer.map(|part| part.window))
        };
        scene.place(tromino, ink);
        Numbered { tromino, number: index as u128 + 1, is_current, taken: &impossible }
            .inscribe(&mut scene, request);
    }
    scene.mark_defect(board.defect());
    if let Some(index) = current.filter(|_| view.is_overview()) {
        scene.place(covering.pieces()[index].tromino(), Ink::Current);
    }
    stage.point_out(&mut scene, request, board.defect());
    scene
}

/// The stage for the last call of `stack`, which places the tromino at `index`.
fn stage(run: &RectangleRun, index: usize, stack: &[Part], request: &SceneRequest) -> Stage {
    let Some((part, callers)) = stack.split_last() else { return Stage::default() };
    let is_framed = request.focus.is_some_and(|focus| focus.framed == part.window);
    let crossing = match part.method() {
        Method::Cut(cut) => Some(cut.crossing),
        Method::Bricks(strip) => Some(strip.border()),
        Method::Return | Method::Search => None,
    };
    let piece = run.covering.pieces()[index];
    // In blocks, the three holes may all lie in one square.
    let divides = piece.is_major && !request.view.is_overview();
    Stage {
        // The whole board needs no frame of its own.
        enclosing: callers.iter().skip(1).rev().map(|part| part.window).collect(),
        crossing: crossing.filter(|_| is_framed),
        new_holes: divides.then(|| piece.tromino().cells()),
    }
}
