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
use std::ops::Range;

use super::plan::{Plan, SiteKind};
use super::request::MAX_EVENTS;
use crate::grade::launch::{Ending, Output};
use crate::replay::program::MAX_DEPTH;
use crate::text::notation::printable;

/// Numbers are kept within this, so that sums of them cannot overflow.
const MAX_NUMBER: i64 = 1 << 48;
const MAX_ERROR_CHARACTERS: usize = 100;

#[derive(Debug)]
pub struct Log {
    /// In the order in which they began, so the first is the outermost.
    pub calls: Vec<LoggedCall>,
    pub events: Vec<Event>,
    pub end: End,
    /// How many columns the array has, where that is known.
    pub width: Option<i64>,
    /// Where `main` has marked the defect, if the array was searched for that.
    pub mark: Option<[i64; 2]>,
}

#[derive(Debug)]
pub struct LoggedCall {
    /// The value of each logged parameter, if it is a whole number.
    pub values: Vec<Option<i64>>,
    /// Where its caller made it.
    pub site: Option<usize>,
    pub children: Vec<usize>,
    /// Its events, from its beginning on, with those of the calls below it.
    pub events: Range<usize>,
    /// Those that are its own writes.
    pub writes: Vec<usize>,
    pub has_returned: bool,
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
            log: Self { calls: Vec::new(), events: Vec::new(), end, width: None, mark: None },
            stack: Vec::new(),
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
        call.writes.iter().filter_map(|&event| self.write_at(event))
    }
}

impl LoggedCall {
    /// Whether it neither wrote nor called, as a base case does not.
    pub fn is_idle(&self) -> bool {
        self.writes.is_empty() && self.children.is_empty()
    }
}

struct Reader<'a> {
    plan: &'a Plan,
    array: Option<&'a str>,
    log: Log,
    stack: Vec<usize>,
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
            "e" if self.stack.len() == MAX_DEPTH => return Some(End::TooDeep),
            "e" => self.begin(),
            "l" => {
                self.leave();
                return self.stack.is_empty().then_some(End::Finished);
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

    fn push(&mut self, kind: EventKind) {
        self.log.events.extend(self.stack.last().map(|&call| Event { call, kind }));
    }

    fn begin(&mut self) {
        let call = self.log.calls.len();
        let caller = self.stack.last().copied();
        self.push(EventKind::Call(call));
        if let Some(caller) = caller {
            self.log.calls[caller].children.push(call);
        }
        let start = self.log.events.len();
        self.log.calls.push(LoggedCall {
            values: std::mem::replace(&mut self.arguments, vec![None; self.plan.parameters.len()]),
            site: self.last_recursion.take(),
            children: Vec::new(),
            events: start..start,
            writes: Vec::new(),
            has_returned: false,
        });
        self.stack.push(call);
        self.push(EventKind::Begin);
    }

    fn leave(&mut self) {
        self.push(EventKind::Return);
        if let Some(call) = self.stack.pop() {
            self.log.calls[call].has_returned = true;
            self.log.calls[call].events.end = self.log.events.len();
        }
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
        let Some(&call) = self.stack.last() else { return };
        let is_in_helper =
            matches!(self.plan.sites[site].kind, SiteKind::Write { is_in_helper: true, .. });
        self.log.calls[call].writes.push(self.log.events.len());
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
        for &call in &self.stack {
            self.log.calls[call].events.end = self.log.events.len();
        }
        (!self.log.calls.is_empty()).then_some(self.log)
    }
}

/// The column of a write that crashed on its row.
pub const UNKNOWN_COLUMN: i64 = -MAX_NUMBER - 1;
