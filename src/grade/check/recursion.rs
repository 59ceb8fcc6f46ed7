//! Holds a board against the divide-and-conquer tiling.

use super::culprit::{Culprit, Deviation, Inspector};
use super::pieces::Role;
use super::scheme::{LabelScheme, SchemeFit, SchemePoll};
use crate::board::tiling::{Order, SubBoard, Tiling};
use crate::grade::read::Board;

/// A board is taken for an attempt at the recursion if this share of the calls that wrote anything
/// are sound, or if the second share have an L or a full 2×2 at their centre.
const MIN_SOUND_PERCENT: u128 = 60;
const MIN_PLACED_PERCENT: u128 = 75;

/// How a board stands to the recursion's tiling.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// The tiling that the board was held against.
    pub tiling: Tiling,
    /// Whether each of the recursion's trominoes has one label on its three cells.
    pub has_its_shapes: bool,
    /// How many calls have their own L at their centre, and nothing more.
    pub sound_calls: u128,
    /// The scheme that most of the cells follow; `None` if the board has labels of its own.
    pub fit: Option<SchemeFit>,
    /// Whether so much is as the recursion has it that the program must have meant to follow it.
    pub is_near: bool,
    /// The outermost call that differs, even on a board that is not near.
    pub culprit: Option<Culprit>,
}

impl Comparison {
    /// Compares `board`, whose cells have `roles`, with a `tiling` of the same size.
    pub fn new(board: &Board, roles: &[Role], tiling: Tiling) -> Self {
        let survey = Survey::of(board, roles, &tiling);
        let total = tiling.tromino_count();
        let fit = survey.poll.winner(total);
        let written = total - survey.absent;
        let is_near = fit.is_some()
            || 100 * survey.sound >= MIN_SOUND_PERCENT * written
            || 100 * (written - survey.broken) >= MIN_PLACED_PERCENT * written;
        Self {
            tiling,
            has_its_shapes: survey.intact == total,
            sound_calls: survey.sound,
            fit,
            is_near: is_near && written > 0,
            culprit: survey.culprit,
        }
    }

    /// The scheme that every tromino follows, if there is one.
    pub fn exact_scheme(&self) -> Option<LabelScheme> {
        self.fit.filter(|fit| fit.is_exact).map(|fit| fit.scheme)
    }

    /// The number that the board's own numbering gives the tromino of `sub`.
    pub fn number_of(&self, sub: &SubBoard) -> i64 {
        match self.fit {
            Some(fit) => fit.scheme.number(sub),
            None => sub.number() as i64,
        }
    }
}

/// What a board has at the centres of the recursion's calls, counted by kind.
struct Survey {
    sound: u128,
    /// The calls whose three cells have one label, whatever the fourth has.
    intact: u128,
    absent: u128,
    broken: u128,
    culprit: Option<Culprit>,
    /// Only the calls that wrote something vote, so a run that stopped early still has a scheme.
    poll: SchemePoll,
}

impl Survey {
    fn of(board: &Board, roles: &[Role], tiling: &Tiling) -> Self {
        let inspector = Inspector::new(board, roles, *tiling);
        let mut survey = Self {
            sound: 0,
            intact: 0,
            absent: 0,
            broken: 0,
            culprit: None,
            poll: SchemePoll::new(),
        };
        for sub in tiling.in_order(Order::Depth) {
            let deviation = inspector.deviation(&sub);
            survey.sound += u128::from(deviation.is_none());
            survey.intact += u128::from(matches!(deviation, None | Some(Deviation::AllFour)));
            survey.broken += u128::from(deviation == Some(Deviation::Broken));
            if deviation == Some(Deviation::Absent) {
                survey.absent += 1;
            } else {
                survey.poll.add(&sub, sub.tromino().cells().map(|cell| board.at(cell)));
            }
            let is_outermost =
                survey.culprit.is_none_or(|culprit| sub.level() > culprit.sub.level());
            if let Some(deviation) = deviation
                && is_outermost
                && !inspector.is_excused(&sub, deviation)
            {
                survey.culprit = Some(Culprit { sub, deviation });
            }
        }
        survey
    }
}
