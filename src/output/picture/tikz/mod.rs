//! Writes a page as a TikZ picture that a person can edit.
//!
//! One unit is one square, x is the column and y is the row. Each piece is one path, each colour
//! has a name, and each kind of line has a style.

mod outline;
mod words;

use std::collections::BTreeMap;

use super::medium::Medium;
use super::page::{self, Composition, Heading};
use crate::board::tiling::BoardSize;
use crate::scene::{Corner, FrameKind, GridSize, Ink, Scene, Spot, Stroke, View};
use crate::text;
use crate::text::notation::Base;
use outline::Region;

/// The most squares each way. Beyond a few thousand paths, TeX runs out of memory.
pub const MAX_SIDE: u64 = 1 << MAX_DETAIL;
const MAX_DETAIL: u32 = 6;
/// The most squares each way whose numbers can be read in print.
const MAX_SIDE_WITH_NUMBERS: usize = 32;
/// The widths in millimetres of one board, and of a strip. Both fit the text of an article.
const BOARD_WIDTH: f32 = 96.0;
const STRIP_WIDTH: f32 = 112.0;
const MAX_UNIT: f32 = 12.0;
/// The gap between the boards of a strip, as a share of their width.
const GAP: f32 = 0.15;

/// The view of a whole board, unless it has no overview and is too large.
pub fn view(board: BoardSize, panel_count: usize) -> Option<View> {
    // The boards of a strip share TeX's memory.
    let detail = MAX_DETAIL - panel_count.next_power_of_two().ilog2().div_ceil(2);
    let view = View::fitting(board.window(), detail);
    (View::has_overview(board) || !view.is_overview()).then_some(view)
}

pub fn has_room_for_numbers(view: View) -> bool {
    !view.is_overview() && view.size().longer_side() <= MAX_SIDE_WITH_NUMBERS
}

pub fn tikz(page: &Composition, medium: Medium, base: Base) -> Vec<u8> {
    let size = page.panels[0].scene.size();
    let columns = page::panels_in_a_row(page.panels.len());
    let gap = GAP * size.longer_side() as f32;
    let width = columns as f32 * (size.cols as f32 + gap) - gap;
    let unit = if page.panels.len() > 1 {
        STRIP_WIDTH / width.max(size.rows as f32)
    } else {
        BOARD_WIDTH / size.longer_side() as f32
    };
    let mut picture = TikzPicture {
        medium,
        base,
        unit: unit.min(MAX_UNIT),
        lines: Vec::new(),
        colours: BTreeMap::new(),
    };
    if let Some(heading) = &page.heading {
        picture.add_heading(heading, width);
    }
    // A label takes about six millimetres below its board.
    let row_pitch = size.rows as f32 + gap + 6.0 / picture.unit;
    for (index, panel) in page.panels.iter().enumerate() {
        let x = (index % columns) as f32 * (size.cols as f32 + gap);
        let y = (index / columns) as f32 * row_pitch;
        picture.lines.push(format!("\\begin{{scope}}[shift={{({x:.2},{y:.2})}}]"));
        picture.add_scene(&panel.scene);
        if let Some(label) = &panel.label {
            picture.add_words(
                "caption",
                size.cols as f32 / 2.0,
                size.rows as f32,
                &words::escaped(label),
            );
        }
        picture.lines.push("\\end{scope}".to_owned());
    }
    if let Some(caption) = &page.caption {
        let lines: Vec<_> = caption.lines.iter().map(|line| words::escaped(line)).collect();
        let text = lines.join("\\\\\n  ");
        picture.lines.push(format!("\\node[caption] at (current bounding box.south) {{{text}}};"));
    }
    picture.finish(page).into_bytes()
}

/// The body of a picture, while it is being written.
struct TikzPicture {
    medium: Medium,
    base: Base,
    /// The side of a square, in millimetres.
    unit: f32,
    lines: Vec<String>,
    /// The ink behind each colour's name that has been used.
    colours: BTreeMap<String, Ink>,
}

impl TikzPicture {
    fn colour(&mut self, ink: Ink) -> String {
        let name = words::colour_name(ink);
        self.colours.insert(name.clone(), ink);
        name
    }

    fn add_heading(&mut self, heading: &Heading, width: f32) {
        let name = words::escaped(&heading.name);
        let task = words::escaped(&heading.task);
        self.lines.push(format!(
            "\\node[task] at ({:.2},0) {{{name} \\hrulefill\\\\[2ex]\n  {task}}};",
            width / 2.0
        ));
    }

    fn add_words(&mut self, style: &str, x: f32, y: f32, text: &str) {
        self.lines.push(format!("  \\node[{style}] at ({x},{y}) {{{text}}};"));
    }

    fn add_scene(&mut self, scene: &Scene) {
        let GridSize { rows, cols } = scene.size();
        let (pieces, floors): (Vec<_>, Vec<_>) =
            outline::regions(scene).into_iter().partition(|region| region.is_piece);
        for floor in &floors {
            let colour = self.colour(floor.ink);
            self.lines.push(format!("  \\fill[{colour}] {};", path(floor)));
        }
        self.lines.push(format!(
            "  \\foreach \\row in {{0,...,{rows}}} \\draw[lines] (0,\\row) -- ({cols},\\row);"
        ));
        self.lines.push(format!(
            "  \\foreach \\col in {{0,...,{cols}}} \\draw[lines] (\\col,0) -- (\\col,{rows});"
        ));
        for piece in &pieces {
            let colour = self.colour(piece.ink);
            self.lines.push(format!("  \\path[piece, fill={colour}] {};", path(piece)));
        }
        for frame in &scene.frames {
            let style = if frame.kind == FrameKind::Enclosing { "enclosing" } else { "frame" };
            let stroke = |Stroke { from, to }| format!("{} -- {}", point(from), point(to));
            let strokes: Vec<_> = scene.strokes(frame).into_iter().map(stroke).collect();
            self.lines.push(format!("  \\draw[{style}] {};", strokes.join(" ")));
        }
        for inscription in &scene.inscriptions {
            let Spot { row, col } = inscription.spot;
            let is_dark = self.medium.colour(scene.square(inscription.spot).ink).is_dark();
            let style = if is_dark { "number, white" } else { "number" };
            self.add_words(
                style,
                col as f32 + 0.5,
                row as f32 + 0.5 + scene.drop_of(inscription),
                &words::escaped(&inscription.text),
            );
        }
        self.add_rulers(scene.view());
    }

    fn add_rulers(&mut self, view: View) {
        /// The millimetres from one number to the next.
        const MIN_SPACING: f32 = 5.5;
        if view.is_overview() {
            return;
        }
        let stride = ((MIN_SPACING / self.unit).ceil() as usize).next_power_of_two();
        for col in (0..view.size().cols).step_by(stride) {
            self.add_words(
                "ruler, above",
                col as f32 + 0.5,
                0.0,
                &self.base.show(col as u64).to_string(),
            );
        }
        for row in (0..view.size().rows).step_by(stride) {
            self.add_words(
                "ruler, left",
                0.0,
                row as f32 + 0.5,
                &self.base.show(row as u64).to_string(),
            );
        }
    }

    /// The whole file: what it needs, its styles, its colours, and the body.
    fn finish(mut self, page: &Composition) -> String {
        let unit = self.unit;
        let [lines, frame, enclosing] =
            [Ink::Backdrop, Ink::Frame, Ink::Divider].map(|ink| self.colour(ink));
        let inscriptions = page.panels.iter().flat_map(|panel| &panel.scene.inscriptions);
        let digits =
            inscriptions.map(|inscription| text::width(&inscription.text)).fold(2, usize::max);
        // At ten points, a digit is 1.76 mm wide.
        let scale = (0.7 * unit / (1.76 * digits as f32)).min(1.6);
        let thin = (unit / 16.0).clamp(0.1, 0.6);
        let heavy = (unit / 3.0).clamp(1.0, 3.0);
        let ruler_size = if page.panels.len() > 1 { "\\tiny" } else { "\\footnotesize" };
        let body = self.lines.join("\n");

        let mut file = String::from(
            "% Load tikz, and \\input this file. x is the column and y is the row.\n\
             % A colour that the document has already defined is kept.\n",
        );
        if !body.is_ascii() {
            file += "% The Chinese text needs ctex or xeCJK, and xelatex or lualatex.\n";
        }
        // Inside the picture they end with it, and so do not bind the next picture.
        let definition = |(name, &ink): (&String, &Ink)| {
            let [red, green, blue] = self.medium.colour(ink).rgb();
            format!("\\providecolor{{{name}}}{{HTML}}{{{red:02X}{green:02X}{blue:02X}}}\n")
        };
        let colours: String = self.colours.iter().map(definition).collect();
        file + &format!(
            "\\begin{{tikzpicture}}[x={unit:.2}mm, y=-{unit:.2}mm, line cap=rect,\n  \
             lines/.style={{{lines}, line width={thin:.2}pt}},\n  \
             piece/.style={{draw={frame}, line width={thin:.2}pt}},\n  \
             frame/.style={{{frame}, line width={heavy:.2}pt}},\n  \
             enclosing/.style={{{enclosing}, line width={heavy:.2}pt}},\n  \
             number/.style={{font=\\normalsize\\sffamily, scale={scale:.2}, inner sep=0pt}},\n  \
             ruler/.style={{font={ruler_size}\\sffamily, darkgray, inner sep=2pt}},\n  \
             caption/.style={{font=\\footnotesize, below=1mm, align=center}},\n  \
             task/.style={{above=6mm, text width={BOARD_WIDTH}mm, inner sep=0pt}}]\n\
             {colours}{body}\n\\end{{tikzpicture}}%\n"
        )
    }
}

fn point(Corner { x, y }: Corner) -> String {
    format!("({x},{y})")
}

fn path(region: &Region) -> String {
    let closed = |corners: &Vec<Corner>| {
        corners.iter().map(|&corner| point(corner) + " -- ").collect::<String>() + "cycle"
    };
    region.loops.iter().map(closed).collect::<Vec<_>>().join(" ")
}
