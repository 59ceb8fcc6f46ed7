//! Paints pieces as tiles of solid colour, in square pixels of one column by half a row.
//!
//! Two pixels make one character: `▄`, with the lower pixel as its foreground and the upper as its
//! background. Even the oldest console fonts have that character.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Position;

use crate::board::tiling::Window;
use crate::replay::Leg;
use crate::scene::{Ink, Palette, PixelRect, Scene, Spot, View};
use crate::tui::layout::Placement;
use crate::tui::ui::kit::color;

/// The pixels of a picture.
pub struct Canvas {
    placement: Placement,
    /// In reading order.
    pixels: Vec<Ink>,
}

impl Canvas {
    /// Draws everything in `scene` except its text.
    pub fn of(scene: &Scene, placement: Placement) -> Self {
        let pixels = vec![Ink::Backdrop; 2 * placement.area.area() as usize];
        let mut canvas = Self { placement, pixels };
        scene.shapes(placement.metrics, |rect, ink| canvas.fill(rect, ink));
        if !placement.has_room_for_glyphs() {
            // There is no room for glyphs, so show each marked square by its colour instead.
            let is_covered = |spot: &&Spot| scene.square(**spot).piece.is_some();
            let impossible = scene.impossible_defects().iter().filter(is_covered);
            let marked = scene.points().iter().chain(impossible);
            for &spot in marked.filter(|&&spot| Some(spot) != scene.defect()) {
                canvas.fill(placement.metrics.square(spot), Ink::Point);
            }
        }
        canvas
    }

    #[inline]
    fn fill(&mut self, rect: PixelRect, ink: Ink) {
        let width = usize::from(self.placement.area.width);
        for y in rect.y..rect.y + rect.height {
            self.pixels[y * width + rect.x..][..rect.width].fill(ink);
        }
    }

    /// Draws the frame that slides between two sub-boards, at the position given by `leg`. Only
    /// background pixels are painted, so the frame passes behind the pieces.
    pub fn add_moving_frame(&mut self, view: View, leg: Leg) {
        let extent = self.placement.metrics.extent(self.placement.size);
        let [width, height] = [extent.width, extent.height].map(|length| length as isize);
        let [from, to] = [leg.from, leg.to].map(|window| self.sides_of(window, view));
        let [left, top, right, bottom] = std::array::from_fn(|side| {
            (from[side] + (to[side] - from[side]) * leg.share).round() as isize
        });
        let across = (left..=right).flat_map(|x| [(x, top), (x, bottom)]);
        let down = (top..=bottom).flat_map(|y| [(left, y), (right, y)]);
        for (x, y) in across.chain(down) {
            if (0..width).contains(&x) && (0..height).contains(&y) {
                let pixel = &mut self.pixels[(y * width + x) as usize];
                if pixel.is_background() {
                    *pixel = Ink::Frame;
                }
            }
        }
    }

    /// Returns the pixel coordinates of the left, top, right and bottom sides of a frame around
    /// `window`. A side that is out of view is put just outside the picture.
    fn sides_of(&self, window: Window, view: View) -> [f64; 4] {
        let Placement { metrics, size, .. } = self.placement;
        let pixel = |line: u64, first: u64, squares: usize| {
            let cells = (i128::from(line) - i128::from(first)) as f64;
            let place = cells / 2f64.powi(view.block_level() as i32);
            place.clamp(-1.0, squares as f64 + 1.0) * metrics.pitch as f64
        };
        let x = |line| pixel(line, view.origin().col, size.cols);
        let y = |line| pixel(line, view.origin().row, size.rows);
        let Window { origin, height, width } = window;
        // Without gaps, the right and bottom sides lie on the squares just past the window.
        let beyond = metrics.overhang as f64;
        [
            x(origin.col),
            y(origin.row),
            x(origin.col + width) + beyond,
            y(origin.row + height) + beyond,
        ]
    }

    /// Returns the upper and lower pixels at `position`, which must be inside the picture.
    pub fn halves(&self, position: Position) -> [Ink; 2] {
        let area = self.placement.area;
        let width = usize::from(area.width);
        let upper = 2 * usize::from(position.y - area.y) * width + usize::from(position.x - area.x);
        [upper, upper + width].map(|index| self.pixels[index].on_screen(self.placement.has_gaps()))
    }

    /// Turns the pixels into characters.
    pub fn show(&self, palette: Palette, buffer: &mut Buffer) {
        let width = usize::from(self.placement.area.width);
        let area = self.placement.area.intersection(buffer.area);
        let has_gaps = self.placement.has_gaps();
        let colour_of = |&ink: &Ink| color(palette.colour(ink.on_screen(has_gaps)));
        for (y, two_rows) in (area.top()..area.bottom()).zip(self.pixels.chunks(2 * width)) {
            let (uppers, lowers) = two_rows.split_at(width);
            let start = buffer.index_of(area.x, y);
            let row = &mut buffer.content[start..start + usize::from(area.width)];
            let is_ruler_row = y == self.placement.ruler_y;
            let halves = uppers.iter().map(colour_of).zip(lowers.iter().map(colour_of));
            for (cell, (upper, lower)) in row.iter_mut().zip(halves) {
                if upper != lower {
                    *cell = const { Cell::new("▄") };
                    cell.fg = lower;
                } else if is_ruler_row {
                    // Leave the ruler visible except where a frame is drawn over it.
                    continue;
                } else {
                    // A space costs fewer bytes than a block, and shows no seam in any font.
                    *cell = Cell::EMPTY;
                }
                cell.bg = upper;
            }
        }
    }
}
