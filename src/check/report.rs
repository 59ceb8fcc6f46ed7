//! The report on one board, in words and as JSON. Scripts rely on the names of the JSON fields, so
//! they must not change.

use serde::Serialize;

use super::{Cause, CheckedBoard, Fault, LabelScheme, ReusedLabel};
use crate::board::tiling::{Cell, Numbering};
use crate::text::notation::{Base, Notation, numbering_name};
use crate::text::{Language, Phrase};

const MAX_LISTED_FAULTS: usize = 8;

/// Returns the whole report on a board, as text.
pub fn write(checked: &CheckedBoard, base: Base, language: Language) -> String {
    write_with(checked.diagnosis(Notation::full(base)), checked, base, language)
}

/// Returns the report on a board, with `diagnosis` in place of the board's own diagnosis.
pub fn write_with(
    diagnosis: Vec<Phrase>,
    checked: &CheckedBoard,
    base: Base,
    language: Language,
) -> String {
    let notation = Notation::full(base);
    let say = |phrase: Phrase| language.say(&phrase);
    let mut lines = vec![say(headline(checked, notation))];
    // The textbook defines a tiling only for a square of side 2^k.
    if checked.is_correct() && checked.comparison.is_some() {
        lines.push(say(method(checked)));
    }
    lines.extend(diagnosis.into_iter().map(say));
    lines.extend(faults(checked, notation).map(|fault| format!("  {}", say(fault))));
    let warnings =
        warnings(checked, notation).map(|warning| Phrase::Warning { text: say(warning) });
    let notes = notes(checked, notation).map(|note| Phrase::Note { text: say(note) });
    lines.extend(warnings.chain(notes).map(say));
    lines.push(say(Phrase::CountedFrom { base: base.show(0) }));
    lines.join("\n") + "\n"
}

/// The first line, which says whether the board is correct. Scripts rely on its English form.
pub fn headline(checked: &CheckedBoard, notation: Notation) -> Phrase {
    let size = checked.board.size();
    let size = format!("{}×{}", size.rows, size.cols);
    let defect = Box::new(match checked.defect {
        Some(cell) => Phrase::DefectAt { cell: notation.cell(cell) },
        None => Phrase::WithNoDefect,
    });
    if checked.is_correct() {
        Phrase::BoardIsCorrect { size, defect, count: checked.trominoes }
    } else {
        Phrase::BoardIsWrong { size, defect, count: checked.fault_count }
    }
}

/// Says whether a correct board is the recursion's, and if so, how it is labelled.
fn method(checked: &CheckedBoard) -> Phrase {
    let Some(comparison) = checked.comparison.filter(|comparison| comparison.has_its_shapes) else {
        return Phrase::OtherMethod;
    };
    match comparison.fit.filter(|fit| fit.is_exact).map(|fit| fit.scheme) {
        _ if checked.trominoes == 0 => Phrase::MethodBaseCase,
        _ if checked.notes.contains(&Phrase::NoteShapeLabels) => Phrase::MethodOwnLabels,
        // The labels of a list are the positions of its lines, so they show the order of placing.
        Some(LabelScheme { numbering: Numbering::Tiles, .. }) if checked.is_list => {
            Phrase::MethodInCallOrder
        }
        _ if checked.is_list => Phrase::MethodInOtherOrder,
        Some(LabelScheme { numbering, first: 1 }) => {
            Phrase::MethodNumbered { name: numbering_name(numbering).to_owned() }
        }
        Some(LabelScheme { numbering, first }) => {
            Phrase::MethodNumberedFrom { name: numbering_name(numbering).to_owned(), first }
        }
        None => Phrase::MethodOwnLabels,
    }
}

/// The first few faults, and how many more there are.
fn faults(checked: &CheckedBoard, notation: Notation) -> impl Iterator<Item = Phrase> {
    let listed = checked.faults.iter().take(MAX_LISTED_FAULTS);
    let count = checked.fault_count.saturating_sub(MAX_LISTED_FAULTS);
    listed
        .map(move |fault| fault.describe(&checked.board, notation))
        .chain((count > 0).then_some(Phrase::AndMore { count }))
}

/// Returns warnings about things that leave the tiling valid but may be mistakes in the program.
fn warnings(checked: &CheckedBoard, notation: Notation) -> impl Iterator<Item = Phrase> {
    let reuse = checked.reused_label.map(|ReusedLabel { cell, repeats }| Phrase::LabelIsReused {
        label: checked.board.show(checked.board.at(cell)),
        cell: notation.cell(cell),
        repeats,
    });
    reuse.into_iter().chain(checked.zero_is_tromino.then_some(Phrase::ZerosAreTromino))
}

/// Returns a note for each decision that was made where the input was ambiguous.
fn notes(checked: &CheckedBoard, notation: Notation) -> impl Iterator<Item = Phrase> {
    let count = checked.defect_candidates;
    let choice = checked
        .defect
        .filter(|_| count > 1)
        .map(|cell| Phrase::DefectIsChosen { count, cell: notation.cell(cell) });
    let mark = checked
        .odd_mark()
        .map(|label| Phrase::LoneLabelIsMark { label: checked.board.show(label) });
    choice.into_iter().chain(mark).chain(checked.notes.iter().cloned())
}

/// A row and a column, as the user counts them.
#[derive(Clone, Copy, Serialize)]
pub struct JsonCell([u64; 2]);

impl JsonCell {
    /// Converts `cell` to coordinates that count from `base`.
    pub fn new(cell: Cell, base: Base) -> Self {
        Self([base.show(cell.row), base.show(cell.col)])
    }
}

/// The JSON report on a board that could be read.
#[derive(Clone, Serialize)]
pub struct BoardReport {
    base: u64,
    /// A report for each board, if the input has several. The other fields then repeat those of the
    /// first wrong board.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub boards: Vec<BoardReport>,
    call: Option<JsonCall>,
    cause: Option<&'static str>,
    defect: Option<JsonCell>,
    fault_count: usize,
    faults: Vec<JsonFault>,
    guessed_defect: Option<JsonCell>,
    size: [u64; 2],
    verdict: &'static str,
}

#[derive(Clone, Serialize)]
struct JsonCall {
    origin: JsonCell,
    side: u64,
}

#[derive(Clone, Serialize)]
struct JsonFault {
    cell: Option<JsonCell>,
    text: String,
}

impl BoardReport {
    /// Builds the report on `checked`, with the faults described in `language`.
    pub fn new(checked: &CheckedBoard, base: Base, language: Language) -> Self {
        let size = checked.board.size();
        let cell = |cell| JsonCell::new(cell, base);
        let fault = |fault: &Fault| JsonFault {
            cell: fault.cell().map(cell),
            text: language.say(&fault.describe(&checked.board, Notation::full(base))),
        };
        let culprit = checked.culprit().map(|culprit| culprit.sub);
        Self {
            base: base.show(0),
            boards: Vec::new(),
            call: culprit.map(|sub| JsonCall { origin: cell(sub.origin()), side: sub.side() }),
            cause: checked.cause().map(Cause::name),
            defect: checked.defect.map(cell),
            fault_count: checked.fault_count,
            faults: checked.faults.iter().map(fault).collect(),
            guessed_defect: checked.guessed_defect().map(cell),
            size: [size.rows, size.cols],
            verdict: if checked.is_correct() { "correct" } else { "wrong" },
        }
    }
}

/// The JSON report on input that holds no board. A `()` is written as null, so that a script can
/// read the same fields as for a board.
#[derive(Default, Serialize)]
pub struct UnreadableReport {
    call: (),
    cause: (),
    defect: (),
    error: String,
    faults: [JsonFault; 0],
    size: (),
    verdict: &'static str,
}

impl UnreadableReport {
    /// Builds the report on input that failed to be read with `error`.
    pub fn new(error: &anyhow::Error) -> Self {
        Self { error: format!("{error:#}"), verdict: "unreadable", ..Self::default() }
    }
}
