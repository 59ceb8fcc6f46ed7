//! The tools with which every pane writes: styles, words, borders and wrapped text.

mod ascii;
mod border;
mod look;
mod prose;
mod styles;
pub mod syntax;

pub use ascii::convert as convert_to_ascii;
pub use border::PaneBorder;
pub use look::Look;
pub use prose::Prose;
pub use styles::color;
