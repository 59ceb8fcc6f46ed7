//! The Call stack pane: each call's size, origin, hole and own `t`, beside the global counter.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::widgets::{self, Row, StatefulWidget, Table, TableState, Widget};

use super::legend::quadrant_arrow;
use crate::notation::Notation;
use crate::run::{Call, Moment, Replay};
use crate::text::{self, Phrase, Term};
use crate::tiling::{Order, Window};
use crate::ui::kit::{Look, PaneBorder, Prose};

const COLUMN_COUNT: usize = 4;
const MAX_COLUMN_SPACING: usize = 3;
/// A row with sizes, origins and holes in full takes this many columns, and the side's digits
/// this many times.
const PLAIN_ROW_WIDTH: usize = 13;
const NUMBERS_IN_PLAIN_ROW: usize = 8;
/// A `t` with more digits than this is given by how far it is behind the counter.
const MAX_T_DIGITS: usize = 9;

pub struct StackPane<'a> {
    pub look: Look,
    pub replay: &'a Replay,
}

impl Widget for StackPane<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let moment = self.replay.moment();
        self.border(&moment, pane).render(pane, buffer);
        if moment.stack.is_empty() {
            let area = PaneBorder::text_area(pane);
            let said = self.look.say(Phrase::NoCallYet);
            Prose::new(area.width).with(&said, self.look.styles.plain()).render(area, buffer);
        } else {
            self.render_table(&moment, PaneBorder::inside(pane), buffer);
        }
    }
}

impl StackPane<'_> {
    /// A row for each depth, with the heading and the border.
    pub fn full_height(depths: u16) -> u16 {
        depths + 3
    }

    fn border(&self, moment: &Moment, pane: Rect) -> PaneBorder<'static> {
        let look = self.look;
        let mut border = PaneBorder::new(look, look.term(Term::CallStack));
        // The counter belongs to the code, which runs in depth order.
        if self.replay.order() == Order::Depth {
            let counter = look.say_within(border.status_room(pane), |notation| Phrase::Counter {
                count: notation.number(moment.counter),
            });
            border = border.status(counter);
        }
        border
    }

    fn render_table(&self, moment: &Moment, area: Rect, buffer: &mut Buffer) {
        let look = self.look;
        let header = [look.term(Term::Size), look.term(Term::At), look.term(Term::Hole), "t"];
        let hidden = hidden_calls(moment.stack.len(), usize::from(area.height) - 1);
        let numbered_count = moment.numbered_calls().len();
        let shown = moment.stack.iter().enumerate().filter(|(depth, _)| !hidden.contains(depth));
        let is_plain = self.has_room_for_coordinates(area.width);
        let columns = |(depth, call): (usize, &Call)| {
            let t = if depth < numbered_count {
                t_text(call.number, moment.counter)
            } else {
                "-".to_owned()
            };
            let caller = moment.stack[..depth].last();
            if is_plain {
                self.plain_columns(call, t)
            } else {
                self.relative_columns(call, caller, t)
            }
        };
        let texts: Vec<_> = shown.map(columns).collect();

        let widths: [usize; COLUMN_COUNT] = std::array::from_fn(|column| {
            let cells = texts.iter().map(|row| row[column].as_str()).chain([header[column]]);
            cells.map(text::width).max().unwrap_or(0)
        });
        // Spare columns go first between the table's columns, and then before them.
        let gaps = COLUMN_COUNT - 1;
        let spare = usize::from(area.width).saturating_sub(widths.iter().sum());
        let spacing = (spare.saturating_sub(1) / gaps).clamp(1, MAX_COLUMN_SPACING);
        let indent = if spare > gaps { " " } else { "" };

        let mut rows: Vec<_> = texts.into_iter().map(Row::new).collect();
        if hidden.start > 0 {
            let more = look.say(Phrase::MoreCalls { count: hidden.len() });
            let cell = widgets::Cell::new(more).column_span(COLUMN_COUNT as u16);
            rows.insert(hidden.start, Row::new([cell]).style(look.styles.muted()));
        }
        let mut innermost = TableState::new().with_selected(rows.len() - 1);
        let table = Table::new(rows, widths.map(|width| Constraint::Length(width as u16)))
            .header(Row::new(header).style(look.styles.muted()))
            .column_spacing(spacing as u16)
            .highlight_symbol(indent)
            .row_highlight_style(look.styles.highlight());
        StatefulWidget::render(table, area, buffer, &mut innermost);
    }

    /// Whether the board's coordinates are short enough for a pane of `width`.
    fn has_room_for_coordinates(&self, width: u16) -> bool {
        let digits = self.replay.board().size.cols.to_string().len();
        PLAIN_ROW_WIDTH + NUMBERS_IN_PLAIN_ROW * digits <= width.into()
    }

    fn plain_columns(&self, call: &Call, t: String) -> [String; COLUMN_COUNT] {
        let notation = self.look.full_notation();
        [
            Notation::dimensions(call.window.size()),
            notation.cell(call.window.origin),
            notation.cell(call.hole),
            t,
        ]
    }

    /// On a huge board, a call is placed by its quadrant, and its hole within its own sub-board.
    fn relative_columns(
        &self,
        call: &Call,
        caller: Option<&Call>,
        t: String,
    ) -> [String; COLUMN_COUNT] {
        let look = self.look;
        let arrow =
            |outer: Window, inner| outer.quadrants_towards(inner).next().map(quadrant_arrow);
        let place = caller.and_then(|caller| arrow(caller.window, call.window));
        let hole = match arrow(call.window, Window::square(call.hole, 1)) {
            _ if call.hole == self.replay.board().defect => look.term(Term::HintDefect).to_owned(),
            // Any other hole was made by a tromino at a larger centre, so it is in a corner.
            Some(corner) => format!("{corner} {}", look.term(Term::Corner)),
            None => "+0,+0".to_owned(),
        };
        [Notation::length(call.window.width), String::from_iter(place), hole, t]
    }
}

/// A call's own number. A long one is given by its distance from the counter, or else roughly.
fn t_text(number: u128, counter: u128) -> String {
    let is_short = |number: u128| number.to_string().len() <= MAX_T_DIGITS;
    match counter.checked_sub(number) {
        _ if is_short(number) => number.to_string(),
        Some(0) => "count".to_owned(),
        Some(behind) if behind < 10_000 => format!("count−{behind}"),
        _ => format!("{:.2e}", number as f64),
    }
}

/// The depths of the calls that have no room in `rows`. The innermost calls matter most. With
/// rows to spare, the outermost is kept too, above a row that counts those left out.
fn hidden_calls(calls: usize, rows: usize) -> Range<usize> {
    match rows {
        _ if calls <= rows => 0..0,
        4.. => 1..calls - (rows - 2),
        _ => 0..calls - rows,
    }
}
