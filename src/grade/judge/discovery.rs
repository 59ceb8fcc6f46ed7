//! Works out how a program takes its input, by trying the conventions that people use.
//!
//! A layout says where the size and two numbers go. Each is tried on a few boards, and what the
//! program prints then shows what it took the two numbers to mean.

use super::runner::{Ending, Output};
use super::trial::{Examiner, assess};
use super::{Channel, Convention, Error};
use crate::board::tiling::{BoardSize, Cell, Tiling};
use crate::grade::check::{Cause, Expected, Role, Verdict};
use crate::grade::template::InputTemplate;
use crate::text::notation::Base;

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

struct Layout {
    text: String,
    size: &'static str,
    channel: fn(InputTemplate) -> Channel,
}

impl Layout {
    /// The layouts with these texts on standard input, and then those with `arguments`.
    fn all(stdin: &[&str], arguments: &str) -> Vec<Self> {
        let with_sizes =
            |text: &str, channel| SIZES.map(|size| Self { text: text.to_owned(), size, channel });
        let mut layouts: Vec<_> =
            stdin.iter().flat_map(|text| with_sizes(text, Channel::Stdin as fn(_) -> _)).collect();
        layouts.extend(with_sizes(arguments, Channel::Arguments));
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
    /// How many boards are correct, or just what a program with one mistake would print.
    explained: usize,
    right_sizes: usize,
    /// How many calls were sound, and how many defects were left bare.
    agreement: u128,
}

/// A convention, and how well it explains the program.
struct Candidate {
    convention: Convention,
    score: Score,
}

/// The boards that are asked for. The two numbers of each defect are on the board in either base,
/// and every [`Axes`] makes another cell of them. The last two boards have one size.
fn probes() -> [Tiling; 3] {
    [
        Tiling::clamped(2, Cell::new(1, 3)),
        Tiling::clamped(3, Cell::new(2, 5)),
        Tiling::clamped(3, Cell::new(7, 4)),
    ]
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

    /// Whether under `convention` two defects give two boards, and one defect the same board twice.
    fn heeds_defect(&mut self, convention: Option<&Convention>) -> Result<bool, Error> {
        let Some(convention) = convention.filter(|_| self.timeouts < MAX_TIMEOUTS) else {
            return Ok(false);
        };
        let mut labels = |probe: &Tiling| -> Result<_, Error> {
            let verdict = assess(&self.run(convention, probe)?, Expected::default());
            Ok(verdict.ok().map(|verdict| verdict.board.labels().to_vec()))
        };
        let [_, one, other] = probes();
        let first = labels(&one)?;
        Ok(first != labels(&other)? && first == labels(&one)?)
    }

    /// The convention that gives only the size, if the program then tiles boards of that size.
    fn size_only(&mut self) -> Result<Option<Convention>, Error> {
        for layout in Layout::all(&["S"], "S") {
            let convention = layout.convention(Meaning::PLAIN);
            let mut is_tiling = self.timeouts < MAX_TIMEOUTS;
            for probe in probes() {
                is_tiling = is_tiling
                    && is_correct(&self.run(&convention, &probe)?, convention.expected(&probe));
            }
            if is_tiling {
                return Ok(Some(convention));
            }
        }
        Ok(None)
    }
}

fn is_correct(output: &Output, expected: Expected) -> bool {
    assess(output, expected).is_ok_and(|verdict| verdict.is_correct())
}

fn score(outputs: &[Output], meaning: Meaning) -> Score {
    let mut score = Score::default();
    for (output, probe) in outputs.iter().zip(probes()) {
        let tiling = meaning.board(probe);
        let Ok(verdict) = assess(output, tiling.into()) else { continue };
        if verdict.board.size() == tiling.size() {
            let role = verdict.roles[verdict.board.index(tiling.defect())];
            score.right_sizes += 1;
            let is_slip = verdict.cause().is_some_and(|cause| *cause != Cause::SwappedCoordinates);
            score.explained += usize::from(verdict.is_correct() || is_slip);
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
    let mut best: Option<Candidate> = None;
    let layouts = Layout::all(&STDIN_LAYOUTS, "S A B");
    let usual = layouts[0].convention(Meaning { base: base.unwrap_or_default(), ..Meaning::PLAIN });
    for mut layout in layouts {
        let is_explained = best.as_ref().is_some_and(|best| best.score.explained == probes().len());
        if is_explained || prober.timeouts >= MAX_TIMEOUTS {
            break;
        }
        let Some(outputs) = prober.try_layout(&mut layout)? else { continue };
        // Explaining a wrong board takes a while, so first every meaning gets the chance to be right.
        let is_right = |meaning: &Meaning| {
            outputs
                .iter()
                .zip(probes())
                .all(|(output, probe)| is_correct(output, meaning.board(probe).into()))
        };
        if let Some(meaning) = meanings().find(is_right) {
            return Ok(Discovery::Found(layout.convention(meaning)));
        }
        for meaning in meanings() {
            let score = score(&outputs, meaning);
            if best.as_ref().is_none_or(|best| score > best.score) {
                best = Some(Candidate { convention: layout.convention(meaning), score });
            }
        }
    }
    // A faulty program that reads its defect must not pass for one that picks its own.
    if !prober.heeds_defect(best.as_ref().map(|best| &best.convention))?
        && let Some(convention) = prober.size_only()?
    {
        return Ok(Discovery::Found(convention));
    }
    Ok(prober.fixed_board().unwrap_or(match best {
        Some(best) => Discovery::Found(best.convention),
        None => Discovery::Nothing(usual),
    }))
}
