//! The questions that a teacher has put to the class, and who voted for what.
//!
//! This is the only record of the votes. The bar charts, the scores, the summary and the results
//! file are all derived from it, so they cannot disagree.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::edits::{Choice, Wording};
use super::register::PupilId;
use crate::lesson::multiple_choice::{Score, VoteCounts, VoteRound};
use crate::lesson::{Course, MultipleChoice};
use crate::tui::app::asking::{AskedQuestion, OwnVote, QuestionPlace, Tally};
use crate::tui::app::{Mode, Settings};

/// How many of a question's latest rounds are shown as bars under it.
const ROUNDS_SHOWN: usize = 2;

/// Questions are numbered from 0, in the order in which they were first asked.
pub type QuestionId = usize;
/// A choice's index among all the choices that its question has ever had. Edits do not change it.
pub type ChoiceId = usize;

/// A vote for one choice of one question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vote {
    pub question: QuestionId,
    pub choice: ChoiceId,
}

/// The question that is open for voting, as one pupil sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpenBallot {
    pub place: QuestionPlace,
    /// What each digit votes for.
    pub options: Vec<Vote>,
    /// The index of the option that the pupil has voted for in this round.
    pub voted: Option<usize>,
}

/// A question that has been on the teacher's screen.
#[derive(Clone, Debug)]
pub struct Question {
    /// Where the question is asked, or `None` if an edit has removed it from the lesson.
    place: Option<QuestionPlace>,
    /// The question's latest wording in the lesson file. `None` for a quiz question.
    wording: Option<Wording>,
    /// The wording when the question was last voted on or first revealed.
    as_asked: Option<Wording>,
    /// The question's text as its first voter saw it. Later edits leave it alone, so that they
    /// cannot rewrite the results.
    prompt: String,
    /// Every choice that the question has ever had.
    pub choices: Vec<Choice>,
    /// The current choices, in their order on the screen.
    pub order: Vec<ChoiceId>,
    /// The rounds of voting, each with at least one vote.
    pub rounds: Vec<Round>,
    stage: Stage,
    /// Whether the teacher has ever shown the answer.
    is_revealed: bool,
}

/// One round of voting.
#[derive(Clone, Debug)]
pub struct Round {
    votes: BTreeMap<PupilId, ChoiceId>,
    is_after_answer: bool,
}

/// The stage of the voting on a question. It is kept while the teacher is on another page, so that
/// a stray key loses no votes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    /// The next vote begins a round.
    BeforeRound,
    InRound,
    /// The bars are shown without the answer, and votes are refused.
    Discussing,
}

impl Question {
    /// Returns the answer key: which of the choices on the screen are right.
    pub fn key(&self) -> MultipleChoice {
        MultipleChoice::new(self.order.iter().map(|&id| self.choices[id].is_right).collect())
    }

    /// The votes of `round` for each choice on the screen.
    pub fn counts(&self, round: &Round) -> VoteCounts {
        let mut counts = VoteCounts::default();
        let positions = round.votes.values().filter_map(|&choice| self.position_of(choice));
        positions.for_each(|position| counts[position] += 1);
        counts
    }

    fn position_of(&self, choice: ChoiceId) -> Option<usize> {
        self.order.iter().position(|&id| id == choice)
    }

    fn round_under_way(&self) -> Option<&Round> {
        self.rounds.last().filter(|_| self.stage == Stage::InRound)
    }

    /// The position of the choice that `pupil` voted for in `round`.
    fn choice_in(&self, round: &Round, pupil: PupilId) -> Option<usize> {
        self.position_of(*round.votes.get(&pupil)?)
    }

    /// Returns the choice that counts for `pupil`'s score, once the answer has been revealed: their
    /// last vote before the reveal, or else their first vote after it.
    fn scored_choice(&self, pupil: PupilId) -> Option<usize> {
        let before = self.rounds.iter().rev().filter(|round| !round.is_after_answer);
        let choice = before.chain(&self.rounds).find_map(|round| self.choice_in(round, pupil));
        choice.filter(|_| self.is_revealed)
    }

    fn reveal(&mut self) {
        self.stage = Stage::BeforeRound;
        if !std::mem::replace(&mut self.is_revealed, true) {
            self.as_asked.clone_from(&self.wording);
        }
    }

    /// Makes `next` this question's wording and removes it from `unclaimed`. Does nothing if `next`
    /// lacks a choice that someone has voted for.
    fn claim(&mut self, next: Option<&Wording>, unclaimed: &mut Vec<&Wording>) {
        let Some((wording, next)) = self.wording.as_ref().zip(next) else { return };
        let kept = wording.choices_kept_in(next);
        let is_kept = |&choice: &ChoiceId| kept.contains(&self.position_of(choice));
        if !self.rounds.iter().flat_map(|round| round.votes.values()).all(is_kept) {
            return;
        }
        let old_order = std::mem::take(&mut self.order);
        for (position, choice) in kept.into_iter().zip(next.choices()) {
            let id = position.map_or(self.choices.len(), |position| old_order[position]);
            self.choices.extend(position.is_none().then(|| choice.clone()));
            self.choices[id].is_right = choice.is_right;
            self.order.push(id);
        }
        self.place = Some(next.place());
        self.wording = Some(next.clone());
        unclaimed.retain(|other| other.place() != next.place());
    }
}

/// All the questions of a class so far.
#[derive(Clone, Debug, Default)]
pub struct Ballots {
    questions: Vec<Question>,
    /// The question that is on the teacher's screen without its answer.
    current: Option<QuestionId>,
    /// The questions in the current version of the lesson, whether or not they have been asked.
    wordings: Arc<Vec<Wording>>,
    /// The pages of that version that the teacher has shown, up to the current page.
    pages_shown: BTreeSet<usize>,
    /// The seeds of the quizzes that the teacher has opened.
    quiz_seeds: BTreeSet<u64>,
    is_quiz_on_show: bool,
}

impl Ballots {
    /// Matches each question of the lesson with its counterpart in `course`, the edited lesson.
    pub fn follow_edit(&mut self, course: &Course) {
        let old = std::mem::replace(&mut self.wordings, Arc::new(Wording::all(course)));
        let mut unclaimed: Vec<_> = self.wordings.iter().collect();
        let asked: Vec<_> =
            self.questions.iter().filter_map(|question| question.as_asked.clone()).collect();
        let is_unmistakable = |wording: &&Wording| {
            wording.is_unique()
                && asked.iter().filter(|other| other.is_twin_of(wording)).count() == 1
        };
        // First match the questions that appear exactly as they were asked, even if one was deleted
        // and restored, or a copy of it has been edited. Identical questions (twins) can be told
        // apart only by position, so they wait for the second pass.
        let mut edited = Vec::new();
        for question in self.questions.iter_mut().filter(|question| question.wording.is_some()) {
            let was_present = question.place.take().is_some();
            let as_asked = question.as_asked.as_ref().filter(is_unmistakable);
            let next = as_asked.and_then(|wording| wording.unchanged_in(&unclaimed));
            question.claim(next, &mut unclaimed);
            edited.extend((was_present && question.place.is_none()).then_some(question));
        }
        for question in edited {
            let next =
                question.wording.as_ref().and_then(|wording| wording.successor(&old, &unclaimed));
            question.claim(next, &mut unclaimed);
        }
        self.pages_shown.clear();
    }

    /// Opens and closes questions to match the teacher's screen.
    pub fn observe(&mut self, mode: &Mode, settings: &Settings) {
        self.is_quiz_on_show = matches!(mode, Mode::Quiz(_));
        match mode {
            Mode::Quiz(quiz) => _ = self.quiz_seeds.insert(quiz.seed()),
            Mode::Lesson(lesson) => {
                self.pages_shown.retain(|&page| page < lesson.page_index());
                self.pages_shown.insert(lesson.page_index());
            }
            Mode::Explorer(_) | Mode::Puzzle(_) | Mode::Review(_) => {}
        }
        self.current = None;
        for asked in mode.questions_on_show() {
            let id = self.id_at(asked.place).unwrap_or_else(|| self.add(&asked));
            let question = &mut self.questions[id];
            if asked.state.is_revealed {
                question.reveal();
            } else {
                self.current = Some(id);
            }
        }
        let current = self.current.map(|id| &mut self.questions[id]);
        if let Some(question) = current.filter(|question| question.rounds.is_empty()) {
            let text = mode.open_question_text(settings);
            question.prompt = text.prompt;
            for (&id, words) in question.order.iter().zip(text.choices) {
                question.choices[id].words = words;
            }
        }
    }

    /// Adds a question that is asked for the first time. `observe` fills in its text while it is
    /// open.
    fn add(&mut self, AskedQuestion { place, state }: &AskedQuestion) -> QuestionId {
        let order: Vec<_> = (0..state.choice_count()).collect();
        let choice = |&index| Choice { words: String::new(), is_right: state.is_right(index) };
        self.questions.push(Question {
            place: Some(*place),
            wording: self.wordings.iter().find(|wording| wording.place() == *place).cloned(),
            as_asked: None,
            prompt: String::new(),
            choices: order.iter().map(choice).collect(),
            order,
            rounds: Vec::new(),
            stage: Stage::BeforeRound,
            is_revealed: false,
        });
        self.questions.len() - 1
    }

    /// Closes the open vote and shows its bars without the answer. Returns `false`, and does
    /// nothing, if no question is open or it has no votes.
    pub fn begin_discussion(&mut self) -> bool {
        let voted = self.open().filter(|&id| !self.questions[id].rounds.is_empty());
        voted.inspect(|&id| self.questions[id].stage = Stage::Discussing).is_some()
    }

    /// Ends the discussion of the bars and opens another round. Returns whether one was under way.
    pub fn end_discussion(&mut self) -> bool {
        let discussed = self.current.filter(|_| self.open().is_none());
        discussed.inspect(|&id| self.questions[id].stage = Stage::BeforeRound).is_some()
    }

    /// Counts `vote`, replacing the pupil's earlier vote in this round. Returns the round's number,
    /// or `None` if the question is not open or the choice has been removed.
    pub fn cast(&mut self, pupil: PupilId, vote: Vote) -> Option<usize> {
        let id = self.open().filter(|&id| id == vote.question)?;
        let question = &mut self.questions[id];
        question.position_of(vote.choice)?;
        if std::mem::replace(&mut question.stage, Stage::InRound) == Stage::BeforeRound {
            let is_after_answer = question.is_revealed;
            question.rounds.push(Round { votes: BTreeMap::new(), is_after_answer });
        }
        question.as_asked.clone_from(&question.wording);
        question.rounds.last_mut()?.votes.insert(pupil, vote.choice);
        Some(question.rounds.len())
    }

    /// Returns the question that is open for voting, as `pupil` sees it.
    pub fn open_ballot(&self, pupil: PupilId) -> Option<OpenBallot> {
        let id = self.open()?;
        let question = &self.questions[id];
        Some(OpenBallot {
            place: question.place?,
            options: question.order.iter().map(|&choice| Vote { question: id, choice }).collect(),
            voted: question.round_under_way().and_then(|round| question.choice_in(round, pupil)),
        })
    }

    /// Returns the pupils who have voted in this round, if a vote is open.
    pub fn voters(&self) -> Option<impl Iterator<Item = &PupilId> + Clone> {
        let round = self.questions[self.open()?].round_under_way();
        Some(round.into_iter().flat_map(|round| round.votes.keys()))
    }

    /// Returns the place of the unanswered question on the teacher's screen.
    pub fn current_place(&self) -> Option<QuestionPlace> {
        self.questions[self.current?].place
    }

    /// Returns the votes on the question at `place`, with `voter`'s own vote and score if given.
    pub fn tally(&self, place: QuestionPlace, voter: Option<PupilId>) -> Tally {
        let question = self.id_at(place).map(|id| &self.questions[id]);
        let shown = question
            .filter(|question| question.stage == Stage::Discussing || !self.withholds(place));
        let mut rounds: Vec<_> = shown.map_or(Vec::new(), |question| {
            let bars = |(number, round)| VoteRound { number, counts: question.counts(round) };
            (1..).zip(&question.rounds).map(bars).collect()
        });
        rounds.drain(..rounds.len().saturating_sub(ROUNDS_SHOWN));
        let own_part = |pupil| OwnVote {
            marked: question.and_then(|question| match shown {
                Some(_) => {
                    question.rounds.iter().rev().find_map(|round| question.choice_in(round, pupil))
                }
                None => question.choice_in(question.round_under_way()?, pupil),
            }),
            scored: question.and_then(|question| question.scored_choice(pupil)),
            score: self.score(pupil),
        };
        Tally { rounds, own: voter.map(own_part) }
    }

    /// Returns the score of `pupil` over all the questions whose answers have been revealed.
    pub fn score(&self, pupil: PupilId) -> Score {
        let mut score = Score::default();
        for question in &self.questions {
            let key = question.key();
            if let Some(choice) = question.scored_choice(pupil).filter(|_| !key.is_poll()) {
                score.answered += 1;
                score.right += usize::from(key.is_right(choice));
            }
        }
        score
    }

    /// Every question that has been asked, in the order of their ids.
    pub fn questions(&self) -> &[Question] {
        &self.questions
    }

    /// Returns a question's text, with a number added if an earlier question has the same text.
    pub fn label(&self, id: QuestionId) -> String {
        let prompt = &self.questions[id].prompt;
        match self.questions[..=id].iter().filter(|other| other.prompt == *prompt).count() {
            1 => prompt.clone(),
            number => format!("{prompt} [{number}]"),
        }
    }

    /// Whether the teacher has ever shown the answer to the question at `place`.
    pub fn is_revealed(&self, place: QuestionPlace) -> bool {
        self.id_at(place).is_some_and(|id| self.questions[id].is_revealed)
    }

    /// Whether a pupil's own copy must keep the answer to the question at `place` hidden.
    pub fn withholds(&self, place: QuestionPlace) -> bool {
        !self.is_revealed(place) || self.current_place() == Some(place)
    }

    /// Returns the last page up to `page` that the teacher has shown. Pupils may read that page
    /// even if the teacher skipped a question before it.
    pub fn last_page_shown(&self, page: usize) -> usize {
        self.pages_shown.range(..=page).next_back().copied().unwrap_or(0)
    }

    /// Whether a pupil's quiz with `seed` could give away the teacher's answers. While the teacher
    /// is showing a quiz, any seed could, since different quizzes share questions.
    pub fn could_be_spoiled_by_quiz(&self, seed: u64) -> bool {
        self.is_quiz_on_show || self.quiz_seeds.contains(&seed)
    }

    fn open(&self) -> Option<QuestionId> {
        self.current.filter(|&id| self.questions[id].stage != Stage::Discussing)
    }

    fn id_at(&self, place: QuestionPlace) -> Option<QuestionId> {
        self.questions.iter().position(|question| question.place == Some(place))
    }
}
