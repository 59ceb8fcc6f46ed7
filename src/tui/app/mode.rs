//! The modes that can fill the screen, the switching between them, and the menu that two of them
//! use.

use std::time::Duration;

use super::action::{Activity, MenuAction};
use super::keymap::KeyList;
use super::multiple_choice::{MultipleChoice, QuestionId, QuestionText};
use super::{
    Dialog, Explorer, InputDevice, Lesson, LessonSource, Puzzle, Quiz, Review, Round, Settings,
    keymap,
};
use crate::board::chessboard::Chessboard;
use crate::text::{Phrase, UnsuitableBoard};

/// What fills the screen.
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
    /// Begins `activity` on the board that is nearest to `board` among those that it can take, or
    /// says why there is none.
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

    /// The keys that work here, for someone who is alone or who `leads_class`.
    pub fn keys(&self, device: InputDevice, leads_class: bool) -> KeyList {
        match self {
            Self::Explorer(explorer) => match explorer.dialog {
                Some(Dialog::Prompt(_)) => keymap::prompt().list(),
                Some(Dialog::SlipMenu(_)) => keymap::slip_menu(device).list(),
                None => keymap::explorer(device).list(),
            },
            Self::Lesson(lesson) if lesson.contents.is_some() => keymap::page_menu(device).list(),
            Self::Lesson(_) => keymap::lesson(device).list(),
            Self::Quiz(_) => keymap::quiz(device, leads_class).list(),
            Self::Puzzle(_) => keymap::puzzle(device).list(),
            Self::Review(_) => keymap::review().list(),
        }
    }

    /// The question that can be answered now, if there is one.
    pub fn open_question(&self) -> Option<(QuestionId, MultipleChoice)> {
        self.questions_with_ids().pop().filter(|(_, question)| !question.is_revealed)
    }

    /// The words of that question.
    pub(super) fn open_question_text(&self, settings: &Settings) -> QuestionText {
        match self {
            Self::Lesson(lesson) => lesson.open_question_text(settings),
            Self::Quiz(quiz) => quiz.question_text(settings.language),
            Self::Explorer(_) | Self::Puzzle(_) | Self::Review(_) => QuestionText::default(),
        }
    }

    /// The questions whose answers are on show.
    pub(super) fn revealed_questions(&self) -> impl Iterator<Item = QuestionId> {
        let questions = self.questions_with_ids().into_iter();
        questions.filter(|(_, question)| question.is_revealed).map(|(id, _)| id)
    }

    /// The questions on show, in the order in which they were asked.
    pub(super) fn questions_on_show(&self) -> Vec<MultipleChoice> {
        self.questions_with_ids().into_iter().map(|(_, question)| question).collect()
    }

    fn questions_with_ids(&self) -> Vec<(QuestionId, MultipleChoice)> {
        match self {
            Self::Lesson(lesson) => {
                let with_id = |index| (lesson.question_id(index), lesson.question(index));
                lesson.questions_on_show().map(with_id).collect()
            }
            Self::Quiz(quiz) if !quiz.choices().is_empty() => {
                vec![(quiz.question_id(quiz.index()), quiz.multiple_choice())]
            }
            _ => Vec::new(),
        }
    }

    /// How long until there is something new to show, unless nothing is moving.
    pub(super) fn until_next_tick(&self) -> Option<Duration> {
        match self {
            Self::Explorer(explorer) => explorer.until_next_tick(),
            Self::Quiz(quiz) => quiz.until_next_tick(),
            Self::Lesson(lesson) => lesson.until_next_tick(),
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

    /// Lets time pass, and returns whether that changed anything.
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
    /// Replaces the explorer in `mode` with `activity`, which goes on from where it was left.
    /// A quiz or a puzzle starts afresh if the explorer has moved to another board since.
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

    /// Replaces the checked board in `mode` with a replay of its slip, and says what happened.
    pub fn replay_slip(&mut self, mode: &mut Mode) -> Phrase {
        let Mode::Review(review) = mode else { return Phrase::NoSlipNamed };
        let Some(explorer) = review.replay_slip() else { return Phrase::NoSlipNamed };
        self.review = Some(review.clone());
        *mode = Mode::Explorer(explorer);
        Phrase::ReplayingSlip
    }

    /// Whether there is a checked board to go back to.
    pub fn has_review(&self) -> bool {
        self.review.is_some()
    }

    /// Replaces `mode` with the one that opened it.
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
    /// Acts on a menu of `count` entries, if it is open. Returns the entry that was chosen, if one was.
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
