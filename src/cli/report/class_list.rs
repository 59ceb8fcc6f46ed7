//! The file that `judge --report` writes. The names of its fields are released.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde_json::Value;

use super::json::JsonCell;
use super::judgement::Narrator;
use crate::grade::check::Cause;
use crate::grade::homework::Submission;
use crate::grade::judge::Marking;
use crate::output::Destination;
use crate::output::printout::csv_field;
use crate::text::notation::printable;

const COLUMNS: [&str; 10] =
    ["program", "verdict", "k", "defect", "cause", "input", "summary", "passed", "tried", "notes"];

pub struct ClassList {
    /// The path, made safe to show.
    name: String,
    destination: Destination,
    is_csv: bool,
}

impl ClassList {
    /// Finds what is wrong with `path` before any time is spent on judging.
    pub fn prepare(path: &Path) -> Result<Self> {
        let name = printable(&path.display().to_string());
        let ending = path.extension().map(|ending| ending.to_string_lossy().to_lowercase());
        let is_csv = match ending.as_deref() {
            Some("csv") => true,
            Some("json") => false,
            _ => bail!("--report {name}: the name must end in .csv or .json"),
        };
        let destination = Destination::new(path).with_context(|| format!("--report {name}"))?;
        Ok(Self { name, destination, is_csv })
    }

    pub fn write(
        &self,
        narrator: &Narrator,
        submissions: &[Submission],
        markings: &[Marking],
    ) -> Result<()> {
        let entries: Vec<_> = submissions
            .iter()
            .zip(markings)
            .map(|(submission, marking)| ProgramReport::new(narrator, submission, marking))
            .collect();
        let text = if self.is_csv {
            as_csv(&entries)?
        } else {
            serde_json::to_string_pretty(&entries)? + "\n"
        };
        self.destination
            .save(text.as_bytes())
            .with_context(|| format!("cannot write {}", self.name))
    }
}

/// The object, or the row, for one program.
#[derive(Serialize)]
struct ProgramReport {
    cause: Option<&'static str>,
    defect: Option<JsonCell>,
    input: Option<String>,
    k: Option<u32>,
    notes: Vec<String>,
    passed: usize,
    program: String,
    summary: String,
    tried: usize,
    verdict: &'static str,
}

impl ProgramReport {
    fn new(narrator: &Narrator, submission: &Submission, marking: &Marking) -> Self {
        let judgement = &marking.judgement;
        let failure = judgement.failure();
        let defect = failure.and_then(|failure| failure.defect());
        Self {
            cause: judgement.cause().map(Cause::name),
            defect: defect.map(|defect| JsonCell::new(defect, narrator.base)),
            input: judgement.convention().map(|convention| narrator.short_convention(convention)),
            k: failure.map(|failure| failure.tiling.k()),
            notes: narrator.notes(marking),
            passed: marking.score.passed,
            tried: marking.score.tried,
            program: submission.name.clone(),
            summary: narrator.summary(marking),
            verdict: judgement.name(),
        }
    }
}

fn as_csv(entries: &[ProgramReport]) -> Result<String> {
    let entries = entries.iter().map(serde_json::to_value).collect::<Result<Vec<_>, _>>()?;
    let field = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => csv_field(&printable(text)),
        Value::Array(items) if items.iter().all(Value::is_string) => csv_field(&printable(
            &items.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" "),
        )),
        other => csv_field(&other.to_string()),
    };
    let rows =
        entries.iter().map(|entry| COLUMNS.map(|column| field(&entry[column])).join(",") + "\n");
    let text = COLUMNS.join(",") + "\n" + &rows.collect::<String>();
    // Without a byte-order mark, Excel takes anything beyond ASCII for the system's old encoding.
    Ok(if text.is_ascii() { text } else { format!("\u{feff}{text}") })
}
