//! A verdict as JSON. The names of its fields are released.

use serde_json::{Value, json};

use crate::board::tiling::Cell;
use crate::grade::check::{Cause, Fault, Verdict};
use crate::text::Language;
use crate::text::notation::{Base, Notation};

pub fn cell(cell: Cell, base: Base) -> Value {
    json!([base.show(cell.row), base.show(cell.col)])
}

/// The object for a board that was read.
pub fn of_verdict(verdict: &Verdict, base: Base, language: Language) -> Value {
    let size = verdict.board.size();
    let call = verdict.culprit().map(
        |culprit| json!({"origin": cell(culprit.sub.origin(), base), "side": culprit.sub.side()}),
    );
    let fault = |fault: &Fault| {
        json!({
            "cell": fault.cell().map(|own| cell(own, base)),
            "text": language.say(&fault.describe(&verdict.board, Notation::full(base))),
        })
    };
    json!({
        "verdict": if verdict.is_correct() { "correct" } else { "wrong" },
        "size": [size.rows, size.cols],
        "base": base.show(0),
        "defect": verdict.defect.map(|defect| cell(defect, base)),
        "guessed_defect": verdict.guessed_defect().map(|defect| cell(defect, base)),
        "call": call,
        "cause": verdict.cause().map(Cause::name),
        "fault_count": verdict.fault_count,
        "faults": verdict.faults.iter().map(fault).collect::<Vec<_>>(),
    })
}

/// The object for input that holds no board.
pub fn of_error(error: &anyhow::Error) -> Value {
    json!({
        "verdict": "unreadable",
        "error": format!("{error:#}"),
        "size": null,
        "defect": null,
        "call": null,
        "cause": null,
        "faults": [],
    })
}
