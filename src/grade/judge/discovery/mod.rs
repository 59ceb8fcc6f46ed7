//! Works out how a program takes its input, by trying the conventions that people use.
//!
//! A convention is an [`InputLayout`], which says where the numbers go, and a [`CoordinateSystem`],
//! which says how the defect is counted. Two small boards first screen out the layouts that give
//! the wrong size. Then each coordinate system is tried on some probe boards. If none makes them
//! all right, the program has a mistake, and `evidence` weighs its wrong boards. A mistake can make
//! the wrong system fit a few boards, so anything less than a clear lead is reported as a guess.

mod evidence;

use std::collections::HashMap;
use std::iter;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use evidence::{Certainty, ProbeResult, Ranking, Screened, Screening, screening_boards};

use super::assessment::{Problem, assess};
use super::testing::ProgramTester;
use super::{Convention, Error};
use crate::board::tiling::{Cell, Tiling};
use crate::grade::check::{Expected, Verdict};
use crate::grade::convention::Channel;
use crate::grade::launch::{Job, Output, parallel};
use crate::grade::read::Label;
use crate::grade::template::InputTemplate;
use crate::grade::trace::Tracer;
use crate::text::notation::Base;

/// The search runs no more probes after this many have hung.
const MAX_TIMEOUTS: usize = 2;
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

/// Extra input that ends a program which waits for Enter, or which repeats until it reads the size
/// 0.
const STOP_INPUT: &str = r"\n0 0 0";

/// The convention in which a program is tested, and how sure that is.
pub struct Discovery {
    pub convention: Convention,
    pub finding: Finding,
}

/// What the search found out about a program's input.
pub enum Finding {
    /// The program was seen to follow the convention, or was told to.
    Known,
    /// It takes only the size, and gives different boards for the same one.
    RandomDefect,
    /// It reads a defect, but its board does not depend on that.
    UnusedDefect,
    /// The convention is a guess. These are all those in which one mistake would explain the
    /// output.
    Guess(Vec<Convention>),
    /// It prints a board of one size whatever it is given. This is the verdict on that board.
    FixedBoard(Box<Verdict>),
}

impl Discovery {
    /// If the output left a choice of conventions, takes the one that `tracer` has seen the program
    /// follow.
    pub fn settle(&mut self, tracer: &Tracer) {
        let Finding::Guess(explained) = &self.finding else { return };
        if let Some(convention) = explained.iter().find(|own| tracer.was_asked_in(own)).cloned() {
            *self = Self { convention, finding: Finding::Known };
        } else if let Some(better_guess) = tracer.understood_convention() {
            self.convention = better_guess.clone();
        }
    }
}

/// How a program's board depends on the defect that it is given.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Response {
    Follows,
    Ignores,
    /// One input gives different boards.
    Random,
}

/// The best convention for one layout. Several layouts can have one, since a program may read only
/// a part of its input.
struct Candidate {
    convention: Convention,
    ranking: Ranking,
    explained: Vec<Convention>,
    response: Response,
}

/// Accepts the `convention` that the user has given, unless the program prints a fixed board.
pub fn confirm(tester: &ProgramTester, convention: &Convention) -> Result<Discovery, Error> {
    let prober = Prober::new(tester, None);
    let screening = prober.screen_as_it_is(convention.clone(), false)?;
    Ok(fixed_board(&[screening])
        .unwrap_or(Discovery { convention: convention.clone(), finding: Finding::Known }))
}

/// Finds the convention that explains a program best, among those with `base` if that is given.
pub fn search(tester: &ProgramTester, base: Option<Base>) -> Result<Discovery, Error> {
    let prober = Prober::new(tester, base);
    let mut screenings = Vec::new();
    let mut layouts = Vec::new();
    let mut candidates: Vec<Candidate> = Vec::new();
    for layout in InputLayout::all_with_defect() {
        let (layout, screening) = prober.screen(layout)?;
        let is_new = !screenings.iter().any(|earlier| is_alike(earlier, &screening));
        if screening.fits() {
            if let Some(convention) = prober.always_right(&layout)? {
                return Ok(Discovery { convention, finding: Finding::Known });
            }
            let response =
                if is_new { prober.response(&screening.convention)? } else { Response::Ignores };
            let is_worth_weighing = match response {
                Response::Follows => true,
                Response::Ignores => false,
                // Cells that were never given a value can make a faulty program look random.
                Response::Random => candidates.is_empty(),
            };
            if is_worth_weighing {
                let (convention, ranking) = prober.weigh(&layout)?;
                if ranking.certainty == Certainty::Proved {
                    return Ok(Discovery { convention, finding: Finding::Known });
                }
                let convention_at = |&index: &usize| layout.convention(prober.systems[index]);
                let explained = ranking.explained.iter().map(convention_at).collect();
                candidates.push(Candidate { convention, ranking, explained, response });
            }
        }
        screenings.push(screening);
        layouts.push(layout);
    }
    // `max_by_key` takes the last of equals, so the list is reversed to favour common layouts.
    let is_serious = |own: &Candidate| {
        own.response == Response::Follows || own.ranking.certainty == Certainty::Clear
    };
    let best = candidates.into_iter().rev().filter(is_serious).max_by_key(|own| own.ranking.total);
    if let Some(Candidate { convention, ranking, explained, .. }) = best {
        let finding = if ranking.certainty == Certainty::Clear {
            Finding::Known
        } else {
            Finding::Guess(explained)
        };
        return Ok(Discovery { convention, finding });
    }
    if let Some(discovery) = prober.size_only()?.or_else(|| fixed_board(&screenings)) {
        return Ok(discovery);
    }
    let likeliest = layouts.iter().zip(&screenings).rev().max_by_key(|(_, own)| own.likelihood());
    let (layout, screening) = likeliest.expect("there are layouts");
    let has_a_board = screening.runs.iter().any(Screened::has_right_size);
    let convention =
        if has_a_board { prober.weigh(layout)?.0 } else { screening.convention.clone() };
    Ok(Discovery { convention, finding: Finding::Guess(Vec::new()) })
}

/// The most common conventions, for a caller that only needs some input that the program accepts.
pub fn common_conventions() -> impl Iterator<Item = Convention> {
    const COUNT: usize = 6;
    InputLayout::all_with_defect()
        .into_iter()
        .take(COUNT)
        .map(|layout| layout.convention(CoordinateSystem::all(None)[0]))
}

/// Whether two layouts gave the same output, as spaces and line ends do with `scanf`.
fn is_alike(one: &Screening, other: &Screening) -> bool {
    one.runs
        .iter()
        .map(|run| &run.output.stdout)
        .eq(other.runs.iter().map(|run| &run.output.stdout))
}

/// The finding for a program that printed boards of one size, though it was asked for two sizes.
fn fixed_board(screenings: &[Screening]) -> Option<Discovery> {
    let witness = screenings.iter().find(|screening| screening.ignores_size())?;
    let size = witness.sizes()[0];
    if screenings.iter().flat_map(Screening::sizes).any(|other| other != size) {
        return None;
    }
    let runs = screenings.iter().flat_map(|screening| &screening.runs);
    // A program that crashes on any real board may still print a tiny one for input that it
    // misreads.
    if size.shorter_side() <= 2 && !screenings.iter().all(Screening::ignores_size) {
        return None;
    }
    let mut verdicts: Vec<_> =
        runs.filter_map(|run| assess(&run.output, Expected::default()).ok()).collect();
    let varies = verdicts.windows(2).any(|pair| pair[0].board.labels() != pair[1].board.labels());
    let shown = verdicts.iter().position(Verdict::is_correct).unwrap_or(0);
    let mut verdict = (!verdicts.is_empty()).then(|| verdicts.swap_remove(shown))?;
    // If the board changes with the input, it may be a part of one of another size, and its calls
    // cannot be judged.
    if varies {
        verdict.withhold_diagnosis();
    }
    Some(Discovery {
        convention: witness.convention.clone(),
        finding: Finding::FixedBoard(Box::new(verdict)),
    })
}

/// Where the size and the defect's two numbers go in the input.
#[derive(Clone)]
struct InputLayout {
    text: String,
    /// Whether the size is given as k, and not as the side.
    gives_k: bool,
    channel: fn(InputTemplate) -> Channel,
}

/// How the defect's two numbers are counted, such as row and column from 0.
#[derive(Clone, Copy)]
struct CoordinateSystem {
    placeholders: [&'static str; 2],
    base: Base,
}

impl CoordinateSystem {
    /// Every system, or only those with `base`, the most common first.
    fn all(base: Option<Base>) -> Vec<Self> {
        let axes = [["{row}", "{col}"], ["{col}", "{row}"], ["{x}", "{y}"]];
        let in_each_base =
            |placeholders| [Base::Zero, Base::One].map(|base| Self { placeholders, base });
        let all = axes.into_iter().flat_map(in_each_base);
        all.filter(|system| base.is_none_or(|base| base == system.base)).collect()
    }
}

impl InputLayout {
    fn all_with_defect() -> Vec<Self> {
        Self::all(&STDIN_LAYOUTS, "S A B")
    }

    fn all_with_size_only() -> Vec<Self> {
        Self::all(&["S"], "S")
    }

    /// The layouts with these texts on standard input, and then those with `arguments`.
    fn all(stdin: &[&str], arguments: &str) -> Vec<Self> {
        let with_sizes = |text: &str, channel| {
            [true, false].map(|gives_k| Self { text: text.to_owned(), gives_k, channel })
        };
        let on_stdin = stdin.iter().flat_map(|text| with_sizes(text, Channel::Stdin as fn(_) -> _));
        on_stdin.chain(with_sizes(arguments, Channel::Arguments)).collect()
    }

    fn is_on_stdin(&self) -> bool {
        matches!(self.convention(CoordinateSystem::all(None)[0]).channel, Channel::Stdin(_))
    }

    /// The layouts that add a defect to this size on standard input, each with the separators that
    /// come before the defect's two numbers.
    fn with_defect(&self) -> Vec<(Self, [&'static str; 2])> {
        let layouts = [("S A B", ["", ""]), (r"S\nA,B", ["", ","]), ("S,A,B", [",", ","])];
        let layouts =
            layouts.map(|(text, commas)| (Self { text: text.to_owned(), ..*self }, commas));
        if self.is_on_stdin() { layouts.into() } else { Vec::new() }
    }

    /// This layout followed by [`STOP_INPUT`], if it is on standard input.
    fn with_stop_input(&self) -> Option<Self> {
        self.is_on_stdin().then(|| Self { text: self.text.clone() + STOP_INPUT, ..*self })
    }

    fn convention(&self, system: CoordinateSystem) -> Convention {
        let [a, b] = system.placeholders;
        let size = if self.gives_k { "{k}" } else { "{side}" };
        let text = self.text.replace('S', size).replace('A', a).replace('B', b);
        Convention {
            channel: (self.channel)(text.parse().expect("the layouts are templates")),
            base: system.base,
            gives_defect: self.text.contains('A'),
        }
    }
}

/// Runs a program on probes, and remembers what it printed for each input.
struct Prober<'a> {
    tester: &'a ProgramTester<'a>,
    systems: Vec<CoordinateSystem>,
    outputs: Mutex<HashMap<Job, Arc<Output>>>,
    timeouts: AtomicUsize,
}

impl<'a> Prober<'a> {
    fn new(tester: &'a ProgramTester<'a>, base: Option<Base>) -> Self {
        Self {
            tester,
            systems: CoordinateSystem::all(base),
            outputs: Mutex::default(),
            timeouts: AtomicUsize::new(0),
        }
    }

    /// What the program prints for `tiling`, unless it has hung too often to be asked.
    fn output(
        &self,
        convention: &Convention,
        tiling: &Tiling,
    ) -> Result<Option<Arc<Output>>, Error> {
        let outputs = || self.outputs.lock().unwrap_or_else(PoisonError::into_inner);
        let job = self.tester.job(convention, tiling);
        if let Some(known) = outputs().get(&job) {
            return Ok(Some(Arc::clone(known)));
        }
        let output = self.fresh_output(convention, tiling)?.map(Arc::new);
        outputs().extend(output.clone().map(|output| (job, output)));
        Ok(output)
    }

    fn fresh_output(
        &self,
        convention: &Convention,
        tiling: &Tiling,
    ) -> Result<Option<Output>, Error> {
        if self.timeouts.load(Ordering::Relaxed) >= MAX_TIMEOUTS {
            return Ok(None);
        }
        let output = self.tester.run(convention, tiling)?;
        let is_slow = |problem| output.has_hung() || matches!(problem, Problem::OpensWindow);
        if !output.has_succeeded() && assess(&output, (*tiling).into()).is_err_and(is_slow) {
            self.timeouts.fetch_add(1, Ordering::Relaxed);
        }
        Ok(Some(output))
    }

    fn verdict(&self, convention: &Convention, tiling: &Tiling) -> Result<Option<Verdict>, Error> {
        let output = self.output(convention, tiling)?;
        Ok(output.and_then(|output| assess(&output, convention.expected(tiling)).ok()))
    }

    /// Screens `layout`. Returns it with the stop input added, if the program needs that to end.
    fn screen(&self, layout: InputLayout) -> Result<(InputLayout, Screening), Error> {
        let [board, _] = screening_boards();
        let finishes = |layout: &InputLayout| -> Result<bool, Error> {
            let output = self.output(&layout.convention(self.systems[0]), &board)?;
            Ok(output.is_some_and(|output| output.has_finished()))
        };
        let layout = match layout.with_stop_input() {
            Some(longer) if !finishes(&layout)? && finishes(&longer)? => longer,
            _ => layout,
        };
        let screening = self.screen_as_it_is(layout.convention(self.systems[0]), layout.gives_k)?;
        Ok((layout, screening))
    }

    fn screen_as_it_is(&self, convention: Convention, gives_k: bool) -> Result<Screening, Error> {
        let mut runs = Vec::new();
        for board in screening_boards() {
            runs.extend(
                self.output(&convention, &board)?.map(|output| Screened::new(output, board)),
            );
        }
        Ok(Screening { convention, gives_k, runs })
    }

    /// The first convention with `layout` in which the program gets every probe right.
    fn always_right(&self, layout: &InputLayout) -> Result<Option<Convention>, Error> {
        let [first, _] = screening_boards();
        let probes = evidence::probes();
        'systems: for &system in &self.systems {
            let convention = layout.convention(system);
            if !self.verdict(&convention, &first)?.is_some_and(|verdict| verdict.is_correct()) {
                continue;
            }
            self.tester.pass_quickly(&convention, &probes)?;
            for probe in &probes {
                if self.tester.test(&convention, probe)?.is_some() {
                    continue 'systems;
                }
            }
            return Ok(Some(convention));
        }
        Ok(None)
    }

    /// Compares the coordinate systems for `layout` on all the probes, and returns the best.
    fn weigh(&self, layout: &InputLayout) -> Result<(Convention, Ranking), Error> {
        let mut answers = Vec::new();
        for &system in &self.systems {
            let convention = layout.convention(system);
            let own = parallel::map(&evidence::probes(), |&asked| {
                self.verdict(&convention, &asked).map(|verdict| ProbeResult { asked, verdict })
            });
            answers.push(own.into_iter().collect::<Result<Vec<_>, _>>()?);
        }
        let mut ranking = Ranking::among(&answers);
        // The systems that were tried after the program began to hang had no chance to fit.
        if self.timeouts.load(Ordering::Relaxed) >= MAX_TIMEOUTS {
            ranking.certainty = Certainty::Guess;
        }
        Ok((layout.convention(self.systems[ranking.index]), ranking))
    }

    /// Finds how the board depends on the defect, by asking for one in each quadrant and then for
    /// the first again.
    fn response(&self, convention: &Convention) -> Result<Response, Error> {
        let defects = [Cell::new(1, 3), Cell::new(1, 4), Cell::new(6, 3), Cell::new(4, 6)];
        let tilings = defects.map(|defect| Tiling::clamped(3, defect));
        let labels_in = |output: Option<&Output>| -> Option<Vec<Label>> {
            Some(assess(output?, Expected::default()).ok()?.board.labels().to_vec())
        };
        let mut boards = Vec::new();
        for tiling in &tilings {
            boards.push(labels_in(self.output(convention, tiling)?.as_deref()));
        }
        // A random defect repeats once in 64 runs, so two more runs are made to be sure.
        for _ in 0..2 {
            if labels_in(self.fresh_output(convention, &tilings[0])?.as_ref()) != boards[0] {
                return Ok(Response::Random);
            }
        }
        let is_constant = boards.iter().all(|board| board.is_some() && *board == boards[0]);
        Ok(if is_constant { Response::Ignores } else { Response::Follows })
    }

    /// The convention that gives only the size, if the program then prints boards of that size.
    fn size_only(&self) -> Result<Option<Discovery>, Error> {
        for layout in InputLayout::all_with_size_only() {
            let (layout, screening) = self.screen(layout)?;
            if !screening.fits() {
                continue;
            }
            let convention = screening.convention;
            let mut has_tiled = false;
            for board in screening_boards() {
                // Three zeros on a 2×2 are also what a function prints that does nothing.
                let is_work = |verdict: Verdict| {
                    verdict.is_correct() && !(verdict.zero_is_tromino && board.k() == 1)
                };
                has_tiled |= self.verdict(&convention, &board)?.is_some_and(is_work);
            }
            // A function that does nothing at all ignores its defect too.
            if !has_tiled {
                continue;
            }
            if let Some(convention) = self.defect_that_it_reads(&layout)? {
                return Ok(Some(Discovery { convention, finding: Finding::UnusedDefect }));
            }
            let finding = match self.response(&convention)? {
                Response::Ignores => Finding::Known,
                Response::Follows | Response::Random => Finding::RandomDefect,
            };
            return Ok(Some(Discovery { convention, finding }));
        }
        Ok(None)
    }

    /// The convention in which a program reads a defect, if it does so though it also runs with
    /// `size_only`. That happens in C, since `scanf` fails quietly at the end of the input.
    fn defect_that_it_reads(&self, size_only: &InputLayout) -> Result<Option<Convention>, Error> {
        const GAP: usize = 1 << 15;
        /// A program that reads this many goes on to the end of any input, which proves nothing.
        const NUMBERS: usize = 6;
        let [board, _] = screening_boards();
        let job = self.tester.job(&size_only.convention(self.systems[0]), &board);
        for (layout, separators) in size_only.with_defect() {
            let mut input = job.input.split_whitespace().next().unwrap_or_default().to_owned();
            for separator in separators.into_iter().chain(iter::repeat("")).take(NUMBERS) {
                input += &format!("{separator}{}1", "\n".repeat(GAP));
            }
            let output = self.tester.run_once(&Job { input, ..job.clone() })?;
            if (2..NUMBERS).contains(&(output.input_taken as usize / GAP)) {
                return Ok(Some(layout.convention(self.systems[0])));
            }
        }
        Ok(None)
    }
}
