//! The actions that keys can be bound to.
//!
//! Each mode has its own action type, and matches on it exhaustively. So binding a key to an action
//! that its mode does not handle is a compile error.

use ratatui::layout::Position;

use crate::board::chessboard::Resize;
use crate::board::tiling::{BoardSize, Cell};
use crate::replay::SidePane;

/// The direction of an arrow key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Left,
    Up,
    Down,
    Right,
}

impl Direction {
    /// Returns the choice that this arrow selects after `current`, wrapping around `count` choices.
    /// If nothing is selected yet, returns the first choice.
    pub fn choice_beside(self, current: Option<usize>, count: usize) -> usize {
        let step = if matches!(self, Self::Left | Self::Up) { count - 1 } else { 1 };
        current.map_or(0, |index| (index + step) % count)
    }

    /// Returns the cell `distance` away from `cell` in this direction, stopping at the edge.
    pub fn from(self, cell: Cell, distance: u64, board: BoardSize) -> Cell {
        let back = |place: u64| place.saturating_sub(distance);
        let on = |place: u64, length: u64| place.saturating_add(distance).min(length - 1);
        match self {
            Self::Left => Cell::new(cell.row, back(cell.col)),
            Self::Up => Cell::new(back(cell.row), cell.col),
            Self::Down => Cell::new(on(cell.row, board.rows), cell.col),
            Self::Right => Cell::new(cell.row, on(cell.col, board.cols)),
        }
    }
}

/// What a key does in a mode whose own actions are `A`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action<A> {
    Own(A),
    Common(CommonAction),
}

/// An action of whichever mode, dialog or help is on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ModeAction {
    Explorer(ExplorerAction),
    Prompt(PromptAction),
    Menu(MenuAction),
    Lesson(LessonAction),
    Quiz(QuizAction),
    Puzzle(PuzzleAction),
    Review(ReviewAction),
    Help(HelpAction),
}

/// An action that the app handles itself, whichever mode is on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommonAction {
    /// Go from the explorer to an activity.
    Open(Activity),
    /// Go back to the explorer.
    Leave,
    /// Go from a lesson to the explorer, and show the lesson's current scene there.
    OpenScene,
    /// Go from a checked board to the explorer, and replay the mistake that the check named.
    ReplaySlip,
    CycleColouring,
    SwitchTheme,
    SwitchAscii,
    CycleListing,
    CycleLanguage,
    ToggleHelp,
    /// Ask the event loop to do something to the terminal.
    Request(Effect),
}

/// What a key does in a class, on top of the mode's own actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassAction {
    ShowInvitation,
    /// For a pupil, go back to following. For the teacher, call every pupil back.
    Recall,
    /// Vote for the choice at this index.
    Vote(usize),
    Select(Direction),
    VoteForSelected,
}

/// A mode that is opened from the explorer, on its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Lesson,
    Quiz,
    Puzzle,
}

/// Something that only the terminal can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Quit,
    Suspend,
    Repaint,
}

/// What the left mouse button did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointer {
    Click(Position),
    Drag(Position),
}

/// What a key does in the explorer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExplorerAction {
    Move(Direction),
    /// Move the defect by a fraction of the board's side.
    Leap(Direction),
    Resize(Resize),
    RandomDefect,
    ZoomIn,
    ZoomOut,
    Fit,
    PlayPause,
    Slower,
    Faster,
    Go(Motion),
    Toggle(SidePane),
    CyclePanes,
    CloseSidePane,
    OpenPrompt,
    OpenSlipMenu,
    /// Go to the first line at which a faulty program does harm.
    GoToHarm,
    /// Undo the last change of board or jump.
    Undo,
}

impl ExplorerAction {
    /// Whether the action is recorded for undo. Changes of board and jumps are; single steps are
    /// not, since the opposite key undoes them.
    pub fn is_worth_taking_back(self) -> bool {
        use Motion::{Back, Forward, NextLine, NextStep, PreviousLine, PreviousStep, SwitchOrder};
        match self {
            Self::Go(motion) => !matches!(
                motion,
                Forward | Back | NextStep | PreviousStep | NextLine | PreviousLine | SwitchOrder
            ),
            Self::Move(_)
            | Self::Leap(_)
            | Self::Resize(_)
            | Self::RandomDefect
            | Self::GoToHarm => true,
            _ => false,
        }
    }
}

/// A way to move the replay by hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// Advance by a line while stepping by line, and otherwise by a step.
    Forward,
    Back,
    NextStep,
    PreviousStep,
    FirstStep,
    LastStep,
    /// Go to this many tenths of the way through.
    ToTenth(u16),
    JumpAhead,
    JumpBack,
    NextLine,
    PreviousLine,
    Skip,
    SkipBack,
    StepOut,
    SwitchOrder,
}

/// What a key does at the `:` prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PromptAction {
    Type(char),
    Erase,
    EraseLine,
    Run,
    Close,
}

/// What a key does in a menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MenuAction {
    Next,
    Previous,
    /// Choose the selected entry.
    Choose,
    /// Choose the entry at this index.
    Pick(usize),
    Close,
}

/// What a key does in a lesson.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LessonAction {
    Next,
    Previous,
    NextPage,
    PreviousPage,
    FirstPage,
    LastPage,
    /// Answer the open question with the choice at this index.
    Answer(usize),
    Move(Direction),
    Resize(Resize),
    Scroll(Direction),
    ListPages,
}

/// What a key does in the quiz.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum QuizAction {
    /// Answer with the choice at this index.
    Answer(usize),
    Select(Direction),
    Next,
    /// Reveal the answer, or move on if it is already revealed. Nothing is scored.
    Forward,
    Back,
    NewQuiz,
    /// Go back to a quiz that `NewQuiz` replaced.
    EarlierQuiz,
}

/// What a key does in the puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PuzzleAction {
    Move(Direction),
    Rotate,
    RotateBack,
    Place,
    Remove,
    Undo,
    Redo,
    Hint,
    Finish,
    Resize(Resize),
    RandomDefect,
}

/// What a key does on a checked board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReviewAction {
    Next,
    Previous,
    Scroll(Direction),
}

/// What a key does in the help.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HelpAction {
    NextPage,
    PreviousPage,
}
