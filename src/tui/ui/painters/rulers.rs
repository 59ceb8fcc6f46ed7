//! Row and column numbers beside a board, which also point at the defect.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::Widget;

use crate::scene::{Scene, Spot};
use crate::text;
use crate::tui::layout::Placement;
use crate::tui::ui::kit::Look;

/// Numbers with more digits cannot be read at a glance, so they are never shown in full.
const MAX_DIGITS: usize = 6;

/// The row ruler, left of the picture, and the column ruler, below it. The column ruler goes in the
/// pane's border if there is no other room.
pub struct BoardRulers<'a> {
    pub look: Look,
    pub scene: &'a Scene,
    pub placement: Placement,
}

/// How the marks on both rulers are labelled.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Naming {
    InFull,
    /// Only the last two digits, which tell nearby cells apart and match the narration's numbers.
    LastDigits,
    /// No labels, because the last digits are useless when each square is a block of cells.
    Nothing,
}

impl Widget for BoardRulers<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        // The pointers take the column next to the picture's margin, and the border takes one.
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
        let digits = |place| self.look.settings.base.show(place).to_string().len();
        let fits = digits(last.row) <= room && digits(last.row.max(last.col)) <= MAX_DIGITS;
        match (fits, view.is_overview()) {
            (true, _) => Naming::InFull,
            (false, false) => Naming::LastDigits,
            (false, true) => Naming::Nothing,
        }
    }

    /// Returns the label of the row or column `place`.
    fn name(&self, naming: Naming, place: u64) -> String {
        let number = self.look.settings.base.show(place);
        match naming {
            Naming::InFull => number.to_string(),
            Naming::LastDigits if number < 1000 => number.to_string(),
            Naming::LastDigits => format!("…{:02}", number % 100),
            Naming::Nothing => String::new(),
        }
    }

    /// Whether the square that starts at `place` gets a mark, if marks are at least `pixels` apart.
    fn has_mark(&self, place: u64, pixels: usize) -> bool {
        let stride = pixels.div_ceil(self.placement.metrics.pitch).next_power_of_two();
        (place >> self.scene.view().block_level()).is_multiple_of(stride as u64)
    }

    fn render_rows(&self, naming: Naming, room: usize, buffer: &mut Buffer) {
        let view = self.scene.view();
        let defect = self.scene.defect();
        let pointer_x = self.placement.area.x - 1;
        // A row of characters is two pixels high. Space the marks further apart at pitches 1 and 3,
        // where the squares do not line up with those rows.
        let spacing = if matches!(self.placement.metrics.pitch, 1 | 3) { 4 } else { 2 };
        let line_of = |spot| self.placement.middle(spot).y;
        let mut write = |spot: Spot, style| {
            let name = self.name(naming, view.cell(spot).row);
            let width = text::width(&name);
            if width <= room {
                buffer.set_string(pointer_x - width as u16, line_of(spot), name, style);
            }
        };
        for spot in (0..view.size().rows).map(|row| Spot::new(row, 0)) {
            // Two rows may share a line, and the pointer must not appear beside another row's
            // number.
            let is_beside_pointer = defect.map(line_of) == Some(line_of(spot));
            if self.has_mark(view.cell(spot).row, spacing) && !is_beside_pointer {
                write(spot, self.look.muted());
            }
        }
        if let Some(defect) = defect {
            if !view.is_overview() {
                write(defect, self.look.alarm());
            }
            buffer.set_string(pointer_x, line_of(defect), "►", self.look.alarm());
        }
    }

    fn render_columns(&self, naming: Naming, pane: Rect, buffer: &mut Buffer) {
        let look = self.look;
        let view = self.scene.view();
        let Placement { area, metrics, ruler_y, .. } = self.placement;
        let count = view.size().cols;
        let defect = self.scene.defect();
        let place = |col| view.cell(Spot::new(0, col)).col;
        let widest = text::width(&self.name(naming, place(count - 1))).max(2);
        if naming != Naming::Nothing {
            buffer.set_string(area.x, ruler_y, " ".repeat(area.width.into()), look.muted());
        }
        // The pointer is left out if the number of the defect's column is written in its place.
        let mut pointer = defect.map(|defect| self.placement.middle(defect).x);
        for col in (0..count).filter(|&col| self.has_mark(place(col), widest + 1)) {
            let name = self.name(naming, place(col));
            let width = text::width(&name);
            let x = self.placement.middle(Spot::new(0, col)).x
                - (width.clamp(1, metrics.pitch) as u16 - 1) / 2;
            let columns = x..x + width as u16;
            let is_defects = !view.is_overview()
                && metrics.pitch > 1
                && defect.is_some_and(|defect| defect.col == col);
            // A number that touches the pointer would be read as the defect's column.
            let crowds_pointer =
                pointer.is_some_and(|pointer| (x - 1..=columns.end).contains(&pointer));
            if columns.end <= area.right().max(pane.right() - 2) && (is_defects || !crowds_pointer)
            {
                let style = if is_defects { look.alarm() } else { look.muted() };
                buffer.set_string(x, ruler_y, name, style);
                pointer = pointer.filter(|_| !is_defects);
            }
        }
        if let Some(x) = pointer {
            buffer.set_string(x, ruler_y, "▲", look.alarm());
        }
    }
}
