//! Parses a lesson's Markdown into pages and clicks.
//!
//! A heading or a rule starts a page, `<!-- pause -->` starts a click, a `tromino` code block sets
//! the scene, a quotation is the picture's caption, and a task list is a question.
//!
//! This file turns the parser's events into blocks. Before that, `hidden` removes the private
//! notes, and `source` prepares the rest of the text. `inline` collects a block's text, with the
//! help of `html`, `maths` and `breaks`, and `pages` gathers the blocks into clicks and pages.

mod breaks;
mod hidden;
mod html;
mod inline;
pub mod maths;
mod pages;
mod source;

use std::fmt;

use anyhow::{Error, Result, anyhow, bail, ensure};
use hidden::{AsideKind, VisibleText};
use inline::{InlineText, LineEnd, visible};
use itertools::Itertools;
use pages::PageBuilder;
use pulldown_cmark::{Alignment, CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::lesson::{self, Block, BlockKind, Course, LessonScene, StyledText, Table, TextStyle};
use crate::text::Phrase;
use crate::text::notation::printable;

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_FOOTNOTES);

/// A scene, and how many clicks it takes.
pub struct SceneWithClicks {
    pub scene: LessonScene,
    pub clicks: usize,
}

/// Parses the options in a `tromino` block, or says what is wrong with them. They are command-line
/// options, so `cli` supplies this function.
pub type SceneReader = fn(&str) -> Result<SceneWithClicks>;

/// Parses the lesson in `text`.
pub fn read(text: &str, read_scene: SceneReader) -> Result<Course> {
    let VisibleText { text, asides, notes_with_headings } = source::prepared(text);
    let text = &text;
    let line_ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let line_at = |offset: usize| line_ends.partition_point(|&end| end < offset);
    let is_wrapped = breaks::wrapped_lines(text);
    let mut asides = asides.into_iter().peekable();
    let on_line = |line: usize| {
        move |error: Error| anyhow!("line {}: {}", line + 1, printable(&format!("{error:#}")))
    };
    let mut parser = LessonParser::new(read_scene).map_err(on_line(0))?;
    let mut note_lines = Vec::new();
    for (event, range) in Parser::new_ext(text, EXTENSIONS).into_offset_iter() {
        let line = line_at(range.start);
        while let Some(aside) = asides.next_if(|aside| aside.line < line) {
            parser.take_aside(aside.kind).map_err(on_line(aside.line))?;
        }
        let (source, after) = (&text[range.clone()], &text[range.end..]);
        match &event {
            Event::SoftBreak if is_wrapped[line] => parser.text.line_end = Some(LineEnd::Wrapped),
            Event::SoftBreak => {
                parser.text.line_end = Some(LineEnd::Meant { indent: parser.indent_of(after) })
            }
            Event::Start(Tag::Paragraph) => {
                let line_start = line.checked_sub(1).map_or(0, |before| line_ends[before] + 1);
                parser.first_indent = parser.indent_of(&text[line_start..]);
            }
            Event::Text(_)
                if !parser.text.is_code && is_lone_note(&text[..range.start], source, after) =>
            {
                note_lines.push(line + 1)
            }
            _ => {}
        }
        // A mistake in a scene is on the line of its options, which follows the opening fence.
        let is_scene =
            matches!((&event, &parser.role), (Event::End(TagEnd::CodeBlock), TextRole::Scene));
        parser.take(event, source, after).map_err(on_line(line + usize::from(is_scene)))?;
    }
    for aside in asides {
        parser.take_aside(aside.kind).map_err(on_line(aside.line))?;
    }
    let pages = parser.pages.finish().map_err(on_line(line_at(text.trim_end().len())))?;
    let listed = |lines: &[usize]| (!lines.is_empty()).then(|| lines.iter().join(", "));
    let shown = listed(&note_lines).map(|lines| Phrase::NoteIsShown { lines });
    let hidden = listed(&notes_with_headings).map(|lines| Phrase::NoteHidesHeading { lines });
    let warnings = shown.into_iter().chain(hidden).collect();
    ensure!(
        !pages.is_empty(),
        "the lesson is empty: it needs a heading, some text or a tromino block"
    );
    Ok(Course { versions: vec![pages], warnings })
}

/// Whether `words` are a line that says only `Note:`. In reveal.js that begins the speaker's notes.
fn is_lone_note(before: &str, words: &str, after: &str) -> bool {
    ["note:", "notes:"].iter().any(|mark| words.trim().eq_ignore_ascii_case(mark))
        && (before.is_empty() || before.ends_with('\n'))
        && after.split('\n').next().is_some_and(|rest| rest.trim().is_empty())
}

/// What the text that is being collected will become.
#[derive(PartialEq, Eq)]
enum TextRole {
    Block(BlockKind),
    /// An item of a task list.
    Choice {
        is_right: bool,
    },
    Title(HeadingLevel),
    Scene,
    Html,
}

/// The last number of a numbered list, as it was typed and as it is shown.
#[derive(Clone, Copy)]
struct ItemNumber {
    typed: u64,
    shown: u64,
}

/// Makes blocks from the events of the Markdown parser.
struct LessonParser {
    read_scene: SceneReader,
    pages: PageBuilder,
    role: TextRole,
    text: InlineText,
    /// For each open list, the number of its latest item, if it has had a numbered one.
    lists: Vec<Option<ItemNumber>>,
    quote_depth: usize,
    /// The spaces before the first line of the paragraph that is being read.
    first_indent: usize,
    /// The table that is being read.
    table: Option<Table>,
}

impl LessonParser {
    fn new(read_scene: SceneReader) -> Result<Self> {
        Ok(Self {
            read_scene,
            pages: PageBuilder::new(read_scene("--figure none")?.scene),
            role: TextRole::Block(BlockKind::Paragraph),
            text: InlineText::default(),
            lists: Vec::new(),
            quote_depth: 0,
            first_indent: 0,
            table: None,
        })
    }

    /// Handles one event. `source` is the text that it was parsed from, and `after` is the rest.
    fn take(&mut self, event: Event, source: &str, after: &str) -> Result<()> {
        let text = &mut self.text;
        let tildes = if source.starts_with("~~") { "~~" } else { "~" };
        let is_digit_or_capital = |next: char| next.is_ascii_digit() || next.is_ascii_uppercase();
        match event {
            Event::Start(Tag::Emphasis) => {
                text.begin_style(TextStyle::Emphasis, "*", source, after)
            }
            Event::Start(Tag::Strong) => text.begin_style(TextStyle::Strong, "**", source, after),
            Event::Start(Tag::Strikethrough) => {
                text.begin_style(TextStyle::Struck, tildes, source, after)
            }
            Event::End(TagEnd::Emphasis) => text.end_style("*"),
            Event::End(TagEnd::Strong) => text.end_style("**"),
            Event::End(TagEnd::Strikethrough) => text.end_style(tildes),
            Event::Start(Tag::Image { dest_url, .. }) => text.begin_image(&dest_url),
            Event::End(TagEnd::Image) => text.end_capture(),
            Event::Start(Tag::Link { dest_url, .. }) => text.link = Some(dest_url.into_string()),
            Event::End(TagEnd::Link) => text.end_link(),
            Event::Start(Tag::TableCell) | Event::SoftBreak => {}
            Event::Start(Tag::TableHead | Tag::TableRow) => {
                self.table.iter_mut().for_each(|table| table.rows.push(Vec::new()))
            }
            Event::End(TagEnd::TableCell) => self.end_cell(),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => self.keep_extra_cells(source),
            Event::Start(tag) => self.start(tag, source)?,
            Event::End(end) => self.end(end)?,
            Event::Text(words) | Event::Html(words) => text.add(&words),
            Event::Code(words) => text.push(StyledText::new(words, TextStyle::Code)),
            // A `$` before a digit or a capital starts a price or a variable, and closes no maths.
            Event::InlineMath(_) if after.starts_with(is_digit_or_capital) => text.add(source),
            Event::InlineMath(tex) => text.add_formula(&tex, source),
            Event::DisplayMath(tex) => self.take_formula(&tex, source)?,
            Event::InlineHtml(html) => self.take_html(&html)?,
            Event::FootnoteReference(name) => text.add(&format!("[{name}]")),
            Event::HardBreak => text.add("\n"),
            Event::TaskListMarker(is_right) => self.role = TextRole::Choice { is_right },
            Event::Rule => {
                self.end_block()?;
                self.pages.end_page()?;
            }
        }
        Ok(())
    }

    /// Counts the spaces that begin `line`, which may align a board or a formula. Returns 0 if they
    /// only indent a list, a quotation or HTML.
    fn indent_of(&self, line: &str) -> usize {
        let words = line.trim_start_matches(' ');
        let is_markup = !self.lists.is_empty() || words.starts_with(['\u{200B}', '>']);
        if is_markup { 0 } else { line.len() - words.len() }
    }

    fn take_aside(&mut self, aside: AsideKind) -> Result<()> {
        match aside {
            AsideKind::Pause => return self.take_comment("pause"),
            AsideKind::Note(words) => self.pages.add_note(visible(&words)),
        }
        Ok(())
    }

    /// Ends the current block, and begins the one that `tag` opens.
    fn start(&mut self, tag: Tag, source: &str) -> Result<()> {
        let role = match &tag {
            // The first paragraph of an item is the item itself.
            Tag::Paragraph if self.text.is_empty() => return Ok(()),
            Tag::Heading { level, .. } => TextRole::Title(*level),
            Tag::HtmlBlock => TextRole::Html,
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) => role_of_fence(language, source)?,
            Tag::CodeBlock(CodeBlockKind::Indented) => TextRole::Block(BlockKind::Code),
            Tag::Item => TextRole::Block(BlockKind::Item { marker: self.next_marker(source) }),
            Tag::FootnoteDefinition(name) => {
                TextRole::Block(BlockKind::Item { marker: format!("[{}] ", visible(name)) })
            }
            _ => TextRole::Block(BlockKind::Paragraph),
        };
        self.end_block()?;
        match tag {
            Tag::List(_) => self.lists.push(None),
            Tag::BlockQuote(_) => self.quote_depth += 1,
            Tag::Table(alignments) => {
                let alignments = alignments.into_iter().map(alignment_of).collect();
                self.table = Some(Table { alignments, rows: Vec::new() });
            }
            _ => {}
        }
        self.text.is_code = role == TextRole::Block(BlockKind::Code);
        self.role = role;
        Ok(())
    }

    fn end(&mut self, tag: TagEnd) -> Result<()> {
        self.end_block()?;
        match tag {
            TagEnd::List(_) => {
                self.lists.pop();
                self.pages.end_list(self.lists.len());
            }
            TagEnd::BlockQuote(_) => self.quote_depth -= 1,
            TagEnd::Table => {
                if let Some(mut table) = self.table.take() {
                    // A closing tag straight after a table is read as one more row.
                    table.rows.pop_if(|row| row.iter().all(Vec::is_empty));
                    self.pages.add(self.block(BlockKind::Table(table), Vec::new()));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn end_cell(&mut self) {
        let words = self.text.take();
        if let Some(row) = self.table.as_mut().and_then(|table| table.rows.last_mut()) {
            row.push(words);
        }
    }

    /// Appends to the row's last cell any cells beyond the last column, which Markdown drops.
    fn keep_extra_cells(&mut self, row_source: &str) {
        let Some(row) = self.table.as_mut().and_then(|table| table.rows.last_mut()) else { return };
        let cells = row_source.trim().replace("\\|", "¦");
        let cells = cells.strip_prefix('|').unwrap_or(&cells).split('|');
        let extra: Vec<_> = cells.skip(row.len()).filter(|cell| !cell.trim().is_empty()).collect();
        if let Some(last) = row.last_mut().filter(|_| !extra.is_empty()) {
            last.push(StyledText::plain(visible(&format!(" |{}", extra.join("|").trim_end()))));
        }
    }

    /// The marker of the item whose text is `source`. A number stays as it was typed, unless it
    /// only repeats the one before, as in `1.`, `1.`, `1.`.
    fn next_marker(&mut self, source: &str) -> String {
        let digits =
            source.trim_start().split(['.', ')']).next().and_then(|digits| digits.parse().ok());
        let (Some(typed), Some(last)) = (digits, self.lists.last_mut()) else {
            return lesson::BULLET.to_owned();
        };
        let shown = last.filter(|last| last.typed == typed).map_or(typed, |last| last.shown + 1);
        *last = Some(ItemNumber { typed, shown });
        format!("{shown}. ")
    }

    /// Adds a `$$` formula: as its own block if it is in a paragraph, and otherwise inline.
    fn take_formula(&mut self, tex: &str, typed: &str) -> Result<()> {
        let stands_apart =
            self.role == TextRole::Block(BlockKind::Paragraph) && self.table.is_none();
        if stands_apart {
            self.end_block()?;
            self.role = TextRole::Block(BlockKind::Formula);
        }
        self.text.add_formula(tex, typed);
        if stands_apart { self.end_block() } else { Ok(()) }
    }

    /// Carries out a comment for which [`is_command`] holds.
    fn take_comment(&mut self, comment: &str) -> Result<()> {
        self.end_block()?;
        match comment.to_ascii_lowercase().as_str() {
            "pause" => self.pages.end_click(),
            "end_slide" => self.pages.end_page(),
            _ if !is_command(comment) => Ok(()),
            _ => {
                bail!("is '{comment}' meant to be 'pause'? If not, give this comment another word")
            }
        }
    }

    /// Uses the collected text according to its role: as a title, a scene or a block.
    fn end_block(&mut self) -> Result<()> {
        let role = std::mem::replace(&mut self.role, TextRole::Block(BlockKind::Paragraph));
        let mut words = self.text.take();
        let is_preformatted = matches!(role, TextRole::Block(BlockKind::Code | BlockKind::Formula));
        let indent = std::mem::take(&mut self.first_indent);
        let has_lines = words.iter().any(|run| run.text.contains('\n'));
        if let Some(first) = words.first_mut() {
            let is_spare = |space: char| space == '\n' || (space == ' ' && !is_preformatted);
            first.text = " ".repeat(if has_lines { indent } else { 0 })
                + first.text.trim_start_matches(is_spare);
        }
        match role {
            TextRole::Title(level) => self.pages.add_heading(level as usize, words)?,
            TextRole::Scene => self.pages.set_scene((self.read_scene)(&lesson::plain(&words))?)?,
            TextRole::Html => {
                let html = lesson::plain(&words);
                if html.starts_with("<pre") {
                    self.role = TextRole::Block(BlockKind::Code);
                    self.text.is_code = true;
                }
                self.take_html(&html)?;
                self.end_block()?;
            }
            TextRole::Choice { is_right } => {
                self.pages.add_choice(self.block(BlockKind::Paragraph, words), is_right)
            }
            TextRole::Block(_) if words.is_empty() => {}
            TextRole::Block(kind) => self.pages.add(self.block(kind, words)),
        }
        Ok(())
    }

    fn block(&self, kind: BlockKind, words: Vec<StyledText>) -> Block {
        Block { kind, depth: self.lists.len(), is_quoted: self.quote_depth > 0, words }
    }
}

/// Classifies the fenced block `source` by the `language` after its opening fence.
fn role_of_fence(language: &str, source: &str) -> Result<TextRole> {
    let last_line = source.trim_end().rsplit_once('\n').map_or("", |(_, last)| last);
    let is_closed = last_line.ends_with("```") || last_line.ends_with("~~~");
    ensure!(is_closed, "this block of code is never closed");
    let name = language.split_whitespace().next().unwrap_or_default();
    if name.eq_ignore_ascii_case("tromino") {
        ensure!(name == language.trim(), "a scene's options go on the line after ```tromino");
        return Ok(TextRole::Scene);
    }
    ensure!(
        !is_misspelt(name, "tromino"),
        "a scene begins with ```tromino, and not with ```{name}"
    );
    Ok(TextRole::Block(BlockKind::Code))
}

fn alignment_of(alignment: Alignment) -> fmt::Alignment {
    match alignment {
        Alignment::None | Alignment::Left => fmt::Alignment::Left,
        Alignment::Center => fmt::Alignment::Center,
        Alignment::Right => fmt::Alignment::Right,
    }
}

/// Whether `comment` is a command or a misspelt one, and not a note for the teacher.
fn is_command(comment: &str) -> bool {
    comment.eq_ignore_ascii_case("end_slide") || is_misspelt(comment, "pause")
}

/// Whether `word` is probably a typo for `keyword`, and so should be reported and not ignored.
fn is_misspelt(word: &str, keyword: &str) -> bool {
    strsim::osa_distance(&word.to_lowercase(), keyword) <= keyword.len() / 3
}
