//! Changing what the explorer replays: the board, and the program that is run on it.
//!
//! The program is the textbook's, the textbook's with a slip, or the user's own under
//! `tromino trace`. The explorer cannot run the user's program. It records which board it awaits,
//! and keeps showing the old board until [`TraceNews`] brings the new run. Every change of board
//! goes through [`Explorer::go_to_board`], so only that method has to tell the two cases apart.

use std::sync::Arc;

use super::{Dialog, Explorer, ExplorerAction};
use crate::board::chessboard::{Chessboard, Growth, Resize};
use crate::board::tiling::{BoardSize, Cell, Order};
use crate::replay::program::Slip;
use crate::replay::recorded::MAX_TRACED_K;
use crate::replay::{self, Panes, RecordedRun, Run, Setup, SidePane};
use crate::text::notation::{Base, Notation};
use crate::text::{Phrase, UnsuitableBoard};
use crate::tui::app::Menu;
use crate::tui::app::action::{Direction, MenuAction};

/// A leap moves the defect by the board's side divided by this number.
const LEAPS_PER_SIDE: u64 = 8;

/// The program that is replayed.
#[derive(Clone, Debug)]
pub(super) enum ReplayedProgram {
    Textbook,
    /// The textbook's program, with this mistake put in.
    Slip(Slip),
    Own(Box<OwnProgram>),
}

/// The user's own program, as it was last traced.
#[derive(Clone, Debug)]
pub(super) struct OwnProgram {
    /// The title of the Replay pane.
    pub name: String,
    /// What is wrong with the file as it was last saved, if anything.
    pub problem: Option<Phrase>,
    /// The program's results, with its run on the board that is on show.
    pub traced: TracedProgram,
    awaited: Option<Awaited>,
}

/// One version of the user's program, with the results of trying it on every small board.
#[derive(Clone, Debug)]
pub struct TracedProgram {
    /// The run to show first.
    pub run: Arc<dyn Run>,
    /// The smallest board that its function gets wrong.
    pub failing: Option<Chessboard>,
    /// The verdict on a program that fails although its tiling function gets every board right.
    pub verdict: Option<Phrase>,
}

/// A board whose run has been requested from the tracing thread, and has not arrived yet.
#[derive(Clone, Debug)]
struct Awaited {
    board: Chessboard,
    arrival: Arrival,
}

/// The position at which the replay of a new board opens.
#[derive(Clone, Debug)]
enum Arrival {
    /// At the same step if only the defect has moved, and else at the start.
    Usual,
    AsIn(Box<Setup>),
    /// At the first line that does harm.
    AtHarm,
}

/// A message from the thread that traces the user's program.
#[derive(Clone, Debug)]
pub enum TraceNews {
    /// The program's run on a requested board.
    Ran(Arc<dyn Run>),
    /// The program cannot be given this board.
    Refused {
        board: Chessboard,
        reason: Phrase,
    },
    /// The file has been saved. Requested boards must wait until it has been rebuilt and tested.
    Building,
    Rebuilt(TracedProgram),
    /// The file has been saved, but cannot be built or traced.
    Broken(Phrase),
}

/// The entries of the menu of slips. The first is the correct program.
pub fn slip_entries() -> Vec<Option<Slip>> {
    [None].into_iter().chain(Slip::ALL.map(Some)).collect()
}

// Changing the board. Each of these returns anything that the user should be told.
impl Explorer {
    /// Moves the defect `distance` cells, or as far as the edge.
    pub(super) fn shift_defect(&mut self, direction: Direction, distance: u64) {
        let board = self.intended_board();
        self.move_defect(direction.from(board.defect(), distance, board.size()));
    }

    /// Moves the defect by a fixed fraction of the board's side.
    pub(super) fn leap(&mut self, direction: Direction) {
        let side = match direction {
            Direction::Up | Direction::Down => self.board.size().rows,
            Direction::Left | Direction::Right => self.board.size().cols,
        };
        self.shift_defect(direction, (side / LEAPS_PER_SIDE).max(1));
    }

    pub(super) fn move_defect(&mut self, defect: Cell) {
        let board = self.intended_board();
        // The mouse and the prompt use the board on show, but the awaited board may be smaller.
        if board.size().contains(defect) && defect != board.defect() {
            self.go_to_board(board.with_defect(defect), Arrival::Usual);
        }
    }

    /// Goes on to the next larger or smaller size, if there is one.
    pub(super) fn step_size(&mut self, resize: Resize) -> Option<Phrase> {
        let board = self.intended_board();
        self.go_to_board(board.resized(self.growth.next(board.size(), resize)?), Arrival::Usual)
    }

    /// Switches to a size that the user typed, which also decides the sizes that `+` and `-` go to.
    pub(super) fn resize(&mut self, size: BoardSize) -> Option<Phrase> {
        let board = self.intended_board();
        let board = if size == board.size() { board } else { board.resized(size) };
        let notice = self.go_to_board(board, Arrival::Usual);
        self.growth = Growth::of(self.intended_board().size());
        notice
    }

    /// Shows `setup`, keeping the undo history and the user's traced program, if there is one.
    pub(in crate::tui::app) fn show(&mut self, setup: Setup) -> Option<Phrase> {
        self.go_to_board(setup.board, Arrival::AsIn(Box::new(setup)))
    }

    fn go_to_board(&mut self, board: Chessboard, arrival: Arrival) -> Option<Phrase> {
        if let ReplayedProgram::Own(program) = &mut self.program
            && (board != self.board || program.awaited.is_some())
        {
            if !board.size().k().is_some_and(|k| (1..=MAX_TRACED_K).contains(&k)) {
                return Some(Phrase::TraceSizes { max: MAX_TRACED_K });
            }
            program.awaited = Some(Awaited { board, arrival });
            return None;
        }
        self.arrive(board, arrival)
    }

    fn arrive(&mut self, board: Chessboard, arrival: Arrival) -> Option<Phrase> {
        let mut notice = None;
        if board.size() != self.board.size() {
            notice = self.start_over_on(board);
        } else if board != self.board {
            self.show_defect(board.defect());
        }
        match arrival {
            Arrival::Usual => return notice,
            Arrival::AsIn(setup) => self.apply(&setup),
            Arrival::AtHarm => self.show_harm(),
        }
        None
    }

    fn show_defect(&mut self, defect: Cell) {
        let had_tiling = self.replay.board().has_tiling();
        let step = self.replay.step();
        self.old_defect = Some(self.board.defect());
        self.board = self.board.with_defect(defect);
        self.right_run = replay::on(self.board);
        self.replay.switch_run(self.new_run());
        self.board_camera.follow(defect);
        self.close_up_camera.follow(defect);
        match (had_tiling, self.replay.board().has_tiling()) {
            (true, false) => {
                self.step_on_hold = Some(step);
                self.playback.pause();
            }
            (false, true) => self.replay.seek(self.step_on_hold.take().unwrap_or(1)),
            _ => {}
        }
    }

    /// Restarts the replay on `board`, keeping the user's choices, such as the panes and the speed.
    fn start_over_on(&mut self, board: Chessboard) -> Option<Phrase> {
        let setup = Setup { step: 1, line: None, is_playing: false, ..self.setup().on(board) };
        let old = std::mem::replace(self, Self::new(board));
        self.history = old.history;
        if matches!(old.program, ReplayedProgram::Own(_)) {
            self.set_program(old.program);
        }
        self.apply(&setup);
        self.show_result_of_mistake();
        (self.slip() != setup.slip).then_some(Phrase::SlipDropped { max: Slip::MAX_K })
    }
}

// The program that is run.
impl Explorer {
    /// The run of the program on the current board.
    fn new_run(&self) -> Arc<dyn Run> {
        match (&self.program, self.board.tiling()) {
            (ReplayedProgram::Slip(slip), Some(tiling)) => {
                Arc::new(RecordedRun::of_slip(*slip, tiling))
            }
            (ReplayedProgram::Own(program), _) => Arc::clone(&program.traced.run),
            _ => self.right_run.clone(),
        }
    }

    pub(super) fn set_program(&mut self, program: ReplayedProgram) {
        self.program = program;
        self.replay.set_order(Order::Depth);
        self.replay.switch_run(self.new_run());
    }

    /// If the program has a mistake, jumps to the last step, to show the wrong result first.
    fn show_result_of_mistake(&mut self) {
        if self.slip().is_some() || self.replay.run().first_harm().is_some() {
            self.seek(Setup::LAST_STEP);
        }
    }

    /// The mistake that has been put into the textbook's program, if any has.
    pub fn slip(&self) -> Option<Slip> {
        if let ReplayedProgram::Slip(slip) = self.program { Some(slip) } else { None }
    }

    /// Fails if the board is too large for a slip, or not of side 2^k.
    pub fn ensure_board_suits_slips(&self) -> Result<(), UnsuitableBoard> {
        match self.board.size().k() {
            Some(..=Slip::MAX_K) => Ok(()),
            _ => Err(UnsuitableBoard::ForSlip { max: Slip::MAX_K }),
        }
    }

    pub(super) fn open_slip_menu(&mut self) -> Option<Phrase> {
        if matches!(self.program, ReplayedProgram::Own(_)) {
            return Some(Phrase::SlipsAreOurs);
        }
        if let Err(refusal) = self.ensure_board_suits_slips() {
            return Some(refusal.into());
        }
        let current =
            slip_entries().iter().position(|&entry| entry.is_some() && entry == self.slip());
        self.dialog = Some(Dialog::SlipMenu(Menu { selected: current.unwrap_or(1) }));
        None
    }

    pub(in crate::tui::app) fn update_menu(&mut self, action: MenuAction) {
        let Some(Dialog::SlipMenu(menu)) = self.dialog else { return };
        let entries = slip_entries();
        let mut menu = Some(menu);
        let chosen = Menu::update(&mut menu, action, entries.len());
        self.dialog = menu.map(Dialog::SlipMenu);
        let Some(slip) = chosen.map(|index| entries[index]) else { return };
        // The wrong board is best seen beside the right one.
        if slip.is_some() {
            self.panes = Panes::Both;
            self.side_pane = None;
        }
        self.set_program(slip.map_or(ReplayedProgram::Textbook, ReplayedProgram::Slip));
        self.show_result_of_mistake();
    }

    /// Goes to the first line that does harm. If this board shows none, switches to one that does.
    pub(super) fn go_to_harm(&mut self, base: Base) -> Option<Phrase> {
        if !self.replay.has_lines() {
            return self.ensure_board_suits_slips().err().map(Phrase::from);
        }
        let failing = match &self.program {
            _ if self.replay.run().first_harm().is_some() => {
                self.show_harm();
                return None;
            }
            ReplayedProgram::Textbook => {
                return Some(Phrase::NoSlipYet {
                    key: Self::key_for(ExplorerAction::OpenSlipMenu),
                });
            }
            ReplayedProgram::Slip(slip) => slip.failing_board(self.board.tiling()?)?.into(),
            ReplayedProgram::Own(program) => match program.traced.failing {
                Some(board) => board,
                None => return program.traced.verdict.clone().or(Some(Phrase::NoBoardFails)),
            },
        };
        self.go_to_board(failing, Arrival::AtHarm);
        let cell = Notation::full(base).cell(failing.defect());
        Some(Phrase::WentToFailure { size: Notation::dimensions(failing.size()), cell })
    }

    fn show_harm(&mut self) {
        let Some(harm) = self.replay.run().first_harm() else { return };
        self.replay.go_to(harm);
        self.side_pane = Some(SidePane::Code);
        self.stop_here();
    }
}

// The user's own program.
impl Explorer {
    /// Creates an explorer that shows the first run of the user's program.
    pub fn of_own_program(name: String, traced: TracedProgram) -> Self {
        let mut explorer = Self::new(traced.run.board());
        let program = OwnProgram { name, problem: None, traced, awaited: None };
        explorer.set_program(ReplayedProgram::Own(Box::new(program)));
        explorer.show_result_of_mistake();
        explorer
    }

    /// Why the program could not be traced as it was last saved.
    pub fn program_problem(&self) -> Option<&Phrase> {
        let ReplayedProgram::Own(program) = &self.program else { return None };
        program.problem.as_ref()
    }

    /// The board on which the program is to be run next.
    pub fn awaited_board(&self) -> Option<Chessboard> {
        let ReplayedProgram::Own(program) = &self.program else { return None };
        program.awaited.as_ref().map(|awaited| awaited.board)
    }

    /// Returns the board that the next key acts on: the awaited board, or else the board on show.
    pub(super) fn intended_board(&self) -> Chessboard {
        self.awaited_board().unwrap_or(self.board)
    }

    /// Applies `news` from the tracing thread, and returns any notice for the user.
    pub(in crate::tui::app) fn receive(&mut self, news: TraceNews) -> Option<Phrase> {
        let ReplayedProgram::Own(program) = &mut self.program else { return None };
        match news {
            TraceNews::Ran(run) => {
                let awaited = program.awaited.take_if(|awaited| awaited.board == run.board());
                self.show_own_run(run, awaited.map_or(Arrival::Usual, |awaited| awaited.arrival));
                None
            }
            TraceNews::Building => Some(Phrase::TryingProgram { name: program.name.clone() }),
            TraceNews::Rebuilt(traced) => {
                let (arrival, outcome) = match traced.failing {
                    Some(_) => (Arrival::AtHarm, Phrase::RebuiltAndWrong),
                    None => (Arrival::Usual, Phrase::RebuiltAndRight),
                };
                let notice = traced.verdict.clone().unwrap_or(outcome);
                program.problem = None;
                program.awaited = None;
                program.traced = traced.clone();
                self.show_own_run(traced.run, arrival);
                Some(notice)
            }
            TraceNews::Refused { board, reason } => {
                program.awaited.take_if(|awaited| awaited.board == board);
                Some(reason)
            }
            TraceNews::Broken(problem) => {
                program.problem = Some(problem);
                program.awaited = None;
                None
            }
        }
    }

    fn show_own_run(&mut self, run: Arc<dyn Run>, arrival: Arrival) {
        let ReplayedProgram::Own(program) = &mut self.program else { return };
        let board = run.board();
        program.traced.run = run;
        if board == self.board {
            self.replay.switch_run(self.new_run());
        }
        self.arrive(board, arrival);
    }
}
