//! Records the textbook's program with one mistake in it, and narrates that run.

use super::code::LineNarrator;
use super::program::{
    Arguments, BaseCase, CellWrite, LineRole, Listing, ListingLine, MAX_DEPTH, Observer, Program,
    Slip, Style, interpret,
};
use super::recorded::{Commentary, CurrentLine, RecordedRun, Recording};
use super::{LinePlace, Source};
use crate::board::tiling::{Statement, Tiling};
use crate::text::Phrase;
use crate::text::notation::{Base, Notation};

impl RecordedRun {
    /// The run of the program with `slip`. The board's k must be at most [`Slip::MAX_K`].
    pub fn of_slip(slip: Slip, tiling: Tiling) -> Self {
        let program = slip.program();
        let mut recording = Recording::of_program(&program, tiling);
        let right_board = Recording::of_program(&Program::textbook(), tiling).board();
        let pairs = recording.board().into_iter().zip(right_board);
        let wrong_cells = pairs.filter(|(actual, right)| actual != right).count();
        recording.is_right = wrong_cells == 0 && recording.has_finished;
        if !recording.is_right {
            // Any notation will do, because it affects only the wording of the harm.
            let notation = Notation::full(Base::Zero);
            recording.harm = (0..recording.lines.len())
                .find(|&index| harm_at(index, &recording, &program, notation).is_some());
        }
        Self { recording, commentary: Box::new(SlipCommentary { program, wrong_cells }) }
    }
}

impl Recording {
    /// Runs `program` on the board of `tiling`, which must be small enough to record.
    pub fn of_program(program: &Program, tiling: Tiling) -> Self {
        let mut observer = LineRecorder { program, recording: Recording::new(tiling) };
        let end =
            interpret(program, Style::in_textbook_order(BaseCase::Return), &tiling, &mut observer);
        observer.recording.has_finished = end.is_continue();
        observer.recording
    }
}

/// Writes what the interpreter does into a recording.
struct LineRecorder<'a> {
    program: &'a Program,
    recording: Recording,
}

impl Observer for LineRecorder<'_> {
    fn enter(&mut self, arguments: &Arguments) {
        self.recording.enter(*arguments);
    }

    fn line(&mut self, statement: Statement, tile: u32, write: Option<CellWrite>) {
        let Some(call) = self.recording.calls.innermost() else { return };
        let arguments = self.recording.calls[call].data.arguments;
        if statement == Statement::TakeNumber {
            self.recording.begin_step(tile.into());
        }
        let place = LinePlace::of_statement(self.program, &arguments, statement);
        let named_cell = self.program.cell_named_by(statement, &arguments);
        self.recording.add_line(place, named_cell, tile.into(), write);
    }

    fn leave(&mut self) {
        self.recording.leave();
    }
}

#[derive(Debug)]
struct SlipCommentary {
    program: Program,
    /// How many cells end up with the wrong number.
    wrong_cells: usize,
}

impl Commentary for SlipCommentary {
    fn source(&self) -> &dyn Source {
        &self.program
    }

    fn function(&self) -> &str {
        "cover"
    }

    /// Describes the result, and identifies the slip by quoting the line that it changes.
    fn outcome(&self, recording: &Recording, listing: Listing) -> Phrase {
        let lines = listing.able_to_show(&self.program).lines(&self.program);
        let changed =
            lines.iter().find(|line| line.is_changed() && line.role != LineRole::Structure);
        let text = changed.map(ListingLine::text).unwrap_or_default();
        let line = text.trim_end_matches([';', ':']).to_owned();
        match self.wrong_cells {
            _ if !recording.has_finished => Phrase::StackOverflows { depth: MAX_DEPTH },
            0 => Phrase::SlipPasses { line },
            count => Phrase::SlipFails { line, count },
        }
    }

    fn narrate(&self, line: &CurrentLine) -> Vec<Phrase> {
        let Some(narrator) =
            LineNarrator::new(&self.program, line.moment, line.notation, line.listing)
        else {
            return Vec::new();
        };
        let harm = line.recording.harm.filter(|&index| index == line.index);
        let harm =
            harm.and_then(|index| harm_at(index, line.recording, &self.program, line.notation));
        let meaning = match harm {
            Some(harm) => harm,
            _ if line.is_where_it_stopped() => self.outcome(line.recording, line.listing),
            _ => line.damage().or_else(|| trouble_at(line)).unwrap_or_else(|| narrator.meaning()),
        };
        vec![narrator.effect(), meaning]
    }
}

/// Says what the recorded line at `index` did that the textbook's program would not have done.
///
/// A changed line often runs and does no harm. For example, a wrong hole that lies just outside
/// the sub-board acts like the nearest cell inside, since the tests only compare it with the
/// middle.
fn harm_at(
    index: usize,
    recording: &Recording,
    program: &Program,
    notation: Notation,
) -> Option<Phrase> {
    let line = &recording.lines[index];
    let call = recording.calls[line.call].data;
    let arguments = &call.arguments;
    let branches =
        |quadrant| [*program, Program::textbook()].map(|version| *version.branch(quadrant));
    match line.place.statement()? {
        Statement::TakeNumber if arguments.size == 1 => Some(Phrase::HarmSplitsOneCell),
        Statement::TakeNumber => {
            (call.t as usize != line.step).then_some(Phrase::HarmRepeatsNumber { t: call.t })
        }
        Statement::TestHole(quadrant) => {
            let [actual, right] = branches(quadrant).map(|branch| branch.holds_hole(arguments));
            (actual != right).then_some(Phrase::HarmMissesHole { quadrant: quadrant.into() })
        }
        Statement::Mark(quadrant) => {
            let [actual, right] = branches(quadrant).map(|branch| arguments.evaluate(branch.mark));
            if actual != right {
                return Some(Phrase::HarmWrongCell { right: notation.any_cell(right) });
            }
            let tile = line.write?.value;
            (tile != call.t).then_some(Phrase::HarmWrongNumber { tile, t: call.t })
        }
        Statement::Recurse(quadrant) => {
            let [actual, right] =
                branches(quadrant).map(|branch| effective_hole(&branch.call(arguments)));
            (actual != right).then(|| Phrase::HarmWrongHole { right: notation.any_cell(right) })
        }
        Statement::TestSize | Statement::Return => None,
    }
}

/// Returns the cell that a call treats as its hole: the cell of its sub-board that is nearest to
/// `(dr, dc)`.
fn effective_hole(call: &Arguments) -> [i128; 2] {
    let nearest = |hole: i128, start: i128| hole.min(start + call.size - 1).max(start);
    [nearest(call.dr, call.tr), nearest(call.dc, call.tc)]
}

/// Describes any other problem at a line for which the usual narration would be untrue.
fn trouble_at(current: &CurrentLine) -> Option<Phrase> {
    let line = &current.recording.lines[current.index];
    let call = current.recording.calls[line.call].data;
    match (line.place.statement()?, line.write) {
        (Statement::Mark(_), None) => Some(Phrase::WritesOffBoard),
        (Statement::Mark(_), Some(write)) => (write.value != call.t)
            .then_some(Phrase::HarmWrongNumber { tile: write.value, t: call.t }),
        (Statement::TakeNumber, _) if call.arguments.size <= 1 => Some(Phrase::NothingStopsIt),
        (Statement::Return, _) => Some(Phrase::BackToCaller),
        _ => None,
    }
}
