//! What the commands that open the full screen have in common.

use anyhow::Result;

use super::options::ScreenOptions;
use super::reopen;
use super::streams::write_out;
use crate::tui::app::App;
use crate::tui::terminal::{self, Capabilities};

/// A command that opens the explorer, or an activity over it.
pub trait FullScreen {
    /// The program as these options start it, on a terminal that suggests the rest.
    fn app(&self, suggested: Capabilities) -> Result<App>;

    fn screen_options(&self) -> &ScreenOptions;

    /// Runs on the terminal, and then leaves there the command that reopens the view.
    fn run(&self) -> Result<()> {
        let suggested = Capabilities::detect();
        let mut app = self.app(suggested)?;
        terminal::ensure_usable(false)?;
        crate::tui::run(&mut app, self.screen_options().terminal())?;
        match reopen::command(&app, self.screen_options(), suggested) {
            Some(command) => write_out(&(command + "\n")),
            None => Ok(()),
        }
    }
}
