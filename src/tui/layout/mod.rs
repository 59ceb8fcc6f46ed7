//! Where things go on the screen, worked out from the terminal's size alone.
//!
//! `app` uses the layout to choose its views and to locate the mouse, and `ui` uses it to draw.

mod panes;
mod placement;

pub use panes::{
    Bands, HeightNeed, MIN_SCREEN, PANE_MARGIN, PaneAreas, WIDTH_FOR_THREE, board_and_text, halves,
    share_column, tree_width,
};
pub use placement::{
    MIN_PITCH_FOR_GAPS, MIN_PITCH_FOR_NUMBERS, MIN_PITCH_FOR_TEXT, Painter, Placement,
};
