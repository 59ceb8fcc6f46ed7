//! A picture as coloured rectangles and text, and its encoding as SVG or PNG.

use anyhow::Result;

use super::Fonts;
use crate::scene::{Colour, PixelRect, Rgb};

/// The width of a character as a share of its size, in any monospace font.
pub const CHARACTER_WIDTH: f32 = 0.602;
/// How far the baseline is below the middle of a digit, as a share of its size.
const BASELINE_DROP: f32 = 0.36;

/// Everything on a white page, from back to front.
pub struct Drawing {
    pub width: usize,
    pub height: usize,
    pub rects: Vec<FilledRect>,
    pub texts: Vec<TextSpan>,
    /// Whether squares touch with no line between them, so that smoothed edges would show as seams.
    pub has_touching_squares: bool,
}

impl Drawing {
    /// An empty drawing of `width` × `height` pixels.
    pub fn blank(width: usize, height: usize) -> Self {
        Self { width, height, rects: Vec::new(), texts: Vec::new(), has_touching_squares: false }
    }

    /// Draws `part` on top with its corner at `left` and `top`, and extends the height to fit it.
    pub fn paste(&mut self, part: Self, left: usize, top: usize) {
        self.height = self.height.max(top + part.height);
        self.has_touching_squares |= part.has_touching_squares;
        self.rects.extend(part.rects.into_iter().map(|FilledRect { area, colour }| FilledRect {
            area: PixelRect { x: area.x + left, y: area.y + top, ..area },
            colour,
        }));
        let moved =
            |text: TextSpan| TextSpan { x: text.x + left as f32, y: text.y + top as f32, ..text };
        self.texts.extend(part.texts.into_iter().map(moved));
    }
}

/// A rectangle of one colour.
pub struct FilledRect {
    pub area: PixelRect,
    pub colour: Colour,
}

/// Which point of a line of text is at its `x`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Start,
    Middle,
}

/// A line of text, centred vertically on `y`.
pub struct TextSpan {
    pub x: f32,
    pub y: f32,
    pub size: f32,
    pub colour: Colour,
    pub anchor: Anchor,
    pub text: String,
}

impl TextSpan {
    /// Text whose middle is at `x` and `y`.
    pub fn centred(x: f32, y: f32, size: f32, colour: Colour, text: &str) -> Self {
        Self { x, y, size, colour, anchor: Anchor::Middle, text: text.to_owned() }
    }

    /// Returns the y coordinate of the text's baseline.
    pub fn baseline(&self) -> f32 {
        self.y + BASELINE_DROP * self.size
    }
}

/// Encodes `drawing` as an SVG file.
pub fn svg(drawing: &Drawing) -> String {
    let Drawing { width, height, rects, texts, has_touching_squares } = drawing;
    // Crisp edges would make a viewer drop any line that has shrunk to less than a pixel.
    let rendering = if *has_touching_squares { "crispEdges" } else { "geometricPrecision" };
    let mut out = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n<g shape-rendering=\"{rendering}\">\n"
    );
    let outline_of =
        |PixelRect { x, y, width, height }| format!("M{x} {y}h{width}v{height}h-{width}z");
    // Consecutive rectangles of one colour share a path, so that no viewer shows a seam in a piece.
    for run in rects.chunk_by(|a, b| a.colour == b.colour) {
        let outline: String = run.iter().map(|rect| outline_of(rect.area)).collect();
        out += &format!("<path fill=\"{}\" d=\"{outline}\"/>\n", hex(run[0].colour));
    }
    out += "</g>\n<g font-family=\"'DejaVu Sans Mono', Menlo, Consolas, monospace\" text-anchor=\"middle\">\n";
    for text in texts {
        let TextSpan { x, size, .. } = text;
        // Text is placed by its baseline, since slide programs ignore `dominant-baseline`.
        let y = text.baseline();
        let colour = hex(text.colour);
        let anchor = if text.anchor == Anchor::Start { " text-anchor=\"start\"" } else { "" };
        let content = crate::output::escaped(&text.text);
        out += &format!(
            "<text x=\"{x:.1}\" y=\"{y:.1}\" font-size=\"{size:.1}\" fill=\"{colour}\"{anchor} xml:space=\"preserve\">{content}</text>\n"
        );
    }
    out + "</g>\n</svg>\n"
}

fn hex(colour: Colour) -> String {
    let [red, green, blue] = colour.rgb();
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Renders `drawing` to pixels, row by row.
pub fn rasterise(drawing: &Drawing, fonts: &Fonts) -> Vec<Rgb> {
    let mut pixels = vec![Colour::WHITE.rgb(); drawing.width * drawing.height];
    for FilledRect { area: rect, colour } in &drawing.rects {
        let colour = colour.rgb();
        for y in rect.y..rect.y + rect.height {
            pixels[y * drawing.width + rect.x..][..rect.width].fill(colour);
        }
    }
    for text in &drawing.texts {
        let colour = text.colour.rgb();
        fonts.draw(text, |x, y, cover| {
            if (0..drawing.width as isize).contains(&x) && (0..drawing.height as isize).contains(&y)
            {
                let pixel = &mut pixels[y as usize * drawing.width + x as usize];
                *pixel = blend(*pixel, colour, cover);
            }
        });
    }
    pixels
}

/// Mixes two colours. `cover` is the share of `foreground`, from 0 to 1.
pub fn blend(background: Rgb, foreground: Rgb, cover: f32) -> Rgb {
    [0, 1, 2].map(|channel| {
        (f32::from(background[channel]) * (1.0 - cover) + f32::from(foreground[channel]) * cover)
            .round() as u8
    })
}

/// Encodes `drawing` as a PNG file.
pub fn png(drawing: &Drawing, fonts: &Fonts) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder =
        png::Encoder::new(&mut bytes, drawing.width.try_into()?, drawing.height.try_into()?);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rasterise(drawing, fonts).as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}
