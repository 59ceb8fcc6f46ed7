//! What the commands that open the full screen have in common: running it, and printing the command
//! that reopens it.

use std::path::Path;

use anyhow::Result;

use super::explore::Explore;
use super::lesson_file::{BUILT_IN, LessonWatcher};
use super::options::{ReportOptions, ScreenOptions};
use super::record::{self, RecordOptions, Start};
use super::reopening::reopening_command;
use super::streams::write_out;
use crate::check::CheckedBoard;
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
