//! Draws each mode, and the help. Each fills the page between header and footer.

pub mod explorer;
pub mod help;
pub mod lesson;
pub mod puzzle;
pub mod quiz;
pub mod review;
