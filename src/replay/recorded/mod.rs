//! Replays a [`Recording`] of the textbook's program with a slip (a deliberate mistake), or of a
//! pupil's traced program. The two kinds of run differ only in their [`Commentary`].

mod call_tree;
mod picture;
mod recording;

use std::fmt::Debug;
use std::ops::Range;

pub use call_tree::{CallNode, CallTree};
pub use recording::{RecordedLine, Recording};

use super::program::{Listing, cell_at};
use super::{
    Call, CodeLine, Cost, DepthCount, Moment, Progress, Recursion, Run, SceneRequest, Source,
};
use crate::board::chessboard::Chessboard;
use crate::board::tiling::{Cell, Order, Window};
use crate::scene::{Colouring, Hue, Scene};
use crate::text::Phrase;
use crate::text::notation::Notation;

/// The largest k at which a user's program is run. Each increase of k gives four times as many
/// positions of the defect to try, and four times as many events in each run.
pub const MAX_TRACED_K: u32 = 6;

/// The placeholder for a hole with a negative row or column. This cell is never in view.
const OFF_BOARD: Cell = Cell::new(u64::MAX, u64::MAX);
/// The narration of a step lists at most this many of its writes.
const MAX_NAMED_WRITES: usize = 4;

/// The source code and the narration for a recording.
pub trait Commentary: Debug + Send + Sync {
    /// The program's code, and the names of its variables.
    fn source(&self) -> &dyn Source;

    /// The name of the function.
    fn function(&self) -> &str;

    /// Describes the final result of the run.
    fn outcome(&self, recording: &Recording, listing: Listing) -> Phrase;

    /// Explains `line` in a sentence or two.
    fn narrate(&self, line: &CurrentLine) -> Vec<Phrase>;
}

/// A recorded line to narrate, with the settings for the narration.
pub struct CurrentLine<'a> {
    pub recording: &'a Recording,
    /// An index into the recording's lines.
    pub index: usize,
    pub moment: &'a Moment,
    pub notation: Notation,
    pub listing: Listing,
}

/// A run that replays what a program actually did. It supports depth order only.
#[derive(Debug)]
pub struct RecordedRun {
    pub recording: Recording,
    pub commentary: Box<dyn Commentary>,
}

impl CurrentLine<'_> {
    /// Whether the program stopped at this line without finishing.
    pub fn is_where_it_stopped(&self) -> bool {
        !self.recording.has_finished && self.index + 1 == self.recording.lines.len()
    }

    /// Says what the line overwrites, if that is the defect or an earlier number.
    pub fn damage(&self) -> Option<Phrase> {
        let write = self.recording.lines[self.index].write.filter(|_| !self.recording.is_right)?;
        if write.cell == self.recording.tiling.defect() {
            return Some(Phrase::OverwritesDefect);
        }
        let mut earlier = self.recording.lines[..self.index].iter().filter_map(|line| line.write);
        earlier.rfind(|old| old.cell == write.cell).map(|old| Phrase::Overwrites { old: old.value })
    }

    /// Says which sub-board and hole the innermost call of `function` was given.
    pub fn beginning(&self, function: &str) -> Phrase {
        let arguments = self.recording.calls[self.recording.lines[self.index].call].data.arguments;
        Phrase::CallBegins {
            name: function.to_owned(),
            size: arguments.size.to_string(),
            origin: self.notation.any_cell([arguments.tr, arguments.tc]),
            hole: self.notation.any_cell([arguments.dr, arguments.dc]),
        }
    }

    /// Says which numbers the innermost call writes, and where.
    fn writes(&self) -> Phrase {
        let call = self.recording.lines[self.index].call;
        let writes = self.recording.own_writes(call);
        let mut said: Vec<_> = writes
            .map(|write| format!("{} → {}", write.value, self.notation.cell(write.cell)))
            .collect();
        if said.len() > MAX_NAMED_WRITES {
            said.splice(MAX_NAMED_WRITES - 1.., ["…".to_owned()]);
        }
        if said.is_empty() {
            Phrase::WritesNothing
        } else {
            Phrase::Writes { list: said.join(", ") }
        }
    }
}

impl RecordedRun {
    /// The correct run on the same board.
    fn right(&self) -> Recursion {
        Recursion(self.recording.tiling)
    }

    /// The indices of the recorded lines that belong to `step`.
    fn lines_of(&self, step: u128) -> Range<usize> {
        let lines = &self.recording.lines;
        lines.partition_point(|line| (line.step as u128) < step)
            ..lines.partition_point(|line| line.step as u128 <= step)
    }

    /// Returns the index of the recorded line at `progress`, or `None` if no call is in progress.
    fn line_index(&self, progress: Progress) -> Option<usize> {
        match progress {
            Progress::Step { step: 0, .. } => None,
            Progress::Step { step, .. } => self.lines_of(step).next(),
            Progress::Line { step, index } => self.lines_of(step).nth(index),
        }
    }

    fn call(&self, index: usize) -> Call {
        let recorded = self.recording.calls[index].data;
        let arguments = recorded.arguments;
        // A mistake can give a call a size of 0, or a position off the board. The window is then
        // clamped to the board, while `arguments` keeps the true values.
        let board_side = i128::from(self.recording.tiling.side());
        let side = arguments.size.clamp(1, board_side);
        let origin = [arguments.tr, arguments.tc].map(|start| start.clamp(0, board_side - side));
        Call {
            window: Window::square(cell_at(origin).unwrap_or_default(), side as u64),
            hole: cell_at([arguments.dr, arguments.dc]).unwrap_or(OFF_BOARD),
            number: recorded.steps_before as u128 + 1,
            trominoes: self.recording.steps_within(index) as u128,
            t: recorded.t.unsigned_abs().into(),
            arguments,
            index,
        }
    }

    fn code_line(&self, index: usize) -> CodeLine {
        let RecordedLine { call, place, named_cell, .. } = self.recording.lines[index];
        let calls = &self.recording.calls;
        let calls_made =
            calls[call].children.partition_point(|&child| calls[child].events.start < index);
        CodeLine { window: self.call(call).window, place, named_cell, calls_made }
    }
}

impl Run for RecordedRun {
    fn board(&self) -> Chessboard {
        self.right().board()
    }

    fn last_step(&self) -> u128 {
        self.recording.lines.last().map_or(0, |line| line.step as u128)
    }

    fn source(&self) -> Option<&dyn Source> {
        Some(self.commentary.source())
    }

    fn outermost(&self) -> Call {
        self.call(0)
    }

    fn cost(&self) -> Cost {
        // The formula for the total does not hold after a mistake, or with another base case.
        let right = self.right().cost();
        let right_count: u128 = self.right().depths().iter().map(|depth| depth.calls).sum();
        let is_usual = self.recording.is_right && self.recording.calls.len() as u128 == right_count;
        Cost { total: right.total.filter(|_| is_usual), ..right }
    }

    fn depths(&self) -> Vec<DepthCount> {
        let mut depths: Vec<DepthCount> = Vec::new();
        for (index, recorded) in self.recording.calls.iter().enumerate() {
            let call = self.call(index);
            let size = Some(call.window.size());
            if recorded.depth == depths.len() {
                let hue = self.hue_of(&call, Colouring::Level);
                depths.push(DepthCount { size, hue, calls: 0, trominoes: 0 });
            }
            let depth = &mut depths[recorded.depth];
            depth.size = depth.size.filter(|_| depth.size == size);
            depth.calls += 1;
            depth.trominoes += call.trominoes.min(1);
        }
        depths
    }

    fn lines(&self, step: u128) -> Vec<CodeLine> {
        self.lines_of(step).map(|index| self.code_line(index)).collect()
    }

    fn moment(&self, progress: Progress) -> Moment {
        let Some(index) = self.line_index(progress) else { return Moment::default() };
        let line = &self.recording.lines[index];
        let callers = self.recording.calls.stack_from(line.call);
        let mut stack: Vec<_> = callers.map(|call| self.call(call)).collect();
        stack.reverse();
        Moment {
            stack,
            line: Some(self.code_line(index)),
            counter: line.counter,
            calls_begun: self.recording.calls.partition_point(|call| call.events.start <= index)
                as u128,
            ..Moment::default()
        }
    }

    fn children(&self, call: &Call) -> Vec<Call> {
        self.recording.calls[call.index].children.iter().map(|&child| self.call(child)).collect()
    }

    fn hue_of(&self, call: &Call, colouring: Colouring) -> Option<Hue> {
        self.right().hue_of(call, colouring)
    }

    fn step_covering(&self, cell: Cell, _: Order) -> Option<u128> {
        let mut lines = self.recording.lines.iter();
        let line = lines.rfind(|line| line.write.is_some_and(|write| write.cell == cell))?;
        Some(self.call(line.call).number)
    }

    fn first_harm(&self) -> Option<Progress> {
        let line = self.recording.harm?;
        let step = self.recording.lines[line].step as u128;
        Some(Progress::Line { step, index: line - self.lines_of(step).start })
    }

    fn scene(&self, request: &SceneRequest) -> Scene {
        picture::scene(self, request)
    }

    fn narrate(&self, progress: Progress, notation: Notation, listing: Listing) -> Vec<Phrase> {
        let is_whole_step = matches!(progress, Progress::Step { .. });
        if is_whole_step && progress.step() == self.last_step() {
            return vec![self.commentary.outcome(&self.recording, listing)];
        }
        let Some(index) = self.line_index(progress) else { return vec![Phrase::BareBoard] };
        let moment = &self.moment(progress);
        let line = CurrentLine { recording: &self.recording, index, moment, notation, listing };
        if is_whole_step {
            vec![line.beginning(self.commentary.function()), line.writes()]
        } else {
            self.commentary.narrate(&line)
        }
    }
}
