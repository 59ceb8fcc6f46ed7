//! A widget for each pane and each band of the screen.

mod board;
mod code;
mod footer;
mod header;
mod insets;
mod legend;
mod narration;
mod replay;
mod side;
mod slip_menu;
mod stack;
mod timeline;
mod tree;
mod tree_rows;

pub use board::BoardPane;
use code::CodePane;
pub use footer::Footer;
pub use header::Header;
pub use legend::ViewCaption;
pub use narration::Narration;
pub use replay::{ReplayPane, replay_numbers};
pub use side::SideColumn;
pub use slip_menu::SlipMenuPane;
use stack::StackPane;
pub use timeline::{ProgressBar, Timeline};
use tree::TreePane;
pub use tree_rows::Tree;
