//! A picture as rectangles and text, which the SVG and raster painters both draw.

use crate::app::{Replay, Settings};
use crate::notation::Notation;
use crate::scene::{Ink, Metrics, PixelRect, Progress, Scene, TilingScene, View, Xterm};
use crate::text::{self, Phrase};
use crate::tiling::{Cell, Tiling};
use crate::ui::narrate;

/// The width of a character as a share of its size, in any monospace font.
pub const ADVANCE: f32 = 0.602;
const CAPTION_COLUMNS: usize = 78;
const CAPTION_COLOUR: Xterm = Xterm(235);
const RULER_COLOUR: Xterm = Xterm(241);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Colour,
    BlackAndWhite,
    /// The bare board, to be filled in on paper.
    Worksheet,
}

/// A line of text around its middle.
pub struct Text {
    pub x: f32,
    pub y: f32,
    pub size: f32,
    pub colour: Xterm,
    pub text: String,
}

/// On a white page.
pub struct Drawing {
    pub width: usize,
    pub height: usize,
    pub rects: Vec<(PixelRect, Xterm)>,
    pub texts: Vec<Text>,
}

/// The page on which boards are drawn.
#[derive(Clone, Copy, Debug)]
pub struct Sheet {
    pub width: usize,
    pub style: Style,
    pub settings: Settings,
}

impl Sheet {
    pub fn height(&self) -> usize {
        self.width + self.width / 12
    }

    fn margin(&self) -> usize {
        self.width / 16
    }

    /// The finished board, or the bare one on a worksheet.
    pub fn board(&self, tiling: Tiling) -> Drawing {
        let progress =
            if self.style == Style::Worksheet { Progress::BARE } else { Progress::Finished };
        self.draw(TilingScene { progress, ..self.recipe(tiling) }, None)
    }

    /// A step with its sub-board highlighted and explained. When `racing`, nothing is dimmed.
    pub fn step(&self, replay: &Replay, racing: bool) -> Drawing {
        let recipe = TilingScene {
            progress: replay.progress(),
            focus: replay.focus(),
            dimmed: !racing,
            ..self.recipe(replay.tiling())
        };
        self.draw(recipe, Some(replay))
    }

    /// Whether each cell of `tiling` gets a square of its own.
    pub fn shows_cells(&self, tiling: Tiling) -> bool {
        self.recipe(tiling).view.zoom() == 0
    }

    fn recipe(&self, tiling: Tiling) -> TilingScene {
        // Without colour, pieces need a gutter between them.
        let least_pitch = if self.style == Style::Colour { 6 } else { 12 };
        let detail = ((self.width - 2 * self.margin()) / least_pitch).ilog2().min(8);
        TilingScene::new(
            tiling,
            View::fitting(Cell::default(), tiling.k(), detail),
            self.settings.colouring,
        )
    }

    fn draw(&self, recipe: TilingScene, replay: Option<&Replay>) -> Drawing {
        let (room, squares) = (self.width - 2 * self.margin(), recipe.view.squares());
        let pitch = room / squares;
        let gutter = match self.style {
            Style::Colour => (pitch / 12).min(room / 80),
            _ => (pitch / 28).clamp(1, (room / 200).max(1)),
        };
        let metrics = Metrics {
            pitch,
            gutter,
            line: gutter.max(self.width / if self.style == Style::Colour { 150 } else { 200 }),
        };
        let scene = TilingScene { numbered: pitch >= 20, ..recipe }.build();
        let start = (self.width - metrics.extent(squares)) / 2;

        let mut drawing = Drawing {
            width: self.width,
            height: self.height(),
            rects: Vec::new(),
            texts: Vec::new(),
        };
        if self.style == Style::Colour {
            // A rim, so that a light frame along the board's edge shows against the page.
            let (corner, side) =
                (start - metrics.line / 2, metrics.extent(squares) + metrics.line / 2 * 2);
            drawing.rects.push((
                PixelRect { x: corner, y: corner, width: side, height: side },
                self.colour(Ink::Backdrop),
            ));
        }
        scene.shapes(metrics, |rect, ink| {
            drawing.rects.push((
                PixelRect { x: rect.x + start, y: rect.y + start, ..rect },
                self.colour(ink),
            ))
        });
        drawing.texts.extend(
            self.labels(&scene, metrics).chain(self.rulers(&scene, metrics)).map(|text| Text {
                x: text.x + start as f32,
                y: text.y + start as f32,
                ..text
            }),
        );
        drawing.texts.extend(self.caption(&recipe, replay));
        drawing
    }

    fn colour(&self, ink: Ink) -> Xterm {
        if self.style == Style::Colour { ink.colour() } else { ink.grey() }
    }

    fn labels(&self, scene: &Scene, metrics: Metrics) -> impl Iterator<Item = Text> {
        let widest =
            scene.labels.iter().map(|label| text::width(&label.text)).max().unwrap_or(0).max(3);
        let size = ((metrics.pitch - metrics.gutter) as f32 * 0.85 / (widest as f32 * ADVANCE))
            .min(self.width as f32 / 12.0);
        scene.labels.iter().filter(move |_| size >= 8.0).map(move |label| {
            let (x, y) = middle(metrics.square(label.spot));
            Text {
                x,
                y,
                size,
                colour: self.colour(scene.square(label.spot).ink).lettering(),
                text: label.text.clone(),
            }
        })
    }

    /// Only while the numbers are short; the caption gives the size.
    fn rulers(&self, scene: &Scene, metrics: Metrics) -> impl Iterator<Item = Text> {
        let (size, view, base) = (self.width as f32 / 56.0, scene.view(), self.settings.base);
        let stride = (self.width / 24).div_ceil(metrics.pitch).next_power_of_two();
        let marks = (0..scene.side()).step_by(stride).filter(move |_| view.window().width < 10_000);
        marks.flat_map(move |index| {
            let (along, text) = (
                middle(metrics.square((index, index))).0,
                base.show(view.cell((index, 0)).row).to_string(),
            );
            let beside = -size * (0.6 + ADVANCE * text.len() as f32 / 2.0);
            [(along, -size), (beside, along)].map(|(x, y)| Text {
                x,
                y,
                size,
                colour: RULER_COLOUR,
                text: text.clone(),
            })
        })
    }

    fn caption(&self, recipe: &TilingScene, replay: Option<&Replay>) -> impl Iterator<Item = Text> {
        let (tiling, zoom, say) = (recipe.tiling, recipe.view.zoom(), |phrase: &Phrase| {
            self.settings.language.say(phrase)
        });
        let write = |notation: Notation| {
            let count = notation.number(tiling.tromino_count());
            let facts = [
                format!("k = {}", tiling.k()),
                say(&Phrase::DefectAt { cell: notation.cell(tiling.defect()) }),
                say(&replay.map_or(Phrase::TrominoCount { count: count.clone() }, |replay| {
                    Phrase::StepOf { step: notation.number(replay.step()), last: count.clone() }
                })),
            ];
            let mut lines = vec![facts.join("   ")];
            let sentences = replay.into_iter().flat_map(|replay| narrate(replay, notation));
            // A picture has no keys to press.
            lines.extend(
                sentences
                    .filter(|phrase| {
                        !matches!(phrase, Phrase::PressToStart { .. } | Phrase::PressToGrow { .. })
                    })
                    .map(|phrase| say(&phrase)),
            );
            lines.extend((zoom > 0).then(|| say(&Phrase::Scale { size: Notation::size(zoom) })));
            lines
        };
        let lines = Notation::fitting(self.settings.base, write, |lines| {
            lines.iter().all(|line| text::width(line) <= CAPTION_COLUMNS)
        });
        let width = self.width as f32;
        // A step's captions are all of one size, so that those of an animation hold still.
        let longest = lines.iter().map(|line| text::width(line)).max().filter(|_| replay.is_none());
        let size = 0.96 * width / ADVANCE / longest.unwrap_or(CAPTION_COLUMNS).max(52) as f32;
        let top = (self.width - self.margin()) as f32 + 1.2 * size;
        let line = move |(row, text): (u8, String)| Text {
            x: width / 2.0,
            y: top + 1.4 * size * f32::from(row),
            size,
            colour: CAPTION_COLOUR,
            text,
        };
        (0..).zip(lines).map(line)
    }
}

fn middle(rect: PixelRect) -> (f32, f32) {
    (rect.x as f32 + rect.width as f32 / 2.0, rect.y as f32 + rect.height as f32 / 2.0)
}

impl Text {
    pub fn baseline(&self) -> f32 {
        self.y + 0.36 * self.size
    }
}
