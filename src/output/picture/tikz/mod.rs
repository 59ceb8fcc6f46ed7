//! Writes a page as a TikZ picture that a person can edit.
//!
//! One unit is one square, x is the column and y is the row. Each piece is one path, each colour
//! has a name, and each kind of line has a style.

mod layout;
mod outline;
mod words;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::medium::Medium;
use super::page::{self, Body, Composition, Heading, Panel, TreePicture};
use crate::board::tiling::BoardSize;
use crate::replay::DiagramLine;
use crate::scene::{Corner, FrameKind, GridSize, Ink, Scene, Spot, Stroke, View};
use crate::text::notation::Base;
use layout::Measures;
pub use layout::WIDTHS;
use outline::Region;

/// The most squares each way. Beyond a few thousand paths, TeX runs out of memory.
pub const MAX_SIDE: u64 = 1 << MAX_DETAIL;
const MAX_DETAIL: u32 = 6;
/// The most squares each way whose numbers can be read in print.
const MAX_SIDE_WITH_NUMBERS: usize = 32;

/// Every release has begun its figures with this line, by which they are known again.
const FIRST_LINE: &str = "% Load tikz, and \\input this file. x is the column and y is the row.";

/// Whether the file at `path` is one of our figures and nothing more. A person may have adjusted
/// it, but has not built a document around it or added a second picture.
pub fn is_own_figure(path: &Path) -> bool {
    let bytes = fs::read(path).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let after_picture = text.split_once("\\end{tikzpicture}").map(|(_, rest)| rest.trim());
    text.trim_start_matches('\u{feff}').starts_with(FIRST_LINE)
        && matches!(after_picture, Some("" | "%"))
}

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

/// The file for `page`, `width` millimetres wide, or else as large as fits on a slide.
pub fn tikz(page: &Composition, medium: Medium, base: Base, width: Option<f32>) -> Vec<u8> {
    let measures = Measures::of(page, width);
    let mut picture =
        TikzPicture { medium, base, measures, lines: Vec::new(), colours: BTreeMap::new() };
    match &page.body {
        Body::Boards(panels) => picture.add_panels(panels),
        Body::Tree(tree) => picture.add_tree(tree),
    }
    if let Some(heading) = &page.heading {
        picture.add_heading(heading);
    }
    if let Some(caption) = &page.caption {
        let lines: Vec<_> = caption.lines.iter().map(|line| words::escaped(line)).collect();
        // The braces keep TeX from taking a line that starts with `[` or `*` as an option.
        let text = lines.join("\\\\{}%\n  ");
        picture.lines.push(format!("\\node[caption] at (current bounding box.south) {{{text}}};"));
    }
    picture.finish(page).into_bytes()
}

/// The body of a picture, while it is being written.
struct TikzPicture {
    medium: Medium,
    base: Base,
    measures: Measures,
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

    fn add_heading(&mut self, heading: &Heading) {
        let name = words::escaped(&heading.name);
        let task = words::escaped(&heading.task);
        self.lines.push(format!(
            "\\node[task] at (current bounding box.north) {{{name} \\hrulefill\\\\[1ex]\n  {task}}};"
        ));
    }

    fn add_panels(&mut self, panels: &[Panel]) {
        let columns = page::panels_in_a_row(panels.len());
        for (index, panel) in panels.iter().enumerate() {
            let x = (index % columns) as f32 * self.measures.column_pitch;
            let y = (index / columns) as f32 * self.measures.row_pitch;
            self.lines.push(format!("\\begin{{scope}}[shift={{({x:.2},{y:.2})}}]"));
            self.add_scene(&panel.scene);
            if panel.has_rulers {
                self.add_rulers(panel.scene.view());
            }
            if let Some(label) = &panel.label {
                let GridSize { rows, cols } = panel.scene.size();
                self.add_words("footing", cols as f32 / 2.0, rows as f32, &words::escaped(label));
            }
            self.lines.push("\\end{scope}".to_owned());
        }
    }

    /// One unit is the height of a line.
    fn add_tree(&mut self, tree: &TreePicture) {
        let width = self.measures.column_pitch;
        for (index, line) in tree.lines.iter().enumerate() {
            let top = index as f32;
            match (line, tree.language) {
                (DiagramLine::Boxes(boxes), _) => {
                    for call in boxes {
                        let [left, right] = [call.start, TreePicture::end_of(call)]
                            .map(|share| share as f32 * width);
                        let colour = self.colour(call.ink);
                        self.lines.push(format!(
                            "  \\fill[{colour}] ({left:.2},{top}) rectangle ({right:.2},{});",
                            top + 1.0
                        ));
                        if !call.label.is_empty() {
                            self.add_number(call.ink, (left + right) / 2.0, top + 0.5, &call.label);
                        }
                    }
                }
                (DiagramLine::Words { calls, share }, Some(language)) => {
                    self.add_words(
                        "number, right",
                        0.0,
                        top + 0.6,
                        &words::escaped(&language.say(calls)),
                    );
                    self.add_words("number, left", width, top + 0.6, &words::escaped(share));
                }
                (DiagramLine::Gap(gap), Some(language)) => self.add_words(
                    "number",
                    width / 2.0,
                    top + 0.5,
                    &words::escaped(&language.say(gap)),
                ),
                (_, None) => {}
            }
        }
    }

    /// Writes `text` so that it can be read on `ground`.
    fn add_number(&mut self, ground: Ink, x: f32, y: f32, text: &str) {
        let style = if self.medium.colour(ground).is_dark() { "number, white" } else { "number" };
        self.add_words(style, x, y, &words::escaped(text));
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
        // On paper, what lies between the boards of a figure is left white, up to their edges.
        let (gaps, boards): (Vec<_>, Vec<_>) =
            floors.iter().partition(|floor| floor.ink == Ink::Backdrop);
        if !gaps.is_empty() && self.medium != Medium::Dark {
            self.lines.extend(
                gaps.into_iter().map(|gap| format!("  \\filldraw[lines, white] {};", path(gap))),
            );
            self.lines.extend(
                boards.into_iter().map(|board| format!("  \\draw[lines] {};", path(board))),
            );
        }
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
            let y = row as f32 + 0.5 + scene.drop_of(inscription);
            self.add_number(
                scene.square(inscription.spot).ink,
                col as f32 + 0.5,
                y,
                &inscription.text,
            );
        }
        for &Spot { row, col } in scene.points() {
            let colour = self.colour(Ink::Point);
            self.lines.push(format!(
                "  \\draw[point, {colour}] ({col}.1,{row}.1) rectangle ({col}.9,{row}.9);"
            ));
        }
    }

    fn add_rulers(&mut self, view: View) {
        /// The millimetres from one number to the next.
        const MIN_SPACING: f32 = 5.5;
        if view.is_overview() {
            return;
        }
        let stride = ((MIN_SPACING / self.measures.unit).ceil() as usize).next_power_of_two();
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
        let Measures { unit, text_width, text_scale, label_scale, number_scale, .. } =
            self.measures;
        let [lines, frame, enclosing] =
            [Ink::Backdrop, Ink::Frame, Ink::Divider].map(|ink| self.colour(ink));
        let thin = (unit / 16.0).clamp(0.1, 0.6);
        let heavy = (unit / 3.0).clamp(1.0, 3.0);
        let halo = heavy + 1.0;
        let ruler_size = if page.body.panels().len() > 1 { "\\tiny" } else { "\\scriptsize" };
        let body = self.lines.join("\n");

        let mut file =
            format!("{FIRST_LINE}\n% A colour that the document has already defined is kept.\n");
        if !body.is_ascii() {
            file += "% Chinese text needs ctex or xeCJK, and xelatex or lualatex.\n";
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
             number/.style={{font=\\normalsize\\sffamily, scale={number_scale:.2}, inner sep=0pt}},\n  \
             ruler/.style={{font={ruler_size}\\sffamily, darkgray, inner sep=2pt}},\n  \
             point/.style={{line width={heavy:.2}pt, preaction={{draw=white, line width={halo:.2}pt}}}},\n  \
             footing/.style={{font=\\footnotesize, below=1mm, scale={label_scale:.2}, inner sep=0pt}},\n  \
             words/.style={{font=\\footnotesize, scale={text_scale:.2}, text width={text_width:.1}mm, inner sep=0pt}},\n  \
             caption/.style={{words, below=2mm, align=flush center}},\n  \
             task/.style={{words, above=2mm, align=flush left}}]\n\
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
