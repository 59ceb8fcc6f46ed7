//! Breaks a lesson's blocks into screen rows: paragraphs, lists, choices, listings and tables.

use std::fmt::Alignment;

use itertools::Itertools;

use crate::lesson::multiple_choice::{ChoiceMark, VoteBar};
use crate::lesson::{self, Block, BlockKind, MultipleChoice, StyledText, Table, TextStyle};
use crate::text::{self, Language};

/// The indent of a nested list or a formula, in columns.
const INDENT: usize = 2;
/// The extra indent of the continuation rows of a wrapped line of code.
const HANGING_INDENT: usize = 4;
/// The columns before the words of a choice, for its mark and its digit.
const CHOICE_LEAD: usize = 4;
const COLUMN_GAP: &str = "   ";
/// A table that needs narrower columns than this is written as lines of text.
const MIN_COLUMN_WIDTH: usize = 6;

/// One screen row of a page's text.
#[derive(Clone, Debug, Default)]
pub struct TextRow {
    pub words: Vec<StyledText>,
    /// The index of the block that the row belongs to, or `None` for the title and the gaps.
    pub block: Option<usize>,
    pub kind: RowKind,
}

/// The kind of a row, which decides what is drawn besides its words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RowKind {
    #[default]
    Text,
    /// The first row of a choice, which begins with its mark and its digit.
    Choice,
    Votes(VoteBar),
    /// A row of the sentence that reports a vote's result. It has the mark of the viewer's choice.
    Result(ChoiceMark),
}

/// Wraps `blocks` into rows of `width` columns.
pub fn rows(blocks: &[Block], width: usize) -> Vec<TextRow> {
    let mut rows = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        if blocks[..index].last().is_some_and(|before| !follows_closely(before, block)) {
            rows.push(TextRow::default());
        }
        // Limit the indent, so that a deeply nested list keeps half of the width for its text.
        let lead = lead_of(block);
        let lead: String =
            lead.chars().skip(text::width(&lead).saturating_sub(width / 2)).collect();
        let bar = if block.is_quoted { "│ " } else { "" };
        let room = width.saturating_sub(text::width(&lead) + text::width(bar)).max(2);
        let lines = match &block.kind {
            BlockKind::Table(table) => table_rows(table, room),
            BlockKind::Code | BlockKind::Formula => preformatted_rows(&block.words, room),
            _ => wrap(&block.words, room),
        };
        for (row, line) in lines.into_iter().enumerate() {
            let lead = if row == 0 { lead.clone() } else { " ".repeat(text::width(&lead)) };
            let mut words = vec![StyledText::faint(bar), StyledText::plain(lead)];
            let mut kind = RowKind::Text;
            if row == 0 && block.question().is_some() {
                words.clear();
                kind = RowKind::Choice;
            }
            words.extend(line);
            rows.push(TextRow { words, block: Some(index), kind });
        }
    }
    rows
}

/// Inserts the bars of a class's votes under each choice of `questions`. The last question that has
/// been revealed or has bars also gets a sentence with its result.
pub fn add_votes(
    rows: &mut Vec<TextRow>,
    blocks: &[Block],
    questions: &[MultipleChoice],
    width: usize,
    language: Language,
) {
    let has_result =
        |question: &MultipleChoice| question.is_revealed || !question.rounds.is_empty();
    let last_voted = questions.iter().rposition(has_result);
    for (block_index, block) in blocks.iter().enumerate() {
        let BlockKind::Choice { question: number, index } = block.kind else { continue };
        let Some(question) = questions.get(number) else { continue };
        let row = |words, kind| TextRow { words, block: Some(block_index), kind };
        let bars = question.bars(index).into_iter();
        let mut added: Vec<_> = bars.map(|bar| row(Vec::new(), RowKind::Votes(bar))).collect();
        let is_last = Some(number) == last_voted && index + 1 == question.choice_count();
        if let Some(result) = question.describe_result().filter(|_| is_last) {
            let own_choice = question.chosen.filter(|_| question.voter_score.is_some());
            let kind = RowKind::Result(
                own_choice.map_or(ChoiceMark::None, |choice| question.mark(choice)),
            );
            let lines = wrap(&[StyledText::plain(language.say(&result))], width);
            added.push(row(Vec::new(), RowKind::Text));
            added.extend(lines.into_iter().map(|words| row(words, kind)));
        }
        let end =
            rows.iter().rposition(|row| row.block == Some(block_index)).map_or(0, |last| last + 1);
        rows.splice(end..end, added);
    }
}

/// Returns the unwrapped width of the widest listing, formula or table among `blocks`.
pub fn needed_width(blocks: &[Block]) -> usize {
    let is_rigid = |block: &&Block| {
        matches!(block.kind, BlockKind::Code | BlockKind::Formula | BlockKind::Table(_))
    };
    let widths = blocks.iter().filter(is_rigid).map(|block| widest(std::slice::from_ref(block)));
    widths.max().unwrap_or(0)
}

/// The columns that `blocks` take when nothing is wrapped.
pub fn widest(blocks: &[Block]) -> usize {
    let width = |row: &TextRow| {
        let is_choice = row.block.is_some_and(|index| blocks[index].question().is_some());
        width_of(&row.words) + if is_choice { CHOICE_LEAD } else { 0 }
    };
    rows(blocks, usize::from(u16::MAX)).iter().map(width).max().unwrap_or(0)
}

/// Whether `block` follows `before` with no blank row. That holds between list items or choices,
/// and for code or choices after the text that introduces them.
fn follows_closely(before: &Block, block: &Block) -> bool {
    matches!(
        (&before.kind, &block.kind),
        (BlockKind::Item { .. }, BlockKind::Item { .. })
            | (BlockKind::Paragraph | BlockKind::Item { .. }, BlockKind::Code)
            | (BlockKind::Paragraph | BlockKind::Choice { .. }, BlockKind::Choice { .. })
    )
}

/// Returns the prefix of the first row of `block`: its indent and any list marker.
fn lead_of(block: &Block) -> String {
    let indent = |depth: usize| " ".repeat(INDENT * depth);
    match &block.kind {
        BlockKind::Item { marker } => indent(block.depth.saturating_sub(1)) + marker,
        BlockKind::Choice { .. } => " ".repeat(CHOICE_LEAD),
        BlockKind::Formula => indent(block.depth + 1),
        _ => indent(block.depth),
    }
}

fn width_of(words: &[StyledText]) -> usize {
    text::width(&lesson::plain(words))
}

/// Lays out code or a formula, keeping its spaces. A line that is too long wraps between two names.
fn preformatted_rows(words: &[StyledText], width: usize) -> Vec<Vec<StyledText>> {
    let style = words.first().map_or(TextStyle::Code, |first| first.style);
    let rows_of = |line: &str| {
        let code = line.trim_start();
        let indent = line.len() - code.len();
        let indent = if text::width(line) > width { indent.min(width / 2) } else { indent };
        let hanging = (indent + HANGING_INDENT).min(width / 2);
        text::wrap_code(&(" ".repeat(indent) + code), width, hanging)
    };
    lesson::plain(words)
        .lines()
        .flat_map(rows_of)
        .map(|row| vec![StyledText::new(row, style)])
        .collect()
}

/// Lays out a table in aligned columns, with a rule under its header. Wide columns wrap if needed.
fn table_rows(table: &Table, width: usize) -> Vec<Vec<StyledText>> {
    let Some(widths) = column_widths(table, width) else {
        let as_line = |row: &Vec<Vec<StyledText>>| row.join(&StyledText::faint(" │ "));
        return table.rows.iter().flat_map(|row| wrap(&as_line(row), width)).collect();
    };
    let mut lines = Vec::new();
    for (index, row) in table.rows.iter().enumerate() {
        let cells: Vec<_> =
            row.iter().zip(&widths).map(|(cell, &width)| wrap(cell, width)).collect();
        for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
            let parts =
                cells.iter().zip(&widths).zip(&table.alignments).map(|((cell, &width), &side)| {
                    aligned(cell.get(line).cloned().unwrap_or_default(), width, side)
                });
            let mut words = parts.collect::<Vec<_>>().join(&StyledText::plain(COLUMN_GAP));
            if index == 0 {
                let unmarked = words.iter_mut().filter(|run| run.style < TextStyle::Struck);
                unmarked.for_each(|run| run.style = TextStyle::Heading);
            }
            lines.push(words);
        }
        if index == 0 {
            let rule = widths.iter().map(|&width| "─".repeat(width)).join(COLUMN_GAP);
            lines.push(vec![StyledText::faint(rule)]);
        }
    }
    lines
}

/// Returns the width of each column, or `None` if the table has too many columns for `width`.
fn column_widths(table: &Table, width: usize) -> Option<Vec<usize>> {
    let natural = |column: usize| {
        let cells = table.rows.iter().filter_map(|row| row.get(column));
        let widths = cells.flat_map(|cell| wrap(cell, width)).map(|line| width_of(&line));
        widths.max().unwrap_or(0)
    };
    let mut widths: Vec<_> = (0..table.alignments.len()).map(natural).collect();
    let room = width.checked_sub(COLUMN_GAP.len() * widths.len().saturating_sub(1))?;
    for _ in room..widths.iter().sum() {
        *widths.iter_mut().max().filter(|widest| **widest > MIN_COLUMN_WIDTH)? -= 1;
    }
    Some(widths)
}

fn aligned(mut words: Vec<StyledText>, width: usize, alignment: Alignment) -> Vec<StyledText> {
    let spare = width.saturating_sub(width_of(&words));
    let before = match alignment {
        Alignment::Left => 0,
        Alignment::Center => spare / 2,
        Alignment::Right => spare,
    };
    words.insert(0, StyledText::plain(" ".repeat(before)));
    words.push(StyledText::plain(" ".repeat(spare - before)));
    words
}

/// Wraps `words` into lines of at most `width` columns, keeping the style of each part.
pub fn wrap(words: &[StyledText], width: usize) -> Vec<Vec<StyledText>> {
    let styled = |words: &'_ StyledText| {
        words.text.chars().map(|character| (character, words.style)).collect::<Vec<_>>()
    };
    // Wrapping drops only white space, so styles can be restored by matching characters in order.
    let mut rest = words.iter().flat_map(styled).peekable();
    let restyle = |line: String| {
        let mut styled: Vec<StyledText> = Vec::new();
        for character in line.chars() {
            while rest.next_if(|&(next, _)| next != character && next.is_whitespace()).is_some() {}
            let style = rest
                .next_if(|&(next, _)| next == character)
                .map_or(TextStyle::Plain, |(_, style)| style);
            match styled.last_mut() {
                Some(last) if last.style == style => last.text.push(character),
                _ => styled.push(StyledText::new(character, style)),
            }
        }
        styled
    };
    text::wrap(&lesson::plain(words), width).into_iter().map(restyle).collect()
}
