//! `tromino lesson`, `tromino quiz` and `tromino puzzle`: the explorer, opened in an activity.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::full_screen;
use super::lesson_file::{self, BUILT_IN};
use super::options::{BoardOptions, GRADUAL_HELP, ScreenOptions, describe_range, limit_k};
use super::record::{RecordOptions, Start};
use super::streams::write_out;
use crate::board::chessboard::Growth;
use crate::lesson::LessonSource;
use crate::replay::Setup;
use crate::text::notation::Notation;
use crate::tui::app::{Activity, App, Explorer, Lesson, Mode, Puzzle, Quiz, Round};
use crate::tui::terminal::Capabilities;

/// The options that all three commands take.
#[derive(Args, Debug)]
pub struct ActivityOptions {
    #[command(flatten)]
    board: BoardOptions,

    #[command(flatten)]
    screen: ScreenOptions,

    #[command(flatten)]
    record: RecordOptions,
}

impl ActivityOptions {
    /// Runs `app` on the terminal. `lesson_file` is the teacher's own lesson, if one was named.
    pub fn open(&self, app: App, lesson_file: Option<&Path>) -> Result<()> {
        full_screen::open(app, Start { screen: &self.screen, lesson_file }, &self.record)
    }

    /// Builds the app with `activity` open. Fails if the board's size does not suit the activity.
    fn app(
        &self,
        activity: Activity,
        lesson_source: LessonSource,
        suggested: Capabilities,
    ) -> Result<App> {
        let board = self.board.chessboard()?;
        // `-k` has been checked already, but `--side` and `--size` have not. An activity that is
        // opened from the explorer would use the nearest square board instead of failing.
        let k = board.size().k();
        let size = Notation::dimensions(board.size());
        let ensure_size = |name: &str, sizes: RangeInclusive<u32>| {
            ensure!(
                k.is_none_or(|k| sizes.contains(&k)),
                "the {name} takes k {}, and {size} is not such a board",
                describe_range(&sizes)
            );
            Ok(())
        };
        match activity {
            Activity::Lesson if k != Some(Lesson::K) => {
                bail!("the lesson's board has k = {}, so it cannot be {size}", Lesson::K)
            }
            Activity::Lesson => {}
            Activity::Quiz => ensure_size("quiz", Quiz::SIZES)?,
            Activity::Puzzle => ensure_size("puzzle", Puzzle::SIZES)?,
        }
        let settings = self.screen.settings(self.board.base, suggested);
        let mut app =
            App::new(settings, Mode::Explorer(Explorer::open(&Setup::new(board))), lesson_source);
        app.open(activity)?;
        Ok(app)
    }
}

#[derive(Args, Debug)]
#[command(mut_arg("k", |k| limit_k(k, Lesson::K..=Lesson::K)))]
pub struct OpenLesson {
    /// Your own lesson in Markdown, which is read again whenever it is saved [default: the built-in one]
    file: Option<PathBuf>,

    /// Start at this page
    #[arg(long, value_name = "N", default_value = "1")]
    page: usize,

    /// Write the built-in lesson as Markdown, to start your own from
    #[arg(long, conflicts_with_all = ["file", "record"])]
    source: bool,

    #[command(flatten)]
    pub options: ActivityOptions,
}

impl OpenLesson {
    /// Opens the lesson, or with `--source` prints the built-in one.
    pub fn run_or_print(&self, suggested: Capabilities) -> Result<()> {
        if self.source {
            write_out(self.options.screen.look.lang.unwrap_or(suggested.language).lesson())
        } else {
            self.options.open(self.app(suggested)?, self.file.as_deref())
        }
    }

    /// Builds the app with the lesson open at `--page`.
    pub fn app(&self, suggested: Capabilities) -> Result<App> {
        let language = self.options.screen.look.lang.unwrap_or(suggested.language);
        let lesson_source = lesson_file::lesson_source(self.file.as_deref(), language)?;
        let mut app = self.options.app(Activity::Lesson, lesson_source, suggested)?;
        if let Mode::Lesson(lesson) = &mut app.shared.mode {
            turn_to(lesson, self.page)?;
        }
        Ok(app)
    }
}

/// Goes to the start of the page that `--page` names.
pub fn turn_to(lesson: &mut Lesson, page: usize) -> Result<()> {
    let count = lesson.page_count();
    ensure!((1..=count).contains(&page), "--page must be from 1 to {count}, not {page}");
    lesson.go_to(page - 1, 0);
    Ok(())
}

#[derive(Args, Debug)]
#[command(mut_arg("k", |k| limit_k(k, Quiz::SIZES)))]
pub struct OpenQuiz {
    /// Start at this round: 1 asks what happens next, 2 about the cost, and 3 about the code
    #[arg(long, value_name = "N", default_value = "1")]
    round: Round,

    #[command(flatten)]
    pub options: ActivityOptions,
}

impl OpenQuiz {
    /// Builds the app with the quiz open at `--round`.
    pub fn app(&self, suggested: Capabilities) -> Result<App> {
        let mut app = self.options.app(Activity::Quiz, BUILT_IN, suggested)?;
        if let Mode::Quiz(quiz) = &mut app.shared.mode {
            quiz.start_round(self.round);
        }
        Ok(app)
    }
}

#[derive(Args, Debug)]
#[command(mut_arg("k", |k| limit_k(k, Puzzle::SIZES)))]
pub struct OpenPuzzle {
    #[arg(long, help = GRADUAL_HELP, help_heading = "Board")]
    gradual: bool,

    #[command(flatten)]
    pub options: ActivityOptions,
}

impl OpenPuzzle {
    /// Builds the app with the puzzle open.
    pub fn app(&self, suggested: Capabilities) -> Result<App> {
        let mut app = self.options.app(Activity::Puzzle, BUILT_IN, suggested)?;
        if let (Mode::Puzzle(puzzle), true) = (&mut app.shared.mode, self.gradual) {
            puzzle.growth = Growth::Gradual;
        }
        Ok(app)
    }
}
