//! The questions of each round. A seed gives the same questions in every release.

use itertools::Itertools;

use crate::board::tiling::{Cell, Order, Quadrant, SubBoard, Tiling, trominoes_in};
use crate::replay::program::{Arguments, Program, Slip};
use crate::replay::{Call, RecordedRun, Run};
use crate::text::Phrase;
use crate::text::notation::Notation;
use crate::tui::app::random::Random;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Round {
    /// What the replay does next.
    #[default]
    Replay,
    /// Counts, depth, the base case and the recurrence.
    Cost,
    /// A call's arguments, and the mistake behind a board.
    Code,
}

impl Round {
    pub fn number(self) -> usize {
        self as usize + 1
    }

    pub fn next(self) -> Option<Self> {
        match self {
            Self::Replay => Some(Self::Cost),
            Self::Cost => Some(Self::Code),
            Self::Code => None,
        }
    }

    pub fn questions(self, tiling: &Tiling, seed: u64, notation: Notation) -> Vec<Question> {
        let random = &mut Random::new(seed);
        match self {
            Self::Replay => replay_questions(tiling, notation, random),
            Self::Cost => spread_answers(cost_questions(tiling, random), random),
            Self::Code => {
                let questions = spread_answers(code_questions(notation, random), random);
                without_repeats(questions, notation, random)
            }
        }
    }
}

/// Shuffles each question's choices, so that the right choice is in each position equally often.
fn spread_answers(mut questions: Vec<Question>, random: &mut Random) -> Vec<Question> {
    let mut places: Vec<_> = (0..questions.len()).map(|index| index % CHOICE_COUNT).collect();
    random.shuffle(&mut places);
    for (question, place) in questions.iter_mut().zip(places) {
        random.shuffle(&mut question.choices);
        let right = question.right_index();
        question.choices.swap(right, place);
    }
    questions
}

const MAX_QUESTIONS: usize = 10;

/// The first round, which asks what the replay does next.
fn replay_questions(tiling: &Tiling, notation: Notation, random: &mut Random) -> Vec<Question> {
    let mut subs: Vec<_> = tiling.within(tiling.window()).collect();
    random.shuffle(&mut subs);
    subs.truncate(MAX_QUESTIONS);
    subs.sort_by_key(SubBoard::number);
    // Questions on facing and on order alternate. Step 1 is always about facing, since a question
    // on order needs a previous step.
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
        picture: QuestionPicture::Next { next, framed: next },
        prompt: Phrase::AskFacing { number: next.number() },
        choices: Quadrant::ALL.map(choice),
        reason: Phrase::WhyFacing { hole: notation.cell(next.hole()), quadrant: hole_side.into() },
    }
}

/// Asks which sub-board comes after `last`. The right answer is `next`.
fn about_order(tiling: &Tiling, last: SubBoard, next: SubBoard, random: &mut Random) -> Question {
    let after = |sub: SubBoard| tiling.at_step(sub.last_step(Order::Depth) + 1, Order::Depth);
    // Prefer wrong choices that a misunderstanding of the recursion would give.
    let tempting = [
        tiling.at_step(last.step(Order::Level) + 1, Order::Level),
        after(next),
        tiling.parent(&next).and_then(after),
        tiling.at_step(next.number() + 1, Order::Depth),
    ];
    let mut any_others: Vec<_> = tiling.within(tiling.window()).collect();
    random.shuffle(&mut any_others);
    let candidates = [next].into_iter().chain(tempting.into_iter().flatten()).chain(any_others);
    let distinct = candidates.filter(|&sub| sub != last).unique_by(SubBoard::number);
    let mut subs: Vec<_> = distinct.take(CHOICE_COUNT).collect();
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
        picture: QuestionPicture::Next { next, framed: last },
        prompt: Phrase::AskSubBoard { number: last.number() },
        choices: std::array::from_fn(|index| choice(subs[index])),
        reason,
    }
}

/// The cost questions pick k from `SIZE_COUNT` values, starting at `MIN_K`. These boards are too
/// large for counting trominoes on the screen, and on none of them are two choices equal.
const MIN_K: u32 = 5;
const SIZE_COUNT: u64 = 3;

fn right(text: impl ToString) -> Choice {
    Choice::right(Phrase::Formula { text: text.to_string() })
}

fn wrong(text: impl ToString, mistake: Phrase) -> Choice {
    Choice::wrong(Phrase::Formula { text: text.to_string() }, mistake)
}

/// The second round, on counts, depth, the base case and the recurrence.
#[rustfmt::skip]
fn cost_questions(tiling: &Tiling, random: &mut Random) -> Vec<Question> {
    let ask = |k, prompt, reason, choices: [Choice; CHOICE_COUNT]| {
        Question { tiling: tiling.resized(k), picture: QuestionPicture::FinishedBoard, prompt, choices, reason }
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

/// The code questions use 8×8 boards, whose numbers are all legible at 80×24.
const K: u32 = 3;
const QUESTIONS_OF_EACH_KIND: usize = 4;

/// The third round, on a call's arguments and on the mistake behind a board.
fn code_questions(notation: Notation, random: &mut Random) -> Vec<Question> {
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

/// Replaces each question that repeats an earlier one. This must be the last use of `random`, so
/// that the other questions for a seed do not change.
fn without_repeats(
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
    let given = Arguments::new(caller.window(), caller.hole());
    let correct = Program::textbook().branch(quadrant).call(&given);
    let written = |Arguments { tr, tc, dr, dc, size }| {
        let places = [tr, tc, dr, dc].map(|place| notation.place(place)).join(", ");
        format!("cover({places}, {size})")
    };
    // An off-by-one takes the cell across the centre line.
    let across = if quadrant.row() == 0 { correct.dr + 1 } else { correct.dr - 1 };
    let mut mistakes = vec![
        (Arguments { dr: given.dr, dc: given.dc, ..correct }, Phrase::YoursPassesOldHole),
        (Arguments { size: given.size, ..correct }, Phrase::YoursKeepsSize),
        (
            Arguments { tr: correct.tc, tc: correct.tr, dr: correct.dc, dc: correct.dr, ..correct },
            Phrase::YoursSwapsRowAndColumn,
        ),
        (Arguments { dr: across, ..correct }, Phrase::YoursIsOffByOne),
        (Arguments { tr: given.tr, tc: given.tc, ..correct }, Phrase::YoursKeepsOrigin),
        (Arguments { dr: correct.tr, dc: correct.tc, ..correct }, Phrase::YoursTakesOuterCorner),
    ];
    random.shuffle(&mut mistakes);
    let mut choices = vec![right(written(correct))];
    for (arguments, mistake) in mistakes {
        let choice = wrong(written(arguments), mistake);
        if choices.iter().all(|other| other.answer != choice.answer) {
            choices.push(choice);
        }
    }
    // On a few boards, too many of the mistakes give identical calls, so try another board.
    let Some(choices) = choices.first_chunk::<CHOICE_COUNT>().cloned() else {
        return about_arguments(notation, random);
    };
    let sub = caller.child(quadrant);
    Question {
        tiling,
        picture: QuestionPicture::Call { caller, quadrant },
        prompt: Phrase::AskArguments { call: written(given), quadrant: quadrant.into() },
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
    // The slip must do harm on this board, and no wrong choice may print the same board as the
    // slip.
    let (Some(_), Some(&[first, second, third])) = (run.first_harm(), others.first_chunk()) else {
        return about_slip(slip, all, random);
    };
    let words = |slip: Slip| Phrase::Named { name: slip.summary() };
    let wrong = |other: Slip| {
        Choice::wrong(words(other), Phrase::YoursWouldShow { symptom: Box::new(other.symptom()) })
    };
    Question {
        tiling,
        picture: QuestionPicture::SlippedBoard(slip),
        prompt: Phrase::AskSlip,
        choices: [Choice::right(words(slip)), wrong(first), wrong(second), wrong(third)],
        reason: Phrase::WhySlip { symptom: Box::new(slip.symptom()) },
    }
}

pub const CHOICE_COUNT: usize = 4;

/// What a choice says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// The next tromino lacks this cell of its 2×2 block.
    Facing(Quadrant),
    /// This call places the next tromino.
    Call(Call),
    Words(Phrase),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    pub answer: Answer,
    /// The mistake that leads to this choice, or `None` for the right choice.
    pub mistake: Option<Phrase>,
}

impl Choice {
    pub fn right(words: Phrase) -> Self {
        Self { answer: Answer::Words(words), mistake: None }
    }

    pub fn wrong(words: Phrase, mistake: Phrase) -> Self {
        Self { answer: Answer::Words(words), mistake: Some(mistake) }
    }
}

/// What the picture beside a question shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuestionPicture {
    /// The replay with `framed` in focus, stopped just before the tromino of `next` is placed.
    Next {
        next: SubBoard,
        framed: SubBoard,
    },
    FinishedBoard,
    /// The call on `caller`, just before it recurses into `quadrant`.
    Call {
        caller: SubBoard,
        quadrant: Quadrant,
    },
    /// The board that a program with this slip prints.
    SlippedBoard(Slip),
}

impl Answer {
    /// Returns the text that is shown for this answer in the list of choices.
    pub fn words(&self, notation: Notation) -> Phrase {
        match self {
            &Self::Facing(lacking) => Phrase::ChoiceLacks { quadrant: lacking.into() },
            Self::Call(call) => Phrase::ChoiceSubBoard {
                size: Notation::dimensions(call.window.size()),
                origin: notation.cell(call.window.origin),
            },
            Self::Words(words) => words.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    pub tiling: Tiling,
    pub picture: QuestionPicture,
    pub prompt: Phrase,
    pub choices: [Choice; CHOICE_COUNT],
    /// Why the right choice is right.
    pub reason: Phrase,
}

impl Question {
    pub fn right_index(&self) -> usize {
        self.choices.iter().position(|choice| choice.mistake.is_none()).unwrap_or(0)
    }

    /// The step that the question is about, if the replay stops for it.
    pub fn step(&self) -> Option<u128> {
        match self.picture {
            QuestionPicture::Next { next, .. } => Some(next.number()),
            _ => None,
        }
    }
}
