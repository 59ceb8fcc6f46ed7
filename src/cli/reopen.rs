//! The command that reopens a view.

use std::fmt::Display;
use std::path::Path;

use super::names::Named;
use super::options::ScreenOptions;
use crate::board::chessboard::{Chessboard, Growth};
use crate::board::tiling::Cell;
use crate::grade::build::shell_words;
use crate::replay::program::{Listing, Slip};
use crate::text::notation::Base;
use crate::tui::app::{App, Explorer, Mode, Settings, Speed};
use crate::tui::layout::SidePane;
use crate::tui::terminal::Capabilities;

/// The board and the place in it, followed by every other option that is not at its default.
/// No command reopens a checked board, which came from another program.
pub fn command(
    app: &App,
    given: &ScreenOptions,
    lesson_file: Option<&Path>,
    suggested: Capabilities,
) -> Option<String> {
    let settings = app.settings;
    let mut seed = given.seed;
    let mut words = match &app.mode {
        Mode::Explorer(explorer) => explorer_words(explorer, settings),
        Mode::Lesson(lesson) => {
            // With a folder before it, a name cannot be taken for an option.
            let is_like_option = |path: &Path| path.to_string_lossy().starts_with('-');
            let file = lesson_file.map(|path| {
                if is_like_option(path) { Path::new(".").join(path) } else { path.to_owned() }
            });
            let command = file.map_or("tromino lesson".to_owned(), |path| {
                format!("tromino lesson {}", shell_words(&[path]))
            });
            let mut words = Words::new(&command, lesson.full_board().into(), settings.base);
            words.value("--page", Some(lesson.page_index() + 1));
            words
        }
        Mode::Quiz(quiz) => {
            seed = Some(quiz.seed());
            let mut words = Words::new("tromino quiz", quiz.tiling().into(), settings.base);
            words.choice("--round", quiz.round());
            words
        }
        Mode::Puzzle(puzzle) => {
            let mut words = Words::new("tromino puzzle", puzzle.board(), settings.base);
            words.flag("--gradual", puzzle.growth != Growth::of(puzzle.board().size()));
            words
        }
        Mode::Review(_) => return None,
    };
    words.choice("--base", settings.base);
    words.choice("--palette", settings.colouring);
    words.choice("--code", settings.listing);
    words.choice("--theme", settings.theme);
    words.choice("--color", given.look.color);
    words.flag("--ascii", settings.ascii && (given.look.ascii || !suggested.ascii));
    words.value(
        "--lang",
        (settings.language != suggested.language).then(|| settings.language.name()),
    );
    words.choice("--motion", settings.motion);
    words.flag("--show-keys", given.show_keys);
    words.flag("--mouse", given.mouse);
    words.flag("--clicker", given.clicker);
    words.choice("--pace", given.link.pace);
    words.value("--seed", seed);
    Some(words.0.join(" "))
}

fn explorer_words(explorer: &Explorer, settings: Settings) -> Words {
    let base = settings.base;
    let speed = explorer.playback.speed;
    let mut words = Words::new("tromino", explorer.board(), base);
    words.flag("--gradual", explorer.growth != Growth::of(explorer.board().size()));
    words.value("--step", Some(explorer.replay.step()));
    words.value("--line", explorer.replay.line_number());
    words.value("--slip", explorer.slip().map(Slip::name));
    words.choice("--order", explorer.replay.order());
    words.flag("--play", explorer.playback.is_playing());
    words.value("--speed", (speed != Speed::DEFAULT).then(|| speed.per_second()));
    words.choice("--panes", explorer.panes);
    // A listing that is not the usual one gets its `--code` in any mode, and that opens the pane.
    let names_listing = settings.listing != Listing::default();
    match explorer.side_pane {
        // Scripts may read this line, and 0.1.0 knew the option by this name.
        Some(SidePane::Tree) => words.flag("--cost", true),
        Some(SidePane::Code) if names_listing || explorer.replay.is_by_line() => {}
        Some(SidePane::Code) => words.value("--code", Some(settings.listing.name())),
        None => words.flag("--hide-code", names_listing),
    }
    for &cell in &explorer.points {
        words.value("--point", Some(cell_argument(cell, base)));
    }
    words.value("--zoom", Some(explorer.zoom()).filter(|&zoom| zoom > 0));
    words.value("--pan", explorer.pan().map(|origin| cell_argument(origin, base)));
    words
}

fn cell_argument(cell: Cell, base: Base) -> String {
    format!("{},{}", base.show(cell.row), base.show(cell.col))
}

/// A command line that is being put together.
struct Words(Vec<String>);

impl Words {
    fn new(command: &str, board: Chessboard, base: Base) -> Self {
        let defect = cell_argument(board.defect(), base);
        let size = match board.size().k() {
            Some(k) => format!("-k {k}"),
            None => format!("--size {}x{}", board.size().rows, board.size().cols),
        };
        Self(vec![format!("{command} {size} --defect {defect}")])
    }

    fn value(&mut self, option: &str, value: Option<impl Display>) {
        self.0.extend(value.map(|value| format!("{option} {value}")));
    }

    fn choice<T: Named + Default>(&mut self, option: &str, value: T) {
        self.value(option, (value != T::default()).then(|| value.name()));
    }

    fn flag(&mut self, option: &str, is_set: bool) {
        self.0.extend(is_set.then(|| option.to_owned()));
    }
}
