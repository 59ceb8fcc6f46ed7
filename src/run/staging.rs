//! How the current sub-board, and those around it, are set off in any run's picture.

use super::{Emphasis, Recipe};
use crate::scene::{Floor, FrameKind, Glyph, Ink, Scene};
use crate::tiling::{Cell, Quadrant, Window};

/// The sub-boards that enclose `window` and lie within the view, the innermost first.
fn enclosing(window: Window, recipe: &Recipe) -> impl DoubleEndedIterator<Item = Window> {
    let view_level = recipe.view.window().width.ilog2();
    let levels = (window.width.ilog2() + 1).max(recipe.view.block_level() + 1)..view_level;
    levels.map(move |level| Window::square(window.origin.aligned(level), 1 << level))
}

/// The bare board. The current sub-board is its brightest part, with its quadrants in two greys,
/// and the sub-boards around it fall away by steps.
pub fn bare_board(recipe: &Recipe) -> Scene {
    let Some(window) = recipe.focus.map(|focus| focus.call.window) else {
        return Scene::new(recipe.view, Ink::SUBJECT);
    };
    let mut scene = Scene::new(recipe.view, Ink::OUTSIDE);
    let nearest: Vec<_> =
        enclosing(window, recipe).zip([Floor::Parent, Floor::Grandparent]).collect();
    for &(around, floor) in nearest.iter().rev() {
        scene.tint_bare(around, Ink::Bare(floor));
    }
    scene.tint_bare(window, Ink::SUBJECT);
    let half = window.width / 2;
    if half >> recipe.view.block_level() > 0 {
        for quadrant in [Quadrant::TopLeft, Quadrant::BottomRight] {
            let square = Window::square(window.origin.towards(quadrant, half), half);
            scene.tint_bare(square, Ink::Bare(Floor::AlternateSubject));
        }
    }
    scene
}

/// Frames the current sub-board and those around it, and marks its hole and the cell that is named.
pub fn point_out(scene: &mut Scene, recipe: &Recipe, defect: Cell) {
    let Some(focus) = recipe.focus else { return };
    let window = focus.call.window;
    if let Some(cell) = recipe.named_cell {
        scene.name_cell(cell);
    }
    if focus.emphasis != Emphasis::Undimmed {
        for around in enclosing(window, recipe).rev() {
            scene.frame(around, FrameKind::Enclosing);
        }
    }
    let is_split = window.width.ilog2() > recipe.view.block_level();
    scene.frame(window, if is_split { FrameKind::Split } else { FrameKind::Plain });
    if !is_split
        && recipe.view.is_overview()
        && recipe.view.spot(window.origin) != recipe.view.spot(defect)
    {
        // The whole sub-board lies within one block, which then marks it.
        scene.tint(window.origin, Ink::Current);
    } else if let Some(hole) =
        focus.shown_hole().filter(|&hole| recipe.view.spot(hole) != recipe.view.spot(defect))
    {
        scene.mark(hole, Glyph::Hole);
    }
}
