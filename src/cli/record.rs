//! `--record`: records what the user does on the full screen.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use ratatui::layout::Size;

use super::names::name_of;
use super::options::{LinkOptions, ScreenOptions};
use super::reopening::{path_argument, reopening_command, with_file};
use super::streams::tell;
use crate::board::chessboard::Growth;
use crate::output::picture::Fonts;
use crate::output::recording::{Cast, LiveRecording, ScreenGif, Undrawable, gif_width};
use crate::output::{Destination, ExportFormat, Inputs, unused_sibling};
use crate::text::Phrase;
use crate::text::notation::{printable, printable_path};
use crate::tui::Hooks;
use crate::tui::app::{Activity, App, Mode, Round};
use crate::tui::layout::MIN_SCREEN;
use crate::tui::terminal::{self, Capabilities, session};

/// The largest terminal on which a script is played.
pub const MAX_TERMINAL: Size = Size::new(300, 100);
/// The default width in pixels of a character in a GIF.
pub const USUAL_CHARACTER_WIDTH: usize = 12;
/// A wide terminal gets smaller characters, so that its GIF still fits a usual display.
const MAX_LIVE_GIF_WIDTH: usize = 1920;

#[derive(Args, Debug)]
pub struct RecordOptions {
    /// Record what you do, as a .gif, a .cast, or a script of .keys for `tromino export`
    #[arg(long, value_name = "FILE", help_heading = "Recording")]
    record: Option<PathBuf>,

    /// Let --record replace a file
    #[arg(long, requires = "record", help_heading = "Recording")]
    force: bool,
}

impl RecordOptions {
    /// Checks the file that `--record` names, if any. That file may not be the command's `input`.
    pub fn target(&self, input: Option<&Path>) -> Result<Option<Target>> {
        let target = |path: &Path| {
            let format = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                Some("gif") => Format::Gif,
                Some("cast") => Format::Cast,
                Some("keys") => Format::Script,
                _ => bail!("the name must end in .gif, .cast or .keys"),
            };
            let destination = Destination::new(path, self.force, &Inputs::new(input))?;
            Ok(Target { path: path.to_owned(), format, destination })
        };
        self.record.as_deref().map(|path| target(path).with_context(|| option(path))).transpose()
    }
}

/// Formats `--record FILE` as the prefix of an error message.
fn option(path: &Path) -> String {
    format!("--record {}", printable_path(path))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    Gif,
    Cast,
    Script,
}

/// The file that a recording will go to. It has been checked, but not yet opened.
pub struct Target {
    path: PathBuf,
    format: Format,
    destination: Destination,
}

/// The options that a script of keys must repeat, and that cannot be read from the `App`.
#[derive(Clone, Copy)]
pub struct Start<'a> {
    pub screen: &'a ScreenOptions,
    pub lesson_file: Option<&'a Path>,
}

/// Calls `show` with the hooks that record `app` to `target`. The file is completed afterwards, even
/// after an error or a fatal signal.
pub fn during(
    target: Option<&Target>,
    app: &mut App,
    start: Start,
    show: impl FnOnce(&mut App, Hooks<'static>) -> Result<()>,
) -> Result<()> {
    let Some(target) = target else { return show(app, Vec::new()) };
    let context = || option(&target.path);
    let recording = target.begin(app, start).with_context(context)?;
    let at_signal = recording.clone();
    session::before_fatal_signal(move || _ = at_signal.finish());
    let shown = show(app, vec![Box::new(recording.clone())]);
    match recording.finish() {
        Err(error) if error.is::<Undrawable>() => tell(&format!("warning: {}: {error}", context())),
        finished => finished.with_context(context)?,
    }
    shown
}

impl Target {
    /// Whether the file records keys rather than the screen.
    pub fn is_script(&self) -> bool {
        self.format == Format::Script
    }

    /// Starts the recording. The file is created last, so that a refusal leaves none behind.
    fn begin(&self, app: &App, start: Start) -> Result<LiveRecording> {
        let size = terminal::size();
        let create = || self.destination.begin();
        Ok(match self.format {
            Format::Cast => {
                LiveRecording::of_screen(create()?, |file| Ok(Box::new(Cast::new(file, size)?)))?
            }
            Format::Gif => {
                let mut fonts = Fonts::built_in();
                ensure!(
                    fonts.cover(&app.settings.language.say(&Phrase::BareBoard)).is_ok(),
                    "no installed font has Chinese characters; install one, or record a .cast, or give --lang en"
                );
                let size = within_limits(size);
                let pixels = (MAX_LIVE_GIF_WIDTH / gif_width(size, 1)).min(USUAL_CHARACTER_WIDTH);
                let width = gif_width(size, pixels);
                LiveRecording::of_screen(create()?, |file| {
                    Ok(Box::new(ScreenGif::new(file, size, width, fonts)?))
                })?
            }
            Format::Script => self.begin_script(app, start, within_limits(size))?,
        })
    }

    /// Starts a script of keys, under the `tromino export` command that plays it from the view of
    /// `app` on a terminal of `size`. Fails if a script cannot reproduce that view.
    fn begin_script(&self, app: &App, start: Start, size: Size) -> Result<LiveRecording> {
        let refuse = |what| bail!("a script of keys cannot hold {what}; record a .gif or a .cast");
        let activity = match &app.shared.mode {
            _ if start.screen.mouse => return refuse("the mouse"),
            Mode::Quiz(quiz) if quiz.round() != Round::default() => return refuse("--round"),
            Mode::Puzzle(puzzle) if puzzle.growth != Growth::of(puzzle.board().size()) => {
                return refuse("the puzzle's --gradual");
            }
            Mode::Quiz(_) => Some(Activity::Quiz),
            Mode::Puzzle(_) => Some(Activity::Puzzle),
            _ => None,
        };
        let mut first = app.clone();
        if activity.is_some() {
            first.leave();
        }
        // The seed and the language are always named, since they vary from run to run and by machine.
        let settings = app.settings;
        let seed = Some(settings.seed);
        let options = ScreenOptions { seed, link: LinkOptions::default(), ..start.screen.clone() };
        let suggested = Capabilities { language: settings.language, ..Capabilities::default() };
        let mut line = reopening_command(&first, &options, None, suggested)
            .context("a checked board cannot be recorded")?;
        line.value("--lang", Some(name_of(settings.language)));
        line.value("--terminal", Some(size));
        line.value("--keys-file", Some(path_argument(&self.path)));
        let gif = self.path.with_extension("gif");
        let is_free =
            Destination::of_export(&gif, ExportFormat::Gif, false, &Inputs::new([])).is_ok();
        line.value("-o", Some(path_argument(&if is_free { gif } else { unused_sibling(&gif) })));
        line.command = match first.shared.mode {
            Mode::Lesson(_) => with_file("tromino export --lesson", start.lesson_file),
            _ => "tromino export".to_owned(),
        };
        // A line break in a file's name would end the comment that holds the command.
        let command = printable(&line.to_string());
        // `export` cannot start in the quiz or the puzzle, so a key leads there from the explorer.
        let opening = activity.and_then(|activity| app.key_to_open(activity));
        Ok(LiveRecording::of_keys(self.destination.begin()?, &command, opening))
    }
}

/// The nearest size that `export --terminal` takes.
fn within_limits(size: Size) -> Size {
    Size::new(
        size.width.clamp(MIN_SCREEN.width, MAX_TERMINAL.width),
        size.height.clamp(MIN_SCREEN.height, MAX_TERMINAL.height),
    )
}
