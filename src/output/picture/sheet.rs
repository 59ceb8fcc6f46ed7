//! Sets a page in pixels: its heading, its panels in rows, and its caption.

use super::drawing::{ADVANCE, Anchor, Drawing, Lettering, Patch};
use super::medium::Medium;
use super::page::{self, Body, Caption, Composition, Heading, Panel, TreePicture};
use super::plate::Plate;
use crate::replay::DiagramLine;
use crate::scene::{Colour, PixelRect};
use crate::text;
use crate::text::notation::Base;

const TEXT_COLOUR: Colour = Colour::Indexed(235);
/// A short caption is lettered no larger than one of this many columns.
const MIN_CAPTION_COLUMNS: usize = 52;
/// A worksheet's task is wrapped to this many columns.
const TASK_COLUMNS: usize = 60;
/// From one line of text to the next, as a share of the letters' size.
const LINE_HEIGHT: f32 = 1.4;

/// The paper on which pages are set.
#[derive(Clone, Copy, Debug)]
pub struct Sheet {
    pub width: usize,
    /// Where each picture goes.
    pub plate: Plate,
}

impl Sheet {
    /// A sheet of `width` pixels, for pages that have `panel_count` pictures.
    pub fn new(width: usize, panel_count: usize, medium: Medium, base: Base) -> Self {
        let plate = Plate { width: width / page::panels_in_a_row(panel_count), medium, base };
        Self { width, plate }
    }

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
            self.add_caption(&mut drawing, caption, page.body.panels().len() > 1);
        }
        drawing
    }

    fn add_panels(&self, drawing: &mut Drawing, panels: &[Panel]) {
        for row in panels.chunks(page::panels_in_a_row(panels.len())) {
            let top = drawing.height;
            let indent = (self.width - row.len() * self.plate.width) / 2;
            for (column, panel) in row.iter().enumerate() {
                let mut picture = self.plate.draw(panel);
                if let Some(label) = &panel.label {
                    self.add_label(&mut picture, label);
                }
                drawing.paste(picture, indent + column * self.plate.width, top);
            }
        }
    }

    fn add_tree(&self, drawing: &mut Drawing, tree: &TreePicture) {
        let margin = self.plate.margin();
        let room = self.width - 2 * margin;
        let size = room as f32 / ADVANCE / TreePicture::COLUMNS as f32;
        let line_height = (1.9 * size) as usize;
        let across = |share: f64| margin + (share * room as f64).round() as usize;
        for (index, line) in tree.lines.iter().enumerate() {
            let top = margin / 2 + index * line_height;
            let middle = (top + line_height / 2) as f32;
            let words = |x: f32, text: String| Lettering {
                x,
                y: middle + size / 5.0,
                size,
                colour: TEXT_COLOUR,
                anchor: Anchor::Start,
                text,
            };
            match (line, tree.language) {
                (DiagramLine::Boxes(boxes), _) => {
                    for call in boxes {
                        let x = across(call.start);
                        let end = across(TreePicture::end_of(call));
                        let colour = self.plate.medium.colour(call.ink);
                        let area = PixelRect { x, y: top, width: end - x, height: line_height };
                        drawing.patches.push(Patch { area, colour });
                        let label = centred(x + end, middle, size, &call.label);
                        drawing.texts.extend(
                            (!call.label.is_empty())
                                .then(|| Lettering { colour: colour.lettering(), ..label }),
                        );
                    }
                }
                (DiagramLine::Words { calls, share }, Some(language)) => {
                    let share_start = across(1.0) as f32 - share.len() as f32 * ADVANCE * size;
                    drawing.texts.extend([
                        words(margin as f32, language.say(calls)),
                        words(share_start, share.clone()),
                    ]);
                }
                (DiagramLine::Gap(gap), Some(language)) => {
                    drawing.texts.push(centred(self.width, middle, size, &language.say(gap)))
                }
                (_, None) => {}
            }
        }
        drawing.height = margin / 2 + tree.lines.len() * line_height + margin;
    }

    /// A line for the pupil's name, and under it the task. Both begin where the board does.
    fn add_heading(&self, drawing: &mut Drawing, heading: &Heading) {
        let margin = self.plate.margin();
        let size = (self.width - 2 * margin) as f32 / ADVANCE / TASK_COLUMNS as f32;
        let line = |y: f32, text: String| Lettering {
            x: margin as f32,
            y,
            size,
            colour: TEXT_COLOUR,
            anchor: Anchor::Start,
            text,
        };
        let name = line(margin as f32, heading.name.clone());
        let rule_start = margin + ((text::width(&name.text) + 1) as f32 * ADVANCE * size) as usize;
        let rule = PixelRect {
            x: rule_start,
            y: name.baseline() as usize,
            width: self.width - margin - rule_start,
            height: self.width.div_ceil(600),
        };
        drawing.patches.push(Patch { area: rule, colour: TEXT_COLOUR });
        let mut y = name.y + LINE_HEIGHT * size;
        drawing.texts.push(name);
        for text in text::wrap(&heading.task, TASK_COLUMNS) {
            y += LINE_HEIGHT * size;
            drawing.texts.push(line(y, text));
        }
        drawing.height = (y + size) as usize;
    }

    /// A label is large, because a strip is shown small.
    fn add_label(&self, picture: &mut Drawing, label: &str) {
        let size = picture.width as f32 / 14.0;
        let y = picture.height as f32 + 0.2 * size;
        picture.texts.push(centred(picture.width, y, size, label));
        picture.height += size as usize;
    }

    /// A caption under one picture always has room for four lines, so that an animation holds still.
    fn add_caption(&self, drawing: &mut Drawing, caption: &Caption, is_strip: bool) {
        let width = if is_strip { self.width.min(2 * self.plate.width) } else { self.width };
        let size = 0.96 * width as f32 / ADVANCE / caption.columns.max(MIN_CAPTION_COLUMNS) as f32;
        let line_height = LINE_HEIGHT * size;
        // Under one picture it begins in that picture's margin.
        let start = drawing.height - if is_strip { 0 } else { self.plate.margin() };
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

fn centred(width: usize, y: f32, size: f32, text: &str) -> Lettering {
    let x = width as f32 / 2.0;
    Lettering { x, y, size, colour: TEXT_COLOUR, anchor: Anchor::Middle, text: text.to_owned() }
}
