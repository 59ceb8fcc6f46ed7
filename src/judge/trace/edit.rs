//! Small edits to a pupil's source, and the changed lines that they produce.

use std::ops::Range;

use itertools::Itertools;

use crate::judge::homework::SourceFile;
use crate::judge::text::Message;
use crate::replay::SourceLine;
use crate::text::notation::printable;

/// A replacement for part of one line.
#[derive(Clone, Debug)]
pub struct Edit {
    pub line: SourceLine,
    /// The byte range of the file that is replaced. `old` is its text.
    pub bytes: Range<usize>,
    pub old: String,
    pub new: String,
    /// The bytes of the expression that the logging copy replaces as a whole to make this edit.
    pub expression: Range<usize>,
}

/// A line of the pupil's source, and what it must be changed to.
#[derive(Clone, Debug)]
pub struct MendedLine {
    /// The file's path within the submission.
    pub file: String,
    pub line: SourceLine,
    pub text: String,
    pub new_text: String,
    /// The part of the line that changes, before and after.
    old: String,
    new: String,
}

impl Edit {
    /// Whether the logging copy can make this edit and `other` in one run.
    pub fn goes_with(&self, other: &Self) -> bool {
        self.line.file != other.line.file
            || self.expression.end <= other.expression.start
            || other.expression.end <= self.expression.start
    }

    /// Whether the edit keeps the old text and appends a term, such as `+ 1`.
    pub fn adds_term(&self) -> bool {
        self.new.strip_prefix(&self.old).is_some_and(|rest| rest.contains(['+', '-', '/']))
    }

    /// Whether the edit replaces an accidental `=`. A stray assignment corrupts a variable, so its
    /// harm may show on any line.
    pub fn removes_assignment(&self) -> bool {
        self.old == "="
    }

    /// Whether this edit and the later `other` exchange two whole expressions of one line.
    pub fn swaps_with(&self, other: &Self) -> bool {
        self.line == other.line
            && self.bytes.end <= other.bytes.start
            && [self, other].iter().all(|edit| edit.bytes == edit.expression)
            && self.new == other.old
            && self.old == other.new
    }
}

impl MendedLine {
    /// Returns the lines of `files` that `edits` change, in source order.
    pub fn all(files: &[SourceFile], edits: &[&Edit]) -> Vec<Self> {
        let mended = |line: SourceLine| {
            let edits: Vec<_> = edits.iter().copied().filter(|edit| edit.line == line).collect();
            let file = &files[line.file];
            let start = edits.iter().map(|edit| edit.bytes.start).min()?;
            let end = edits.iter().map(|edit| edit.bytes.end).max()?;
            let line_start = file.text[..start].rfind('\n').map_or(0, |feed| feed + 1);
            let line_end = file.text[end..].find('\n').map_or(file.text.len(), |feed| end + feed);
            Some(Self {
                file: file.place.display().to_string(),
                line,
                text: file.text[line_start..line_end].trim().to_owned(),
                new_text: edited(&file.text, line_start..line_end, &edits).trim().to_owned(),
                old: file.text[start..end].to_owned(),
                new: edited(&file.text, start..end, &edits),
            })
        };
        edits.iter().map(|edit| edit.line).sorted().dedup().filter_map(mended).collect()
    }

    /// Returns a message that gives the line's number and its change.
    pub fn describe(&self) -> Message {
        let [old, new] = [&self.old, &self.new].map(|code| printable(code));
        Message::LineIsMendedBy { line: self.line.number, old, new }
    }
}

/// Returns `files` with `edits` applied.
pub fn edited_files(files: &[SourceFile], edits: &[&Edit]) -> Vec<SourceFile> {
    let edited_file = |(index, file): (usize, &SourceFile)| {
        let edits: Vec<_> = edits.iter().copied().filter(|edit| edit.line.file == index).collect();
        file.with_text(&edited(&file.text, 0..file.text.len(), &edits))
    };
    files.iter().enumerate().map(edited_file).collect()
}

/// Returns `part` of `text` with `edits` applied. They must lie within `part` and not overlap.
pub fn edited(text: &str, part: Range<usize>, edits: &[&Edit]) -> String {
    let mut result = text[part.clone()].to_owned();
    for Edit { bytes, new, .. } in edits.iter().sorted_by_key(|edit| edit.bytes.start).rev() {
        result.replace_range(bytes.start - part.start..bytes.end - part.start, new);
    }
    result
}
