//! Paints a screen's characters in pixels, as a terminal would, with no seam between blocks or lines.

use std::collections::HashMap;

use anyhow::Result;
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Size};
use ratatui::style::{Color, Modifier};

use crate::output::picture::raster::blend;
use crate::output::picture::{Face, Fonts};
use crate::scene::{Colour, PixelSize, Rgb, Theme};
use crate::text;

/// The edges of letters have this many steps between their two colours. More would make a GIF larger,
/// and no easier to read.
const SHADES: u8 = 4;

pub struct Canvas {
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
    /// For each character that has been drawn, the shade of each of its pixels.
    stencils: HashMap<(char, Face), Vec<u8>>,
}

impl Canvas {
    pub fn columns_with_margins(size: Size) -> usize {
        usize::from(size.width) + 2
    }

    pub fn new(size: Size, width: usize, fonts: Fonts) -> Self {
        let across = width / Self::columns_with_margins(size);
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
            stencils: HashMap::new(),
        }
    }

    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    pub fn pixels(&self) -> &[Rgb] {
        &self.pixels
    }

    /// Brings the pixels to show `screen`. Returns whether any character differed.
    pub fn paint(&mut self, screen: &Buffer, theme: Theme) -> Result<bool> {
        let before = self.shown.take().filter(|shown| shown.1 == theme).map(|shown| shown.0);
        if before.is_none() {
            self.pixels.fill(Pen::usual(theme).ground);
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

    /// Returns how many columns the character takes.
    fn paint_character(&mut self, cell: &Cell, at: Position, theme: Theme) -> Result<u16> {
        let character = cell.symbol().chars().next().unwrap_or(' ');
        let columns = text::width(&character.to_string()).clamp(1, 2);
        let size = PixelSize { width: columns * self.cell.width, ..self.cell };
        let face = match cell.modifier {
            // Lines must keep one weight to meet.
            _ if ('─'..='▟').contains(&character) => Face::Regular,
            modifier if modifier.contains(Modifier::ITALIC) => Face::Slanted,
            modifier if modifier.contains(Modifier::BOLD) => Face::Bold,
            _ => Face::Regular,
        };
        if !self.stencils.contains_key(&(character, face)) {
            self.fonts.cover(&character.to_string())?;
            self.stencils.insert((character, face), stencil(character, face, size, &self.fonts));
        }
        let Pen { ink, ground } = Pen::of(cell, theme);
        let shades: [Rgb; SHADES as usize + 1] =
            std::array::from_fn(|shade| blend(ground, ink, shade as f32 / f32::from(SHADES)));
        let underline =
            cell.modifier.contains(Modifier::UNDERLINED).then_some(size.height * 9 / 10);
        let left = self.left + usize::from(at.x) * self.cell.width;
        let top = self.top + usize::from(at.y) * self.cell.height;
        for (y, line) in self.stencils[&(character, face)].chunks(size.width).enumerate() {
            let pixels = &mut self.pixels[(top + y) * self.width + left..][..size.width];
            for (pixel, &shade) in pixels.iter_mut().zip(line) {
                *pixel = if underline == Some(y) { ink } else { shades[usize::from(shade)] };
            }
        }
        Ok(columns as u16)
    }
}

fn stencil(character: char, face: Face, size: PixelSize, fonts: &Fonts) -> Vec<u8> {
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
    fonts.draw_in_box(character, face, size, |x, y, cover| {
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

/// The shade of a block element at `x` and `y`, in eighths, unless `character` is none.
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
struct Pen {
    ink: Rgb,
    ground: Rgb,
}

impl Pen {
    /// A terminal's own colours.
    fn usual(theme: Theme) -> Self {
        match theme {
            Theme::Dark => Self { ink: [0xd8; 3], ground: [0x12; 3] },
            Theme::Light => Self { ink: [0x1c; 3], ground: [0xff; 3] },
        }
    }

    fn of(cell: &Cell, theme: Theme) -> Self {
        let usual = Self::usual(theme);
        let ground = rgb(cell.bg).unwrap_or(usual.ground);
        let mut ink = rgb(cell.fg).unwrap_or(usual.ink);
        if cell.modifier.contains(Modifier::DIM) {
            ink = blend(ground, ink, 0.65);
        }
        if cell.modifier.contains(Modifier::REVERSED) {
            Self { ink: ground, ground: ink }
        } else {
            Self { ink, ground }
        }
    }
}

/// The colour as xterm would show it, unless it is the terminal's own.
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
