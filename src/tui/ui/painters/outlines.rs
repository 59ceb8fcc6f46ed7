//! Paints with lines around the pieces and glyphs inside them, so that colour is never needed.

use ratatui::buffer::Buffer;
use ratatui::style::{Modifier, Style};
use ratatui::text::Span;

use crate::scene::{Edge, FrameKind, FrameRect, Ink, Scene};
use crate::tui::app::Colours;
use crate::tui::layout::Placement;
use crate::tui::ui::kit::Look;

/// At this pitch a square is two characters, and lines have no rows of their own.
const COMPACT_PITCH: usize = 2;

pub fn paint(look: Look, scene: &Scene, placement: Placement, buffer: &mut Buffer) {
    let pitch = placement.metrics.pitch;
    let painter = OutlinePainter { look, scene, pitch };
    for position in placement.area.positions() {
        let x = usize::from(position.x - placement.area.x);
        let y = usize::from(position.y - placement.area.y);
        let glyph =
            if pitch == COMPACT_PITCH { painter.compact(x, y) } else { painter.roomy(x, y) };
        if let Some(cell) = buffer.cell_mut(position) {
            cell.reset();
            cell.set_char(glyph.character).set_style(glyph.style);
        }
    }
}

/// Returns the character that represents a square of `ink` in a legend.
pub fn outline_sample(look: Look, ink: Ink) -> Span<'static> {
    Span::styled(centre(look, ink).to_string(), look.on(ink.on_screen(true)))
}

/// The character that fills a square of `ink`.
fn filling(look: Look, ink: Ink) -> char {
    match ink {
        Ink::Current if look.settings.colours == Colours::None => '█',
        Ink::Current => '#',
        Ink::Begun => '░',
        Ink::Turned(_) | Ink::Held | Ink::Overlap => '▒',
        Ink::Fault => '!',
        _ => ' ',
    }
}

/// The character for the middle of a square of `ink`.
fn centre(look: Look, ink: Ink) -> char {
    match ink {
        Ink::Bare | Ink::Outside | Ink::ToCome(_) => '·',
        _ => filling(look, ink),
    }
}

struct StyledChar {
    character: char,
    style: Style,
}

struct OutlinePainter<'a> {
    look: Look,
    scene: &'a Scene,
    pitch: usize,
}

impl OutlinePainter<'_> {
    fn on(&self, ink: Ink, character: char) -> StyledChar {
        StyledChar { character, style: self.look.on(ink.on_screen(true)) }
    }

    /// Returns the glyph at `x`, `y` at a pitch where lines have rows and columns of their own.
    fn roomy(&self, x: usize, y: usize) -> StyledChar {
        let pitch = self.pitch;
        let rows_per_square = pitch / 2;
        let row = (y / rows_per_square) as isize;
        let col = (x / pitch) as isize;
        let down = y % rows_per_square;
        let across = x % pitch;
        match (down, across, self.scene.square_at(row, col)) {
            (0, 0, _) => self.on(Ink::Backdrop, self.junction(row, col)),
            (0, ..) => self.edge(Edge::Top { row, col }, LineWeight::horizontal),
            (_, 0, _) | (.., None) => self.edge(Edge::Left { row, col }, LineWeight::vertical),
            (.., Some(square)) if down == rows_per_square / 2 && across == pitch / 2 => {
                self.on(square.ink, centre(self.look, square.ink))
            }
            (.., Some(square)) => self.on(square.ink, filling(self.look, square.ink)),
        }
    }

    fn edge(&self, edge: Edge, line: fn(LineWeight) -> char) -> StyledChar {
        match (self.stroke(edge), self.scene.joint(edge)) {
            (LineWeight::None, Some(ink)) => self.on(ink, filling(self.look, ink)),
            (stroke, _) => self.on(Ink::Backdrop, line(stroke)),
        }
    }

    /// Returns the glyph at `x`, `y` at the compact pitch. As in an ASCII maze, a square is two
    /// characters: first its left edge, and then its own glyph or its bottom edge.
    fn compact(&self, x: usize, y: usize) -> StyledChar {
        // The first row holds only the top edge of the board.
        let row = y as isize - 1;
        let col = (x / COMPACT_PITCH) as isize;
        let ink = self.scene.square_at(row, col).map_or(Ink::Backdrop, |square| square.ink);
        if x.is_multiple_of(COMPACT_PITCH) {
            return self.compact_wall(row, col, ink);
        }
        let mut glyph = self.on(ink, centre(self.look, ink));
        match floor(self.stroke(Edge::Top { row: row + 1, col })) {
            Some(floor) if matches!(glyph.character, ' ' | '·') => glyph.character = floor,
            Some(_) => glyph.style = glyph.style.add_modifier(Modifier::UNDERLINED),
            None => {}
        }
        glyph
    }

    fn compact_wall(&self, row: isize, col: isize, ink: Ink) -> StyledChar {
        let joint = self.scene.joint(Edge::Left { row, col });
        let wall = self.stroke(Edge::Left { row, col });
        let character = match (wall, joint.map(|ink| filling(self.look, ink))) {
            (LineWeight::None, None | Some(' ')) => {
                // With no left edge here, continue the bottom edge if the squares on both sides
                // have one.
                let [left, right] =
                    [col - 1, col].map(|col| self.stroke(Edge::Top { row: row + 1, col }));
                floor(left.min(right)).unwrap_or(' ')
            }
            (LineWeight::None, Some(filling)) => filling,
            _ => wall.vertical(),
        };
        self.on(if ink == Ink::Defect { Ink::Backdrop } else { joint.unwrap_or(ink) }, character)
    }

    fn stroke(&self, edge: Edge) -> LineWeight {
        let outline = match self.scene.beside(edge) {
            [None, None] => return LineWeight::None,
            // A frame passes behind a piece.
            [Some(a), Some(b)] if a.joins(b) => return LineWeight::None,
            [Some(a), Some(b)] if (a.ink == Ink::Backdrop) != (b.ink == Ink::Backdrop) => {
                LineWeight::Outline
            }
            [Some(a), Some(b)] if a.piece.or(b.piece).is_none() => LineWeight::None,
            [Some(only), None] | [None, Some(only)] if only.ink == Ink::Backdrop => {
                LineWeight::None
            }
            _ => LineWeight::Outline,
        };
        // The frames of enclosing sub-boards are clutter at the compact pitch.
        let is_shown =
            |frame: &&FrameRect| self.pitch > COMPACT_PITCH || frame.kind != FrameKind::Enclosing;
        let frames = self.scene.frames.iter().filter(is_shown);
        frames.map(|frame| frame_stroke(frame, edge)).fold(outline, LineWeight::max)
    }

    /// The glyph at the top-left corner of a square, where four edges meet.
    fn junction(&self, row: isize, col: isize) -> char {
        let edges = [
            Edge::Top { row, col: col - 1 },
            Edge::Top { row, col },
            Edge::Left { row: row - 1, col },
            Edge::Left { row, col },
        ];
        let arms = edges.map(|edge| self.stroke(edge));
        let strongest = arms.into_iter().fold(LineWeight::None, LineWeight::max);
        let is_end = arms.iter().filter(|&&arm| arm == strongest).count() == 1;
        if is_end && strongest > LineWeight::Outline {
            // A frame goes behind a piece here, so the outline of that piece is what is seen.
            return LineWeight::Outline.glyph(arms.map(|arm| arm >= LineWeight::Outline));
        }
        strongest.glyph(arms.map(|arm| arm == strongest))
    }
}

/// Returns the character for a square's bottom edge at the compact pitch.
fn floor(stroke: LineWeight) -> Option<char> {
    match stroke {
        LineWeight::None | LineWeight::Divider => None,
        LineWeight::Outline => Some('_'),
        LineWeight::Enclosing | LineWeight::Frame => Some(stroke.horizontal()),
    }
}

/// The kind of line on the edge between two squares. Later variants override earlier ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum LineWeight {
    None,
    Divider,
    Outline,
    Enclosing,
    Frame,
}

impl LineWeight {
    fn horizontal(self) -> char {
        self.glyph([true, true, false, false])
    }

    fn vertical(self) -> char {
        self.glyph([false, false, true, true])
    }

    /// Returns the box-drawing glyph with the given `arms`: left, right, up and down.
    fn glyph(self, arms: [bool; 4]) -> char {
        // The arms are the bits of the glyph's index, with the left arm as the lowest bit.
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

/// Returns the line that `frame` draws along `edge`.
fn frame_stroke(frame: &FrameRect, edge: Edge) -> LineWeight {
    let (is_side, is_cut) = match edge {
        Edge::Top { row, col } if (frame.left..frame.right).contains(&col) => {
            (row == frame.top || row == frame.bottom, frame.cut_across == Some(row))
        }
        Edge::Left { row, col } if (frame.top..frame.bottom).contains(&row) => {
            (col == frame.left || col == frame.right, frame.cut_down == Some(col))
        }
        _ => return LineWeight::None,
    };
    match frame.kind {
        FrameKind::Plain if is_side => LineWeight::Frame,
        FrameKind::Enclosing if is_side => LineWeight::Enclosing,
        _ if is_cut => LineWeight::Divider,
        _ => LineWeight::None,
    }
}
