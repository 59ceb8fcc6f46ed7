//! Finds the first line at which a program's mistake matters.
//!
//! A changed line often runs and does no harm. A wrong hole, for one, is harmless if it lies just
//! beyond the right one, as the tests only ask on which side of the middle it is.

use crate::board::tiling::{Quadrant, Statement};
use crate::replay::code::LineNarrator;
use crate::replay::program::{Arguments, Program};
use crate::replay::recorded::{RecordedLine, Recording};
use crate::text::Phrase;

#[derive(Clone, Copy, Debug)]
pub struct Harm {
    /// An index into the recording's lines.
    pub line: usize,
    kind: HarmKind,
}

/// What a line did that the textbook's would not have. Cells are a row and a column.
#[derive(Clone, Copy, Debug)]
enum HarmKind {
    SplitsOneCell,
    RepeatsNumber { t: i64 },
    MissesHole { quadrant: Quadrant },
    MarksWrongCell { right: [i128; 2] },
    WritesWrongNumber { tile: i64, t: i64 },
    GivesWrongHole { right: [i128; 2] },
}

pub fn first(program: &Program, recording: &Recording) -> Option<Harm> {
    let textbook = Program::textbook();
    recording.lines.iter().enumerate().find_map(|(index, line)| {
        Some(Harm { line: index, kind: harm_of(line, program, &textbook, recording)? })
    })
}

fn harm_of(
    line: &RecordedLine,
    program: &Program,
    textbook: &Program,
    recording: &Recording,
) -> Option<HarmKind> {
    let call = &recording.calls[line.call];
    let arguments = &call.arguments;
    match line.place.statement()? {
        Statement::TakeNumber if arguments.size == 1 => Some(HarmKind::SplitsOneCell),
        Statement::TakeNumber => {
            (call.t as usize != line.step).then_some(HarmKind::RepeatsNumber { t: call.t })
        }
        Statement::TestHole(quadrant) => {
            let [own, right] =
                [program, textbook].map(|program| program.branch(quadrant).holds_hole(arguments));
            (own != right).then_some(HarmKind::MissesHole { quadrant })
        }
        Statement::Mark(quadrant) => {
            let [own, right] = [program, textbook]
                .map(|program| arguments.evaluate(program.branch(quadrant).mark));
            match line.write {
                _ if own != right => Some(HarmKind::MarksWrongCell { right }),
                Some(write) if write.value != call.t => {
                    Some(HarmKind::WritesWrongNumber { tile: write.value, t: call.t })
                }
                _ => None,
            }
        }
        Statement::Recurse(quadrant) => {
            let [own, right] = [program, textbook]
                .map(|program| effective_hole(&program.branch(quadrant).call(arguments)));
            (own != right).then_some(HarmKind::GivesWrongHole { right })
        }
        Statement::TestSize | Statement::Return => None,
    }
}

/// The cell that a call treats as its hole, which is the one of its own that is nearest to it.
fn effective_hole(call: &Arguments) -> [i128; 2] {
    let nearest = |hole: i128, start: i128| hole.min(start + call.size - 1).max(start);
    [nearest(call.dr, call.tr), nearest(call.dc, call.tc)]
}

impl Harm {
    pub fn explain(self, narrator: &LineNarrator) -> Phrase {
        match self.kind {
            HarmKind::SplitsOneCell => Phrase::HarmSplitsOneCell,
            HarmKind::RepeatsNumber { t } => Phrase::HarmRepeatsNumber { t },
            HarmKind::MissesHole { quadrant } => {
                Phrase::HarmMissesHole { quadrant: quadrant.into() }
            }
            HarmKind::MarksWrongCell { right } => {
                Phrase::HarmWrongCell { right: narrator.cell(right) }
            }
            HarmKind::WritesWrongNumber { tile, t } => Phrase::HarmWrongNumber { tile, t },
            HarmKind::GivesWrongHole { right } => {
                Phrase::HarmWrongHole { right: narrator.cell(right) }
            }
        }
    }
}
