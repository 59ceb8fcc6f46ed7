//! The Call stack pane: each call's size, origin, hole and own `t`, beside the global counter.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect};
use ratatui::widgets::{self, Row, StatefulWidget, Table, TableState, Widget};

use crate::notation::Notation;
use crate::run::{Call, Moment, Replay};
use crate::text::{self, Phrase, Term};
use crate::tiling::{Cell, Order};
use crate::ui::kit::{Look, PaneBorder, Prose};

const COLUMN_COUNT: usize = 4;
const MAX_COLUMN_SPACING: usize = 3;
/// Up to this side, and from this width, there is room for brackets and for both sides of a size.
const MAX_SPACIOUS_SIDE: u64 = 64;
const MIN_SPACIOUS_WIDTH: u16 = 32;

pub struct StackPane<'a> {
    pub look: Look,
    pub replay: &'a Replay,
    /// Whether the bottom border gives the counts, because no other pane does.
    pub shows_counts: bool,
}

impl Widget for StackPane<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let moment = self.replay.moment();
        self.border(&moment, pane).render(pane, buffer);
        if moment.stack.is_empty() {
            let area = PaneBorder::text_area(pane);
            let said = self.look.say(Phrase::NoCallYet);
            Prose::new(area.width).with(&said, self.look.theme.plain()).render(area, buffer);
        } else {
            self.render_table(&moment, PaneBorder::inside(pane), buffer);
        }
    }
}

impl StackPane<'_> {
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
        if self.shows_counts {
            let counts =
                look.say_within(PaneBorder::footnote_room(pane), |notation| Phrase::Counts {
                    calls: notation.number(moment.calls_begun),
                    trominoes: notation.number(self.replay.step()),
                    depth: moment.stack.len() as u128,
                });
            border = border.footnote(counts);
        }
        border
    }

    fn render_table(&self, moment: &Moment, area: Rect, buffer: &mut Buffer) {
        let look = self.look;
        let header = [look.term(Term::Size), look.term(Term::At), look.term(Term::Hole), "t"];
        let hidden = hidden_calls(moment.stack.len(), usize::from(area.height) - 1);
        let numbered_count = moment.numbered_calls().len();
        let shown = moment.stack.iter().enumerate().filter(|(depth, _)| !hidden.contains(depth));
        let texts: Vec<_> = shown
            .map(|(depth, call)| self.columns(call, depth < numbered_count, area.width))
            .collect();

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
            rows.insert(hidden.start, Row::new([cell]).style(look.theme.muted()));
        }
        let mut innermost = TableState::new().with_selected(rows.len() - 1);
        let table = Table::new(rows, widths.map(|width| Constraint::Length(width as u16)))
            .header(Row::new(header).style(look.theme.muted()))
            .column_spacing(spacing as u16)
            .highlight_symbol(indent)
            .row_highlight_style(look.theme.highlight());
        StatefulWidget::render(table, area, buffer, &mut innermost);
    }

    fn columns(&self, call: &Call, has_number: bool, width: u16) -> [String; COLUMN_COUNT] {
        // Five numbers share what is left by a size, two commas and three spaces.
        let digits = (usize::from(width).saturating_sub("2^63,,   ".len()) / 5).max(4);
        let notation = Notation { base: self.look.settings.base, digits };
        let t = if has_number { notation.number(call.number) } else { "-".to_owned() };
        if self.replay.board().size.cols <= MAX_SPACIOUS_SIDE && width >= MIN_SPACIOUS_WIDTH {
            let size = Notation::dimensions(call.window.size());
            return [size, notation.cell(call.window.origin), notation.cell(call.hole), t];
        }
        let tight = |cell: Cell| {
            [cell.row, cell.col].map(|place| notation.number(notation.base.show(place))).join(",")
        };
        [Notation::length(call.window.width), tight(call.window.origin), tight(call.hole), t]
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
