//! The questions of a lesson's current page: their state, their text, and the votes on them.

use std::ops::Range;

use itertools::Itertools;

use super::Lesson;
use crate::lesson::{self, Block, BlockKind, MultipleChoice, Page};
use crate::text::Language;
use crate::tui::app::asking::{QuestionPlace, QuestionText, Tally};
use crate::tui::app::{Direction, Settings};

impl Lesson {
    /// The indices of the page's questions that have been asked by this click.
    pub fn questions_on_show(&self) -> Range<usize> {
        0..self.click().questions_asked
    }

    /// Whether a question is open.
    pub fn is_asking(&self) -> bool {
        self.click().open_question().is_some()
    }

    /// Whether the open question has been shown in full, so that the next click would close it.
    pub fn is_at_end_of_question(&self) -> bool {
        let next = self.page(Language::default()).clicks.get(self.click_index + 1);
        let goes_on = next.is_some_and(|next| next.open_question() == self.click().open_question());
        self.is_asking() && !self.can_turn(Direction::Down) && !goes_on
    }

    /// Returns the state, at this click, of the current page's question at `index`.
    pub fn question(&self, index: usize) -> MultipleChoice {
        let mut question = self.page(Language::default()).questions[index].clone();
        let Tally { rounds, own: own_vote } = self.tallies.get(index).cloned().unwrap_or_default();
        question.chosen = own_vote.map_or(self.answers.get(&index).copied(), |vote| vote.marked);
        question.is_revealed = index < self.click().questions_revealed;
        question.rounds = rounds;
        question.voter_score = own_vote.map(|vote| vote.score).filter(|_| question.is_revealed);
        question
    }

    /// Returns the location of the current page's question at `index`.
    pub(in crate::tui::app) fn question_place(&self, index: usize) -> QuestionPlace {
        QuestionPlace::InLesson { page: self.page_index, index }
    }

    /// Returns the text of the last question asked, with the page's title before its prompt.
    pub fn open_question_text(&self, settings: &Settings) -> QuestionText {
        let index = self.questions_on_show().last().unwrap_or_default();
        let QuestionText { prompt, choices } = question_text(&self.blocks(settings), index);
        let prompt =
            Some(prompt).filter(|text| !text.is_empty()).or_else(|| self.caption(settings));
        let title =
            Some(self.page(settings.language).title.clone()).filter(|text| !text.is_empty());
        QuestionText { prompt: title.into_iter().chain(prompt).join(": "), choices }
    }

    /// Shows the vote bars. For a voter, their votes replace any answers chosen on this screen.
    pub(in crate::tui::app) fn show_votes(&mut self, tally_of: impl Fn(QuestionPlace) -> Tally) {
        let tally = |index| tally_of(self.question_place(index));
        self.tallies = self.questions_on_show().map(tally).collect();
        self.answers
            .retain(|&index, _| self.tallies.get(index).is_none_or(|tally| tally.own.is_none()));
    }

    /// Goes to the last click at which the question at `place` is open.
    pub fn go_to_question(&mut self, place: QuestionPlace) {
        if let QuestionPlace::InLesson { page, index } = place {
            self.go_to(page, self.pages(Language::default())[page].last_click_asking(index));
        }
    }

    /// Finds the first question from `first_page` on whose answer `is_withheld`. Polls are skipped.
    pub fn first_withheld(
        &self,
        first_page: usize,
        is_withheld: impl Fn(QuestionPlace) -> bool,
    ) -> Option<QuestionPlace> {
        let pages = self.pages(Language::default()).iter().enumerate().skip(first_page);
        let mut places = pages.flat_map(|(page, Page { questions, .. })| {
            let with_answers = (0..questions.len()).filter(|&index| !questions[index].is_poll());
            with_answers.map(move |index| QuestionPlace::InLesson { page, index })
        });
        places.find(|&place| is_withheld(place))
    }

    /// Ends the list of pages at the page of the question at `place`. `None` lists every page.
    pub fn list_pages_up_to(&mut self, place: Option<QuestionPlace>) {
        self.last_listed_page = match place {
            Some(QuestionPlace::InLesson { page, .. }) => Some(page),
            _ => None,
        };
        let last = self.listed_pages(Language::default()).len() - 1;
        self.contents.iter_mut().for_each(|menu| menu.selected = menu.selected.min(last));
    }

    /// Goes back to the question at `place` if its answer, or anything later, is on show. Returns
    /// whether it did.
    pub fn stop_at(&mut self, place: QuestionPlace) -> bool {
        let QuestionPlace::InLesson { page, index } = place else { return false };
        let is_past = (self.page_index, self.click().questions_revealed) > (page, index);
        if is_past {
            self.go_to_question(place);
        }
        is_past
    }
}

/// Extracts the text of the question at `index`. Its prompt is the last paragraph or list item
/// before the choices, with any formulas that follow that block.
fn question_text(blocks: &[Block], index: usize) -> QuestionText {
    let words = |block: &Block| lesson::plain(&block.words).replace('\n', " ");
    let is_sentence =
        |block: &Block| matches!(block.kind, BlockKind::Paragraph | BlockKind::Item { .. });
    let lead = lesson::lead_of_question(blocks, index);
    let prompt = lead[lead.iter().rposition(is_sentence).unwrap_or(0)..]
        .iter()
        .filter(|block| is_sentence(block) || block.kind == BlockKind::Formula);
    let choices = blocks.iter().filter(|block| block.question() == Some(index));
    QuestionText { prompt: prompt.map(words).join(" "), choices: choices.map(words).collect() }
}
