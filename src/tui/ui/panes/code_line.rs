//! Sets one line of code in the Code pane.

use ratatui::style::Style;
use ratatui::text::{Line, Span};
use textwrap::core::Word;
use textwrap::{Options, WordSeparator, WordSplitter};

use crate::replay::program::{LineRole, ListingLine};
use crate::tui::ui::kit::{Look, syntax};

const INDENT: usize = 2;
/// In a pane that is narrower than this, someone's own code gets half of that indent.
const ROOMY_WIDTH: usize = 50;
/// The rest of a long line is set in by this much more than its start.
const HANGING_INDENT: &str = "  ";

pub struct LineSetter {
    pub look: Look,
    pub width: usize,
    /// The columns that the lines' numbers take, where they have any.
    pub digits: usize,
    pub is_current: bool,
    pub is_python: bool,
}

impl LineSetter {
    /// The rows of `line`, each as wide as the pane.
    pub fn set(&self, line: &ListingLine) -> Vec<Line<'static>> {
        let mut rows = match line.number {
            Some(number) => self.wrapped(line, number),
            None => vec![self.squeezed(line)],
        };
        for row in &mut rows {
            row.push_span(Span::styled(
                " ".repeat(self.width.saturating_sub(row.width())),
                self.style_of(line),
            ));
        }
        rows
    }

    fn style_of(&self, line: &ListingLine) -> Style {
        match line.role {
            // Nothing tells which part of someone's own line is wrong, so all of its row stands out.
            _ if line.number.is_some() && line.is_changed() => {
                self.look.styles.mistake().not_underlined()
            }
            _ if self.is_current => self.look.styles.highlight(),
            LineRole::Heading => self.look.styles.muted(),
            _ => self.look.styles.plain(),
        }
    }

    fn pointer(&self) -> char {
        if self.is_current { '►' } else { ' ' }
    }

    fn spans(&self, text: &str, is_mistake: bool, style: Style) -> Vec<Span<'static>> {
        let styles = self.look.styles;
        match is_mistake {
            true => vec![Span::styled(text.to_owned(), styles.mistake())],
            false if style == styles.plain() => syntax::coloured(text, styles, style),
            false => vec![Span::styled(text.to_owned(), style)],
        }
    }

    /// A line of ours keeps to one row. If it is too long, it gives up its spaces after commas and
    /// half of its indent.
    fn squeezed(&self, line: &ListingLine) -> Line<'static> {
        let style = self.style_of(line);
        let is_tight = 1 + INDENT * line.indent + line.text().len() > self.width;
        let indent = " ".repeat(if is_tight { line.indent } else { INDENT * line.indent });
        let mut row = Line::from(Span::styled(format!("{}{indent}", self.pointer()), style));
        for fragment in &line.fragments {
            let text =
                if is_tight { fragment.text.replace(", ", ",") } else { fragment.text.clone() };
            row.extend(self.spans(&text, fragment.is_changed, style));
        }
        if let (LineRole::Heading, Some(quadrant)) = (line.role, line.quadrant) {
            row.push_span(Span::styled(self.look.term(quadrant.into()), style));
        }
        row
    }

    /// Someone's own line is shown as it was written, on as many rows as that takes.
    fn wrapped(&self, line: &ListingLine, number: usize) -> Vec<Line<'static>> {
        let style = self.style_of(line);
        let quiet =
            if self.is_current || line.is_changed() { style } else { self.look.styles.muted() };
        let step = if self.width < ROOMY_WIDTH { INDENT / 2 } else { INDENT };
        let indent = (step * line.indent).min(self.width / 3);
        let margin =
            format!("{}{number:>digits$} {:indent$}", self.pointer(), "", digits = self.digits);
        let margin_width = margin.chars().count();
        let options = Options::new(self.width.saturating_sub(margin_width))
            .subsequent_indent(HANGING_INDENT)
            .word_separator(WordSeparator::Custom(|text| Box::new(words_of_code(text))))
            .word_splitter(WordSplitter::NoHyphenation);
        let text = line.text();
        let start_of_comment =
            syntax::start_of_comment(&text, self.is_python).unwrap_or(text.len());
        // Wrapping adds and drops only spaces, so the code's other characters can be counted off.
        let mut code_left = text[..start_of_comment].chars().filter(|&own| own != ' ').count();
        let mut rows = Vec::new();
        for part in textwrap::wrap(&text, options) {
            let margin = if rows.is_empty() { margin.clone() } else { " ".repeat(margin_width) };
            let starts: Vec<_> =
                part.match_indices(|own| own != ' ').map(|(start, _)| start).collect();
            let (code, comment) =
                part.split_at(starts.get(code_left).copied().unwrap_or(part.len()));
            code_left = code_left.saturating_sub(starts.len());
            let mut row = Line::from(Span::styled(margin, quiet));
            row.extend(self.spans(code, false, style));
            row.push_span(Span::styled(comment.to_owned(), quiet));
            rows.push(row);
        }
        rows
    }
}

/// A row may end after a space or a comma, since many pupils put no spaces in their code.
fn words_of_code(text: &str) -> impl Iterator<Item = Word<'_>> {
    let ends = text.match_indices([' ', ',']).map(|(start, _)| start + 1);
    let ends =
        ends.filter(|&end| end < text.len() && !text[end..].starts_with(' ')).chain([text.len()]);
    ends.scan(0, |start, end| Some(Word::from(&text[std::mem::replace(start, end)..end])))
}
