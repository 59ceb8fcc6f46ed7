//! Draws a whole picture in pixels: its heading, its panels or its tree, and its caption.

use super::PictureTheme;
use super::drawing::{Anchor, CHARACTER_WIDTH, Drawing, FilledRect, TextSpan};
use super::layout::{self, Body, Caption, Composition, Heading, Panel, TreeItem, TreeLayout};
use super::panel_renderer::PanelRenderer;
use crate::scene::{Colour, PixelRect};
use crate::text;
use crate::text::notation::Base;

const TEXT_COLOUR: Colour = Colour::Indexed(235);
/// A short caption gets the font size of one with this many columns.
const MIN_CAPTION_COLUMNS: usize = 52;
/// A worksheet's task is wrapped to this many columns.
const TASK_COLUMNS: usize = 60;
/// From one line of text to the next, as a share of the letters' size.
const LINE_HEIGHT: f32 = 1.4;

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
        let line_height = (1.9 * size) as usize;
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

    /// A line for the pupil's name, and under it the task. Both begin where the board does.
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
        let size = picture.width as f32 / 14.0;
        let y = picture.height as f32 + 0.2 * size;
        picture.texts.push(centred(picture.width, y, size, label));
        picture.height += size as usize;
    }

    /// Adds the caption. Under a single board its height is fixed at four lines, so that all frames
    /// of an animation have the same size.
    fn add_caption(&self, drawing: &mut Drawing, caption: &Caption, is_strip: bool) {
        let width = if is_strip { self.width.min(2 * self.panel.width) } else { self.width };
        let size =
            0.96 * width as f32 / CHARACTER_WIDTH / caption.columns.max(MIN_CAPTION_COLUMNS) as f32;
        let line_height = LINE_HEIGHT * size;
        // Under one picture it begins in that picture's margin.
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
    let x = width as f32 / 2.0;
    TextSpan { x, y, size, colour: TEXT_COLOUR, anchor: Anchor::Middle, text: text.to_owned() }
}
