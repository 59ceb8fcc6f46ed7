//! `tromino export`: pictures and recordings.

mod picture;
mod recording;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use ratatui::layout::Size;

use super::explore::Explore;
use super::names::Named;
use crate::output::Destination;
use crate::output::picture::PictureStyle;
use crate::output::recording::Schedule;
use crate::replay::Numbers;
use crate::text::notation;
use crate::tui::app::{Colours, Explorer, Settings};
use crate::tui::terminal::Capabilities;

const EXAMPLES: &str = "\
Examples:
  tromino export -k 4 -o board.svg
  tromino export --step 12 -o step.png
  tromino export --steps 1,2,7,21 --no-caption -o strip.tex
  tromino export --style worksheet --step 6 -o sheet.svg
  tromino export -k 4 --speed 10 -o replay.gif
  tromino export --keys 'Right Right + t n n' --show-keys -o demo.cast";

const STEP_HELP: &str = "The step to show, or to start at [default: the finished board; 0 for a recording or a worksheet; 1 with --keys]";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES, mut_arg("step", |step| step.help(STEP_HELP)))]
#[command(mut_arg("theme", |theme| theme.help("For white paper, or light on dark [default: light; dark for a cast]")))]
#[command(mut_arg("seed", |seed| seed.help("Fix the random defects and quiz questions of a script [default: 0]")))]
#[command(mut_arg("mouse", |mouse| mouse.hide(true)), mut_arg("pace", |pace| pace.hide(true)))]
pub struct Export {
    /// The file to write; .svg, .png, .tex, .gif or .cast picks the format
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// In colour, in black and white, or as a task for pupils to fill in
    #[arg(long, default_value = "color", value_parser = PictureStyle::parser(), help_heading = "Pictures")]
    style: PictureStyle,

    /// Show these steps side by side, as in 1,2,7,21
    #[arg(long, value_name = "N,N...", conflicts_with_all = ["step", "line"], allow_hyphen_values = true, help_heading = "Pictures")]
    steps: Option<String>,

    /// Number all cells of a tromino as programs do, one of them, or none [default: one, if they fit]
    #[arg(long, value_name = "CELLS", value_parser = Numbers::parser(), help_heading = "Pictures")]
    numbers: Option<Numbers>,

    /// Leave out the words
    #[arg(long, help_heading = "Pictures")]
    no_caption: bool,

    /// From 320 to 4096, or to 1600 for a GIF [default: 1200; GIF: 720; a strip: 600 for each step]
    #[arg(long, value_name = "PIXELS", help_heading = "Pictures")]
    width: Option<usize>,

    /// The step to end a recording at [default: the last]
    #[arg(long, value_name = "N", allow_hyphen_values = true, help_heading = "Recordings")]
    to: Option<String>,

    /// Record these keys in a cast, as in 'Right + n*3 2s : "size 5x8" Enter'
    #[arg(
        long,
        value_name = "SCRIPT",
        allow_hyphen_values = true,
        conflicts_with = "to",
        help_heading = "Recordings"
    )]
    keys: Option<String>,

    /// Read that script from a file, or with - from standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["to", "keys"], help_heading = "Recordings")]
    keys_file: Option<PathBuf>,

    /// A cast's terminal, from 40x16 to 300x100
    #[arg(long, value_name = "COLSxROWS", default_value = "80x24", value_parser = recording::read_terminal, help_heading = "Recordings")]
    terminal: Size,

    #[command(flatten)]
    explore: Explore,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Svg,
    Png,
    Tex,
    Gif,
    Cast,
}

/// Some options that only some kinds of file take.
struct Restriction {
    /// The first of them that was given, if any was.
    given: Option<&'static str>,
    kinds: &'static [Kind],
    purpose: &'static str,
}

impl Export {
    pub fn run(&self) -> Result<()> {
        let kind = self.kind()?;
        self.ensure_options_suit(kind)?;
        let context = || format!("cannot write {}", self.file_name());
        let destination = Destination::new(&self.output).with_context(context)?;
        let bytes = match kind {
            Kind::Svg | Kind::Png => self.sheet_file(kind)?,
            Kind::Tex => self.tex()?,
            Kind::Gif => self.gif()?,
            Kind::Cast => self.cast()?,
        };
        destination.save(&bytes).with_context(context)
    }

    fn file_name(&self) -> String {
        notation::printable(&self.output.display().to_string())
    }

    fn kind(&self) -> Result<Kind> {
        Ok(match self.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Kind::Svg,
            Some("png") => Kind::Png,
            Some("tex") => Kind::Tex,
            Some("gif") => Kind::Gif,
            Some("cast") => Kind::Cast,
            _ => bail!("{} must end in .svg, .png, .tex, .gif or .cast", self.file_name()),
        })
    }

    fn ensure_options_suit(&self, kind: Kind) -> Result<()> {
        use Kind::{Cast, Gif, Png, Svg, Tex};
        let explore = &self.explore;
        let is_worksheet = self.style == PictureStyle::Worksheet;
        let given = |is_given: bool, name| is_given.then_some(name);
        let restrictions = [
            Restriction {
                given: given(self.to.is_some(), "--to"),
                kinds: &[Gif, Cast],
                purpose: "recordings: .gif and .cast",
            },
            Restriction {
                given: given(self.width.is_some(), "--width"),
                kinds: &[Svg, Png, Gif],
                purpose: "files that have pixels: .svg, .png and .gif",
            },
            Restriction {
                given: given(self.steps.is_some(), "--steps")
                    .or(given(is_worksheet, "a worksheet")),
                kinds: &[Svg, Png, Tex],
                purpose: "still pictures: .svg, .png and .tex",
            },
            Restriction {
                given: given(self.numbers.is_some(), "--numbers")
                    .or(given(self.no_caption, "--no-caption")),
                kinds: &[Svg, Png, Tex, Gif],
                purpose: "pictures, and a cast shows the screen as it is",
            },
            Restriction {
                given: given(explore.line.is_some() && !self.has_script(), "--line"),
                kinds: &[Svg, Png, Tex],
                purpose: "still pictures, and for a cast with --keys",
            },
            Restriction {
                given: given(self.has_script(), "a script of keys")
                    .or(given(explore.zoom > 0, "--zoom"))
                    .or(given(explore.tree, "--tree"))
                    .or(given(explore.screen.show_keys, "--show-keys"))
                    .or(given(explore.screen.clicker, "--clicker")),
                kinds: &[Cast],
                purpose: "a .cast, which records the screen",
            },
        ];
        for Restriction { given, kinds, purpose } in restrictions {
            if let Some(option) = given {
                ensure!(kinds.contains(&kind), "{option} is for {purpose}");
            }
        }
        ensure!(
            !is_worksheet || self.steps.is_none(),
            "a worksheet has one board: give --step, not --steps"
        );
        Ok(())
    }

    fn has_script(&self) -> bool {
        self.keys.is_some() || self.keys_file.is_some()
    }

    /// The explorer on a board that has a tiling, at the step that was given or else on the bare board.
    fn explorer(&self) -> Result<Explorer> {
        let mut explorer = self.explore.explorer()?;
        if let Some(obstacle) = explorer.board().obstacle() {
            return Err(self.explore.board.refusal(explorer.board(), obstacle));
        }
        if !self.explore.names_a_place() {
            explorer.seek(0);
        }
        Ok(explorer)
    }

    /// The frames from where `explorer` is, up to the step at which the recording is to end.
    fn schedule(&self, explorer: &Explorer) -> Result<Schedule> {
        let last = explorer.replay.last_step();
        let to = self.to.as_deref().map(|text| notation::read_step(text, last).context("--to"));
        Schedule::new(explorer.replay.step(), to.unwrap_or(Ok(last))?, explorer.playback.speed)
    }

    /// A file is not shown on this terminal, so of the environment only the language counts.
    fn settings(&self) -> Settings {
        let colours =
            if self.style == PictureStyle::Colour { Colours::Xterm256 } else { Colours::None };
        let suggested =
            Capabilities { colours, ascii: false, language: Capabilities::detect().language };
        let screen = &self.explore.screen;
        Settings {
            seed: screen.seed.unwrap_or(0),
            ..screen.settings(self.explore.board.base, suggested)
        }
    }
}
