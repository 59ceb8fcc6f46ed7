//! Row and column numbers beside a board, with pointers at the defect's.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use crate::layout::Placement;
use crate::notation::Notation;
use crate::scene::{Scene, Spot};
use crate::tiling::Cell;
use crate::ui::kit::Look;

/// The most columns for a mark. In a close view, a row's number gets more if there is room.
const MAX_MARK_WIDTH: usize = 6;
const MAX_CLOSE_ROW_WIDTH: usize = 11;

/// The columns' ruler is below the picture, in the pane's border when there is no other room.
pub struct BoardRulers<'a> {
    pub look: Look,
    pub scene: &'a Scene,
    pub placement: Placement,
}

impl Widget for BoardRulers<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        self.render_rows(pane, buffer);
        self.render_columns(pane, buffer);
    }
}

impl BoardRulers<'_> {
    fn starts_at_corner(&self) -> bool {
        self.scene.view().origin() == Cell::default()
    }

    fn name(&self, place: u64, room: usize) -> String {
        abbreviate(self.look.settings.base.show(place), room, self.starts_at_corner())
    }

    fn render_rows(&self, pane: Rect, buffer: &mut Buffer) {
        let theme = self.look.theme;
        let view = self.scene.view();
        let pitch = self.placement.metrics.pitch;
        let defect = self.scene.defect();
        let pointer_x = self.placement.area.x - 1;
        let max_width = if self.starts_at_corner() { MAX_MARK_WIDTH } else { MAX_CLOSE_ROW_WIDTH };
        let room = usize::from(pointer_x - pane.x - 1).min(max_width);
        for row in (0..view.size().rows).step_by(stride(if pitch > 2 { 3 } else { 4 }, pitch)) {
            let spot = Spot::new(row, 0);
            let name = self.name(view.cell(spot).row, room);
            let is_defects = !view.is_overview() && defect.is_some_and(|defect| defect.row == row);
            let style = if is_defects { theme.alarm() } else { theme.muted() };
            let x = pointer_x - name.chars().count() as u16;
            buffer.set_string(x, self.placement.middle(spot).y, name, style);
        }
        if let Some(defect) = defect {
            buffer.set_string(pointer_x, self.placement.middle(defect).y, "►", theme.alarm());
        }
    }

    fn render_columns(&self, pane: Rect, buffer: &mut Buffer) {
        let theme = self.look.theme;
        let view = self.scene.view();
        let area = self.placement.area;
        let pitch = self.placement.metrics.pitch;
        let defect = self.scene.defect();
        let last_col = view.cell(Spot::new(0, view.size().cols - 1)).col;
        let widest = self.look.settings.base.show(last_col).to_string().len().min(MAX_MARK_WIDTH);
        // The pointer is needed only until the defect's own number has been written in its place.
        let mut pointer = defect.map(|defect| self.placement.middle(defect).x);
        buffer.set_string(area.x, area.bottom(), " ".repeat(area.width.into()), theme.muted());
        for col in (0..view.size().cols).step_by(stride((widest + 1).max(3), pitch)) {
            let spot = Spot::new(0, col);
            let name = self.name(view.cell(spot).col, widest);
            let width = name.chars().count() as u16;
            let x = self.placement.middle(spot).x - width.min(pitch as u16).saturating_sub(1) / 2;
            let is_defects =
                !view.is_overview() && pitch > 2 && defect.is_some_and(|defect| defect.col == col);
            let hides_pointer = pointer.is_some_and(|pointer| (x..x + width).contains(&pointer));
            if x + width >= pane.right() {
                break;
            } else if is_defects {
                buffer.set_string(x, area.bottom(), name, theme.alarm());
                pointer = None;
            } else if !hides_pointer {
                buffer.set_string(x, area.bottom(), name, theme.muted());
            }
        }
        if let Some(x) = pointer {
            buffer.set_string(x, area.bottom(), "▲", theme.alarm());
        }
    }
}

/// The least power of two of squares that spans `pixels`.
fn stride(pixels: usize, pitch: usize) -> usize {
    pixels.div_ceil(pitch).next_power_of_two()
}

/// `number` in at most `room` characters, or nothing. Across a whole board its magnitude is what
/// tells; in a close view it is the last digits.
fn abbreviate(number: u64, room: usize, by_magnitude: bool) -> String {
    let digits = number.to_string();
    let short = match (digits.len() <= room, by_magnitude) {
        (true, _) => digits,
        (false, true) if room >= 6 => format!("{:.1e}", number as f64),
        (false, true) => {
            // One digit would give neighbouring marks the same name, so only near ones get it.
            let rough = format!("{:.0e}", number as f64);
            let is_near =
                rough.parse().is_ok_and(|rough: f64| (rough / number as f64 - 1.0).abs() < 0.03);
            if is_near { rough } else { String::new() }
        }
        (false, false) if room >= 9 => {
            Notation { base: Default::default(), digits: room }.number(number)
        }
        (false, false) => format!("…{}", &digits[digits.len() + 1 - room.max(2)..]),
    };
    if short.chars().count() <= room { short } else { String::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_narrow_ruler_gives_no_two_marks_one_name() {
        let names = [512, 1024, 1536, 2048, 2560, 3072].map(|mark| abbreviate(mark, 3, true));
        assert_eq!(names, ["512", "1e3", "", "2e3", "", "3e3"]);
    }
}
