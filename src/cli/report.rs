//! A verdict in words.

use super::names::Named;
use crate::check::{Naming, Verdict};
use crate::notation::{Base, Notation};

/// How many faults are spelled out.
const MOST_LISTED: usize = 8;

/// `notes` are those from reading the board.
pub fn write(verdict: &Verdict, notes: &[String], base: Base, is_list: bool) -> String {
    let (board, notation) = (&verdict.board, Notation::full(base));
    let size = format!("{0}×{0}", board.side());
    let defect = verdict
        .defect
        .map_or("no defect".to_owned(), |cell| format!("defect {}", notation.cell(cell)));
    let mut lines = Vec::new();
    if verdict.is_correct() {
        lines.push(format!(
            "Correct: {size} board, {defect}, {}.",
            counted(verdict.trominoes, "tromino", "trominoes")
        ));
        lines.push(method(verdict, is_list));
    } else {
        lines.push(format!(
            "Wrong: {size} board, {defect}, {}.",
            counted(verdict.fault_count, "fault", "faults")
        ));
        lines.extend(
            verdict
                .faults
                .iter()
                .take(MOST_LISTED)
                .map(|fault| format!("  {}", fault.describe(board, notation))),
        );
        lines.extend(
            (verdict.fault_count > MOST_LISTED)
                .then(|| format!("  And {} more.", verdict.fault_count - MOST_LISTED)),
        );
        lines.extend(
            verdict
                .culprit()
                .into_iter()
                .flat_map(|culprit| culprit.describe(board, notation))
                .map(|phrase| phrase.to_string()),
        );
    }
    if let Some((cell, count)) = verdict.reused_label {
        let (label, cell) = (board.show(board.at(cell)), notation.cell(cell));
        lines.push(format!(
            "Warning: label {label} is used for separate trominoes, again at {cell}; {} in all.",
            counted(count, "repeat", "repeats")
        ));
    }
    if verdict.zero_is_tromino {
        lines.push("Warning: the three zeros at the centre are taken as tromino 0. If 0 means bare, that tromino is missing.".to_owned());
    }
    if let Some(cell) = verdict.defect.filter(|_| verdict.defect_candidates > 1) {
        let why =
            if verdict.comparison.is_some() { "fits the recursion best" } else { "is the first" };
        let (count, cell) = (verdict.defect_candidates, notation.cell(cell));
        lines.push(format!(
            "Note: {count} cells look like the defect; {cell} {why}. Name another with --defect."
        ));
    }
    lines.extend(verdict.odd_mark().map(|label| {
        format!("Note: the lone {} is taken as the mark for the defect.", board.show(label))
    }));
    lines.extend(notes.iter().map(|note| format!("Note: {note}")));
    lines.push(format!("Cells are (row, column), counted from {}.\n", base.show(0)));
    lines.join("\n")
}

fn method(verdict: &Verdict, is_list: bool) -> String {
    let Some(comparison) = verdict.comparison.filter(|comparison| comparison.has_its_shapes) else {
        return "It is not the divide-and-conquer tiling.".to_owned();
    };
    let naming = comparison.naming.filter(|&(_, is_exact)| is_exact).map(|(naming, _)| naming);
    let labelled = match naming {
        _ if verdict.trominoes == 0 => "its base case".to_owned(),
        Some(Naming { numbering, .. }) if is_list && numbering == Default::default() => {
            "listed in call order".to_owned()
        }
        _ if is_list => "listed in another order than that of the calls".to_owned(),
        Some(Naming { numbering, first: 1 }) => format!("in the '{}' numbering", numbering.name()),
        Some(Naming { numbering, first }) => {
            format!("in the '{}' numbering, but counted from {first}", numbering.name())
        }
        None => "with labels of its own".to_owned(),
    };
    format!("It is the divide-and-conquer tiling, {labelled}.")
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
