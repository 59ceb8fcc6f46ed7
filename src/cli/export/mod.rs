//! `tromino export`: saves a picture, a recording or a handout.
//!
//! This file has the options, chooses the format and the content, and warns of options that do not
//! apply. `picture` makes pictures of the board, still or animated, `recording` records the screen,
//! and `handout` makes the web page.

mod handout;
mod picture;
mod recording;

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command};
use picture::Width;
use ratatui::layout::Size;

use super::explore::Explore;
use super::lesson_file::{self, ensure_figure_suits, read_figure};
use super::streams::tell;
use super::teach::turn_to;
use crate::lesson::Figure;
use crate::output::picture::PictureStyle;
use crate::output::recording::Schedule;
use crate::output::{Destination, ExportFormat, Inputs};
use crate::replay::{Numbers, Setup, SidePane};
use crate::text::notation;
use crate::tui::app::{Activity, App, Colours, Explorer, Lesson, Mode, Settings};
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
  tromino export --lesson mine.md -o handout.html
  tromino export --lesson --page 7 --click 3 -o slide.tex";

const STEP_HELP: &str = "The step to show, or to start at [default: the finished board; 0 for a recording or a worksheet; 1 with --keys]";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES, mut_arg("step", |step| step.help(STEP_HELP)))]
#[command(mut_arg("theme", |theme| theme.help("For white paper, or light on dark [default: light; dark for a recording of the screen]")))]
#[command(mut_arg("seed", |seed| seed.help("Fix the random defects and quiz questions of a script [default: 0]")))]
#[command(mut_arg("mouse", |mouse| mouse.hide(true)), mut_arg("pace", |pace| pace.hide(true)))]
pub struct Export {
    /// The file to write; .svg, .png, .tex, .gif, .cast or .html picks the format
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Replace a file that export did not make, or that has been changed since
    #[arg(long)]
    force: bool,

    /// In colour, in black and white, or as a task for pupils to fill in
    #[arg(long, default_value = "color", help_heading = "Pictures")]
    style: PictureStyle,

    /// Show these steps side by side, as in 1,2,7,21
    #[arg(long, value_name = "N,N...", conflicts_with_all = ["step", "line"], allow_hyphen_values = true, help_heading = "Pictures")]
    steps: Option<String>,

    /// Number all cells of a tromino as programs do, one of them, or none [default: one, if they fit]
    #[arg(long, value_name = "CELLS", help_heading = "Pictures")]
    numbers: Option<Numbers>,

    /// Leave out the caption
    #[arg(long, help_heading = "Pictures")]
    no_caption: bool,

    /// In pixels, or for .tex as in 80mm [default: 1200; GIF: 720; a strip: 600 for each step; .tex: fits a slide]
    #[arg(long, value_name = "WIDTH", value_parser = picture::read_width, help_heading = "Pictures")]
    width: Option<Width>,

    /// One of the lesson's own pictures, such as apart, four-ls or tree
    #[arg(long, value_name = "NAME", value_parser = read_figure, conflicts_with_all = ["steps", "lesson"], help_heading = "Pictures")]
    figure: Option<Figure>,

    /// Record this lesson, make a handout of it, or show one of its clicks [default: the built-in one]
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

    /// Put the right answers, and what follows each question, into the lesson's handout
    #[arg(long, requires = "lesson", help_heading = "Lessons")]
    answers: bool,

    /// Put the right answers and the lesson's comments into its handout
    #[arg(long, requires = "lesson", help_heading = "Lessons")]
    teacher: bool,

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

/// The kind of file to make, which its extension and the options decide.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Svg,
    Png,
    Tex,
    /// The replay as a series of pictures.
    Gif,
    /// A GIF of the program's screen, driven by a script or a lesson.
    ScreenGif,
    Cast,
    /// A whole lesson as one web page.
    Handout,
}

impl Kind {
    fn is_still(self) -> bool {
        matches!(self, Self::Svg | Self::Png | Self::Tex)
    }
}

impl Export {
    /// Makes the file and saves it.
    pub fn run(&self) -> Result<()> {
        let kind = self.kind()?;
        self.warn_of_unused_options(kind);
        let context = || format!("cannot write {}", self.file_name());
        let destination = self.destination(kind).with_context(context)?;
        let bytes = match kind {
            Kind::Svg | Kind::Png => self.svg_or_png(kind)?,
            Kind::Tex => self.tex()?,
            Kind::Gif => self.gif()?,
            Kind::Handout => self.handout()?,
            Kind::ScreenGif | Kind::Cast => self.screen_recording(kind)?,
        };
        destination.save(&bytes).with_context(context)
    }

    /// Checks that the output file may be written, before any time is spent on making it.
    fn destination(&self, kind: Kind) -> io::Result<Destination> {
        let script = self.keys_file.as_deref();
        let script =
            script.map(|path| if path == Path::new("-") { Path::new("/dev/stdin") } else { path });
        let lesson = self.lesson.as_ref().and_then(Option::as_deref);
        let inputs = Inputs::new(script.into_iter().chain(lesson));
        let format = match kind {
            Kind::Svg | Kind::Handout => ExportFormat::Markup,
            Kind::Png => ExportFormat::Png,
            Kind::Tex => ExportFormat::Tex,
            Kind::Gif | Kind::ScreenGif => ExportFormat::Gif,
            Kind::Cast => ExportFormat::Cast,
        };
        Destination::of_export(&self.output, format, self.force, &inputs)
    }

    fn file_name(&self) -> String {
        notation::printable_path(&self.output)
    }

    fn kind(&self) -> Result<Kind> {
        Ok(match self.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Kind::Svg,
            Some("png") => Kind::Png,
            Some("tex") => Kind::Tex,
            Some("gif") if self.has_script() || self.lesson.is_some() => Kind::ScreenGif,
            Some("gif") => Kind::Gif,
            Some("cast") => Kind::Cast,
            Some("html" | "htm") => Kind::Handout,
            _ => bail!("{} must end in .svg, .png, .tex, .gif, .cast or .html", self.file_name()),
        })
    }

    /// The effective style. Only a still picture of the explorer's board can be a worksheet.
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

    /// Opens the explorer at the given step, or at step 0. Fails if the board has no tiling.
    fn explorer(&self) -> Result<Explorer> {
        let mut setup = self.explore.setup()?;
        if let Some(obstacle) = setup.board.obstacle() {
            return Err(self.explore.board.refusal(setup.board, obstacle));
        }
        if !self.explore.has_position() {
            setup = Setup { step: 0, is_playing: false, ..setup };
        }
        setup.slip.take_if(|_| !self.can_show_slip());
        Ok(Explorer::open(&setup))
    }

    fn can_show_slip(&self) -> bool {
        let is_still = self.kind().is_ok_and(Kind::is_still);
        !is_still || self.figure.is_none_or(Figure::can_show_slip)
    }

    /// Schedules the frames from the explorer's current step to `--to`, or else to the last step.
    fn schedule(&self, explorer: &Explorer) -> Result<Schedule> {
        let last = explorer.replay.last_step();
        let to = self.to.as_deref().map(|text| notation::read_step(text, last).context("--to"));
        Schedule::new(explorer.replay.step(), to.unwrap_or(Ok(last))?, explorer.playback.speed)
    }

    /// Returns the export's settings. The export is not shown on this terminal, so only the
    /// language is detected from the environment.
    fn settings(&self) -> Settings {
        let colours = match self.kind() {
            _ if self.style() != PictureStyle::Colour => Colours::None,
            // A cast is played on terminals, and not all of them have true colour.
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

    /// Decides what a still picture shows.
    fn subject(&self) -> Result<PictureContent> {
        if let Some(Mode::Lesson(lesson)) = self.lesson_app()?.map(|app| app.shared.mode) {
            return Ok(self.content_of(&lesson));
        }
        ensure!(self.figure != Some(Figure::Nothing), "--figure none has no picture to save");
        let mut explorer = self.explorer()?;
        if !self.explore.has_position() && (self.explore.tree || self.figure.is_some()) {
            explorer.seek(explorer.replay.last_step());
        }
        if let Some(figure) = self.figure {
            ensure_figure_suits(figure, explorer.board())?;
            figure.place(&mut explorer.replay, 0);
        }
        let figure = self.figure.or(usual_figure(&explorer, self.explore.has_position()));
        Ok(PictureContent { explorer, figure, settings: self.settings(), caption: None })
    }

    /// Returns the content of the picture for the lesson's current click.
    fn content_of(&self, lesson: &Lesson) -> PictureContent {
        let settings = lesson.settings(self.settings());
        let explorer = lesson.explorer().clone();
        let figure = lesson.figure().or(usual_figure(&explorer, lesson.shows_replay()));
        PictureContent { explorer, figure, settings, caption: lesson.caption(&settings) }
    }

    /// Opens the app at the given `--page` and `--click`, or returns `None` without `--lesson`.
    fn lesson_app(&self) -> Result<Option<App>> {
        let Some(file) = &self.lesson else { return Ok(None) };
        let lesson_source = lesson_file::lesson_source(file.as_deref(), self.settings().language)?;
        let explorer = Explorer::open(&Setup::new(self.explore.board.chessboard()?));
        let mut app = App::new(self.settings(), Mode::Explorer(explorer), lesson_source);
        app.open(Activity::Lesson)?;
        let Mode::Lesson(lesson) = &mut app.shared.mode else { return Ok(None) };
        turn_to(lesson, self.page)?;
        let count = lesson.click_count();
        ensure!(
            (1..=count).contains(&self.click),
            "--click must be from 1 to {count} on page {}, not {}",
            self.page,
            self.click
        );
        lesson.go_to(self.page - 1, self.click - 1);
        Ok(Some(app))
    }

    /// Records which options were typed. After parsing, a default looks the same as a typed value.
    pub fn note_given_options(&mut self, matches: &ArgMatches) {
        let command = Self::augment_args(Command::new("export"));
        let is_given = |id: &str| matches.value_source(id) == Some(ValueSource::CommandLine);
        let given = command.get_arguments().filter(|option| is_given(option.get_id().as_str()));
        self.given = given.filter_map(|option| option.get_long()).map(str::to_owned).collect();
    }

    fn warn_of_unused_options(&self, kind: Kind) {
        for option in &self.given {
            if let Some(purpose) = self.purpose_if_unused(option, kind) {
                tell(&format!("warning: --{option} is not used here; it is for {purpose}"));
            }
        }
    }

    /// If this export ignores `option`, returns the end of the warning: what the option is for.
    fn purpose_if_unused(&self, option: &str, kind: Kind) -> Option<&'static str> {
        let is_of_screen = matches!(kind, Kind::Cast | Kind::ScreenGif);
        let is_of_lesson = self.lesson.is_some();
        let is_of_replay = !kind.is_still() && !is_of_lesson && !self.has_script();
        let (is_used, purpose) = match option {
            "side" | "size" | "step" | "steps" | "line" | "order" | "slip" | "point"
            | "gradual" | "play" | "speed" | "panes" | "zoom" | "pan" | "tree" | "hide-code"
                if is_of_lesson =>
            {
                (false, "the explorer, and a lesson sets its own scenes")
            }
            "slip" => {
                (self.can_show_slip(), "pictures of a run, and this figure shows the right tiling")
            }
            "answers" | "teacher" => (kind == Kind::Handout, "a handout: .html"),
            "click" if kind == Kind::Handout => (false, "pictures and recordings"),
            "speed" | "motion" if kind == Kind::Handout => (false, "recordings: .gif and .cast"),
            "width" if kind == Kind::Handout => (false, "pictures and GIFs"),
            "to" => (is_of_replay, "a recording of the replay"),
            "speed" | "motion" => (!kind.is_still(), "recordings: .gif and .cast"),
            "width" if matches!(self.width, Some(Width::Millimetres(_))) => {
                (kind == Kind::Tex, ".tex when it is a length; the other formats take pixels")
            }
            "width" => (
                !matches!(kind, Kind::Tex | Kind::Cast),
                ".svg, .png and .gif when it is in pixels; .tex takes a length such as 80mm",
            ),
            "steps" | "figure" => (kind.is_still(), "still pictures: .svg, .png and .tex"),
            "style" => {
                (self.style == self.style(), "a worksheet only in a still picture of the board")
            }
            "numbers" | "no-caption" => {
                (!is_of_screen, "pictures, and this shows the screen as it is")
            }
            "line" => (!is_of_replay, "still pictures, and recordings with --keys"),
            "tree" => (kind != Kind::Gif, "still pictures, a .cast, and a .gif with --keys"),
            "keys" | "keys-file" => (is_of_screen, "recordings: .gif and .cast"),
            "play" | "seed" | "gradual" => {
                (is_of_screen && self.has_script(), "recordings with --keys")
            }
            "terminal" | "panes" | "zoom" | "pan" | "ascii" | "show-keys" | "clicker"
            | "hide-code" => (
                is_of_screen,
                "recordings of the screen: a .cast, or a .gif with --keys or --lesson",
            ),
            "mouse" | "pace" => (false, "a real terminal"),
            _ => return None,
        };
        (!is_used).then_some(purpose)
    }
}

/// What a still picture shows.
pub struct PictureContent {
    pub explorer: Explorer,
    /// `None` stands for the board at the replay's current step.
    pub figure: Option<Figure>,
    pub settings: Settings,
    /// The lesson's caption, if the picture is of a click that has one.
    pub caption: Option<String>,
}

/// The figure that shows `explorer` when none is named, or `None` for its current step.
fn usual_figure(explorer: &Explorer, shows_step: bool) -> Option<Figure> {
    match explorer.side_pane {
        Some(SidePane::Tree) => Some(Figure::Tree { depths: None }),
        _ => (!shows_step).then_some(Figure::Finished),
    }
}

#[cfg(test)]
mod tests {
    use clap::FromArgMatches;

    use super::*;

    /// `purpose_if_unused` matches options by name, so this catches one that is new or renamed.
    #[test]
    fn an_option_is_warned_of_somewhere_unless_every_export_uses_it() {
        let command = Export::augment_args(Command::new("export"));
        let exports =
            ["-o a.svg", "-o a.gif", "-o a.cast --lesson --style worksheet"].map(|line| {
                let words = std::iter::once("export").chain(line.split(' '));
                Export::from_arg_matches(&command.clone().get_matches_from(words)).unwrap()
            });
        let is_always_used = |option: &&str| {
            let uses = |export: &Export| export.purpose_if_unused(option, export.kind().unwrap());
            exports.iter().map(uses).all(|purpose| purpose.is_none())
        };
        let options = command.get_arguments().filter_map(|option| option.get_long());
        assert_eq!(
            options.filter(is_always_used).collect::<Vec<_>>().join(" "),
            "output force lesson page click defect base palette color lang code theme"
        );
    }
}
