//! Sets any scene on a page, with rulers and a caption.

use super::drawing::{ADVANCE, Drawing, Lettering, Patch};
use crate::app::Settings;
use crate::run::Numbers;
use crate::scene::{GridSize, Ink, Metrics, PixelRect, Scene, Spot, View, Xterm};
use crate::text;
use crate::tiling::BoardSize;

const CAPTION_COLOUR: Xterm = Xterm(235);
const RULER_COLOUR: Xterm = Xterm(241);
/// No picture has more than 2^this squares each way.
const MAX_DETAIL: u32 = 8;
/// The least pixels for a square. Without colour, pieces need room for a gutter between them.
const MIN_PITCH_IN_COLOUR: usize = 6;
const MIN_PITCH_IN_GREY: usize = 12;
const MIN_PITCH_FOR_NUMBERS: usize = 20;
const MIN_LETTER_SIZE: f32 = 8.0;
/// From this many cells a side, the rulers' numbers would be too long.
const MIN_SIDE_WITHOUT_RULERS: u64 = 10_000;
/// A short caption is lettered no larger than one of this many columns.
const MIN_CAPTION_COLUMNS: usize = 52;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SheetStyle {
    Colour,
    BlackAndWhite,
    /// The bare board, to be filled in on paper.
    Worksheet,
}

/// The words under a picture.
pub struct Caption {
    pub lines: Vec<String>,
    /// The letters are as large as lets this many columns fill the page's width.
    pub columns: usize,
}

/// The page on which boards are drawn.
#[derive(Clone, Copy, Debug)]
pub struct Sheet {
    pub width: usize,
    pub style: SheetStyle,
    pub settings: Settings,
}

impl Sheet {
    /// The page is a square for the board, and a strip below it for the caption.
    pub fn height(&self) -> usize {
        self.width + self.width / 12
    }

    /// The view of a whole board, in as much detail as the page can show.
    pub fn view(&self, board: BoardSize) -> View {
        if board.k().is_none() {
            return View::of_cells(board.window());
        }
        let min_pitch = if self.is_in_colour() { MIN_PITCH_IN_COLOUR } else { MIN_PITCH_IN_GREY };
        View::fitting(board.window(), (self.room() / min_pitch).ilog2().min(MAX_DETAIL))
    }

    /// Which trominoes of `view` have room for their numbers.
    pub fn numbers(&self, view: View) -> Numbers {
        if self.metrics(view.size()).pitch >= MIN_PITCH_FOR_NUMBERS {
            Numbers::All
        } else {
            Numbers::None
        }
    }

    pub fn draw(&self, scene: &Scene, caption: Caption) -> Drawing {
        let metrics = self.metrics(scene.size());
        let extent = metrics.extent(scene.size());
        let left = (self.width - extent.width) / 2;
        let top = (self.width - extent.height) / 2;

        let mut patches = Vec::new();
        if self.is_in_colour() {
            // A rim lets a light frame along the board's edge show against the page.
            let rim = metrics.margin() / 2;
            let area = PixelRect {
                x: left - rim,
                y: top - rim,
                width: extent.width + 2 * rim,
                height: extent.height + 2 * rim,
            };
            patches.push(Patch { area, colour: self.colour(Ink::Backdrop) });
        }
        scene.shapes(metrics, |rect, ink| {
            let area = PixelRect { x: rect.x + left, y: rect.y + top, ..rect };
            patches.push(Patch { area, colour: self.colour(ink) });
        });

        let mut texts = self.inscriptions(scene, metrics);
        texts.extend(self.rulers(scene.view(), metrics));
        texts.extend(self.defect_pointers(scene, metrics));
        for text in &mut texts {
            text.x += left as f32;
            text.y += top as f32;
        }
        texts.extend(self.set_caption(caption));
        Drawing { width: self.width, height: self.height(), patches, texts }
    }

    fn is_in_colour(&self) -> bool {
        self.style == SheetStyle::Colour
    }

    fn margin(&self) -> usize {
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
        if self.is_in_colour() {
            Metrics { pitch, gutter: (pitch / 10).min(self.room() / 80), overhang: 0 }
        } else {
            let gutter = (pitch / 28).min(self.room() / 200).max(1);
            Metrics { pitch, gutter, overhang: (pitch / 12).min(self.width / 400) }
        }
    }

    fn colour(&self, ink: Ink) -> Xterm {
        if self.is_in_colour() { ink.colour(self.settings.theme) } else { ink.grey() }
    }

    /// All inscriptions have one size, at which the longest, or three digits, nearly fill a square.
    fn inscriptions(&self, scene: &Scene, metrics: Metrics) -> Vec<Lettering> {
        let widths = scene.inscriptions.iter().map(|inscription| text::width(&inscription.text));
        let columns = widths.fold(3, usize::max);
        let room = (metrics.pitch - metrics.gutter) as f32 * 0.85;
        let size = (room / (columns as f32 * ADVANCE)).min(self.width as f32 / 12.0);
        if size < MIN_LETTER_SIZE {
            return Vec::new();
        }
        let letterings = scene.inscriptions.iter().map(|inscription| Lettering {
            x: middle(metrics, inscription.spot.col),
            y: middle(metrics, inscription.spot.row),
            size,
            colour: self.colour(scene.square(inscription.spot).ink).lettering(),
            text: inscription.text.clone(),
        });
        letterings.collect()
    }

    /// Numbers the columns above the picture, and the rows to its left.
    fn rulers(&self, view: View, metrics: Metrics) -> Vec<Lettering> {
        if view.window().width >= MIN_SIDE_WITHOUT_RULERS {
            return Vec::new();
        }
        let size = self.width as f32 / 56.0;
        let min_spacing = self.width / 24;
        let stride = min_spacing.div_ceil(metrics.pitch).next_power_of_two();
        let name = |place: u64| self.settings.base.show(place).to_string();
        let mark = |x, y, text| Lettering { x, y, size, colour: RULER_COLOUR, text };
        let columns = (0..view.size().cols)
            .step_by(stride)
            .map(|col| mark(middle(metrics, col), -size, name(view.cell(Spot::new(0, col)).col)));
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
            colour: self.colour(Ink::Defect),
            text: text.to_owned(),
        };
        vec![
            pointer(extent.width as f32 + size / 2.0, middle(metrics, defect.row), "◄"),
            pointer(middle(metrics, defect.col), extent.height as f32 + size / 3.0, "▲"),
        ]
    }

    fn set_caption(&self, caption: Caption) -> impl Iterator<Item = Lettering> {
        let width = self.width as f32;
        let size = 0.96 * width / ADVANCE / caption.columns.max(MIN_CAPTION_COLUMNS) as f32;
        let top = (self.width - self.margin()) as f32 + 1.2 * size + width / 100.0;
        let line_height = 1.4 * size;
        caption.lines.into_iter().enumerate().map(move |(row, text)| Lettering {
            x: width / 2.0,
            y: top + line_height * row as f32,
            size,
            colour: CAPTION_COLOUR,
            text,
        })
    }
}

/// The middle of the square at `index`, along either axis.
fn middle(metrics: Metrics, index: usize) -> f32 {
    let square = metrics.square(Spot::new(0, index));
    square.x as f32 + square.width as f32 / 2.0
}
