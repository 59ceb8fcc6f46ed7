//! What can happen to the program, and what it can ask of the terminal.

use std::time::Duration;

use ratatui::layout::{Position, Size};

use crate::tiling::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Left,
    Up,
    Down,
    Right,
}

impl Direction {
    /// The cell `distance` this way from `cell`, stopping at row and column 0 and `last`.
    pub fn from(self, cell: Cell, distance: u64, last: u64) -> Cell {
        let back = |place: u64| place.saturating_sub(distance);
        let on = |place: u64| place.saturating_add(distance).min(last);
        match self {
            Self::Left => Cell::new(cell.row, back(cell.col)),
            Self::Up => Cell::new(back(cell.row), cell.col),
            Self::Down => Cell::new(on(cell.row), cell.col),
            Self::Right => Cell::new(cell.row, on(cell.col)),
        }
    }
}

/// A mode that is opened from the explorer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Lesson,
    Quiz,
    Puzzle,
}

/// Something that the user or the clock did. Each mode gives the general ones its own meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Move(Direction),
    Leap(Direction),
    Grow,
    Shrink,
    Randomise,
    ZoomIn,
    ZoomOut,
    Fit,

    PlayPause,
    Next,
    Previous,
    First,
    Last,
    Slower,
    Faster,
    SeekTenth(u8),
    JumpAhead,
    JumpBack,

    NextLine,
    PreviousLine,
    Skip,
    SkipBack,
    StepOut,
    SwitchOrder,
    ToggleCost,

    Answer(usize),
    Confirm,
    Rotate,
    RotateBack,
    Remove,
    Undo,
    Redo,
    Hint,
    Finish,

    OpenPrompt,
    Type(char),
    Erase,
    EraseLine,

    Open(Activity),
    CyclePanes,
    CycleColouring,
    CycleLanguage,
    Help,
    Close,
    Request(Effect),

    Tick(Duration),
    Resize(Size),
    Click(Position),
    Drag(Position),
}

/// Something that only the terminal can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Quit,
    Suspend,
    Repaint,
}
