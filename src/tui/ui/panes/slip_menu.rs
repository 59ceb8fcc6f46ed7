//! The menu of classic mistakes, which lies over the explorer's panes.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Rect;
use ratatui::text::Span;
use ratatui::widgets::{Cell, Clear, Row, StatefulWidget, Table, TableState, Widget};

use crate::replay::program::Slip;
use crate::text::Term;
use crate::tui::app::SlipMenu;
use crate::tui::ui::kit::{Look, PaneBorder};

const WIDTH: u16 = 66;
const NAME_WIDTH: u16 = 17;

pub struct SlipMenuPane {
    pub look: Look,
    pub menu: SlipMenu,
}

impl Widget for SlipMenuPane {
    fn render(self, body: Rect, buffer: &mut Buffer) {
        let Self { look, menu } = self;
        let entries = SlipMenu::entries();
        let pane = body.centered(Length(WIDTH), Length(entries.len() as u16 + 2));
        // Whole rows are cleared, so that the border cuts no wide character in half.
        Clear.render(Rect { x: body.x, width: body.width, ..pane }, buffer);
        PaneBorder::new(look, look.term(Term::WhatIf)).render(pane, buffer);
        let has_room_for_names = pane.width == WIDTH;
        let rows = entries.iter().enumerate().map(|(index, entry)| {
            let style =
                if index == menu.selected { look.styles.highlight() } else { look.styles.plain() };
            let number_style = if index == menu.selected { style } else { look.styles.key() };
            Row::new([
                Cell::new(Span::styled(index.to_string(), number_style)),
                Cell::new(entry.map_or("", Slip::name)),
                Cell::new(look.term(entry.map_or(Term::NoSlip, Slip::summary))),
            ])
            .style(style)
        });
        let widths = [Length(1), Length(if has_room_for_names { NAME_WIDTH } else { 0 }), Fill(1)];
        let mut state = TableState::new().with_selected(menu.selected);
        StatefulWidget::render(
            Table::new(rows, widths).highlight_symbol("►"),
            PaneBorder::inside(pane),
            buffer,
            &mut state,
        );
    }
}
