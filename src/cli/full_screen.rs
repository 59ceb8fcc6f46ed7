//! What the commands that open the full screen have in common: running it, and printing the command
//! that reopens it.

use std::path::Path;

use anyhow::Result;

use super::explore::{CommandLine, Explore};
use super::lesson_file::{BUILT_IN, LessonWatcher};
use super::names::name_of;
use super::options::{ReportOptions, ScreenOptions};
use super::record::{self, RecordOptions, Start};
use super::streams::write_out;
use crate::board::chessboard::Growth;
use crate::check::CheckedBoard;
use crate::judge::build::shell_words;
use crate::text::notation::Base;
use crate::tui::app::{App, Explorer, Mode, Review};
use crate::tui::terminal::{self, Capabilities, TerminalOptions};
use crate::tui::{Hooks, Program};

/// A command that opens the explorer, or an activity over it.
pub trait FullScreen {
    /// The app that these options describe. `suggested` is what was detected of the terminal, and
    /// supplies the settings that were not given.
    fn app(&self, suggested: Capabilities) -> Result<App>;

    /// The options that all full-screen commands share.
    fn screen_options(&self) -> &ScreenOptions;

    /// The teacher's own lesson, if one was named.
    fn lesson_file(&self) -> Option<&Path> {
        None
    }

    /// Runs on the terminal, and then prints the command that reopens the view.
    fn open(&self, record: &RecordOptions) -> Result<()> {
        let suggested = Capabilities::detect();
        let mut app = self.app(suggested)?;
        let screen = self.screen_options();
        let target = record.target(self.lesson_file())?;
        terminal::ensure_usable(false)?;
        let start = Start { screen, lesson_file: self.lesson_file() };
        record::during(target.as_ref(), &mut app, start, |app, hooks| {
            self.show(app, screen.terminal(), hooks)
        })?;
        let command = reopening_command(&app, screen, self.lesson_file(), suggested);
        command.map_or(Ok(()), |command| write_out(&format!("{command}\n")))
    }

    /// Shows `program` until the user quits, and reloads the lesson whenever it is saved.
    fn show(
        &self,
        program: &mut dyn Program,
        options: TerminalOptions,
        mut hooks: Hooks,
    ) -> Result<()> {
        let language = program.app().settings.language;
        if let Some(watcher) =
            self.lesson_file().and_then(|path| LessonWatcher::new(path, language))
        {
            // It comes first, so that a recording gets the lesson as it was last saved.
            hooks.insert(0, Box::new(watcher));
        }
        Ok(crate::tui::run(program, options, hooks)?)
    }
}

impl FullScreen for Explore {
    fn app(&self, suggested: Capabilities) -> Result<App> {
        let settings = self.screen.settings(self.board.base, suggested);
        Ok(App::new(settings, Mode::Explorer(Explorer::open(&self.setup()?)), BUILT_IN))
    }

    fn screen_options(&self) -> &ScreenOptions {
        &self.screen
    }
}

impl ReportOptions {
    /// Opens the board of `checked` on the full screen, if `--view` asks for that.
    pub fn view_if_wanted(&self, checked: CheckedBoard, base: Base) -> Result<()> {
        if self.view {
            let settings = self.look.settings(base, Capabilities::detect());
            let mut app = App::new(settings, Mode::Review(Review::new(checked)), BUILT_IN);
            crate::tui::run(&mut app, TerminalOptions::new(false, self.link.pace), Vec::new())?;
        }
        Ok(())
    }
}

/// The command that reopens what `app` shows: the board, the position, and every option that is not
/// at its default. It is `None` for a checked board, which came from another program.
pub fn reopening_command(
    app: &App,
    given: &ScreenOptions,
    lesson_file: Option<&Path>,
    suggested: Capabilities,
) -> Option<CommandLine> {
    let settings = app.settings;
    let mut seed = given.seed;
    let mut line = match &app.shared.mode {
        Mode::Explorer(explorer) => CommandLine::of_setup(&explorer.setup(), settings),
        Mode::Lesson(lesson) => {
            let command = lesson_command(lesson_file);
            let mut line = CommandLine::new(&command, lesson.full_board().into(), settings.base);
            line.value("--page", Some(lesson.page_index() + 1));
            line
        }
        Mode::Quiz(quiz) => {
            seed = Some(quiz.seed());
            let mut line = CommandLine::new("tromino quiz", quiz.tiling().into(), settings.base);
            line.choice("--round", quiz.round());
            line
        }
        Mode::Puzzle(puzzle) => {
            let mut line = CommandLine::new("tromino puzzle", puzzle.board(), settings.base);
            line.flag("--gradual", puzzle.growth != Growth::of(puzzle.board().size()));
            line
        }
        Mode::Review(_) => return None,
    };
    line.choice("--base", settings.base);
    line.choice("--palette", settings.colouring);
    line.choice("--code", settings.listing);
    line.choice("--theme", settings.theme);
    line.choice("--color", given.look.color);
    line.flag("--ascii", settings.ascii && (given.look.ascii || !suggested.ascii));
    line.value(
        "--lang",
        (settings.language != suggested.language).then(|| name_of(settings.language)),
    );
    line.choice("--motion", settings.motion);
    line.flag("--show-keys", given.show_keys);
    line.flag("--mouse", given.mouse);
    line.flag("--clicker", given.clicker);
    line.choice("--pace", given.link.pace);
    line.value("--seed", seed);
    Some(line)
}

fn lesson_command(file: Option<&Path>) -> String {
    file.map_or("tromino lesson".to_owned(), |path| {
        format!("tromino lesson {}", path_argument(path))
    })
}

/// `path` as a word for the shell. `-a.md` is written `./-a.md`, so that it is not taken for an option.
pub fn path_argument(path: &Path) -> String {
    let is_like_option = path.to_string_lossy().starts_with('-');
    shell_words(&[if is_like_option { Path::new(".").join(path) } else { path.to_owned() }])
}
