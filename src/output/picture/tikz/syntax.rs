//! Pieces of TikZ source: the path around each piece of a scene, escaped text, and the names of
//! colours.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::board::tiling::Quadrant;
use crate::scene::{Corner, Hue, Ink, PieceId, Scene, Shade};

/// A set of squares with the same ink: either from one piece, or all the bare squares of that ink.
pub struct Region {
    pub is_piece: bool,
    pub ink: Ink,
    /// The region's outline, as a TikZ path.
    pub path: String,
}

/// What the squares of one region have in common. Bare squares sort before pieces.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RegionKey {
    piece: Option<PieceId>,
    ink: Ink,
}

/// One side of a square, going clockwise around it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DirectedEdge {
    from: Corner,
    to: Corner,
}

/// Splits `scene` into regions: the bare ones first, then the pieces in order of placement.
pub fn regions(scene: &Scene) -> Vec<Region> {
    let mut edges: BTreeMap<RegionKey, BTreeSet<DirectedEdge>> = BTreeMap::new();
    for (spot, square) in scene.squares() {
        let outline = edges.entry(RegionKey { piece: square.piece, ink: square.ink }).or_default();
        let corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[right, down]| Corner {
            x: spot.col as isize + right,
            y: spot.row as isize + down,
        });
        for (from, to) in corners.into_iter().circular_tuple_windows() {
            // Neighbouring squares run along their shared edge in opposite directions. The two
            // cancel, which leaves only the outline.
            if !outline.remove(&DirectedEdge { from: to, to: from }) {
                outline.insert(DirectedEdge { from, to });
            }
        }
    }
    let region = |(RegionKey { piece, ink }, edges)| Region {
        is_piece: piece.is_some(),
        ink,
        path: path_along(edges),
    };
    edges.into_iter().map(region).collect()
}

/// Joins `edges` end to end into closed loops, which name only the corners at which they turn.
fn path_along(mut edges: BTreeSet<DirectedEdge>) -> String {
    let mut loops = Vec::new();
    // The first edge in sort order starts at the top left, which is always a turning point.
    while let Some(DirectedEdge { from: start, to: mut at }) = edges.pop_first() {
        let mut corners = vec![start];
        while at != start {
            let Some(&edge) = edges.iter().find(|edge| edge.from == at) else { break };
            edges.remove(&edge);
            let last = corners[corners.len() - 1];
            if last.x != edge.to.x && last.y != edge.to.y {
                corners.push(at);
            }
            at = edge.to;
        }
        let sides: String = corners.into_iter().map(|corner| point(corner) + " -- ").collect();
        loops.push(sides + "cycle");
    }
    loops.join(" ")
}

/// Formats a corner as a TikZ coordinate.
pub fn point(Corner { x, y }: Corner) -> String {
    format!("({x},{y})")
}

/// Escapes `text` for LaTeX. The result needs no packages, unless the text is Chinese.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '^' if !characters.peek().is_some_and(char::is_ascii_alphanumeric) => {
                escaped += "\\textasciicircum{}"
            }
            '^' => {
                let exponent =
                    std::iter::from_fn(|| characters.next_if(char::is_ascii_alphanumeric));
                escaped += &format!("$^{{{}}}$", exponent.collect::<String>());
            }
            '×' => escaped += "$\\times$",
            '−' => escaped += "$-$",
            '→' => escaped += "$\\to$",
            '←' => escaped += "$\\gets$",
            '↑' => escaped += "$\\uparrow$",
            '↓' => escaped += "$\\downarrow$",
            '≤' => escaped += "$\\le$",
            '≥' => escaped += "$\\ge$",
            '≠' => escaped += "$\\ne$",
            'Θ' => escaped += "$\\Theta$",
            '·' => escaped += "$\\cdot$",
            '\\' => escaped += "\\textbackslash{}",
            '~' => escaped += "\\textasciitilde{}",
            '…' => escaped += "\\dots{}",
            '<' | '>' | '|' => escaped += &format!("${character}$"),
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped += &format!("\\{character}"),
            _ => escaped.push(character),
        }
    }
    // TeX would collapse the three spaces that separate the parts of a caption.
    escaped.replace("   ", "\\quad ")
}

/// Returns the TikZ name of the colour for `ink`. The name describes the colour's role.
pub fn colour_name(ink: Ink) -> String {
    let role = match ink {
        Ink::Backdrop => "lines".to_owned(),
        Ink::Outside => "bare-outside".to_owned(),
        Ink::Bare => "bare".to_owned(),
        Ink::Begun | Ink::ToCome(_) => "unfinished".to_owned(),
        Ink::Piece(hue) => hue_name(hue),
        Ink::Turned(_) => "turned".to_owned(),
        Ink::Held => "held".to_owned(),
        Ink::Current => "current".to_owned(),
        Ink::Fault | Ink::Overlap => "fault".to_owned(),
        Ink::Defect => "defect".to_owned(),
        Ink::Point => "point".to_owned(),
        Ink::Frame | Ink::FrameOver(_) | Ink::Cut => "frame".to_owned(),
        Ink::Enclosing => "enclosing".to_owned(),
    };
    format!("tromino-{role}")
}

fn hue_name(hue: Hue) -> String {
    match hue {
        Hue::Level(colour, Shade::Coarse) => format!("level-{}", colour as usize + 1),
        Hue::Level(_, shade) | Hue::Gapless(_, shade) | Hue::Shade(shade) => {
            shade_name(shade).to_owned()
        }
        Hue::Facing(orientation, shade) => {
            let lacking = match orientation {
                Quadrant::TopLeft => "top-left",
                Quadrant::TopRight => "top-right",
                Quadrant::BottomLeft => "bottom-left",
                Quadrant::BottomRight => "bottom-right",
            };
            format!("no-{lacking}-{}", shade_name(shade))
        }
    }
}

fn shade_name(shade: Shade) -> &'static str {
    match shade {
        Shade::Coarse => "large",
        Shade::FineEven => "small-a",
        Shade::FineOdd => "small-b",
        Shade::FirstSpare => "small-c",
        Shade::SecondSpare => "small-d",
        Shade::ThirdSpare => "small-e",
    }
}
