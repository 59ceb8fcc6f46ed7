//! A pop-up menu over the panes.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::Rect;
use ratatui::text::Span;
use ratatui::widgets::{Cell, Clear, Row, StatefulWidget, Table, TableState, Widget};

use crate::text::{self, Term};
use crate::tui::app::Menu;
use crate::tui::ui::kit::{Look, PaneBorder};

const MENU_WIDTH: u16 = 66;

/// One row of a menu.
pub struct MenuEntry<'a> {
    pub number: usize,
    /// A short name, which is left out on a narrow screen.
    pub name: &'a str,
    pub words: &'a str,
}

/// Draws a pop-up menu, such as the list of slips or of a lesson's pages.
pub fn draw_menu(
    look: Look,
    title: Term,
    entries: &[MenuEntry],
    menu: Menu,
    body: Rect,
    buffer: &mut Buffer,
) {
    let pane = body.centered(Length(MENU_WIDTH), Length(entries.len() as u16 + 2));
    // Whole rows are cleared, so that the border cuts no wide character in half.
    Clear.render(Rect { x: body.x, width: body.width, ..pane }, buffer);
    let place = (entries.len() as u16 + 2 > pane.height)
        .then(|| format!("{}/{}", menu.selected + 1, entries.len()));
    PaneBorder::new(look, look.term(title)).status(place.unwrap_or_default()).render(pane, buffer);
    let widest =
        |width: fn(&MenuEntry) -> usize| entries.iter().map(width).max().unwrap_or(0) as u16;
    let name_width =
        if pane.width == MENU_WIDTH { widest(|entry| text::width(entry.name)) } else { 0 };
    let widths =
        [Length(widest(|entry| entry.number.to_string().len())), Length(name_width), Fill(1)];
    let rows = entries.iter().enumerate().map(|(index, entry)| {
        let style = if index == menu.selected { look.highlight() } else { look.plain() };
        let number_style = if index == menu.selected { style } else { look.key() };
        let number = Span::styled(entry.number.to_string(), number_style).into_right_aligned_line();
        Row::new([Cell::new(number), Cell::new(entry.name), Cell::new(entry.words)]).style(style)
    });
    let mut state = TableState::new().with_selected(menu.selected);
    let table = Table::new(rows, widths).highlight_symbol("►");
    StatefulWidget::render(table, PaneBorder::inside(pane), buffer, &mut state);
}
