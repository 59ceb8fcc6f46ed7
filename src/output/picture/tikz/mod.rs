//! Writes a composition as a TikZ picture that a person can edit.
//!
//! One unit is one square, x is the column and y is the row. Each piece is one path, each colour
//! has a name, and each kind of line has a style. Lengths are in millimetres unless a comment says
//! otherwise.

mod syntax;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::PictureTheme;
use super::layout::{self, Body, Composition, Heading, Panel, RulerMark, TreeItem, TreeLayout};
use crate::board::tiling::BoardSize;
use crate::scene::{FrameKind, GridSize, Ink, Scene, Spot, Stroke, View};
use crate::text::{self, notation::Base};
use itertools::Itertools;
use syntax::{escaped, point};

/// The most squares per side. Beyond a few thousand paths, TeX runs out of memory.
pub const MAX_SIDE: u64 = 1 << MAX_DETAIL;
const MAX_DETAIL: u32 = 6;
/// The most squares per side at which the numbers in them can still be read in print.
const MAX_SIDE_WITH_NUMBERS: usize = 32;

const FIRST_LINE: &str = "% Load tikz, and \\input this file. x is the column and y is the row.";

/// Returns a view of the whole board, or `None` if the board is too large and has no overview.
pub fn view(board: BoardSize, panel_count: usize) -> Option<View> {
    // The boards of a strip share TeX's memory.
    let detail = MAX_DETAIL - panel_count.next_power_of_two().ilog2().div_ceil(2);
    let view = View::fitting(board.window(), detail);
    (View::has_overview(board) || !view.is_overview()).then_some(view)
}

/// Whether numbers in the cells of `view` could be read in print.
pub fn has_room_for_numbers(view: View) -> bool {
    !view.is_overview() && view.size().longer_side() <= MAX_SIDE_WITH_NUMBERS
}

/// Writes `page` as TikZ, `width` millimetres wide, or by default as large as fits on a slide.
pub fn tikz(page: &Composition, theme: PictureTheme, base: Base, width: Option<f32>) -> Vec<u8> {
    let sizes = TikzSizes::of(page, width);
    let mut picture =
        TikzPicture { theme, base, sizes, lines: Vec::new(), colours: BTreeMap::new() };
    match &page.body {
        Body::Boards(panels) => picture.add_panels(panels),
        Body::Tree(tree) => picture.add_tree(tree),
    }
    if let Some(heading) = &page.heading {
        picture.add_heading(heading);
    }
    if let Some(caption) = &page.caption {
        // The braces keep TeX from taking a line that starts with `[` or `*` as an option.
        let text = caption.lines.iter().map(|line| escaped(line)).join("\\\\{}%\n  ");
        picture.lines.push(format!("\\node[caption] at (current bounding box.south) {{{text}}};"));
    }
    picture.finish(page).into_bytes()
}

/// The body of a picture, while it is being written.
struct TikzPicture {
    theme: PictureTheme,
    base: Base,
    sizes: TikzSizes,
    lines: Vec<String>,
    /// The colours that have been used so far: each name, and the ink that it stands for.
    colours: BTreeMap<String, Ink>,
}

impl TikzPicture {
    /// Returns the name of the colour for `ink`, and notes that the file must define it.
    fn colour(&mut self, ink: Ink) -> String {
        let name = syntax::colour_name(ink);
        self.colours.insert(name.clone(), ink);
        name
    }

    fn add_heading(&mut self, heading: &Heading) {
        let name = escaped(&heading.name);
        let task = escaped(&heading.task);
        self.lines.push(format!(
            "\\node[task] at (current bounding box.north) {{{name} \\hrulefill\\\\[1ex]\n  {task}}};"
        ));
    }

    fn add_panels(&mut self, panels: &[Panel]) {
        for (row, panels) in layout::panel_rows(panels).enumerate() {
            for (column, panel) in panels.iter().enumerate() {
                let x = column as f32 * self.sizes.column_pitch;
                let y = row as f32 * self.sizes.row_pitch;
                self.lines.push(format!("\\begin{{scope}}[shift={{({x:.2},{y:.2})}}]"));
                self.add_scene(&panel.scene);
                self.add_rulers(panel);
                if let Some(label) = &panel.label {
                    let GridSize { rows, cols } = panel.scene.size();
                    self.add_node("footing", cols as f32 / 2.0, rows as f32, label);
                }
                self.lines.push("\\end{scope}".to_owned());
            }
        }
    }

    /// Adds the recursion tree, in which one unit is the height of a line.
    fn add_tree(&mut self, tree: &TreeLayout) {
        let width = self.sizes.column_pitch;
        for (index, line) in tree.lines.iter().enumerate() {
            let top = index as f32;
            let bottom = top + 1.0;
            for item in line {
                match item {
                    TreeItem::Call { left, right, ink, label } => {
                        let [left, right] = [*left, *right].map(|share| share as f32 * width);
                        let colour = self.colour(*ink);
                        self.lines.push(format!(
                            "  \\fill[{colour}] ({left:.2},{top}) rectangle ({right:.2},{bottom});"
                        ));
                        if !label.is_empty() {
                            self.add_number(*ink, (left + right) / 2.0, top + 0.5, label);
                        }
                    }
                    TreeItem::Count(text) => self.add_node("number, right", 0.0, top + 0.6, text),
                    TreeItem::Share(text) => self.add_node("number, left", width, top + 0.6, text),
                    TreeItem::Gap(text) => self.add_node("number", width / 2.0, top + 0.5, text),
                }
            }
        }
    }

    /// Adds `text` in black or white, whichever can be read on `background`.
    fn add_number(&mut self, background: Ink, x: f32, y: f32, text: &str) {
        let style =
            if self.theme.colour(background).is_dark() { "number, white" } else { "number" };
        self.add_node(style, x, y, text);
    }

    fn add_node(&mut self, style: &str, x: f32, y: f32, text: &str) {
        let text = escaped(text);
        self.lines.push(format!("  \\node[{style}] at ({x},{y}) {{{text}}};"));
    }

    fn add_scene(&mut self, scene: &Scene) {
        let GridSize { rows, cols } = scene.size();
        let (pieces, floors): (Vec<_>, Vec<_>) =
            syntax::regions(scene).into_iter().partition(|region| region.is_piece);
        for floor in &floors {
            let colour = self.colour(floor.ink);
            self.lines.push(format!("  \\fill[{colour}] {};", floor.path));
        }
        self.lines.push(format!(
            "  \\foreach \\row in {{0,...,{rows}}} \\draw[lines] (0,\\row) -- ({cols},\\row);"
        ));
        self.lines.push(format!(
            "  \\foreach \\col in {{0,...,{cols}}} \\draw[lines] (\\col,0) -- (\\col,{rows});"
        ));
        // On paper, the space between the boards of a figure is white, right up to their edges.
        let (gaps, boards): (Vec<_>, Vec<_>) =
            floors.iter().partition(|floor| floor.ink == Ink::Backdrop);
        if !gaps.is_empty() && self.theme != PictureTheme::Dark {
            for gap in gaps {
                self.lines.push(format!("  \\filldraw[lines, white] {};", gap.path));
            }
            for board in boards {
                self.lines.push(format!("  \\draw[lines] {};", board.path));
            }
        }
        for piece in &pieces {
            let colour = self.colour(piece.ink);
            self.lines.push(format!("  \\path[piece, fill={colour}] {};", piece.path));
        }
        for frame in &scene.frames {
            let style = if frame.kind == FrameKind::Enclosing { "enclosing" } else { "frame" };
            let stroke = |Stroke { from, to }| format!("{} -- {}", point(from), point(to));
            let lines = scene.sides(frame).into_iter().chain(scene.cuts(frame));
            self.lines.push(format!("  \\draw[{style}] {};", lines.map(stroke).join(" ")));
        }
        for inscription in &scene.inscriptions {
            let Spot { row, col } = inscription.spot;
            let ink = scene.square(inscription.spot).ink;
            self.add_number(ink, col as f32 + 0.5, row as f32 + 0.5, &inscription.text);
        }
        for &Spot { row, col } in scene.points() {
            let colour = self.colour(Ink::Point);
            self.lines.push(format!(
                "  \\draw[point, {colour}] ({col}.1,{row}.1) rectangle ({col}.9,{row}.9);"
            ));
        }
    }

    fn add_rulers(&mut self, panel: &Panel) {
        /// The minimum distance from one number to the next.
        const MIN_SPACING: f32 = 5.5;
        if panel.scene.view().is_overview() {
            return;
        }
        let min_stride = (MIN_SPACING / self.sizes.unit).ceil() as usize;
        for mark in panel.ruler_marks(min_stride, self.base) {
            match mark {
                RulerMark::Top { col, text } => {
                    self.add_node("ruler, above", col as f32 + 0.5, 0.0, &text)
                }
                RulerMark::Left { row, text } => {
                    self.add_node("ruler, left", 0.0, row as f32 + 0.5, &text)
                }
            }
        }
    }

    /// Assembles the file: comments on what it requires, then styles, colours and the body.
    fn finish(mut self, page: &Composition) -> String {
        let TikzSizes { unit, text_scale, label_scale, number_scale, .. } = self.sizes;
        let [lines, frame, enclosing] =
            [Ink::Backdrop, Ink::Frame, Ink::Enclosing].map(|ink| self.colour(ink));
        let thin = (unit / 16.0).clamp(0.1, 0.6);
        let heavy = (unit / 3.0).clamp(1.0, 3.0);
        let halo = heavy + 1.0;
        let ruler_size = if page.is_strip() { "\\tiny" } else { "\\scriptsize" };
        let body = self.lines.join("\n");

        let mut file =
            format!("{FIRST_LINE}\n% A colour that the document has already defined is kept.\n");
        if !body.is_ascii() {
            file += "% Chinese text needs ctex or xeCJK, and xelatex or lualatex.\n";
        }
        // Colours are defined inside the picture, so that they do not affect the next one.
        let definition = |(name, &ink): (&String, &Ink)| {
            let [red, green, blue] = self.theme.colour(ink).rgb();
            format!("\\providecolor{{{name}}}{{HTML}}{{{red:02X}{green:02X}{blue:02X}}}\n")
        };
        let colours: String = self.colours.iter().map(definition).collect();
        file + &format!(
            "\\begin{{tikzpicture}}[x={unit:.2}mm, y=-{unit:.2}mm, line cap=rect,\n  \
             lines/.style={{{lines}, line width={thin:.2}pt}},\n  \
             piece/.style={{draw={frame}, line width={thin:.2}pt}},\n  \
             frame/.style={{{frame}, line width={heavy:.2}pt}},\n  \
             enclosing/.style={{{enclosing}, line width={heavy:.2}pt}},\n  \
             number/.style={{font=\\normalsize\\sffamily, scale={number_scale:.2}, inner sep=0pt}},\n  \
             ruler/.style={{font={ruler_size}\\sffamily, darkgray, inner sep=2pt}},\n  \
             point/.style={{line width={heavy:.2}pt, preaction={{draw=white, line width={halo:.2}pt}}}},\n  \
             footing/.style={{font=\\footnotesize, below=1mm, scale={label_scale:.2}, inner sep=0pt}},\n  \
             words/.style={{font=\\footnotesize, scale={text_scale:.2}, text width={TEXT_WIDTH:.1}mm, inner sep=0pt}},\n  \
             caption/.style={{words, below=2mm, align=flush center}},\n  \
             task/.style={{words, above=2mm, align=flush left}}]\n\
             {colours}{body}\n\\end{{tikzpicture}}%\n"
        )
    }
}

/// The widths that a picture may be given.
pub const WIDTHS: RangeInclusive<f32> = 30.0..=500.0;
/// The area under the title of a default Beamer slide, with a little to spare.
const SLIDE_WIDTH: f32 = 106.0;
const SLIDE_HEIGHT: f32 = 78.0;
/// Text is typeset at this width and then scaled, so that its lines break alike at any size.
const TEXT_WIDTH: f32 = 112.0;
/// At `TEXT_WIDTH`, the columns of ordinary text that surely fit on a line, and a line's height.
const TEXT_COLUMNS: usize = 70;
const LINE_HEIGHT: f32 = 3.9;
/// A caption of several lines gets the height of at least this many, so that the board keeps its
/// size from slide to slide.
const MIN_CAPTION_LINES: usize = 4;
/// The space for the rulers' numbers.
const RULER_SPACE: f32 = 5.0;
/// The space for the label under a board of a strip.
const LABEL_SPACE: f32 = 7.0;
/// The space between the body and the heading or the caption.
const TEXT_GAP: f32 = 2.5;
/// At ten points, a digit is this wide.
const DIGIT_WIDTH: f32 = 1.76;
/// On a slide, the squares of a tiny board grow no larger than this.
const MAX_UNIT: f32 = 20.0;
/// The gap between a strip's boards, as a fraction of their width, besides the rulers' space.
const PANEL_GAP: f32 = 0.05;

/// The lengths and scales that make a picture fit its width.
#[derive(Clone, Copy)]
struct TikzSizes {
    /// The side of a square.
    unit: f32,
    /// The distance across from one board of a strip to the next, or the width of a tree, in units.
    column_pitch: f32,
    /// The distance down from one row of a strip to the next, in units.
    row_pitch: f32,
    text_scale: f32,
    label_scale: f32,
    number_scale: f32,
}

/// The space for the boards or the tree.
#[derive(Clone, Copy)]
struct AvailableSpace {
    width: f32,
    height: f32,
    max_unit: f32,
}

impl TikzSizes {
    /// The sizes that make `page` as wide as `width`, or else fit it on a slide.
    fn of(page: &Composition, width: Option<f32>) -> Self {
        let text_scale = (100.0 * width.unwrap_or(SLIDE_WIDTH) / TEXT_WIDTH).floor() / 100.0;
        let space = match width {
            Some(width) => AvailableSpace { width, height: f32::INFINITY, max_unit: f32::INFINITY },
            None => AvailableSpace {
                width: SLIDE_WIDTH,
                height: SLIDE_HEIGHT - text_height(page) * text_scale,
                max_unit: MAX_UNIT,
            },
        };
        let plain = Self {
            unit: 1.0,
            column_pitch: 0.0,
            row_pitch: 0.0,
            text_scale,
            label_scale: 1.0,
            number_scale: 1.0,
        };
        match &page.body {
            Body::Boards(panels) => plain.for_panels(panels, space),
            Body::Tree(tree) => plain.for_tree(tree, space),
        }
    }

    fn for_panels(self, panels: &[Panel], space: AvailableSpace) -> Self {
        let size = panels[0].scene.size();
        let columns = layout::panels_in_a_row(panels.len()) as f32;
        let rows = layout::panel_rows(panels).len() as f32;
        let is_strip = panels.len() > 1;
        // A strip has smaller numbers on its rulers.
        let (ruler, below) =
            if is_strip { (0.7 * RULER_SPACE, LABEL_SPACE) } else { (RULER_SPACE, RULER_SPACE) };
        let across = size.cols as f32 * if is_strip { 1.0 + PANEL_GAP } else { 1.0 };
        // A frame along the board's edge reaches a little beyond it.
        let widest = ((space.width - 1.0) / columns - ruler) / across;
        let tallest = (space.height / rows - below) / size.rows as f32;
        let unit = rounded_down(widest.min(tallest).min(space.max_unit));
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

    fn for_tree(self, tree: &TreeLayout, space: AvailableSpace) -> Self {
        let character = space.width / TreeLayout::COLUMNS as f32;
        let unit =
            rounded_down((4.0 * character).min(space.height / tree.lines.len().max(1) as f32));
        let number_scale = (character / DIGIT_WIDTH).min(unit / 5.0);
        Self { unit, column_pitch: (space.width - 1.0) / unit, number_scale, ..self }
    }
}

/// Rounds down to the two decimals that are written in the file. Rounding up could make a large
/// board too wide.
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
            several => MIN_CAPTION_LINES.max(several),
        });
    heading.chain(caption).map(|lines| TEXT_GAP + lines as f32 * LINE_HEIGHT).sum()
}
