//! What a picture is of: the explorer's board, a figure, or a click of a lesson.

use anyhow::{Result, ensure};

use super::Export;
use crate::cli::lesson_file::{self, ensure_figure_suits};
use crate::cli::teach::turn_to;
use crate::tui::app::{App, Explorer, Figure, Illustration, Lesson, Mode, Settings};
use crate::tui::layout::SidePane;

pub struct Subject {
    pub explorer: Explorer,
    pub aspect: Aspect,
    pub settings: Settings,
    /// A lesson's own words for the picture.
    pub caption: Option<String>,
}

/// Which picture is made of the explorer's run.
#[derive(Clone, Copy)]
pub enum Aspect {
    Finished,
    Step,
    Tree { depths: Option<usize> },
    Drawn(Illustration),
}

impl Aspect {
    fn of(figure: Option<Figure>, explorer: &Explorer, shows_step: bool) -> Self {
        match figure {
            Some(Figure::Drawn(drawn)) => Self::Drawn(drawn),
            Some(Figure::Tree { depths }) => {
                Self::Tree { depths: depths.map(|depths| depths as usize) }
            }
            Some(Figure::MainLines | Figure::LateMark) => Self::Step,
            None if explorer.side_pane == Some(SidePane::Tree) => Self::Tree { depths: None },
            None if shows_step => Self::Step,
            None | Some(Figure::Finished) => Self::Finished,
        }
    }
}

impl Export {
    /// The subject of a still picture.
    pub(super) fn subject(&self) -> Result<Subject> {
        if let Some(App { mode: Mode::Lesson(lesson), .. }) = self.lesson_app()? {
            let settings = lesson.settings(self.settings());
            let explorer = lesson.explorer().clone();
            let aspect = Aspect::of(lesson.figure(), &explorer, lesson.shows_replay());
            return Ok(Subject { explorer, aspect, settings, caption: lesson.caption(&settings) });
        }
        let mut explorer = self.explorer()?;
        if !self.explore.names_a_place() && (self.explore.tree || self.figure.is_some()) {
            explorer.seek(explorer.replay.last_step());
        }
        if let Some(figure) = self.figure {
            ensure_figure_suits(figure, &explorer)?;
            figure.place(&mut explorer.replay, 0);
        }
        let aspect = Aspect::of(self.figure, &explorer, self.explore.names_a_place());
        Ok(Subject { explorer, aspect, settings: self.settings(), caption: None })
    }

    /// The program at the page and the click that were given, if a lesson was asked for.
    pub(super) fn lesson_app(&self) -> Result<Option<App>> {
        let Some(file) = &self.lesson else { return Ok(None) };
        let library = lesson_file::library(file.as_deref())?;
        let mut lesson = Lesson::new(library.course(), self.explore.board.chessboard()?);
        turn_to(&mut lesson, self.page)?;
        let count = lesson.click_count();
        ensure!(
            (1..=count).contains(&self.click),
            "--click must be from 1 to {count} on page {}, not {}",
            self.page,
            self.click
        );
        lesson.go_to(self.page - 1, self.click - 1);
        Ok(Some(App::new(self.settings(), Mode::Lesson(lesson), library)))
    }
}
