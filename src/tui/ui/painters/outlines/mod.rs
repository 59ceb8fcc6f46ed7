//! Paints with lines around the pieces and glyphs inside them, so that colour is never needed.

mod grid;

use ratatui::buffer::Buffer;
use ratatui::style::{Modifier, Style};

use crate::scene::{Ink, Scene};
use crate::tui::app::Colours;
use crate::tui::layout::Placement;
use crate::tui::ui::kit::Look;
use grid::{Edge, Grid, LineWeight};

/// At this pitch a square is two characters, and lines have no rows of their own.
const COMPACT_PITCH: usize = 2;

pub fn paint(look: Look, scene: &Scene, placement: Placement, buffer: &mut Buffer) {
    let outliner = Outliner {
        look,
        grid: Grid { scene, shows_enclosing: placement.metrics.pitch > COMPACT_PITCH },
    };
    for position in placement.area.positions() {
        let x = usize::from(position.x - placement.area.x);
        let y = usize::from(position.y - placement.area.y);
        let glyph = match placement.metrics.pitch {
            COMPACT_PITCH => outliner.compact(x, y),
            pitch => outliner.roomy(x, y, pitch),
        };
        if let Some(cell) = buffer.cell_mut(position) {
            cell.reset();
            cell.set_char(glyph.character).set_style(glyph.style);
        }
    }
}

struct StyledChar {
    character: char,
    style: Style,
}

struct Outliner<'a> {
    look: Look,
    grid: Grid<'a>,
}

impl Outliner<'_> {
    fn on(&self, ink: Ink, character: char) -> StyledChar {
        StyledChar { character, style: self.look.styles.on(ink) }
    }

    /// The character that fills a square of `ink`.
    fn filling(&self, ink: Ink) -> char {
        match ink {
            Ink::Current if self.look.settings.colours == Colours::None => '█',
            Ink::Current => '#',
            Ink::Begun => '░',
            Ink::Turned(_) | Ink::Held => '▒',
            Ink::Fault => '!',
            _ => ' ',
        }
    }

    /// The character for the middle of a square of `ink`.
    fn centre(&self, ink: Ink) -> char {
        match ink {
            _ if ink.is_bare() => '·',
            _ => self.filling(ink),
        }
    }

    /// The glyph at `x`, `y` where lines have rows and columns of their own.
    fn roomy(&self, x: usize, y: usize, pitch: usize) -> StyledChar {
        let rows_per_square = pitch / 2;
        let row = (y / rows_per_square) as isize;
        let col = (x / pitch) as isize;
        let down = y % rows_per_square;
        let across = x % pitch;
        match (down, across, self.grid.scene.square_at(row, col)) {
            (0, 0, _) => self.on(Ink::Backdrop, self.grid.junction(row, col)),
            (0, ..) => self.edge(Edge::Top(row, col), LineWeight::horizontal),
            (_, 0, _) | (.., None) => self.edge(Edge::Left(row, col), LineWeight::vertical),
            (.., Some(square)) if down == rows_per_square / 2 && across == pitch / 2 => {
                self.on(square.ink, self.centre(square.ink))
            }
            (.., Some(square)) => self.on(square.ink, self.filling(square.ink)),
        }
    }

    fn edge(&self, edge: Edge, line: fn(LineWeight) -> char) -> StyledChar {
        match (self.grid.stroke(edge), self.grid.joint(edge)) {
            (LineWeight::None, Some(ink)) => self.on(ink, self.filling(ink)),
            (stroke, _) => self.on(Ink::Backdrop, line(stroke)),
        }
    }

    /// The glyph at `x`, `y` where a square is two characters, as in a typed maze: first its left
    /// edge, and then its own glyph or its bottom edge.
    fn compact(&self, x: usize, y: usize) -> StyledChar {
        // The first row holds only the top edge of the board.
        let row = y as isize - 1;
        let col = (x / COMPACT_PITCH) as isize;
        let ink = self.grid.scene.square_at(row, col).map_or(Ink::Backdrop, |square| square.ink);
        if x.is_multiple_of(COMPACT_PITCH) {
            return self.compact_wall(row, col, ink);
        }
        let mut glyph = self.on(ink, self.centre(ink));
        match floor(self.grid.stroke(Edge::Top(row + 1, col))) {
            Some(floor) if matches!(glyph.character, ' ' | '·') => glyph.character = floor,
            Some(_) => glyph.style = glyph.style.add_modifier(Modifier::UNDERLINED),
            None => {}
        }
        glyph
    }

    fn compact_wall(&self, row: isize, col: isize, ink: Ink) -> StyledChar {
        let joint = self.grid.joint(Edge::Left(row, col));
        let character =
            match (self.grid.stroke(Edge::Left(row, col)), joint.map(|ink| self.filling(ink))) {
                (LineWeight::None, None | Some(' ')) => {
                    // With no wall, the floor runs on if the squares on both sides have one.
                    let [left, right] =
                        [col - 1, col].map(|col| self.grid.stroke(Edge::Top(row + 1, col)));
                    floor(left.min(right)).unwrap_or(' ')
                }
                (LineWeight::None, Some(filling)) => filling,
                (wall, _) => wall.vertical(),
            };
        self.on(if ink == Ink::Defect { Ink::Backdrop } else { joint.unwrap_or(ink) }, character)
    }
}

/// The character that stands for a square's bottom edge, where that has no row of its own.
fn floor(stroke: LineWeight) -> Option<char> {
    match stroke {
        LineWeight::None | LineWeight::Divider => None,
        LineWeight::Outline => Some('_'),
        LineWeight::Enclosing | LineWeight::Frame => Some(stroke.horizontal()),
    }
}
