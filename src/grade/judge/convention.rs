//! How a program takes its size and its defect.

use std::ffi::OsString;

use super::submission::{Submission, shell_words, template_in};
use crate::board::tiling::{Cell, Tiling};
use crate::grade::check::Expected;
use crate::grade::template::InputTemplate;
use crate::text::notation::Base;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Convention {
    pub channel: Channel,
    pub base: Base,
    /// If not, the program is told only the size, and may pick any defect.
    pub gives_defect: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Channel {
    Stdin(InputTemplate),
    /// The template's words are added to the command.
    Arguments(InputTemplate),
    /// The command has the placeholders itself.
    Command,
}

/// What a program is run with for one board.
pub struct Invocation {
    pub words: Vec<OsString>,
    pub input: String,
}

impl Convention {
    /// The convention that someone has laid down, by `template` or in the words of `submissions`.
    pub fn fixed(
        template: Option<InputTemplate>,
        submissions: &[Submission],
        base: Base,
    ) -> Option<Self> {
        let own_words = submissions.iter().find_map(|submission| match submission {
            Submission::Command(words) if submission.has_placeholder() => Some(words.as_slice()),
            _ => None,
        });
        let channel = template.map(Channel::Stdin).or(own_words.map(|_| Channel::Command))?;
        let convention = Self { channel, base, gives_defect: true };
        let [first, last] = [0, 1].map(|place| {
            convention
                .invoke(own_words.unwrap_or_default(), &Tiling::clamped(1, Cell::new(place, place)))
        });
        Some(Self {
            gives_defect: first.words != last.words || first.input != last.input,
            ..convention
        })
    }

    /// The boards of size `k` that a program can be asked for.
    pub fn boards(&self, k: u32) -> Vec<Tiling> {
        let first = Tiling::clamped(k, Cell::default());
        if self.gives_defect {
            first.window().cells().map(|defect| Tiling::clamped(k, defect)).collect()
        } else {
            vec![first]
        }
    }

    pub fn expected(&self, tiling: &Tiling) -> Expected {
        Expected { size: Some(tiling.size()), defect: self.gives_defect.then(|| tiling.defect()) }
    }

    /// How the command in `words` is asked for `tiling`.
    pub fn invoke(&self, words: &[OsString], tiling: &Tiling) -> Invocation {
        let fill = |template: &InputTemplate| template.fill(tiling, self.base);
        let filled = |word: &OsString| {
            template_in(word).map_or_else(|| word.clone(), |template| fill(&template).into())
        };
        let mut invocation =
            Invocation { words: words.iter().map(filled).collect(), input: String::new() };
        match &self.channel {
            Channel::Stdin(template) => invocation.input = fill(template) + "\n",
            Channel::Arguments(template) => {
                invocation.words.extend(fill(template).split(' ').map(OsString::from))
            }
            Channel::Command => {}
        }
        invocation
    }

    /// A shell command that builds `submission` and runs it on `tiling`.
    pub fn shell_command(&self, submission: &Submission, tiling: &Tiling) -> String {
        let by_hand = submission.by_hand();
        let Invocation { words, input } = self.invoke(&by_hand.run, tiling);
        let build = by_hand.build.map_or(String::new(), |line| line + " && ");
        let feed = match &input.lines().collect::<Vec<_>>()[..] {
            [] => String::new(),
            [line] => format!("echo {} | ", shell_words(&[line])),
            lines => format!("printf '%s\\n' {} | ", shell_words(lines)),
        };
        format!("{build}{feed}{}", shell_words(&words))
    }
}
