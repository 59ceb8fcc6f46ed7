//! A widget for each pane and each band of the screen.

mod board;
mod class;
mod code;
mod code_line;
mod footer;
mod header;
mod insets;
mod legend;
mod menu;
mod narration;
mod replay;
mod side;
mod stack;
mod timeline;
mod tree;
mod tree_rows;

pub use board::BoardPane;
pub use class::{InvitationCard, class_badge};
use code::CodePane;
pub use footer::Footer;
pub use header::Header;
pub use legend::ViewCaption;
pub use menu::{MenuEntry, MenuPane};
pub use narration::Narration;
pub use replay::ReplayPane;
pub use side::SideColumn;
use stack::StackPane;
pub use timeline::{ProgressBar, Timeline};
use tree::TreePane;
pub use tree_rows::Tree;
