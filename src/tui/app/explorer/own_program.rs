//! Someone's own program in the explorer.
//!
//! The explorer runs nothing. It says which board it awaits, and goes on showing the one that it has
//! until whoever opened it brings [`TraceNews`].

use std::sync::Arc;

use super::{Explorer, Subject};
use crate::board::chessboard::Chessboard;
use crate::replay::{Progress, Run};
use crate::text::Phrase;

#[derive(Clone, Debug)]
pub struct OwnProgram {
    /// What the Replay pane is called.
    pub name: String,
    /// What is wrong with the file as it was last saved, if anything.
    pub problem: Option<Phrase>,
    pub(super) run: Arc<dyn Run>,
    /// The smallest board that it gets wrong.
    pub(super) failing: Option<Chessboard>,
    pub(super) awaited: Option<Awaited>,
}

/// A board that has been asked for, and where in its replay to be when it comes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Awaited {
    pub board: Chessboard,
    pub landing: Landing,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Landing {
    /// As after any other change of board.
    Usual,
    At(Progress),
    AtHarm,
}

#[derive(Clone, Debug)]
pub enum TraceNews {
    Ran(Arc<dyn Run>),
    /// The program cannot be given this board.
    Refused {
        board: Chessboard,
        reason: Phrase,
    },
    /// The file has been saved and built, and this is its run.
    Rebuilt(Arc<dyn Run>),
    /// It has been tried on every small board, and this is the smallest that fails.
    Surveyed(Option<Chessboard>),
    /// The file has been saved, but cannot be built or traced.
    Broken(Phrase),
}

impl Explorer {
    /// The explorer on the first `run` of someone's program.
    pub fn of_own_program(name: String, run: Arc<dyn Run>, failing: Option<Chessboard>) -> Self {
        let mut explorer = Self::new(run.board());
        explorer.set_subject(Subject::Own(Box::new(OwnProgram {
            name,
            problem: None,
            run,
            failing,
            awaited: None,
        })));
        explorer
    }

    pub fn own_program(&self) -> Option<&OwnProgram> {
        if let Subject::Own(own) = &self.subject { Some(own) } else { None }
    }

    /// The board on which the program is to be run next.
    pub fn awaited_board(&self) -> Option<Chessboard> {
        Some(self.own_program()?.awaited?.board)
    }

    /// The board from which a key goes on, which may not be on show yet.
    pub(super) fn intended_board(&self) -> Chessboard {
        self.awaited_board().unwrap_or(self.board)
    }

    /// Asks for a run on `board`, unless it is the one on show and no other is on its way.
    pub(super) fn await_run(&mut self, board: Chessboard, landing: Landing) {
        let Subject::Own(own) = &mut self.subject else { return };
        if board == self.board && own.awaited.is_none() {
            self.land(landing);
        } else {
            own.awaited = Some(Awaited { board, landing });
        }
    }

    /// Returns anything that the user should be told.
    pub(in crate::tui::app) fn hear(&mut self, news: TraceNews) -> Option<Phrase> {
        let Subject::Own(own) = &mut self.subject else { return None };
        match news {
            TraceNews::Ran(run) => self.show_run(run),
            TraceNews::Refused { board, reason } => {
                own.awaited.take_if(|awaited| awaited.board == board);
                return Some(reason);
            }
            TraceNews::Rebuilt(run) => {
                own.problem = None;
                let is_right = run.first_harm().is_none();
                self.show_run(run);
                return Some(if is_right {
                    Phrase::RebuiltAndRight
                } else {
                    Phrase::RebuiltAndWrong
                });
            }
            TraceNews::Surveyed(failing) => own.failing = failing,
            TraceNews::Broken(problem) => own.problem = Some(problem),
        }
        None
    }

    fn show_run(&mut self, run: Arc<dyn Run>) {
        let Subject::Own(own) = &mut self.subject else { return };
        let board = run.board();
        own.run = run;
        let arrived = own.awaited.take_if(|awaited| awaited.board == board);
        if board == self.board {
            self.replay.switch_run(self.new_run());
        } else if board.size() == self.board.size() {
            self.show_defect(board.defect());
        } else {
            self.start_on(board);
        }
        self.land(arrived.map_or(Landing::Usual, |awaited| awaited.landing));
    }

    fn land(&mut self, landing: Landing) {
        match landing {
            Landing::Usual => {}
            Landing::At(progress) => {
                self.replay.go_to(progress);
                self.stop_here();
            }
            Landing::AtHarm => self.show_harm(),
        }
    }
}
