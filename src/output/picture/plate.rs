//! Draws one scene in pixels, with its rulers.

use super::drawing::{ADVANCE, Anchor, Drawing, Lettering, Patch};
use super::medium::Medium;
use super::page::Panel;
use crate::board::tiling::BoardSize;
use crate::scene::{Colour, GridSize, Ink, Metrics, PixelRect, Scene, Spot, View};
use crate::text;
use crate::text::notation::Base;

const RULER_COLOUR: Colour = Colour::Indexed(238);
/// No overview has more than 2^this squares each way.
const MAX_DETAIL: u32 = 8;
/// From this pitch there are lines between the squares, without which greys would run together.
const MIN_PITCH_FOR_LINES: usize = 6;
/// From this pitch a piece has a dark outline. Below it, outlines would drown the colours.
const MIN_PITCH_FOR_OUTLINES: usize = 12;
/// From this pitch a line is two pixels wide, so that it can still be seen when the picture is shrunk.
const MIN_PITCH_FOR_DOUBLE_LINES: usize = 24;
const MIN_PITCH_FOR_NUMBERS: usize = 20;
/// On paper, a square is as wide as this many lines, and as this many overhangs of a frame.
const LINES_PER_SQUARE: usize = 28;
const OVERHANGS_PER_SQUARE: usize = 8;
/// However large the squares are, the picture is as wide as this many of either.
const LINES_PER_PLATE: usize = 200;
const MIN_LETTER_SIZE: f32 = 8.0;
/// From this many cells a side, the rulers' numbers would be too long.
const MIN_SIDE_WITHOUT_RULERS: u64 = 10_000;

/// The room for one picture. It is `width` pixels wide, and no taller than that.
#[derive(Clone, Copy, Debug)]
pub struct Plate {
    pub width: usize,
    pub medium: Medium,
    pub base: Base,
}

impl Plate {
    /// The view of a whole board, in as much detail as there is room for. It is `None` for a board
    /// that has no overview, and whose cells would be too small.
    pub fn view(&self, board: BoardSize) -> Option<View> {
        let is_grey = self.medium == Medium::Grey;
        if View::has_overview(board) {
            let min_pitch = if is_grey { MIN_PITCH_FOR_OUTLINES } else { MIN_PITCH_FOR_LINES };
            let detail = (self.room() / min_pitch).ilog2().min(MAX_DETAIL);
            return Some(View::fitting(board.window(), detail));
        }
        let min_pitch = if is_grey { MIN_PITCH_FOR_LINES } else { 1 };
        let has_room = self.room() / board.longer_side() as usize >= min_pitch;
        has_room.then(|| View::of_cells(board.window()))
    }

    /// Whether the cells of `view` have room for numbers up to `last`.
    pub fn has_room_for_numbers(&self, view: View, last: u128) -> bool {
        let metrics = self.metrics(view.size());
        !view.is_overview()
            && metrics.pitch >= MIN_PITCH_FOR_NUMBERS
            && self.letter_size(metrics, last.to_string().len()) >= MIN_LETTER_SIZE
    }

    pub fn draw(&self, panel: &Panel) -> Drawing {
        let scene = &panel.scene;
        let metrics = self.metrics(scene.size());
        let extent = metrics.extent(scene.size());
        let mut picture = Drawing::blank(extent.width, extent.height);
        picture.patches = self.patches(scene, metrics);
        picture.texts = self.inscriptions(scene, metrics);
        picture.is_mosaic = metrics.gutter == 0;
        if panel.has_rulers {
            picture.texts.extend(self.rulers(scene.view(), metrics));
        }
        picture.texts.extend(self.defect_pointers(scene, metrics));

        // A board that is wider than it is tall leaves no blank space above or below it.
        let GridSize { rows, cols } = scene.size();
        let height = self.width - cols.saturating_sub(rows) * metrics.pitch;
        let left = (self.width - extent.width) / 2;
        let top = (height - extent.height) / 2;
        let mut drawing = Drawing::blank(self.width, height);
        if self.medium == Medium::Dark {
            // A rim lets a light frame along the board's edge show against the page.
            let whole = PixelRect { x: left, y: top, width: extent.width, height: extent.height };
            let colour = self.medium.colour(Ink::Backdrop);
            drawing.patches.push(Patch { area: whole.grown(metrics.margin() / 2), colour });
        }
        drawing.paste(picture, left, top);
        for &spot in scene.points() {
            let square = metrics.square(spot);
            drawing.patches.extend(self.ring(PixelRect {
                x: square.x + left,
                y: square.y + top,
                ..square
            }));
        }
        drawing
    }

    /// The mark on a square that is pointed at. It has white edges, so it shows on any colour.
    fn ring(&self, square: PixelRect) -> Vec<Patch> {
        // Around a small square it is larger than the square.
        let outer = square.grown((self.width / 40).saturating_sub(square.width) / 2);
        let edge = outer.width.div_ceil(40);
        let thickness = outer.width.div_ceil(10);
        let sides = |rect: PixelRect, thickness: usize, colour: Colour| {
            let across = PixelRect { height: thickness, ..rect };
            let down = PixelRect { width: thickness, ..rect };
            let far = rect.width - thickness;
            [
                across,
                down,
                PixelRect { y: rect.y + far, ..across },
                PixelRect { x: rect.x + far, ..down },
            ]
            .map(|area| Patch { area, colour })
        };
        let white = sides(outer.grown(edge), thickness + 2 * edge, Colour::WHITE);
        white.into_iter().chain(sides(outer, thickness, self.medium.colour(Ink::Point))).collect()
    }

    /// The blank space around the board.
    pub fn margin(&self) -> usize {
        self.width / 16
    }

    /// The side of the square that the board may fill.
    fn room(&self) -> usize {
        self.width - 2 * self.margin()
    }

    /// Gutters grow with the squares up to a share of the page. On paper they are thin lines, so
    /// frames overhang them.
    fn metrics(&self, size: GridSize) -> Metrics {
        let pitch = self.room() / size.longer_side();
        match self.medium {
            Medium::Dark => {
                Metrics { pitch, gutter: (pitch / 10).min(self.room() / 80), overhang: 0 }
            }
            _ if pitch < MIN_PITCH_FOR_LINES => Metrics { pitch, gutter: 0, overhang: 0 },
            Medium::Paper | Medium::Grey => {
                let widest = self.width / LINES_PER_PLATE;
                let thinnest = if pitch < MIN_PITCH_FOR_DOUBLE_LINES { 1 } else { 2 };
                let gutter = (pitch / LINES_PER_SQUARE).min(widest).max(thinnest);
                Metrics { pitch, gutter, overhang: (pitch / OVERHANGS_PER_SQUARE).min(widest) }
            }
        }
    }

    fn patches(&self, scene: &Scene, metrics: Metrics) -> Vec<Patch> {
        let mut squares = Vec::new();
        let mut frames = Vec::new();
        scene.shapes(metrics, |area, ink| {
            let layer =
                if matches!(ink, Ink::Frame | Ink::Divider) { &mut frames } else { &mut squares };
            layer.push(Patch { area, colour: self.medium.colour(ink) });
        });
        // Where there are gutters, the first shape is the backdrop.
        let backdrop = (metrics.gutter > 0).then(|| squares.remove(0));
        // The rest do not overlap, so those of one colour can come together and be one shape in an SVG.
        squares.sort_by_key(|patch| patch.colour);
        backdrop
            .into_iter()
            .chain(self.outlines(scene, metrics))
            .chain(squares)
            .chain(self.gaps(scene, metrics))
            .chain(frames)
            .collect()
    }

    /// On paper, the squares that lie between the boards of a figure are left white.
    fn gaps(&self, scene: &Scene, metrics: Metrics) -> Vec<Patch> {
        let gaps = scene
            .squares()
            .filter(|(_, square)| square.ink == Ink::Backdrop && self.medium != Medium::Dark);
        let patch = |(spot, _): (Spot, _)| {
            // The line beside a board is that board's own.
            let reach = |down: isize, across: isize| {
                let neighbour =
                    scene.square_at(spot.row as isize + down, spot.col as isize + across);
                if neighbour.is_some_and(|square| square.ink != Ink::Backdrop) {
                    0
                } else {
                    metrics.gutter
                }
            };
            let PixelRect { x, y, width, height } = metrics.square(spot);
            let left = reach(0, -1);
            let up = reach(-1, 0);
            let area = PixelRect {
                x: x - left,
                y: y - up,
                width: width + left + reach(0, 1),
                height: height + up + reach(1, 0),
            };
            Patch { area, colour: Colour::WHITE }
        };
        gaps.map(patch).collect()
    }

    /// A dark ground under each square of a piece, which shows in the lines around the piece.
    fn outlines(&self, scene: &Scene, metrics: Metrics) -> Vec<Patch> {
        let has_outlines = match self.medium {
            Medium::Dark => false,
            Medium::Paper => metrics.pitch >= MIN_PITCH_FOR_OUTLINES,
            Medium::Grey => true,
        };
        if !has_outlines {
            return Vec::new();
        }
        let colour = self.medium.colour(Ink::Frame);
        let covered = scene.squares().filter(|(_, square)| square.piece.is_some());
        covered
            .map(|(spot, _)| Patch { area: metrics.square(spot).grown(metrics.gutter), colour })
            .collect()
    }

    /// The size at which a text of so many `columns` nearly fills a square.
    fn letter_size(&self, metrics: Metrics, columns: usize) -> f32 {
        let room = (metrics.pitch - metrics.gutter) as f32 * 0.85;
        (room / (columns.max(3) as f32 * ADVANCE)).min(self.width as f32 / 12.0)
    }

    /// All inscriptions have one size, at which the longest fits.
    fn inscriptions(&self, scene: &Scene, metrics: Metrics) -> Vec<Lettering> {
        let widths = scene.inscriptions.iter().map(|inscription| text::width(&inscription.text));
        let size = self.letter_size(metrics, widths.max().unwrap_or(0));
        if size < MIN_LETTER_SIZE {
            return Vec::new();
        }
        let letterings = scene.inscriptions.iter().map(|inscription| {
            // Two that share a square are smaller, so that they stay clear of a ring around it.
            let drop = scene.drop_of(inscription);
            let scale = if drop == 0.0 { 1.0 } else { 0.75 };
            Lettering {
                x: middle(metrics, inscription.spot.col),
                y: middle(metrics, inscription.spot.row) + scale * drop * metrics.pitch as f32,
                size: scale * size,
                colour: self.medium.colour(scene.square(inscription.spot).ink).lettering(),
                anchor: Anchor::Middle,
                text: inscription.text.clone(),
            }
        });
        letterings.collect()
    }

    /// Numbers the columns above the picture, and the rows to its left.
    fn rulers(&self, view: View, metrics: Metrics) -> Vec<Lettering> {
        if view.window().width >= MIN_SIDE_WITHOUT_RULERS {
            return Vec::new();
        }
        let name = |place: u64| self.base.show(place).to_string();
        // The longest number, with a space on each side of it, just fills the margin.
        let characters = name(view.window().size().longer_side() - 1).len().max(2) + 2;
        let size = self.margin() as f32 / (characters as f32 * ADVANCE);
        let stride = (self.margin() * 3 / 4).div_ceil(metrics.pitch).next_power_of_two();
        let mark = |x, y, text| Lettering {
            x,
            y,
            size,
            colour: RULER_COLOUR,
            anchor: Anchor::Middle,
            text,
        };
        let columns = (0..view.size().cols).step_by(stride).map(|col| {
            mark(middle(metrics, col), -0.8 * size, name(view.cell(Spot::new(0, col)).col))
        });
        let rows = (0..view.size().rows).step_by(stride).map(|row| {
            let text = name(view.cell(Spot::new(row, 0)).row);
            let half_width = ADVANCE * text.len() as f32 / 2.0;
            mark(-size * (0.6 + half_width), middle(metrics, row), text)
        });
        columns.chain(rows).collect()
    }

    /// A defect too small for its glyph is pointed at from the right and from below.
    fn defect_pointers(&self, scene: &Scene, metrics: Metrics) -> Vec<Lettering> {
        let Some(defect) = scene.defect().filter(|_| metrics.pitch < MIN_PITCH_FOR_NUMBERS) else {
            return Vec::new();
        };
        let size = self.width as f32 / 40.0;
        let extent = metrics.extent(scene.size());
        let pointer = |x, y, text: &str| Lettering {
            x,
            y,
            size,
            colour: self.medium.colour(Ink::Defect),
            anchor: Anchor::Middle,
            text: text.to_owned(),
        };
        vec![
            pointer(extent.width as f32 + size / 2.0, middle(metrics, defect.row), "◄"),
            pointer(middle(metrics, defect.col), extent.height as f32 + size / 3.0, "▲"),
        ]
    }
}

/// The middle of the square at `index`, along either axis.
fn middle(metrics: Metrics, index: usize) -> f32 {
    let square = metrics.square(Spot::new(0, index));
    square.x as f32 + square.width as f32 / 2.0
}
