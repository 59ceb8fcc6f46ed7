//! Proves that lines are wrong by finding changes to them that fix the program.
//!
//! A wrong write may be due to its own line, to a test that let it run, or to a value that it was
//! given, and a log cannot tell which. So one copy of the program is built in which small edits can
//! be switched on at run time. If no single change makes the function right, the change that brings
//! its run closest to the textbook's is kept, and the search goes on from there. The final changes
//! are applied to the pupil's own source, which must build and pass like any other program.

use std::cell::Cell;
use std::cmp::Reverse;

use itertools::iproduct;

use super::edit::{Edit, MendedLine, edited_files};
use super::harm::HarmKind;
use super::log::{MAX_ACTIVE_EDITS, Plan, SiteKind};
use super::tracer::Trial;
use super::{Survey, Trace, Tracer};
use crate::board::tiling::Tiling;
use crate::judge::build::ProgramBuilder;
use crate::judge::homework::Project;
use crate::judge::launch::{Error, Runner};
use crate::replay::SourceLine;

/// A repair has at most this many changes. A swap of two expressions is one change of two edits.
const MAX_CHANGES: usize = MAX_ACTIVE_EDITS / 2;
/// A repair must be tested on at least this many boards (all the 4×4s), or it may pass by chance.
const MIN_BOARDS: usize = 16;
/// At most this many repairs are built and judged. More would fail for the same reason, such as a
/// second mistake in the printing.
const MAX_BUILDS: usize = 3;
/// The `SHORTLIST` changes that help most on one board are compared on about `BOARDS_FOR_SHORTLIST`
/// other boards.
const SHORTLIST: usize = 12;
const BOARDS_FOR_SHORTLIST: usize = 12;
/// The search starts from about this many wrong boards.
const STARTING_BOARDS: usize = 5;
/// The search looks for a further change after each of this many best changes.
const BRANCHES: usize = 3;
/// The search adds no second or third change after this many runs, so that a program which cannot
/// be repaired does not delay the judging of a class.
const MAX_TRIALS: usize = 2000;

/// Says whether a changed source builds and gets every board right.
pub type SourceTest<'a> = &'a dyn Fn(&Project) -> Result<bool, Error>;

/// The indices of the edits that are made together: one, or the two of a swap.
type Change = Vec<usize>;
/// The lines that were changed to make a program right.
type Repair = Vec<MendedLine>;

/// Searches for changes that fix the program that `survey` found wrong. Returns the changed lines,
/// or an empty list if no repair is found.
pub fn find_repair(
    tracer: &Tracer,
    survey: &Survey,
    builder: &ProgramBuilder,
    is_right: SourceTest,
) -> Result<Vec<MendedLine>, Error> {
    let failures = survey.telling_failures();
    let Some(failing) = failures.first().filter(|_| survey.boards.len() >= MIN_BOARDS) else {
        return Ok(Vec::new());
    };
    let suspects = lines_to_change(failing, tracer);
    // The copy has room for only so many edits, so the likeliest lines come first.
    let mut lines = suspects.in_order().concat();
    lines.extend(survey.lines_of_harms());
    let Some((editable, edits)) = tracer.with_edits(builder, &lines)? else {
        return Ok(Vec::new());
    };
    let mut search = Search {
        tracer: &editable,
        runner: &builder.runner,
        plan: &failing.plan,
        edits: &edits,
        boards: &survey.boards,
        is_right,
        kept: Vec::new(),
        trials: Cell::new(0),
        builds: 0,
    };
    let mut repair = search.run(failing.tiling, &suspects)?;
    // Two mistakes may hide each other on one board, so that mending either seems not to help.
    for other in failures.iter().step_by((failures.len() / STARTING_BOARDS) | 1).skip(1) {
        if repair.is_none() && search.may_go_on() {
            let likeliest = lines_to_change(other, tracer).likeliest;
            repair = search.run(other.tiling, &Suspects { likeliest, ..Suspects::default() })?;
        }
    }
    Ok(repair.unwrap_or_default())
}

/// The lines to search for a change, in groups.
#[derive(Default)]
struct Suspects {
    likeliest: Vec<SourceLine>,
    tests: Vec<SourceLine>,
    /// The lines that write to the board or make a call.
    effects: Vec<SourceLine>,
}

impl Suspects {
    /// The groups, in the order in which they are searched.
    fn in_order(&self) -> [&[SourceLine]; 3] {
        [&self.likeliest, &self.tests, &self.effects]
    }
}

/// Returns the lines whose change may fix the first thing that goes wrong in `trace`.
fn lines_to_change(trace: &Trace, tracer: &Tracer) -> Suspects {
    let plan = &trace.plan;
    let lines_of = |are_tests: bool| -> Vec<_> {
        let sites = plan.sites.iter();
        let wanted = sites.filter(|site| matches!(site.kind, SiteKind::Test { .. }) == are_tests);
        wanted.map(|site| site.line).collect()
    };
    let [tests, effects] = [true, false].map(lines_of);
    // The other lines work out the values that the writes and the calls use.
    let values = plan.lines().filter(|line| !tests.contains(line) && !effects.contains(line));
    let mut likeliest: Vec<_> = values.collect();
    // Of two changes that are equally good, the one nearer to the harm is shown.
    likeliest.reverse();
    let Some(harm) = trace.harms.first().filter(|_| tracer.doubt().is_none()) else {
        return Suspects { likeliest, tests, effects };
    };
    let line = trace.line_of(harm.event);
    likeliest.insert(0, line);
    likeliest.extend(tests.iter().filter(|&&test| test <= line).max());
    // Of two writes to one cell, or two calls on one quadrant, either may be the wrong one.
    let events = || trace.log.own_events(trace.log.events[harm.event].call);
    let place_at = |event| trace.log.write_at(event).map(|write| write.place);
    let is_twin =
        |&event: &usize| place_at(event).is_some_and(|place| Some(place) == place_at(harm.event));
    likeliest.extend(events().filter(is_twin).map(|event| trace.line_of(event)));
    let is_related = |&event: &usize| match harm.kind {
        HarmKind::WrongOrigin { .. } => true,
        HarmKind::WrongSide { .. } | HarmKind::WrongHole { .. } => false,
        _ => place_at(event).is_some(),
    };
    let related = events().filter(is_related).map(|event| trace.line_of(event));
    let in_helpers = effects.iter().copied().filter(|line| !plan.functions[0].contains(line));
    let rest = if plan.reads_board { effects.clone() } else { related.chain(in_helpers).collect() };
    Suspects { likeliest, tests, effects: rest }
}

/// How the function did on one board, with some changes made.
#[derive(Clone, Copy, Default)]
struct Outcome {
    is_right: bool,
    likeness: usize,
}

/// The state of the search for one repair.
struct Search<'a> {
    /// The tracer for the copy that has the `edits` built in.
    tracer: &'a Tracer,
    runner: &'a Runner,
    plan: &'a Plan,
    edits: &'a [Edit],
    /// The boards that the function must get right before a repair is built.
    boards: &'a [Tiling],
    is_right: SourceTest<'a>,
    /// The changes that have helped so far. Every run is made with these.
    kept: Vec<Change>,
    /// How many runs and builds have been made.
    trials: Cell<usize>,
    builds: usize,
}

impl Search<'_> {
    /// Looks for a change in `lines` that fixes the `failing` board and completes a repair. If
    /// there is none, continues the search from each of the changes that help most.
    fn run(&mut self, failing: Tiling, lines: &Suspects) -> Result<Option<Repair>, Error> {
        let before = self.outcomes(&[Vec::new()], &[failing])?[0].likeness;
        let mut helpful = Vec::new();
        for changes in self.changes_in(lines) {
            // Only the search for a first change is worth extending to every group of lines.
            let has_enough = !helpful.is_empty() && !self.is_last_round();
            if !self.kept.is_empty()
                && (has_enough || self.trials.get() + changes.len() > MAX_TRIALS)
            {
                break;
            }
            let outcomes = self.outcomes(&changes, &[failing])?;
            let mut tried: Vec<_> = changes.into_iter().zip(outcomes).collect();
            // A change can give a right board with a wrong hole, or add a term that cancels a wrong
            // value from another line. Both are poor advice, so such changes come last.
            let adds_term =
                |change: &Change| change.iter().any(|&edit| self.edits[edit].adds_term());
            tried.sort_by_key(|(change, outcome)| (Reverse(outcome.likeness), adds_term(change)));
            let mending = tried.iter().filter(|(_, outcome)| outcome.is_right);
            if let Some(repair) =
                self.complete(mending.map(|(change, _)| change.clone()).collect())?
            {
                return Ok(Some(repair));
            }
            helpful.extend(tried.into_iter().filter(|(_, outcome)| outcome.likeness > before));
        }
        if self.is_last_round() || self.builds > 0 {
            return Ok(None);
        }
        helpful.sort_by_key(|(_, outcome)| Reverse(outcome.likeness));
        let shortlist = helpful.into_iter().take(SHORTLIST).map(|(change, _)| change);
        for change in self.most_helpful(shortlist.collect(), failing)? {
            let repair = self.run_after(change)?;
            if repair.is_some() || !self.may_go_on() {
                return Ok(repair);
            }
        }
        Ok(None)
    }

    /// Searches for the next change, with `change` applied to every run.
    fn run_after(&mut self, change: Change) -> Result<Option<Repair>, Error> {
        self.kept.push(change);
        let trials = Vec::from_iter(
            self.failing_board(&self.kept.concat())?
                .map(|board| Trial::edited(board, self.kept.concat())),
        );
        let trace = self.tracer.run_trials(self.runner, &trials, Trace::inspected)?.pop().flatten();
        let repair = match trace {
            Some(trace) => self.run(trace.tiling, &lines_to_change(&trace, self.tracer))?,
            None => None,
        };
        self.kept.pop();
        Ok(repair)
    }

    /// Whether the search should continue. It stops when its runs are used up, or once a change has
    /// fixed the function, since further changes cannot then help.
    fn may_go_on(&self) -> bool {
        self.builds == 0 && self.trials.get() < MAX_TRIALS
    }

    fn is_last_round(&self) -> bool {
        self.kept.len() + 1 == MAX_CHANGES
    }

    /// Returns the candidate changes for each group of `lines`, leaving out those that an earlier
    /// group has, and those that conflict with the kept changes.
    fn changes_in(&self, lines: &Suspects) -> [Vec<Change>; 3] {
        let kept = self.kept.concat();
        [0, 1, 2].map(|group| {
            let is_wanted = |&index: &usize| {
                let edit = &self.edits[index];
                (lines.in_order().iter())
                    .position(|lines| lines.contains(&edit.line) || edit.removes_assignment())
                    == Some(group)
                    && kept.iter().all(|&other| edit.goes_with(&self.edits[other]))
            };
            let singles: Vec<_> = (0..self.edits.len()).filter(is_wanted).collect();
            let pairs = iproduct!(&singles, &singles).map(|(&one, &other)| [one, other]);
            let swaps =
                pairs.filter(|&[one, other]| self.edits[one].swaps_with(&self.edits[other]));
            singles.iter().map(|&edit| vec![edit]).chain(swaps.map(Vec::from)).collect()
        })
    }

    /// Runs each of `changes` on each of `boards`, with the kept changes applied too.
    fn outcomes(&self, changes: &[Change], boards: &[Tiling]) -> Result<Vec<Outcome>, Error> {
        let trials_of = |change: &Change| {
            let edits = [self.kept.concat(), change.clone()].concat();
            boards.iter().map(move |&board| Trial::edited(board, edits.clone()))
        };
        self.outcomes_of(&changes.iter().flat_map(trials_of).collect::<Vec<_>>())
    }

    fn outcomes_of(&self, trials: &[Trial]) -> Result<Vec<Outcome>, Error> {
        self.trials.set(self.trials.get() + trials.len());
        // A write off the board may pass here, and still be undefined behaviour in C.
        let outcome_of = |trace: Trace| Outcome {
            is_right: trace.is_right
                && trace.log.writes().all(|write| trace.cell_written(write).is_some()),
            likeness: trace.likeness(),
        };
        let outcomes = self.tracer.run_trials(self.runner, trials, outcome_of)?;
        Ok(outcomes.into_iter().map(Option::unwrap_or_default).collect())
    }

    /// Returns the last board that fails with only `edits` applied. It is the largest, and so
    /// reveals the most.
    fn failing_board(&self, edits: &[usize]) -> Result<Option<Tiling>, Error> {
        let trials = self.boards.iter().map(|&board| Trial::edited(board, edits.to_vec()));
        let outcomes = self.outcomes_of(&trials.collect::<Vec<_>>())?;
        Ok(outcomes.iter().rposition(|outcome| !outcome.is_right).map(|index| self.boards[index]))
    }

    /// Returns the repair from the first of `changes` that, with the kept changes, fixes the
    /// program. A board on which one change fails is used to rule out the others, which is quicker
    /// than trying each change on all the boards.
    fn complete(&mut self, mut changes: Vec<Change>) -> Result<Option<Repair>, Error> {
        while !changes.is_empty() && self.builds < MAX_BUILDS {
            let all = [self.kept.clone(), vec![changes.remove(0)]].concat();
            if let Some(board) = self.failing_board(&all.concat())? {
                let mut outcomes = self.outcomes(&changes, &[board])?.into_iter();
                changes.retain(|_| outcomes.next().is_some_and(|outcome| outcome.is_right));
                continue;
            }
            self.builds += 1;
            let needed = self.without_needless(all)?.concat();
            let edits: Vec<_> = needed.into_iter().map(|index| &self.edits[index]).collect();
            if (self.is_right)(&Project::of_files(edited_files(&self.plan.files, &edits)))? {
                return Ok(Some(MendedLine::all(&self.plan.files, &edits)));
            }
        }
        Ok(None)
    }

    /// Removes from `changes` each earlier change that the last has made unnecessary.
    fn without_needless(&self, mut changes: Vec<Change>) -> Result<Vec<Change>, Error> {
        for index in (0..changes.len() - 1).rev() {
            let change = changes.remove(index);
            if self.failing_board(&changes.concat())?.is_some() {
                changes.insert(index, change);
            }
        }
        Ok(changes)
    }

    /// Returns the few `changes` that help most on `failing` and some other boards, best first.
    fn most_helpful(&self, changes: Vec<Change>, failing: Tiling) -> Result<Vec<Change>, Error> {
        let others = self.boards.iter().filter(|board| board.k() == failing.k());
        // An odd stride spreads the defects over both rows and columns.
        let stride = (others.clone().count() / BOARDS_FOR_SHORTLIST) | 1;
        let boards: Vec<_> = others.copied().step_by(stride).chain([failing]).collect();
        let changes = [vec![Change::new()], changes].concat();
        let outcomes = self.outcomes(&changes, &boards)?;
        let total = |outcomes: &[Outcome]| outcomes.iter().map(|outcome| outcome.likeness).sum();
        let mut ranked: Vec<(usize, _)> =
            outcomes.chunks(boards.len()).map(total).zip(changes).collect();
        ranked.sort_by_key(|&(total, _)| Reverse(total));
        let better =
            ranked.into_iter().map(|(_, change)| change).take_while(|change| !change.is_empty());
        Ok(better.take(BRANCHES).collect())
    }
}
