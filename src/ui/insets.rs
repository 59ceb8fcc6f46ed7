//! Small pictures in the corners of the Board pane, for what its main picture cannot show.

use ratatui::layout::{Margin, Rect};
use ratatui::text::Span;

use super::canvas::Canvas;
use super::paint;
use crate::layout::Placement;
use crate::scene::{FrameKind, Ink, Scene, TilingScene, View};
use crate::text::{self, Term};
use crate::tiling::{Cell, Quadrant, SubBoard};

/// The corner of `main` that is furthest from the defect.
fn free_corner(main: &TilingScene) -> Quadrant {
    let (row, col) = main.view.spot(main.tiling.defect()).unwrap_or_default();
    let half = main.view.squares() / 2;
    Quadrant::ALL[2 * usize::from(row < half) + usize::from(col < half)]
}

/// The cells around the defect, so that a move of one cell shows at any k.
pub fn magnifier(canvas: &mut Canvas, pane: Rect, main: &TilingScene) {
    let room = room(pane).max(14);
    let level = if room >= 26 { 3 } else { 2 }.min(main.tiling.k());
    let view = View::fitting(main.tiling.defect().aligned(level), level, level);
    let scene = TilingScene { view, focus: None, numbered: false, ..*main }.build();
    draw(canvas, pane, scene, free_corner(main), room, Term::AtTheDefect);
}

/// The whole board, with the part that a zoomed view shows and the place of the replay.
pub fn map(canvas: &mut Canvas, pane: Rect, main: &TilingScene, replay: Option<SubBoard>) {
    let room = (room(pane) * 2 / 3).max(10);
    let detail = (1..=4)
        .rfind(|detail| canvas.settings.painter().metrics(1 << detail, room).is_some())
        .unwrap_or(1);
    let mut scene =
        Scene::new(View::fitting(Cell::default(), main.tiling.k(), detail), Ink::BARE_ODD);
    let (seen, zoom) = (main.view.window(), scene.view().zoom());
    let last = seen.origin.towards(Quadrant::BottomRight, seen.width - 1).block(zoom);
    for row in seen.origin.block(zoom).row..=last.row {
        (seen.origin.block(zoom).col..=last.col)
            .for_each(|col| scene.tint(Cell::new(row << zoom, col << zoom), Ink::Held));
    }
    if let Some(sub) = replay {
        scene.tint(sub.origin().towards(Quadrant::BottomRight, sub.side() / 2), Ink::Current);
    }
    scene.tint(main.tiling.defect(), Ink::Defect);
    // Above or below the magnifier.
    let corner = Quadrant::ALL[free_corner(main) as usize ^ 2];
    draw(canvas, pane, scene, corner, room, Term::WholeBoard);
}

/// Two fifths of the pane, or what is free beside it if that is more.
fn room(pane: Rect) -> usize {
    let (width, height) = (usize::from(pane.width), 2 * usize::from(pane.height));
    (width.min(height) * 2 / 5 - 1).max((width.saturating_sub(height + 10) / 2).min(height / 2))
}

fn draw(
    canvas: &mut Canvas,
    pane: Rect,
    mut scene: Scene,
    corner: Quadrant,
    room: usize,
    caption: Term,
) {
    let inner = pane.inner(Margin::new(1, 1));
    let space = Rect {
        width: inner.width.min(room as u16),
        height: inner.height.saturating_sub(1),
        ..inner
    };
    let Some(Placement { area, metrics }) =
        Placement::filling(space, scene.side(), canvas.settings.painter())
    else {
        return;
    };
    let (is_low, is_right) = (corner as usize >= 2, corner as usize % 2 == 1);
    let x = if is_right { inner.right() - area.width } else { inner.x };
    let y = if is_low { inner.bottom() - area.height } else { inner.y };
    scene.frame(scene.view().window(), FrameKind::Plain);
    paint::scene(canvas, &scene, Placement { area: Rect { x, y, ..area }, metrics });
    let row = Rect::new(x, if is_low { y - 1 } else { y + area.height }, area.width, 1);
    row.positions().for_each(|position| canvas.buffer[position].reset());
    canvas.line(row, Span::raw(text::pad(canvas.term(caption), area.width.into())));
}
