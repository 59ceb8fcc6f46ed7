//! Where things go on the screen, worked out from the terminal's size alone.
//!
//! Both `app` and `ui` need this: the one to aim its cameras and follow the mouse, the other to draw.

mod bands;
mod glide;
mod insets;
mod panes;
mod placement;

pub use bands::{Bands, MIN_SCREEN};
pub use glide::{Glide, PixelFrame};
pub use insets::SharedPane;
pub use panes::{
    HeightNeed, PANE_MARGIN, PaneAreas, Panes, SidePane, WIDTH_FOR_THREE, board_and_text, halves,
    share_column, tree_width,
};
pub use placement::{COMFORTABLE_PITCH, Painter, Placement, beside_long_ruler};
