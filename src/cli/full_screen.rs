//! What the commands that open the full screen have in common: running it, and printing the command
//! that reopens it.

use std::path::Path;

use anyhow::Result;

use super::lesson_file::{BUILT_IN, LessonWatcher};
use super::options::ReportOptions;
use super::record::{self, RecordOptions, Start};
use super::reopening::reopening_command;
use super::streams::write_out;
use crate::check::CheckedBoard;
use crate::text::notation::Base;
use crate::tui::app::{App, Mode, Review};
use crate::tui::terminal::{self, Capabilities, TerminalOptions};
use crate::tui::{Hooks, Program};

/// Runs `app` on the terminal, and then prints the command that reopens the view.
pub fn open(mut app: App, start: Start, record: &RecordOptions) -> Result<()> {
    let Start { screen, lesson_file } = start;
    let target = record.target(lesson_file)?;
    terminal::ensure_usable(false)?;
    record::during(target.as_ref(), &mut app, start, |app, hooks| {
        show(app, lesson_file, screen.terminal(), hooks)
    })?;
    let command = reopening_command(&app, screen, lesson_file, Capabilities::detect());
    command.map_or(Ok(()), |command| write_out(&format!("{command}\n")))
}

/// Shows `program` until the user quits, and reloads `lesson_file` whenever it is saved.
pub fn show(
    program: &mut dyn Program,
    lesson_file: Option<&Path>,
    options: TerminalOptions,
    mut hooks: Hooks,
) -> Result<()> {
    let language = program.app().settings.language;
    if let Some(watcher) = lesson_file.and_then(|path| LessonWatcher::new(path, language)) {
        // It comes first, so that a recording gets the lesson as it was last saved.
        hooks.insert(0, Box::new(watcher));
    }
    Ok(crate::tui::run(program, options, hooks)?)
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
