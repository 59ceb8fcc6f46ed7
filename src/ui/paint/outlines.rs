//! Paints with lines around the pieces and glyphs inside them, so that colour is never needed.

use ratatui::style::{Modifier, Style};

use super::super::canvas::Canvas;
use crate::app::Colours;
use crate::layout::Placement;
use crate::scene::{FrameKind, Ink, Scene, Square};

/// What runs along the edge between two squares. A later one hides an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stroke {
    None,
    Divider,
    Outline,
    Locator,
    Frame,
}

impl Stroke {
    /// The glyph with arms to the left (1), right (2), top (4) and bottom (8).
    fn glyph(self, arms: usize) -> char {
        let glyphs = match self {
            Self::None => return ' ',
            Self::Divider => " ┄┄┄┆┼┼┼┆┼┼┼┆┼┼┼",
            Self::Outline => " ───│┘└┴│┐┌┬│┤├┼",
            Self::Locator => " ═══║╝╚╩║╗╔╦║╣╠╬",
            Self::Frame => " ━━━┃┛┗┻┃┓┏┳┃┫┣╋",
        };
        glyphs.chars().nth(arms).unwrap_or(' ')
    }
}

/// A scene, asked about by grid lines: line `n` runs before square `n`.
struct Grid<'a>(&'a Scene);

impl Grid<'_> {
    fn square(&self, row: isize, col: isize) -> Option<Square> {
        let inside = 0..self.0.side() as isize;
        (inside.contains(&row) && inside.contains(&col))
            .then(|| self.0.square((row as usize, col as usize)))
    }

    /// The squares before and after the top edge (`across`) or left edge of a square.
    fn sides(&self, row: isize, col: isize, across: bool) -> [Option<Square>; 2] {
        [
            if across { self.square(row - 1, col) } else { self.square(row, col - 1) },
            self.square(row, col),
        ]
    }

    /// The ink of the piece that runs through an edge, if one does.
    fn joint(&self, row: isize, col: isize, across: bool) -> Option<Ink> {
        let [before, after] = self.sides(row, col, across);
        before
            .zip(after)
            .filter(|(before, after)| before.joins(*after))
            .map(|(before, after)| before.ink.min(after.ink))
    }

    fn stroke(&self, row: isize, col: isize, across: bool) -> Stroke {
        let is_joint = self.joint(row, col, across).is_some();
        let own = match self.sides(row, col, across) {
            [None, None] => return Stroke::None,
            [Some(a), Some(b)] if is_joint || (a.piece.is_none() && b.piece.is_none()) => {
                Stroke::None
            }
            [Some(edge), None] | [None, Some(edge)] if edge.ink == Ink::Backdrop => Stroke::None,
            _ => Stroke::Outline,
        };
        let framed = self.0.frames.iter().map(|frame| {
            let (rows, cols) = ((frame.top, frame.bottom), (frame.left, frame.right));
            let ((line, (first, last)), (along, (start, end))) =
                if across { ((row, rows), (col, cols)) } else { ((col, cols), (row, rows)) };
            match frame.kind {
                _ if !(start..end).contains(&along) => Stroke::None,
                FrameKind::Locator if is_joint => Stroke::None,
                FrameKind::Locator if line == first || line == last => Stroke::Locator,
                _ if line == first || line == last => Stroke::Frame,
                FrameKind::Split if 2 * line == first + last && !is_joint => Stroke::Divider,
                _ => Stroke::None,
            }
        });
        framed.fold(own, Stroke::max)
    }

    fn junction(&self, row: isize, col: isize) -> char {
        let arms = [
            self.stroke(row, col - 1, true),
            self.stroke(row, col, true),
            self.stroke(row - 1, col, false),
            self.stroke(row, col, false),
        ];
        let strongest = arms.into_iter().fold(Stroke::None, Stroke::max);
        strongest.glyph(
            arms.into_iter()
                .enumerate()
                .map(|(bit, arm)| usize::from(arm == strongest) << bit)
                .sum(),
        )
    }
}

pub fn paint(canvas: &mut Canvas, scene: &Scene, placement: Placement) {
    let (grid, pitch) = (Grid(scene), placement.metrics.pitch);
    for position in placement.area.positions() {
        let (x, y) = (
            usize::from(position.x - placement.area.x),
            usize::from(position.y - placement.area.y),
        );
        let (glyph, style) = if pitch == 2 {
            compact(canvas, &grid, x, y)
        } else {
            roomy(canvas, &grid, x, y, pitch)
        };
        if let Some(cell) = canvas.buffer.cell_mut(position) {
            cell.reset();
            cell.set_char(glyph).set_style(style);
        }
    }
    if pitch > 2 {
        super::labels(canvas, scene, placement);
    }
}

/// The glyph that fills a square of `ink`.
fn filling(canvas: &Canvas, ink: Ink) -> char {
    match ink {
        Ink::Current if canvas.settings.colours == Colours::None => '█',
        Ink::Current => '#',
        Ink::Ghost | Ink::CurrentGhost | Ink::Begun => '░',
        Ink::Turned(_) | Ink::Held => '▒',
        Ink::Fault => '!',
        _ => ' ',
    }
}

/// The glyph for the middle of a square of `ink`.
fn centre(canvas: &Canvas, ink: Ink) -> char {
    match ink {
        Ink::Defect => '×',
        Ink::Hole => 'o',
        _ if ink.is_bare() => '·',
        _ => filling(canvas, ink),
    }
}

/// Lines have rows and columns of their own.
fn roomy(canvas: &Canvas, grid: &Grid, x: usize, y: usize, pitch: usize) -> (char, Style) {
    let (row, col) = ((y / (pitch / 2)) as isize, (x / pitch) as isize);
    let (down, right) = (y % (pitch / 2), x % pitch);
    let line = |glyph| (glyph, canvas.theme.on(Ink::Backdrop));
    let edge = |across: bool| match (grid.stroke(row, col, across), grid.joint(row, col, across)) {
        (Stroke::None, Some(ink)) => (filling(canvas, ink), canvas.theme.on(ink)),
        (stroke, _) => line(stroke.glyph(if across { 3 } else { 12 })),
    };
    match (down, right, grid.square(row, col)) {
        (0, 0, _) => line(grid.junction(row, col)),
        (0, ..) => edge(true),
        (_, 0, _) | (.., None) => edge(false),
        (.., Some(Square { ink, .. })) => {
            let is_middle = (down, right) == (pitch / 4, pitch / 2);
            (
                if is_middle { centre(canvas, ink) } else { filling(canvas, ink) },
                canvas.theme.on(ink),
            )
        }
    }
}

/// A square is two characters, like a typed maze: its left edge, then its glyph or its bottom edge.
fn compact(canvas: &Canvas, grid: &Grid, x: usize, y: usize) -> (char, Style) {
    let (row, col) = (y as isize - 1, (x / 2) as isize);
    let ink = grid.square(row, col).map_or(Ink::Backdrop, |square| square.ink);
    let floor = |stroke| match stroke {
        Stroke::None | Stroke::Divider => None,
        Stroke::Outline => Some('_'),
        _ => Some(stroke.glyph(3)),
    };
    let under = grid.stroke(row + 1, col, true);
    if x.is_multiple_of(2) {
        let (wall, joint) = (grid.stroke(row, col, false), grid.joint(row, col, false));
        let style =
            canvas.theme.on(if ink == Ink::Defect { Ink::Backdrop } else { joint.unwrap_or(ink) });
        return match (wall, joint.map(|ink| filling(canvas, ink))) {
            (Stroke::None, None | Some(' ')) => {
                (floor(under.min(grid.stroke(row + 1, col - 1, true))).unwrap_or(' '), style)
            }
            (Stroke::None, Some(glyph)) => (glyph, style),
            _ => (wall.glyph(12), style),
        };
    }
    match (centre(canvas, ink), floor(under)) {
        (' ' | '·', Some(floor)) => (floor, canvas.theme.on(ink)),
        (glyph, Some(_)) => (glyph, canvas.theme.on(ink).add_modifier(Modifier::UNDERLINED)),
        (glyph, None) => (glyph, canvas.theme.on(ink)),
    }
}
