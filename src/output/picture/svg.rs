//! Paints a drawing as SVG.

use super::drawing::{Anchor, Drawing, Lettering, Patch};
use crate::scene::Colour;

pub fn svg(drawing: &Drawing) -> Vec<u8> {
    let Drawing { width, height, patches, texts, is_mosaic } = drawing;
    // Crisp edges would make a viewer drop any line that has shrunk to less than a pixel.
    let rendering = if *is_mosaic { "crispEdges" } else { "geometricPrecision" };
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n<g shape-rendering=\"{rendering}\">\n"
    );
    // One path for neighbours of one colour, so that no viewer shows a seam within a piece.
    for run in patches.chunk_by(|a, b| a.colour == b.colour) {
        let outline: String = run
            .iter()
            .map(|Patch { area: rect, .. }| {
                format!("M{} {}h{}v{}h-{2}z", rect.x, rect.y, rect.width, rect.height)
            })
            .collect();
        out += &format!("<path fill=\"{}\" d=\"{outline}\"/>\n", hex(run[0].colour));
    }
    out += "</g>\n<g font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\" text-anchor=\"middle\">\n";
    for text in texts {
        let Lettering { x, size, .. } = text;
        // Text is placed by its baseline, since slide programs ignore `dominant-baseline`.
        let y = text.baseline();
        let colour = hex(text.colour);
        let anchor = if text.anchor == Anchor::Start { " text-anchor=\"start\"" } else { "" };
        let content = text.text.replace('&', "&amp;").replace('<', "&lt;");
        out += &format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size:.1}\" fill=\"{colour}\"{anchor} xml:space=\"preserve\">{content}</text>\n"
        );
    }
    (out + "</g>\n</svg>\n").into_bytes()
}

fn hex(colour: Colour) -> String {
    let [red, green, blue] = colour.rgb();
    format!("#{red:02x}{green:02x}{blue:02x}")
}
