//! Parses a lesson's Markdown into pages and clicks.
//!
//! A heading or a rule starts a page, `<!-- pause -->` starts a click, a `tromino` code block sets
//! the scene, a quotation is the picture's caption, and a task list is a question.
//!
//! This file follows the parser's events and makes blocks of them. `source` prepares the text for
//! the parser, `html` and `maths` turn their notations into plain text, and `pages` gathers the
//! blocks into clicks and pages.

mod html;
mod maths;
mod pages;
mod source;

use html::HtmlPart;
use pages::PageBuilder;
use pulldown_cmark::{Alignment, CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use source::PreparedSource;

use crate::lesson::{self, Block, BlockKind, LessonScene, Page, StyledText, Table, TextStyle};
use crate::text;
use crate::text::notation::printable;

const EXTENSIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_FOOTNOTES);

/// Why some Markdown is not a valid lesson.
#[derive(Debug, thiserror::Error)]
pub enum MarkdownError {
    #[error("the lesson is empty: it needs a heading, some text or a tromino block")]
    Empty,
    #[error("line {line}: {problem}")]
    BadLine { line: usize, problem: String },
}

/// A scene, and how many clicks it takes.
pub struct SceneWithClicks {
    pub scene: LessonScene,
    pub clicks: usize,
}

/// Parses the options in a `tromino` block, or says what is wrong with them. They are command-line
/// options, so `cli` supplies this function.
pub type SceneReader = fn(&str) -> Result<SceneWithClicks, String>;

/// The pages of the lesson in `text`.
pub fn read(text: &str, read_scene: SceneReader) -> Result<Vec<Page>, MarkdownError> {
    let PreparedSource { text, notes } = source::prepared(text, is_command);
    let text = &text;
    let line_ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let line_at = |offset: usize| line_ends.partition_point(|&end| end < offset);
    let mut notes = notes.into_iter().peekable();
    let at = |offset: usize| {
        move |problem: String| MarkdownError::BadLine {
            line: line_at(offset) + 1,
            problem: printable(&problem),
        }
    };
    let mut parser = LessonParser::new(read_scene).map_err(at(0))?;
    for (event, range) in Parser::new_ext(text, EXTENSIONS).into_offset_iter() {
        while let Some(note) = notes.next_if(|note| note.line < line_at(range.start)) {
            parser.pages.add_note(visible(&note.text));
        }
        // A dollar sign before a digit or a capital begins a price or a variable, and ends no maths.
        let is_name = |next: char| next.is_ascii_digit() || next.is_ascii_uppercase();
        let event = match event {
            Event::InlineMath(_) if text[range.end..].starts_with(is_name) => {
                Event::Text(text[range.clone()].into())
            }
            event => event,
        };
        // A mistake in a scene is on the line of its options, which follows the opening fence.
        let is_scene =
            matches!((&event, &parser.role), (Event::End(TagEnd::CodeBlock), TextRole::Scene));
        let fence = text[range.clone()].find('\n').filter(|_| is_scene).map_or(0, |end| end + 1);
        parser.take(event, &text[range.clone()]).map_err(at(range.start + fence))?;
    }
    notes.for_each(|note| parser.pages.add_note(visible(&note.text)));
    let pages = parser.pages.finish().map_err(at(text.trim_end().len()))?;
    if pages.is_empty() { Err(MarkdownError::Empty) } else { Ok(pages) }
}

/// What the text that is being collected will become.
#[derive(PartialEq, Eq)]
enum TextRole {
    Block(BlockKind),
    /// An item of a task list.
    Choice {
        is_right: bool,
    },
    Title,
    Scene,
    Html,
}

/// Makes blocks from the events of the Markdown parser.
struct LessonParser {
    read_scene: SceneReader,
    pages: PageBuilder,
    role: TextRole,
    words: Vec<StyledText>,
    /// The emphases that are open. `None` is for stars that are literal, as in `2*2*2`.
    emphases: Vec<Option<TextStyle>>,
    /// For each list that is open, its next number if it has numbers.
    lists: Vec<Option<u64>>,
    quote_depth: usize,
    /// The table that is being read.
    table: Option<Table>,
    /// The text so far of a `<sup>` or a `<sub>`, after the sign that stands for it.
    script: Option<(char, String)>,
    /// Whether the image that is open is only a slide's background.
    is_in_background: bool,
    /// Whether the source has gone on to a new line since the last text.
    is_after_line_end: bool,
}

impl LessonParser {
    fn new(read_scene: SceneReader) -> Result<Self, String> {
        Ok(Self {
            read_scene,
            pages: PageBuilder::new(read_scene("--figure none")?.scene),
            role: TextRole::Block(BlockKind::Paragraph),
            words: Vec::new(),
            emphases: Vec::new(),
            lists: Vec::new(),
            quote_depth: 0,
            table: None,
            script: None,
            is_in_background: false,
            is_after_line_end: false,
        })
    }

    /// Takes one event, which was made from `source`.
    fn take(&mut self, event: Event, source: &str) -> Result<(), String> {
        match event {
            Event::Start(Tag::Emphasis) => self.begin_emphasis(TextStyle::Emphasis, "*", source),
            Event::Start(Tag::Strong) => self.begin_emphasis(TextStyle::Strong, "**", source),
            Event::End(TagEnd::Emphasis) => self.end_emphasis("*"),
            Event::End(TagEnd::Strong) => self.end_emphasis("**"),
            Event::Start(Tag::Image { .. })
                if source.starts_with("![bg]") || source.starts_with("![bg ") =>
            {
                self.is_in_background = true
            }
            Event::End(TagEnd::Image) => self.is_in_background = false,
            // A link or an image is shown as its words, since a lesson opens nothing.
            Event::Start(Tag::Image { dest_url, .. }) if source.starts_with("![]") => {
                self.add(&html::image_name(&dest_url), TextStyle::Plain)
            }
            Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::TableCell)
            | Event::End(TagEnd::Link) => {}
            Event::Start(Tag::TableHead | Tag::TableRow) => {
                self.table.iter_mut().for_each(|table| table.rows.push(Vec::new()))
            }
            Event::End(TagEnd::TableCell) => self.end_cell(),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => self.keep_extra_cells(source),
            Event::Start(tag) => self.start(tag, source)?,
            Event::End(end) => self.end(end)?,
            Event::Text(text) | Event::Html(text) => self.add(&text, self.style()),
            Event::Code(text) => self.add(&text, TextStyle::Code),
            Event::InlineMath(tex) => self.add(&maths::to_text(&tex), TextStyle::Maths),
            Event::DisplayMath(tex) => self.take_formula(&maths::to_text(&tex))?,
            Event::InlineHtml(html) => self.take_html(&html)?,
            Event::FootnoteReference(name) => self.add(&format!("[{name}]"), TextStyle::Plain),
            Event::SoftBreak => self.is_after_line_end = true,
            Event::HardBreak => self.add("\n", TextStyle::Plain),
            Event::TaskListMarker(is_right) => self.role = TextRole::Choice { is_right },
            Event::Rule => {
                self.end_block()?;
                self.pages.end_page()?;
            }
        }
        Ok(())
    }

    /// Ends the current block, and begins the one that `tag` opens.
    fn start(&mut self, tag: Tag, source: &str) -> Result<(), String> {
        let role = match &tag {
            // The first paragraph of an item is the item itself.
            Tag::Paragraph if self.words.is_empty() => return Ok(()),
            Tag::Heading { .. } => TextRole::Title,
            Tag::HtmlBlock => TextRole::Html,
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) => role_of_fence(language, source)?,
            Tag::CodeBlock(CodeBlockKind::Indented) => TextRole::Block(BlockKind::Code),
            Tag::Item => TextRole::Block(BlockKind::Item { marker: self.next_marker() }),
            Tag::FootnoteDefinition(name) => {
                TextRole::Block(BlockKind::Item { marker: format!("[{}] ", visible(name)) })
            }
            _ => TextRole::Block(BlockKind::Paragraph),
        };
        self.end_block()?;
        match tag {
            Tag::List(first) => self.lists.push(first),
            Tag::BlockQuote(_) => self.quote_depth += 1,
            Tag::Table(alignments) => {
                let alignments = alignments.into_iter().map(alignment_of).collect();
                self.table = Some(Table { alignments, rows: Vec::new() });
            }
            _ => {}
        }
        self.role = role;
        Ok(())
    }

    fn end(&mut self, tag: TagEnd) -> Result<(), String> {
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
        let words = self.take_words();
        if let Some(row) = self.table.as_mut().and_then(|table| table.rows.last_mut()) {
            row.push(words);
        }
    }

    /// Markdown drops the cells for which a table has no column. They are added to the last one.
    fn keep_extra_cells(&mut self, row_source: &str) {
        let Some(row) = self.table.as_mut().and_then(|table| table.rows.last_mut()) else { return };
        let cells = row_source.trim().replace("\\|", "¦");
        let cells = cells.strip_prefix('|').unwrap_or(&cells).split('|');
        let extra: Vec<_> = cells.skip(row.len()).filter(|cell| !cell.trim().is_empty()).collect();
        if let Some(last) = row.last_mut().filter(|_| !extra.is_empty()) {
            last.push(StyledText::plain(visible(&format!(" |{}", extra.join("|").trim_end()))));
        }
    }

    /// Stars inside an ASCII word are a product or a power, as in `a*b*c` and `2**k`.
    fn begin_emphasis(&mut self, style: TextStyle, stars: &str, source: &str) {
        let before = self.words.last().and_then(|words| words.text.chars().last());
        let is_operand = |last: char| {
            last.is_ascii_digit() || (stars == "*" && (last.is_ascii_alphabetic() || last == ')'))
        };
        let is_arithmetic = !self.is_after_line_end
            && before.is_some_and(is_operand)
            && source
                .strip_prefix(stars)
                .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii()));
        if is_arithmetic {
            self.add(stars, self.style());
        }
        self.emphases.push((!is_arithmetic).then_some(style));
    }

    fn end_emphasis(&mut self, stars: &str) {
        if self.emphases.pop() == Some(None) {
            self.add(stars, self.style());
        }
    }

    fn next_marker(&mut self) -> String {
        match self.lists.last_mut() {
            Some(Some(number)) => format!("{}. ", std::mem::replace(number, *number + 1)),
            _ => lesson::BULLET.to_owned(),
        }
    }

    fn style(&self) -> TextStyle {
        let is_code = self.role == TextRole::Block(BlockKind::Code);
        let styles = self.emphases.iter().flatten().copied();
        styles.chain(is_code.then_some(TextStyle::Code)).max().unwrap_or(TextStyle::Plain)
    }

    /// Appends `text` to the current block.
    fn add(&mut self, text: &str, style: TextStyle) {
        let text = &source::without_invisible(text);
        if self.is_in_background || text.is_empty() {
            return;
        }
        if let Some((_, script)) = &mut self.script {
            return script.push_str(text);
        }
        // A line's end is a space, except between Chinese characters, which have none.
        let is_wide = |character: Option<char>| {
            character.is_some_and(|character| text::width(&character.to_string()) == 2)
        };
        let last = self.words.last().and_then(|words| words.text.chars().last());
        if std::mem::take(&mut self.is_after_line_end)
            && last.is_some_and(|last| last != '\n')
            && !(is_wide(last) && is_wide(text.chars().next()))
        {
            self.add(" ", TextStyle::Plain);
        }
        match self.words.last_mut() {
            Some(last) if last.style == style => last.text += text,
            _ => self.words.push(StyledText { text: text.to_owned(), style }),
        }
    }

    /// A `$$` formula in a paragraph stands apart. Anywhere else it stays in its line.
    fn take_formula(&mut self, formula: &str) -> Result<(), String> {
        if self.role != TextRole::Block(BlockKind::Paragraph) || self.table.is_some() {
            self.add(formula, TextStyle::Maths);
            return Ok(());
        }
        self.end_block()?;
        self.role = TextRole::Block(BlockKind::Formula);
        self.add(formula, TextStyle::Maths);
        self.end_block()
    }

    fn take_html(&mut self, html: &str) -> Result<(), String> {
        for part in html::parts(html)? {
            match part {
                HtmlPart::Text(text) => self.add(&text, self.style()),
                HtmlPart::Comment(comment) => {
                    self.take_comment(&source::without_invisible(comment))?
                }
                HtmlPart::LineBreak => self.add("\n", TextStyle::Plain),
                HtmlPart::BlockEdge => {
                    let last = self.words.last().and_then(|words| words.text.chars().last());
                    if last.is_some_and(|last| last != '\n') {
                        self.add("\n", TextStyle::Plain);
                    }
                }
                HtmlPart::BeginScript(sign) => {
                    self.end_script();
                    self.script = Some((sign, String::new()));
                }
                HtmlPart::EndScript => self.end_script(),
            }
        }
        Ok(())
    }

    fn end_script(&mut self) {
        if let Some((sign, script)) = self.script.take() {
            self.add(&maths::script(sign, &script), self.style());
        }
    }

    /// Carries out a comment for which [`is_command`] holds.
    fn take_comment(&mut self, comment: &str) -> Result<(), String> {
        self.end_block()?;
        match comment.to_ascii_lowercase().as_str() {
            "pause" => self.pages.end_click(),
            "end_slide" => self.pages.end_page(),
            _ if !is_command(comment) => Ok(()),
            _ => Err(format!(
                "is '{comment}' meant to be 'pause'? If not, give this comment another word"
            )),
        }
    }

    /// The collected text, made safe to show and with no space at its end.
    fn take_words(&mut self) -> Vec<StyledText> {
        self.end_script();
        self.is_after_line_end = false;
        let mut words = std::mem::take(&mut self.words);
        while words.pop_if(|last| last.text.trim().is_empty()).is_some() {}
        for words in &mut words {
            words.text = visible(&words.text);
        }
        if let Some(last) = words.last_mut() {
            last.text.truncate(last.text.trim_end().len());
        }
        words
    }

    /// Uses the collected text according to its role: as a title, a scene or a block.
    fn end_block(&mut self) -> Result<(), String> {
        let role = std::mem::replace(&mut self.role, TextRole::Block(BlockKind::Paragraph));
        let mut words = self.take_words();
        let is_preformatted = matches!(role, TextRole::Block(BlockKind::Code | BlockKind::Formula));
        if let Some(first) = words.first_mut() {
            let is_spare = |space: char| space == '\n' || (space == ' ' && !is_preformatted);
            first.text = first.text.trim_start_matches(is_spare).to_owned();
        }
        match role {
            TextRole::Title => self.pages.begin_page(lesson::plain(&words).replace('\n', " "))?,
            TextRole::Scene => self.pages.set_scene((self.read_scene)(&lesson::plain(&words))?)?,
            TextRole::Html => {
                let html = lesson::plain(&words);
                if html.starts_with("<pre") {
                    self.role = TextRole::Block(BlockKind::Code);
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

/// What a fenced block is, from the `language` after its opening fence and its whole `source`.
fn role_of_fence(language: &str, source: &str) -> Result<TextRole, String> {
    let last_line = source.trim_end().rsplit_once('\n').map_or("", |(_, last)| last);
    if !last_line.ends_with("```") && !last_line.ends_with("~~~") {
        return Err("this block of code is never closed".to_owned());
    }
    let language = language.trim();
    match language.split_once(char::is_whitespace).unwrap_or((language, "")) {
        (name, "") if name.eq_ignore_ascii_case("tromino") => Ok(TextRole::Scene),
        (name, _) if name.eq_ignore_ascii_case("tromino") => {
            Err("a scene's options go on the line after ```tromino".to_owned())
        }
        (name, _) if is_misspelt(name, "tromino") => {
            Err(format!("a scene begins with ```tromino, and not with ```{name}"))
        }
        _ => Ok(TextRole::Block(BlockKind::Code)),
    }
}

fn alignment_of(alignment: Alignment) -> lesson::Alignment {
    match alignment {
        Alignment::None | Alignment::Left => lesson::Alignment::Left,
        Alignment::Center => lesson::Alignment::Centre,
        Alignment::Right => lesson::Alignment::Right,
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

/// `text` with plain spaces for all white space but line breaks, and `?` for control characters.
fn visible(text: &str) -> String {
    const TAB: &str = "    ";
    let line = |line: &str| printable(&line.replace('\t', TAB).replace(char::is_whitespace, " "));
    source::without_invisible(text).split('\n').map(line).collect::<Vec<_>>().join("\n")
}
