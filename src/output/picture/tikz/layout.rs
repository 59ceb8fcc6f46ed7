//! How large the parts of a TikZ picture are. All lengths are in millimetres unless they say otherwise.

use std::ops::RangeInclusive;

use crate::output::picture::page::{self, Body, Composition, Panel, TreePicture};
use crate::text;

/// The widths that a picture may be given.
pub const WIDTHS: RangeInclusive<f32> = 30.0..=500.0;
/// The room under a title on a default Beamer slide, with a little to spare.
const SLIDE_WIDTH: f32 = 106.0;
const SLIDE_HEIGHT: f32 = 78.0;
/// Words are set at this width and then scaled to the picture's, so their lines break alike at any size.
const TEXT_WIDTH: f32 = 112.0;
/// At that width a line holds at least this many columns of ordinary text, and is this high.
const TEXT_COLUMNS: usize = 70;
const LINE_HEIGHT: f32 = 3.9;
/// A caption of several lines gets room for this many, so that boards hold still from slide to slide.
const STEADY_LINES: usize = 4;
/// The room for the rulers' numbers, for a label under a board, and around the words.
const RULER: f32 = 5.0;
const LABEL: f32 = 7.0;
const TEXT_GAP: f32 = 2.5;
/// At ten points, a digit is this wide.
const DIGIT_WIDTH: f32 = 1.76;
/// On a slide, the squares of a tiny board grow no larger than this.
const MAX_UNIT: f32 = 20.0;
/// The gap between the boards of a strip, as a share of their width, beyond that for the rulers.
const GAP: f32 = 0.05;

#[derive(Clone, Copy)]
pub struct Measures {
    /// The side of a square.
    pub unit: f32,
    /// From one board of a strip to the next, in units. The first is also the width of a tree.
    pub column_pitch: f32,
    pub row_pitch: f32,
    /// The width at which the caption is set, before it is scaled.
    pub text_width: f32,
    pub text_scale: f32,
    pub label_scale: f32,
    pub number_scale: f32,
}

/// The room for the boards or the tree.
#[derive(Clone, Copy)]
struct Room {
    width: f32,
    height: f32,
    max_unit: f32,
}

impl Measures {
    /// The measures that make `page` as wide as `width`, or else fit it on a slide.
    pub fn of(page: &Composition, width: Option<f32>) -> Self {
        let text_scale = (100.0 * width.unwrap_or(SLIDE_WIDTH) / TEXT_WIDTH).floor() / 100.0;
        let room = match width {
            Some(width) => Room { width, height: f32::INFINITY, max_unit: f32::INFINITY },
            None => Room {
                width: SLIDE_WIDTH,
                height: SLIDE_HEIGHT - text_height(page) * text_scale,
                max_unit: MAX_UNIT,
            },
        };
        let plain = Self {
            unit: 1.0,
            column_pitch: 0.0,
            row_pitch: 0.0,
            text_width: TEXT_WIDTH,
            text_scale,
            label_scale: 1.0,
            number_scale: 1.0,
        };
        match &page.body {
            Body::Boards(panels) => plain.for_panels(panels, room),
            Body::Tree(tree) => plain.for_tree(tree, room),
        }
    }

    fn for_panels(self, panels: &[Panel], room: Room) -> Self {
        let size = panels[0].scene.size();
        let columns = page::panels_in_a_row(panels.len());
        let [columns, rows] = [columns, panels.len().div_ceil(columns)].map(|count| count as f32);
        let is_strip = panels.len() > 1;
        // A strip has smaller numbers on its rulers.
        let (ruler, below) = if is_strip { (0.7 * RULER, LABEL) } else { (RULER, RULER) };
        let across = size.cols as f32 * if is_strip { 1.0 + GAP } else { 1.0 };
        // A frame along the board's edge reaches a little beyond it.
        let widest = ((room.width - 1.0) / columns - ruler) / across;
        let tallest = (room.height / rows - below) / size.rows as f32;
        let unit = rounded_down(widest.min(tallest).min(room.max_unit));
        let column_pitch = across + ruler / unit;
        let longest = |texts: &mut dyn Iterator<Item = &String>| {
            texts.map(|text| text::width(text)).fold(3, usize::max) as f32 * DIGIT_WIDTH
        };
        let inscriptions = panels.iter().flat_map(|panel| &panel.scene.inscriptions);
        let number = longest(&mut inscriptions.map(|inscription| &inscription.text));
        let label = longest(&mut panels.iter().flat_map(|panel| &panel.label));
        Self {
            unit,
            column_pitch,
            row_pitch: size.rows as f32 + below / unit,
            label_scale: (across * unit / label).min(1.0),
            number_scale: (0.8 * unit / number).min(1.6),
            ..self
        }
    }

    fn for_tree(self, tree: &TreePicture, room: Room) -> Self {
        let character = room.width / TreePicture::COLUMNS as f32;
        let unit =
            rounded_down((4.0 * character).min(room.height / tree.lines.len().max(1) as f32));
        let number_scale = (character / DIGIT_WIDTH).min(unit / 5.0);
        Self { unit, column_pitch: (room.width - 1.0) / unit, number_scale, ..self }
    }
}

/// The file has a unit to two places, and rounding it up could make a large board too wide.
fn rounded_down(unit: f32) -> f32 {
    ((100.0 * unit).floor() / 100.0).max(0.01)
}

/// The height of the heading and the caption, before they are scaled.
fn text_height(page: &Composition) -> f32 {
    let lines_of = |text: &String| text::wrap(text, TEXT_COLUMNS).len();
    let heading = page.heading.iter().map(|heading| 2 + lines_of(&heading.task));
    let caption =
        page.caption.iter().map(|caption| match caption.lines.iter().map(lines_of).sum() {
            1 => 1,
            several => STEADY_LINES.max(several),
        });
    heading.chain(caption).map(|lines| TEXT_GAP + lines as f32 * LINE_HEIGHT).sum()
}
