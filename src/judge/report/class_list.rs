//! The file that `judge --report` writes, with a row for each program. Scripts rely on the names of
//! its fields, so they must not change.

use std::path::Path;

use anyhow::{Context, Result, bail};
use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;

use super::{OutputRules, ReportWriter};
use crate::check::Cause;
use crate::check::report::JsonCell;
use crate::judge::ProgramResult;
use crate::judge::homework::Submission;
use crate::output::Destination;
use crate::output::csv::{csv_field, text_field};
use crate::text::notation::{Base, printable_path};

const COLUMNS: [&str; 13] = [
    "program", "verdict", "k", "defect", "cause", "input", "summary", "passed", "tried", "notes",
    "function", "lines", "pupil",
];

/// The report file, in CSV or JSON, whose path has been checked for writing.
pub struct ClassList {
    /// The path, made safe to show.
    name: String,
    destination: Destination,
    is_csv: bool,
    /// The base of the column `defect`, which is the same for every program.
    base: Base,
}

impl ClassList {
    /// Checks that `path` can be written, before any time is spent on judging.
    pub fn prepare(path: &Path, rules: &OutputRules, base: Base) -> Result<Self> {
        let name = printable_path(path);
        let ending = path.extension().map(|ending| ending.to_string_lossy().to_lowercase());
        let is_csv = match ending.as_deref() {
            Some("csv") => true,
            Some("json") => false,
            _ => bail!("--report {name}: the name must end in .csv or .json"),
        };
        let is_ours = |text: &str| {
            text.starts_with("program,verdict,k,defect,")
                || text.starts_with("[\n  {\n    \"cause\":")
        };
        let destination =
            rules.destination(path, is_ours).with_context(|| format!("--report {name}"))?;
        Ok(Self { name, destination, is_csv, base })
    }

    /// Writes the file. `results` has one entry for each of `submissions`.
    pub fn write(
        &self,
        writer: &ReportWriter,
        submissions: &[Submission],
        results: &[ProgramResult],
    ) -> Result<()> {
        let entries: Vec<_> = submissions
            .iter()
            .zip(results)
            .map(|(submission, result)| ProgramReport::new(writer, submission, result, self.base))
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

/// One program's JSON object or CSV row.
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
    verdict: String,
    pupil: String,
}

#[derive(Serialize)]
struct JsonLine {
    file: String,
    line: usize,
}

impl ProgramReport {
    fn new(
        writer: &ReportWriter,
        submission: &Submission,
        result: &ProgramResult,
        base: Base,
    ) -> Self {
        let verdict = &result.verdict;
        let function = result.function.as_ref();
        Self {
            cause: result.cause.as_ref().map(Cause::name),
            function: function
                .map(|function| if function.failure.is_some() { "wrong" } else { "correct" }),
            lines: (result.mended_lines().iter())
                .map(|mended| JsonLine { file: mended.file.clone(), line: mended.line.number })
                .collect(),
            defect: verdict.failing_defect().map(|defect| JsonCell::new(defect, base)),
            input: verdict.convention().map(|convention| writer.short_convention(convention)),
            k: verdict.failing_k(),
            notes: writer.notes(result),
            passed: result.score.passed,
            tried: result.score.tried,
            program: submission.name.clone(),
            summary: writer.summary(result),
            verdict: verdict.label().to_string(),
            pupil: submission.pupil.clone(),
        }
    }
}

fn as_csv(entries: &[ProgramReport]) -> Result<String> {
    let field = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text_field(text),
        other => csv_field(&other.to_string()),
    };
    let row = |entry: &ProgramReport| {
        let mut fields = serde_json::to_value(entry)?;
        // People read the spreadsheet, so these two lists become plain text rather than JSON.
        let mut lines = entry.lines.iter().map(|line| format!("{}:{}", line.file, line.line));
        fields["lines"] = lines.join(" ").into();
        fields["notes"] = entry.notes.join(" ").into();
        Ok(COLUMNS.map(|column| field(&fields[column])).join(",") + "\n")
    };
    let rows = entries.iter().map(row).collect::<Result<String>>()?;
    let text = COLUMNS.join(",") + "\n" + &rows;
    // Without a byte-order mark, Excel reads non-ASCII text in the system's legacy encoding.
    Ok(if text.is_ascii() { text } else { format!("\u{feff}{text}") })
}
