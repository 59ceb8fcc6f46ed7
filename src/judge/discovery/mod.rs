//! Works out how a program takes its input. A verdict is fair only if the input is known to have
//! been read as intended.
//!
//! A format counts as proved if the teacher has named it, if the program prints correct boards for
//! several defects in that format, or if a trace shows the size and the defect reaching the tiling
//! function. `layout` lists the formats to try, and `screening` rules out those that produce a
//! board of the wrong size.

mod layout;
mod screening;

use std::cell::{Cell as Counter, RefCell};
use std::collections::HashMap;
use std::iter;
use std::sync::Arc;

use layout::{CoordinateSystem, InputLayout};
use screening::{Screened, Screening, fixed_board, screening_boards};

use super::Verdict;
use super::assessment::{Problem, assess, is_right_from_zero};
use super::convention::{Convention, every_board};
use super::launch::{Error, Job, Output};
use super::testing::ProgramTester;
use super::text::Message;
use super::trace::{Calibration, LoggingCopy, NoTracer};
use crate::board::tiling::{Cell, Tiling};
use crate::check::{CheckedBoard, Expected};
use crate::text::notation::Base;

/// The search runs no more boards after this many have hung.
const MAX_TIMEOUTS: usize = 2;
/// A convention is proved if at most this many of the eight [`probes`] come out wrong in it.
const MAX_WRONG_PROBES: usize = 2;

/// What was found out about a program's input.
pub struct Discovery {
    /// The verdict on a program that cannot be asked for a board, because it ignores its input or
    /// because no convention could be proved.
    pub verdict: Option<Verdict>,
    /// The proved convention or, if there is none, the convention that the program handled best.
    pub convention: Convention,
    /// Something about its input that a reader of the report would not expect.
    pub note: Option<Message>,
}

/// What a program did with input that it may have misread. This does not count towards a verdict.
#[derive(Debug)]
pub struct Attempt {
    /// The standard input that the program was given, or else its arguments.
    pub input: String,
    pub outcome: Result<CheckedBoard, Problem>,
}

impl Discovery {
    fn arriving(convention: Convention, note: Option<Message>) -> Self {
        Self { verdict: None, convention, note }
    }

    fn of_fixed_board(screenings: &[Screening]) -> Option<Self> {
        let (witness, board) = fixed_board(screenings)?;
        let verdict = Some(Verdict::IgnoresInput(Box::new(board)));
        Some(Self { verdict, convention: witness.convention.clone(), note: None })
    }
}

/// Accepts the `convention` that the user has given, unless the program prints a fixed board.
pub fn confirm(tester: &ProgramTester, convention: &Convention) -> Result<Discovery, Error> {
    let screening = Prober::new(tester, None, None).screen(convention.clone())?;
    Ok(Discovery::of_fixed_board(screening.as_slice())
        .unwrap_or_else(|| Discovery::arriving(convention.clone(), None)))
}

/// Searches for a convention that can be proved. If `base` is given, only conventions with that
/// base are tried. The program's logging `copy` supplies the traces.
pub fn search(
    tester: &ProgramTester,
    copy: Option<&LoggingCopy>,
    base: Option<Base>,
) -> Result<Discovery, Error> {
    let prober = Prober::new(tester, copy, base);
    let mut screenings: Vec<Screening> = Vec::new();
    for layout in InputLayout::all_with_defect() {
        let reads_nothing = screenings.first().is_some_and(|run| run.large.output.input_taken == 0);
        if layout.is_on_stdin() && reads_nothing {
            continue;
        }
        let layout = prober.with_stop_input_if(layout, |run| run.printed.is_some())?;
        let Some(screening) = prober.screen(prober.usual_convention(&layout))? else { break };
        let is_new = !screenings.iter().any(|earlier| earlier.is_like(&screening));
        if let Some(convention) = prober.proved_convention(&layout, &screening, is_new)? {
            let note = convention.has_column_first().then_some(Message::ReadsColumnFirst);
            return Ok(Discovery::arriving(convention, note));
        }
        screenings.push(screening);
    }
    let mut note = None;
    if let Some(layout) = prober.layout_of_size_only()? {
        let convention = prober.usual_convention(&layout);
        if !prober.reads_a_defect(&layout)? {
            let note = (!prober.is_repeatable(&convention)?).then_some(Message::PicksRandomDefect);
            return Ok(Discovery::arriving(convention, note));
        }
        note = Some(Message::IgnoresDefectItReads);
    }
    let Some(fixed) = Discovery::of_fixed_board(&screenings) else {
        return Ok(prober.unknown(&screenings, note));
    };
    let convention = prober.convention_that_calls(&screenings)?.unwrap_or(fixed.convention);
    Ok(Discovery { convention, ..fixed })
}

/// Returns the 4×4 boards whose defect is next to a corner. Reading any of them in the wrong
/// coordinate system gives a different board. The first defect is in range whether a program counts
/// from 0 or 1, so that few programs are ever given a defect that is out of range.
fn probes() -> [Tiling; 8] {
    let defects = [(1, 3), (3, 1), (2, 3), (3, 2), (0, 1), (0, 2), (1, 0), (2, 0)];
    defects.map(|(row, col)| Tiling::clamped(2, Cell::new(row, col)))
}

/// Returns the two boards that are traced into the function. The first distinguishes the coordinate
/// systems, and the second shows that `main` does not always pass the same board.
fn traced_boards() -> [Tiling; 2] {
    [Tiling::clamped(3, Cell::new(2, 5)), Tiling::clamped(2, Cell::new(1, 3))]
}

/// Runs a program on a few boards, and remembers what it printed for each input.
struct Prober<'a> {
    tester: &'a ProgramTester<'a>,
    copy: Option<&'a LoggingCopy>,
    systems: Vec<CoordinateSystem>,
    outputs: RefCell<HashMap<Job, Arc<Output>>>,
    timeouts: Counter<usize>,
}

impl<'a> Prober<'a> {
    fn new(
        tester: &'a ProgramTester<'a>,
        copy: Option<&'a LoggingCopy>,
        base: Option<Base>,
    ) -> Self {
        let systems = CoordinateSystem::all(base);
        Self { tester, copy, systems, outputs: RefCell::default(), timeouts: Counter::new(0) }
    }

    fn usual_convention(&self, layout: &InputLayout) -> Convention {
        layout.convention(self.systems[0])
    }

    /// Returns the program's output for `tiling`, or `None` if it has hung too often to run again.
    fn output(
        &self,
        convention: &Convention,
        tiling: &Tiling,
    ) -> Result<Option<Arc<Output>>, Error> {
        let job = self.tester.job(convention, tiling);
        let known = self.outputs.borrow().get(&job).cloned();
        if known.is_some() || self.timeouts.get() >= MAX_TIMEOUTS {
            return Ok(known);
        }
        let output = Arc::new(self.tester.run(convention, tiling)?);
        let is_slow = |problem| output.has_hung() || matches!(problem, Problem::OpensWindow);
        if !output.has_succeeded() && assess(&output, (*tiling).into()).is_err_and(is_slow) {
            self.timeouts.set(self.timeouts.get() + 1);
        }
        self.outputs.borrow_mut().insert(job, Arc::clone(&output));
        Ok(Some(output))
    }

    fn screen_one(
        &self,
        convention: &Convention,
        board: Tiling,
    ) -> Result<Option<Screened>, Error> {
        Ok(self.output(convention, &board)?.map(|output| Screened::new(output, board)))
    }

    /// Runs the screening boards in `convention`. Returns `None` if the program has hung too often.
    fn screen(&self, convention: Convention) -> Result<Option<Screening>, Error> {
        let [large, small] = screening_boards();
        let Some(large) = self.screen_one(&convention, large)? else { return Ok(None) };
        let small =
            if large.printed.is_some() { self.screen_one(&convention, small)? } else { None };
        Ok(Some(Screening { convention, large, small }))
    }

    /// Adds the stop input to `layout` if the program needs it in order to exit with a run for
    /// which `is_complete` holds.
    fn with_stop_input_if(
        &self,
        layout: InputLayout,
        is_complete: fn(&Screened) -> bool,
    ) -> Result<InputLayout, Error> {
        let [board, _] = screening_boards();
        let ends_well = |layout: &InputLayout| -> Result<bool, Error> {
            let run = self.screen_one(&self.usual_convention(layout), board)?;
            Ok(run.is_some_and(|run| run.output.has_finished() && is_complete(&run)))
        };
        Ok(match layout.with_stop_input() {
            Some(longer) if !ends_well(&layout)? && ends_well(&longer)? => longer,
            _ => layout,
        })
    }

    /// Returns the convention with `layout` that printed boards or traces prove. Without a trace, a
    /// faulty program's boards are examined only if `is_new`, which means that no earlier layout
    /// gave the same `screening` output.
    fn proved_convention(
        &self,
        layout: &InputLayout,
        screening: &Screening,
        is_new: bool,
    ) -> Result<Option<Convention>, Error> {
        let conventions: Vec<_> =
            self.systems.iter().map(|&system| layout.convention(system)).collect();
        for convention in conventions.iter().filter(|_| screening.fits()) {
            if self.gets_right(convention, &probes(), 0)? {
                return Ok(Some(convention.clone()));
            }
        }
        let traced = self.traced_convention(&conventions, layout, screening)?;
        let has_no_board = screening.large.printed.is_none() && !screening.large.has_misread;
        let may_be_faulty = traced.is_some() || (is_new && (screening.fits() || has_no_board));
        if !(may_be_faulty && self.is_repeatable(&screening.convention)?) {
            return Ok(traced);
        }
        let Some(printed) = self.printed_convention(&conventions, traced.as_ref())? else {
            return Ok(traced);
        };
        // The traced and the printed convention differ if `main` prints the array transposed or
        // flipped, or if a bug in the function does that even to a 2×2 board. In the second case
        // the trace is right.
        let smallest = Tiling::clamped(1, Cell::new(0, 1));
        let is_right = |call: Calibration| call.trace.tiling == smallest && call.trace.is_right;
        Ok(match traced.filter(|traced| *traced != printed) {
            Some(traced) if !self.first_call(&traced, smallest)?.is_some_and(is_right) => {
                Some(traced)
            }
            _ => Some(printed),
        })
    }

    /// Returns the first of `conventions` in which a faulty program still gets every 2×2 board
    /// right, or else most of the probes.
    fn printed_convention(
        &self,
        conventions: &[Convention],
        traced: Option<&Convention>,
    ) -> Result<Option<Convention>, Error> {
        for convention in conventions {
            if self.gets_right(convention, &every_board(1), 0)?
                && (traced == Some(convention) || !self.tiles_another_board(convention)?)
            {
                return Ok(Some(convention.clone()));
            }
        }
        for convention in conventions.iter().filter(|_| traced.is_none()) {
            if self.gets_right(convention, &probes(), MAX_WRONG_PROBES)? {
                return Ok(Some(convention.clone()));
            }
        }
        Ok(None)
    }

    /// Whether the program gets `tilings` right, with at most `may_fail` exceptions.
    fn gets_right(
        &self,
        convention: &Convention,
        tilings: &[Tiling],
        may_fail: usize,
    ) -> Result<bool, Error> {
        let mut failed = 0;
        for (index, tiling) in tilings.iter().enumerate() {
            let expected = convention.expected(tiling);
            let is_right = |board: CheckedBoard| {
                board.is_correct() || (tiling.k() > 1 && is_right_from_zero(&board, expected))
            };
            let prints_it = |output: Arc<Output>| assess(&output, expected).is_ok_and(is_right);
            let has_passed = self.tester.has_passed(convention, tiling)
                || self.output(convention, tiling)?.is_some_and(prints_it);
            failed += usize::from(!has_passed);
            if failed > may_fail {
                return Ok(false);
            } else if has_passed && index == 0 {
                self.tester.pass_quickly(convention, tilings)?;
            }
        }
        Ok(true)
    }

    /// Whether any probe gives a valid tiling of a different board. If so, the program may be
    /// correct, in a convention that agrees with `convention` only on 2×2 boards.
    fn tiles_another_board(&self, convention: &Convention) -> Result<bool, Error> {
        for probe in probes() {
            let Some(output) = self.output(convention, &probe)? else { continue };
            let is_right =
                |expected| assess(&output, expected).is_ok_and(|board| board.is_correct());
            if is_right(Expected::default()) && !is_right(probe.into()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether one input gives the same board each time. A random defect may repeat by chance, so
    /// the program is run twice more.
    fn is_repeatable(&self, convention: &Convention) -> Result<bool, Error> {
        let [board, _] = screening_boards();
        let labels_in = |output: &Output| {
            Some(assess(output, Expected::default()).ok()?.board.labels().to_vec())
        };
        let Some(first) = self.output(convention, &board)? else { return Ok(false) };
        for _ in 0..2 {
            if labels_in(&self.tester.run(convention, &board)?) != labels_in(&first) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Asks `main` for a board, and traces its call of the function. Returns `None` if there is no
    /// call whose arguments describe a board.
    fn first_call(
        &self,
        convention: &Convention,
        asked: Tiling,
    ) -> Result<Option<Calibration>, Error> {
        let Some(copy) = self.copy else { return Ok(None) };
        Ok(NoTracer::split(copy.calibrate(self.tester.runner, convention, asked, false))?.ok())
    }

    /// Returns the one of `conventions` in which `main` passes the requested board to the function.
    fn traced_convention(
        &self,
        conventions: &[Convention],
        layout: &InputLayout,
        screening: &Screening,
    ) -> Result<Option<Convention>, Error> {
        let [first, second] = traced_boards();
        let run = &screening.large;
        if run.has_misread || screening.ignores_size() {
            return Ok(None);
        }
        let Some(call) = self.first_call(&screening.convention, first)? else { return Ok(None) };
        // If the function is correct, the whole program may be too: it may use a coordinate system
        // that we do not know, or be waiting for more input.
        let may_be_right = call.trace.is_right && (run.is_tiling || run.output.had_to_be_stopped());
        // If the parameters' roles are in doubt, k may have been taken for the side.
        let has_size = run.has_right_size() || (layout.gives_k && !call.takes_k());
        if may_be_right || !(call.is_sure() || (has_size && !run.is_tiling)) {
            return Ok(None);
        }
        let given = self.tester.job(&screening.convention, &first);
        let means_it =
            |convention: &&Convention| self.tester.job(convention, &call.trace.tiling) == given;
        let Some(convention) = conventions.iter().find(means_it) else { return Ok(None) };
        let arrives = |asked: Tiling| -> Result<bool, Error> {
            let is_as_asked = |call: Calibration| {
                call.trace.tiling == asked
                    || (!convention.gives_defect && call.trace.tiling.k() == asked.k())
            };
            Ok(self.first_call(convention, asked)?.is_some_and(is_as_asked))
        };
        // Repeat the first board, since a random defect could match two boards by chance.
        let follows = arrives(second)? && arrives(call.trace.tiling)?;
        Ok(follows.then(|| convention.clone()))
    }

    /// Returns the first of the most common conventions in which `main` passes a valid board to the
    /// function. A program that always prints one size may still pass on the size that it reads.
    fn convention_that_calls(&self, screenings: &[Screening]) -> Result<Option<Convention>, Error> {
        const COUNT: usize = 6;
        let [board, _] = traced_boards();
        for Screening { convention, .. } in screenings.iter().take(COUNT) {
            if self.first_call(convention, board)?.is_some_and(|call| call.is_sure()) {
                return Ok(Some(convention.clone()));
            }
        }
        Ok(None)
    }

    /// Returns a layout that gives only the size, if with it the program tiles a board of that size
    /// or passes that size to its function.
    fn layout_of_size_only(&self) -> Result<Option<InputLayout>, Error> {
        for layout in InputLayout::all_with_size_only() {
            // The stop input may only help the program to exit. If the program needed it to print a
            // board, it would be reading the extra numbers as the defect.
            let layout = self.with_stop_input_if(layout, |_| true)?;
            let convention = self.usual_convention(&layout);
            let Some(screening) = self.screen(convention.clone())? else { break };
            if (screening.fits() && screening.runs().any(|run| run.is_tiling))
                || self.traced_convention(&[convention], &layout, &screening)?.is_some()
            {
                return Ok(Some(layout));
            }
        }
        Ok(None)
    }

    /// Whether a program tries to read a defect, although it also runs with `size_only`. This
    /// happens in C, where `scanf` fails silently at the end of the input.
    fn reads_a_defect(&self, size_only: &InputLayout) -> Result<bool, Error> {
        /// The bytes between two numbers in the input. This is more than a program's input buffer
        /// holds, so the input offset shows how many numbers were read.
        const GAP: usize = 1 << 15;
        /// A program that reads this many numbers would read any input to its end: that proves
        /// nothing.
        const NUMBERS: usize = 6;
        let [board, _] = screening_boards();
        let job = self.tester.job(&self.usual_convention(size_only), &board);
        let size = job.input.split_whitespace().next().unwrap_or_default();
        let has_board =
            |output: &Output| assess(output, Expected { defect: None, ..board.into() }).is_ok();
        let alone = self.output(&self.usual_convention(size_only), &board)?;
        let prints_alone = alone.is_some_and(|output| has_board(&output));
        let ways = [["", ""], ["", ","], [",", ","]];
        for separators in ways.into_iter().filter(|_| size_only.is_on_stdin()) {
            let mut input = size.to_owned();
            for separator in separators.into_iter().chain(iter::repeat("")).take(NUMBERS) {
                input += &format!("{separator}{}1", "\n".repeat(GAP));
            }
            let output = self.tester.run_once(&Job { input, ..job.unbuffered() })?;
            // With `scanf("%d", row)`, which lacks its `&`, a program crashes on reading a defect.
            let has_crashed = prints_alone && !output.has_finished() && !has_board(&output);
            if has_crashed || (2..NUMBERS).contains(&(output.input_taken as usize / GAP)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Builds the result for unknown input, from the first screening that the program handled best.
    fn unknown(&self, screenings: &[Screening], note: Option<Message>) -> Discovery {
        let faults = |screening: &&Screening| (!screening.fits(), screening.large.has_misread);
        let best = screenings.iter().min_by_key(faults).expect("the first layout is always tried");
        let Screened { output, asked, .. } = &best.large;
        let outcome = assess(output, Expected::default())
            .map_err(|problem| problem.with_names_of(self.tester.program));
        let input = best.convention.input_for(&self.tester.program.by_hand, asked);
        let verdict = Some(Verdict::InputUnknown(Box::new(Attempt { input, outcome })));
        Discovery { verdict, convention: best.convention.clone(), note }
    }
}
