//! Reads what a traced function has logged.
//!
//! The log goes to standard error, among whatever else the program writes there. A record is the
//! byte 1, a letter, and two numbers, of which the first is mostly a site of the [`Plan`].
//!
//! | letter | record |
//! |---|---|
//! | `a` | the index and the value of an argument of the call that is about to begin |
//! | `e`, `l` | the function is entered, or left |
//! | `k` | a call is made at this site |
//! | `r`, `c`, `v` | the row, the column and the value of a write, in any order |
//! | `m` | the row and the column of the one cell that differs from all others at the start |
//! | `w` | the width of the array, or 0 if that is not known |
//! | `F`, `D`, `L`, `X` | the end: it has finished, is too deep, is too long, or has this error |
//!
//! The program can write anything there too, so nothing in a log is trusted.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use crate::grade::homework::SourceFile;
use crate::grade::launch::{Ending, Error, Job, Output, Runner};
use crate::replay::SourceLine;
use crate::replay::program::MAX_DEPTH;
use crate::replay::recorded::{CallNode, CallTree};
use crate::text::notation::printable;

/// Numbers are kept within this, so that sums of them cannot overflow.
const MAX_NUMBER: i64 = 1 << 48;
const MAX_ERROR_CHARACTERS: usize = 100;

/// A row and a column as a program computes them, which may be off the board.
pub type Place = [i64; 2];

#[derive(Debug)]
pub struct Log {
    /// The events of each call are indices into `events`.
    pub calls: CallTree<CallDetails>,
    pub events: Vec<Event>,
    pub end: End,
    /// How many columns the array has, where that is known.
    pub width: Option<i64>,
    /// Where `main` has marked the defect, if the array was searched for that.
    pub mark: Option<[i64; 2]>,
}

/// One call of the traced function.
pub type LoggedCall = CallNode<CallDetails>;

/// What the log says about a call, beside its place in the tree.
#[derive(Debug)]
pub struct CallDetails {
    /// The value of each logged parameter, if it is a whole number.
    pub values: Vec<Option<i64>>,
    /// The site at which its caller made it.
    pub site: Option<usize>,
    /// The events that are its own writes, as opposed to those of the calls below it.
    pub writes: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub call: usize,
    pub kind: EventKind,
}

#[derive(Clone, Copy, Debug)]
pub enum EventKind {
    Begin,
    Write(Write),
    /// It makes this call, whose beginning is the next event.
    Call(usize),
    Return,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Write {
    pub site: usize,
    /// The call of a helper by which the function reached that site.
    pub via: Option<usize>,
    pub place: [i64; 2],
    /// There is none if the program crashed in writing it.
    pub value: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    Finished,
    TooDeep,
    TooLong,
    /// It ended with this error, or this status.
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
    /// Whether `output` has a log with its end. Otherwise a part of it may have been lost in a buffer.
    pub fn is_whole(output: &Output) -> bool {
        output.stderr.windows(2).rev().any(|pair| pair[0] == 1 && b"FDLX".contains(&pair[1]))
    }

    /// The log in `output`, unless the function was never called. With an `array`, the writes to
    /// any other are left out.
    pub fn read(output: &Output, plan: &Plan, array: Option<&str>) -> Option<Self> {
        let end = match output.ending {
            Ending::Exited(status) => End::Crashed(status.to_string()),
            Ending::TooMuchOutput => End::TooLong,
            Ending::OutOfMemory => End::Crashed("out of memory".to_owned()),
            Ending::OutOfTime | Ending::LeftWaiting => End::Hung,
        };
        let mut reader = Reader {
            plan,
            array,
            log: Self {
                calls: CallTree::default(),
                events: Vec::new(),
                end,
                width: None,
                mark: None,
            },

            arguments: vec![None; plan.parameters.len()],
            last_recursion: None,
            last_helper: None,
            partial: BTreeMap::new(),
        };
        let text = String::from_utf8_lossy(&output.stderr);
        let mut records = text.split('\u{1}').skip(1).filter_map(|rest| rest.lines().next());
        if let Some(end) = records.find_map(|record| reader.take(record)) {
            reader.log.end = end;
        }
        reader.finish()
    }

    pub fn write_at(&self, event: usize) -> Option<Write> {
        if let EventKind::Write(write) = self.events[event].kind { Some(write) } else { None }
    }

    /// The writes among `events`.
    pub fn writes_in(&self, events: Range<usize>) -> impl DoubleEndedIterator<Item = Write> {
        events.filter_map(|event| self.write_at(event))
    }

    pub fn writes(&self) -> impl DoubleEndedIterator<Item = Write> {
        self.writes_in(0..self.events.len())
    }

    pub fn own_writes(&self, call: &LoggedCall) -> impl Iterator<Item = Write> {
        call.data.writes.iter().filter_map(|&event| self.write_at(event))
    }
}

impl LoggedCall {
    /// Whether it neither wrote nor called, as a base case does not.
    pub fn is_idle(&self) -> bool {
        self.data.writes.is_empty() && self.children.is_empty()
    }
}

struct Reader<'a> {
    plan: &'a Plan,
    array: Option<&'a str>,
    log: Log,

    arguments: Vec<Option<i64>>,
    last_recursion: Option<usize>,
    last_helper: Option<usize>,
    partial: BTreeMap<usize, PartialWrite>,
}

impl Reader<'_> {
    /// Takes one record, and says how the log ends if it does there.
    fn take(&mut self, record: &str) -> Option<End> {
        let (letter, rest) = record.split_at_checked(1)?;
        match letter {
            "F" => return Some(End::Finished),
            "D" => return Some(End::TooDeep),
            "L" => return Some(End::TooLong),
            "X" => {
                return Some(End::Crashed(printable(
                    &rest.chars().take(MAX_ERROR_CHARACTERS).collect::<String>(),
                )));
            }
            _ => {}
        }
        let (site, number) = rest.split_once(' ')?;
        let site: usize = site.parse().ok()?;
        let number =
            number.parse::<i128>().ok()?.clamp((-MAX_NUMBER).into(), MAX_NUMBER.into()) as i64;
        match letter {
            "a" => *self.arguments.get_mut(site)? = Some(number),
            "e" if self.is_stack_full() => return Some(End::TooDeep),
            "e" => self.begin(),
            "l" => {
                self.push(EventKind::Return);
                self.log.calls.leave(self.log.events.len());
                return self.log.calls.innermost().is_none().then_some(End::Finished);
            }
            "k" => match self.plan.sites.get(site)?.kind {
                SiteKind::Recursion { .. } => self.last_recursion = Some(site),
                _ => self.last_helper = Some(site),
            },
            "m" => self.log.mark = Some([i64::from(u16::try_from(site).ok()?), number]),
            "w" => self.log.width = Some(number).filter(|&width| width > 0),
            _ => self.add_to_write(letter, site, number),
        }
        // A call is up to three events here, and one to the runtime.
        (self.log.events.len() > 3 * MAX_EVENTS).then_some(End::TooLong)
    }

    fn is_stack_full(&self) -> bool {
        let calls = &self.log.calls;
        calls.innermost().is_some_and(|call| calls[call].depth + 1 == MAX_DEPTH)
    }

    /// Adds an event of the innermost call, if one is running.
    fn push(&mut self, kind: EventKind) {
        self.log.events.extend(self.log.calls.innermost().map(|call| Event { call, kind }));
    }

    fn begin(&mut self) {
        self.push(EventKind::Call(self.log.calls.len()));
        let details = CallDetails {
            values: std::mem::replace(&mut self.arguments, vec![None; self.plan.parameters.len()]),
            site: self.last_recursion.take(),
            writes: Vec::new(),
        };
        self.log.calls.enter(details, self.log.events.len());
        self.push(EventKind::Begin);
    }

    fn add_to_write(&mut self, letter: &str, site: usize, number: i64) {
        let is_of_board =
            self.plan.array_at(site).is_some_and(|own| self.array.is_none_or(|array| array == own));
        if !is_of_board {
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

    fn write(&mut self, site: usize, place: [i64; 2], value: Option<i64>) {
        let Some(call) = self.log.calls.innermost() else { return };
        let is_in_helper =
            matches!(self.plan.sites[site].kind, SiteKind::Write { is_in_helper: true, .. });
        self.log.calls[call].data.writes.push(self.log.events.len());
        self.push(EventKind::Write(Write {
            site,
            via: self.last_helper.filter(|_| is_in_helper),
            place,
            value,
        }));
    }

    fn finish(mut self) -> Option<Log> {
        if matches!(self.log.end, End::Crashed(_)) {
            // Java and Python refuse a row that is not there before they look at the column.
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

/// The column of a write that crashed on its row.
pub const UNKNOWN_COLUMN: i64 = -MAX_NUMBER - 1;

/// A trace stops after this many calls and writes. The textbook's function makes 9,556 at k = 6.
pub const MAX_EVENTS: usize = 15_000;

/// It goes to the runtime as whole numbers in one variable, in the order of [`Self::added_to`].
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// Whether each record is written at once, which is slow but survives a crash.
    pub is_eager: bool,
    /// The number of the board's first row and column.
    pub base: i64,
    /// Writes to a board of this side all go to its first cell, so that no array is too small.
    pub diverted_side: i64,
    /// A board of this side is searched for the defect's mark, before the function begins.
    pub scanned_side: i64,
    /// The mark is then moved to this cell.
    pub new_mark: Option<[i64; 2]>,
    pub arguments: Vec<NewArgument>,
}

/// A value that a parameter is given in the outermost call.
#[derive(Clone, Copy, Debug)]
pub struct NewArgument {
    pub parameter: usize,
    pub value: i64,
}

impl Request {
    /// Runs `job`, and again with each record written at once if the end of the log was lost.
    pub fn run(&self, runner: &Runner, job: &Job) -> Result<Output, Error> {
        let output = runner.run_afresh(&self.added_to(job.clone()), None)?;
        if Log::is_whole(&output) {
            return Ok(output);
        }
        runner.run_afresh(&Self { is_eager: true, ..self.clone() }.added_to(job.clone()), None)
    }

    pub fn added_to(&self, job: Job) -> Job {
        let settings = [
            self.is_eager.into(),
            MAX_DEPTH as i64,
            MAX_EVENTS as i64,
            self.base,
            self.diverted_side,
            self.scanned_side,
            self.new_mark.is_some().into(),
        ];
        let arguments = self.arguments.iter().flat_map(|new| [new.parameter as i64, new.value]);
        let numbers =
            settings.into_iter().chain(self.new_mark.unwrap_or_default()).chain(arguments);
        job.setting(
            "TROMINO_TRACE",
            numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" "),
        )
    }
}

#[derive(Debug)]
pub struct Plan {
    pub name: String,
    /// The names of the parameters that are logged.
    pub parameters: Vec<String>,
    /// The lines of the function, and then those of each of its helpers.
    pub functions: Vec<RangeInclusive<SourceLine>>,
    /// The program as it was handed in.
    pub files: Vec<SourceFile>,
    pub sites: Vec<Site>,
    /// If it does, one wrong write can lead a sound line to make another.
    pub reads_board: bool,
    /// Whether the copy can find and move the defect's mark, for which the function must name the board itself.
    pub can_move_mark: bool,
}

/// A call or a write in the source.
#[derive(Debug)]
pub struct Site {
    pub line: SourceLine,
    pub kind: SiteKind,
}

#[derive(Debug)]
pub enum SiteKind {
    /// A call of the function, with the line of the argument for each logged parameter.
    Recursion {
        argument_lines: Vec<SourceLine>,
    },
    Helper,
    Write {
        array: String,
        is_in_helper: bool,
        /// Whether the function counts its trominoes, but writes something else here.
        ignores_counter: bool,
    },
}

impl Plan {
    pub fn first_line(&self) -> SourceLine {
        *self.functions[0].start()
    }

    pub fn last_line(&self) -> SourceLine {
        *self.functions[0].end()
    }

    pub fn text_of(&self, line: SourceLine) -> &str {
        self.files[line.file].text.lines().nth(line.number - 1).unwrap_or_default()
    }

    /// The name of the array that is written at `site`, if that is a write.
    pub fn array_at(&self, site: usize) -> Option<&str> {
        match &self.sites.get(site)?.kind {
            SiteKind::Write { array, .. } => Some(array),
            _ => None,
        }
    }
}
