//! A scene as the outline painter sees it: edges between squares, and the strokes along them.

use crate::scene::{FrameKind, FrameRect, Ink, Scene, Square};

/// What runs along the edge between two squares. A later one hides an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineWeight {
    None,
    Divider,
    Outline,
    Enclosing,
    Frame,
}

impl LineWeight {
    pub fn horizontal(self) -> char {
        self.glyph([true, true, false, false])
    }

    pub fn vertical(self) -> char {
        self.glyph([false, false, true, true])
    }

    /// The glyph that has `arms` to the left, to the right, upwards and downwards.
    fn glyph(self, arms: [bool; 4]) -> char {
        // The arms are the binary digits of the glyph's place, with the left one lowest.
        let glyphs = match self {
            Self::None => return ' ',
            Self::Divider => " ┄┄┄┆┼┼┼┆┼┼┼┆┼┼┼",
            Self::Outline => " ───│┘└┴│┐┌┬│┤├┼",
            Self::Enclosing => " ═══║╝╚╩║╗╔╦║╣╠╬",
            Self::Frame => " ━━━┃┛┗┻┃┓┏┳┃┫┣╋",
        };
        let place = arms.iter().rev().fold(0, |place, &has_arm| 2 * place + usize::from(has_arm));
        glyphs.chars().nth(place).unwrap_or(' ')
    }
}

/// The top or left edge of the square at a row and column, which may lie outside the scene.
#[derive(Clone, Copy)]
pub enum Edge {
    Top(isize, isize),
    Left(isize, isize),
}

pub struct Grid<'a> {
    pub scene: &'a Scene,
    /// Where lines have no rows of their own, the frames of enclosing sub-boards would be clutter.
    pub shows_enclosing: bool,
}

impl Grid<'_> {
    /// The squares before and after `edge`.
    fn sides(&self, edge: Edge) -> [Option<Square>; 2] {
        match edge {
            Edge::Top(row, col) => {
                [self.scene.square_at(row - 1, col), self.scene.square_at(row, col)]
            }
            Edge::Left(row, col) => {
                [self.scene.square_at(row, col - 1), self.scene.square_at(row, col)]
            }
        }
    }

    /// The ink of the piece that runs through `edge`, if one does.
    pub fn joint(&self, edge: Edge) -> Option<Ink> {
        let [Some(before), Some(after)] = self.sides(edge) else { return None };
        before.joins(after).then(|| before.ink.min(after.ink))
    }

    pub fn stroke(&self, edge: Edge) -> LineWeight {
        let is_joint = self.joint(edge).is_some();
        let own = match self.sides(edge) {
            [None, None] => return LineWeight::None,
            [Some(_), Some(_)] if is_joint => LineWeight::None,
            [Some(a), Some(b)] if (a.ink == Ink::Backdrop) != (b.ink == Ink::Backdrop) => {
                LineWeight::Outline
            }
            [Some(Square { piece: None, .. }), Some(Square { piece: None, .. })] => {
                LineWeight::None
            }
            [Some(only), None] | [None, Some(only)] if only.ink == Ink::Backdrop => {
                LineWeight::None
            }
            _ => LineWeight::Outline,
        };
        self.scene
            .frames
            .iter()
            .filter(|frame| self.shows_enclosing || frame.kind != FrameKind::Enclosing)
            .map(|frame| frame_stroke(frame, edge, is_joint))
            .fold(own, LineWeight::max)
    }

    /// The glyph at the top-left corner of a square, where four edges meet.
    pub fn junction(&self, row: isize, col: isize) -> char {
        let edges = [
            Edge::Top(row, col - 1),
            Edge::Top(row, col),
            Edge::Left(row - 1, col),
            Edge::Left(row, col),
        ];
        let arms = edges.map(|edge| self.stroke(edge));
        let strongest = arms.into_iter().fold(LineWeight::None, LineWeight::max);
        strongest.glyph(arms.map(|arm| arm == strongest))
    }
}

/// What `frame` draws along `edge`. Only the main frame, which is closed, cuts through a piece.
fn frame_stroke(frame: &FrameRect, edge: Edge, is_joint: bool) -> LineWeight {
    let is_side;
    let is_cut;
    match edge {
        Edge::Top(row, col) if (frame.left..frame.right).contains(&col) => {
            is_side = row == frame.top || row == frame.bottom;
            is_cut = frame.cut_across == Some(row);
        }
        Edge::Left(row, col) if (frame.top..frame.bottom).contains(&row) => {
            is_side = col == frame.left || col == frame.right;
            is_cut = frame.cut_down == Some(col);
        }
        _ => return LineWeight::None,
    }
    match frame.kind {
        FrameKind::Plain | FrameKind::Locator if is_side => LineWeight::Frame,
        _ if is_joint => LineWeight::None,
        FrameKind::Enclosing if is_side => LineWeight::Enclosing,
        _ if is_cut => LineWeight::Divider,
        _ => LineWeight::None,
    }
}
