//! Every line of a program's run, kept for the replay.

use super::interpreter::{CellWrite, Observer, interpret};
use super::{Arguments, BaseCase, Program, Style};
use crate::board::tiling::{BoardSize, Statement, Tiling};

#[derive(Clone, Debug)]
pub struct RecordedCall {
    pub arguments: Arguments,
    /// Indices into [`Recording::calls`].
    pub caller: Option<usize>,
    pub children: Vec<usize>,
    /// How many calls are above it on the stack.
    pub depth: usize,
    /// How many numbers had been taken when it began, and when it ended.
    pub steps_before: usize,
    pub steps_after: usize,
    /// The number that it took, if it got so far.
    pub t: u32,
}

/// The state just after a line has run.
#[derive(Clone, Copy, Debug)]
pub struct RecordedLine {
    /// An index into [`Recording::calls`].
    pub call: usize,
    pub statement: Statement,
    /// The value of `tile` as this call sees it.
    pub tile: u32,
    /// How many numbers have been taken.
    pub step: usize,
    pub write: Option<CellWrite>,
}

/// Everything that a program did on one board.
#[derive(Clone, Debug)]
pub struct Recording {
    pub size: BoardSize,
    /// In the order in which they were made.
    pub calls: Vec<RecordedCall>,
    pub lines: Vec<RecordedLine>,
    pub has_overflowed: bool,
}

impl Recording {
    /// Runs `program` on the board of `tiling`, which must be small enough to record.
    pub fn new(program: &Program, tiling: &Tiling) -> Self {
        let recording = Self {
            size: tiling.size(),
            calls: Vec::new(),
            lines: Vec::new(),
            has_overflowed: false,
        };
        let mut recorder = LineRecorder { recording, current: None, step: 0 };
        let end =
            interpret(program, Style::in_textbook_order(BaseCase::Return), tiling, &mut recorder);
        Self { has_overflowed: end.is_break(), ..recorder.recording }
    }

    /// The board that the program prints, in reading order, with 0 where nothing was written.
    pub fn board(&self) -> Vec<u32> {
        let mut board = vec![0; self.size.window().cells().count()];
        for write in self.lines.iter().filter_map(|line| line.write) {
            board[self.size.index_of(write.cell)] = write.value;
        }
        board
    }
}

struct LineRecorder {
    recording: Recording,
    /// The index of the innermost call.
    current: Option<usize>,
    step: usize,
}

impl Observer for LineRecorder {
    fn enter(&mut self, arguments: &Arguments) {
        let calls = &mut self.recording.calls;
        let call = calls.len();
        let caller = self.current.replace(call);
        if let Some(caller) = caller {
            calls[caller].children.push(call);
        }
        calls.push(RecordedCall {
            arguments: *arguments,
            caller,
            children: Vec::new(),
            depth: caller.map_or(0, |caller| calls[caller].depth + 1),
            steps_before: self.step,
            steps_after: self.step,
            t: 0,
        });
    }

    fn line(&mut self, statement: Statement, tile: u32, write: Option<CellWrite>) {
        let Some(call) = self.current else { return };
        if statement == Statement::TakeNumber {
            self.step += 1;
            self.recording.calls[call].t = tile;
        }
        self.recording.lines.push(RecordedLine { call, statement, tile, step: self.step, write });
    }

    fn leave(&mut self) {
        let Some(call) = self.current else { return };
        self.recording.calls[call].steps_after = self.step;
        self.current = self.recording.calls[call].caller;
    }
}
