//! The quiz: the replay stops, and asks what happens next.

mod question;

use std::ops::RangeInclusive;
use std::time::Duration;

pub use question::Choice;
use question::Question;

use super::{Action, Direction, Playback, Random, Speed, quadrant_term};
use crate::notation::Notation;
use crate::scene::{Colouring, FrameKind, Ink, Progress, Scene, TilingScene, View};
use crate::text::Phrase;
use crate::tiling::{Cell, Order, Quadrant, SubBoard, Tiling, Tromino};

const MOST_QUESTIONS: usize = 10;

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
    Answered {
        chosen: usize,
    },
    Over,
}

#[derive(Clone, Debug)]
pub struct Quiz {
    tiling: Tiling,
    seed: u64,
    questions: Vec<Question>,
    /// For each question answered, whether rightly.
    results: Vec<bool>,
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
        subs.truncate(MOST_QUESTIONS);
        subs.sort_by_key(SubBoard::number);
        let questions = subs
            .into_iter()
            .enumerate()
            .map(|(index, next)| Question::new(&tiling, next, index % 2 == 0, &mut random));
        Self {
            tiling,
            seed,
            questions: questions.collect(),
            results: Vec::new(),
            phase: Phase::Asking { selected: None },
        }
    }

    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn question_count(&self) -> usize {
        self.questions.len()
    }

    pub fn results(&self) -> &[bool] {
        &self.results
    }

    pub fn score(&self) -> usize {
        self.results.iter().filter(|&&right| right).count()
    }

    /// The current question, from 0.
    pub fn index(&self) -> usize {
        self.results.len() - usize::from(matches!(self.phase, Phase::Answered { .. } | Phase::Over))
    }

    fn question(&self) -> &Question {
        &self.questions[self.index()]
    }

    /// The choices, while they are on offer or being explained.
    pub fn choices(&self) -> Option<[Choice; 4]> {
        matches!(self.phase, Phase::Asking { .. } | Phase::Answered { .. })
            .then(|| self.question().choices)
    }

    pub fn selected(&self) -> Option<usize> {
        match self.phase {
            Phase::Asking { selected } => selected,
            Phase::Answered { chosen } => Some(chosen),
            _ => None,
        }
    }

    /// Which choice is right, once the question has been answered.
    pub fn revealed(&self) -> Option<usize> {
        let question =
            Some(self.question()).filter(|_| matches!(self.phase, Phase::Answered { .. }))?;
        question.choices.iter().position(|&choice| question.is_right(choice))
    }

    pub fn update(&mut self, action: Action) {
        self.phase = match (action, self.phase) {
            (Action::Randomise, _) => {
                let mut random = Random::new(self.seed);
                return *self =
                    Self::new(&random.other_defect(&self.tiling), random.below(1_000_000));
            }
            (Action::Next, Phase::Asking { selected: None }) => Phase::Asking { selected: Some(0) },
            (Action::Next | Action::Answer(_), Phase::Running { .. }) => {
                Phase::Asking { selected: None }
            }
            (Action::Move(direction), Phase::Asking { selected }) => {
                let step = if matches!(direction, Direction::Left | Direction::Up) { 3 } else { 1 };
                Phase::Asking { selected: Some(selected.map_or(0, |index| (index + step) % 4)) }
            }
            (Action::Answer(chosen), Phase::Asking { .. })
            | (Action::Next, Phase::Asking { selected: Some(chosen) }) => {
                self.results.push(self.question().is_right(self.question().choices[chosen]));
                Phase::Answered { chosen }
            }
            (Action::Next, Phase::Answered { .. }) => self.run_on(),
            _ => return,
        };
    }

    fn run_on(&self) -> Phase {
        let Some(coming) = self.questions.get(self.results.len()) else { return Phase::Over };
        let step = self.question().next.number();
        // About a second, however far it is.
        match Speed::new(((coming.next.number() - 1 - step) as f64).max(4.0)) {
            Some(speed) if step + 1 < coming.next.number() => {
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
            Phase::Over => Phrase::QuizOver { right: self.score(), count: self.question_count() },
            _ if self.question().asks_facing() => {
                Phrase::AskFacing { number: self.question().next.number() }
            }
            _ => Phrase::AskSubBoard { number: self.question().next.number() - 1 },
        }
    }

    /// Why the answer is what it is, once one has been given.
    pub fn explanation(&self, notation: Notation) -> Vec<Phrase> {
        let Phase::Answered { chosen } = self.phase else { return Vec::new() };
        let (question, choice) = (self.question(), self.question().choices[chosen]);
        let (next, is_right) = (question.next, question.is_right(choice));
        let hole_side = quadrant_term(next.tromino().orientation());
        let place = Quadrant::of(next.origin(), next.level() + 1);
        let reason = match choice {
            Choice::Facing(_) => {
                Phrase::WhyFacing { hole: notation.cell(next.hole()), quadrant: hole_side }
            }
            Choice::SubBoard(_) if place == Quadrant::TopLeft => Phrase::WhyDeeper,
            Choice::SubBoard(_) => Phrase::WhyOnward {
                size: Notation::size(next.level() + 1),
                quadrant: quadrant_term(place),
            },
        };
        let mistake = match choice {
            Choice::Facing(_) if next.level() == 1 => Phrase::YoursCoversHole,
            Choice::Facing(lacking) => {
                Phrase::YoursLeaves { twice: hole_side, never: quadrant_term(lacking) }
            }
            Choice::SubBoard(sub) => Phrase::YoursComesAt { step: sub.number() },
        };
        if is_right { vec![Phrase::Right, reason] } else { vec![Phrase::Wrong, reason, mistake] }
    }

    pub fn scene(&self, detail: u32, colouring: Colouring) -> Scene {
        let plain = TilingScene::new(
            self.tiling,
            View::fitting(Cell::default(), self.tiling.k(), detail),
            colouring,
        );
        let at = |step, focus| TilingScene {
            progress: Progress::Step(step, Order::Depth),
            focus,
            ..plain
        };
        let own = |step| self.tiling.at_step(step, Order::Depth);
        let (question, next) = (self.question(), self.question().next);
        let mut scene = match self.phase {
            Phase::Over => return plain.build(),
            Phase::Running { step, .. } => at(step, own(step)),
            Phase::Answered { .. } => at(next.number(), Some(next)),
            // Finding the hole is the question.
            Phase::Asking { .. } if question.asks_facing() => {
                TilingScene { show_hole: false, ..at(next.number() - 1, Some(next)) }
            }
            Phase::Asking { .. } => {
                TilingScene { show_hole: false, ..at(next.number() - 1, own(next.number() - 1)) }
            }
        }
        .build();
        match (self.selected().map(|index| question.choices[index]), self.revealed()) {
            (Some(choice), Some(_)) if question.is_right(choice) => {}
            (Some(Choice::Facing(_)), Some(_)) => {
                let overlap = next.inner_corner(next.tromino().orientation());
                scene.tint(overlap, Ink::Fault);
                scene.label(overlap, "!");
            }
            (Some(Choice::Facing(orientation)), None) => {
                scene.place(Tromino { orientation, ..next.tromino() }, Ink::Held)
            }
            (Some(Choice::SubBoard(sub)), None) => {
                scene.frame(sub.window(), FrameKind::Plain);
                scene.tint_bare(sub.window(), Ink::Ghost);
            }
            (Some(Choice::SubBoard(sub)), Some(_)) => {
                scene.tint_bare(sub.window(), Ink::Fault);
                scene.frame(sub.window(), FrameKind::Locator);
                scene.label(sub.tromino().corner(), "!");
            }
            (None, _) => {}
        }
        scene
    }
}
