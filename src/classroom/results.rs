//! The records of a class: a CSV file with a row for each join and vote, and an anonymous summary.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use chrono::{DateTime, Local};

use super::ballots::{Ballots, Vote};
use super::register::PupilId;
use crate::output::csv::text_field;
use crate::output::{Destination, unused_sibling};
use crate::text::notation::{printable, printable_path};
use crate::text::{Language, Phrase};

/// Excel reads a file as UTF-8 only if it begins with the byte-order mark.
const HEADING: &str = "\u{feff}time,event,pupil,name,question,round,choice,right\r\n";

/// The event that a row records.
pub enum RowEvent {
    Join,
    Vote { vote: Vote, round: usize },
}

struct Row {
    time: DateTime<Local>,
    pupil: PupilId,
    name: String,
    event: RowEvent,
}

impl Row {
    /// Formats the row as a line of CSV, marking a vote by its question's current answer key.
    fn line(&self, ballots: &Ballots) -> String {
        let (event, about_vote) = match self.event {
            RowEvent::Join => ("join", Default::default()),
            RowEvent::Vote { vote, round } => {
                let question = &ballots.questions()[vote.question];
                let choice = &question.choices[vote.choice];
                let right = match choice.is_right {
                    _ if question.key().is_poll() => "",
                    true => "yes",
                    false => "no",
                };
                let label = ballots.label(vote.question);
                ("vote", [label, round.to_string(), choice.words.clone(), right.to_owned()])
            }
        };
        let time = self.time.format("%Y-%m-%d %H:%M:%S");
        let about_vote = about_vote.map(|field| text_field(&field).to_string()).join(",");
        format!("{time},{event},{},{},{about_vote}\r\n", self.pupil, text_field(&self.name))
    }
}

/// The file that `--results` names. Each row is written at once, so a crash loses none.
///
/// The rows are also kept in memory, and the file is reopened for each new row. So the file is
/// restored in full if an editor has saved an older copy over it, or it has been moved away.
pub struct ResultsFile {
    path: PathBuf,
    rows: Vec<Row>,
    /// What the file should hold, and what it held after the last save that worked.
    text: String,
    saved: String,
    /// Whether `path` differs from the path that the teacher named.
    has_moved: bool,
    failure: Option<io::Error>,
}

impl ResultsFile {
    /// Starts the file by saving the heading through `destination`, which must refer to `path`.
    pub fn begin(path: &Path, destination: &Destination) -> io::Result<Self> {
        destination.save(HEADING.as_bytes())?;
        Ok(Self {
            path: path.to_owned(),
            rows: Vec::new(),
            text: HEADING.to_owned(),
            saved: HEADING.to_owned(),
            has_moved: false,
            failure: None,
        })
    }

    /// Adds a row for something that `pupil` has just done.
    pub(super) fn add(&mut self, pupil: PupilId, name: &str, event: RowEvent, ballots: &Ballots) {
        let row = Row { time: Local::now(), pupil, name: name.to_owned(), event };
        self.text += &row.line(ballots);
        self.rows.push(row);
        self.failure = self.save().err();
    }

    /// Writes all rows again, as is needed after the answer to a question has changed.
    pub(super) fn rewrite(&mut self, ballots: &Ballots) {
        self.text = HEADING.to_owned();
        self.text.extend(self.rows.iter().map(|row| row.line(ballots)));
        self.failure = self.save().err();
    }

    /// Returns a warning for the teacher if the file that they named is missing rows.
    pub(super) fn warning(&self) -> Option<Phrase> {
        let file = || printable_path(&self.path);
        let failure = self.failure.as_ref();
        (failure
            .map(|error| Phrase::ResultsAreNotSaved { problem: format!("{}: {error}", file()) }))
        .or_else(|| self.has_moved.then(|| Phrase::ResultsHaveMoved { file: file() }))
    }

    /// Brings the file up to date. If another program has locked or edited the file, it is left
    /// untouched, and all the rows go to a new file beside it.
    fn save(&mut self) -> io::Result<()> {
        let (mut file, found) = match self.open_if_ours() {
            Some(opened) => opened,
            None => {
                let sibling = unused_sibling(&self.path);
                let file = File::create_new(&sibling)?;
                (self.path, self.has_moved) = (sibling, true);
                (file, Vec::new())
            }
        };
        let text = self.text.as_bytes();
        let unchanged = if text.starts_with(&found) { found.len() } else { 0 };
        file.seek(SeekFrom::Start(unchanged as u64))?;
        let written = file.write_all(&text[unchanged..]);
        if written.is_err() && unchanged > 0 {
            // Remove any partial row, which would be misread.
            let _ = file.set_len(unchanged as u64);
        }
        written?;
        file.set_len(text.len() as u64)?;
        self.saved.clone_from(&self.text);
        Ok(())
    }

    /// Opens the file and returns its contents, if it is writable and holds only a prefix of our
    /// text.
    fn open_if_ours(&self) -> Option<(File, Vec<u8>)> {
        let found = match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            read => read.ok()?,
        };
        [&self.saved, &self.text].into_iter().find(|ours| ours.as_bytes().starts_with(&found))?;
        let file = File::options().write(true).create(true).truncate(false).open(&self.path);
        Some((file.ok()?, found))
    }
}

/// Summarises the attendance and each round of each question, for the teacher's terminal.
pub fn summary(pupil_count: usize, ballots: &Ballots, language: Language) -> String {
    let mut lines = vec![language.say(&Phrase::PupilsCame { count: pupil_count })];
    for (id, question) in ballots.questions().iter().enumerate() {
        for (number, round) in (1..).zip(&question.rounds) {
            let mut heading = printable(&ballots.label(id));
            if number > 1 {
                heading += &format!(" ({})", language.say(&Phrase::VoteRound { number }));
            }
            lines.extend([String::new(), heading]);
            let counts = question.counts(round);
            for (count, &choice) in counts.iter().zip(&question.order) {
                let choice = &question.choices[choice];
                let mark = if choice.is_right { "x" } else { " " };
                lines.push(format!("{count:>5}  [{mark}] {}", printable(&choice.words)));
            }
            lines.push(language.say(&question.key().describe_votes(&counts)));
        }
    }
    lines.join("\n") + "\n\n"
}
