//! Works out how a program takes its input, by trying the conventions that people use.
//!
//! A `layout` says where the numbers go, and a meaning what they are. `screening` finds the layouts
//! that give boards of the right size. If no meaning then makes every probe right, the program has a
//! mistake, and `evidence` must show which meaning it has. A mistake can make a wrong meaning fit a
//! few boards, so anything less than a clear lead is only a guess.

mod evidence;

use std::collections::HashMap;
use std::iter;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use evidence::{Answer, Certainty, Choice, Screened, Screening, screening_boards};

use super::assessment::assess;
use super::testing::Examiner;
use super::{Convention, Error};
use crate::board::tiling::{Cell, Tiling};
use crate::grade::check::{Expected, Verdict};
use crate::grade::convention::Channel;
use crate::grade::launch::{Job, Output, parallel};
use crate::grade::read::Label;
use crate::grade::template::InputTemplate;
use crate::text::notation::Base;

/// The search runs no more probes after this many have hung.
const MAX_TIMEOUTS: usize = 2;

pub struct Discovery {
    pub convention: Convention,
    pub finding: Finding,
}

pub enum Finding {
    /// The program was seen to follow the convention, or was told to.
    Known,
    /// It takes only the size, and gives different boards for the same one.
    RandomDefect,
    /// It reads a defect, but its board does not depend on that.
    UnusedDefect,
    /// With any conventions under which one mistake would explain all of its output.
    Guess(Vec<Convention>),
    /// It prints a board of one size whatever it is given. This is the verdict on that board.
    FixedBoard(Box<Verdict>),
}

impl Discovery {
    /// Where the output left a choice of conventions, takes the one that `is_confirmed` otherwise.
    pub fn settle(&mut self, is_confirmed: impl Fn(&Convention) -> bool) {
        let Finding::Guess(explained) = &self.finding else { return };
        if let Some(convention) = explained.iter().find(|own| is_confirmed(own)).cloned() {
            *self = Self { convention, finding: Finding::Known };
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

/// The best convention of one layout. A layout that the program reads only in part can have a clear one too.
struct Candidate {
    convention: Convention,
    choice: Choice,
    explained: Vec<Convention>,
    response: Response,
}

/// Sees whether a program that has been given its convention prints one board whatever it is told.
pub fn confirm(examiner: &Examiner, convention: &Convention) -> Result<Discovery, Error> {
    let prober = Prober::new(examiner, None);
    let screening = prober.screen_as_it_is(convention.clone(), false)?;
    Ok(fixed_board(&[screening])
        .unwrap_or(Discovery { convention: convention.clone(), finding: Finding::Known }))
}

/// Finds the convention that explains a program best, among those with `base` if that is given.
pub fn search(examiner: &Examiner, base: Option<Base>) -> Result<Discovery, Error> {
    let prober = Prober::new(examiner, base);
    let mut screenings = Vec::new();
    let mut layouts = Vec::new();
    let mut candidates: Vec<Candidate> = Vec::new();
    for layout in Layout::all_with_defect() {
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
                let (convention, choice) = prober.weigh(&layout)?;
                if choice.certainty == Certainty::Proved {
                    return Ok(Discovery { convention, finding: Finding::Known });
                }
                let convention_at = |&index: &usize| layout.convention(prober.meanings[index]);
                let explained = choice.explained.iter().map(convention_at).collect();
                candidates.push(Candidate { convention, choice, explained, response });
            }
        }
        screenings.push(screening);
        layouts.push(layout);
    }
    // Of equals the last is taken, so the most common must come last.
    let is_serious = |own: &Candidate| {
        own.response == Response::Follows || own.choice.certainty == Certainty::Clear
    };
    let best = candidates.into_iter().rev().filter(is_serious).max_by_key(|own| own.choice.total);
    if let Some(Candidate { convention, choice, explained, .. }) = best {
        let finding = if choice.certainty == Certainty::Clear {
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

/// The first conventions that the search tries, for whoever only needs a program to get going.
pub fn common_conventions() -> impl Iterator<Item = Convention> {
    const COUNT: usize = 6;
    Layout::all_with_defect()
        .into_iter()
        .take(COUNT)
        .map(|layout| layout.convention(Meaning::all(None)[0]))
}

/// Whether two layouts are one to the program, as spaces and line ends are to `scanf`.
fn is_alike(one: &Screening, other: &Screening) -> bool {
    one.runs
        .iter()
        .map(|run| &run.output.stdout)
        .eq(other.runs.iter().map(|run| &run.output.stdout))
}

/// The program's board, if it has printed all its boards in one size though it was asked for two.
fn fixed_board(screenings: &[Screening]) -> Option<Discovery> {
    let witness = screenings.iter().find(|screening| screening.ignores_size())?;
    let size = witness.sizes()[0];
    if screenings.iter().flat_map(Screening::sizes).any(|other| other != size) {
        return None;
    }
    let runs = screenings.iter().flat_map(|screening| &screening.runs);
    // A program that crashes on any real board may still print a tiny one for input that it misreads.
    if size.shorter_side() <= 2 && !screenings.iter().all(Screening::ignores_size) {
        return None;
    }
    let mut verdicts: Vec<_> =
        runs.filter_map(|run| assess(&run.output, Expected::default()).ok()).collect();
    let varies = verdicts.windows(2).any(|pair| pair[0].board.labels() != pair[1].board.labels());
    let shown = verdicts.iter().position(Verdict::is_correct).unwrap_or(0);
    let mut verdict = (!verdicts.is_empty()).then(|| verdicts.swap_remove(shown))?;
    // A board that changes with the input may be a part of a larger one, or of a smaller.
    if varies {
        verdict.withhold_diagnosis();
    }
    Some(Discovery {
        convention: witness.convention.clone(),
        finding: Finding::FixedBoard(Box::new(verdict)),
    })
}

/// Runs a program on probes, and remembers what it printed for each input.
struct Prober<'a> {
    examiner: &'a Examiner<'a>,
    meanings: Vec<Meaning>,
    outputs: Mutex<HashMap<Job, Arc<Output>>>,
    timeouts: AtomicUsize,
}

impl<'a> Prober<'a> {
    fn new(examiner: &'a Examiner<'a>, base: Option<Base>) -> Self {
        Self {
            examiner,
            meanings: Meaning::all(base),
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
        let job = self.examiner.job(convention, tiling);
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
        let output = self.examiner.run(convention, tiling)?;
        if output.has_hung() && assess(&output, (*tiling).into()).is_err() {
            self.timeouts.fetch_add(1, Ordering::Relaxed);
        }
        Ok(Some(output))
    }

    fn verdict(&self, convention: &Convention, tiling: &Tiling) -> Result<Option<Verdict>, Error> {
        let output = self.output(convention, tiling)?;
        Ok(output.and_then(|output| assess(&output, convention.expected(tiling)).ok()))
    }

    /// Tries `layout`, and gives it back with a farewell if that is what makes the program end.
    fn screen(&self, layout: Layout) -> Result<(Layout, Screening), Error> {
        let [board, _] = screening_boards();
        let finishes = |layout: &Layout| -> Result<bool, Error> {
            let output = self.output(&layout.convention(self.meanings[0]), &board)?;
            Ok(output.is_some_and(|output| output.has_finished()))
        };
        let layout = match layout.with_farewell() {
            Some(longer) if !finishes(&layout)? && finishes(&longer)? => longer,
            _ => layout,
        };
        let screening =
            self.screen_as_it_is(layout.convention(self.meanings[0]), layout.gives_k)?;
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

    /// The most common meaning of `layout` under which every probe is right.
    fn always_right(&self, layout: &Layout) -> Result<Option<Convention>, Error> {
        let [first, _] = screening_boards();
        let probes = evidence::probes();
        'meanings: for &meaning in &self.meanings {
            let convention = layout.convention(meaning);
            if !self.verdict(&convention, &first)?.is_some_and(|verdict| verdict.is_correct()) {
                continue;
            }
            self.examiner.pass_quickly(&convention, &probes)?;
            for probe in &probes {
                if self.examiner.examine(&convention, probe)?.is_some() {
                    continue 'meanings;
                }
            }
            return Ok(Some(convention));
        }
        Ok(None)
    }

    /// Compares the meanings of `layout` on all the probes.
    fn weigh(&self, layout: &Layout) -> Result<(Convention, Choice), Error> {
        let mut answers = Vec::new();
        for &meaning in &self.meanings {
            let convention = layout.convention(meaning);
            let own = parallel::map(&evidence::probes(), |&asked| {
                self.verdict(&convention, &asked).map(|verdict| Answer { asked, verdict })
            });
            answers.push(own.into_iter().collect::<Result<Vec<_>, _>>()?);
        }
        let mut choice = Choice::among(&answers);
        // The meanings that came after the program began to hang were given no chance.
        if self.timeouts.load(Ordering::Relaxed) >= MAX_TIMEOUTS {
            choice.certainty = Certainty::Guess;
        }
        Ok((layout.convention(self.meanings[choice.index]), choice))
    }

    /// Asks for a defect in each quadrant, and then for the first again.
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
        // A random defect falls on the same cell once in 64 times, and on it twice hardly ever.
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
        for layout in Layout::all_with_size_only() {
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

    /// The convention in which a program reads a defect, though it runs with `size_only`. C does
    /// that, since `scanf` fails quietly at the end of the input.
    ///
    /// The numbers after the size are set far apart, with blank lines. How much of the input was
    /// taken then shows how many of them were read, whatever the size of the program's buffer.
    fn defect_that_it_reads(&self, size_only: &Layout) -> Result<Option<Convention>, Error> {
        const GAP: usize = 1 << 15;
        /// A program that reads this many goes on to the end of any input, which proves nothing.
        const NUMBERS: usize = 6;
        let [board, _] = screening_boards();
        let job = self.examiner.job(&size_only.convention(self.meanings[0]), &board);
        for (layout, separators) in size_only.with_defect() {
            let mut input = job.input.split_whitespace().next().unwrap_or_default().to_owned();
            for separator in separators.into_iter().chain(iter::repeat("")).take(NUMBERS) {
                input += &format!("{separator}{}1", "\n".repeat(GAP));
            }
            let output = self.examiner.run_once(&Job { input, ..job.clone() })?;
            if (2..NUMBERS).contains(&(output.input_taken as usize / GAP)) {
                return Ok(Some(layout.convention(self.meanings[0])));
            }
        }
        Ok(None)
    }
}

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
/// What stops a program that goes on to another board until it is given the size 0, or waits for Enter.
const FINAL_ZEROS: &str = r"\n0 0 0";

/// Where the size and the two numbers go.
#[derive(Clone)]
pub struct Layout {
    text: String,
    /// Whether the size is given as k, and not as the side.
    pub gives_k: bool,
    channel: fn(InputTemplate) -> Channel,
}

/// What the two numbers of the defect mean.
#[derive(Clone, Copy)]
pub struct Meaning {
    placeholders: [&'static str; 2],
    base: Base,
}

impl Meaning {
    /// Those with `base` if that is given, the most common first.
    pub fn all(base: Option<Base>) -> Vec<Self> {
        let axes = [["{row}", "{col}"], ["{col}", "{row}"], ["{x}", "{y}"]];
        let in_each_base =
            |placeholders| [Base::Zero, Base::One].map(|base| Self { placeholders, base });
        let all = axes.into_iter().flat_map(in_each_base);
        all.filter(|meaning| base.is_none_or(|base| base == meaning.base)).collect()
    }
}

impl Layout {
    pub fn all_with_defect() -> Vec<Self> {
        Self::all(&STDIN_LAYOUTS, "S A B")
    }

    pub fn all_with_size_only() -> Vec<Self> {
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
        matches!(self.convention(Meaning::all(None)[0]).channel, Channel::Stdin(_))
    }

    /// The layouts on standard input that have a defect after this size, each with what stands
    /// before the two numbers of the defect.
    pub fn with_defect(&self) -> Vec<(Self, [&'static str; 2])> {
        let layouts = [("S A B", ["", ""]), (r"S\nA,B", ["", ","]), ("S,A,B", [",", ","])];
        let layouts =
            layouts.map(|(text, commas)| (Self { text: text.to_owned(), ..*self }, commas));
        if self.is_on_stdin() { layouts.into() } else { Vec::new() }
    }

    /// The same with a farewell after it, unless it is in the arguments.
    pub fn with_farewell(&self) -> Option<Self> {
        self.is_on_stdin().then(|| Self { text: self.text.clone() + FINAL_ZEROS, ..*self })
    }

    pub fn convention(&self, meaning: Meaning) -> Convention {
        let [a, b] = meaning.placeholders;
        let size = if self.gives_k { "{k}" } else { "{side}" };
        let text = self.text.replace('S', size).replace('A', a).replace('B', b);
        Convention {
            channel: (self.channel)(text.parse().expect("the layouts are templates")),
            base: meaning.base,
            gives_defect: self.text.contains('A'),
        }
    }
}
