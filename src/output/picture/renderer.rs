//! Draws a composition in pixels. [`PageRenderer`] places the heading, the body and the caption,
//! and [`PanelRenderer`] draws each board with its numbers and rulers.
//!
//! The *pitch* is the distance in pixels from one square to the next, and a *gutter* is the line
//! between two squares.

use super::drawing::{Anchor, CHARACTER_WIDTH, Drawing, FilledRect, TextSpan};
use super::layout::{Body, Caption, Composition, Heading, Panel, RulerMark, TreeItem, TreeLayout};
use super::{PictureTheme, layout};
use crate::board::tiling::BoardSize;
use crate::scene::{Colour, GridSize, Ink, Metrics, PixelRect, Scene, Spot, View};
use crate::text;
use crate::text::notation::Base;

const TEXT_COLOUR: Colour = Colour::Indexed(235);
/// A short caption gets the font size of one with this many columns.
const MIN_CAPTION_COLUMNS: usize = 52;
/// A worksheet's task is wrapped to this many columns.
const TASK_COLUMNS: usize = 60;
/// The distance from one line of text to the next, as a multiple of the font size.
const LINE_HEIGHT: f32 = 1.4;
/// The line height in the tree, whose boxes need space around their labels.
const TREE_LINE_HEIGHT: f32 = 1.9;
/// The font size of a step's label is its panel's width divided by this.
const LABEL_SIZES_PER_PANEL: f32 = 14.0;
/// The share of the picture's width that a caption's longest line may fill.
const CAPTION_WIDTH: f32 = 0.96;

/// Draws compositions that are `width` pixels wide.
#[derive(Clone, Copy, Debug)]
pub struct PageRenderer {
    pub width: usize,
    /// Draws each board.
    pub panel: PanelRenderer,
}

impl PageRenderer {
    /// A renderer for compositions that have `panel_count` boards.
    pub fn new(width: usize, panel_count: usize, theme: PictureTheme, base: Base) -> Self {
        let panel =
            PanelRenderer { width: width / layout::panels_in_a_row(panel_count), theme, base };
        Self { width, panel }
    }

    /// Draws `page`, as tall as its content needs.
    pub fn draw(&self, page: &Composition) -> Drawing {
        let mut drawing = Drawing::blank(self.width, 0);
        if let Some(heading) = &page.heading {
            self.add_heading(&mut drawing, heading);
        }
        match &page.body {
            Body::Boards(panels) => self.add_panels(&mut drawing, panels),
            Body::Tree(tree) => self.add_tree(&mut drawing, tree),
        }
        if let Some(caption) = &page.caption {
            self.add_caption(&mut drawing, caption, page.is_strip());
        }
        drawing
    }

    fn add_panels(&self, drawing: &mut Drawing, panels: &[Panel]) {
        for row in layout::panel_rows(panels) {
            let top = drawing.height;
            let indent = (self.width - row.len() * self.panel.width) / 2;
            for (column, panel) in row.iter().enumerate() {
                let mut picture = self.panel.draw(panel);
                if let Some(label) = &panel.label {
                    self.add_label(&mut picture, label);
                }
                drawing.paste(picture, indent + column * self.panel.width, top);
            }
        }
    }

    fn add_tree(&self, drawing: &mut Drawing, tree: &TreeLayout) {
        let margin = self.panel.margin();
        let room = self.width - 2 * margin;
        let size = room as f32 / CHARACTER_WIDTH / TreeLayout::COLUMNS as f32;
        let line_height = (TREE_LINE_HEIGHT * size) as usize;
        let across = |share: f64| margin + (share * room as f64).round() as usize;
        for (index, line) in tree.lines.iter().enumerate() {
            let top = margin / 2 + index * line_height;
            let middle = (top + line_height / 2) as f32;
            let note = |x: f32, text| left_aligned(x, middle + size / 5.0, size, text);
            for item in line {
                match item {
                    TreeItem::Call { left, right, ink, label } => {
                        let [left, right] = [*left, *right].map(across);
                        let colour = self.panel.theme.colour(*ink);
                        let area =
                            PixelRect { x: left, y: top, width: right - left, height: line_height };
                        drawing.rects.push(FilledRect { area, colour });
                        if !label.is_empty() {
                            let span = centred(left + right, middle, size, label);
                            drawing.texts.push(TextSpan { colour: colour.lettering(), ..span });
                        }
                    }
                    TreeItem::Count(text) => drawing.texts.push(note(margin as f32, text)),
                    TreeItem::Share(text) => {
                        let text_width = text.len() as f32 * CHARACTER_WIDTH * size;
                        drawing.texts.push(note(across(1.0) as f32 - text_width, text));
                    }
                    TreeItem::Gap(text) => {
                        drawing.texts.push(centred(self.width, middle, size, text))
                    }
                }
            }
        }
        drawing.height = margin / 2 + tree.lines.len() * line_height + margin;
    }

    /// Adds a line for the pupil's name, and the task under it. Both align with the board's left.
    fn add_heading(&self, drawing: &mut Drawing, heading: &Heading) {
        let margin = self.panel.margin();
        let size = (self.width - 2 * margin) as f32 / CHARACTER_WIDTH / TASK_COLUMNS as f32;
        let name = left_aligned(margin as f32, margin as f32, size, &heading.name);
        let rule_start =
            margin + ((text::width(&name.text) + 1) as f32 * CHARACTER_WIDTH * size) as usize;
        let rule = PixelRect {
            x: rule_start,
            y: name.baseline() as usize,
            width: self.width - margin - rule_start,
            height: self.width.div_ceil(600),
        };
        drawing.rects.push(FilledRect { area: rule, colour: TEXT_COLOUR });
        let mut y = name.y + LINE_HEIGHT * size;
        drawing.texts.push(name);
        for text in text::wrap(&heading.task, TASK_COLUMNS) {
            y += LINE_HEIGHT * size;
            drawing.texts.push(left_aligned(margin as f32, y, size, &text));
        }
        drawing.height = (y + size) as usize;
    }

    /// Adds a step's label under its board. The font is large, because a strip is usually shown
    /// small.
    fn add_label(&self, picture: &mut Drawing, label: &str) {
        let size = picture.width as f32 / LABEL_SIZES_PER_PANEL;
        let y = picture.height as f32 + 0.2 * size;
        picture.texts.push(centred(picture.width, y, size, label));
        picture.height += size as usize;
    }

    /// Adds the caption. Under a single board its height is fixed at four lines, so that all frames
    /// of an animation have the same size.
    fn add_caption(&self, drawing: &mut Drawing, caption: &Caption, is_strip: bool) {
        let width = if is_strip { self.width.min(2 * self.panel.width) } else { self.width };
        let columns = caption.columns.max(MIN_CAPTION_COLUMNS);
        let size = CAPTION_WIDTH * width as f32 / CHARACTER_WIDTH / columns as f32;
        let line_height = LINE_HEIGHT * size;
        // Under a single board, the caption begins inside the board's bottom margin.
        let start = drawing.height - if is_strip { 0 } else { self.panel.margin() };
        let top = start as f32 + 1.2 * size + width as f32 / 100.0;
        for (row, text) in caption.lines.iter().enumerate() {
            drawing.texts.push(centred(self.width, top + line_height * row as f32, size, text));
        }
        drawing.height = if is_strip {
            (top + line_height * caption.lines.len() as f32) as usize
        } else {
            drawing.height + self.width / 12
        };
    }
}

/// Text that starts at `x`.
fn left_aligned(x: f32, y: f32, size: f32, text: &str) -> TextSpan {
    TextSpan { x, y, size, colour: TEXT_COLOUR, anchor: Anchor::Start, text: text.to_owned() }
}

/// Text that is centred between 0 and `width`.
fn centred(width: usize, y: f32, size: f32, text: &str) -> TextSpan {
    TextSpan::centred(width as f32 / 2.0, y, size, TEXT_COLOUR, text)
}

const RULER_COLOUR: Colour = Colour::Indexed(238);
/// The base-2 logarithm of the most squares per side in an overview.
const MAX_DETAIL: u32 = 8;
/// The minimum pitch for lines between the squares. Without lines, greys would run together.
const MIN_PITCH_FOR_LINES: usize = 6;
/// The minimum pitch for dark outlines around pieces. Below it, outlines would hide the colours.
const MIN_PITCH_FOR_OUTLINES: usize = 12;
/// The minimum pitch for lines two pixels wide, which stay visible when the picture is shrunk.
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
/// Boards with this many cells per side, or more, have no rulers: the numbers would be too long.
const MIN_SIDE_WITHOUT_RULERS: u64 = 10_000;

/// Draws panels that are `width` pixels wide, and no taller than that.
#[derive(Clone, Copy, Debug)]
pub struct PanelRenderer {
    pub width: usize,
    pub theme: PictureTheme,
    pub base: Base,
}

impl PanelRenderer {
    /// Returns a view of the whole board, in as much detail as fits. Returns `None` if the board
    /// has no overview and its cells would be too small.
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
            let square = PixelRect { x: square.x + left, y: square.y + top, ..square };
            drawing.rects.extend(self.ring(square));
        }
        drawing
    }

    /// Returns the ring that marks `square`. The ring has white edges, so it shows on any colour.
    fn ring(&self, square: PixelRect) -> Vec<FilledRect> {
        // The ring has a minimum size, so it can be larger than a small square.
        let outer = square.grown((self.width / 40).saturating_sub(square.width) / 2);
        let edge = outer.width.div_ceil(40);
        let thickness = outer.width.div_ceil(10);
        let sides = |rect: PixelRect, thickness: usize, colour: Colour| {
            let top = PixelRect { height: thickness, ..rect };
            let left = PixelRect { width: thickness, ..rect };
            let far = rect.width - thickness;
            let bottom = PixelRect { y: rect.y + far, ..top };
            let right = PixelRect { x: rect.x + far, ..left };
            [top, left, bottom, right].map(|area| FilledRect { area, colour })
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
            let is_frame =
                matches!(ink, Ink::Frame | Ink::FrameOver(_) | Ink::Cut | Ink::Enclosing);
            let layer = if is_frame { &mut frames } else { &mut squares };
            layer.push(FilledRect { area, colour: self.theme.colour(ink) });
        });
        // Where there are gutters, the first shape is the backdrop.
        let backdrop = (metrics.gutter > 0).then(|| squares.remove(0));
        // The other shapes do not overlap, so they can be sorted by colour. The SVG then needs only
        // one path per colour.
        squares.sort_by_key(|rect| rect.colour);
        backdrop
            .into_iter()
            .chain(self.outlines(scene, metrics))
            .chain(squares)
            .chain(self.gaps(scene, metrics))
            .chain(frames)
            .collect()
    }

    /// Returns white rectangles that cover the squares between the boards of a figure, on paper.
    fn gaps(&self, scene: &Scene, metrics: Metrics) -> Vec<FilledRect> {
        let gaps = scene
            .squares()
            .filter(|(_, square)| square.ink == Ink::Backdrop && self.theme != PictureTheme::Dark);
        let rect = |(spot, _): (Spot, _)| {
            // Cover the gutters too, except where one borders a board.
            let reach = |down: isize, across: isize| {
                let neighbour =
                    scene.square_at(spot.row as isize + down, spot.col as isize + across);
                let is_board = neighbour.is_some_and(|square| square.ink != Ink::Backdrop);
                if is_board { 0 } else { metrics.gutter }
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
        let areas = covered.map(|(spot, _)| metrics.square(spot).grown(metrics.gutter));
        areas.map(|area| FilledRect { area, colour }).collect()
    }

    /// The font size at which a text that is `columns` wide nearly fills a square.
    fn letter_size(&self, metrics: Metrics, columns: usize) -> f32 {
        let text_width = (metrics.pitch - metrics.gutter) as f32 * 0.85;
        (text_width / (columns.max(3) as f32 * CHARACTER_WIDTH)).min(self.width as f32 / 12.0)
    }

    /// Lays out the text in the squares, all in one font size at which the longest text fits.
    fn inscriptions(&self, scene: &Scene, metrics: Metrics) -> Vec<TextSpan> {
        let widths = scene.inscriptions.iter().map(|inscription| text::width(&inscription.text));
        let size = self.letter_size(metrics, widths.max().unwrap_or(0));
        if size < MIN_LETTER_SIZE {
            return Vec::new();
        }
        let spans = scene.inscriptions.iter().map(|inscription| TextSpan {
            x: middle(metrics, inscription.spot.col),
            y: middle(metrics, inscription.spot.row),
            size,
            colour: self.theme.colour(scene.square(inscription.spot).ink).lettering(),
            anchor: Anchor::Middle,
            text: inscription.text.clone(),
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
        let span = |x, y, text: String| TextSpan::centred(x, y, size, RULER_COLOUR, &text);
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
        let pointer =
            |x, y, text| TextSpan::centred(x, y, size, self.theme.colour(Ink::Defect), text);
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
