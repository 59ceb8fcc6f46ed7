//! The protocol between us and the instrumented copy of a program. [`RunSettings`] tells the copy
//! what to do, the copy writes a [`Log`], and the [`Plan`] maps the log's numbers to the source.
//!
//! The log goes to standard error, mixed with the program's own output. A record is the byte 1, a
//! letter and, in most records, two numbers. The first number is usually the index of a site in the
//! [`Plan`]: a write, a call or a test in the source. A "test" is the condition of an `if`.
//!
//! | letter | record |
//! |---|---|
//! | `a` | the index and the value of an argument of the call that is about to begin |
//! | `e`, `l` | the function is entered, or left |
//! | `k` | a call is made at this site |
//! | `t` | a test comes out as 0 or 1; the values of its variables follow |
//! | `r`, `c`, `v` | the row, the column and the value of a write, in any order |
//! | `m` | the row and the column of the defect's mark: the only cell that differs at the start |
//! | `w` | the width of the array, or 0 if that is not known |
//! | `F`, `D`, `L`, `X` | the end: finished, too deep, too long, or crashed (with the error) |
//!
//! The program itself can write anything to standard error, so nothing in a log is trusted.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use itertools::Itertools;

use crate::judge::build::quoted_lines;
use crate::judge::homework::SourceFile;
use crate::judge::launch::{Ending, Error, Job, Output, Runner};
use crate::replay::SourceLine;
use crate::replay::program::MAX_DEPTH;
use crate::replay::recorded::{CallNode, CallTree};

/// Logged numbers are clamped to this, so that sums of them cannot overflow.
const MAX_NUMBER: i64 = 1 << 48;
/// Stands for the column of a write that crashed on its row, before the column was logged.
pub const UNKNOWN_COLUMN: i64 = -MAX_NUMBER - 1;
/// A trace stops after this many calls and writes. The textbook's function makes 9,556 at k = 6.
/// Tests have a separate limit of the same size, beyond which they are not logged.
pub const MAX_EVENTS: usize = 15_000;
/// The most edits that can be active in one run. To save time, a run with edits logs no tests.
pub const MAX_ACTIVE_EDITS: usize = 6;
/// A run stops after this many checks for an active edit, since an edit can make a loop endless.
const MAX_TRIES: i64 = 200_000;

/// A row and a column as a program computes them, which may be off the board.
pub type Place = [i64; 2];

/// The facts about the traced function that come from parsing its source.
#[derive(Debug)]
pub struct Plan {
    /// The function's name.
    pub name: String,
    /// The names of the parameters that are logged.
    pub parameters: Vec<String>,
    /// The lines of the function, and then those of each of its helpers.
    pub functions: Vec<RangeInclusive<SourceLine>>,
    /// The program as it was handed in.
    pub files: Vec<SourceFile>,
    /// The tests, calls and writes in the source. The log names them by their index here.
    pub sites: Vec<CodeSite>,
    /// Whether the function reads the board. If so, one wrong write can make a correct line write
    /// wrongly too.
    pub reads_board: bool,
    /// Whether the copy can find and move the defect's mark, the special value that `main` stores
    /// in the defect's cell. This needs `reads_board`, and a function that indexes the board itself
    /// rather than only through helpers.
    pub can_move_mark: bool,
}

/// A test, a call or a write in the source.
#[derive(Debug)]
pub struct CodeSite {
    pub line: SourceLine,
    pub kind: SiteKind,
}

/// What happens at a [`CodeSite`].
#[derive(Debug)]
pub enum SiteKind {
    /// The condition of an `if`, with the names of the integer variables that it reads.
    Test { variables: Vec<String> },
    /// A call of the function itself.
    Recursion,
    /// A call of another function of the program.
    Helper,
    /// An assignment to a cell of `array`.
    Write { array: String, is_in_helper: bool },
}

impl Plan {
    /// The first line of the function.
    pub fn first_line(&self) -> SourceLine {
        *self.functions[0].start()
    }

    /// The last line of the function.
    pub fn last_line(&self) -> SourceLine {
        *self.functions[0].end()
    }

    /// Every line of the function and its helpers.
    pub fn lines(&self) -> impl Iterator<Item = SourceLine> {
        self.functions.iter().flat_map(|lines| {
            let file = lines.start().file;
            (lines.start().number..=lines.end().number)
                .map(move |number| SourceLine { file, number })
        })
    }

    /// The name of the array that is written at `site`, if that is a write.
    pub fn array_at(&self, site: usize) -> Option<&str> {
        match &self.sites.get(site)?.kind {
            SiteKind::Write { array, .. } => Some(array),
            _ => None,
        }
    }
}

/// The copy's settings for one run, such as replacements for the arguments that `main` passes.
#[derive(Clone, Debug, Default)]
pub struct RunSettings {
    /// Whether each record is flushed at once, which is slow but survives a crash.
    pub is_eager: bool,
    /// The number of the board's first row and column.
    pub base: i64,
    /// If not 0, writes within a board of this side are logged but redirected to its first cell, so
    /// that the size of the program's array does not matter.
    pub diverted_side: i64,
    /// Unless this is 0, a board of this side is searched for the defect's mark before the function
    /// begins.
    pub scanned_side: i64,
    /// The cell to which the defect's mark is moved, once it has been found.
    pub new_mark: Option<Place>,
    /// The arguments that replace those of the outermost call.
    pub arguments: Vec<NewArgument>,
    /// The indices of the edits to switch on, if the copy was built with edits.
    pub edits: Vec<usize>,
}

/// A value that a parameter is given in the outermost call.
#[derive(Clone, Copy, Debug)]
pub struct NewArgument {
    pub parameter: usize,
    pub value: i64,
}

impl RunSettings {
    /// Runs `job` with these settings. If the end of the log was lost in a buffer, runs it again
    /// and flushes each record.
    pub fn run(&self, runner: &Runner, job: &Job) -> Result<Output, Error> {
        let output = runner.run_in_empty_folder(&self.added_to(job.clone()), None)?;
        // A run with edits is not repeated, since all that matters is whether it succeeds.
        if Log::is_whole(&output) || !self.edits.is_empty() {
            return Ok(output);
        }
        let eager = Self { is_eager: true, ..self.clone() };
        runner.run_in_empty_folder(&eager.added_to(job.clone()), None)
    }

    /// Adds these settings to `job`, as a list of integers in an environment variable. The files in
    /// `instrument/runtime` read them in the same order.
    pub fn added_to(&self, job: Job) -> Job {
        let settings = [
            self.is_eager.into(),
            MAX_DEPTH as i64,
            MAX_EVENTS as i64,
            MAX_TRIES,
            self.base,
            self.diverted_side,
            self.scanned_side,
            self.new_mark.is_some().into(),
        ];
        let arguments = self.arguments.iter().flat_map(|new| [new.parameter as i64, new.value]);
        let edits =
            (0..MAX_ACTIVE_EDITS).map(|slot| self.edits.get(slot).map_or(-1, |&edit| edit as i64));
        let numbers = settings.into_iter().chain(self.new_mark.unwrap_or_default());
        job.setting("TROMINO_TRACE", numbers.chain(edits).chain(arguments).join(" "))
    }
}

/// The record of everything that the function did in one run.
#[derive(Debug, Default)]
pub struct Log {
    /// The tree of calls. Each call refers to its events by a range of indices into `events`.
    pub calls: CallTree<CallDetails>,
    pub events: Vec<LogEvent>,
    pub tests: Vec<LoggedTest>,
    pub end: End,
    /// How many columns the array has, where that is known.
    pub width: Option<i64>,
    /// Where `main` has marked the defect, if the array was searched for that.
    pub mark: Option<Place>,
}

/// One call of the traced function.
pub type LoggedCall = CallNode<CallDetails>;

/// The logged data of a call, apart from its position in the call tree.
#[derive(Debug)]
pub struct CallDetails {
    /// The value of each logged parameter, if it is a whole number.
    pub values: Vec<Option<i64>>,
    /// The index of the call site.
    pub site: Option<usize>,
    /// The event indices of the call's own writes, not including those of nested calls.
    pub writes: Vec<usize>,
}

/// One thing that a call did.
#[derive(Clone, Copy, Debug)]
pub struct LogEvent {
    pub call: usize,
    pub kind: LogEventKind,
}

/// What happens in a [`LogEvent`].
#[derive(Clone, Copy, Debug)]
pub enum LogEventKind {
    Begin,
    /// The call evaluates the test with this index in the log's `tests`.
    Test(usize),
    Write(LoggedWrite),
    /// The call makes the nested call with this index, whose `Begin` is the next event.
    Call(usize),
    Return,
}

/// How the condition of an `if` came out.
#[derive(Debug)]
pub struct LoggedTest {
    pub site: usize,
    pub outcome: bool,
    /// The value of each of the site's variables, if it is a whole number.
    pub values: Vec<Option<i64>>,
}

/// An assignment to a cell of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoggedWrite {
    pub site: usize,
    /// If the write is in a helper, the site at which the function called that helper.
    pub via: Option<usize>,
    /// The row and the column, as the program's array counts them.
    pub place: Place,
    /// `None` if the program crashed in this write.
    pub value: Option<i64>,
}

/// How a log ends.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum End {
    #[default]
    Finished,
    TooDeep,
    TooLong,
    /// The program crashed, with this error message or exit status.
    Crashed(String),
    Hung,
}

/// The parts of a write that have been logged so far.
#[derive(Default)]
struct PartialWrite {
    row: Option<i64>,
    col: Option<i64>,
    value: Option<i64>,
}

impl Log {
    /// Whether the log in `output` has its end record. If not, more may have been lost in a buffer.
    pub fn is_whole(output: &Output) -> bool {
        output.stderr.windows(2).rev().any(|pair| pair[0] == 1 && b"FDLX".contains(&pair[1]))
    }

    /// Parses the log in `output`. Returns `None` if the function was never called. If `array` is
    /// given, writes to other arrays are left out.
    pub fn read(output: &Output, plan: &Plan, array: Option<&str>) -> Option<Self> {
        let end = match output.ending {
            Ending::Exited(status) => End::Crashed(status.to_string()),
            Ending::TooMuchOutput => End::TooLong,
            Ending::OutOfMemory => End::Crashed("out of memory".to_owned()),
            Ending::OutOfTime | Ending::StoppedEarly => End::Hung,
        };
        let mut parser = LogParser {
            plan,
            array,
            log: Self { end, ..Self::default() },
            arguments: vec![None; plan.parameters.len()],
            last_recursion: None,
            last_helper: None,
            partial: BTreeMap::new(),
        };
        let text = String::from_utf8_lossy(&output.stderr);
        let mut records = text.split('\u{1}').skip(1).filter_map(|rest| rest.lines().next());
        if let Some(end) = records.find_map(|record| parser.take(record)) {
            parser.log.end = end;
        }
        parser.finish()
    }

    /// Returns the write at `event`, or `None` for another kind of event.
    pub fn write_at(&self, event: usize) -> Option<LoggedWrite> {
        if let LogEventKind::Write(write) = self.events[event].kind { Some(write) } else { None }
    }

    /// Returns the test at `event`, or `None` for another kind of event.
    pub fn test_at(&self, event: usize) -> Option<&LoggedTest> {
        if let LogEventKind::Test(test) = self.events[event].kind {
            Some(&self.tests[test])
        } else {
            None
        }
    }

    /// The events of `call` itself, without those of the calls below it.
    pub fn own_events(&self, call: usize) -> impl DoubleEndedIterator<Item = usize> {
        self.calls[call].events.clone().filter(move |&event| self.events[event].call == call)
    }

    /// The writes among `events`.
    pub fn writes_in(&self, events: Range<usize>) -> impl DoubleEndedIterator<Item = LoggedWrite> {
        events.filter_map(|event| self.write_at(event))
    }

    /// All the writes, in order.
    pub fn writes(&self) -> impl DoubleEndedIterator<Item = LoggedWrite> {
        self.writes_in(0..self.events.len())
    }

    /// The writes of `call` itself, without those of the calls below it.
    pub fn own_writes(&self, call: &LoggedCall) -> impl Iterator<Item = LoggedWrite> {
        call.data.writes.iter().filter_map(|&event| self.write_at(event))
    }
}

impl LoggedCall {
    /// Whether the call wrote nothing and called nothing, like a base case.
    pub fn is_idle(&self) -> bool {
        self.data.writes.is_empty() && self.children.is_empty()
    }
}

/// Builds a [`Log`] from its records.
struct LogParser<'a> {
    plan: &'a Plan,
    array: Option<&'a str>,
    log: Log,
    arguments: Vec<Option<i64>>,
    last_recursion: Option<usize>,
    last_helper: Option<usize>,
    partial: BTreeMap<usize, PartialWrite>,
}

impl LogParser<'_> {
    /// Parses one record. Returns how the log ends, if this record ends it.
    fn take(&mut self, record: &str) -> Option<End> {
        let (letter, rest) = record.split_at_checked(1)?;
        match letter {
            "F" => return Some(End::Finished),
            "D" => return Some(End::TooDeep),
            "L" => return Some(End::TooLong),
            "X" => return Some(End::Crashed(quoted_lines(rest).next().unwrap_or_default())),
            _ => {}
        }
        let mut words = rest.split(' ');
        let site: usize = words.next()?.parse().ok()?;
        let mut numbers = words.map(|word| {
            Some(word.parse::<i128>().ok()?.clamp((-MAX_NUMBER).into(), MAX_NUMBER.into()) as i64)
        });
        let number = numbers.next()??;
        match letter {
            "t" if matches!(self.plan.sites.get(site)?.kind, SiteKind::Test { .. }) => {
                self.push(LogEventKind::Test(self.log.tests.len()));
                let values = numbers.collect();
                self.log.tests.push(LoggedTest { site, outcome: number != 0, values });
            }
            "a" => *self.arguments.get_mut(site)? = Some(number),
            "e" if self.is_stack_full() => return Some(End::TooDeep),
            "e" => self.begin(),
            "l" => {
                self.push(LogEventKind::Return);
                self.log.calls.leave(self.log.events.len());
                return self.log.calls.innermost().is_none().then_some(End::Finished);
            }
            "k" => match self.plan.sites.get(site)?.kind {
                SiteKind::Recursion => self.last_recursion = Some(site),
                _ => self.last_helper = Some(site),
            },
            "m" => self.log.mark = Some([i64::from(u16::try_from(site).ok()?), number]),
            "w" => self.log.width = Some(number).filter(|&width| width > 0),
            _ => self.add_to_write(letter, site, number),
        }
        // The runtime counts a call once. Here it is up to three events: call, begin and return.
        (self.log.events.len() > 3 * MAX_EVENTS + self.log.tests.len().min(MAX_EVENTS))
            .then_some(End::TooLong)
    }

    fn is_stack_full(&self) -> bool {
        let calls = &self.log.calls;
        calls.innermost().is_some_and(|call| calls[call].depth + 1 == MAX_DEPTH)
    }

    /// Adds an event of the innermost call, if one is running.
    fn push(&mut self, kind: LogEventKind) {
        self.log.events.extend(self.log.calls.innermost().map(|call| LogEvent { call, kind }));
    }

    fn begin(&mut self) {
        self.push(LogEventKind::Call(self.log.calls.len()));
        let details = CallDetails {
            values: std::mem::replace(&mut self.arguments, vec![None; self.plan.parameters.len()]),
            site: self.last_recursion.take(),
            writes: Vec::new(),
        };
        self.log.calls.enter(details, self.log.events.len());
        self.push(LogEventKind::Begin);
    }

    fn add_to_write(&mut self, letter: &str, site: usize, number: i64) {
        let is_board = |written| self.array.is_none_or(|array| array == written);
        if !self.plan.array_at(site).is_some_and(is_board) {
            return;
        }
        let partial = self.partial.entry(site).or_default();
        match letter {
            "r" => partial.row = Some(number),
            "c" => partial.col = Some(number),
            _ => partial.value = Some(number),
        }
        if let PartialWrite { row: Some(row), col: Some(col), value: value @ Some(_) } = *partial {
            self.partial.remove(&site);
            self.write(site, [row, col], value);
        }
    }

    fn write(&mut self, site: usize, place: Place, value: Option<i64>) {
        let Some(call) = self.log.calls.innermost() else { return };
        let is_in_helper =
            matches!(self.plan.sites[site].kind, SiteKind::Write { is_in_helper: true, .. });
        self.log.calls[call].data.writes.push(self.log.events.len());
        let via = self.last_helper.filter(|_| is_in_helper);
        self.push(LogEventKind::Write(LoggedWrite { site, via, place, value }));
    }

    fn finish(mut self) -> Option<Log> {
        if matches!(self.log.end, End::Crashed(_)) {
            // Java and Python crash on a row that is out of range before they evaluate the column,
            // which leaves a write half logged.
            for (site, partial) in std::mem::take(&mut self.partial) {
                if let Some(row) = partial.row {
                    self.write(site, [row, partial.col.unwrap_or(UNKNOWN_COLUMN)], None);
                }
            }
        }
        self.log.calls.abandon(self.log.events.len());
        (!self.log.calls.is_empty()).then_some(self.log)
    }
}
