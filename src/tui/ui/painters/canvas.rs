//! A picture in square pixels of one column by half a row.

use std::cmp::Ordering;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect};
use ratatui::style::Color;

use crate::scene::{Ink, Palette, Scene};
use crate::tui::layout::{Glide, Placement};
use crate::tui::ui::kit::color;

pub struct Canvas {
    pub area: Rect,
    pub palette: Palette,
    pixels: Vec<Ink>,
}

/// How two pixels are shown.
#[derive(Clone, Copy, Default)]
struct Character {
    inked_half: Option<Half>,
    ink: Color,
    ground: Color,
}

#[derive(Clone, Copy)]
enum Half {
    Upper,
    Lower,
}

impl Canvas {
    fn blank(area: Rect, palette: Palette) -> Self {
        Self { area, palette, pixels: vec![Ink::Backdrop; 2 * area.area() as usize] }
    }

    pub fn of(scene: &Scene, placement: Placement, palette: Palette) -> Self {
        let mut canvas = Self::blank(placement.area, palette);
        let width = usize::from(placement.area.width);
        scene.shapes(placement.metrics, |rect, ink| {
            for y in rect.y..rect.y + rect.height {
                canvas.pixels[y * width + rect.x..][..rect.width].fill(ink);
            }
        });
        canvas
    }

    /// `scene` as it lies at one moment of a glide, when its squares are not whole pixels.
    pub fn gliding(scene: &Scene, glide: Glide, placement: Placement, palette: Palette) -> Self {
        let mut canvas = Self::blank(placement.area, palette);
        let width = usize::from(placement.area.width);
        let view = scene.view();
        for (index, pixel) in canvas.pixels.iter_mut().enumerate() {
            if let Some(spot) = glide.spot_at(view, index % width, index / width) {
                *pixel = placement.metrics.shown(scene.square(spot).ink, view.in_phase(spot));
            }
        }
        canvas
    }

    /// The upper and the lower pixel of the character at `position`, which may be outside.
    pub fn halves(&self, position: Position) -> [Ink; 2] {
        if !self.area.contains(position) {
            return [Ink::Backdrop; 2];
        }
        let index = self.index_of(position);
        [self.pixels[index], self.pixels[index + usize::from(self.area.width)]]
    }

    /// Gives both pixels of the character at `position` one ink.
    pub fn fill(&mut self, position: Position, ink: Ink) {
        if self.area.contains(position) {
            let index = self.index_of(position);
            self.pixels[index] = ink;
            self.pixels[index + usize::from(self.area.width)] = ink;
        }
    }

    fn index_of(&self, position: Position) -> usize {
        let row = usize::from(position.y - self.area.y);
        2 * row * usize::from(self.area.width) + usize::from(position.x - self.area.x)
    }

    pub fn show(&self, buffer: &mut Buffer) {
        let width = usize::from(self.area.width);
        let area = self.area.intersection(buffer.area);
        for (y, two_rows) in (area.top()..area.bottom()).zip(self.pixels.chunks(2 * width.max(1))) {
            let (uppers, lowers) = two_rows.split_at(width);
            let start = buffer.index_of(area.x, y);
            let row = &mut buffer.content[start..start + usize::from(area.width)];
            // Most characters are like the one before, and colours take time to work out.
            let mut before = None;
            let mut character = Character::default();
            for (cell, (&upper, &lower)) in row.iter_mut().zip(uppers.iter().zip(lowers)) {
                if before.replace([upper, lower]) != Some([upper, lower]) {
                    character = self.character(upper, lower);
                }
                *cell = match character.inked_half {
                    None => Cell::EMPTY,
                    Some(Half::Lower) => const { Cell::new("▄") },
                    Some(Half::Upper) => const { Cell::new("▀") },
                };
                (cell.fg, cell.bg) = (character.ink, character.ground);
            }
        }
    }

    /// The backdrop is left in the terminal's own colour.
    #[inline]
    fn character(&self, upper: Ink, lower: Ink) -> Character {
        let colour =
            |ink| if ink == Ink::Backdrop { Color::Reset } else { color(self.palette.colour(ink)) };
        // Two inks always make the same pen, whichever is on top, which saves changes of pen.
        let (inked_half, ink, ground) = match upper.cmp(&lower) {
            // A space costs fewer bytes than a block, and shows no seam in any font.
            Ordering::Equal => (None, Ink::Backdrop, upper),
            Ordering::Less => (Some(Half::Lower), lower, upper),
            Ordering::Greater => (Some(Half::Upper), upper, lower),
        };
        Character { inked_half, ink: colour(ink), ground: colour(ground) }
    }
}
