//! The reports of `check` and `judge`. This file has the verdict on one board, in words and as
//! JSON. Scripts rely on the names of the JSON fields, so they must not change.

pub mod class_list;
pub mod feedback;
pub mod judgement;

use std::path::Path;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::names::name_of;
use crate::board::tiling::{Cell, Numbering};
use crate::grade::check::{Cause, Fault, LabelScheme, ReusedLabel, Verdict};
use crate::grade::read::Note;
use crate::output::{Destination, Inputs, beginning_of};
use crate::text::notation::{Base, Notation};
use crate::text::{Language, Phrase};

/// How many faults are spelled out.
const MAX_LISTED_FAULTS: usize = 8;

/// Which files `judge` may write.
pub struct OutputRules {
    /// The files that are being judged.
    pub inputs: Inputs,
    /// Whether `--force` was given.
    pub may_replace: bool,
}

impl OutputRules {
    /// The destination at `path`, if the rules allow writing there. `is_ours` recognises an earlier
    /// report by its first bytes, so that it can be replaced even if it lies among the pupils'
    /// files.
    fn destination(&self, path: &Path, is_ours: impl Fn(&str) -> bool) -> Result<Destination> {
        let is_input = self.inputs.has_file(path)
            || (self.inputs.has_in_folder(path) && !is_ours(&beginning_of(path)));
        ensure!(!is_input, "it is among the files being judged, and is never replaced");
        ensure!(self.may_replace || !path.exists(), "it exists already; --force replaces it");
        let destination = Destination::new(path)?;
        Ok(if self.may_replace { destination } else { destination.only_if_new() })
    }
}

/// The whole report on a board.
pub fn write(verdict: &Verdict, base: Base, language: Language) -> String {
    let notation = Notation::full(base);
    let say = |phrase: Phrase| language.say(&phrase);
    let mut lines = vec![say(headline(verdict, notation))];
    // Only a square of side 2^k has one tiling that is the textbook's.
    if verdict.is_correct() && verdict.comparison.is_some() {
        lines.push(say(method(verdict)));
    }
    lines.extend(verdict.diagnosis(notation).into_iter().map(say));
    lines.extend(faults(verdict, notation).map(|fault| format!("  {}", say(fault))));
    lines.extend(warnings(verdict, notation).map(|own| say(Phrase::Warning { text: say(own) })));
    lines.extend(notes(verdict, notation).map(|own| say(Phrase::Note { text: say(own) })));
    lines.push(say(Phrase::CountedFrom { base: base.show(0) }));
    lines.join("\n") + "\n"
}

/// The first line, which says whether the board is correct. Scripts rely on its English form.
pub fn headline(verdict: &Verdict, notation: Notation) -> Phrase {
    let size = verdict.board.size();
    let size = format!("{}×{}", size.rows, size.cols);
    let defect = Box::new(match verdict.defect {
        Some(cell) => Phrase::DefectAt { cell: notation.cell(cell) },
        None => Phrase::WithNoDefect,
    });
    if verdict.is_correct() {
        Phrase::BoardIsCorrect { size, defect, count: verdict.trominoes }
    } else {
        Phrase::BoardIsWrong { size, defect, count: verdict.fault_count }
    }
}

/// Says whether a correct board is the recursion's, and if so, how it is labelled.
fn method(verdict: &Verdict) -> Phrase {
    let Some(comparison) = verdict.comparison.filter(|comparison| comparison.has_its_shapes) else {
        return Phrase::OtherMethod;
    };
    match comparison.exact_scheme() {
        _ if verdict.trominoes == 0 => Phrase::MethodBaseCase,
        _ if verdict.notes.contains(&Note::ShapeLabels) => Phrase::MethodOwnLabels,
        // The labels of a list are the positions of its lines, so they show the order of placing.
        Some(LabelScheme { numbering: Numbering::Tiles, .. }) if verdict.is_list => {
            Phrase::MethodInCallOrder
        }
        _ if verdict.is_list => Phrase::MethodInOtherOrder,
        Some(LabelScheme { numbering, first: 1 }) => {
            Phrase::MethodNumbered { name: name_of(numbering) }
        }
        Some(LabelScheme { numbering, first }) => {
            Phrase::MethodNumberedFrom { name: name_of(numbering), first }
        }
        None => Phrase::MethodOwnLabels,
    }
}

/// The first few faults, and how many more there are.
fn faults(verdict: &Verdict, notation: Notation) -> impl Iterator<Item = Phrase> {
    let listed = verdict.faults.iter().take(MAX_LISTED_FAULTS);
    let count = verdict.fault_count.saturating_sub(MAX_LISTED_FAULTS);
    listed
        .map(move |fault| fault.describe(&verdict.board, notation))
        .chain((count > 0).then_some(Phrase::AndMore { count }))
}

/// What does not spoil the tiling, but may still be a mistake in the program.
fn warnings(verdict: &Verdict, notation: Notation) -> impl Iterator<Item = Phrase> {
    let reuse = verdict.reused_label.map(|ReusedLabel { cell, repeats }| Phrase::LabelIsReused {
        label: verdict.board.show(verdict.board.at(cell)),
        cell: notation.cell(cell),
        repeats,
    });
    reuse.into_iter().chain(verdict.zero_is_tromino.then_some(Phrase::ZerosAreTromino))
}

/// What was decided where the board left a choice.
fn notes(verdict: &Verdict, notation: Notation) -> impl Iterator<Item = Phrase> {
    let count = verdict.defect_candidates;
    let choice = verdict
        .defect
        .filter(|_| count > 1)
        .map(|cell| Phrase::DefectIsChosen { count, cell: notation.cell(cell) });
    let mark = verdict
        .odd_mark()
        .map(|label| Phrase::LoneLabelIsMark { label: verdict.board.show(label) });
    choice.into_iter().chain(mark).chain(verdict.notes.iter().map(Note::describe))
}

/// A row and a column, as the user counts them.
#[derive(Clone, Copy, Serialize)]
pub struct JsonCell([u64; 2]);

impl JsonCell {
    /// `cell`, counted from `base`.
    pub fn new(cell: Cell, base: Base) -> Self {
        Self([base.show(cell.row), base.show(cell.col)])
    }
}

/// The object for a board that was read.
#[derive(Clone, Serialize)]
pub struct BoardReport {
    base: u64,
    /// Every board, where the input has several. The other fields then repeat the first wrong one.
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
    /// The object for `verdict`, with the faults described in `language`.
    pub fn new(verdict: &Verdict, base: Base, language: Language) -> Self {
        let size = verdict.board.size();
        let cell = |cell| JsonCell::new(cell, base);
        let fault = |fault: &Fault| JsonFault {
            cell: fault.cell().map(cell),
            text: language.say(&fault.describe(&verdict.board, Notation::full(base))),
        };
        let culprit = verdict.culprit().map(|culprit| culprit.sub);
        Self {
            base: base.show(0),
            boards: Vec::new(),
            call: culprit.map(|sub| JsonCall { origin: cell(sub.origin()), side: sub.side() }),
            cause: verdict.cause().map(Cause::name),
            defect: verdict.defect.map(cell),
            fault_count: verdict.fault_count,
            faults: verdict.faults.iter().map(fault).collect(),
            guessed_defect: verdict.guessed_defect().map(cell),
            size: [size.rows, size.cols],
            verdict: if verdict.is_correct() { "correct" } else { "wrong" },
        }
    }
}

/// The object for input that holds no board. A `()` is written as null, so that a script can read
/// the same fields as for a board.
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
    /// The object for the `error` in reading.
    pub fn new(error: &anyhow::Error) -> Self {
        Self { error: format!("{error:#}"), verdict: "unreadable", ..Self::default() }
    }
}
