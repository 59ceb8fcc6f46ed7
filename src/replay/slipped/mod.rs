//! The run of the textbook's program with one mistake in it, looked up in a recording.

mod harm;
mod picture;

use std::ops::Range;

use super::line_narration::LineNarrator;
use super::{Call, CodeLine, Cost, DepthCount, Moment, Progress, Recursion, Run, SceneRequest};
use crate::board::chessboard::Chessboard;
use crate::board::tiling::{Cell, Order, Statement, Tiling, Window};
use crate::replay::program::{
    LineRole, Listing, ListingLine, MAX_DEPTH, Program, RecordedLine, Recording, Slip, cell_at,
};
use crate::scene::{Colouring, Hue, Scene};
use crate::text::Phrase;
use crate::text::notation::Notation;
use harm::Harm;

/// A hole that lies before the board's first row or column stands here, where no view reaches.
const OFF_BOARD: Cell = Cell::new(u64::MAX, u64::MAX);

/// What a program with a slip really does. It runs in depth order only.
#[derive(Debug)]
pub struct SlippedRun {
    program: Program,
    /// The correct run on the same board.
    right: Recursion,
    recording: Recording,
    /// How many cells end up with another number than the right one.
    wrong_cells: usize,
    /// The first line that does harm, unless the board comes out right.
    harm: Option<Harm>,
}

impl SlippedRun {
    /// The board's k must be at most [`Slip::MAX_K`].
    pub fn new(slip: Slip, tiling: Tiling) -> Self {
        let program = slip.program();
        let recording = Recording::new(&program, &tiling);
        let right_board = Recording::new(&Program::textbook(), &tiling).board();
        let wrong_cells =
            recording.board().iter().zip(right_board).filter(|(own, right)| *own != right).count();
        let harm = harm::first(&program, &recording)
            .filter(|_| wrong_cells > 0 || recording.has_overflowed);
        Self { program, right: Recursion(tiling), recording, wrong_cells, harm }
    }

    /// The board that the program prints, in reading order.
    pub fn printed_board(&self) -> Vec<u32> {
        self.recording.board()
    }

    /// The indices of the recorded lines that belong to `step`.
    fn lines_of(&self, step: u128) -> Range<usize> {
        let lines = &self.recording.lines;
        lines.partition_point(|line| (line.step as u128) < step)
            ..lines.partition_point(|line| line.step as u128 <= step)
    }

    /// The index of the recorded line that `progress` stands for, unless no call is in progress.
    fn line_index(&self, progress: Progress) -> Option<usize> {
        match progress {
            Progress::Step { step: 0, .. } => None,
            Progress::Step { step, .. } => self.lines_of(step).next(),
            Progress::Line { step, index } => self.lines_of(step).nth(index),
        }
    }

    fn call(&self, index: usize) -> Call {
        let recorded = &self.recording.calls[index];
        let arguments = recorded.arguments;
        // Without a base case the size comes down to 0, and that call is shown on its one cell.
        let side = arguments.size.max(1) as u64;
        Call {
            window: Window::square(cell_at([arguments.tr, arguments.tc]).unwrap_or_default(), side),
            hole: cell_at([arguments.dr, arguments.dc]).unwrap_or(OFF_BOARD),
            number: recorded.steps_before as u128 + 1,
            trominoes: (recorded.steps_after - recorded.steps_before) as u128,
            t: recorded.t.into(),
            arguments,
        }
    }

    fn code_line(&self, line: &RecordedLine) -> CodeLine {
        CodeLine::new(&self.program, &self.call(line.call), line.statement)
    }

    /// How the run turns out on this board. The slip is named by the line that it changes.
    fn outcome(&self, listing: Listing) -> Phrase {
        let lines = listing.able_to_show(&self.program).lines(&self.program);
        let changed =
            lines.iter().find(|line| line.is_changed() && line.role != LineRole::Structure);
        let line = changed
            .map(ListingLine::text)
            .unwrap_or_default()
            .trim_end_matches([';', ':'])
            .to_owned();
        match self.wrong_cells {
            _ if self.recording.has_overflowed => Phrase::StackOverflows { depth: MAX_DEPTH },
            0 => Phrase::SlipPasses { line },
            count => Phrase::SlipFails { line, count },
        }
    }
}

impl Run for SlippedRun {
    fn board(&self) -> Chessboard {
        self.right.board()
    }

    fn last_step(&self) -> u128 {
        self.recording.lines.last().map_or(0, |line| line.step as u128)
    }

    fn program(&self) -> Option<Program> {
        Some(self.program)
    }

    fn outermost(&self) -> Call {
        self.call(0)
    }

    fn cost(&self) -> Cost {
        // Once a mistake has done harm, the calls need not add up as they should.
        let right = self.right.cost();
        Cost { total: right.total.filter(|_| self.harm.is_none()), ..right }
    }

    fn depths(&self) -> Vec<DepthCount> {
        let mut depths: Vec<DepthCount> = Vec::new();
        for (index, recorded) in self.recording.calls.iter().enumerate() {
            let call = self.call(index);
            if recorded.depth == depths.len() {
                let hue = self.hue_of(&call, Colouring::Level);
                depths.push(DepthCount {
                    size: Some(call.window.size()),
                    hue,
                    calls: 0,
                    trominoes: 0,
                });
            }
            depths[recorded.depth].calls += 1;
            depths[recorded.depth].trominoes += call.trominoes.min(1);
        }
        depths
    }

    fn lines(&self, step: u128) -> Vec<CodeLine> {
        self.recording.lines[self.lines_of(step)].iter().map(|line| self.code_line(line)).collect()
    }

    fn moment(&self, progress: Progress) -> Moment {
        let Some(index) = self.line_index(progress) else { return Moment::default() };
        let line = &self.recording.lines[index];
        let callers =
            std::iter::successors(Some(line.call), |&call| self.recording.calls[call].caller);
        let mut stack: Vec<_> = callers.map(|call| self.call(call)).collect();
        stack.reverse();
        let begun = self.recording.lines[..=index]
            .iter()
            .filter(|line| line.statement == Statement::TestSize);
        Moment {
            stack,
            line: Some(self.code_line(line)),
            counter: line.tile.into(),
            calls_begun: begun.count() as u128,
            placed_cell: None,
            brick: None,
        }
    }

    fn children(&self, call: &Call) -> Vec<Call> {
        let index = (0..self.recording.calls.len()).find(|&index| self.call(index) == *call);
        let children = index.into_iter().flat_map(|index| &self.recording.calls[index].children);
        children.map(|&child| self.call(child)).collect()
    }

    fn step_of(&self, call: &Call, _: Order) -> Option<u128> {
        (call.trominoes > 0).then_some(call.number)
    }

    fn hue_of(&self, call: &Call, colouring: Colouring) -> Option<Hue> {
        self.right.hue_of(call, colouring)
    }

    fn step_covering(&self, cell: Cell, _: Order) -> Option<u128> {
        let line = self
            .recording
            .lines
            .iter()
            .rfind(|line| line.write.is_some_and(|write| write.cell == cell))?;
        Some(self.call(line.call).number)
    }

    fn first_harm(&self) -> Option<Progress> {
        let line = self.harm?.line;
        let step = self.recording.lines[line].step as u128;
        Some(Progress::Line { step, index: line - self.lines_of(step).start })
    }

    fn scene(&self, request: &SceneRequest) -> Scene {
        picture::scene(self, request)
    }

    fn narrate(&self, progress: Progress, notation: Notation, listing: Listing) -> Vec<Phrase> {
        let moment = self.moment(progress);
        let is_whole_step = matches!(progress, Progress::Step { .. });
        if is_whole_step && progress.step() == self.last_step() {
            return vec![self.outcome(listing)];
        }
        let (Some(index), Some(narrator)) = (
            self.line_index(progress),
            LineNarrator::new(&self.program, &moment, notation, listing),
        ) else {
            return vec![Phrase::BareBoard];
        };
        if is_whole_step {
            return vec![
                narrator.beginning(),
                self.writes_of(self.recording.lines[index].call, &narrator),
            ];
        }
        let meaning = match self.harm {
            Some(harm) if harm.line == index => harm.explain(&narrator),
            _ if self.recording.has_overflowed && index + 1 == self.recording.lines.len() => {
                self.outcome(listing)
            }
            _ => self.trouble_at(index).unwrap_or_else(|| narrator.meaning()),
        };
        vec![narrator.effect(), meaning]
    }
}

impl SlippedRun {
    /// Says which numbers the call at `index` writes, and where.
    fn writes_of(&self, call: usize, narrator: &LineNarrator) -> Phrase {
        let writes = self
            .recording
            .lines
            .iter()
            .filter(|line| line.call == call)
            .filter_map(|line| line.write);
        let said: Vec<_> = writes
            .map(|write| {
                format!(
                    "{} → {}",
                    write.value,
                    narrator.cell([write.cell.row.into(), write.cell.col.into()])
                )
            })
            .collect();
        if said.is_empty() {
            Phrase::WritesNothing
        } else {
            Phrase::Writes { list: said.join(", ") }
        }
    }

    /// What is amiss at the line at `index`, where the words for a correct run would be untrue.
    fn trouble_at(&self, index: usize) -> Option<Phrase> {
        let line = &self.recording.lines[index];
        let call = &self.recording.calls[line.call];
        match (line.statement, line.write) {
            (Statement::Mark(_), None) => Some(Phrase::WritesOffBoard),
            (Statement::Mark(_), Some(write)) if write.cell == self.right.0.defect() => {
                Some(Phrase::OverwritesDefect)
            }
            (Statement::Mark(_), Some(write)) => {
                let mut earlier =
                    self.recording.lines[..index].iter().filter_map(|line| line.write);
                match earlier.rfind(|old| old.cell == write.cell) {
                    Some(old) => Some(Phrase::Overwrites { old: old.value }),
                    None => (write.value != call.t)
                        .then_some(Phrase::HarmWrongNumber { tile: write.value, t: call.t }),
                }
            }
            (Statement::TakeNumber, _) if call.arguments.size <= 1 => Some(Phrase::NothingStopsIt),
            (Statement::Return, _) => Some(Phrase::BackToCaller),
            _ => None,
        }
    }
}
