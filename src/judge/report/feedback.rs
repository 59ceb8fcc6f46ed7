//! The files that `judge --feedback` writes, one for each pupil.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;

use super::OutputRules;
use crate::judge::homework::Submission;
use crate::output::Destination;
use crate::text::notation::{printable, printable_path};

/// File systems allow names of 255 bytes. This leaves room for a number and an extension.
const MAX_NAME_BYTES: usize = 210;

/// The feedback files, whose paths have been checked for writing.
pub struct Feedback {
    /// The folder, made safe to show.
    name: String,
    /// One for each submission, in order.
    destinations: Vec<Destination>,
}

impl Feedback {
    /// Makes `folder` and checks that its files can be written, before any time is spent on
    /// judging.
    pub fn prepare(folder: &Path, submissions: &[Submission], rules: &OutputRules) -> Result<Self> {
        let name = printable_path(folder);
        fs::create_dir_all(folder).with_context(|| format!("--feedback {name}"))?;
        let destination = |(file, submission): (String, &Submission)| {
            let path = folder.join(file);
            let heading = format!("{}: ", printable(&submission.name));
            rules
                .destination(&path, |text| text.starts_with(&heading))
                .with_context(|| format!("--feedback {}", printable_path(&path)))
        };
        let files = file_names(submissions).into_iter().zip(submissions);
        Ok(Self { name, destinations: files.map(destination).collect::<Result<_>>()? })
    }

    /// Writes the text of each submission that has one.
    pub fn write(&self, texts: impl Iterator<Item = Option<String>>) -> Result<()> {
        let mut files = self.destinations.iter().zip(texts);
        files
            .try_for_each(|(file, text)| text.map_or(Ok(()), |text| file.save(text.as_bytes())))
            .with_context(|| format!("cannot write in {}", self.name))
    }
}

/// A distinct, safe file name for each submission, made from its path without the folders that all
/// of them share.
fn file_names(submissions: &[Submission]) -> Vec<String> {
    let paths: Vec<Vec<_>> =
        submissions.iter().map(|submission| Path::new(&submission.name).iter().collect()).collect();
    let is_shared = |&depth: &usize| {
        paths.iter().all(|path| depth + 1 < path.len() && path[depth] == paths[0][depth])
    };
    let shared = (0..paths.first().map_or(0, Vec::len)).take_while(is_shared).count();
    let mut taken = HashSet::new();
    let mut names = Vec::new();
    for path in &paths {
        let is_safe = |character: char| {
            !character.is_ascii() || character.is_alphanumeric() || " .-+()".contains(character)
        };
        let safe = |character: char| if is_safe(character) { character } else { '_' };
        let whole = printable(&path[shared..].iter().map(|part| part.display()).join("_"));
        let stem: String =
            whole.trim_start_matches(['.', '/', '_', '-']).chars().map(safe).collect();
        let end = (0..=MAX_NAME_BYTES).rfind(|&end| stem.is_char_boundary(end)).unwrap_or(0);
        let stem = stem[..end].to_owned();
        // Names must differ by more than case, which some file systems ignore.
        let mut candidates =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem} ({number})")));
        names.extend(
            candidates.find(|name| taken.insert(name.to_lowercase())).map(|name| name + ".txt"),
        );
    }
    names
}
