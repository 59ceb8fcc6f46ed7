//! The command that reopens a view. Quitting prints it, and a recorded script of keys starts from it.

use std::fmt::Display;
use std::path::Path;

use super::names::name_of;
use super::options::ScreenOptions;
use crate::board::chessboard::{Chessboard, Growth};
use crate::board::tiling::Cell;
use crate::judge::build::shell_words;
use crate::replay::program::{Listing, Slip};
use crate::replay::{Setup, SidePane, Speed};
use crate::text::notation::Base;
use crate::tui::app::{App, Mode, Settings};
use crate::tui::terminal::Capabilities;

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
            let command = with_file("tromino lesson", lesson_file);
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
    let language = Some(settings.language).filter(|&language| language != suggested.language);
    line.value("--lang", language.map(name_of));
    line.choice("--motion", settings.motion);
    line.flag("--show-keys", given.show_keys);
    line.flag("--mouse", given.mouse);
    line.flag("--clicker", given.clicker);
    line.choice("--pace", given.link.pace);
    line.value("--seed", seed);
    Some(line)
}

/// `command`, followed by `file` if there is one.
pub fn with_file(command: &str, file: Option<&Path>) -> String {
    file.map_or(command.to_owned(), |path| format!("{command} {}", path_argument(path)))
}

/// `path` as a word for the shell. `-a.md` is written `./-a.md`, so that it is not taken for an option.
pub fn path_argument(path: &Path) -> String {
    let is_like_option = path.to_string_lossy().starts_with('-');
    shell_words(&[if is_like_option { Path::new(".").join(path) } else { path.to_owned() }])
}

/// Builds the command that reopens a view, leaving out options that are at their defaults.
pub struct CommandLine {
    /// The program's name, and any subcommand and file.
    pub command: String,
    options: Vec<String>,
}

impl CommandLine {
    /// Starts a command line with `command` and the options for `board`.
    pub fn new(command: &str, board: Chessboard, base: Base) -> Self {
        let size = match board.size().k() {
            Some(k) => format!("-k {k}"),
            None => format!("--size {}x{}", board.size().rows, board.size().cols),
        };
        let defect = format!("--defect {}", cell_argument(board.defect(), base));
        Self { command: command.to_owned(), options: vec![size, defect] }
    }

    /// The command that reproduces `setup`. The caller adds the options for the `settings`.
    pub fn of_setup(setup: &Setup, settings: Settings) -> Self {
        let base = settings.base;
        let mut line = Self::new("tromino", setup.board, base);
        line.flag("--gradual", setup.growth != Growth::of(setup.board.size()));
        line.value("--step", Some(setup.step));
        line.value("--line", setup.line);
        line.value("--slip", setup.slip.map(Slip::name));
        line.choice("--order", setup.order);
        line.flag("--play", setup.is_playing);
        line.value("--speed", (setup.speed != Speed::DEFAULT).then(|| setup.speed.per_second()));
        line.choice("--panes", setup.panes);
        // The caller adds `--code` for any listing but the default, and `--code` by itself opens
        // the Code pane.
        let names_listing = settings.listing != Listing::default();
        match setup.side_pane {
            Some(SidePane::Tree) => line.flag("--tree", true),
            Some(SidePane::Code) if names_listing || setup.line.is_some() => {}
            Some(SidePane::Code) => line.value("--code", Some(name_of(settings.listing))),
            None => line.flag("--hide-code", names_listing),
        }
        for &cell in &setup.points {
            line.value("--point", Some(cell_argument(cell, base)));
        }
        line.value("--zoom", Some(setup.zoom).filter(|&zoom| zoom > 0));
        line.value("--pan", setup.pan.map(|origin| cell_argument(origin, base)));
        line
    }

    /// Adds `option` if it has a value.
    pub fn value(&mut self, option: &str, value: Option<impl Display>) {
        self.options.extend(value.map(|value| format!("{option} {value}")));
    }

    /// Adds `option` unless `value` is the default.
    pub fn choice<T: clap::ValueEnum + Default + PartialEq>(&mut self, option: &str, value: T) {
        self.value(option, (value != T::default()).then(|| name_of(value)));
    }

    /// Adds `option` if it `is_set`.
    pub fn flag(&mut self, option: &str, is_set: bool) {
        self.options.extend(is_set.then(|| option.to_owned()));
    }
}

impl Display for CommandLine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} {}", self.command, self.options.join(" "))
    }
}

fn cell_argument(cell: Cell, base: Base) -> String {
    format!("{},{}", base.show(cell.row), base.show(cell.col))
}
