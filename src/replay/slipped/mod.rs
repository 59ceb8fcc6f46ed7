//! Records the textbook's program with one mistake in it, and has the words for that.

mod harm;

use harm::Harm;

use super::code::LineNarrator;
use super::program::{
    Arguments, BaseCase, CellWrite, LineRole, Listing, ListingLine, MAX_DEPTH, Observer, Program,
    Slip, Style, interpret,
};
use super::recorded::{
    Commentary, LineAtHand, RecordedRun, RecordedWrite, Recording, RecordingMaker,
};
use super::{LinePlace, Source};
use crate::board::tiling::{Statement, Tiling};
use crate::text::Phrase;

impl RecordedRun {
    /// The run of the program with `slip`. The board's k must be at most [`Slip::MAX_K`].
    pub fn of_slip(slip: Slip, tiling: Tiling) -> Self {
        let program = slip.program();
        let recording = Recording::of_program(&program, tiling);
        let right_board = Recording::of_program(&Program::textbook(), tiling).board();
        let wrong_cells =
            recording.board().iter().zip(right_board).filter(|(own, right)| *own != right).count();
        let is_right = wrong_cells == 0 && recording.has_finished;
        let harm = harm::first(&program, &recording).filter(|_| !is_right);
        Self {
            recording: Recording { is_right, harm: harm.map(|harm| harm.line), ..recording },
            commentary: Box::new(SlipCommentary { program, wrong_cells, harm }),
        }
    }
}

impl Recording {
    /// Runs `program` on the board of `tiling`, which must be small enough to record.
    pub fn of_program(program: &Program, tiling: Tiling) -> Self {
        let mut observer = LineRecorder { program, maker: RecordingMaker::new(tiling) };
        let end =
            interpret(program, Style::in_textbook_order(BaseCase::Return), &tiling, &mut observer);
        Self { has_finished: end.is_continue(), ..observer.maker.finish() }
    }
}

struct LineRecorder<'a> {
    program: &'a Program,
    maker: RecordingMaker,
}

impl Observer for LineRecorder<'_> {
    fn enter(&mut self, arguments: &Arguments) {
        self.maker.enter(*arguments);
    }

    fn line(&mut self, statement: Statement, tile: u32, write: Option<CellWrite>) {
        let Some(arguments) = self.maker.arguments() else { return };
        if statement == Statement::TakeNumber {
            self.maker.begin_step(tile.into());
        }
        let write =
            write.map(|CellWrite { cell, value }| RecordedWrite { cell, value: value.into() });
        let place = LinePlace::of_statement(self.program, &arguments, statement);
        self.maker.line(
            place,
            self.program.cell_named_by(statement, &arguments),
            tile.into(),
            write,
        );
    }

    fn leave(&mut self) {
        self.maker.leave();
    }
}

#[derive(Debug)]
struct SlipCommentary {
    program: Program,
    /// How many cells end up with another number than the right one.
    wrong_cells: usize,
    /// The first line that does harm, unless the board comes out right.
    harm: Option<Harm>,
}

impl Commentary for SlipCommentary {
    fn source(&self) -> &dyn Source {
        &self.program
    }

    fn function(&self) -> &str {
        "cover"
    }

    /// The slip is named by the line that it changes.
    fn outcome(&self, recording: &Recording, listing: Listing) -> Phrase {
        let lines = listing.able_to_show(&self.program).lines(&self.program);
        let changed =
            lines.iter().find(|line| line.is_changed() && line.role != LineRole::Structure);
        let line = changed
            .map(ListingLine::text)
            .unwrap_or_default()
            .trim_end_matches([';', ':'])
            .to_owned();
        match self.wrong_cells {
            _ if !recording.has_finished => Phrase::StackOverflows { depth: MAX_DEPTH },
            0 => Phrase::SlipPasses { line },
            count => Phrase::SlipFails { line, count },
        }
    }

    fn narrate(&self, line: &LineAtHand) -> Vec<Phrase> {
        let Some(narrator) =
            LineNarrator::new(&self.program, line.moment, line.notation, line.listing)
        else {
            return Vec::new();
        };
        let meaning = match self.harm {
            Some(harm) if harm.line == line.index => harm.explain(&narrator),
            _ if line.is_where_it_stopped() => self.outcome(line.recording, line.listing),
            _ => line.damage().or_else(|| trouble_at(line)).unwrap_or_else(|| narrator.meaning()),
        };
        vec![narrator.effect(), meaning]
    }
}

/// What else is amiss at a line, where the words for a correct run would be untrue.
fn trouble_at(at_hand: &LineAtHand) -> Option<Phrase> {
    let line = &at_hand.recording.lines[at_hand.index];
    let call = &at_hand.recording.calls[line.call];
    match (line.place.statement()?, line.write) {
        (Statement::Mark(_), None) => Some(Phrase::WritesOffBoard),
        (Statement::Mark(_), Some(write)) => (write.value != call.t)
            .then_some(Phrase::HarmWrongNumber { tile: write.value, t: call.t }),
        (Statement::TakeNumber, _) if call.arguments.size <= 1 => Some(Phrase::NothingStopsIt),
        (Statement::Return, _) => Some(Phrase::BackToCaller),
        _ => None,
    }
}
