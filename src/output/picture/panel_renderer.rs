//! Draws one board of a picture in pixels, with its numbers and rulers.
//!
//! The *pitch* is the distance in pixels from one square to the next, and a *gutter* is the line
//! between two squares.

use super::PictureTheme;
use super::drawing::{Anchor, CHARACTER_WIDTH, Drawing, FilledRect, TextSpan};
use super::layout::{Panel, RulerMark};
use crate::board::tiling::BoardSize;
use crate::scene::{Colour, GridSize, Ink, Metrics, PixelRect, Scene, Spot, View};
use crate::text;
use crate::text::notation::Base;

const RULER_COLOUR: Colour = Colour::Indexed(238);
/// No overview has more than 2^this squares each way.
const MAX_DETAIL: u32 = 8;
/// From this pitch there are lines between the squares, without which greys would run together.
const MIN_PITCH_FOR_LINES: usize = 6;
/// From this pitch a piece has a dark outline. Below it, outlines would hide the colours.
const MIN_PITCH_FOR_OUTLINES: usize = 12;
/// From this pitch a line is two pixels wide, so that it can still be seen when the picture is shrunk.
const MIN_PITCH_FOR_DOUBLE_LINES: usize = 24;
const MIN_PITCH_FOR_NUMBERS: usize = 20;
/// On paper, a gutter is a square's width divided by this.
const LINES_PER_SQUARE: usize = 28;
/// On paper, a frame extends beyond its gutter by a square's width divided by this.
const OVERHANGS_PER_SQUARE: usize = 8;
/// Neither a gutter nor a frame's overhang is wider than the panel's width divided by this.
const LINES_PER_PANEL: usize = 200;
/// Text smaller than this many pixels is unreadable, and is left out.
const MIN_LETTER_SIZE: f32 = 8.0;
/// From this many cells a side, the rulers' numbers would be too long.
const MIN_SIDE_WITHOUT_RULERS: u64 = 10_000;

/// Draws panels that are `width` pixels wide, and no taller than that.
#[derive(Clone, Copy, Debug)]
pub struct PanelRenderer {
    pub width: usize,
    pub theme: PictureTheme,
    pub base: Base,
}

impl PanelRenderer {
    /// The view of a whole board, in as much detail as fits. It is `None` for a board that has no
    /// overview, and whose cells would be too small.
    pub fn view(&self, board: BoardSize) -> Option<View> {
        let is_grey = self.theme == PictureTheme::Grey;
        if View::has_overview(board) {
            let min_pitch = if is_grey { MIN_PITCH_FOR_OUTLINES } else { MIN_PITCH_FOR_LINES };
            let detail = (self.board_width() / min_pitch).ilog2().min(MAX_DETAIL);
            return Some(View::fitting(board.window(), detail));
        }
        let min_pitch = if is_grey { MIN_PITCH_FOR_LINES } else { 1 };
        let has_room = self.board_width() / board.longer_side() as usize >= min_pitch;
        has_room.then(|| View::of_cells(board.window()))
    }

    /// Whether numbers up to `last` fit in the cells of `view`.
    pub fn has_room_for_numbers(&self, view: View, last: u128) -> bool {
        let metrics = self.metrics(view.size());
        !view.is_overview()
            && metrics.pitch >= MIN_PITCH_FOR_NUMBERS
            && self.letter_size(metrics, last.to_string().len()) >= MIN_LETTER_SIZE
    }

    /// Draws `panel`, with a margin around its board.
    pub fn draw(&self, panel: &Panel) -> Drawing {
        let scene = &panel.scene;
        let metrics = self.metrics(scene.size());
        let extent = metrics.extent(scene.size());
        let mut picture = Drawing::blank(extent.width, extent.height);
        picture.rects = self.rects(scene, metrics);
        picture.texts = self.inscriptions(scene, metrics);
        picture.has_touching_squares = metrics.gutter == 0;
        picture.texts.extend(self.rulers(panel, metrics));
        picture.texts.extend(self.defect_pointers(scene, metrics));

        // A board that is wider than it is tall leaves no blank space above or below it.
        let GridSize { rows, cols } = scene.size();
        let height = self.width - cols.saturating_sub(rows) * metrics.pitch;
        let left = (self.width - extent.width) / 2;
        let top = (height - extent.height) / 2;
        let mut drawing = Drawing::blank(self.width, height);
        if self.theme == PictureTheme::Dark {
            // A dark border lets a light frame along the board's edge show against the white page.
            let whole = PixelRect { x: left, y: top, width: extent.width, height: extent.height };
            let colour = self.theme.colour(Ink::Backdrop);
            drawing.rects.push(FilledRect { area: whole.grown(metrics.margin() / 2), colour });
        }
        drawing.paste(picture, left, top);
        for &spot in scene.points() {
            let square = metrics.square(spot);
            drawing.rects.extend(self.ring(PixelRect {
                x: square.x + left,
                y: square.y + top,
                ..square
            }));
        }
        drawing
    }

    /// The mark on a square that is pointed at. It has white edges, so it shows on any colour.
    fn ring(&self, square: PixelRect) -> Vec<FilledRect> {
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
            .map(|area| FilledRect { area, colour })
        };
        let white = sides(outer.grown(edge), thickness + 2 * edge, Colour::WHITE);
        white.into_iter().chain(sides(outer, thickness, self.theme.colour(Ink::Point))).collect()
    }

    /// The blank space around the board.
    pub fn margin(&self) -> usize {
        self.width / 16
    }

    /// The side of the square that the board may fill.
    fn board_width(&self) -> usize {
        self.width - 2 * self.margin()
    }

    /// The pitch, gutter and overhang for a grid of `size`. Gutters grow with the squares, up to a
    /// limit. On paper they are thin, so frames are drawn wider than them.
    fn metrics(&self, size: GridSize) -> Metrics {
        let pitch = self.board_width() / size.longer_side();
        match self.theme {
            PictureTheme::Dark => {
                Metrics { pitch, gutter: (pitch / 10).min(self.board_width() / 80), overhang: 0 }
            }
            _ if pitch < MIN_PITCH_FOR_LINES => Metrics { pitch, gutter: 0, overhang: 0 },
            PictureTheme::Paper | PictureTheme::Grey => {
                let widest = self.width / LINES_PER_PANEL;
                let thinnest = if pitch < MIN_PITCH_FOR_DOUBLE_LINES { 1 } else { 2 };
                let gutter = (pitch / LINES_PER_SQUARE).min(widest).max(thinnest);
                Metrics { pitch, gutter, overhang: (pitch / OVERHANGS_PER_SQUARE).min(widest) }
            }
        }
    }

    /// Every rectangle of `scene`, from back to front.
    fn rects(&self, scene: &Scene, metrics: Metrics) -> Vec<FilledRect> {
        let mut squares = Vec::new();
        let mut frames = Vec::new();
        scene.shapes(metrics, |area, ink| {
            let layer =
                if matches!(ink, Ink::Frame | Ink::Divider) { &mut frames } else { &mut squares };
            layer.push(FilledRect { area, colour: self.theme.colour(ink) });
        });
        // Where there are gutters, the first shape is the backdrop.
        let backdrop = (metrics.gutter > 0).then(|| squares.remove(0));
        // The rest do not overlap, so they can be sorted by colour, which makes one SVG path of
        // each.
        squares.sort_by_key(|rect| rect.colour);
        backdrop
            .into_iter()
            .chain(self.outlines(scene, metrics))
            .chain(squares)
            .chain(self.gaps(scene, metrics))
            .chain(frames)
            .collect()
    }

    /// On paper, the squares that lie between the boards of a figure are left white.
    fn gaps(&self, scene: &Scene, metrics: Metrics) -> Vec<FilledRect> {
        let gaps = scene
            .squares()
            .filter(|(_, square)| square.ink == Ink::Backdrop && self.theme != PictureTheme::Dark);
        let rect = |(spot, _): (Spot, _)| {
            // Cover the gutters too, except where one borders a board.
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
            FilledRect { area, colour: Colour::WHITE }
        };
        gaps.map(rect).collect()
    }

    /// A dark rectangle behind each covered square. It shows through the gutters as the piece's
    /// outline.
    fn outlines(&self, scene: &Scene, metrics: Metrics) -> Vec<FilledRect> {
        let has_outlines = match self.theme {
            PictureTheme::Dark => false,
            PictureTheme::Paper => metrics.pitch >= MIN_PITCH_FOR_OUTLINES,
            PictureTheme::Grey => true,
        };
        if !has_outlines {
            return Vec::new();
        }
        let colour = self.theme.colour(Ink::Frame);
        let covered = scene.squares().filter(|(_, square)| square.piece.is_some());
        covered
            .map(|(spot, _)| FilledRect {
                area: metrics.square(spot).grown(metrics.gutter),
                colour,
            })
            .collect()
    }

    /// The font size at which a text that is `columns` wide nearly fills a square.
    fn letter_size(&self, metrics: Metrics, columns: usize) -> f32 {
        let text_width = (metrics.pitch - metrics.gutter) as f32 * 0.85;
        (text_width / (columns.max(3) as f32 * CHARACTER_WIDTH)).min(self.width as f32 / 12.0)
    }

    /// The text in the squares. It all has one font size, at which the longest text fits.
    fn inscriptions(&self, scene: &Scene, metrics: Metrics) -> Vec<TextSpan> {
        let widths = scene.inscriptions.iter().map(|inscription| text::width(&inscription.text));
        let size = self.letter_size(metrics, widths.max().unwrap_or(0));
        if size < MIN_LETTER_SIZE {
            return Vec::new();
        }
        let spans = scene.inscriptions.iter().map(|inscription| {
            // Two texts that share a square are smaller, so that a ring around the square does not
            // hide them.
            let drop = scene.drop_of(inscription);
            let scale = if drop == 0.0 { 1.0 } else { 0.75 };
            TextSpan {
                x: middle(metrics, inscription.spot.col),
                y: middle(metrics, inscription.spot.row) + scale * drop * metrics.pitch as f32,
                size: scale * size,
                colour: self.theme.colour(scene.square(inscription.spot).ink).lettering(),
                anchor: Anchor::Middle,
                text: inscription.text.clone(),
            }
        });
        spans.collect()
    }

    /// Numbers the columns above the picture, and the rows to its left.
    fn rulers(&self, panel: &Panel, metrics: Metrics) -> Vec<TextSpan> {
        let view = panel.scene.view();
        if view.window().width >= MIN_SIDE_WITHOUT_RULERS {
            return Vec::new();
        }
        // The longest number, with a space on each side of it, just fills the margin.
        let longest = self.base.show(view.window().size().longer_side() - 1);
        let characters = longest.to_string().len().max(2) + 2;
        let size = self.margin() as f32 / (characters as f32 * CHARACTER_WIDTH);
        let span = |x, y, text| TextSpan {
            x,
            y,
            size,
            colour: RULER_COLOUR,
            anchor: Anchor::Middle,
            text,
        };
        let place = |mark| match mark {
            RulerMark::Top { col, text } => span(middle(metrics, col), -0.8 * size, text),
            RulerMark::Left { row, text } => {
                let half_width = CHARACTER_WIDTH * text.len() as f32 / 2.0;
                span(-size * (0.6 + half_width), middle(metrics, row), text)
            }
        };
        let min_stride = (self.margin() * 3 / 4).div_ceil(metrics.pitch);
        panel.ruler_marks(min_stride, self.base).into_iter().map(place).collect()
    }

    /// Arrows to the right of the board and below it, which point at a defect that is too small to
    /// spot.
    fn defect_pointers(&self, scene: &Scene, metrics: Metrics) -> Vec<TextSpan> {
        let Some(defect) = scene.defect().filter(|_| metrics.pitch < MIN_PITCH_FOR_NUMBERS) else {
            return Vec::new();
        };
        let size = self.width as f32 / 40.0;
        let extent = metrics.extent(scene.size());
        let pointer = |x, y, text: &str| TextSpan {
            x,
            y,
            size,
            colour: self.theme.colour(Ink::Defect),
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
