//! One question of the quiz, and its choices.

use crate::app::random::Random;
use crate::run::Call;
use crate::tiling::{Order, Quadrant, SubBoard, Tiling};

pub const CHOICE_COUNT: usize = 4;

/// A possible answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The next tromino lacks this cell.
    Facing(Quadrant),
    /// This call places the next tromino.
    Call(Call),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    /// The sub-board of the step that is asked about.
    pub next: SubBoard,
    pub choices: [Choice; CHOICE_COUNT],
}

impl Question {
    /// Asks which way the tromino of `next` faces.
    pub fn about_facing(next: SubBoard) -> Self {
        Self { next, choices: Quadrant::ALL.map(Choice::Facing) }
    }

    /// Asks which sub-board comes after `last`, to which the answer is `next`.
    pub fn about_order(
        tiling: &Tiling,
        last: SubBoard,
        next: SubBoard,
        random: &mut Random,
    ) -> Self {
        let after = |sub: SubBoard| tiling.at_step(sub.last_step(Order::Depth) + 1, Order::Depth);
        // The wrong choices are first what other readings of the recursion would give.
        let tempting = [
            tiling.at_step(last.step(Order::Level) + 1, Order::Level),
            after(next),
            tiling.parent(&next).and_then(after),
            tiling.at_step(next.number() + 1, Order::Depth),
        ];
        let mut any_others: Vec<_> = tiling.within(tiling.window()).collect();
        random.shuffle(&mut any_others);
        let mut subs = vec![next];
        for sub in tempting.into_iter().flatten().chain(any_others) {
            if sub != last && !subs.contains(&sub) && subs.len() < CHOICE_COUNT {
                subs.push(sub);
            }
        }
        random.shuffle(&mut subs);
        Self { next, choices: std::array::from_fn(|index| Choice::Call(subs[index].into())) }
    }

    pub fn is_right(&self, choice: Choice) -> bool {
        match choice {
            Choice::Facing(lacking) => lacking == self.next.tromino().orientation(),
            Choice::Call(call) => call == self.next.into(),
        }
    }

    pub fn asks_facing(&self) -> bool {
        matches!(self.choices[0], Choice::Facing(_))
    }
}
