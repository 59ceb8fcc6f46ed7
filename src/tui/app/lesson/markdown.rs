//! Parses a lesson's Markdown into pages and clicks.
//!
//! A heading starts a page, `<!-- pause -->` starts a click, a `tromino` code block sets the scene,
//! and a quotation is the picture's caption.

use std::sync::Arc;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::course::{self, Block, BlockKind, Click, LessonScene, Page, StyledText, TextStyle};
use crate::text;
use crate::text::notation::printable;

const MAX_CLICKS: usize = 2000;
/// A caption of this many columns still leaves the picture room on the smallest screen.
const MAX_CAPTION_COLUMNS: usize = 200;
const TAB: &str = "    ";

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
    let at = |offset: usize| {
        move |problem: String| MarkdownError::BadLine {
            line: text[..offset].matches('\n').count() + 1,
            problem: printable(&problem),
        }
    };
    let mut parser = LessonParser::new(read_scene).map_err(at(0))?;
    for (event, range) in
        Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_TABLES)
            .into_offset_iter()
    {
        // A mistake in a scene is on the line of its options, which follows the opening fence.
        let is_scene =
            matches!((&event, &parser.role), (Event::End(TagEnd::CodeBlock), TextRole::Scene));
        let fence = text[range.clone()].find('\n').filter(|_| is_scene).map_or(0, |end| end + 1);
        parser.take(event, &text[range.clone()]).map_err(at(range.start + fence))?;
    }
    parser.end_page().map_err(at(text.trim_end().len()))?;
    if parser.pages.is_empty() { Err(MarkdownError::Empty) } else { Ok(parser.pages) }
}

/// What the text that is being collected will become.
#[derive(PartialEq, Eq)]
enum TextRole {
    Block(BlockKind),
    Title,
    Scene,
    Html,
    /// A table is shown as it was typed, so its cells are passed over.
    Table,
    /// The front matter of other programs, which is not shown.
    Nothing,
}

/// What a click has been given so far, apart from its text.
#[derive(Default)]
struct PendingClick {
    /// How many clicks its own scene takes, if it has one.
    scene_clicks: Option<usize>,
    caption: Option<Vec<StyledText>>,
}

/// Builds pages from the events of the Markdown parser.
struct LessonParser {
    read_scene: SceneReader,
    pages: Vec<Page>,
    /// The page that is being read. Whatever comes before the first heading has one with no title.
    page: Option<Page>,
    click: PendingClick,
    /// The scene stays until the next one is set, even on another page.
    scene: Arc<LessonScene>,
    advance: usize,
    blocks_before_scene: usize,
    role: TextRole,
    words: Vec<StyledText>,
    /// The emphases that are open. `None` is for stars that are literal, as in `2*2*2`.
    stresses: Vec<Option<TextStyle>>,
    /// For each list that is open, its next number if it has numbers.
    lists: Vec<Option<u64>>,
    quote_depth: usize,
    /// Whether the source has gone on to a new line since the last text.
    is_after_line_end: bool,
}

impl LessonParser {
    fn new(read_scene: SceneReader) -> Result<Self, String> {
        Ok(Self {
            read_scene,
            pages: Vec::new(),
            page: None,
            click: PendingClick::default(),
            scene: Arc::new(read_scene("")?.scene),
            advance: 0,
            blocks_before_scene: 0,
            role: TextRole::Block(BlockKind::Paragraph),
            words: Vec::new(),
            stresses: Vec::new(),
            lists: Vec::new(),
            quote_depth: 0,
            is_after_line_end: false,
        })
    }

    /// Takes one event, which was made from `source`.
    fn take(&mut self, event: Event, source: &str) -> Result<(), String> {
        match event {
            Event::End(TagEnd::Table) => {
                self.role = TextRole::Block(BlockKind::Code);
                self.add(source, TextStyle::Code);
                self.end_block()?;
            }
            _ if self.role == TextRole::Table => {}
            Event::Start(Tag::Emphasis) => self.begin_stress(TextStyle::Emphasis, "*"),
            Event::Start(Tag::Strong) => self.begin_stress(TextStyle::Strong, "**"),
            Event::End(TagEnd::Emphasis) => self.end_stress("*"),
            Event::End(TagEnd::Strong) => self.end_stress("**"),
            Event::Start(tag) => self.start(tag, source)?,
            Event::End(TagEnd::Link | TagEnd::Image) => {}
            Event::End(end) => {
                self.end_block()?;
                match end {
                    TagEnd::List(_) => _ = self.lists.pop(),
                    TagEnd::BlockQuote(_) => self.quote_depth -= 1,
                    _ => {}
                }
            }
            Event::Text(text) | Event::Html(text) => self.add(&text, self.style()),
            Event::Code(text) => self.add(&text, TextStyle::Code),
            Event::InlineHtml(html) => self.take_html(&html)?,
            Event::SoftBreak => self.is_after_line_end = true,
            Event::HardBreak => self.add("\n", TextStyle::Plain),
            _ => {}
        }
        Ok(())
    }

    /// Ends the current block, and begins the one that `tag` opens.
    fn start(&mut self, tag: Tag, source: &str) -> Result<(), String> {
        let role = match tag {
            // A link or an image is shown as its words, since a lesson opens nothing.
            Tag::Link { .. } | Tag::Image { .. } => return Ok(()),
            // The first paragraph of an item is the item itself.
            Tag::Paragraph if self.words.is_empty() => return Ok(()),
            Tag::Heading { .. } => TextRole::Title,
            Tag::Table(_) => TextRole::Table,
            Tag::HtmlBlock => TextRole::Html,
            Tag::MetadataBlock(_) => TextRole::Nothing,
            Tag::CodeBlock(CodeBlockKind::Fenced(ref language)) => {
                let last_line = source.trim_end().rsplit_once('\n').map_or("", |(_, last)| last);
                if !last_line.ends_with("```") && !last_line.ends_with("~~~") {
                    return Err("this block of code is never closed".to_owned());
                }
                match language
                    .trim()
                    .split_once(char::is_whitespace)
                    .unwrap_or((language.trim(), ""))
                {
                    (name, "") if name.eq_ignore_ascii_case("tromino") => TextRole::Scene,
                    (name, _) if name.eq_ignore_ascii_case("tromino") => {
                        return Err("a scene's options go on the line after ```tromino".to_owned());
                    }
                    (name, _) if is_misspelt(name, "tromino") => {
                        return Err(format!(
                            "a scene begins with ```tromino, and not with ```{name}"
                        ));
                    }
                    _ => TextRole::Block(BlockKind::Code),
                }
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => TextRole::Block(BlockKind::Code),
            Tag::Item => TextRole::Block(BlockKind::Item { marker: self.next_marker() }),
            _ => TextRole::Block(BlockKind::Paragraph),
        };
        self.end_block()?;
        match tag {
            Tag::List(first) => self.lists.push(first),
            Tag::BlockQuote(_) => self.quote_depth += 1,
            _ => {}
        }
        self.role = role;
        Ok(())
    }

    /// Stars straight after a digit are a product or a power, as in `2*2*2` and `2**k`.
    fn begin_stress(&mut self, style: TextStyle, stars: &str) {
        let ends_in_operand =
            |words: &StyledText| words.text.ends_with(|last: char| last.is_ascii_digit());
        let is_arithmetic =
            !self.is_after_line_end && self.words.last().is_some_and(ends_in_operand);
        if is_arithmetic {
            self.add(stars, self.style());
        }
        self.stresses.push((!is_arithmetic).then_some(style));
    }

    fn end_stress(&mut self, stars: &str) {
        if self.stresses.pop() == Some(None) {
            self.add(stars, self.style());
        }
    }

    fn next_marker(&mut self) -> String {
        match self.lists.last_mut() {
            Some(Some(number)) => format!("{}. ", std::mem::replace(number, *number + 1)),
            _ => "• ".to_owned(),
        }
    }

    fn style(&self) -> TextStyle {
        let is_code = self.role == TextRole::Block(BlockKind::Code);
        self.stresses
            .iter()
            .flatten()
            .copied()
            .chain(is_code.then_some(TextStyle::Code))
            .max()
            .unwrap_or(TextStyle::Plain)
    }

    /// Appends `text` to the current block.
    fn add(&mut self, text: &str, style: TextStyle) {
        // A line's end is a space, except between Chinese characters, which have none.
        let is_wide = |character: Option<char>| {
            character.is_some_and(|character| text::width(&character.to_string()) == 2)
        };
        let last = self.words.last().and_then(|words| words.text.chars().last());
        if std::mem::take(&mut self.is_after_line_end)
            && last.is_some()
            && !(is_wide(last) && is_wide(text.chars().next()))
        {
            self.add(" ", TextStyle::Plain);
        }
        match self.words.last_mut() {
            Some(last) if last.style == style => last.text += text,
            _ => self.words.push(StyledText { text: text.to_owned(), style }),
        }
    }

    /// Pauses at each `<!-- pause -->`, passes over other comments, and shows the rest as it stands.
    fn take_html(&mut self, mut html: &str) -> Result<(), String> {
        while let Some((before, rest)) = html.split_once("<!--") {
            self.add(before.trim(), TextStyle::Plain);
            let (comment, after) =
                rest.split_once("-->").ok_or("this comment is never closed with -->")?;
            let comment = comment.trim();
            if comment.eq_ignore_ascii_case("pause") {
                self.end_block()?;
                self.end_click()?;
            } else if is_misspelt(comment, "pause") {
                return Err(format!(
                    "is '{comment}' meant to be 'pause'? If not, give this comment another word"
                ));
            }
            html = after;
        }
        self.add(html.trim(), TextStyle::Plain);
        Ok(())
    }

    /// Uses the collected text according to its role: as a title, a scene or a block.
    fn end_block(&mut self) -> Result<(), String> {
        let words = std::mem::take(&mut self.words);
        let plain = course::plain(&words);
        self.is_after_line_end = false;
        match std::mem::replace(&mut self.role, TextRole::Block(BlockKind::Paragraph)) {
            TextRole::Title => {
                self.end_page()?;
                self.page().title = sanitized(&plain).replace('\n', " ");
            }
            TextRole::Scene => self.set_scene(&plain)?,
            TextRole::Html => {
                self.take_html(&plain)?;
                self.end_block()?;
            }
            TextRole::Block(kind) if !plain.trim().is_empty() => self.add_block(kind, words)?,
            TextRole::Block(_) | TextRole::Table | TextRole::Nothing => {}
        }
        Ok(())
    }

    /// Adds a block to the page, or to the caption if it is inside a quotation.
    fn add_block(&mut self, kind: BlockKind, mut words: Vec<StyledText>) -> Result<(), String> {
        for words in &mut words {
            words.text = sanitized(&words.text);
        }
        if let Some(last) = words.last_mut() {
            last.text.truncate(last.text.trim_end().len());
        }
        let depth = self.lists.len();
        if self.quote_depth == 0 {
            self.page().blocks.push(Block { kind, depth, words });
            return Ok(());
        }
        self.page();
        let caption = self.click.caption.get_or_insert_default();
        caption.extend(
            (!caption.is_empty())
                .then(|| StyledText { text: " ".to_owned(), style: TextStyle::Plain }),
        );
        caption.extend(
            words
                .into_iter()
                .map(|words| StyledText { text: words.text.replace('\n', " "), ..words }),
        );
        if caption.iter().map(|words| text::width(&words.text)).sum::<usize>() > MAX_CAPTION_COLUMNS
        {
            return Err(format!(
                "a quotation is a caption, and may have up to {MAX_CAPTION_COLUMNS} columns"
            ));
        }
        Ok(())
    }

    fn set_scene(&mut self, options: &str) -> Result<(), String> {
        let read = (self.read_scene)(options)?;
        if self.click.scene_clicks.replace(read.clicks).is_some() {
            return Err(
                "this click has a scene already; put <!-- pause --> between the two".to_owned()
            );
        }
        self.scene = Arc::new(read.scene);
        self.advance = 0;
        self.blocks_before_scene = self.page().clicks.last().map_or(0, |click| click.blocks_shown);
        Ok(())
    }

    /// The current page, which is created if there is none yet.
    fn page(&mut self) -> &mut Page {
        self.page.get_or_insert_with(|| Page {
            title: String::new(),
            blocks: Vec::new(),
            clicks: Vec::new(),
        })
    }

    /// Adds the pending click to the page, or several if its scene has `--clicks`.
    fn end_click(&mut self) -> Result<(), String> {
        let PendingClick { scene_clicks, caption } = std::mem::take(&mut self.click);
        let blocks_shown = self.page().blocks.len();
        // With no new text, what came last stays the newest.
        let blocks_before = match self.page().clicks.last() {
            Some(last) if last.blocks_shown == blocks_shown => last.blocks_before,
            last => last.map_or(0, |last| last.blocks_shown),
        };
        for index in 0..scene_clicks.unwrap_or(1) {
            self.advance += usize::from(index > 0);
            let Self { advance, blocks_before_scene, .. } = *self;
            let scene = Arc::clone(&self.scene);
            let click = Click {
                blocks_shown,
                blocks_before,
                blocks_before_scene,
                scene,
                advance,
                caption: caption.clone(),
            };
            self.page().clicks.push(click);
        }
        let count: usize = self.pages.iter().chain(&self.page).map(|page| page.clicks.len()).sum();
        if count > MAX_CLICKS {
            Err(format!("a lesson may have up to {MAX_CLICKS} clicks"))
        } else {
            Ok(())
        }
    }

    fn end_page(&mut self) -> Result<(), String> {
        if self.page.is_some() {
            self.end_click()?;
        }
        self.pages.extend(self.page.take());
        self.blocks_before_scene = 0;
        Ok(())
    }
}

/// Whether `word` is probably a typo for `keyword`, and so should be reported and not ignored.
fn is_misspelt(word: &str, keyword: &str) -> bool {
    strsim::osa_distance(&word.to_lowercase(), keyword) <= keyword.len() / 3
}

/// `text` with plain spaces for all white space but line breaks, and `?` for control characters.
fn sanitized(text: &str) -> String {
    let line = |line: &str| printable(&line.replace('\t', TAB).replace(char::is_whitespace, " "));
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}
