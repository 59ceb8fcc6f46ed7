//! What a teacher keeps of a class: a file with a row for each join and vote, and a summary with no
//! names.

use std::fs::File;
use std::io::{self, Write};

use super::register::SeatId;
use crate::output::csv::text_field;
use crate::text::notation::printable;
use crate::text::{Language, Phrase};
use crate::tui::app::{Ballots, Vote};

/// Excel reads a file as UTF-8 only if it begins with the byte-order mark.
const HEADING: &str = "\u{feff}time,event,pupil,name,question,round,choice,right\r\n";

/// The file that `--results` names. Each row goes straight to the system, so a crash loses none.
pub struct ResultsFile(File);

impl ResultsFile {
    /// Writes the heading to `file`, which is empty.
    pub fn begin(mut file: File) -> io::Result<Self> {
        file.write_all(HEADING.as_bytes())?;
        Ok(Self(file))
    }

    /// Adds the row for a pupil who has joined.
    pub(super) fn add_join(&mut self, seat: SeatId, name: &str) -> io::Result<()> {
        self.add_row(["join", &seat.to_string(), name, "", "", "", ""])
    }

    /// Adds the row for a vote in one of `ballots`.
    pub(super) fn add_vote(
        &mut self,
        seat: SeatId,
        name: &str,
        vote: Vote,
        ballots: &Ballots,
    ) -> io::Result<()> {
        let ballot = ballots.get(vote.ballot);
        let round = ballots.round_of(vote.ballot).to_string();
        let right = match ballot.key.is_right(vote.choice) {
            _ if ballot.key.is_poll() => "",
            true => "yes",
            false => "no",
        };
        let choice = &ballot.text.choices[vote.choice];
        self.add_row(["vote", &seat.to_string(), name, &ballot.text.prompt, &round, choice, right])
    }

    fn add_row(&mut self, fields: [&str; 7]) -> io::Result<()> {
        let time = chrono::Local::now().format("%Y-%m-%d %H:%M:%S");
        self.0.write_all(format!("{time},{}\r\n", fields.map(text_field).join(",")).as_bytes())
    }
}

/// How many came, and how each question went, for the teacher's terminal.
pub fn summary(pupil_count: usize, ballots: &Ballots, language: Language) -> String {
    let mut lines = vec![language.say(&Phrase::PupilsCame { count: pupil_count })];
    for (id, ballot) in ballots.with_votes() {
        let number = ballots.round_of(id);
        let round =
            (number > 1).then(|| format!(" ({})", language.say(&Phrase::VoteRound { number })));
        lines.extend([String::new(), printable(&ballot.text.prompt) + &round.unwrap_or_default()]);
        for (index, words) in ballot.text.choices.iter().enumerate() {
            let mark = if ballot.key.is_right(index) { "x" } else { " " };
            lines.push(format!("{:>5}  [{mark}] {}", ballot.counts[index], printable(words)));
        }
        lines.push(language.say(&ballot.key.describe_votes(&ballot.counts)));
    }
    lines.join("\n") + "\n\n"
}
