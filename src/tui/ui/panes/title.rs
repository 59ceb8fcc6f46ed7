//! The title of a board's pane, which says what part of the board it shows, and at what scale.

use ratatui::layout::Rect;

use crate::board::tiling::{BoardSize, Quadrant, Window};
use crate::scene::View;
use crate::text::notation::Notation;
use crate::text::{self, Phrase};
use crate::tui::ui::kit::Look;

/// The columns of a pane's top border that are reserved for the status and the corners.
const STATUS_WIDTH: usize = 15;
/// On boards up to this side, a title gives a row and column. On larger ones it gives quadrants.
const MAX_SIDE_IN_NUMBERS: u64 = 1 << 16;
const MAX_PATH_LENGTH: usize = 5;

/// Returns the title for a pane called `name` that shows `view` of `board`.
pub fn view_title(look: Look, name: &str, view: View, board: BoardSize, pane: Rect) -> String {
    // The last blocks of a view may reach beyond the board.
    let Window { origin, height, width } = view.window();
    let part = Window {
        origin,
        height: height.min(board.rows - origin.row),
        width: width.min(board.cols - origin.col),
    };
    let with_scale = |title: String| {
        let side = Notation::side(view.block_level());
        if view.is_overview() { look.say(Phrase::AtScale { title, side }) } else { title }
    };
    let names_of_part = if part == board.window() { vec![] } else { names_of(look, part, board) };
    let mut titles = names_of_part.iter().map(|part| with_scale(format!("{name} {part}")));
    let fitting = titles.find(|title| text::width(title) + STATUS_WIDTH <= pane.width.into());
    fitting.unwrap_or_else(|| with_scale(name.to_owned()))
}

/// Returns descriptions of `part`, longest first. They give its top-left cell or, on a huge board,
/// the last few quadrants on the path down to it.
fn names_of(look: Look, part: Window, board: BoardSize) -> Vec<String> {
    let size = Notation::dimensions(part.size());
    if board.cols <= MAX_SIDE_IN_NUMBERS {
        let origin = look.full_notation().cell(part.origin);
        let in_full = look.say(Phrase::PartAt { size: size.clone(), origin: origin.clone() });
        return vec![in_full, look.say(Phrase::From { origin }), size];
    }
    let arrows: Vec<_> = board.window().quadrants_towards(part).map(quadrant_arrow).collect();
    let with_arrows = |count: usize| {
        let hidden = arrows.len().saturating_sub(count);
        let ellipsis = if hidden > 0 { "…" } else { "" };
        format!("{size} {ellipsis}{}", String::from_iter(&arrows[hidden..]))
    };
    (1..=MAX_PATH_LENGTH).rev().map(with_arrows).chain([size.clone()]).collect()
}

/// An arrow from the centre of a square into `quadrant`.
pub fn quadrant_arrow(quadrant: Quadrant) -> char {
    match quadrant {
        Quadrant::TopLeft => '↖',
        Quadrant::TopRight => '↗',
        Quadrant::BottomLeft => '↙',
        Quadrant::BottomRight => '↘',
    }
}
