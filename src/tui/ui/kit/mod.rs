//! The building blocks that all panes use: styles, translated text, borders and wrapped text.

mod styles;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, BorderType, Borders, Widget};
pub use styles::{Look, color, coloured, start_of_comment};

use crate::lesson::multiple_choice::{ChoiceMark, VoteBar};
use crate::text::{self, Phrase};
use crate::tui::layout::PANE_MARGIN;

/// The columns taken by a border's two corners and the space on each side of one label.
const PADDING: usize = 4;

/// A border with a title at the top left, a status at the top right and a footnote at the bottom
/// right. The status and the footnote are left out where they do not fit.
pub struct PaneBorder<'a> {
    look: Look,
    title: &'a str,
    status: Line<'a>,
    footnote: Line<'a>,
}

impl<'a> PaneBorder<'a> {
    pub fn new(look: Look, title: &'a str) -> Self {
        Self { look, title, status: Line::default(), footnote: Line::default() }
    }

    pub fn status(self, status: impl Into<Line<'a>>) -> Self {
        Self { status: status.into(), ..self }
    }

    pub fn footnote(self, footnote: impl Into<Line<'a>>) -> Self {
        Self { footnote: footnote.into(), ..self }
    }

    /// Returns the width that is left for a status beside the title.
    pub fn status_room(&self, pane: Rect) -> usize {
        Self::footnote_room(pane).saturating_sub(text::width(self.title) + 2)
    }

    pub fn footnote_room(pane: Rect) -> usize {
        usize::from(pane.width).saturating_sub(PADDING)
    }

    /// Returns the area inside the border.
    pub fn inside(pane: Rect) -> Rect {
        pane.inner(Margin::new(1, 1))
    }

    /// Returns the area for running text: inside the border, less a column on each side.
    pub fn text_area(pane: Rect) -> Rect {
        pane.inner(PANE_MARGIN)
    }
}

impl Widget for PaneBorder<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let look = self.look;
        let spaced = |line: Line<'_>| {
            let spans = [Span::raw(" ")].into_iter().chain(line).chain([Span::raw(" ")]);
            let in_text_colour = |span: Span| {
                Span::styled(span.content.into_owned(), look.plain().patch(span.style))
            };
            Line::from_iter(spans.map(in_text_colour)).right_aligned()
        };
        let edge = |borders| {
            Block::new()
                .borders(borders)
                .border_type(BorderType::Rounded)
                .border_style(look.muted())
        };
        let sides = Borders::LEFT | Borders::RIGHT;
        let mut top = edge(Borders::TOP | sides);
        if !self.title.is_empty() {
            top = top.title_top(Span::styled(format!(" {} ", self.title), look.strong()));
        }
        if (1..=self.status_room(pane)).contains(&self.status.width()) {
            top = top.title_top(spaced(self.status));
        }
        let mut bottom = edge(Borders::BOTTOM | sides);
        if (1..=Self::footnote_room(pane)).contains(&self.footnote.width()) {
            bottom = bottom.title_bottom(spaced(self.footnote));
        }
        // Draw each edge separately. A single block would visit every cell inside the pane, which
        // costs a tenth of the time of a frame.
        edge(Borders::LEFT).render(Rect { width: 1, ..pane }, buffer);
        edge(Borders::RIGHT)
            .render(Rect { x: pane.right().saturating_sub(1), width: 1, ..pane }, buffer);
        top.render(Rect { height: 1, ..pane }, buffer);
        bottom.render(Rect { y: pane.bottom().saturating_sub(1), height: 1, ..pane }, buffer);
    }
}

/// Returns the four columns before the choice at `index`: its `mark` (► or ×) and its digit.
pub fn choice_lead(look: Look, mark: ChoiceMark, index: usize) -> [Span<'static>; 2] {
    let sign = match mark {
        ChoiceMark::None => " ",
        ChoiceMark::Chosen | ChoiceMark::Right => "►",
        ChoiceMark::Wrong => "×",
    };
    let digit = Span::styled(format!("{}  ", index + 1), look.key());
    [Span::styled(sign, style_of_mark(look, mark)), digit]
}

/// Returns the style for the text of a choice that has `mark`.
pub fn style_of_mark(look: Look, mark: ChoiceMark) -> Style {
    match mark {
        ChoiceMark::None => look.plain(),
        ChoiceMark::Chosen => look.strong(),
        ChoiceMark::Right => look.good(),
        ChoiceMark::Wrong => look.alarm(),
    }
}

/// Returns a row of `width` columns with `lead`, the round's number if any, a bar and its count.
pub fn vote_bar(look: Look, bar: VoteBar, lead: &str, width: u16) -> Line<'static> {
    /// A space and up to three digits.
    const COUNT_WIDTH: usize = 4;
    let round = bar.round.map(|number| look.say(Phrase::VoteRound { number }) + " ");
    let round = round.unwrap_or_default();
    let room = usize::from(width).saturating_sub(lead.len() + text::width(&round) + COUNT_WIDTH);
    let length = (bar.votes * room).div_ceil(bar.total);
    let stroke = if bar.is_latest { "━" } else { "─" };
    // A dot stands for an empty bar, so that its 0 is not read as part of the round's number.
    let strokes = if length > 0 { stroke.repeat(length) } else { "·".to_owned() };
    Line::from(vec![
        Span::styled(lead.to_owned(), look.key()),
        Span::styled(round, look.muted()),
        Span::styled(strokes, if bar.is_right { look.good() } else { look.plain() }),
        Span::raw(format!(" {}", bar.votes)),
    ])
}

/// A column of wrapped paragraphs and single lines. Text that does not fit the area is cut off.
#[derive(Clone, Debug)]
pub struct Prose<'a> {
    width: u16,
    lines: Vec<Line<'a>>,
}

impl<'a> Prose<'a> {
    pub fn new(width: u16) -> Self {
        Self { width, lines: Vec::new() }
    }

    pub fn paragraph(&mut self, paragraph: &str, style: Style) {
        let rows = text::wrap(paragraph, self.width.into());
        self.lines.extend(rows.into_iter().map(|row| Span::styled(row, style).into()));
    }

    /// Adds a line that is not to be wrapped.
    pub fn line(&mut self, line: impl Into<Line<'a>>) {
        self.lines.push(line.into());
    }

    pub fn gap(&mut self, rows: u16) {
        self.lines.extend((0..rows).map(|_| Line::default()));
    }

    pub fn height(&self) -> u16 {
        self.lines.len() as u16
    }
}

impl Widget for Prose<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        Text::from(self.lines).render(area, buffer);
    }
}

/// Draws one wrapped paragraph in `area`.
pub fn draw_paragraph(paragraph: &str, style: Style, area: Rect, buffer: &mut Buffer) {
    let mut prose = Prose::new(area.width);
    prose.paragraph(paragraph, style);
    prose.render(area, buffer);
}

/// Replaces each character beyond ASCII with its nearest stand-in. Chinese is left as it is.
pub fn convert_to_ascii(buffer: &mut Buffer) {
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
