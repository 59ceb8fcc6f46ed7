//! Gathers a lesson's blocks, scenes and pauses into clicks and pages.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::SceneWithClicks;
use crate::lesson::{
    self, Block, BlockKind, Click, LessonScene, MultipleChoice, Page, StyledText, TextStyle,
};
use crate::text;

const MAX_CLICKS: usize = 2000;
/// The largest caption that still leaves room for the picture on the smallest screen.
const MAX_CAPTION_COLUMNS: usize = 200;
const MAX_CAPTION_LINES: usize = 3;

/// Builds a lesson's pages as its blocks are read.
pub struct PageBuilder {
    pages: Vec<Page>,
    /// The page that is being read. It exists only once it has a title, a scene or some text.
    page: Option<Page>,
    /// The notes that were read while no page was open. They go to the next page.
    notes: Vec<String>,
    click_count: usize,
    /// The scene stays until the next one is set, even on another page.
    scene: Arc<LessonScene>,
    /// How many clicks the scene takes, if it was set in the current click.
    scene_clicks: Option<usize>,
    is_scene_inherited: bool,
    /// The level of the last heading, as long as nothing has followed it.
    bare_heading: Option<usize>,
    advance: usize,
    blocks_before_scene: usize,
    /// The list nesting depth of the question that is being read, if there is one.
    question_depth: Option<usize>,
}

impl PageBuilder {
    /// Makes a builder with no pages. Clicks show `first_scene` until another scene is set.
    pub fn new(first_scene: LessonScene) -> Self {
        Self {
            pages: Vec::new(),
            page: None,
            notes: Vec::new(),
            click_count: 0,
            scene: Arc::new(first_scene),
            scene_clicks: None,
            is_scene_inherited: true,
            bare_heading: None,
            advance: 0,
            blocks_before_scene: 0,
            question_depth: None,
        }
    }

    /// Ends the last page, and returns them all.
    pub fn finish(mut self) -> Result<Vec<Page>> {
        self.end_page()?;
        self.pages.last_mut().into_iter().for_each(|last| last.notes.append(&mut self.notes));
        Ok(self.pages)
    }

    /// Begins a page at a heading of `level`, or adds a subtitle if directly under a higher one.
    pub fn add_heading(&mut self, level: usize, words: Vec<StyledText>) -> Result<()> {
        if self.bare_heading.is_some_and(|above| above < level) {
            self.add(Block::new(BlockKind::Subtitle, words));
        } else {
            self.end_page()?;
            let is_image = |run: &StyledText| run.style == TextStyle::Image;
            let (images, words): (Vec<_>, Vec<_>) = words.into_iter().partition(is_image);
            self.page().title = lesson::plain(&words).replace('\n', " ").trim().to_owned();
            if !images.is_empty() {
                self.add(Block::new(BlockKind::Paragraph, images));
            }
        }
        self.bare_heading = Some(level);
        Ok(())
    }

    /// Ends the current page, if there is one.
    pub fn end_page(&mut self) -> Result<()> {
        if self.page.is_none() {
            return Ok(());
        }
        self.end_click()?;
        let page = self.page();
        time_questions(page);
        // An answer needs a click to reveal it.
        let unrevealed = page.clicks.last().filter(|last| {
            last.open_question().is_some_and(|index| !page.questions[index].is_poll())
        });
        if let Some(last) = unrevealed.cloned() {
            self.push(Click { questions_revealed: last.questions_asked, ..last })?;
        }
        self.pages.extend(self.page.take());
        self.blocks_before_scene = 0;
        self.is_scene_inherited = true;
        Ok(())
    }

    /// Adds text to the current click.
    pub fn add(&mut self, block: Block) {
        self.bare_heading = None;
        self.page().blocks.push(block);
    }

    /// Adds a comment to the teacher's notes.
    pub fn add_note(&mut self, note: String) {
        let notes = self.page.as_mut().map_or(&mut self.notes, |page| &mut page.notes);
        notes.extend(Some(note).filter(|note| !note.is_empty()));
    }

    /// Adds `block` as a choice of the question that is being read, or as the first of a new one.
    pub fn add_choice(&mut self, block: Block, is_right: bool) {
        // With nothing but a pause between them, two task lists are one question.
        let goes_on = self.page().blocks.last().is_some_and(|last| last.question().is_some());
        if self.question_depth.is_none() && !goes_on {
            self.page().questions.push(MultipleChoice::new(Vec::new()));
        }
        self.question_depth.get_or_insert(block.depth);
        let page = self.page();
        let question = page.questions.len() - 1;
        let index = page.questions[question].add_choice(is_right);
        self.add(Block { kind: BlockKind::Choice { question, index }, ..block });
    }

    /// Notes that a list has ended, and that `depth` lists are still open.
    pub fn end_list(&mut self, depth: usize) {
        if self.question_depth.is_some_and(|question_depth| question_depth > depth) {
            self.end_question();
        }
    }

    /// Ends the question that is being read. If it has more choices than there are digit keys, it
    /// becomes a plain list.
    fn end_question(&mut self) {
        let is_in_question = self.question_depth.take().is_some();
        let Some(page) = self.page.as_mut().filter(|_| is_in_question) else { return };
        if page.questions.pop_if(|last| last.choice_count() > MultipleChoice::MAX_CHOICES).is_some()
        {
            for block in &mut page.blocks {
                if block.question() == Some(page.questions.len()) {
                    block.kind = BlockKind::Item { marker: lesson::BULLET.to_owned() };
                }
            }
        }
    }

    /// Sets the picture from the current click on.
    pub fn set_scene(&mut self, read: SceneWithClicks) -> Result<()> {
        ensure!(
            self.scene_clicks.replace(read.clicks).is_none(),
            "this click has a scene already; put <!-- pause --> between the two"
        );
        self.scene = Arc::new(read.scene);
        self.advance = 0;
        self.blocks_before_scene = self.blocks_shown();
        self.is_scene_inherited = false;
        self.bare_heading = None;
        Ok(())
    }

    /// Adds the current click to the page. It becomes several if it has more than one question, or
    /// if its scene has `--clicks`.
    pub fn end_click(&mut self) -> Result<()> {
        self.end_question();
        self.bare_heading = None;
        let caption = self.take_caption();
        let first = self.blocks_shown();
        let blocks = &self.page().blocks;
        let ends_question = |&end: &usize| {
            let question = blocks[end - 1].question();
            let mut later = blocks[end..].iter().filter_map(Block::question);
            question.is_some() && later.next().is_some_and(|next| Some(next) != question)
        };
        let mut ends: Vec<_> = (first + 1..blocks.len()).filter(ends_question).collect();
        ends.push(blocks.len());
        let last_end = blocks.len();
        let steps = self.scene_clicks.take().unwrap_or(1) - 1;
        let shown = ends.into_iter().map(|end| (end, 0)).chain((0..steps).map(|_| (last_end, 1)));
        for (blocks_shown, advance) in shown {
            self.advance += advance;
            let blocks_before = match self.page().clicks.last() {
                Some(last) if blocks_shown > last.blocks_shown => last.blocks_shown,
                // If the click adds no text, the previous click's newest blocks are still the newest.
                last => last.map_or(0, |last| last.blocks_before),
            };
            self.push(Click {
                blocks_shown,
                blocks_before,
                blocks_before_scene: self.blocks_before_scene,
                questions_asked: 0,
                questions_revealed: 0,
                scene: Arc::clone(&self.scene),
                is_scene_inherited: self.is_scene_inherited,
                advance: self.advance,
                caption: caption.clone(),
            })?;
        }
        Ok(())
    }

    fn push(&mut self, click: Click) -> Result<()> {
        self.page().clicks.push(click);
        self.click_count += 1;
        ensure!(self.click_count <= MAX_CLICKS, "a lesson may have up to {MAX_CLICKS} clicks");
        Ok(())
    }

    /// Moves the current click's quotations out of its text, and returns them as the picture's
    /// caption. They stay in the text if there is no picture, or if they are too long or complex
    /// for a caption.
    fn take_caption(&mut self) -> Option<Vec<StyledText>> {
        let has_picture = self.scene.has_picture();
        let first = self.blocks_shown();
        let blocks = &mut self.page().blocks;
        let mut caption = Vec::new();
        for block in blocks[first..].iter().filter(|block| block.is_quoted) {
            if !caption.is_empty() {
                caption.push(StyledText::plain("\n"));
            }
            match &block.kind {
                BlockKind::Item { marker } => caption.push(StyledText::plain(marker)),
                BlockKind::Paragraph | BlockKind::Subtitle | BlockKind::Formula => {}
                BlockKind::Code | BlockKind::Table(_) | BlockKind::Choice { .. } => return None,
            }
            caption.extend(block.words.iter().cloned());
        }
        let text = lesson::plain(&caption);
        let fits = (1..=MAX_CAPTION_COLUMNS).contains(&text::width(&text))
            && text.lines().count() <= MAX_CAPTION_LINES;
        (has_picture && fits).then(|| {
            blocks.extract_if(first.., |block| block.is_quoted).for_each(drop);
            caption
        })
    }

    /// How many of the page's blocks its finished clicks show.
    fn blocks_shown(&mut self) -> usize {
        self.page().clicks.last().map_or(0, |click| click.blocks_shown)
    }

    /// The current page, which is created if there is none yet.
    fn page(&mut self) -> &mut Page {
        self.page.get_or_insert_with(|| Page {
            notes: std::mem::take(&mut self.notes),
            ..Page::default()
        })
    }
}

/// Works out how many questions each click of `page` has asked and revealed. An answer is revealed
/// one click after the question's last choice is shown.
fn time_questions(page: &mut Page) {
    let mut complete = 0;
    for click in &mut page.clicks {
        let (shown, later) = page.blocks.split_at(click.blocks_shown);
        click.questions_asked =
            shown.iter().rev().find_map(Block::question).map_or(0, |last| last + 1);
        click.questions_revealed = complete;
        complete = later.iter().find_map(Block::question).unwrap_or(click.questions_asked);
    }
}
