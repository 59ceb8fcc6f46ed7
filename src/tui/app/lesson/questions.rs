//! The questions of a lesson's current page: how each stands, its words, and a class's votes on it.

use std::ops::Range;

use super::Lesson;
use super::course::{self, Block, BlockKind};
use crate::text::Language;
use crate::tui::app::Settings;
use crate::tui::app::class::VoteView;
use crate::tui::app::multiple_choice::{MultipleChoice, QuestionId, QuestionText};

impl Lesson {
    /// The indices of the page's questions that have been asked by this click.
    pub fn questions_on_show(&self) -> Range<usize> {
        0..self.click().questions_asked
    }

    /// The current page's question at `index`, as it stands at this click.
    pub fn question(&self, index: usize) -> MultipleChoice {
        let mut question = self.page(Language::default()).questions[index].clone();
        question.chosen = self.answers.get(&index).copied();
        question.is_revealed = index < self.click().questions_revealed;
        question.rounds = self.vote_rounds.get(index).cloned().unwrap_or_default();
        question.voter_score = self.voter_score.filter(|_| question.is_revealed);
        question
    }

    /// The id of that question. It comes from the words, so it survives edits to other pages.
    pub(in crate::tui::app) fn question_id(&self, index: usize) -> QuestionId {
        let page = self.page(Language::default());
        let QuestionText { prompt, choices } = question_text(&page.blocks, index);
        let key = &page.questions[index];
        let is_right: Vec<_> = (0..key.choice_count()).map(|choice| key.is_right(choice)).collect();
        // Two pages may ask the same of different pictures.
        let clicks = &page.clicks;
        let asking = clicks.iter().find(|click| click.questions_asked > index);
        let picture =
            asking.map(|click| (click.scene.setup.board.defect(), click.scene.setup.step));
        QuestionId::of((&page.title, index, prompt, choices, is_right, picture))
    }

    /// The words of the last question that has been asked, after the page's title.
    pub(in crate::tui::app) fn open_question_text(&self, settings: &Settings) -> QuestionText {
        let index = self.questions_on_show().last().unwrap_or_default();
        let QuestionText { prompt, choices } = question_text(&self.blocks(settings), index);
        let prompt = Some(prompt).filter(|own| !own.is_empty()).or_else(|| self.caption(settings));
        let title = Some(self.page(settings.language).title.clone()).filter(|own| !own.is_empty());
        let parts: Vec<_> = title.into_iter().chain(prompt).collect();
        QuestionText { prompt: parts.join(": "), choices }
    }

    /// Shows how the class voted. A pupil who follows gets their own choices in place of the
    /// teacher's.
    pub(in crate::tui::app) fn show_votes(&mut self, votes: VoteView) {
        let ids: Vec<_> = self.questions_on_show().map(|index| self.question_id(index)).collect();
        self.vote_rounds = ids.iter().map(|&id| votes.rounds(id)).collect();
        self.voter_score = votes.score();
        if votes.is_voter() {
            let own = |(index, &id)| Some((index, votes.choice(id)?));
            self.answers = ids.iter().enumerate().filter_map(own).collect();
        }
    }

    /// Goes back to the first question of the page whose answer is on show and `is_withheld`, since
    /// the text after a question may give its answer away too. Returns whether there was one.
    pub(in crate::tui::app) fn go_back_before_answer(
        &mut self,
        is_withheld: impl Fn(QuestionId) -> bool,
    ) -> bool {
        let page = self.page(Language::default());
        let withheld = (0..self.click().questions_revealed).find(|&index| {
            !page.questions[index].is_poll() && is_withheld(self.question_id(index))
        });
        let Some(index) = withheld else { return false };
        let asking = page.clicks.iter().rposition(|click| click.questions_revealed <= index);
        self.go_to(self.page_index, asking.unwrap_or(0));
        true
    }
}

/// The choices of the question at `index`, and as its prompt the last sentence-like block before them.
fn question_text(blocks: &[Block], index: usize) -> QuestionText {
    let words = |block: &Block| course::plain(&block.words).replace('\n', " ");
    let is_own = |block: &&Block| block.question() == Some(index);
    let before = &blocks[..blocks.iter().position(|block| is_own(&block)).unwrap_or(0)];
    let mut since_last_question =
        before.iter().rev().take_while(|block| block.question().is_none());
    let prompt = since_last_question
        .find(|block| matches!(block.kind, BlockKind::Paragraph | BlockKind::Item { .. }));
    QuestionText {
        prompt: prompt.map(words).unwrap_or_default(),
        choices: blocks.iter().filter(is_own).map(words).collect(),
    }
}
