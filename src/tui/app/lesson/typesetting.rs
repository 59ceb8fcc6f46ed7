//! Sets a lesson's text in rows.

use super::course::{Block, BlockKind, Stress, Words};
use crate::text;

/// The columns by which a list inside another, or some code, is indented.
const INDENT: usize = 2;

/// A name that stands in a lesson between braces, and the words that take its place.
pub struct Placeholder {
    pub name: &'static str,
    pub text: String,
}

impl Placeholder {
    /// `text` with the words in place of the name. Like `pause`, the name may be in any case.
    fn fill(&self, mut text: String) -> String {
        for (start, name) in text.to_ascii_lowercase().rmatch_indices(self.name) {
            text.replace_range(start..start + name.len(), &self.text);
        }
        text
    }
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub words: Vec<Words>,
    /// Which of the blocks it is part of.
    pub block: usize,
}

/// The rows of `blocks`, in `width` columns.
pub fn rows(blocks: &[Block], width: usize, placeholders: &[Placeholder]) -> Vec<Row> {
    let mut rows = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        let is_item = |block: &Block| matches!(block.kind, BlockKind::Item { .. });
        // The items of a list belong together, and code belongs to the words that lead to it.
        let follows_closely =
            |before: &Block| block.kind == BlockKind::Code || (is_item(before) && is_item(block));
        if blocks[..index].last().is_some_and(|before| !follows_closely(before)) {
            rows.push(Row { words: Vec::new(), block: index - 1 });
        }
        let lead = match &block.kind {
            BlockKind::Item { marker } => " ".repeat(INDENT * (block.depth - 1)) + marker,
            BlockKind::Paragraph => " ".repeat(INDENT * block.depth),
            BlockKind::Code => " ".repeat(INDENT * (block.depth + 1)),
        };
        // However deep a list is, its words keep half of the width.
        let lead: String =
            lead.chars().skip(text::width(&lead).saturating_sub(width / 2)).collect();
        let indent = text::width(&lead);
        for (row, mut words) in
            wrap(&block.words, width - indent, placeholders).into_iter().enumerate()
        {
            let text = if row == 0 { lead.clone() } else { " ".repeat(indent) };
            words.insert(0, Words { text, stress: Stress::Plain });
            rows.push(Row { words, block: index });
        }
    }
    rows
}

/// `words` in lines of at most `width` columns, each part still in its own style.
pub fn wrap(words: &[Words], width: usize, placeholders: &[Placeholder]) -> Vec<Vec<Words>> {
    let filled = |words: &Words| {
        if words.stress == Stress::Code {
            words.text.clone()
        } else {
            placeholders.iter().fold(words.text.clone(), |text, placeholder| placeholder.fill(text))
        }
    };
    let characters: Vec<(char, Stress)> = words
        .iter()
        .flat_map(|words| {
            filled(words).chars().map(|character| (character, words.stress)).collect::<Vec<_>>()
        })
        .collect();
    let plain: String = characters.iter().map(|&(character, _)| character).collect();
    // Wrapping only drops white space, so each character that is left is found again in order.
    let mut rest = characters.into_iter().peekable();
    let restyle = |line: String| {
        let mut styled: Vec<Words> = Vec::new();
        for character in line.chars() {
            while rest.next_if(|&(next, _)| next != character && next.is_whitespace()).is_some() {}
            let stress = rest
                .next_if(|&(next, _)| next == character)
                .map_or(Stress::Plain, |(_, stress)| stress);
            match styled.last_mut() {
                Some(last) if last.stress == stress => last.text.push(character),
                _ => styled.push(Words { text: character.into(), stress }),
            }
        }
        styled
    };
    text::wrap(&plain, width).into_iter().map(restyle).collect()
}
