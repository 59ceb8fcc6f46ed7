//! A verdict as JSON. The names of its fields are released.

use serde::Serialize;

use crate::board::tiling::Cell;
use crate::grade::check::{Cause, Fault, Verdict};
use crate::text::Language;
use crate::text::notation::{Base, Notation};

/// A row and a column, as the user counts them.
#[derive(Clone, Copy, Serialize)]
pub struct JsonCell([u64; 2]);

impl JsonCell {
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
    pub fn new(error: &anyhow::Error) -> Self {
        Self { error: format!("{error:#}"), verdict: "unreadable", ..Self::default() }
    }
}
