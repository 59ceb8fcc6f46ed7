//! Works out how a program takes its input, by trying the conventions that people use.
//!
//! A layout says where the size and two numbers go. Each is tried on a few boards, and what the
//! program prints then shows what it took the two numbers to mean.

use super::runner::{Ending, Output};
use super::trial::{Examiner, assess};
use super::{Channel, Convention, Error};
use crate::check::{Expected, Role, Verdict};
use crate::formats::InputTemplate;
use crate::notation::Base;
use crate::tiling::{BoardSize, Cell, Tiling};

/// The most common come first. `S` is the size, and `A` and `B` are the two numbers of the defect.
const STDIN_LAYOUTS: [&str; 9] = [
    "S A B",
    r"S\nA B",
    r"S\nA\nB",
    r"S\nA,B",
    "S,A,B",
    r"A\nB\nS",
    r"1\nS\nA B",
    "S 0 0 A B",
    r"yes\nS\nA\nB\nno",
];
const SIZES: [&str; 2] = ["{k}", "{side}"];
/// What stops a program that goes on to another board until it is given the size 0.
const FAREWELL: &str = r"\n0 0 0";
/// The search gives up on a program after it has run out of time this often.
const MAX_TIMEOUTS: usize = 2;

/// The boards that are asked for, as k and two numbers. The numbers are on the board in either
/// base, and every [`Axes`] makes another cell of them. The last two have one size.
const PROBES: [(u32, Cell); 3] = [(2, Cell::new(1, 3)), (3, Cell::new(2, 5)), (3, Cell::new(7, 4))];

pub enum Discovery {
    Found(Convention),
    /// No convention gave a board of the right size. This is the most common one.
    Nothing(Convention),
    FixedBoard(Box<Verdict>),
}

/// What the two numbers of the defect mean.
#[derive(Clone, Copy)]
enum Axes {
    RowCol,
    ColRow,
    /// Across, and then up from the bottom.
    XY,
}

#[derive(Clone, Copy)]
struct Meaning {
    axes: Axes,
    base: Base,
}

impl Meaning {
    /// The numbers are sent as they are, which is this meaning.
    const PLAIN: Self = Self { axes: Axes::RowCol, base: Base::Zero };

    fn all() -> impl Iterator<Item = Self> {
        [Axes::RowCol, Axes::ColRow, Axes::XY]
            .into_iter()
            .flat_map(|axes| [Base::Zero, Base::One].map(|base| Self { axes, base }))
    }

    /// The board that a program means by the numbers that were sent for `probe`.
    fn board(self, probe: Tiling) -> Tiling {
        let first = probe.defect().row - self.base.show(0);
        let second = probe.defect().col - self.base.show(0);
        let defect = match self.axes {
            Axes::RowCol => Cell::new(first, second),
            Axes::ColRow => Cell::new(second, first),
            Axes::XY => Cell::new(probe.side() - 1 - second, first),
        };
        Tiling::clamped(probe.k(), defect)
    }
}

#[derive(Clone)]
struct Layout {
    text: String,
    size: &'static str,
    channel: fn(InputTemplate) -> Channel,
}

impl Layout {
    fn all() -> Vec<Self> {
        let with_sizes =
            |text: &str, channel| SIZES.map(|size| Self { text: text.to_owned(), size, channel });
        let mut layouts: Vec<_> = STDIN_LAYOUTS
            .into_iter()
            .flat_map(|text| with_sizes(text, Channel::Stdin as fn(_) -> _))
            .collect();
        layouts.extend(with_sizes("S A B", Channel::Arguments));
        layouts
    }

    fn convention(&self, meaning: Meaning) -> Convention {
        let [a, b] = match meaning.axes {
            Axes::RowCol => ["{row}", "{col}"],
            Axes::ColRow => ["{col}", "{row}"],
            Axes::XY => ["{x}", "{y}"],
        };
        let text = self.text.replace('S', self.size).replace('A', a).replace('B', b);
        let template = text.parse().expect("the layouts are templates");
        Convention {
            channel: (self.channel)(template),
            base: meaning.base,
            gives_defect: self.text.contains('A'),
        }
    }
}

/// How well a convention explains what a program printed. The fields are compared in order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    /// Whether other numbers gave another board, and the same numbers the same one.
    follows_defect: bool,
    correct_boards: usize,
    right_sizes: usize,
    /// How many calls were sound, and how many defects were left bare.
    agreement: u128,
}

fn probes() -> [Tiling; 3] {
    PROBES.map(|(k, numbers)| Tiling::clamped(k, numbers))
}

/// Runs a program, and keeps count of what its runs have had in common.
struct Prober<'a> {
    examiner: &'a Examiner<'a>,
    timeouts: usize,
    /// The size of the board in each run's output, if it had one.
    sizes: Vec<Option<BoardSize>>,
    first_board: Option<Verdict>,
}

impl<'a> Prober<'a> {
    fn new(examiner: &'a Examiner<'a>) -> Self {
        Self { examiner, timeouts: 0, sizes: Vec::new(), first_board: None }
    }

    fn run(&mut self, convention: &Convention, probe: &Tiling) -> Result<Output, Error> {
        let output = self.examiner.run(convention, probe)?;
        self.timeouts += usize::from(output.ending == Ending::OutOfTime);
        let verdict = assess(&output, Expected::default()).ok();
        self.sizes.push(verdict.as_ref().map(|verdict| verdict.board.size()));
        self.first_board = self.first_board.take().or(verdict);
        Ok(output)
    }

    /// The program's board, if every run has printed one of the same size.
    fn fixed_board(self) -> Option<Discovery> {
        let is_fixed = self.sizes.iter().all(|&size| size == self.sizes[0]);
        self.first_board
            .filter(|_| is_fixed)
            .map(|verdict| Discovery::FixedBoard(Box::new(verdict)))
    }

    /// The outputs for all the probes, unless the first has no board of the right size.
    /// A program that prints for ever is tried again with a farewell, which `layout` then keeps.
    fn try_layout(&mut self, layout: &mut Layout) -> Result<Option<Vec<Output>>, Error> {
        let [first, others @ ..] = probes();
        let mut output = self.run(&layout.convention(Meaning::PLAIN), &first)?;
        if output.ending == Ending::TooMuchOutput {
            layout.text += FAREWELL;
            output = self.run(&layout.convention(Meaning::PLAIN), &first)?;
        }
        if !assess(&output, first.into()).is_ok_and(|verdict| verdict.board.size() == first.size())
        {
            return Ok(None);
        }
        let mut outputs = vec![output];
        for probe in others {
            outputs.push(self.run(&layout.convention(Meaning::PLAIN), &probe)?);
        }
        Ok(Some(outputs))
    }

    /// Whether the defect is up to the input. A program may pick its own, and even at random.
    fn follows_defect(&mut self, layout: &Layout, outputs: &[Output]) -> Result<bool, Error> {
        let labels = |output| {
            assess(output, Expected::default()).ok().map(|verdict| verdict.board.labels().to_vec())
        };
        let again = self.run(&layout.convention(Meaning::PLAIN), &probes()[1])?;
        let [one, other] = [&outputs[1], &outputs[2]].map(labels);
        // A program that fails on these boards has not been seen to pick its own.
        Ok(one.is_none() || (one != other && one == labels(&again)))
    }
}

fn score(outputs: &[Output], meaning: Meaning) -> Score {
    let mut score = Score::default();
    for (output, probe) in outputs.iter().zip(probes()) {
        let tiling = meaning.board(probe);
        let Ok(verdict) = assess(output, tiling.into()) else { continue };
        if verdict.board.size() == tiling.size() {
            let role = verdict.roles[verdict.board.index(tiling.defect())];
            score.right_sizes += 1;
            score.correct_boards += usize::from(verdict.is_correct());
            score.agreement += u128::from(role == Role::Defect)
                + verdict.comparison.map_or(0, |comparison| comparison.sound_calls);
        }
    }
    score
}

/// Sees whether a program that has been given its convention prints one board whatever it is told.
pub fn confirm(examiner: &Examiner, convention: &Convention) -> Result<Discovery, Error> {
    let mut prober = Prober::new(examiner);
    for probe in &probes()[..2] {
        if prober.timeouts == 0 {
            prober.run(convention, probe)?;
        }
    }
    Ok(prober.fixed_board().unwrap_or_else(|| Discovery::Found(convention.clone())))
}

/// Finds the convention that explains a program best, among those with `base` if that is given.
pub fn search(examiner: &Examiner, base: Option<Base>) -> Result<Discovery, Error> {
    let meanings = || Meaning::all().filter(|meaning| base.is_none_or(|base| base == meaning.base));
    let mut prober = Prober::new(examiner);
    let mut best: Option<(Score, Convention)> = None;
    for mut layout in Layout::all() {
        if prober.timeouts >= MAX_TIMEOUTS {
            break;
        }
        let Some(outputs) = prober.try_layout(&mut layout)? else { continue };
        let scores: Vec<_> =
            meanings().map(|meaning| (score(&outputs, meaning), meaning)).collect();
        if let Some(&(_, meaning)) =
            scores.iter().find(|(score, _)| score.correct_boards == PROBES.len())
        {
            return Ok(Discovery::Found(layout.convention(meaning)));
        }
        let follows_defect = prober.follows_defect(&layout, &outputs)?;
        if !follows_defect {
            layout.text =
                layout.text.replace([',', 'A', 'B'], "").trim_end_matches([' ']).to_owned();
        }
        for (score, meaning) in scores {
            let score = if follows_defect {
                Score { follows_defect, ..score }
            } else {
                Score { right_sizes: score.right_sizes, ..Score::default() }
            };
            if best.as_ref().is_none_or(|(best, _)| score > *best) {
                best = Some((score, layout.convention(meaning)));
            }
        }
    }
    let usual = Meaning { base: base.unwrap_or_default(), ..Meaning::PLAIN };
    Ok(prober.fixed_board().unwrap_or_else(|| match best {
        Some((_, convention)) => Discovery::Found(convention),
        None => Discovery::Nothing(Layout::all()[0].convention(usual)),
    }))
}
