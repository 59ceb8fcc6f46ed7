//! The caption that a script puts on the screen for a recording's viewers.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Text};
use ratatui::widgets::{Clear, Widget};

use crate::text;
use crate::tui::ui::kit::Look;

/// Draws a coloured band across the whole screen, with `words` centred in it. It fills the rows
/// that it is given, and grows upwards if the words need more.
pub fn draw_caption(look: Look, words: &str, area: Rect, buffer: &mut Buffer) {
    let rows = text::wrap(words, area.width.into());
    let row_count = (rows.len() as u16).min(area.bottom());
    let height = row_count.max(area.height);
    let band = Rect { y: area.bottom() - height, height, ..buffer.area };
    Clear.render(band, buffer);
    buffer.set_style(band, look.key().bold().reversed());
    let middle = Rect { y: band.y + (height - row_count) / 2, height: row_count, ..area };
    Text::from_iter(rows.into_iter().map(Line::from)).centered().render(middle, buffer);
}
