//! One question of the quiz, and its choices.

use crate::app::Random;
use crate::tiling::{Order, Quadrant, SubBoard, Tiling};

/// A possible answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The next tromino lacks this cell.
    Facing(Quadrant),
    /// This sub-board gets the next tromino.
    SubBoard(SubBoard),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Question {
    /// The sub-board of the step that is asked about.
    pub next: SubBoard,
    pub choices: [Choice; 4],
}

impl Question {
    pub fn new(tiling: &Tiling, next: SubBoard, asks_facing: bool, random: &mut Random) -> Self {
        let Some(last) = tiling.at_step(next.number() - 1, Order::Depth).filter(|_| !asks_facing)
        else {
            return Self { next, choices: Quadrant::ALL.map(Choice::Facing) };
        };
        // What other readings of the recursion would give, and then any at all.
        let tempting = [
            tiling.at_step(last.step(Order::Level) + 1, Order::Level),
            tiling.at_step(next.last_step(Order::Depth) + 1, Order::Depth),
            tiling.parent(&next).and_then(|caller| {
                tiling.at_step(caller.last_step(Order::Depth) + 1, Order::Depth)
            }),
            tiling.at_step(next.number() + 1, Order::Depth),
        ];
        let mut rest: Vec<_> = tiling.within(tiling.window()).collect();
        random.shuffle(&mut rest);
        let mut subs = vec![next];
        for sub in tempting.into_iter().flatten().chain(rest) {
            if sub != last && !subs.contains(&sub) && subs.len() < 4 {
                subs.push(sub);
            }
        }
        random.shuffle(&mut subs);
        Self { next, choices: std::array::from_fn(|index| Choice::SubBoard(subs[index])) }
    }

    pub fn is_right(&self, choice: Choice) -> bool {
        choice == Choice::SubBoard(self.next)
            || choice == Choice::Facing(self.next.tromino().orientation())
    }

    pub fn asks_facing(&self) -> bool {
        matches!(self.choices[0], Choice::Facing(_))
    }
}
