//! The files that `judge --feedback` writes, one for each pupil.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::grade::homework::Submission;
use crate::output::Destination;
use crate::text::notation::printable;

/// Even in Chinese, a name of this length fits the 255 bytes that file systems allow.
const MAX_NAME_CHARACTERS: usize = 70;

pub struct Feedback {
    /// The folder, made safe to show.
    name: String,
    /// One for each submission, in order.
    destinations: Vec<Destination>,
}

impl Feedback {
    /// Makes `folder`, and finds what is wrong with it before any time is spent on judging.
    pub fn prepare(folder: &Path, submissions: &[Submission]) -> Result<Self> {
        let name = printable(&folder.display().to_string());
        let context = || format!("--feedback {name}");
        fs::create_dir_all(folder).with_context(context)?;
        let destinations =
            file_names(submissions).into_iter().map(|file| Destination::new(&folder.join(file)));
        let destinations = destinations.collect::<Result<_, _>>().with_context(context)?;
        Ok(Self { name, destinations })
    }

    pub fn write(&self, texts: impl Iterator<Item = String>) -> Result<()> {
        let mut files = self.destinations.iter().zip(texts);
        files
            .try_for_each(|(destination, text)| destination.save(text.as_bytes()))
            .with_context(|| format!("cannot write in {}", self.name))
    }
}

/// A name for each submission, made of as much of its path as the others do not share.
fn file_names(submissions: &[Submission]) -> Vec<String> {
    let paths: Vec<Vec<_>> =
        submissions.iter().map(|own| Path::new(&own.name).iter().collect()).collect();
    let is_shared = |&depth: &usize| {
        paths.iter().all(|path| depth + 1 < path.len() && path[depth] == paths[0][depth])
    };
    let shared = (0..paths.first().map_or(0, Vec::len)).take_while(is_shared).count();
    let mut taken = HashSet::new();
    let mut names = Vec::new();
    for path in &paths {
        let parts: Vec<_> = path[shared..].iter().map(|part| part.to_string_lossy()).collect();
        let safe =
            |own: char| if own.is_alphanumeric() || " .-+()".contains(own) { own } else { '_' };
        let whole = parts.join("_");
        let stem: String = whole
            .trim_start_matches(['.', '/', '_', '-'])
            .chars()
            .map(safe)
            .take(MAX_NAME_CHARACTERS)
            .collect();
        // Some systems do not tell capitals from small letters.
        let mut candidates =
            [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem} ({number})")));
        names.extend(
            candidates.find(|name| taken.insert(name.to_lowercase())).map(|name| name + ".txt"),
        );
    }
    names
}
