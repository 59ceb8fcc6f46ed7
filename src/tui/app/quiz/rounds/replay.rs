//! Round 1: the replay stops, and asks what happens next.

use crate::board::tiling::{Order, Quadrant, SubBoard, Tiling};
use crate::text::Phrase;
use crate::text::notation::Notation;
use crate::tui::app::quiz::question::{Answer, CHOICE_COUNT, Choice, Question, Subject};
use crate::tui::app::random::Random;

const MAX_QUESTIONS: usize = 10;

pub fn questions(tiling: &Tiling, notation: Notation, random: &mut Random) -> Vec<Question> {
    let mut subs: Vec<_> = tiling.within(tiling.window()).collect();
    random.shuffle(&mut subs);
    subs.truncate(MAX_QUESTIONS);
    subs.sort_by_key(SubBoard::number);
    // The two kinds take turns, and the first step has no step before it to ask from.
    let question =
        |(index, next): (usize, SubBoard)| match tiling.at_step(next.number() - 1, Order::Depth) {
            Some(last) if index % 2 == 1 => about_order(tiling, last, next, random),
            _ => about_facing(tiling, next, notation),
        };
    subs.into_iter().enumerate().map(question).collect()
}

/// Asks which way the tromino of `next` faces.
fn about_facing(tiling: &Tiling, next: SubBoard, notation: Notation) -> Question {
    let hole_side = next.tromino().orientation();
    let hole_is_at_centre = next.inner_corner(hole_side) == next.hole();
    let choice = |lacking: Quadrant| {
        let mistake = match hole_is_at_centre {
            true if next.hole() == tiling.defect() => Phrase::YoursCoversDefect,
            true => Phrase::YoursCoversHole,
            false => Phrase::YoursLeaves { twice: hole_side.into(), never: lacking.into() },
        };
        Choice {
            answer: Answer::Facing(lacking),
            mistake: (lacking != hole_side).then_some(mistake),
        }
    };
    Question {
        tiling: *tiling,
        subject: Subject::NextTromino(next),
        prompt: Phrase::AskFacing { number: next.number() },
        choices: Quadrant::ALL.map(choice),
        reason: Phrase::WhyFacing { hole: notation.cell(next.hole()), quadrant: hole_side.into() },
    }
}

/// Asks which sub-board comes after `last`, to which the answer is `next`.
fn about_order(tiling: &Tiling, last: SubBoard, next: SubBoard, random: &mut Random) -> Question {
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
    let choice = |sub: SubBoard| Choice {
        answer: Answer::Call(sub.into()),
        mistake: (sub != next).then_some(Phrase::YoursComesAt { step: sub.number() }),
    };
    let reason = match Quadrant::of(next.origin(), next.level() + 1) {
        Quadrant::TopLeft => Phrase::WhyDeeper,
        quadrant => Phrase::WhyOnward {
            last: last.number(),
            size: Notation::size(next.level() + 1),
            quadrant: quadrant.into(),
        },
    };
    Question {
        tiling: *tiling,
        subject: Subject::NextSubBoard(next),
        prompt: Phrase::AskSubBoard { number: last.number() },
        choices: std::array::from_fn(|index| choice(subs[index])),
        reason,
    }
}
