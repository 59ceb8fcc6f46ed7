//! Round 3: a call's arguments, and which mistake made a board.

use crate::board::tiling::{Cell, Tiling};
use crate::replay::program::{Arguments, Program, Slip};
use crate::replay::{RecordedRun, Run};
use crate::text::Phrase;
use crate::text::notation::Notation;
use crate::tui::app::quiz::question::{CHOICE_COUNT, Choice, Question, Subject};
use crate::tui::app::random::Random;

/// The questions are on 8×8 boards, whose numbers can all be read at 80×24.
const K: u32 = 3;
const QUESTIONS_OF_EACH_KIND: usize = 4;

pub fn questions(notation: Notation, random: &mut Random) -> Vec<Question> {
    // A program with no base case prints no board.
    let mut slips: Vec<_> =
        Slip::ALL.into_iter().filter(|&slip| slip != Slip::NoBaseCase).collect();
    random.shuffle(&mut slips);
    let mut questions = Vec::new();
    for _ in 0..QUESTIONS_OF_EACH_KIND {
        questions.push(about_arguments(notation, random));
    }
    for &slip in &slips[..QUESTIONS_OF_EACH_KIND] {
        questions.push(about_slip(slip, &slips, random));
    }
    questions
}

/// Replaces each question that has been asked already. This comes after all other use of `random`,
/// so that a seed keeps the rest of its questions.
pub fn without_repeats(
    mut questions: Vec<Question>,
    notation: Notation,
    random: &mut Random,
) -> Vec<Question> {
    let is_alike = |one: &Question, other: &Question| one.prompt == other.prompt;
    for index in 0..QUESTIONS_OF_EACH_KIND {
        if !questions[..index].iter().any(|earlier| is_alike(earlier, &questions[index])) {
            continue;
        }
        let mut fresh = about_arguments(notation, random);
        while questions.iter().any(|other| is_alike(other, &fresh)) {
            fresh = about_arguments(notation, random);
        }
        let right = fresh.right_index();
        fresh.choices.swap(right, questions[index].right_index());
        questions[index] = fresh;
    }
    questions
}

fn any_board(random: &mut Random) -> Tiling {
    random.other_defect(Tiling::clamped(K, Cell::default()).into()).as_square(K)
}

fn about_arguments(notation: Notation, random: &mut Random) -> Question {
    let tiling = any_board(random);
    let mut callers: Vec<_> =
        tiling.within(tiling.window()).filter(|sub| sub.level() > 1).collect();
    random.shuffle(&mut callers);
    let caller = callers[0];
    let quadrant = caller.tromino().orientation().others()[random.below(3) as usize];
    let own = Arguments::new(caller.window(), caller.hole());
    let right = Program::textbook().branch(quadrant).call(&own);
    let written = |Arguments { tr, tc, dr, dc, size }| {
        let places = [tr, tc, dr, dc].map(|place| notation.place(place)).join(", ");
        format!("cover({places}, {size})")
    };
    // An off-by-one takes the cell across the centre line.
    let across = if quadrant.row() == 0 { right.dr + 1 } else { right.dr - 1 };
    let mut mistakes = vec![
        (Arguments { dr: own.dr, dc: own.dc, ..right }, Phrase::YoursPassesOldHole),
        (Arguments { size: own.size, ..right }, Phrase::YoursKeepsSize),
        (
            Arguments { tr: right.tc, tc: right.tr, dr: right.dc, dc: right.dr, ..right },
            Phrase::YoursSwapsRowAndColumn,
        ),
        (Arguments { dr: across, ..right }, Phrase::YoursIsOffByOne),
        (Arguments { tr: own.tr, tc: own.tc, ..right }, Phrase::YoursKeepsOrigin),
        (Arguments { dr: right.tr, dc: right.tc, ..right }, Phrase::YoursTakesOuterCorner),
    ];
    random.shuffle(&mut mistakes);
    let mut choices = vec![Choice::right(Phrase::Formula { text: written(right) })];
    for (arguments, mistake) in mistakes {
        let choice = Choice::wrong(Phrase::Formula { text: written(arguments) }, mistake);
        if choices.iter().all(|other| other.answer != choice.answer) {
            choices.push(choice);
        }
    }
    // On a few boards too many of the mistakes come to the same call.
    let Some(choices) = choices.first_chunk::<CHOICE_COUNT>().cloned() else {
        return about_arguments(notation, random);
    };
    let sub = caller.child(quadrant);
    Question {
        tiling,
        subject: Subject::Call { caller, quadrant },
        prompt: Phrase::AskArguments { call: written(own), quadrant: quadrant.into() },
        choices,
        reason: Phrase::WhyArguments {
            origin: notation.cell(sub.origin()),
            hole: notation.cell(sub.hole()),
            side: sub.side(),
        },
    }
}

fn about_slip(slip: Slip, all: &[Slip], random: &mut Random) -> Question {
    let tiling = any_board(random);
    let run = RecordedRun::of_slip(slip, tiling);
    let mut others: Vec<_> = all.to_vec();
    others.retain(|&other| {
        RecordedRun::of_slip(other, tiling).recording.board() != run.recording.board()
    });
    random.shuffle(&mut others);
    // The slip must show on this board, and in a way that the other choices do not.
    let (Some(_), Some(&[first, second, third])) = (run.first_harm(), others.first_chunk()) else {
        return about_slip(slip, all, random);
    };
    let words = |slip: Slip| Phrase::Named { name: slip.summary() };
    let wrong = |other: Slip| {
        Choice::wrong(words(other), Phrase::YoursWouldShow { symptom: Box::new(other.symptom()) })
    };
    Question {
        tiling,
        subject: Subject::SlippedBoard(slip),
        prompt: Phrase::AskSlip,
        choices: [Choice::right(words(slip)), wrong(first), wrong(second), wrong(third)],
        reason: Phrase::WhySlip { symptom: Box::new(slip.symptom()) },
    }
}
