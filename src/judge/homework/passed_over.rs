//! Lists every file that is not part of a judged program, with the reason.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{MAIN_SEPARATOR, Path};

use itertools::Itertools;

use super::listing::{Content, ListedFile};
use super::{SourceFile, Submission, Work};
use crate::judge::text::Message;
use crate::text::notation::printable;

/// A folder with more files than this, all skipped for not being source code, is listed as a whole.
const MAX_FILES_NAMED_IN_FOLDER: usize = 3;

/// Writes a heading for each reason, and under it a line for each folder with its skipped files.
pub fn summary(root: &Path, entries: &[&ListedFile], submissions: &[Submission]) -> Vec<Message> {
    let rows: HashSet<_> = submissions.iter().map(|submission| submission.name.clone()).collect();
    let projects = submissions.iter().filter_map(|submission| match &submission.work {
        Work::Source(project) => Some(project),
        _ => None,
    });
    let used: HashSet<_> =
        projects.flat_map(|project| &project.files).map(SourceFile::id).collect();
    let reason_for = |entry: &ListedFile| match &entry.content {
        _ if rows.contains(&root.join(&entry.path).display().to_string()) => None,
        Content::Source(file) => (!used.contains(&file.id())).then_some(Reason::Unused),
        Content::Unopened(error) => Some(Reason::Unopened(printable(&error.to_string()))),
        Content::Superseded => Some(Reason::Superseded),
        Content::Other => Some(Reason::NoSource),
        Content::EmptyFolder => Some(Reason::Empty),
        Content::ToolFiles => Some(Reason::ToolFiles),
    };

    let mut reasons_in_folder: HashMap<&Path, Vec<Option<Reason>>> = HashMap::new();
    for entry in entries {
        // A top-level folder may be a pupil's, so it is never listed as a whole.
        for folder in entry.path.ancestors().skip(1).filter(|folder| folder.iter().count() > 1) {
            reasons_in_folder.entry(folder).or_default().push(reason_for(entry));
        }
    }
    reasons_in_folder.retain(|_, reasons| {
        let is_uniform = reasons.iter().all(|reason| *reason == Some(Reason::NoSource));
        is_uniform && reasons.len() > MAX_FILES_NAMED_IN_FOLDER
    });

    let mut names: BTreeMap<Reason, BTreeMap<&Path, BTreeSet<String>>> = BTreeMap::new();
    for entry in entries {
        let Some(reason) = reason_for(entry) else { continue };
        let whole_folder =
            entry.path.ancestors().filter(|folder| reasons_in_folder.contains_key(folder)).last();
        let path = whole_folder.unwrap_or(&entry.path);
        let mut name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        name.extend(whole_folder.map(|_| MAIN_SEPARATOR));
        names
            .entry(reason)
            .or_default()
            .entry(path.parent().unwrap_or(path))
            .or_default()
            .insert(name);
    }

    let mut lines = Vec::new();
    for (reason, folders) in names {
        lines.push(reason.heading());
        for (folder, names) in folders {
            let names = names.iter().join(", ");
            let text = format!("  {}: {names}", root.join(folder).components().as_path().display());
            lines.push(Message::Verbatim { text: printable(&text) });
        }
    }
    lines
}

/// Why a file is skipped. The reasons that may mean lost work sort first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Unopened(String),
    Unused,
    Superseded,
    NoSource,
    Empty,
    ToolFiles,
}

impl Reason {
    fn heading(self) -> Message {
        match self {
            Self::Unopened(reason) => Message::PassedOverUnopened { reason },
            Self::Unused => Message::PassedOverUnused,
            Self::Superseded => Message::PassedOverSuperseded,
            Self::NoSource => Message::PassedOverNoSource,
            Self::Empty => Message::PassedOverEmpty,
            Self::ToolFiles => Message::PassedOverOfTools,
        }
    }
}
