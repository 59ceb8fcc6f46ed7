//! Records the program's screen as a GIF, by drawing its characters as a terminal would. Block and
//! line characters join with no gaps.

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Size};
use ratatui::style::{Color, Modifier};

use super::FrameSink;
use super::gif_writer::GifWriter;
use crate::output::picture::{FontStyle, Fonts, MissingGlyph, blend};
use crate::scene::{Colour, PixelSize, Rgb, Theme};
use crate::text;
use crate::tui::app::App;
use crate::tui::ui;

/// The number of anti-aliasing steps from background to foreground. More steps would make a GIF
/// larger, and no easier to read.
const SHADES: u8 = 4;
/// The margins at the left and the right are together this many characters wide.
const MARGIN_COLUMNS: usize = 2;

/// The placeholder for a symbol that cannot be drawn.
const STAND_IN: &str = "□";

/// A symbol that could not be drawn. The GIF is still complete, with a box in the symbol's place.
#[derive(Debug, thiserror::Error)]
pub enum Undrawable {
    #[error(transparent)]
    NoGlyph(#[from] MissingGlyph),
    #[error("a GIF cannot draw '{0}'; leave it out, or export .cast")]
    JoinedEmoji(String),
}

/// A recording of the screen as an animated GIF.
pub struct ScreenGif<W: Write> {
    image: TerminalImage,
    writer: GifWriter<W>,
}

impl<W: Write> ScreenGif<W> {
    /// Begins a GIF that is `width` pixels wide, of a terminal of `size`. If the terminal is
    /// resized, the GIF keeps its size, and the characters are scaled to fit.
    pub fn new(file: W, size: Size, width: usize, fonts: Fonts) -> Result<Self> {
        let character_width = width / (usize::from(size.width) + MARGIN_COLUMNS);
        let height = (usize::from(size.height) + 1) * 2 * character_width;
        let image = TerminalImage::new(PixelSize { width, height }, fonts);
        Ok(Self { image, writer: GifWriter::new(file, width, height)? })
    }
}

/// The width of a GIF of a terminal of `size`, whose characters are `pixels` wide.
pub fn gif_width(size: Size, pixels: usize) -> usize {
    (usize::from(size.width) + MARGIN_COLUMNS) * pixels
}

impl<W: Write> FrameSink for ScreenGif<W> {
    fn add_frame(&mut self, app: &App, seconds: f64) -> Result<bool> {
        let has_changed = self.image.paint(&ui::picture(app), app.settings.theme);
        if has_changed {
            self.writer.show(&self.image.pixels, seconds)?;
        }
        Ok(has_changed)
    }

    fn finish(self: Box<Self>, seconds: f64) -> Result<()> {
        self.writer.finish(seconds)?.flush()?;
        self.image.undrawable.map_or(Ok(()), |undrawable| Err(undrawable.into()))
    }
}

/// Where the characters of a screen lie in an image.
#[derive(Clone, Copy)]
struct Grid {
    /// The size of one character.
    cell: PixelSize,
    /// The columns and rows that fit: all of them, unless the image has too few pixels.
    visible: Size,
    /// The pixel position of the top-left character.
    left: usize,
    top: usize,
}

impl Grid {
    /// Centres a screen of `size` in `image`, with characters as large as will fit.
    fn new(size: Size, image: PixelSize) -> Self {
        let across = image.width / (usize::from(size.width) + MARGIN_COLUMNS);
        let down = image.height / (usize::from(size.height) + 1);
        let width = across.min(down / 2).max(1);
        let cell = PixelSize { width, height: 2 * width };
        // The margin is always kept, because a wide character in the last column reaches into it.
        let columns = usize::from(size.width).min(image.width / cell.width - MARGIN_COLUMNS);
        let rows = usize::from(size.height).min(image.height / cell.height);
        Self {
            cell,
            visible: Size::new(columns as u16, rows as u16),
            left: (image.width - columns * cell.width) / 2,
            top: (image.height - rows * cell.height) / 2,
        }
    }
}

/// The pixels of a terminal window.
struct TerminalImage {
    size: PixelSize,
    pixels: Vec<Rgb>,
    /// What has been painted, and in which theme.
    shown: Option<(Buffer, Theme)>,
    fonts: Fonts,
    /// A cache of [`Self::symbol_mask`] for the symbols that have been drawn at the present size.
    masks: HashMap<(String, FontStyle), Vec<u8>>,
    /// The first symbol that could not be drawn.
    undrawable: Option<Undrawable>,
}

impl TerminalImage {
    fn new(size: PixelSize, fonts: Fonts) -> Self {
        let pixels = vec![Rgb::default(); size.width * size.height];
        Self { size, pixels, shown: None, fonts, masks: HashMap::new(), undrawable: None }
    }

    /// Repaints the rows of `screen` that have changed. Returns whether there were any.
    fn paint(&mut self, screen: &Buffer, theme: Theme) -> bool {
        let grid = Grid::new(screen.area.as_size(), self.size);
        let before = self.shown.take().and_then(|(buffer, old_theme)| {
            (old_theme == theme && buffer.area == screen.area).then_some(buffer)
        });
        if before.is_none() {
            self.masks.clear();
            self.pixels.fill(CellColours::defaults(theme).background);
        }
        let mut has_changed = false;
        for y in 0..grid.visible.height {
            let row = screen.index_of(0, y)..screen.index_of(0, y) + usize::from(screen.area.width);
            let is_same = |before: &Buffer| before.content[row.clone()] == screen.content[row];
            if before.as_ref().is_some_and(is_same) {
                continue;
            }
            has_changed = true;
            // A wide character also covers the next column, so always paint a row from its start.
            let mut x = 0;
            while x < grid.visible.width {
                x += self.paint_character(&screen[(x, y)], Position { x, y }, grid, theme);
            }
        }
        self.shown = Some((screen.clone(), theme));
        has_changed
    }

    /// Paints one character, and returns how many columns it takes.
    fn paint_character(&mut self, cell: &Cell, at: Position, grid: Grid, theme: Theme) -> u16 {
        let character = cell.symbol().chars().next().unwrap_or(' ');
        let columns = text::width(cell.symbol()).clamp(1, 2);
        let size = PixelSize { width: columns * grid.cell.width, ..grid.cell };
        let style = match cell.modifier {
            // Line and block characters are never bold or slanted, or they would not join.
            _ if ('─'..='▟').contains(&character) => FontStyle::Regular,
            modifier if modifier.contains(Modifier::ITALIC) => FontStyle::Slanted,
            modifier if modifier.contains(Modifier::BOLD) => FontStyle::Bold,
            _ => FontStyle::Regular,
        };
        let key = (cell.symbol().to_owned(), style);
        if !self.masks.contains_key(&key) {
            let mask = self.symbol_mask(cell.symbol(), style, size);
            self.masks.insert(key.clone(), mask);
        }
        let CellColours { foreground, background } = CellColours::of(cell, theme);
        let shades: [Rgb; SHADES as usize + 1] = std::array::from_fn(|shade| {
            blend(background, foreground, shade as f32 / f32::from(SHADES))
        });
        let rule = match cell.modifier {
            modifier if modifier.contains(Modifier::CROSSED_OUT) => Some(size.height * 11 / 20),
            modifier => modifier.contains(Modifier::UNDERLINED).then_some(size.height * 9 / 10),
        };
        let left = grid.left + usize::from(at.x) * grid.cell.width;
        let top = grid.top + usize::from(at.y) * grid.cell.height;
        for (y, line) in self.masks[&key].chunks(size.width).enumerate() {
            let pixels = &mut self.pixels[(top + y) * self.size.width + left..][..size.width];
            for (pixel, &shade) in pixels.iter_mut().zip(line) {
                *pixel = if rule == Some(y) { foreground } else { shades[usize::from(shade)] };
            }
        }
        columns as u16
    }

    /// Returns the shade of each pixel of `symbol`: a character plus any combining accents.
    fn symbol_mask(&mut self, symbol: &str, style: FontStyle, size: PixelSize) -> Vec<u8> {
        let drawn = self.drawable(symbol).unwrap_or_else(|undrawable| {
            self.undrawable.get_or_insert(undrawable);
            STAND_IN.to_owned()
        });
        let mut shades = vec![0; size.width * size.height];
        for mask in drawn.chars().map(|character| glyph_mask(character, style, size, &self.fonts)) {
            shades.iter_mut().zip(mask).for_each(|(shade, added)| *shade = added.max(*shade));
        }
        shades
    }

    /// Returns the characters of `symbol` to draw, after loading any fonts that they need.
    fn drawable(&mut self, symbol: &str) -> Result<String, Undrawable> {
        const JOINER: char = '\u{200D}';
        const VARIATION_SELECTORS: [char; 2] = ['\u{FE0E}', '\u{FE0F}'];
        let drawn = symbol.trim_end_matches(JOINER).replace(VARIATION_SELECTORS, "");
        if drawn.contains(JOINER) {
            return Err(Undrawable::JoinedEmoji(symbol.to_owned()));
        }
        // A failed search reads every installed font, so stop searching after the first failure.
        match self.undrawable {
            Some(Undrawable::NoGlyph(_)) => self.fonts.ensure_covered(&drawn)?,
            _ => self.fonts.cover(&drawn)?,
        }
        Ok(drawn)
    }
}

/// The shade of each pixel of `character`, row by row, from 0 for background to [`SHADES`].
fn glyph_mask(character: char, style: FontStyle, size: PixelSize, fonts: &Fonts) -> Vec<u8> {
    let PixelSize { width, height } = size;
    if block_shade(character, 0, 0).is_some() {
        // Blocks are defined on an 8×8 grid. Each pixel takes the shade of the grid at its centre.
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
        // A font's vertical lines can stop just short of the character's edge, so the top and
        // bottom rows of pixels are copied from their neighbours.
        shades.copy_within(width..2 * width, 0);
        shades.copy_within((height - 2) * width..(height - 1) * width, (height - 1) * width);
    }
    shades
}

/// The shade of a block character at `x` and `y`, which count eighths of its width and height. It
/// is `None` for any other character.
fn block_shade(character: char, x: usize, y: usize) -> Option<u8> {
    /// The filled quarters of `▖` to `▟`: a bit for each, in reading order from the lowest bit.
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
