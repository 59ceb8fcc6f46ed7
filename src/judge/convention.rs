//! How a program takes the size and the defect of its board as input.

use std::ffi::{OsStr, OsString};

use crate::board::tiling::{Cell, Tiling};
use crate::check::Expected;
use crate::judge::launch::Job;
use crate::text::notation::Base;
use crate::text::template::InputTemplate;

/// One way of giving a program a board, such as `k row col` from 0 on standard input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Convention {
    pub channel: Channel,
    pub base: Base,
    /// If false, the program is told only the size, and may pick any defect.
    pub gives_defect: bool,
}

/// Where the input goes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Channel {
    /// The filled template is the program's standard input.
    Stdin(InputTemplate),
    /// The template's words are added to the command.
    Arguments(InputTemplate),
    /// The command itself contains the placeholders.
    Command,
}

impl Convention {
    /// Returns the convention that the user set with `template` or placeholders in `command`.
    pub fn fixed(
        template: Option<InputTemplate>,
        command: &[OsString],
        base: Base,
    ) -> Option<Self> {
        let in_command = has_placeholder(command).then_some(Channel::Command);
        let channel = template.map(Channel::Stdin).or(in_command)?;
        let convention = Self { channel, base, gives_defect: true };
        // The input gives the defect if two boards that differ only in it get different inputs.
        let [first, last] = [0, 1].map(|place| {
            convention.ask(&Job::new(command), &Tiling::clamped(1, Cell::new(place, place)))
        });
        Some(Self { gives_defect: first != last, ..convention })
    }

    /// The boards of size `k` that a program can be asked for.
    pub fn boards(&self, k: u32) -> Vec<Tiling> {
        let mut boards = every_board(k);
        if !self.gives_defect {
            boards.truncate(1);
        }
        boards
    }

    /// Whether the defect's column comes before its row.
    pub fn has_column_first(&self) -> bool {
        let (Channel::Stdin(template) | Channel::Arguments(template)) = &self.channel else {
            return false;
        };
        let text = template.to_string();
        let place_of = |names: [&str; 2]| names.into_iter().find_map(|name| text.find(name));
        place_of(["{col}", "{x}"]) < place_of(["{row}", "{y}"])
    }

    /// Formats the standard input or the arguments that `command` gets for `tiling` as one line.
    pub fn input_for(&self, command: &Job, tiling: &Tiling) -> String {
        let Job { input, words, .. } = self.ask(command, tiling);
        let arguments = words[command.words.len()..].join(OsStr::new(" "));
        input.trim_end().replace('\n', r"\n") + &arguments.to_string_lossy()
    }

    /// Returns the size and defect that the program's board must have when asked for `tiling`.
    pub fn expected(&self, tiling: &Tiling) -> Expected {
        Expected { size: Some(tiling.size()), defect: self.gives_defect.then(|| tiling.defect()) }
    }

    /// Returns `command` with the input or the arguments that ask for `tiling`.
    pub fn ask(&self, command: &Job, tiling: &Tiling) -> Job {
        let fill = |template: &InputTemplate| template.fill(tiling, self.base);
        let filled = |word: &OsString| {
            template_in(word).map_or_else(|| word.clone(), |template| fill(&template).into())
        };
        let job = Job { words: command.words.iter().map(filled).collect(), ..command.clone() };
        match &self.channel {
            Channel::Stdin(template) => Job { input: fill(template) + "\n", ..job },
            Channel::Arguments(template) => job.with(fill(template).split(' ')),
            Channel::Command => job,
        }
    }
}

/// Returns a board of size `k` for each position of the defect, in reading order.
pub fn every_board(k: u32) -> Vec<Tiling> {
    let cells = Tiling::clamped(k, Cell::default()).window().cells();
    cells.map(|defect| Tiling::clamped(k, defect)).collect()
}

/// Whether the words of `command` say where the size and the defect go.
pub fn has_placeholder(command: &[OsString]) -> bool {
    command.iter().any(|word| template_in(word).is_some())
}

/// Parses `word` as a template, if it has a placeholder.
fn template_in(word: &OsStr) -> Option<InputTemplate> {
    word.to_str()?.parse().ok().filter(InputTemplate::has_placeholder)
}
