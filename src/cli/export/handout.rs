//! The part of `export` that makes a handout of a lesson.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use super::Export;
use crate::cli::streams::tell;
use crate::lesson::{Block, BlockKind, Click, Figure, Page, StyledText, TextStyle};
use crate::output::handout::{Edition, Handout, HandoutFigure, HandoutPage};
use crate::replay::SidePane;
use crate::replay::program::{LineRole, Program, Slip};
use crate::text::notation::Notation;
use crate::tui::app::{Lesson, Mode, Settings};

/// The widths in pixels at which pictures are drawn. The web page scales them, so the width only
/// sets their detail. The second width is for a board that is too large for the first.
const PICTURE_WIDTHS: [usize; 2] = [480, 1600];

impl Export {
    /// Renders the lesson as one web page, from `--page` on.
    pub(super) fn handout(&self) -> Result<Vec<u8>> {
        let Some(Mode::Lesson(mut lesson)) = self.lesson_app()?.map(|app| app.shared.mode) else {
            bail!(
                "a handout is made from a lesson: give --lesson FILE, or --lesson alone for the built-in one"
            );
        };
        let mut pages = Vec::new();
        for index in lesson.page_index()..lesson.page_count() {
            let page = self.handout_page(&mut lesson, index);
            pages.push(page.with_context(|| format!("page {}", index + 1))?);
        }
        let cut = pages.iter().filter(|page| page.is_cut).map(|page| page.number).join(", ");
        if !cut.is_empty() {
            tell(&format!(
                "note: what follows a question is left out (pages: {cut}); --answers keeps it"
            ));
        }
        let handout =
            Handout { pages, language: self.settings().language, edition: self.edition() };
        Ok(handout.html().into_bytes())
    }

    fn edition(&self) -> Edition {
        match self {
            Self { teacher: true, .. } => Edition::Teacher,
            Self { answers: true, .. } => Edition::AfterClass,
            _ => Edition::BeforeClass,
        }
    }

    fn handout_page(&self, lesson: &mut Lesson, index: usize) -> Result<HandoutPage> {
        let language = self.settings().language;
        let mut page = lesson.pages(language)[index].clone();
        let is_cut = self.edition() == Edition::BeforeClass && cut_after_question(&mut page);
        let mut figures: Vec<HandoutFigure> = Vec::new();
        let mut blocks = Vec::new();
        let mut blocks_taken = 0;
        let earlier = lesson.pages(language)[..index].last().and_then(|page| page.clicks.last());
        let mut scene = earlier.map(|click| Arc::clone(&click.scene));
        for (number, click) in page.clicks.iter().enumerate() {
            lesson.go_to(index, number);
            let settings = lesson.settings(self.settings());
            // Take each block at the click that first shows it, to get that click's placeholders.
            blocks.extend(lesson.blocks(&settings).drain(blocks_taken..click.blocks_shown));
            blocks_taken = click.blocks_shown;
            let listing = listing_beside(lesson, &settings).filter(|_| !click.is_scene_inherited);
            blocks.extend(listing.filter(|listing| !blocks.contains(listing)));

            let is_new_scene = !scene
                .replace(Arc::clone(&click.scene))
                .is_some_and(|old| Arc::ptr_eq(&old, &click.scene));
            // If a scene advances with each click, show only its first and last pictures.
            let next = page.clicks.get(number + 1);
            let has_just_moved = number > 0 && click.advance > page.clicks[number - 1].advance;
            let is_last_move =
                has_just_moved && next.is_none_or(|next| next.advance <= click.advance);
            let caption = lesson.styled_caption(&settings);
            let needs_picture =
                is_new_scene || is_last_move || (caption.is_some() && figures.is_empty());
            if lesson.has_picture() && needs_picture {
                let sentences = lesson.narrate(Notation::full(settings.base), settings.listing);
                let narration =
                    sentences.iter().map(|phrase| vec![StyledText::plain(language.say(phrase))]);
                let captions = caption.map_or_else(|| narration.collect(), |caption| vec![caption]);
                figures.push(self.handout_figure(lesson, captions)?);
            } else if let Some((figure, caption)) = figures.last_mut().zip(caption)
                && !figure.captions.contains(&caption)
            {
                figure.captions.push(caption);
            }
        }
        Ok(HandoutPage { number: index + 1, content: Page { blocks, ..page }, figures, is_cut })
    }

    fn handout_figure(
        &self,
        lesson: &Lesson,
        captions: Vec<Vec<StyledText>>,
    ) -> Result<HandoutFigure> {
        let content = self.content_of(lesson);
        let [usual, large] = PICTURE_WIDTHS;
        let svg = (self.svg_without_caption(&content, usual))
            .or_else(|_| self.svg_without_caption(&content, large))?;
        let is_wide = matches!(content.figure, Some(Figure::Tree { .. }));
        Ok(HandoutFigure { svg, captions, is_wide })
    }
}

/// Returns the code listing that the screen shows beside the picture at this click, if any.
fn listing_beside(lesson: &Lesson, settings: &Settings) -> Option<Block> {
    let explorer = lesson.explorer();
    explorer.side_pane.filter(|&pane| pane == SidePane::Code && lesson.has_side_pane())?;
    let program = explorer.slip().map_or_else(Program::textbook, Slip::program);
    let lines = settings.listing.able_to_show(&program).lines(&program);
    let mut lines = lines.iter().map(|line| {
        let quadrant = line.quadrant.filter(|_| line.role == LineRole::Heading);
        let name = quadrant.map_or("", |quadrant| settings.language.term(quadrant.into()));
        "    ".repeat(line.indent) + &line.text() + name
    });
    let words = vec![StyledText::new(lines.join("\n"), TextStyle::Code)];
    explorer.replay.has_lines().then_some(Block::new(BlockKind::Code, words))
}

/// Cuts `page` off after the last choice of its first question that is not a poll. Returns whether
/// any text or picture was left out.
fn cut_after_question(page: &mut Page) -> bool {
    let Some(index) = page.questions.iter().position(|question| !question.is_poll()) else {
        return false;
    };
    let last_choice = page.blocks.iter().rposition(|block| block.question() == Some(index));
    let end = last_choice.map_or(0, |last| last + 1);
    let later = page.clicks.split_off(page.last_click_asking(index) + 1);
    let Some(asking) = page.clicks.last_mut() else { return false };
    asking.blocks_shown = end;
    let shows_more = |click: &Click| {
        let has_new_caption = click.caption.is_some() && click.caption != asking.caption;
        has_new_caption || click.scene != asking.scene || click.advance != asking.advance
    };
    end < page.blocks.len() || later.iter().any(shows_more)
}
