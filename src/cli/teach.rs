//! `tromino lesson`, `tromino quiz` and `tromino puzzle`: the explorer, opened in one of its modes.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use clap::Args;

use super::explore::show;
use super::options::{BoardOptions, ScreenOptions};
use crate::app::{Activity, App, Explorer, Lesson, Mode, Puzzle, Quiz};
use crate::terminal::Capabilities;

#[derive(Args, Debug)]
pub struct Teach {
    #[command(flatten)]
    board: BoardOptions,

    #[command(flatten)]
    screen: ScreenOptions,
}

#[derive(Args, Debug)]
pub struct TeachLesson {
    /// Start at this page
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u8).range(1..=Lesson::PAGE_COUNT as i64))]
    pub page: u8,

    #[command(flatten)]
    pub teach: Teach,
}

impl Teach {
    /// `page` counts from 1, and matters to the lesson only.
    pub fn app(&self, activity: Activity, page: u8, suggested: Capabilities) -> Result<App> {
        let (tiling, settings) =
            (self.board.tiling()?, self.screen.settings(self.board.base, suggested));
        let ensure_size = |name: &str, sizes: RangeInclusive<u32>| {
            ensure!(
                sizes.contains(&tiling.k()),
                "the {name} takes k from {} to {}, not {}",
                sizes.start(),
                sizes.end(),
                tiling.k()
            );
            Ok(())
        };
        let mode = match activity {
            Activity::Lesson => {
                ensure!(
                    tiling.k() == Lesson::K,
                    "the lesson's board has k = {}, not {}",
                    Lesson::K,
                    tiling.k()
                );
                Mode::Lesson(Lesson::new(&tiling, usize::from(page) - 1))
            }
            Activity::Quiz => ensure_size("quiz", Quiz::SIZES)
                .map(|()| Mode::Quiz(Quiz::new(&tiling, settings.seed)))?,
            Activity::Puzzle => {
                ensure_size("puzzle", Puzzle::SIZES).map(|()| Mode::Puzzle(Puzzle::new(&tiling)))?
            }
        };
        Ok(App::new(settings, Explorer::opening(tiling), mode))
    }

    pub fn run(&self, activity: Activity, page: u8) -> Result<()> {
        show(self.app(activity, page, Capabilities::detect())?, &self.screen)
    }
}
