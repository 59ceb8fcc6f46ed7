//! The full-screen modes, switching between them, and the menu that the explorer and lesson share.

use std::time::Duration;

use ratatui::layout::Rect;

use super::action::{Action, Activity, CommonAction, ExplorerAction, MenuAction, ModeAction};
use super::keymap::{self, Keymap};
use super::random::Random;
use super::{Dialog, Explorer, InputDevice, Lesson, Puzzle, Quiz, Review, Round, Settings};
use crate::board::chessboard::Chessboard;
use crate::lesson::LessonSource;
use crate::text::notation::Base;
use crate::text::{Phrase, UnsuitableBoard};
use crate::tui::app::asking::{AskedQuestion, QuestionPlace, QuestionText, Tally};

/// The mode that fills the screen, with its state.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "an app has few modes, so a box would save nothing")]
pub enum Mode {
    Explorer(Explorer),
    Lesson(Lesson),
    Quiz(Quiz),
    Puzzle(Puzzle),
    Review(Review),
}

impl Mode {
    /// Starts `activity` on `board`, or on the nearest board that the activity supports. Fails if
    /// there is no such board.
    fn begin(
        activity: Activity,
        board: Chessboard,
        settings: &Settings,
        lesson_source: &LessonSource,
    ) -> Result<Self, UnsuitableBoard> {
        Ok(match activity {
            Activity::Lesson => Self::Lesson(Lesson::new(lesson_source.course(), board)),
            Activity::Quiz => {
                let tiling = board.tiling().ok_or(UnsuitableBoard::ForQuiz)?;
                Self::Quiz(Quiz::new(&tiling, settings.seed, settings.base, Round::default()))
            }
            Activity::Puzzle => Self::Puzzle(Puzzle::new(board)?),
        })
    }

    /// Returns this mode's keymap, which can depend on the suspended modes in `waiting`.
    pub fn keymap(&self, device: InputDevice, waiting: &SuspendedModes) -> Keymap<ModeAction> {
        match self {
            Self::Explorer(explorer) => match explorer.dialog {
                Some(Dialog::Prompt(_)) => keymap::prompt().map(ModeAction::Prompt),
                Some(Dialog::SlipMenu(_)) => keymap::slip_menu(device).map(ModeAction::Menu),
                None => {
                    let mut keymap = keymap::explorer(device);
                    // With no side pane open, the close key returns to the checked board.
                    if explorer.side_pane.is_none() && waiting.review.is_some() {
                        let close = Action::Own(ExplorerAction::CloseSidePane);
                        keymap.rebind(close, Action::Common(CommonAction::Leave));
                    }
                    keymap.map(ModeAction::Explorer)
                }
            },
            Self::Lesson(lesson) if lesson.contents.is_some() => {
                keymap::page_menu(device).map(ModeAction::Menu)
            }
            Self::Lesson(_) => keymap::lesson(device).map(ModeAction::Lesson),
            Self::Quiz(quiz) => keymap::quiz(device, quiz.is_presented).map(ModeAction::Quiz),
            Self::Puzzle(_) => keymap::puzzle(device).map(ModeAction::Puzzle),
            Self::Review(_) => keymap::review().map(ModeAction::Review),
        }
    }

    /// Performs an `action` of [`Self::keymap`], and returns any notice. `body` is the panes' area.
    pub(super) fn update(
        &mut self,
        action: ModeAction,
        body: Option<Rect>,
        random: &mut Random,
        base: Base,
    ) -> Option<Phrase> {
        match (self, action) {
            (Self::Explorer(explorer), ModeAction::Explorer(action)) => {
                let mut act = |explorer: &mut Explorer| explorer.update(action, body, random, base);
                let is_undoable = action.is_worth_taking_back();
                return if is_undoable { explorer.undoably(act) } else { act(explorer) };
            }
            (Self::Explorer(explorer), ModeAction::Prompt(action)) => {
                return explorer.undoably(|explorer| explorer.update_prompt(action, base));
            }
            (Self::Explorer(explorer), ModeAction::Menu(action)) => {
                explorer.undoably(|explorer| explorer.update_menu(action))
            }
            (Self::Lesson(lesson), ModeAction::Lesson(action)) => return lesson.update(action),
            (Self::Lesson(lesson), ModeAction::Menu(action)) => lesson.update_contents(action),
            (Self::Quiz(quiz), ModeAction::Quiz(action)) => return quiz.update(action),
            (Self::Puzzle(puzzle), ModeAction::Puzzle(action)) => {
                return puzzle.update(action, random, base);
            }
            (Self::Review(review), ModeAction::Review(action)) => review.update(action),
            _ => unreachable!("{action:?} is not in this mode's keymap"),
        }
        None
    }

    /// The questions on show, in the order in which they were asked.
    pub fn questions_on_show(&self) -> Vec<AskedQuestion> {
        match self {
            Self::Lesson(lesson) => {
                let asked = |index| AskedQuestion {
                    place: lesson.question_place(index),
                    state: lesson.question(index),
                };
                lesson.questions_on_show().map(asked).collect()
            }
            Self::Quiz(quiz) if !quiz.choices().is_empty() => {
                let place = quiz.question_place(quiz.index());
                vec![AskedQuestion { place, state: quiz.multiple_choice() }]
            }
            _ => Vec::new(),
        }
    }

    /// The question that can be answered now, if there is one.
    pub fn open_question(&self) -> Option<AskedQuestion> {
        self.questions_on_show().pop().filter(|question| !question.state.is_revealed)
    }

    /// Returns the text of the open question.
    pub fn open_question_text(&self, settings: &Settings) -> QuestionText {
        match self {
            Self::Lesson(lesson) => lesson.open_question_text(settings),
            Self::Quiz(quiz) => quiz.question_text(settings.language),
            Self::Explorer(_) | Self::Puzzle(_) | Self::Review(_) => QuestionText::default(),
        }
    }

    /// Shows each question with the votes that `tally_of` gives for it.
    pub fn show_votes(&mut self, tally_of: impl Fn(QuestionPlace) -> Tally) {
        match self {
            Self::Lesson(lesson) => lesson.show_votes(tally_of),
            Self::Quiz(quiz) => quiz.show_votes(tally_of),
            Self::Explorer(_) | Self::Puzzle(_) | Self::Review(_) => {}
        }
    }

    /// Returns the time until the picture next changes, or `None` if nothing is moving.
    pub(super) fn until_next_tick(&self) -> Option<Duration> {
        match self {
            Self::Explorer(explorer) => explorer.until_next_tick(),
            Self::Quiz(quiz) => quiz.until_next_tick(),
            Self::Lesson(lesson) => lesson.explorer().until_next_tick(),
            Self::Puzzle(_) | Self::Review(_) => None,
        }
    }

    /// Whether a replay is playing.
    pub(super) fn is_playing(&self) -> bool {
        match self {
            Self::Explorer(explorer) => explorer.playback.is_playing() && explorer.dialog.is_none(),
            Self::Quiz(quiz) => quiz.until_next_tick().is_some(),
            Self::Lesson(lesson) => lesson.explorer().playback.is_playing(),
            Self::Puzzle(_) | Self::Review(_) => false,
        }
    }

    /// Advances time by `elapsed`, and returns whether anything changed.
    pub(super) fn tick(&mut self, elapsed: Duration) -> bool {
        match self {
            Self::Explorer(explorer) => explorer.tick(elapsed),
            Self::Quiz(quiz) => quiz.tick(elapsed),
            Self::Lesson(lesson) => lesson.tick(elapsed),
            Self::Puzzle(_) | Self::Review(_) => false,
        }
    }
}

/// The modes that are not on screen. They are kept so that a stray Esc loses no work.
#[derive(Clone, Debug, Default)]
pub struct SuspendedModes {
    /// The explorer, while an activity that it opened is on screen.
    explorer: Option<SuspendedExplorer>,
    /// The activities that the user has left, at most one of each kind.
    left: Vec<SuspendedActivity>,
    /// A checked board, while the explorer replays its slip.
    review: Option<Review>,
}

/// The explorer, with the activity that was opened from it.
#[derive(Clone, Debug)]
struct SuspendedExplorer {
    explorer: Explorer,
    opened: Activity,
}

#[derive(Clone, Debug)]
struct SuspendedActivity {
    activity: Activity,
    mode: Mode,
    /// The explorer's board when the activity was left.
    board: Chessboard,
}

impl SuspendedModes {
    /// Replaces the explorer in `mode` with `activity`, which resumes where the user left it. A
    /// quiz or a puzzle starts afresh if the explorer has moved to another board since.
    pub fn open(
        &mut self,
        mode: &mut Mode,
        activity: Activity,
        settings: &Settings,
        lesson_source: &LessonSource,
    ) -> Result<(), UnsuitableBoard> {
        let Mode::Explorer(explorer) = mode else { return Ok(()) };
        let board = explorer.board();
        let can_resume = |left: &&SuspendedActivity| {
            left.activity == activity && (left.board == board || activity == Activity::Lesson)
        };
        let opened = match self.left.iter().find(can_resume) {
            Some(left) => left.mode.clone(),
            None => Mode::begin(activity, board, settings, lesson_source)?,
        };
        self.left.retain(|left| left.activity != activity);
        self.explorer = Some(SuspendedExplorer { explorer: explorer.clone(), opened: activity });
        *mode = opened;
        Ok(())
    }

    /// Replaces the checked board in `mode` with a replay of its slip, and returns a notice.
    pub fn replay_slip(&mut self, mode: &mut Mode) -> Phrase {
        let Mode::Review(review) = mode else { return Phrase::NoSlipNamed };
        let Some(explorer) = review.replay_slip() else { return Phrase::NoSlipNamed };
        self.review = Some(review.clone());
        *mode = Mode::Explorer(explorer);
        Phrase::ReplayingSlip
    }

    /// Replaces `mode` with the mode from which it was opened.
    pub fn leave(&mut self, mode: &mut Mode) {
        let Some(SuspendedExplorer { explorer, opened }) = self.explorer.take() else {
            if let Some(review) = self.review.take() {
                *mode = Mode::Review(review);
            }
            return;
        };
        let board = explorer.board();
        let mode = std::mem::replace(mode, Mode::Explorer(explorer));
        self.left.push(SuspendedActivity { activity: opened, mode, board });
    }
}

/// The state of an open menu, such as the list of slips or of a lesson's pages.
#[derive(Clone, Copy, Debug)]
pub struct Menu {
    /// The index of the entry that is selected.
    pub selected: usize,
}

impl Menu {
    /// Applies `action` to a menu of `count` entries, if it is open. Returns any chosen entry.
    pub fn update(menu: &mut Option<Self>, action: MenuAction, count: usize) -> Option<usize> {
        let selected = menu.take()?.selected;
        match action {
            MenuAction::Next => *menu = Some(Self { selected: (selected + 1) % count }),
            MenuAction::Previous => *menu = Some(Self { selected: (selected + count - 1) % count }),
            MenuAction::Choose => return Some(selected),
            MenuAction::Pick(index) => return Some(index),
            MenuAction::Close => {}
        }
        None
    }
}
