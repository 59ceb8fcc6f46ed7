//! A picture in square pixels of one column by half a row.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect};

use crate::scene::{Ink, Palette, Scene};
use crate::tui::layout::{Glide, Placement};
use crate::tui::ui::kit::color;

pub struct Canvas {
    pub area: Rect,
    pub palette: Palette,
    pixels: Vec<Ink>,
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
        // Most characters are like the one before, and colours take time to work out.
        let mut halves = [Ink::Backdrop; 2];
        let mut character = Cell::EMPTY;
        for (y, two_rows) in (self.area.y..).zip(self.pixels.chunks(2 * width)) {
            let (uppers, lowers) = two_rows.split_at(width);
            for (x, (&upper, &lower)) in (self.area.x..).zip(uppers.iter().zip(lowers)) {
                if halves != [upper, lower] {
                    halves = [upper, lower];
                    character = self.character(upper, lower);
                }
                if let Some(cell) = buffer.cell_mut((x, y)) {
                    cell.clone_from(&character);
                }
            }
        }
    }

    /// The backdrop is left in the terminal's own colour.
    #[inline]
    fn character(&self, upper: Ink, lower: Ink) -> Cell {
        // Two inks always make the same pen, whichever is on top, which saves changes of pen.
        let (mut cell, glyph, ground) = match upper.cmp(&lower) {
            // A space costs fewer bytes than a block, and shows no seam in any font.
            std::cmp::Ordering::Equal => (Cell::EMPTY, None, upper),
            std::cmp::Ordering::Less => (const { Cell::new("▄") }, Some(lower), upper),
            std::cmp::Ordering::Greater => (const { Cell::new("▀") }, Some(upper), lower),
        };
        if ground != Ink::Backdrop {
            cell.bg = color(self.palette.colour(ground));
        }
        if let Some(ink) = glyph {
            cell.fg = color(self.palette.colour(ink));
        }
        cell
    }
}
