//! The one board renderer: it turns any scene into characters.

mod canvas;
mod inscriptions;
mod outlines;
mod rulers;
mod thin_frame;

use std::collections::HashSet;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use super::kit::Look;
use crate::replay::Numbers;
use crate::scene::{Scene, View};
use crate::tui::layout::{Glide, Painter, PixelFrame, Placement};
use canvas::Canvas;
use thin_frame::ThinFrame;

/// A scene as large as fits in the middle of a pane. It is rendered to the whole pane, after the
/// border, because the column ruler may have to lie in the border.
pub struct Picture<'a> {
    look: Look,
    scene: &'a Scene,
    painter: Painter,
    has_rulers: bool,
    motion: Option<InMotion>,
}

/// How a picture differs from its scene while it is on its way there.
pub struct InMotion {
    pub frame: PixelFrame,
    /// What is seen meanwhile, if the view is moving too.
    pub passing: Option<PassingView>,
}

pub struct PassingView {
    pub scene: Scene,
    pub glide: Glide,
}

impl<'a> Picture<'a> {
    pub fn new(look: Look, scene: &'a Scene) -> Self {
        Self { look, scene, painter: look.settings.painter(), has_rulers: true, motion: None }
    }

    pub fn rulers(self, has_rulers: bool) -> Self {
        Self { has_rulers, ..self }
    }

    /// Sets the pieces apart where there is room, for a scene whose colours do not.
    pub fn gaps(self, has_gaps: bool) -> Self {
        Self { painter: if has_gaps { self.painter.with_gaps() } else { self.painter }, ..self }
    }

    pub fn in_motion(self, motion: Option<InMotion>) -> Self {
        Self { motion, ..self }
    }

    /// Which of the `wanted` numbers, up to `largest`, have room when `view` is shown in `pane`.
    pub fn numbers(look: Look, view: View, pane: Rect, wanted: Numbers, largest: u128) -> Numbers {
        let placement = Placement::in_pane(pane, view.size(), look.settings.painter());
        placement.map_or(Numbers::None, |at| inscriptions::numbers(wanted, at.metrics, largest))
    }

    /// Paints it at a place that has already been chosen.
    pub fn paint(&self, placement: Placement, buffer: &mut Buffer) {
        let Self { look, scene, .. } = *self;
        let Some(palette) = look.settings.palette().filter(|_| self.painter != Painter::Outlines)
        else {
            outlines::paint(look, scene, placement, buffer);
            inscriptions::write(look, scene, placement, &HashSet::new(), buffer);
            return;
        };
        if let Some(InMotion { frame, passing: Some(passing) }) = &self.motion {
            let canvas = Canvas::gliding(&passing.scene, passing.glide, placement, palette);
            canvas.show(buffer);
            return ThinFrame::new(*frame, placement).draw(&canvas, &mut HashSet::new(), buffer);
        }
        let mut canvas = Canvas::of(scene, placement, palette);
        // A picture with gutters has its frames in them already.
        let frame = scene.main_frame().filter(|_| placement.metrics.gutter == 0);
        let thin = frame.map(|frame| ThinFrame::around(frame, placement, &mut canvas));
        canvas.show(buffer);
        let wanted = thin.as_ref().map(ThinFrame::wanted).unwrap_or_default();
        let mut taken = inscriptions::write(look, scene, placement, &wanted, buffer);
        if let Some(motion) = &self.motion {
            ThinFrame::new(motion.frame, placement).draw(&canvas, &mut taken, buffer);
        } else if let Some((frame, thin)) = frame.zip(thin) {
            thin.draw(&canvas, &mut taken, buffer);
            thin.draw_cuts(frame, placement.metrics.pitch, &canvas, &mut taken, buffer);
        }
    }
}

impl Widget for Picture<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let place = if self.has_rulers { Placement::in_pane } else { Placement::without_rulers };
        let Some(placement) = place(pane, self.scene.size(), self.painter) else { return };
        if self.has_rulers {
            rulers::BoardRulers { look: self.look, scene: self.scene, placement }
                .render(pane, buffer);
        }
        self.paint(placement, buffer);
    }
}
