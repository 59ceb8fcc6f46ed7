//! The state of the program, and how actions change it. Nothing here draws, waits or does I/O.
//!
//! A key travels one way: terminal → key table → [`Action`] → [`App::update`] → `ui`.

mod action;
mod camera;
mod explorer;
mod help;
mod key;
mod keymap;
mod lesson;
mod playback;
mod prompt;
mod puzzle;
mod quiz;
mod random;
mod replay;
mod review;
mod settings;
#[cfg(test)]
pub mod tests;

use std::time::Duration;

use ratatui::layout::Size;

pub use action::{Action, Activity, Direction, Effect};
pub use camera::BoardCamera;
pub use explorer::Explorer;
pub use help::{HelpBook, HelpLine};
pub use key::Key;
pub use keymap::Context;
pub use lesson::Lesson;
pub use playback::{Playback, Speed};
pub use prompt::Prompt;
pub use puzzle::Puzzle;
pub use quiz::{Choice, Quiz};
pub use random::Random;
pub use replay::Replay;
pub use review::Review;
pub use settings::{Colours, Settings};

use crate::layout::Bands;
use crate::scene::Colouring;
use crate::text::{Phrase, Term};
use crate::tiling::{Quadrant, Tiling};

/// What fills the screen. The explorer itself lives on behind the others.
#[derive(Clone, Debug)]
pub enum Mode {
    Explorer,
    Lesson(Lesson),
    Quiz(Quiz),
    Puzzle(Puzzle),
    Review(Review),
}

impl Mode {
    pub fn context(&self) -> Context {
        match self {
            Self::Explorer => Context::Explorer,
            Self::Lesson(_) => Context::Lesson,
            Self::Quiz(_) => Context::Quiz,
            Self::Puzzle(_) => Context::Puzzle,
            Self::Review(_) => Context::Review,
        }
    }
}

/// What lies over the mode and takes its keys.
#[derive(Clone, Debug)]
pub enum Overlay {
    Help { page: usize },
    Prompt(Prompt),
}

#[derive(Clone, Debug)]
pub struct App {
    pub settings: Settings,
    pub explorer: Explorer,
    pub mode: Mode,
    pub overlay: Option<Overlay>,
    /// A remark on the last action.
    pub notice: Option<Phrase>,
    /// The last key that did something, and what that was.
    pub last_key: Option<(Key, Term)>,
    size: Size,
    random: Random,
    /// Modes left with Esc, each with the explorer's board at the time, so a slip loses nothing.
    shelf: Vec<(Tiling, Mode)>,
    changed: bool,
}

impl App {
    pub fn new(settings: Settings, explorer: Explorer, mode: Mode) -> Self {
        let (size, random) = (Size::default(), Random::new(settings.seed));
        Self {
            settings,
            explorer,
            mode,
            overlay: None,
            notice: None,
            last_key: None,
            size,
            random,
            shelf: Vec::new(),
            changed: true,
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn context(&self) -> Context {
        match self.overlay {
            Some(Overlay::Help { .. }) => Context::Help,
            Some(Overlay::Prompt(_)) => Context::Prompt,
            None => self.mode.context(),
        }
    }

    pub fn help(&self) -> HelpBook {
        HelpBook::new(self.mode.context(), self.settings.language, self.size)
    }

    /// How long until the next [`Action::Tick`] is wanted; `None` when nothing is moving.
    pub fn until_next_tick(&self) -> Option<Duration> {
        match (&self.overlay, &self.mode) {
            (None, Mode::Explorer) => self.explorer.playback.until_next(),
            (None, Mode::Quiz(quiz)) => quiz.until_next_tick(),
            _ => None,
        }
    }

    /// Whether anything has happened since this was last asked.
    pub fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.changed)
    }

    pub fn press(&mut self, key: Key) -> Option<Effect> {
        let (action, help) = self.context().lookup(key)?;
        self.last_key = help.map(|help| (key, help));
        self.update(action)
    }

    pub fn update(&mut self, action: Action) -> Option<Effect> {
        match action {
            Action::Request(effect) => return Some(effect),
            Action::Tick(elapsed) if !self.tick(elapsed) => return None,
            Action::Tick(_) => {}
            Action::Resize(size) => self.size = size,
            _ => self.notice = self.act(action),
        }
        self.changed = true;
        self.settle();
        None
    }

    fn tick(&mut self, elapsed: Duration) -> bool {
        match (&self.overlay, &mut self.mode) {
            (None, Mode::Explorer) => self.explorer.tick(elapsed),
            (None, Mode::Quiz(quiz)) => quiz.tick(elapsed),
            _ => false,
        }
    }

    fn act(&mut self, action: Action) -> Option<Phrase> {
        match (action, &mut self.overlay, &mut self.mode) {
            (Action::CycleLanguage, ..) => self.settings.language = self.settings.language.next(),
            (Action::CycleColouring, ..) => return Some(self.cycle_colouring()),
            (Action::Help, ..) => self.overlay = Some(Overlay::Help { page: 0 }),
            (Action::OpenPrompt, ..) => self.overlay = Some(Overlay::Prompt(Prompt::default())),
            (Action::Open(activity), ..) => self.open(activity),
            (Action::Close, Some(_), _) => self.overlay = None,
            (Action::Next, Some(Overlay::Help { page }), _) => *page += 1,
            (Action::Previous, Some(Overlay::Help { page }), _) => *page = page.saturating_sub(1),
            (Action::Type(character), Some(Overlay::Prompt(prompt)), _) => {
                prompt.edit(|text| text.push(character))
            }
            (Action::Erase, Some(Overlay::Prompt(prompt)), _) => prompt.edit(|text| _ = text.pop()),
            (Action::EraseLine, Some(Overlay::Prompt(prompt)), _) => prompt.edit(String::clear),
            (Action::Confirm, Some(Overlay::Prompt(prompt)), _) => {
                match prompt.run(&mut self.explorer, self.settings.base) {
                    Ok(()) => self.overlay = None,
                    Err(mistake) => prompt.mistake = Some(mistake),
                }
            }
            (_, Some(_), _) => {}
            (_, None, Mode::Explorer) => return self.explore(action),
            (Action::Close, None, mode) => {
                self.shelf.push((self.explorer.tiling(), std::mem::replace(mode, Mode::Explorer)))
            }
            (_, None, Mode::Lesson(lesson)) => lesson.update(action),
            (_, None, Mode::Quiz(quiz)) => quiz.update(action),
            (_, None, Mode::Puzzle(puzzle)) => {
                return puzzle.update(action, &mut self.random);
            }
            (_, None, Mode::Review(review)) => review.update(action),
        }
        None
    }

    fn explore(&mut self, action: Action) -> Option<Phrase> {
        match (action, Bands::new(self.size)) {
            (Action::Click(position), Some(bands)) => {
                self.explorer.click(position, &bands, self.settings.painter())
            }
            (Action::CyclePanes, Some(bands)) => self.explorer.cycle_panes(bands.body),
            (Action::Drag(position), _) => self.explorer.drag(position),
            (Action::ZoomIn | Action::ZoomOut | Action::Fit, Some(bands)) => {
                self.explorer.reveal_board(bands.body)
            }
            _ => {}
        }
        self.explorer.update(action, &mut self.random)
    }

    fn cycle_colouring(&mut self) -> Phrase {
        self.settings.colouring = self.settings.colouring.next();
        match self.settings.colouring {
            _ if self.settings.colours == Colours::None => Phrase::NoColours,
            Colouring::Level => Phrase::ColouredByLevel,
            Colouring::Orientation => Phrase::ColouredByOrientation,
            Colouring::Three => Phrase::ColouredInThree,
        }
    }

    /// Goes on where the activity was left, unless it was on a board that the explorer has left too.
    fn open(&mut self, activity: Activity) {
        let tiling = self.explorer.tiling();
        let fresh = match activity {
            Activity::Lesson => Mode::Lesson(Lesson::new(&tiling, 0)),
            Activity::Quiz => Mode::Quiz(Quiz::new(&tiling, self.settings.seed)),
            Activity::Puzzle => Mode::Puzzle(Puzzle::new(&tiling)),
        };
        let shelved = self
            .shelf
            .iter()
            .position(|(_, mode)| mode.context() == fresh.context())
            .map(|index| self.shelf.remove(index));
        self.mode = match shelved {
            Some((board, mode)) if board == tiling || activity == Activity::Lesson => mode,
            _ => fresh,
        };
    }

    /// Brings what depends on the screen's size into line with the new state.
    fn settle(&mut self) {
        if let Some(Overlay::Help { page }) = self.overlay {
            self.overlay = Some(Overlay::Help { page: page.min(self.help().page_count() - 1) });
        }
        let (Some(bands), painter) = (Bands::new(self.size), self.settings.painter()) else {
            return;
        };
        if let Some(pane) = self.explorer.areas(bands.body).replay {
            self.explorer.aim(painter.detail(pane, 1), painter.detail(pane, 2));
        }
    }
}

/// The name of a quadrant, for a sentence.
pub fn quadrant_term(quadrant: Quadrant) -> Term {
    [Term::TopLeft, Term::TopRight, Term::BottomLeft, Term::BottomRight][quadrant as usize]
}
