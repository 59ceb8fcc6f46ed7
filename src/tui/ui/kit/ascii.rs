//! ASCII stand-ins for every symbol that the screen uses.
//!
//! Those symbols have ambiguous width, and take two cells in some CJK terminals. They are replaced
//! after drawing, so no pane and no label can be forgotten. Chinese text is always wide, and stays.

use ratatui::buffer::Buffer;

use crate::text;

pub fn convert(buffer: &mut Buffer) {
    for cell in &mut buffer.content {
        if !cell.symbol().is_ascii() && text::width(cell.symbol()) < 2 {
            cell.set_char(cell.symbol().chars().next().map_or(' ', stand_in));
        }
    }
}

fn stand_in(symbol: char) -> char {
    match symbol {
        '─' | '−' => '-',
        '│' => '|',
        '━' | '═' => '=',
        '┃' | '║' => 'H',
        '▒' => '*',
        '┄' | '·' | '○' => '.',
        '┆' | '░' => ':',
        '\u{2500}'..='\u{257F}' => '+',
        '█' | '●' | '■' => '#',
        '◆' => '@',
        '•' => '*',
        '×' => 'x',
        'ø' => '/',
        '…' => '~',
        '←' => '<',
        '↑' | '▲' => '^',
        // These are the quadrants' numbers in the `corners` format.
        '↖' => '1',
        '↗' => '2',
        '↙' => '3',
        '↘' => '4',
        '↓' | '▼' => 'v',
        '→' | '►' => '>',
        _ => '?',
    }
}
