//! The quiz: three rounds of questions, each of which ends by going over what was missed.

mod rounds;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use itertools::Itertools;
pub use rounds::{Answer, Choice, Round};
use rounds::{Question, QuestionPicture};

use super::action::{Action, QuizAction};
use super::random::{MAX_SPOKEN_SEED, Random};
use super::{InputDevice, Playback, keymap};
use crate::board::chessboard::Chessboard;
use crate::board::tiling::{Order, SubBoard, Tiling, Tromino};
use crate::lesson::MultipleChoice;
use crate::lesson::multiple_choice::{Score, VoteRound};
use crate::replay::{
    Emphasis, Focus, Numbers, Progress, RecordedRun, Recursion, Run, SceneRequest, Speed,
};
use crate::scene::{Colouring, FrameKind, Glyph, Ink, Scene, View};
use crate::text::notation::{Base, Notation};
use crate::text::{Language, Phrase};
use crate::tui::app::asking::{QuestionPlace, QuestionText, Tally};

/// Between two questions the replay plays at least this many steps a second.
const MIN_RUN_ON_SPEED: f64 = 4.0;
/// This many quizzes that were replaced can be brought back.
const MAX_EARLIER_QUIZZES: usize = 20;

#[derive(Clone, Copy, Debug)]
enum Phase {
    /// The replay is playing up to the step of the next question.
    Running { step: u128, playback: Playback },
    /// Nothing is selected at first, so that no choice is suggested.
    Asking { selected: Option<usize> },
    /// The answer is on show. `chosen` is `None` if nothing was chosen, as with a clicker.
    Answered { chosen: Option<usize> },
    /// The round's score is on show.
    Over,
    /// After the round, a question that was missed is on show again.
    GoingOver,
}

#[derive(Clone, Debug)]
pub struct Quiz {
    tiling: Tiling,
    seed: u64,
    base: Base,
    round: Round,
    questions: Vec<Question>,
    /// The current question, counted from 0.
    index: usize,
    /// The first choice that was made for each question that has been answered.
    answers: BTreeMap<usize, usize>,
    phase: Phase,
    /// How a class voted on the current question.
    vote_rounds: Vec<VoteRound>,
    /// Whether the viewer is a pupil following the teacher. If so, `answers` are the pupil's votes,
    /// and the teacher decides what comes next.
    is_followed: bool,
    /// Whether the user presents the quiz to a class, and so can move on without answering.
    pub is_presented: bool,
    /// The started quizzes that were replaced by new ones, newest last.
    earlier: Vec<Arc<Quiz>>,
}

impl Quiz {
    /// The values of k that the quiz supports. Smaller boards have too few sub-boards to choose
    /// from, and larger ones do not fit 80×24.
    pub const SIZES: RangeInclusive<u32> = 2..=4;

    pub fn new(tiling: &Tiling, seed: u64, base: Base, round: Round) -> Self {
        let tiling = tiling.resized(tiling.k().clamp(*Self::SIZES.start(), *Self::SIZES.end()));
        Self {
            tiling,
            seed,
            base,
            round,
            questions: round.questions(&tiling, seed, Notation::full(base)),
            index: 0,
            answers: BTreeMap::new(),
            phase: Phase::Asking { selected: None },
            vote_rounds: Vec::new(),
            is_followed: false,
            is_presented: false,
            earlier: Vec::new(),
        }
    }

    pub fn start_round(&mut self, round: Round) {
        let earlier = std::mem::take(&mut self.earlier);
        *self = Self { earlier, ..Self::new(&self.tiling, self.seed, self.base, round) };
    }

    /// The board from which the questions were made.
    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    /// The board on show.
    pub fn board(&self) -> Chessboard {
        self.question().tiling.into()
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn round(&self) -> Round {
        self.round
    }

    pub fn question_count(&self) -> usize {
        self.questions.len()
    }

    /// The score in this round.
    pub fn score(&self) -> Score {
        let answered = self.answers.len();
        Score { right: answered - self.missed().count(), answered }
    }

    /// The current question, counted from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// The place of this round's question at `index`.
    pub(super) fn question_place(&self, index: usize) -> QuestionPlace {
        QuestionPlace::InQuiz { tiling: self.tiling, seed: self.seed, round: self.round, index }
    }

    /// The words of the current question.
    pub(super) fn question_text(&self, language: Language) -> QuestionText {
        let Question { prompt, choices, .. } = self.question();
        let words = |choice: &Choice| language.say(&choice.answer.words(Notation::full(self.base)));
        QuestionText { prompt: language.say(prompt), choices: choices.iter().map(words).collect() }
    }

    /// Shows the bars of a vote, and a voter's own choice and score.
    pub(super) fn show_votes(&mut self, tally_of: impl Fn(QuestionPlace) -> Tally) {
        let Tally { rounds, own: own_vote } = tally_of(self.question_place(self.index));
        self.vote_rounds = rounds;
        self.is_followed = own_vote.is_some();
        let Some(vote) = own_vote else { return };
        let scored = |index| Some((index, tally_of(self.question_place(index)).own?.scored?));
        self.answers = (0..self.questions.len()).filter_map(scored).collect();
        match &mut self.phase {
            // Until this voter chooses, show the choice that the presenter is previewing.
            Phase::Asking { selected } => *selected = vote.marked.or(*selected),
            Phase::Answered { chosen } => *chosen = vote.marked,
            Phase::Running { .. } | Phase::Over | Phase::GoingOver => {}
        }
    }

    /// Asks the current question again if its answer is on show and `is_withheld`. Returns whether
    /// it did.
    pub fn hide_answer(&mut self, is_withheld: impl Fn(QuestionPlace) -> bool) -> bool {
        let must_hide = self.revealed().is_some() && is_withheld(self.question_place(self.index));
        if must_hide {
            self.answers.remove(&self.index);
            self.phase = Phase::Asking { selected: None };
        }
        must_hide
    }

    fn question(&self) -> &Question {
        &self.questions[self.index]
    }

    /// The indices of the questions that were answered wrongly.
    fn missed(&self) -> impl Iterator<Item = usize> {
        let is_missed =
            |&index: &usize| self.answers[&index] != self.questions[index].right_index();
        self.answers.keys().copied().filter(is_missed)
    }

    /// The choices, while they are on offer or being explained.
    pub fn choices(&self) -> &[Choice] {
        match self.phase {
            Phase::Running { .. } | Phase::Over => &[],
            _ => &self.question().choices,
        }
    }

    pub fn selected(&self) -> Option<usize> {
        match self.phase {
            Phase::Asking { selected } | Phase::Answered { chosen: selected } => selected,
            Phase::GoingOver => self.answers.get(&self.index).copied(),
            Phase::Running { .. } | Phase::Over => None,
        }
    }

    /// Returns the state of the current question.
    pub fn multiple_choice(&self) -> MultipleChoice {
        let is_right = self.question().choices.iter().map(|choice| choice.mistake.is_none());
        let mut question = MultipleChoice::new(is_right.collect());
        question.chosen = self.selected();
        question.is_revealed = self.revealed().is_some();
        question.rounds.clone_from(&self.vote_rounds);
        question
    }

    /// Returns the index of the right choice, once the answer has been revealed.
    pub fn revealed(&self) -> Option<usize> {
        matches!(self.phase, Phase::Answered { .. } | Phase::GoingOver)
            .then(|| self.question().right_index())
    }

    /// Performs `action`, and returns any notice for the user.
    pub(super) fn update(&mut self, action: QuizAction) -> Option<Phrase> {
        match action {
            QuizAction::NewQuiz => return self.ask_new_questions(),
            QuizAction::EarlierQuiz => self.bring_back_earlier(),
            QuizAction::Select(direction) => {
                let count = self.question().choices.len();
                if let Phase::Asking { selected } = &mut self.phase {
                    *selected = Some(direction.choice_beside(*selected, count));
                }
            }
            QuizAction::Answer(chosen) => self.answer(Some(chosen)),
            QuizAction::Next => match self.phase {
                Phase::Asking { selected: None } => {
                    self.phase = Phase::Asking { selected: Some(0) }
                }
                Phase::Asking { selected } => self.answer(selected),
                _ => self.go_on(),
            },
            QuizAction::Forward if matches!(self.phase, Phase::Asking { .. }) => self.answer(None),
            QuizAction::Forward => self.go_on(),
            QuizAction::Back => self.go_back(),
        }
        None
    }

    fn is_under_way(&self) -> bool {
        self.index > 0 || !self.answers.is_empty()
    }

    /// Starts a new quiz, keeping the old one if started. Returns a notice if any quiz is kept.
    fn ask_new_questions(&mut self) -> Option<Phrase> {
        let mut random = Random::new(self.seed);
        let tiling = random.other_defect(self.tiling.into()).as_square(self.tiling.k());
        let new = Self::new(&tiling, random.below(MAX_SPOKEN_SEED + 1), self.base, self.round);
        let mut old = std::mem::replace(self, new);
        self.earlier = std::mem::take(&mut old.earlier);
        self.earlier.extend(old.is_under_way().then(|| Arc::new(old)));
        self.earlier.drain(..self.earlier.len().saturating_sub(MAX_EARLIER_QUIZZES));
        let keys = keymap::quiz(InputDevice::Keyboard, false);
        let key = keys.key_for(Action::Own(QuizAction::EarlierQuiz));
        (!self.earlier.is_empty()).then_some(Phrase::EarlierQuizIsKept { key })
    }

    /// Restores the last replaced quiz. The current quiz, if started, is kept as the oldest.
    fn bring_back_earlier(&mut self) {
        let Some(earlier) = self.earlier.pop() else { return };
        let mut old = std::mem::replace(self, Arc::unwrap_or_clone(earlier));
        self.earlier = std::mem::take(&mut old.earlier);
        self.earlier.splice(..0, old.is_under_way().then(|| Arc::new(old)));
    }

    /// Shows the answer, and scores the choice if one was made.
    fn answer(&mut self, chosen: Option<usize>) {
        match self.phase {
            Phase::Asking { .. } => {
                if let Some(chosen) = chosen {
                    self.answers.entry(self.index).or_insert(chosen);
                }
                self.phase = Phase::Answered { chosen };
            }
            // The question has not been seen yet, so the key only cuts the wait short.
            Phase::Running { .. } => self.go_on(),
            Phase::Answered { .. } | Phase::Over | Phase::GoingOver => {}
        }
    }

    fn go_on(&mut self) {
        match self.phase {
            Phase::Running { .. } | Phase::Asking { .. } => {
                self.phase = Phase::Asking { selected: None }
            }
            Phase::Answered { .. } if self.index + 1 == self.questions.len() => {
                self.phase = Phase::Over
            }
            Phase::Answered { .. } => self.run_on(),
            Phase::Over => self.go_over(0),
            Phase::GoingOver => self.go_over(self.index + 1),
        }
    }

    /// Shows the next missed question from `first` on, or else begins the next round.
    fn go_over(&mut self, first: usize) {
        let missed = self.missed().find(|&index| index >= first);
        match (missed, self.round.next()) {
            (Some(index), _) => {
                self.index = index;
                self.phase = Phase::GoingOver;
            }
            (None, Some(round)) => self.start_round(round),
            (None, None) => self.show_score(),
        }
    }

    fn show_score(&mut self) {
        self.index = self.questions.len() - 1;
        self.phase = Phase::Over;
    }

    fn go_back(&mut self) {
        match self.phase {
            Phase::Answered { .. } => self.phase = Phase::Asking { selected: None },
            Phase::Over => self.phase = Phase::Answered { chosen: None },
            Phase::GoingOver => self.show_score(),
            Phase::Asking { .. } | Phase::Running { .. } if self.index == 0 => {}
            Phase::Asking { .. } | Phase::Running { .. } => {
                self.index -= 1;
                self.phase = Phase::Answered { chosen: None };
            }
        }
    }

    /// Goes to the next question. Any steps before it are played, in about a second.
    fn run_on(&mut self) {
        let last_step = self.question().step();
        self.index += 1;
        self.phase = Phase::Asking { selected: None };
        let Some((step, coming)) = last_step.zip(self.question().step()) else { return };
        let steps_between = coming - 1 - step;
        if let Some(speed) =
            Speed::new((steps_between as f64).max(MIN_RUN_ON_SPEED)).filter(|_| steps_between > 0)
        {
            let mut playback = Playback::paused(speed);
            playback.play();
            self.phase = Phase::Running { step, playback };
        }
    }

    pub(super) fn until_next_tick(&self) -> Option<Duration> {
        if let Phase::Running { playback, .. } = self.phase { playback.until_next() } else { None }
    }

    /// Advances the replay by `elapsed`, and returns whether any step fell due.
    pub(super) fn tick(&mut self, elapsed: Duration) -> bool {
        let coming = self.question().step();
        let Phase::Running { step, playback } = &mut self.phase else { return false };
        let steps = playback.advance(elapsed);
        *step += steps;
        if Some(*step + 1) >= coming {
            self.phase = Phase::Asking { selected: None };
        }
        steps > 0
    }

    /// Returns the question, or a status message between questions and at the end of a round.
    pub fn prompt(&self) -> Phrase {
        match self.phase {
            Phase::Running { .. } => Phrase::QuizRunning,
            Phase::Over if self.answers.is_empty() => Phrase::QuizOverUnscored,
            Phase::Over => {
                let Score { right, answered } = self.score();
                Phrase::QuizOver { right, count: answered }
            }
            _ => self.question().prompt.clone(),
        }
    }

    /// Explains the answer, once it is revealed. After a round, says what comes next instead.
    pub fn explanation(&self) -> Vec<Phrase> {
        if matches!(self.phase, Phase::Over) {
            let list = self.missed().map(|index| index + 1).join(", ");
            let review =
                (!list.is_empty() && !self.is_followed).then_some(Phrase::MissedComeNext { list });
            let onward = match self.round.next() {
                Some(Round::Cost) => Phrase::CostRoundIsNext,
                Some(_) => Phrase::CodeRoundIsNext,
                None => Phrase::LastRound,
            };
            return review.into_iter().chain([onward]).collect();
        }
        if self.revealed().is_none() {
            return Vec::new();
        }
        let reason = self.question().reason.clone();
        match self.selected().map(|index| self.question().choices[index].mistake.clone()) {
            None => vec![reason],
            Some(None) => vec![Phrase::Right, reason],
            Some(Some(mistake)) if matches!(self.phase, Phase::GoingOver) => {
                vec![Phrase::YouMissed, reason, mistake]
            }
            Some(Some(mistake)) => vec![Phrase::Wrong, reason, mistake],
        }
    }

    /// Builds the scene of the board in `view`, with the selected choice drawn on it.
    pub fn scene(&self, view: View, colouring: Colouring, numbers: Numbers) -> Scene {
        let question = self.question();
        let run = Recursion(question.tiling);
        let finished = SceneRequest { numbers, ..SceneRequest::finished(view, colouring) };
        let at = |step, focus_step, emphasis| {
            let sub = question.tiling.at_step(focus_step, Order::Depth);
            let focus = sub.map(|sub| Focus::with(sub.into(), emphasis));
            run.scene(&SceneRequest { progress: Progress::at_step(step), focus, ..finished })
        };
        let is_revealed = self.revealed().is_some();
        match (self.phase, question.picture) {
            (Phase::Over, _) | (_, QuestionPicture::FinishedBoard) => run.scene(&finished),
            (Phase::Running { step, .. }, _) => at(step, step, Emphasis::Full),
            (_, QuestionPicture::SlippedBoard(slip)) => {
                RecordedRun::of_slip(slip, question.tiling).scene(&finished)
            }
            (_, QuestionPicture::Call { caller, quadrant }) => {
                let mut scene = at(caller.number(), caller.number(), Emphasis::Full);
                if is_revealed {
                    scene.name_cell(caller.inner_corner(quadrant));
                }
                scene
            }
            (_, QuestionPicture::Next { next, .. }) if is_revealed => {
                self.with_mistake(at(next.number(), next.number(), Emphasis::Full), next)
            }
            // The hole would give the answer away.
            (_, QuestionPicture::Next { next, framed }) => {
                let scene = at(next.number() - 1, framed.number(), Emphasis::HoleHidden);
                self.with_preview(scene, next)
            }
        }
    }

    fn with_preview(&self, mut scene: Scene, next: SubBoard) -> Scene {
        match self.selected().map(|index| &self.question().choices[index].answer) {
            Some(&Answer::Facing(orientation)) => {
                scene.place(Tromino { orientation, ..next.tromino() }, Ink::Held)
            }
            Some(Answer::Call(call)) => {
                scene.frame(call.window, FrameKind::Plain);
                scene.tint_bare(call.window, Ink::Held);
            }
            Some(Answer::Words(_)) | None => {}
        }
        scene
    }

    fn with_mistake(&self, mut scene: Scene, next: SubBoard) -> Scene {
        let chosen = self.selected().map(|index| &self.question().choices[index]);
        match chosen.filter(|choice| choice.mistake.is_some()).map(|choice| &choice.answer) {
            Some(Answer::Facing(_)) => {
                let overlap = next.inner_corner(next.tromino().orientation());
                scene.tint(overlap, Ink::Fault);
                scene.mark(overlap, Glyph::Fault);
            }
            Some(Answer::Call(call)) => {
                scene.tint_bare(call.window, Ink::Fault);
                scene.frame(call.window, FrameKind::Plain);
                if let Some(sub) = self.question().tiling.at_step(call.number, Order::Depth) {
                    scene.mark(sub.tromino().corner(), Glyph::Fault);
                }
            }
            Some(Answer::Words(_)) | None => {}
        }
        scene
    }
}
