//! The quiz: the replay stops, and asks what happens next.

mod picture;
mod question;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

pub use question::Choice;

use super::action::{Direction, QuizAction};
use super::random::{MAX_SPOKEN_SEED, Random};
use super::{Playback, Speed};
use crate::notation::Notation;
use crate::run::{BoardFacts, quadrant_term};
use crate::text::Phrase;
use crate::tiling::{Order, Quadrant, SubBoard, Tiling};
use question::{CHOICE_COUNT, Question};

const MAX_QUESTIONS: usize = 10;
/// Between two questions the replay plays at least this many steps a second.
const MIN_RUN_ON_SPEED: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
enum Phase {
    /// The replay is on its way to the question.
    Running {
        step: u128,
        playback: Playback,
    },
    /// Nothing is selected at first, so that no choice is suggested.
    Asking {
        selected: Option<usize>,
    },
    /// The answer is on show. No choice was made if a clicker asked for it.
    Answered {
        chosen: Option<usize>,
    },
    Over,
}

#[derive(Clone, Debug)]
pub struct Quiz {
    tiling: Tiling,
    seed: u64,
    questions: Vec<Question>,
    /// The current question, counted from 0.
    index: usize,
    /// Whether each question that has been answered was answered rightly at the first try.
    results: BTreeMap<usize, bool>,
    phase: Phase,
}

impl Quiz {
    /// Smaller boards have too few sub-boards to choose from, and larger ones do not fit 80×24.
    pub const SIZES: RangeInclusive<u32> = 2..=4;

    pub fn new(tiling: &Tiling, seed: u64) -> Self {
        let tiling = tiling.resized(tiling.k().clamp(*Self::SIZES.start(), *Self::SIZES.end()));
        let mut random = Random::new(seed);
        let mut subs: Vec<_> = tiling.within(tiling.window()).collect();
        random.shuffle(&mut subs);
        subs.truncate(MAX_QUESTIONS);
        subs.sort_by_key(SubBoard::number);
        // The two kinds take turns, and the first step has no step before it to ask from.
        let questions = subs.into_iter().enumerate().map(|(index, next)| {
            match tiling.at_step(next.number() - 1, Order::Depth) {
                Some(last) if index % 2 == 1 => {
                    Question::about_order(&tiling, last, next, &mut random)
                }
                _ => Question::about_facing(next),
            }
        });
        Self {
            tiling,
            seed,
            questions: questions.collect(),
            index: 0,
            results: BTreeMap::new(),
            phase: Phase::Asking { selected: None },
        }
    }

    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    pub fn board(&self) -> BoardFacts {
        self.tiling.into()
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn question_count(&self) -> usize {
        self.questions.len()
    }

    pub fn answered_count(&self) -> usize {
        self.results.len()
    }

    pub fn score(&self) -> usize {
        self.results.values().filter(|&&right| right).count()
    }

    /// The current question, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    fn question(&self) -> &Question {
        &self.questions[self.index()]
    }

    /// The choices, while they are on offer or being explained.
    pub fn choices(&self) -> Option<[Choice; CHOICE_COUNT]> {
        matches!(self.phase, Phase::Asking { .. } | Phase::Answered { .. })
            .then(|| self.question().choices)
    }

    pub fn selected(&self) -> Option<usize> {
        match self.phase {
            Phase::Asking { selected } => selected,
            Phase::Answered { chosen } => chosen,
            _ => None,
        }
    }

    /// Which choice is right, once the question has been answered.
    pub fn revealed(&self) -> Option<usize> {
        let question =
            Some(self.question()).filter(|_| matches!(self.phase, Phase::Answered { .. }))?;
        question.choices.iter().position(|&choice| question.is_right(choice))
    }

    pub(super) fn update(&mut self, action: QuizAction) {
        match (action, self.phase) {
            (QuizAction::NewQuiz, _) => {
                let mut random = Random::new(self.seed);
                let tiling = random.other_defect(&self.tiling);
                *self = Self::new(&tiling, random.below(MAX_SPOKEN_SEED + 1));
            }
            (
                QuizAction::Next | QuizAction::Forward | QuizAction::Answer(_),
                Phase::Running { .. },
            ) => {
                self.phase = Phase::Asking { selected: None };
            }
            (QuizAction::Next | QuizAction::Select(_), Phase::Asking { selected: None }) => {
                self.phase = Phase::Asking { selected: Some(0) };
            }
            (QuizAction::Select(direction), Phase::Asking { selected: Some(index) }) => {
                let index = match direction {
                    Direction::Left | Direction::Up => index + CHOICE_COUNT - 1,
                    Direction::Right | Direction::Down => index + 1,
                };
                self.phase = Phase::Asking { selected: Some(index % CHOICE_COUNT) };
            }
            (QuizAction::Answer(chosen), Phase::Asking { .. })
            | (QuizAction::Next, Phase::Asking { selected: Some(chosen) }) => {
                let is_right = self.question().is_right(self.question().choices[chosen]);
                self.results.entry(self.index).or_insert(is_right);
                self.phase = Phase::Answered { chosen: Some(chosen) };
            }
            (QuizAction::Forward, Phase::Asking { .. }) | (QuizAction::Back, Phase::Over) => {
                self.phase = Phase::Answered { chosen: None };
            }
            (QuizAction::Next | QuizAction::Forward, Phase::Answered { .. }) => {
                self.phase = self.run_on()
            }
            (QuizAction::Back, Phase::Answered { .. }) => {
                self.phase = Phase::Asking { selected: None }
            }
            (QuizAction::Back, Phase::Asking { .. } | Phase::Running { .. }) => {
                if let Some(index) = self.index.checked_sub(1) {
                    self.index = index;
                    self.phase = Phase::Answered { chosen: None };
                }
            }
            (QuizAction::Select(_), Phase::Running { .. })
            | (QuizAction::Select(_) | QuizAction::Answer(_), Phase::Answered { .. })
            | (
                QuizAction::Select(_)
                | QuizAction::Answer(_)
                | QuizAction::Next
                | QuizAction::Forward,
                Phase::Over,
            ) => {}
        }
    }

    /// Plays the steps up to the next question, in about a second however many they are.
    fn run_on(&mut self) -> Phase {
        let Some(coming) = self.questions.get(self.index + 1) else { return Phase::Over };
        let step = self.question().next.number();
        let steps_between = coming.next.number() - 1 - step;
        self.index += 1;
        match Speed::new((steps_between as f64).max(MIN_RUN_ON_SPEED)) {
            Some(speed) if steps_between > 0 => {
                let mut playback = Playback::paused(speed);
                playback.play();
                Phase::Running { step, playback }
            }
            _ => Phase::Asking { selected: None },
        }
    }

    pub fn until_next_tick(&self) -> Option<Duration> {
        if let Phase::Running { playback, .. } = self.phase { playback.until_next() } else { None }
    }

    /// Returns whether any step fell due.
    pub fn tick(&mut self, elapsed: Duration) -> bool {
        let stop = self.question().next.number() - 1;
        let Phase::Running { step, playback } = &mut self.phase else { return false };
        let steps = playback.advance(elapsed);
        *step += steps;
        if *step >= stop {
            self.phase = Phase::Asking { selected: None };
        }
        steps > 0
    }

    /// The question, or what stands in its place.
    pub fn prompt(&self) -> Phrase {
        match self.phase {
            Phase::Running { .. } => Phrase::QuizRunning,
            Phase::Over if self.results.is_empty() => Phrase::QuizOverUnscored,
            Phase::Over => Phrase::QuizOver { right: self.score(), count: self.answered_count() },
            _ if self.question().asks_facing() => {
                Phrase::AskFacing { number: self.question().next.number() }
            }
            _ => Phrase::AskSubBoard { number: self.question().next.number() - 1 },
        }
    }

    /// Why the answer is what it is, once one has been given.
    pub fn explanation(&self, notation: Notation) -> Vec<Phrase> {
        let Phase::Answered { chosen } = self.phase else { return Vec::new() };
        let question = self.question();
        let choice = question.choices[chosen.unwrap_or(0)];
        let next = question.next;
        let hole_side = quadrant_term(next.tromino().orientation());
        let place = Quadrant::of(next.origin(), next.level() + 1);
        let reason = match choice {
            Choice::Facing(_) => {
                Phrase::WhyFacing { hole: notation.cell(next.hole()), quadrant: hole_side }
            }
            Choice::Call(_) if place == Quadrant::TopLeft => Phrase::WhyDeeper,
            Choice::Call(_) => Phrase::WhyOnward {
                size: Notation::size(next.level() + 1),
                quadrant: quadrant_term(place),
            },
        };
        let mistake = match choice {
            Choice::Facing(_) if next.level() == 1 => Phrase::YoursCoversHole,
            Choice::Facing(lacking) => {
                Phrase::YoursLeaves { twice: hole_side, never: quadrant_term(lacking) }
            }
            Choice::Call(call) => Phrase::YoursComesAt { step: call.number },
        };
        if chosen.is_none() {
            vec![reason]
        } else if question.is_right(choice) {
            vec![Phrase::Right, reason]
        } else {
            vec![Phrase::Wrong, reason, mistake]
        }
    }
}
