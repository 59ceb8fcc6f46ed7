//! Holds a board against the divide-and-conquer tiling.

use super::Culprit;
use super::label_kind::LabelKind;
use super::pieces::Role;
use super::scheme::{LabelScheme, SchemeFit, SchemePoll};
use crate::formats::{Board, Label};
use crate::tiling::{Order, SubBoard, Tiling};

/// A board with labels of its own is taken for an attempt at the recursion if it has this share of
/// the recursion's trominoes.
const MIN_INTACT_PERCENT: u128 = 60;

/// How a board stands to the recursion's tiling.
#[derive(Clone, Copy, Debug)]
pub struct Comparison {
    /// The tiling that the board was held against.
    pub tiling: Tiling,
    /// Whether each of the recursion's trominoes has one label on its three cells.
    pub has_its_shapes: bool,
    /// The scheme that most of the cells follow; `None` if the board has labels of its own.
    pub fit: Option<SchemeFit>,
    /// The call to blame; `None` if nothing differs, or if too much does for this to be the same
    /// method.
    pub culprit: Option<Culprit>,
}

impl Comparison {
    /// Compares `board`, whose cells have `roles`, with a `tiling` of the same size.
    pub fn new(board: &Board, roles: &[Role], tiling: Tiling) -> Self {
        let survey = Survey::of(board, roles, &tiling);
        let fit = survey.poll.winner(tiling.tromino_count());
        Self {
            tiling,
            has_its_shapes: survey.intact == tiling.tromino_count(),
            fit,
            culprit: find_culprit(board, &tiling, &survey, fit),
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

    /// Whether the board is at least nearly the recursion's.
    pub fn is_near(&self) -> bool {
        self.fit.is_some() || self.culprit.is_some()
    }
}

/// What a board has in the places of the recursion's trominoes.
struct Survey {
    /// How many of the places have anything written in them.
    written: u128,
    /// How many of those have one label on all three cells.
    intact: u128,
    /// The first call whose place is wholly bare.
    first_absent: Option<SubBoard>,
    /// Only the places that were written in vote, so a run that stopped early still has a scheme.
    poll: SchemePoll,
}

impl Survey {
    fn of(board: &Board, roles: &[Role], tiling: &Tiling) -> Self {
        let mut survey =
            Self { written: 0, intact: 0, first_absent: None, poll: SchemePoll::new() };
        for sub in tiling.in_order(Order::Depth) {
            let cells = sub.tromino().cells();
            if cells.iter().all(|&cell| roles[board.index(cell)] == Role::Bare) {
                survey.first_absent.get_or_insert(sub);
                continue;
            }
            let labels = cells.map(|cell| board.at(cell));
            survey.written += 1;
            if labels.iter().all(|&label| label == labels[0]) {
                survey.intact += 1;
            }
            survey.poll.add(&sub, labels);
        }
        survey
    }
}

/// The call to blame, by the best evidence that the board gives.
fn find_culprit(
    board: &Board,
    tiling: &Tiling,
    survey: &Survey,
    fit: Option<SchemeFit>,
) -> Option<Culprit> {
    // A call that was never made shifts all later numbers, but spoils no shape. So if all that was
    // written is intact, the numbers are no evidence. A wholly bare board blames no call.
    if let Some(sub) = survey.first_absent
        && survey.intact == survey.written
    {
        return (survey.written > 0).then(|| Culprit::absent(sub));
    }
    let total = tiling.tromino_count();
    let is_mostly_intact = 100 * survey.intact >= MIN_INTACT_PERCENT * total;
    match fit {
        Some(fit) if fit.is_exact => None,
        Some(fit) => Culprit::find(board, tiling, |sub| Label::from_number(fit.scheme.number(sub))),
        None if is_mostly_intact && survey.intact < total => {
            Culprit::find(board, tiling, |sub| majority_label(board, sub))
        }
        None => None,
    }
}

/// The label on at least two of the cells where the tromino of `sub` belongs, unless it is a mark.
/// Under labels of the program's own, that is the best guess at what the call wrote.
fn majority_label(board: &Board, sub: &SubBoard) -> Option<Label> {
    let label = match sub.tromino().cells().map(|cell| board.at(cell)) {
        [a, b, c] if a == b || a == c => a,
        [_, b, c] if b == c => b,
        _ => return None,
    };
    (LabelKind::of(board, label) == LabelKind::Ordinary).then_some(label)
}
