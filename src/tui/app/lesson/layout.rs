//! Lays out one click of a lesson: divides the screen between picture, text and caption, and wraps
//! the styled text into rows.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};

use super::course::{Block, BlockKind, StyledText, TextStyle};
use super::{Figure, Lesson};
use crate::scene::GridSize;
use crate::text;
use crate::text::notation::Notation;
use crate::tui::app::Settings;
use crate::tui::layout::{Bands, PANE_MARGIN, Placement, board_and_text, tree_width};

/// Longer lines than this are hard to read.
const MAX_TEXT_WIDTH: u16 = 72;
/// A text pane is made this narrow, with its border, for a picture that can use the room.
const NARROW_TEXT_PANE: u16 = 36;
/// The columns by which a list inside another, or some code, is indented.
const INDENT: usize = 2;

/// The areas of the screen for one click, and the text wrapped to fit them.
pub struct LessonLayout {
    pub picture: Rect,
    /// The code or the tree, if the scene has either open.
    pub side: Option<Rect>,
    /// The pane that has the text, with the page's title in its border. Beside the code there is
    /// no room for one, and the text stands above the panes.
    pub text_pane: Option<Rect>,
    pub text_area: Rect,
    pub rows: Vec<TextRow>,
    /// The first of the rows that is shown.
    pub first_row: usize,
    /// The first row of those that this click has added.
    pub first_new_row: usize,
    pub caption_area: Rect,
    /// The rows of the caption, if the click has one.
    pub caption: Option<Vec<Vec<StyledText>>>,
}

impl LessonLayout {
    /// How many rows of text are hidden below the text area.
    pub fn rows_below(&self) -> usize {
        self.rows.len().saturating_sub(self.first_row + usize::from(self.text_area.height))
    }
}

impl Lesson {
    /// Lays out the current click within `bands`.
    pub fn arrange(&self, bands: Bands, settings: &Settings) -> LessonLayout {
        let substitutions = self.substitutions(settings);
        let page = self.page(settings.language);
        let click = &page.clicks[self.click_index];
        let rows_of = |blocks, width: u16| rows(blocks, width.into(), &substitutions);
        let caption_in = |width: u16| {
            click.caption.as_ref().map(|words| wrap(words, width.into(), &substitutions))
        };

        // A long caption takes its rows from the panes.
        let whole = bands.body.union(bands.narration);
        let caption_height = (caption_in(bands.narration.width).map_or(0, |rows| rows.len())
            as u16)
            .max(bands.narration.height);
        let [body, under] = Layout::vertical([Fill(1), Length(caption_height)]).areas(whole);
        let mut caption_area = under.inner(Margin::new(1, 0));
        let mut first_block = 0;
        let mut side = None;
        let mut text_pane = None;
        let mut text_area = Rect::default();
        let mut picture = body;
        if self.has_side_pane() {
            // Show only the text that came with this scene, in as few rows as it needs.
            first_block = click.blocks_before_scene;
            let width = caption_area.width;
            let needed = rows_of(&page.blocks[first_block..click.blocks_shown], width).len() as u16;
            let [above, panes] =
                Layout::vertical([Length(needed.min(body.height / 4)), Fill(1)]).areas(body);
            text_area = above.inner(Margin::new(1, 0));
            let [left, right] = board_and_text(panes);
            (picture, side) = (left, Some(right));
        } else if !page.blocks.is_empty() {
            let [mut left, mut right] = board_and_text(body);
            text_area = text_area_of(right);
            if let Some([large, narrow]) = self.larger_picture(left, whole, settings) {
                // The caption moves into the text's pane, if that has room for it and for the whole page.
                let area = text_area_of(narrow);
                let height = caption_in(area.width)
                    .map_or_else(|| self.narration_height(area.width, settings), |rows| rows.len());
                if rows_of(&page.blocks, area.width).len() + height < area.height.into() {
                    [text_area, caption_area] =
                        Layout::vertical([Fill(1), Length(height as u16)]).areas(area);
                    [left, right] = [large, narrow];
                }
            }
            (picture, text_pane) = (left, Some(right));
        }

        let rows = rows_of(&page.blocks[first_block..click.blocks_shown], text_area.width);
        let first_new_row =
            rows.partition_point(|row| first_block + row.block < click.blocks_before);
        let last_start = rows.len().saturating_sub(text_area.height.into());
        // Older text scrolls off the top, but new text is shown from its first row.
        let first_row =
            last_start.min(first_new_row).saturating_add_signed(self.scroll).min(last_start);
        let caption = caption_in(caption_area.width);
        LessonLayout {
            picture,
            side,
            text_pane,
            text_area,
            rows,
            first_row,
            first_new_row,
            caption_area,
            caption,
        }
    }

    /// A pane for the picture and a narrow one for the text, both as tall as `whole`, if that makes
    /// the picture larger than it is in `usual`.
    fn larger_picture(&self, usual: Rect, whole: Rect, settings: &Settings) -> Option<[Rect; 2]> {
        let board = self.explorer.board();
        let painter = settings.painter();
        let mut size = GridSize {
            rows: board.size().rows.try_into().ok()?,
            cols: board.size().cols.try_into().ok()?,
        };
        let mut has_rulers = true;
        match (self.figure(), board.tiling()) {
            (Some(Figure::Tree { .. }), _) => {
                return widened(usual, whole, |pane| {
                    tree_width(pane.inner(PANE_MARGIN).width).into()
                });
            }
            (Some(Figure::Drawn(drawn)), Some(tiling)) => {
                size = drawn.scene(&tiling, settings.colouring, &[]).size();
                has_rulers = drawn.has_rulers();
            }
            _ => {}
        }
        let place = if has_rulers { Placement::in_pane } else { Placement::without_rulers };
        widened(usual, whole, |pane| place(pane, size, painter).map_or(0, |at| at.metrics.pitch))
    }

    fn narration_height(&self, width: u16, settings: &Settings) -> usize {
        let sentences = self.narrate(Notation::full(settings.base), settings.listing);
        sentences
            .iter()
            .map(|phrase| text::wrap(&settings.language.say(phrase), width.into()).len())
            .sum()
    }
}

/// Splits `whole` so that the picture has the largest `scale_in` its pane, and the text all the rest.
/// It gives nothing if that is no gain on the `usual` pane.
fn widened(usual: Rect, whole: Rect, scale_in: impl Fn(Rect) -> usize) -> Option<[Rect; 2]> {
    let with_width = |width| Layout::horizontal([Length(width), Fill(1)]).areas::<2>(whole);
    let widest = whole.width.checked_sub(NARROW_TEXT_PANE).filter(|&width| width >= usual.width)?;
    let best = scale_in(with_width(widest)[0]);
    let narrowest =
        (usual.width..=widest).map(with_width).find(|&[pane, _]| scale_in(pane) == best);
    narrowest.filter(|_| best > scale_in(usual))
}

fn text_area_of(pane: Rect) -> Rect {
    let area = pane.inner(PANE_MARGIN);
    Rect { width: area.width.min(MAX_TEXT_WIDTH), ..area }
}

/// A placeholder in a lesson's text, such as `{defect}`, and the text that replaces it.
pub struct Substitution {
    pub name: &'static str,
    pub text: String,
}

impl Substitution {
    /// Replaces the placeholder throughout `text`, ignoring its case.
    fn fill(&self, mut text: String) -> String {
        for (start, name) in text.to_ascii_lowercase().rmatch_indices(self.name) {
            text.replace_range(start..start + name.len(), &self.text);
        }
        text
    }
}

/// One screen row of a page's text.
#[derive(Clone, Debug, Default)]
pub struct TextRow {
    pub words: Vec<StyledText>,
    /// Which of the blocks it is part of.
    pub block: usize,
}

/// The rows of `blocks`, in `width` columns.
fn rows(blocks: &[Block], width: usize, substitutions: &[Substitution]) -> Vec<TextRow> {
    let mut rows = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        let is_item = |block: &Block| matches!(block.kind, BlockKind::Item { .. });
        // The items of a list belong together, and code belongs to the words that lead to it.
        let follows_closely =
            |before: &Block| block.kind == BlockKind::Code || (is_item(before) && is_item(block));
        if blocks[..index].last().is_some_and(|before| !follows_closely(before)) {
            rows.push(TextRow { words: Vec::new(), block: index - 1 });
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
            wrap(&block.words, width - indent, substitutions).into_iter().enumerate()
        {
            let text = if row == 0 { lead.clone() } else { " ".repeat(indent) };
            words.insert(0, StyledText { text, style: TextStyle::Plain });
            rows.push(TextRow { words, block: index });
        }
    }
    rows
}

/// `words` in lines of at most `width` columns, each part still in its own style.
pub fn wrap(
    words: &[StyledText],
    width: usize,
    substitutions: &[Substitution],
) -> Vec<Vec<StyledText>> {
    let filled = |words: &StyledText| {
        if words.style == TextStyle::Code {
            words.text.clone()
        } else {
            substitutions
                .iter()
                .fold(words.text.clone(), |text, substitution| substitution.fill(text))
        }
    };
    let characters: Vec<(char, TextStyle)> = words
        .iter()
        .flat_map(|words| {
            filled(words).chars().map(|character| (character, words.style)).collect::<Vec<_>>()
        })
        .collect();
    let plain: String = characters.iter().map(|&(character, _)| character).collect();
    // Wrapping only drops white space, so each character that is left is found again in order.
    let mut rest = characters.into_iter().peekable();
    let restyle = |line: String| {
        let mut styled: Vec<StyledText> = Vec::new();
        for character in line.chars() {
            while rest.next_if(|&(next, _)| next != character && next.is_whitespace()).is_some() {}
            let style = rest
                .next_if(|&(next, _)| next == character)
                .map_or(TextStyle::Plain, |(_, style)| style);
            match styled.last_mut() {
                Some(last) if last.style == style => last.text.push(character),
                _ => styled.push(StyledText { text: character.into(), style }),
            }
        }
        styled
    };
    text::wrap(&plain, width).into_iter().map(restyle).collect()
}
