//! Row and column numbers beside a board. They also point at the defect, and where the picture has
//! no gutter for a frame, they mark the rows and columns of the current sub-board.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::Widget;

use crate::scene::{Ink, Scene, Spot};
use crate::text::notation::Base;
use crate::tui::layout::Placement;
use crate::tui::ui::kit::Look;

/// Longer numbers than this say nothing at a glance, however much room there is.
const MAX_DIGITS: usize = 6;
/// Fractions part a ruler into this many, which three characters can name.
const FRACTION_PARTS: usize = 8;

/// The columns' ruler is below the picture, in the pane's border when there is no other room.
pub struct BoardRulers<'a> {
    pub look: Look,
    pub scene: &'a Scene,
    pub placement: Placement,
}

/// What the marks on both rulers say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Naming {
    /// The row or column on the board.
    Absolute,
    /// How many cells it is from the corner of the view, which the pane's title names.
    Offset,
    /// How far it is through the view.
    Fraction,
}

impl Naming {
    /// The name of the square at `index` of `count`, whose first cell is at `place` on the board.
    fn name(self, index: usize, count: usize, place: u64, base: Base) -> String {
        match self {
            Self::Absolute => base.show(place).to_string(),
            Self::Offset => format!("+{index}"),
            Self::Fraction if index == 0 => "0".to_owned(),
            Self::Fraction => {
                let twos = index.trailing_zeros().min(count.trailing_zeros());
                format!("{}/{}", index >> twos, count >> twos)
            }
        }
    }
}

impl Widget for BoardRulers<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        // The pointers take the column next to the picture, and the border takes one.
        let room = usize::from(self.placement.area.x - pane.x).saturating_sub(2);
        let naming = self.naming(room);
        self.render_rows(naming, room, buffer);
        self.render_columns(naming, pane, buffer);
    }
}

impl BoardRulers<'_> {
    fn naming(&self, room: usize) -> Naming {
        let view = self.scene.view();
        let last = view.cell(Spot::new(view.size().rows - 1, view.size().cols - 1));
        let digits = self.look.settings.base.show(last.row.max(last.col)).to_string().len();
        match (digits <= room.min(MAX_DIGITS), view.is_overview()) {
            (true, _) => Naming::Absolute,
            (false, false) => Naming::Offset,
            (false, true) => Naming::Fraction,
        }
    }

    /// The squares from one mark to the next: a power of two that spans at least `pixels`.
    fn stride(&self, naming: Naming, pixels: usize, count: usize) -> usize {
        let least = if naming == Naming::Fraction { count / FRACTION_PARTS } else { 1 };
        pixels.div_ceil(self.placement.metrics.pitch).max(least).next_power_of_two()
    }

    /// The first and last squares of the sub-board that the rulers must mark, if there is one.
    fn marked(&self) -> Option<[Spot; 2]> {
        let size = self.scene.size();
        let whole = [Spot::new(0, 0), Spot::new(size.rows - 1, size.cols - 1)];
        self.scene
            .framed_corners()
            .filter(|&corners| self.placement.metrics.gutter == 0 && corners != whole)
    }

    fn style(&self, is_defects: bool) -> Style {
        let is_exact = is_defects && !self.scene.view().is_overview();
        if is_exact { self.look.styles.alarm() } else { self.look.styles.muted() }
    }

    fn render_rows(&self, naming: Naming, room: usize, buffer: &mut Buffer) {
        let view = self.scene.view();
        let count = view.size().rows;
        let defect = self.scene.defect();
        let pointer_x = self.placement.area.x - 1;
        // A row of characters is two pixels. Marks are further apart where rows are thinner.
        let spacing = if self.placement.metrics.pitch > 1 { 2 } else { 4 };
        for row in (0..count).step_by(self.stride(naming, spacing, count)) {
            let spot = Spot::new(row, 0);
            let name = naming.name(row, count, view.cell(spot).row, self.look.settings.base);
            if name.len() <= room {
                let style = self.style(defect.is_some_and(|defect| defect.row == row));
                buffer.set_string(
                    pointer_x - name.len() as u16,
                    self.placement.middle(spot).y,
                    name,
                    style,
                );
            }
        }
        if let Some([first, last]) = self.marked() {
            for y in self.placement.middle(first).y..=self.placement.middle(last).y {
                buffer.set_string(pointer_x, y, "▌", self.look.styles.sample(Ink::Frame));
            }
        }
        if let Some(defect) = defect {
            buffer.set_string(
                pointer_x,
                self.placement.middle(defect).y,
                "►",
                self.look.styles.alarm(),
            );
        }
    }

    fn render_columns(&self, naming: Naming, pane: Rect, buffer: &mut Buffer) {
        let styles = self.look.styles;
        let view = self.scene.view();
        let Placement { area, metrics, .. } = self.placement;
        let count = view.size().cols;
        let defect = self.scene.defect();
        let name = |col| {
            naming.name(col, count, view.cell(Spot::new(0, col)).col, self.look.settings.base)
        };
        let widest =
            if naming == Naming::Fraction { "1/8".len() } else { name(count - 1).len().max(2) };

        buffer.set_string(area.x, area.bottom(), " ".repeat(area.width.into()), styles.muted());
        // The pointer is needed only until the defect's own number has been written in its place.
        let mut pointer = defect.map(|defect| self.placement.middle(defect).x);
        for col in (0..count).step_by(self.stride(naming, widest + 1, count)) {
            let name = name(col);
            let x = self.placement.middle(Spot::new(0, col)).x
                - (name.len().min(metrics.pitch) as u16 - 1) / 2;
            let columns = x..x + name.len() as u16;
            let is_defects = !view.is_overview()
                && metrics.pitch > 1
                && defect.is_some_and(|defect| defect.col == col);
            let crowds_pointer = pointer.is_some_and(|pointer| columns.contains(&pointer));
            if columns.end < pane.right() && (is_defects || !crowds_pointer) {
                buffer.set_string(x, area.bottom(), name, self.style(is_defects));
                pointer = pointer.filter(|_| !is_defects);
            }
        }
        if let Some(x) = pointer {
            buffer.set_string(x, area.bottom(), "▲", styles.alarm());
        }
        if let Some(corners) = self.marked() {
            // The band runs behind whatever is written there.
            let columns = self.columns_of(corners);
            buffer.set_style(
                Rect::new(columns.start, area.bottom(), columns.len() as u16, 1),
                styles.on(Ink::Frame),
            );
        }
    }

    fn columns_of(&self, [first, last]: [Spot; 2]) -> Range<u16> {
        let start_of = |spot| self.placement.area.x + self.placement.metrics.square(spot).x as u16;
        start_of(first)..start_of(last.right())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fractions_are_in_lowest_terms() {
        let names = [0, 4, 8, 16, 28].map(|index| Naming::Fraction.name(index, 32, 0, Base::Zero));
        assert_eq!(names, ["0", "1/8", "1/4", "1/2", "7/8"]);
    }
}
