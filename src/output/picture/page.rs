//! What a picture file holds, apart from its format: scenes, and the words around them.

use crate::scene::Scene;

/// A strip of up to this many pictures is one row.
const MAX_PANELS_IN_A_ROW: usize = 6;

/// One picture of the board, or a strip of them.
pub struct Composition {
    pub heading: Option<Heading>,
    pub panels: Vec<Panel>,
    pub caption: Option<Caption>,
}

/// What stands above a worksheet.
pub struct Heading {
    /// The word before the line on which a pupil writes their name.
    pub name: String,
    pub task: String,
}

pub struct Panel {
    pub scene: Scene,
    /// In a strip, the words under this picture.
    pub label: Option<String>,
}

/// The words under all the pictures.
pub struct Caption {
    pub lines: Vec<String>,
    /// The letters are as large as lets this many columns fill the width.
    pub columns: usize,
}

/// How many of `count` pictures stand side by side. A long strip wraps into rows of equal length.
pub fn panels_in_a_row(count: usize) -> usize {
    count.div_ceil(count.div_ceil(MAX_PANELS_IN_A_ROW))
}
