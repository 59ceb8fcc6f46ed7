//! The ways in which programs take their input: where the numbers go, and what they mean.

use crate::grade::convention::{Channel, Convention};
use crate::grade::template::InputTemplate;
use crate::text::notation::Base;

/// The most common come first. `S` is the size, and `A` and `B` are the two numbers of the defect.
const STDIN_LAYOUTS: [&str; 9] = [
    "S A B",
    r"S\nA B",
    r"S\nA\nB",
    r"S\nA,B",
    "S,A,B",
    r"A\nB\nS",
    r"1\nS\nA B",
    "S 0 0 A B",
    r"yes\nS\nA\nB\nno",
];
/// What stops a program that goes on to another board until it is given the size 0, or waits for Enter.
const FAREWELL: &str = r"\n0 0 0";

/// Where the size and the two numbers go.
#[derive(Clone)]
pub struct Layout {
    text: String,
    /// Whether the size is given as k, and not as the side.
    pub gives_k: bool,
    channel: fn(InputTemplate) -> Channel,
}

/// What the two numbers of the defect mean.
#[derive(Clone, Copy)]
pub struct Meaning {
    placeholders: [&'static str; 2],
    base: Base,
}

impl Meaning {
    /// Those with `base` if that is given, the most common first.
    pub fn all(base: Option<Base>) -> Vec<Self> {
        let axes = [["{row}", "{col}"], ["{col}", "{row}"], ["{x}", "{y}"]];
        let in_each_base =
            |placeholders| [Base::Zero, Base::One].map(|base| Self { placeholders, base });
        let all = axes.into_iter().flat_map(in_each_base);
        all.filter(|meaning| base.is_none_or(|base| base == meaning.base)).collect()
    }
}

impl Layout {
    pub fn all_with_defect() -> Vec<Self> {
        Self::all(&STDIN_LAYOUTS, "S A B")
    }

    pub fn all_with_size_only() -> Vec<Self> {
        Self::all(&["S"], "S")
    }

    /// The layouts with these texts on standard input, and then those with `arguments`.
    fn all(stdin: &[&str], arguments: &str) -> Vec<Self> {
        let with_sizes = |text: &str, channel| {
            [true, false].map(|gives_k| Self { text: text.to_owned(), gives_k, channel })
        };
        let on_stdin = stdin.iter().flat_map(|text| with_sizes(text, Channel::Stdin as fn(_) -> _));
        on_stdin.chain(with_sizes(arguments, Channel::Arguments)).collect()
    }

    fn is_on_stdin(&self) -> bool {
        matches!(self.convention(Meaning::all(None)[0]).channel, Channel::Stdin(_))
    }

    /// The layouts on standard input that have a defect after this size, each with what stands
    /// before the two numbers of the defect.
    pub fn with_defect(&self) -> Vec<(Self, [&'static str; 2])> {
        let layouts = [("S A B", ["", ""]), (r"S\nA,B", ["", ","]), ("S,A,B", [",", ","])];
        let layouts =
            layouts.map(|(text, commas)| (Self { text: text.to_owned(), ..*self }, commas));
        if self.is_on_stdin() { layouts.into() } else { Vec::new() }
    }

    /// The same with a farewell after it, unless it is in the arguments.
    pub fn with_farewell(&self) -> Option<Self> {
        self.is_on_stdin().then(|| Self { text: self.text.clone() + FAREWELL, ..*self })
    }

    pub fn convention(&self, meaning: Meaning) -> Convention {
        let [a, b] = meaning.placeholders;
        let size = if self.gives_k { "{k}" } else { "{side}" };
        let text = self.text.replace('S', size).replace('A', a).replace('B', b);
        Convention {
            channel: (self.channel)(text.parse().expect("the layouts are templates")),
            base: meaning.base,
            gives_defect: self.text.contains('A'),
        }
    }
}
