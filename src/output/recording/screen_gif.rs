//! Records the program's screen as a GIF, by drawing its characters as a terminal would. Block and
//! line characters join with no gaps.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Size};
use ratatui::style::{Color, Modifier};

use super::FrameSink;
use super::gif_writer::GifWriter;
use crate::output::picture::{FontStyle, Fonts, blend};
use crate::scene::{Colour, PixelSize, Rgb, Theme};
use crate::text;
use crate::tui::app::App;
use crate::tui::ui;

/// The edges of letters have this many steps between their two colours. More would make a GIF larger,
/// and no easier to read.
const SHADES: u8 = 4;
/// The margins at the left and the right are together this many characters wide.
const MARGIN_COLUMNS: usize = 2;

/// A recording of the screen as an animated GIF.
pub struct ScreenGif {
    image: TerminalImage,
    writer: GifWriter,
}

impl ScreenGif {
    /// A GIF that is `width` pixels wide, of a terminal of `size`.
    pub fn new(size: Size, width: usize, fonts: Fonts) -> Result<Self> {
        let image = TerminalImage::new(size, width, fonts);
        let writer = GifWriter::new(width, image.pixels.len() / width)?;
        Ok(Self { image, writer })
    }

    /// The GIF's width for a terminal of `size` whose characters are `pixels` wide.
    pub fn width_for(size: Size, pixels: usize) -> usize {
        (usize::from(size.width) + MARGIN_COLUMNS) * pixels
    }
}

impl FrameSink for ScreenGif {
    fn add_frame(&mut self, app: &App, seconds: f64) -> Result<bool> {
        let has_changed = self.image.paint(&ui::picture(app), app.settings.theme)?;
        if has_changed {
            self.writer.show(&self.image.pixels, seconds)?;
        }
        Ok(has_changed)
    }

    fn finish(self: Box<Self>, seconds: f64) -> Result<Vec<u8>> {
        self.writer.finish(seconds)
    }
}

/// The pixels of a terminal window.
struct TerminalImage {
    width: usize,
    /// The size of one character.
    cell: PixelSize,
    /// Where the first character is.
    left: usize,
    top: usize,
    pixels: Vec<Rgb>,
    /// What has been painted, and in which theme.
    shown: Option<(Buffer, Theme)>,
    fonts: Fonts,
    /// A cache of [`symbol_mask`] for the symbols that have been drawn.
    masks: HashMap<(String, FontStyle), Vec<u8>>,
}

impl TerminalImage {
    fn new(size: Size, width: usize, fonts: Fonts) -> Self {
        let across = width / (usize::from(size.width) + MARGIN_COLUMNS);
        let cell = PixelSize { width: across, height: 2 * across };
        let height = (usize::from(size.height) + 1) * cell.height;
        Self {
            width,
            cell,
            left: (width - usize::from(size.width) * across) / 2,
            top: across,
            pixels: vec![Rgb::default(); width * height],
            shown: None,
            fonts,
            masks: HashMap::new(),
        }
    }

    /// Repaints the rows of `screen` that have changed. Returns whether there were any.
    fn paint(&mut self, screen: &Buffer, theme: Theme) -> Result<bool> {
        let before = self.shown.take().and_then(|(buffer, old)| (old == theme).then_some(buffer));
        if before.is_none() {
            self.pixels.fill(CellColours::defaults(theme).background);
        }
        let mut has_changed = false;
        for y in 0..screen.area.height {
            let row = screen.index_of(0, y)..screen.index_of(0, y) + usize::from(screen.area.width);
            if before
                .as_ref()
                .is_some_and(|before| before.content[row.clone()] == screen.content[row.clone()])
            {
                continue;
            }
            has_changed = true;
            // A wide character covers the place after it, so a row is always painted from its start.
            let mut x = 0;
            while x < screen.area.width {
                x += self.paint_character(&screen[(x, y)], Position { x, y }, theme)?;
            }
        }
        self.shown = Some((screen.clone(), theme));
        Ok(has_changed)
    }

    /// Paints one character, and returns how many columns it takes.
    fn paint_character(&mut self, cell: &Cell, at: Position, theme: Theme) -> Result<u16> {
        let character = cell.symbol().chars().next().unwrap_or(' ');
        let columns = text::width(cell.symbol()).clamp(1, 2);
        let size = PixelSize { width: columns * self.cell.width, ..self.cell };
        let style = match cell.modifier {
            // Line and block characters are never bold or slanted, or they would not join.
            _ if ('─'..='▟').contains(&character) => FontStyle::Regular,
            modifier if modifier.contains(Modifier::ITALIC) => FontStyle::Slanted,
            modifier if modifier.contains(Modifier::BOLD) => FontStyle::Bold,
            _ => FontStyle::Regular,
        };
        let key = (cell.symbol().to_owned(), style);
        if !self.masks.contains_key(&key) {
            let mask = symbol_mask(cell.symbol(), style, size, &mut self.fonts)?;
            self.masks.insert(key.clone(), mask);
        }
        let CellColours { foreground, background } = CellColours::of(cell, theme);
        let shades: [Rgb; SHADES as usize + 1] = std::array::from_fn(|shade| {
            blend(background, foreground, shade as f32 / f32::from(SHADES))
        });
        let underline =
            cell.modifier.contains(Modifier::UNDERLINED).then_some(size.height * 9 / 10);
        let left = self.left + usize::from(at.x) * self.cell.width;
        let top = self.top + usize::from(at.y) * self.cell.height;
        for (y, line) in self.masks[&key].chunks(size.width).enumerate() {
            let pixels = &mut self.pixels[(top + y) * self.width + left..][..size.width];
            for (pixel, &shade) in pixels.iter_mut().zip(line) {
                *pixel = if underline == Some(y) { foreground } else { shades[usize::from(shade)] };
            }
        }
        Ok(columns as u16)
    }
}

/// The shades of a letter with any accents that are written after it. An emoji that is joined from
/// several cannot be drawn.
fn symbol_mask(
    symbol: &str,
    style: FontStyle,
    size: PixelSize,
    fonts: &mut Fonts,
) -> Result<Vec<u8>> {
    const JOINER: char = '\u{200D}';
    const VARIATION_SELECTORS: [char; 2] = ['\u{FE0E}', '\u{FE0F}'];
    let drawn = symbol.trim_end_matches(JOINER).replace(VARIATION_SELECTORS, "");
    ensure!(!drawn.contains(JOINER), "a GIF cannot draw '{symbol}'; leave it out, or export .cast");
    fonts.cover(&drawn)?;
    let mut shades = vec![0; size.width * size.height];
    for mask in drawn.chars().map(|character| glyph_mask(character, style, size, fonts)) {
        shades.iter_mut().zip(mask).for_each(|(shade, own)| *shade = own.max(*shade));
    }
    Ok(shades)
}

/// The shade of each pixel of `character`, row by row, from 0 for background to [`SHADES`].
fn glyph_mask(character: char, style: FontStyle, size: PixelSize, fonts: &Fonts) -> Vec<u8> {
    let PixelSize { width, height } = size;
    if block_shade(character, 0, 0).is_some() {
        // Each pixel takes the shade of the eighth in which its middle lies.
        let eighth = |pixel: usize, length: usize| (8 * pixel + 4) / length;
        let shade = |place| {
            block_shade(character, eighth(place % width, width), eighth(place / width, height))
        };
        return (0..width * height).filter_map(shade).collect();
    }
    let mut shades = vec![0; width * height];
    fonts.draw_in_box(character, style, size, |x, y, cover| {
        if (0..width as isize).contains(&x) && (0..height as isize).contains(&y) {
            shades[y as usize * width + x as usize] = (cover * f32::from(SHADES)).round() as u8;
        }
    });
    if ('─'..='╿').contains(&character) {
        // A font's upright lines can end just short of a row's edge, so the edges copy their neighbours.
        shades.copy_within(width..2 * width, 0);
        shades.copy_within((height - 2) * width..(height - 1) * width, (height - 1) * width);
    }
    shades
}

/// The shade of a block character at `x` and `y`, which count eighths of its width and height. It
/// is `None` for any other character.
fn block_shade(character: char, x: usize, y: usize) -> Option<u8> {
    /// For `▖` to `▟`, the quarters that are filled: a bit for each, in reading order from the lowest.
    const QUARTERS: [u8; 10] = [4, 8, 1, 13, 9, 7, 11, 2, 6, 14];
    let after = |first: char| character as usize - first as usize;
    let is_filled = match character {
        '▀' => y < 4,
        '▁'..='█' => y + after('▁') >= 7,
        '▉'..='▏' => x + after('▉') < 7,
        '▐' => x >= 4,
        '░'..='▓' => return Some((after('░') as u8 + 1) * SHADES / 4),
        '▔' => y == 0,
        '▕' => x == 7,
        '▖'..='▟' => QUARTERS[after('▖')] >> (y / 4 * 2 + x / 4) & 1 == 1,
        _ => return None,
    };
    Some(if is_filled { SHADES } else { 0 })
}

/// The two colours of a character.
struct CellColours {
    foreground: Rgb,
    background: Rgb,
}

impl CellColours {
    /// The terminal's default colours.
    fn defaults(theme: Theme) -> Self {
        match theme {
            Theme::Dark => Self { foreground: [0xd8; 3], background: [0x12; 3] },
            Theme::Light => Self { foreground: [0x1c; 3], background: [0xff; 3] },
        }
    }

    fn of(cell: &Cell, theme: Theme) -> Self {
        let defaults = Self::defaults(theme);
        let background = rgb(cell.bg).unwrap_or(defaults.background);
        let mut foreground = rgb(cell.fg).unwrap_or(defaults.foreground);
        if cell.modifier.contains(Modifier::DIM) {
            foreground = blend(background, foreground, 0.65);
        }
        if cell.modifier.contains(Modifier::REVERSED) {
            Self { foreground: background, background: foreground }
        } else {
            Self { foreground, background }
        }
    }
}

/// The colour as xterm would show it, or `None` for the terminal's default.
fn rgb(colour: Color) -> Option<Rgb> {
    let index = match colour {
        Color::Reset => return None,
        Color::Rgb(red, green, blue) => return Some([red, green, blue]),
        Color::Indexed(index) => index,
        Color::Black => 16,
        Color::Red | Color::LightRed => 160,
        Color::Green | Color::LightGreen => 34,
        Color::Yellow | Color::LightYellow => 178,
        Color::Blue | Color::LightBlue => 27,
        Color::Magenta | Color::LightMagenta => 164,
        Color::Cyan | Color::LightCyan => 37,
        Color::DarkGray => 244,
        Color::Gray => 253,
        Color::White => 231,
    };
    Some(Colour::Indexed(index).rgb())
}
