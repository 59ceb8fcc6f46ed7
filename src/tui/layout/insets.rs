//! How a board's pane is shared between its picture and the small pictures beside it.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};

use super::{Painter, Placement};
use crate::scene::GridSize;

/// An inset needs this many columns for a caption and a 4×4 picture, and half as many rows.
const MIN_INSET_WIDTH: u16 = 15;
const MAX_INSET_WIDTH: u16 = 35;
/// The columns beside a picture that its row ruler and the border take.
const RULER_AND_BORDER: u16 = 8;

/// A pane with a picture in it, and with room for two insets if the picture leaves any.
#[derive(Clone, Copy, Debug)]
pub struct SharedPane {
    /// The part of the pane, with its border, in which the picture is centred.
    pub picture: Rect,
    pub insets: Option<[Rect; 2]>,
}

impl SharedPane {
    /// The whole of `pane` for the picture.
    pub fn unshared(pane: Rect) -> Self {
        Self { picture: pane, insets: None }
    }

    /// Sets aside what a picture of `size` does not need, beside it or else below it.
    pub fn new(pane: Rect, size: GridSize, painter: Painter) -> Self {
        let Some(Placement { area, .. }) = Placement::in_pane(pane, size, painter) else {
            return Self::unshared(pane);
        };
        let spare_width = pane.width.saturating_sub(area.width + RULER_AND_BORDER);
        // Two rows are border, two are for a frame, and one is the column ruler.
        let spare_height = pane.height.saturating_sub(area.height + 5);
        if spare_width > MIN_INSET_WIDTH {
            let width = spare_width.min(MAX_INSET_WIDTH);
            let [picture, strip] = Layout::horizontal([Fill(1), Length(width)]).areas(pane);
            let strip = Rect { width: width - 1, ..strip }.inner(Margin::new(0, 1));
            Self { picture, insets: Some(Layout::vertical([Fill(1); 2]).areas(strip)) }
        } else if spare_height > MIN_INSET_WIDTH / 2 + 1 {
            let height = spare_height.min(MAX_INSET_WIDTH / 2 + 1);
            let [picture, strip] = Layout::vertical([Fill(1), Length(height)]).areas(pane);
            let strip = Rect { height: height - 1, ..strip }.inner(Margin::new(1, 0));
            Self { picture, insets: Some(Layout::horizontal([Fill(1); 2]).areas(strip)) }
        } else {
            Self::unshared(pane)
        }
    }
}
