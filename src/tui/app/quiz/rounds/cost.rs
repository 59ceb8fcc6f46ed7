//! Round 2: counts, depth, the base case and the recurrence.

use crate::board::tiling::{Tiling, trominoes_in};
use crate::text::Phrase;
use crate::text::notation::Notation;
use crate::tui::app::quiz::question::{CHOICE_COUNT, Choice, Question, Subject};
use crate::tui::app::random::Random;

/// The boards that are asked about have k from this, one of so many. All are too large for their
/// trominoes to be counted on the screen, and no two choices come to the same number.
const MIN_K: u32 = 5;
const SIZE_COUNT: u64 = 3;

fn right(text: impl ToString) -> Choice {
    Choice::right(Phrase::Formula { text: text.to_string() })
}

fn wrong(text: impl ToString, mistake: Phrase) -> Choice {
    Choice::wrong(Phrase::Formula { text: text.to_string() }, mistake)
}

#[rustfmt::skip]
pub fn questions(tiling: &Tiling, random: &mut Random) -> Vec<Question> {
    let ask = |k, prompt, reason, choices: [Choice; CHOICE_COUNT]| {
        Question { tiling: tiling.resized(k), subject: Subject::FinishedBoard, prompt, choices, reason }
    };
    let mut any_k = || MIN_K + random.below(SIZE_COUNT) as u32;
    let cells = |k: u32| 4u128.pow(k);
    let mut questions = Vec::new();

    let k = any_k();
    questions.push(ask(k, Phrase::AskTrominoCount { size: Notation::size(k) }, Phrase::WhyTrominoCount { cells: cells(k), count: trominoes_in(k) }, [
        right(trominoes_in(k)),
        wrong(cells(k) - 1, Phrase::YoursCountsCells),
        wrong(cells(k - 1), Phrase::YoursCountsSmallest),
        wrong(k, Phrase::YoursCountsSizes),
    ]));
    let k = any_k();
    questions.push(ask(k, Phrase::AskSmallestCount { size: Notation::size(k) }, Phrase::WhySmallestCount { along: 1 << (k - 1) }, [
        right(cells(k - 1)),
        wrong(1 << (k - 1), Phrase::YoursCountsOneSide),
        wrong(cells(k), Phrase::YoursCountsCells),
        wrong(trominoes_in(k), Phrase::YoursCountsTrominoes),
    ]));
    questions.push(ask(tiling.k(), Phrase::AskBaseCase, Phrase::CallIsBaseCase, [
        Choice::right(Phrase::ItReturns),
        Choice::wrong(Phrase::ItPlaces, Phrase::YoursNeedsThreeCells),
        Choice::wrong(Phrase::ItMarks, Phrase::YoursCoversItsHole),
        Choice::wrong(Phrase::ItSplits, Phrase::YoursNeverEnds),
    ]));
    let k = any_k();
    questions.push(ask(k, Phrase::AskDepth { size: Notation::size(k) }, Phrase::WhyDepth { side: 1 << k, count: k + 1 }, [
        right(k + 1),
        wrong(k, Phrase::YoursOmitsBaseCase),
        wrong(1 << k, Phrase::YoursIsTheSide),
        wrong(trominoes_in(k + 1), Phrase::YoursCountsAllCalls),
    ]));
    let k = any_k();
    questions.push(ask(k, Phrase::AskCallCount { size: Notation::size(k) }, Phrase::WhyCallCount { cells: cells(k), count: trominoes_in(k + 1) }, [
        right(trominoes_in(k + 1)),
        wrong(trominoes_in(k), Phrase::YoursOmitsBaseCase),
        wrong(cells(k), Phrase::YoursCountsCells),
        wrong(4 * k + 1, Phrase::YoursAddsFour),
    ]));
    questions.push(ask(tiling.k(), Phrase::AskRecurrence, Phrase::WhyRecurrence, [
        right("T(k) = 4T(k−1) + O(1)"),
        wrong("T(k) = 3T(k−1) + O(1)", Phrase::YoursSkipsQuadrant),
        wrong("T(k) = 2T(k−1) + O(1)", Phrase::YoursCountsOneSide),
        wrong("T(k) = 4T(k/2) + O(1)", Phrase::YoursTakesKForSide),
    ]));
    questions.push(ask(tiling.k(), Phrase::AskDoubling, Phrase::WhyDoubling, [
        right("× 4"),
        wrong("× 2", Phrase::YoursCountsOneSide),
        wrong("× 3", Phrase::YoursSkipsQuadrant),
        wrong("+ 1", Phrase::YoursIsTheDepth),
    ]));
    questions.push(ask(tiling.k(), Phrase::AskOrder, Phrase::WhyOrder, [
        right("O(n^2)"),
        wrong("O(4^n)", Phrase::YoursTakesKForSide),
        wrong("O(n log n)", Phrase::YoursIsMergeSort),
        wrong("O(log n)", Phrase::YoursIsTheDepth),
    ]));
    questions
}
