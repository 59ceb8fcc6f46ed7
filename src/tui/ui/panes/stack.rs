//! The Call stack pane: a row for each call in progress, beside the global counter.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::widgets::{Cell, Row, StatefulWidget, Table, TableState, Widget};

use super::title::quadrant_arrow;
use crate::board::tiling::{Order, Quadrant};
use crate::replay::{Call, Moment, Replay, Source};
use crate::text::notation::Notation;
use crate::text::{self, Phrase, Term};
use crate::tui::ui::kit::{Look, PaneBorder, draw_paragraph};

const MAX_COLUMN_SPACING: usize = 3;
const MIN_NAME_WIDTH: usize = 2;
/// A `t` with more digits than this is shown as an offset from the counter, if it is close to it.
const MAX_T_DIGITS: usize = 9;
const MAX_DISTANCE_FROM_COUNTER: u128 = 9999;

/// The pane that shows the call stack at the replay's current position.
pub struct StackPane<'a> {
    pub look: Look,
    pub replay: &'a Replay,
}

/// The set of columns that describes each call.
#[derive(Clone, Copy)]
enum Columns<'a> {
    /// The program's own variables.
    Variables(&'a dyn Source),
    /// The sub-board and its hole, as in the outline listing.
    Places,
    /// For boards too large for coordinates: the call's quadrant, and the hole's place within it.
    Path,
}

impl Widget for StackPane<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let look = self.look;
        let moment = self.replay.moment();
        let mut border = PaneBorder::new(look, look.term(Term::CallStack));
        // The counter belongs to the code, which runs in depth order.
        if let Some(name) = self.counter().filter(|_| self.replay.order() == Order::Depth) {
            let counter = look.say_within(border.status_room(pane), |notation| Phrase::Counter {
                name: name.to_owned(),
                count: notation.number(moment.counter),
            });
            border = border.status(counter);
        }
        border.render(pane, buffer);
        if moment.stack.is_empty() {
            let reason = look.say(Phrase::NoCallYet);
            draw_paragraph(&reason, look.plain(), PaneBorder::text_area(pane), buffer);
        } else {
            self.render_table(&moment, PaneBorder::inside(pane), buffer);
        }
    }
}

impl StackPane<'_> {
    /// Returns the height with a row for each depth, plus the heading and the border.
    pub fn full_height(depths: u16) -> u16 {
        depths + 3
    }

    /// The name of the program's counter, if it has one that is known.
    fn counter(&self) -> Option<&'static str> {
        self.replay.run().source()?.counter(self.look.settings.listing)
    }

    /// Whether to add a column for `t`, the number of each call's tromino. A traced program has its
    /// own variables instead.
    fn has_t(&self) -> bool {
        self.counter().is_some() || !self.replay.has_lines()
    }

    /// Chooses the columns: full coordinates if they fit `width` for every call on this board, and
    /// otherwise the path of quadrants.
    fn columns(&self, width: u16) -> Columns<'_> {
        let digits = self.replay.board().size().longer_side().to_string().len();
        let source = self.replay.run().source();
        let (columns, needed) = match source
            .filter(|source| !source.variables(self.look.settings.listing).is_empty())
        {
            // Six coordinates or sizes, a `t` of twice their digits, and the gaps between.
            Some(source) => (Columns::Variables(source), 8 * digits + 6),
            // Six numbers and a `t` of twice their digits, plus the gaps, brackets and commas.
            None => (Columns::Places, 8 * digits + 13),
        };
        if needed <= width.into() { columns } else { Columns::Path }
    }

    /// Returns the column headings. Long names are cut to one common limit, so that all fit
    /// `width`.
    fn header(&self, columns: Columns, width: u16) -> Vec<String> {
        let mut names = match columns {
            Columns::Variables(source) => source.variables(self.look.settings.listing),
            Columns::Places | Columns::Path => [Term::Size, Term::At, Term::Hole]
                .map(|term| self.look.term(term).to_owned())
                .into(),
        };
        names.extend(self.has_t().then(|| "t".to_owned()));
        let within =
            |limit| names.iter().map(|name| text::shortened(name, limit)).collect::<Vec<_>>();
        let mut choices = (MIN_NAME_WIDTH..=width.into()).rev().map(within);
        choices
            .find(|headings| text::width(&headings.join(" ")) <= width.into())
            .unwrap_or_else(|| within(MIN_NAME_WIDTH))
    }

    fn render_table(&self, moment: &Moment, area: Rect, buffer: &mut Buffer) {
        let look = self.look;
        let columns = self.columns(area.width);
        let header = self.header(columns, area.width);
        let hidden =
            hidden_calls(moment.stack.len(), usize::from(area.height).saturating_sub(1).max(1));
        let shown = (0..moment.stack.len()).filter(|depth| !hidden.contains(depth));
        let texts: Vec<_> = shown.map(|depth| self.row(columns, moment, depth)).collect();

        let width_of = |column: usize| {
            texts
                .iter()
                .map(|row| text::width(&row[column]))
                .fold(text::width(&header[column]), usize::max)
        };
        let widths: Vec<_> = (0..header.len()).map(width_of).collect();
        // Spare width is used first for gaps between the columns, and then for an indent.
        let gaps = header.len() - 1;
        let spare = usize::from(area.width).saturating_sub(widths.iter().sum());
        let spacing = (spare.saturating_sub(1) / gaps).clamp(1, MAX_COLUMN_SPACING);
        let indent = if spare > gaps { " " } else { "" };

        let mut rows: Vec<_> = texts.into_iter().map(Row::new).collect();
        if hidden.start > 0 {
            let more = Cell::new(look.say(Phrase::MoreCalls { count: hidden.len() }))
                .column_span(header.len() as u16);
            rows.insert(hidden.start, Row::new([more]).style(look.muted()));
        }
        let mut innermost = TableState::new().with_selected(rows.len() - 1);
        let table = Table::new(rows, widths.iter().map(|&width| Constraint::Length(width as u16)))
            .header(Row::new(header).style(look.muted()))
            .column_spacing(spacing as u16)
            .highlight_symbol(indent)
            .row_highlight_style(look.highlight());
        StatefulWidget::render(table, area, buffer, &mut innermost);
    }

    /// The cells of the row for the call at `depth`.
    fn row(&self, columns: Columns, moment: &Moment, depth: usize) -> Vec<String> {
        let notation = self.look.full_notation();
        let call = &moment.stack[depth];
        // A call that has only just begun has set neither of its local variables.
        let has_begun = depth < moment.numbered_calls().len();
        let mut row = match columns {
            Columns::Variables(source) => source.values(call, has_begun, notation),
            Columns::Places => {
                vec![
                    Notation::dimensions(call.window.size()),
                    notation.cell(call.window.origin),
                    notation.cell(call.hole),
                ]
            }
            Columns::Path => self.path_row(call, moment.stack[..depth].last()),
        };
        let t = if has_begun { self.t_text(call.t, moment.counter) } else { "-".to_owned() };
        row.extend(self.has_t().then_some(t));
        row
    }

    /// The cells for [`Columns::Path`]: the size, the quadrant within `caller`, and the hole.
    fn path_row(&self, call: &Call, caller: Option<&Call>) -> Vec<String> {
        let look = self.look;
        let place = caller.map(|caller| quadrant_arrow(call.quadrant_in(caller)));
        let hole = if call.hole == self.replay.board().defect() {
            look.term(Term::HintDefect).to_owned()
        } else if call.window.size().longer_side() == 1 {
            "+0,+0".to_owned()
        } else {
            // Any other hole was made by a tromino at a larger centre, so it is in a corner.
            let corner = quadrant_arrow(Quadrant::about(call.window.middle(), call.hole));
            format!("{corner} {}", look.term(Term::Corner))
        };
        vec![Notation::dimensions_in_short(call.window.size()), String::from_iter(place), hole]
    }

    /// Formats `t`. A long one is written relative to the counter if it is near, and else as
    /// `1.23e30`.
    fn t_text(&self, t: u128, counter: u128) -> String {
        let name = self.counter().unwrap_or_default();
        match counter.checked_sub(t) {
            _ if t.to_string().len() <= MAX_T_DIGITS => t.to_string(),
            Some(0) => name.to_owned(),
            Some(behind @ ..=MAX_DISTANCE_FROM_COUNTER) => format!("{name}−{behind}"),
            _ => format!("{:.2e}", t as f64),
        }
    }
}

/// Returns the depths of the calls that do not fit in `rows`. The innermost calls are kept. With
/// four rows or more, the outermost is kept too, above a row that counts the hidden calls.
fn hidden_calls(calls: usize, rows: usize) -> Range<usize> {
    match rows {
        _ if calls <= rows => 0..0,
        4.. => 1..calls - (rows - 2),
        _ => 0..calls - rows,
    }
}
