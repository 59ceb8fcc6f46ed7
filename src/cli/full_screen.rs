//! What the commands that open the full screen have in common.

use std::path::Path;

use anyhow::Result;

use super::lesson_file;
use super::options::ReportOptions;
use super::options::ScreenOptions;
use super::reopen;
use super::streams::write_out;
use crate::grade::check::Verdict;
use crate::text::notation::Base;
use crate::tui::app::App;
use crate::tui::app::{Mode, Review};
use crate::tui::terminal::TerminalOptions;
use crate::tui::terminal::{self, Capabilities};
use crate::tui::{LoopHooks, NoHooks};

/// A command that opens the explorer, or an activity over it.
pub trait FullScreen {
    /// The program as these options start it, on a terminal that suggests the rest.
    fn app(&self, suggested: Capabilities) -> Result<App>;

    fn screen_options(&self) -> &ScreenOptions;

    /// The teacher's own lesson, if one was named.
    fn lesson_file(&self) -> Option<&Path> {
        None
    }

    /// Runs on the terminal, and then leaves there the command that reopens the view.
    fn run(&self) -> Result<()> {
        let suggested = Capabilities::detect();
        self.run_with(self.app(suggested)?, suggested, &mut NoHooks)
    }

    /// The same, for an `app` that has been made already and is shared with `company`.
    fn run_with(
        &self,
        mut app: App,
        suggested: Capabilities,
        company: &mut dyn LoopHooks,
    ) -> Result<()> {
        terminal::ensure_usable(false)?;
        crate::tui::run(&mut app, self.screen_options().terminal(), company, |events| {
            if let Some(path) = self.lesson_file() {
                lesson_file::watch(path.to_owned(), events);
            }
        })?;
        match reopen::command(&app, self.screen_options(), self.lesson_file(), suggested) {
            Some(command) => write_out(&(command + "\n")),
            None => Ok(()),
        }
    }
}

impl ReportOptions {
    /// Opens the board of `verdict` on the full screen, if `--view` asks for that.
    pub fn view_if_wanted(&self, verdict: Verdict, base: Base) -> Result<()> {
        if self.view {
            let settings = self.look.settings(base, Capabilities::detect());
            let mut app =
                App::new(settings, Mode::Review(Review::new(verdict)), lesson_file::BUILT_IN);
            crate::tui::run(
                &mut app,
                TerminalOptions { mouse: false, pace: self.link.pace },
                &mut NoHooks,
                |_| {},
            )?;
        }
        Ok(())
    }
}
