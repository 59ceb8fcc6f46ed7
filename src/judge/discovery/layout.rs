//! The input formats that pupils' programs use. A format is an [`InputLayout`], which says where
//! the numbers go, plus a [`CoordinateSystem`], which says what the defect's two numbers mean.

use crate::judge::convention::{Channel, Convention};
use crate::text::notation::Base;
use crate::text::template::InputTemplate;

/// The layouts, most common first. `S` is the size, and `A` and `B` are the defect's coordinates.
const STDIN_LAYOUTS: [&str; 10] = [
    "S A B",
    r"S\nA B",
    r"S\nA\nB",
    r"S\nA,B",
    "S,A,B",
    r"A\nB\nS",
    r"1\nS\nA B",
    "S 0 0 A B",
    "0 0 A B S",
    r"yes\nS\nA\nB\nno",
];

/// Extra input that ends a program which waits for Enter, or which loops until it reads size 0.
const STOP_INPUT: &str = r"\n0 0 0";

/// Where the size and the defect's two numbers go in the input.
#[derive(Clone)]
pub struct InputLayout {
    text: String,
    /// Whether the size is given as k, and not as the side.
    pub gives_k: bool,
    channel: fn(InputTemplate) -> Channel,
}

/// The meaning of the defect's two numbers, such as row and column counted from 0.
#[derive(Clone, Copy)]
pub struct CoordinateSystem {
    placeholders: [&'static str; 2],
    base: Base,
}

impl CoordinateSystem {
    /// Every system, or only those with `base`, the most common first.
    pub fn all(base: Option<Base>) -> Vec<Self> {
        let axes = [["{row}", "{col}"], ["{col}", "{row}"], ["{x}", "{y}"]];
        let in_each_base =
            |placeholders| [Base::Zero, Base::One].map(|base| Self { placeholders, base });
        let all = axes.into_iter().flat_map(in_each_base);
        all.filter(|system| base.is_none_or(|base| base == system.base)).collect()
    }
}

impl InputLayout {
    /// The layouts that give the size and the defect, the most common first.
    pub fn all_with_defect() -> Vec<Self> {
        Self::all(&STDIN_LAYOUTS, "S A B")
    }

    /// The layouts for a program that picks its own defect.
    pub fn all_with_size_only() -> Vec<Self> {
        Self::all(&["S"], "S")
    }

    /// Returns the layouts for each text in `stdin`, and then those for `arguments`.
    fn all(stdin: &[&str], arguments: &str) -> Vec<Self> {
        let with_sizes = |text: &str, channel| {
            [true, false].map(|gives_k| Self { text: text.to_owned(), gives_k, channel })
        };
        let on_stdin = stdin.iter().flat_map(|text| with_sizes(text, Channel::Stdin as fn(_) -> _));
        on_stdin.chain(with_sizes(arguments, Channel::Arguments)).collect()
    }

    /// Whether the numbers go on standard input rather than in the arguments.
    pub fn is_on_stdin(&self) -> bool {
        matches!(self.convention(CoordinateSystem::all(None)[0]).channel, Channel::Stdin(_))
    }

    /// This layout followed by [`STOP_INPUT`], if it is on standard input.
    pub fn with_stop_input(&self) -> Option<Self> {
        self.is_on_stdin().then(|| Self { text: self.text.clone() + STOP_INPUT, ..*self })
    }

    /// Combines this layout with the coordinate `system` into a convention.
    pub fn convention(&self, system: CoordinateSystem) -> Convention {
        let [a, b] = system.placeholders;
        let size = if self.gives_k { "{k}" } else { "{side}" };
        let text = self.text.replace('S', size).replace('A', a).replace('B', b);
        Convention {
            channel: (self.channel)(text.parse().expect("the layouts are templates")),
            base: system.base,
            gives_defect: self.text.contains('A'),
        }
    }
}
