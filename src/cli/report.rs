//! A verdict in words.

use super::names::Named;
use crate::check::{LabelScheme, ReusedLabel, Verdict};
use crate::notation::{Base, Notation};
use crate::tiling::Numbering;

/// How many faults are spelled out.
const MAX_LISTED_FAULTS: usize = 8;

/// The whole report on a board. `notes` and `is_list` are what was learnt in reading it.
pub fn write(
    verdict: &Verdict,
    notes: &[crate::formats::Note],
    base: Base,
    is_list: bool,
) -> String {
    let notation = Notation::full(base);
    let mut lines = vec![headline(verdict, notation)];
    if verdict.is_correct() {
        lines.push(method(verdict, is_list));
    } else {
        lines.extend(faults(verdict, notation));
    }
    for warning in warnings(verdict, notation) {
        lines.push(format!("Warning: {warning}"));
    }
    for note in
        notes_on_defect(verdict, notation).into_iter().chain(notes.iter().map(ToString::to_string))
    {
        lines.push(format!("Note: {note}"));
    }
    lines.push(format!("Cells are (row, column), counted from {}.", base.show(0)));
    lines.join("\n") + "\n"
}

/// The first line, which says whether the board is correct.
fn headline(verdict: &Verdict, notation: Notation) -> String {
    let size = verdict.board.size();
    let defect = match verdict.defect {
        Some(cell) => format!("defect {}", notation.cell(cell)),
        None => "no defect".to_owned(),
    };
    let board = format!("{}×{} board, {defect}", size.rows, size.cols);
    if verdict.is_correct() {
        format!("Correct: {board}, {}.", counted(verdict.trominoes, "tromino", "trominoes"))
    } else {
        format!("Wrong: {board}, {}.", counted(verdict.fault_count, "fault", "faults"))
    }
}

/// Says whether a correct board is the recursion's, and if so, how it is labelled.
fn method(verdict: &Verdict, is_list: bool) -> String {
    let Some(comparison) = verdict.comparison.filter(|comparison| comparison.has_its_shapes) else {
        return "It is not the divide-and-conquer tiling.".to_owned();
    };
    let scheme = comparison.exact_scheme();
    let labelling = if verdict.trominoes == 0 {
        "its base case".to_owned()
    } else if is_list {
        list_order(scheme).to_owned()
    } else {
        grid_labelling(scheme)
    };
    format!("It is the divide-and-conquer tiling, {labelling}.")
}

/// The labels of a list are the places of its trominoes in it, so they tell its order.
fn list_order(scheme: Option<LabelScheme>) -> &'static str {
    if scheme.is_some_and(|scheme| scheme.numbering == Numbering::Tiles) {
        "listed in call order"
    } else {
        "listed in another order than that of the calls"
    }
}

fn grid_labelling(scheme: Option<LabelScheme>) -> String {
    match scheme {
        Some(LabelScheme { numbering, first: 1 }) => {
            format!("in the '{}' numbering", numbering.name())
        }
        Some(LabelScheme { numbering, first }) => {
            format!("in the '{}' numbering, but counted from {first}", numbering.name())
        }
        None => "with labels of its own".to_owned(),
    }
}

/// The lines for the first faults of a wrong board, and for the call that is to blame.
fn faults(verdict: &Verdict, notation: Notation) -> Vec<String> {
    let mut lines = Vec::new();
    for fault in verdict.faults.iter().take(MAX_LISTED_FAULTS) {
        lines.push(format!("  {}", fault.describe(&verdict.board, notation)));
    }
    if verdict.fault_count > MAX_LISTED_FAULTS {
        lines.push(format!("  And {} more.", verdict.fault_count - MAX_LISTED_FAULTS));
    }
    if let Some(culprit) = verdict.culprit() {
        lines.extend(culprit.describe(&verdict.board, notation).map(|phrase| phrase.to_string()));
    }
    lines
}

/// What does not spoil the tiling, but may still be a mistake in the program.
fn warnings(verdict: &Verdict, notation: Notation) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(ReusedLabel { cell, repeats }) = verdict.reused_label {
        let label = verdict.board.show(verdict.board.at(cell));
        let cell = notation.cell(cell);
        let repeats = counted(repeats, "repeat", "repeats");
        warnings.push(format!(
            "label {label} is used for separate trominoes, again at {cell}; {repeats} in all."
        ));
    }
    if verdict.zero_is_tromino {
        let warning = "the three zeros at the centre are taken as tromino 0. \
                       If 0 means bare, that tromino is missing.";
        warnings.push(warning.to_owned());
    }
    warnings
}

/// How the defect was chosen, where the choice was not plain.
fn notes_on_defect(verdict: &Verdict, notation: Notation) -> Vec<String> {
    let mut notes = Vec::new();
    let count = verdict.defect_candidates;
    if let Some(cell) = verdict.defect
        && count > 1
    {
        let cell = notation.cell(cell);
        let why =
            if verdict.comparison.is_some() { "fits the recursion best" } else { "is the first" };
        notes.push(format!(
            "{count} cells look like the defect; {cell} {why}. Name another with --defect."
        ));
    }
    if let Some(label) = verdict.odd_mark() {
        let label = verdict.board.show(label);
        notes.push(format!("the lone {label} is taken as the mark for the defect."));
    }
    notes
}

/// `count` with the singular or the plural after it.
fn counted(count: usize, singular: &str, plural: &str) -> String {
    let noun = if count == 1 { singular } else { plural };
    format!("{count} {noun}")
}
