//! `tromino export`: pictures and recordings.

mod picture;
mod recording;
mod subject;
mod unused;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use ratatui::layout::Size;

use super::explore::Explore;
use super::lesson_file::read_figure;
use super::names::Named;
use crate::output::picture::{PictureStyle, tikz};
use crate::output::recording::Schedule;
use crate::output::{Destination, Inputs};
use crate::replay::Numbers;
use crate::text::notation;
use crate::tui::app::{Colours, Explorer, Figure, Settings};
use crate::tui::terminal::Capabilities;

const EXAMPLES: &str = "\
Examples:
  tromino export -k 4 -o board.svg
  tromino export --step 12 -o step.png
  tromino export --steps 1,2,7,21 --no-caption -o strip.tex
  tromino export --style worksheet --step 6 -o sheet.svg
  tromino export -k 4 --speed 10 -o replay.gif
  tromino export --keys 'Right Right + t n n' --show-keys -o demo.gif
  tromino export --lesson mine.md -o lesson.cast
  tromino export --lesson --page 7 --click 3 -o slide.tex";

const STEP_HELP: &str = "The step to show, or to start at [default: the finished board; 0 for a recording or a worksheet; 1 with --keys]";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES, mut_arg("step", |step| step.help(STEP_HELP)))]
#[command(mut_arg("theme", |theme| theme.help("For white paper, or light on dark [default: light; dark for a recording of the screen]")))]
#[command(mut_arg("seed", |seed| seed.help("Fix the random defects and quiz questions of a script [default: 0]")))]
#[command(mut_arg("mouse", |mouse| mouse.hide(true)), mut_arg("pace", |pace| pace.hide(true)))]
pub struct Export {
    /// The file to write; .svg, .png, .tex, .gif or .cast picks the format
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Replace a .tex file that is not one of our figures
    #[arg(long)]
    force: bool,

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

    /// In pixels, or for .tex as in 80mm [default: 1200; GIF: 720; a strip: 600 for each step; .tex: fits a slide]
    #[arg(long, value_name = "WIDTH", value_parser = picture::read_width, help_heading = "Pictures")]
    width: Option<picture::Width>,

    /// One of the lesson's own pictures, such as apart, four-ls or tree
    #[arg(long, value_name = "NAME", value_parser = read_figure, conflicts_with_all = ["steps", "lesson"], help_heading = "Pictures")]
    figure: Option<Figure>,

    /// Record this lesson, or show one of its clicks [default: ours]
    #[arg(long, value_name = "FILE", num_args = 0..=1, help_heading = "Lessons")]
    lesson: Option<Option<PathBuf>>,

    /// The page to show, or to start at
    #[arg(
        long,
        value_name = "N",
        default_value = "1",
        requires = "lesson",
        help_heading = "Lessons"
    )]
    page: usize,

    /// The click of that page, counted from 1 as the dots on the screen are
    #[arg(
        long,
        value_name = "N",
        default_value = "1",
        requires = "lesson",
        help_heading = "Lessons"
    )]
    click: usize,

    /// The step to end a recording at [default: the last]
    #[arg(long, value_name = "N", allow_hyphen_values = true, help_heading = "Recordings")]
    to: Option<String>,

    /// Record the screen while these keys are typed, as in 'Right + n*3 2s : "size 5x8" Enter'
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

    /// The terminal that is recorded, from 40x16 to 300x100
    #[arg(long, value_name = "COLSxROWS", default_value = "80x24", value_parser = recording::read_terminal, help_heading = "Recordings")]
    terminal: Size,

    #[command(flatten)]
    explore: Explore,

    /// The options that were on the command line, by their long names.
    #[arg(skip)]
    given: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Svg,
    Png,
    Tex,
    /// The replay as a series of pictures.
    Gif,
    /// The screen itself, as a script or a lesson drives it.
    ScreenGif,
    Cast,
}

impl Kind {
    fn is_still(self) -> bool {
        matches!(self, Self::Svg | Self::Png | Self::Tex)
    }
}

impl Export {
    pub fn run(&self) -> Result<()> {
        let kind = self.kind()?;
        self.warn_of_unused_options(kind);
        let context = || format!("cannot write {}", self.file_name());
        let destination = self.destination(kind).with_context(context)?;
        let bytes = match kind {
            Kind::Svg | Kind::Png => self.sheet_file(kind)?,
            Kind::Tex => self.tex()?,
            Kind::Gif => self.gif()?,
            Kind::ScreenGif | Kind::Cast => self.screen_recording(kind)?,
        };
        destination.save(&bytes).with_context(context)
    }

    /// Pictures and recordings are replaced, so that making one again is easy. A person's text is not.
    fn destination(&self, kind: Kind) -> Result<Destination> {
        let script = self.keys_file.as_deref();
        let script =
            script.map(|path| if path == Path::new("-") { Path::new("/dev/stdin") } else { path });
        let lesson = self.lesson.as_ref().and_then(Option::as_deref);
        let inputs = Inputs::new(script.into_iter().chain(lesson));
        ensure!(!inputs.has_file(&self.output), "this command reads it, so it is never replaced");
        let destination = Destination::new(&self.output)?;
        if kind == Kind::Tex && !self.force && self.output.metadata().is_ok_and(|old| old.len() > 0)
        {
            ensure!(
                tikz::is_own_figure(&self.output),
                "it is not a figure that tromino made; choose another name, or replace it with --force"
            );
        }
        Ok(destination)
    }

    fn file_name(&self) -> String {
        notation::printable(&self.output.display().to_string())
    }

    fn kind(&self) -> Result<Kind> {
        Ok(match self.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Kind::Svg,
            Some("png") => Kind::Png,
            Some("tex") => Kind::Tex,
            Some("gif") if self.has_script() || self.lesson.is_some() => Kind::ScreenGif,
            Some("gif") => Kind::Gif,
            Some("cast") => Kind::Cast,
            _ => bail!("{} must end in .svg, .png, .tex, .gif or .cast", self.file_name()),
        })
    }

    /// The style that is used. Only a still picture of the explorer's board can be a worksheet.
    fn style(&self) -> PictureStyle {
        let is_of_board =
            self.kind().is_ok_and(Kind::is_still) && self.lesson.is_none() && self.figure.is_none();
        if self.style == PictureStyle::Worksheet && !is_of_board {
            PictureStyle::Colour
        } else {
            self.style
        }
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
        let colours = match self.kind() {
            _ if self.style() != PictureStyle::Colour => Colours::None,
            // A cast is played on terminals, and not all of them have more.
            Ok(Kind::Cast) => Colours::Xterm256,
            _ => Colours::True,
        };
        let suggested =
            Capabilities { colours, ascii: false, language: Capabilities::detect().language };
        let screen = &self.explore.screen;
        Settings {
            seed: screen.seed.unwrap_or(0),
            ..screen.settings(self.explore.board.base, suggested)
        }
    }
}
