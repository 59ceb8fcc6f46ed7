//! The file that `judge --report` writes, with a row for each program. Scripts rely on the names of
//! its fields, so they must not change.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Serialize;
use serde_json::Value;

use super::judgement::ReportWriter;
use super::{JsonCell, OutputRules};
use crate::grade::check::Cause;
use crate::grade::homework::Submission;
use crate::grade::judge::Marking;
use crate::output::Destination;
use crate::output::printout::csv_field;
use crate::text::notation::printable;

const COLUMNS: [&str; 12] = [
    "program", "verdict", "k", "defect", "cause", "input", "summary", "passed", "tried", "notes",
    "function", "lines",
];

/// A report file that may be written, as CSV or JSON.
pub struct ClassList {
    /// The path, made safe to show.
    name: String,
    destination: Destination,
    is_csv: bool,
}

impl ClassList {
    /// Checks that `path` can be written, before any time is spent on judging.
    pub fn prepare(path: &Path, rules: &OutputRules) -> Result<Self> {
        let name = printable(&path.display().to_string());
        let ending = path.extension().map(|ending| ending.to_string_lossy().to_lowercase());
        let is_csv = match ending.as_deref() {
            Some("csv") => true,
            Some("json") => false,
            _ => bail!("--report {name}: the name must end in .csv or .json"),
        };
        let is_ours = |text: &str| {
            text.starts_with(&COLUMNS.join(",")) || text.starts_with("[\n  {\n    \"cause\":")
        };
        let destination =
            rules.destination(path, is_ours).with_context(|| format!("--report {name}"))?;
        Ok(Self { name, destination, is_csv })
    }

    /// Writes the file. `markings` has one entry for each of `submissions`.
    pub fn write(
        &self,
        writer: &ReportWriter,
        submissions: &[Submission],
        markings: &[Marking],
    ) -> Result<()> {
        let entries: Vec<_> = submissions
            .iter()
            .zip(markings)
            .map(|(submission, marking)| ProgramReport::new(writer, submission, marking))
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
    function: Option<&'static str>,
    input: Option<String>,
    k: Option<u32>,
    lines: Vec<JsonLine>,
    notes: Vec<String>,
    passed: usize,
    program: String,
    summary: String,
    tried: usize,
    verdict: &'static str,
}

#[derive(Serialize)]
struct JsonLine {
    file: String,
    line: usize,
}

impl ProgramReport {
    fn new(writer: &ReportWriter, submission: &Submission, marking: &Marking) -> Self {
        let judgement = &marking.judgement;
        let function = marking.function.as_ref();
        let lines = function.iter().flat_map(|function| &function.lines);
        Self {
            cause: judgement.cause().map(Cause::name),
            function: function
                .map(|function| if function.failure.is_some() { "wrong" } else { "correct" }),
            lines: lines
                .map(|line| JsonLine { file: line.file.clone(), line: line.number })
                .collect(),
            defect: judgement.failing_defect().map(|defect| JsonCell::new(defect, writer.base)),
            input: judgement.convention().map(|convention| writer.short_convention(convention)),
            k: judgement.failing_k(),
            notes: writer.notes(marking),
            passed: marking.score.passed,
            tried: marking.score.tried,
            program: submission.name.clone(),
            summary: writer.summary(marking),
            verdict: judgement.name(),
        }
    }
}

fn as_csv(entries: &[ProgramReport]) -> Result<String> {
    let field = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => csv_field(&printable(text)),
        other => csv_field(&other.to_string()),
    };
    let row = |entry: &ProgramReport| {
        let mut fields = serde_json::to_value(entry)?;
        // A spreadsheet is for reading, so these lists are written out.
        let lines: Vec<_> =
            entry.lines.iter().map(|own| format!("{}:{}", own.file, own.line)).collect();
        fields["lines"] = lines.join(" ").into();
        fields["notes"] = entry.notes.join(" ").into();
        Ok(COLUMNS.map(|column| field(&fields[column])).join(",") + "\n")
    };
    let rows = entries.iter().map(row).collect::<Result<String>>()?;
    let text = COLUMNS.join(",") + "\n" + &rows;
    // Without a byte-order mark, Excel takes anything beyond ASCII for the system's old encoding.
    Ok(if text.is_ascii() { text } else { format!("\u{feff}{text}") })
}
