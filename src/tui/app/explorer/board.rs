//! Changing what the explorer replays: the board, and the program that is run on it.
//!
//! The program is the textbook's, the textbook's with a slip, or the user's own under `tromino
//! trace`. The explorer cannot run the last kind. It records which board it awaits, and goes on
//! showing the old one until [`TraceNews`] brings the new run. Every change of board goes through
//! [`Explorer::go_to_board`], which alone knows that difference.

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

/// A leap moves the defect by one part in this many of the side.
const LEAPS_PER_SIDE: u64 = 8;

/// The program that is replayed.
#[derive(Clone, Debug)]
pub(super) enum ReplayedProgram {
    Textbook,
    /// The textbook's, with this mistake.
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
    /// The smallest board that it gets wrong.
    pub failing: Option<Chessboard>,
    verdict: Option<Phrase>,
    run: Arc<dyn Run>,
    awaited: Option<Awaited>,
}

/// One version of the user's program, when it has been tried on every small board.
#[derive(Clone, Debug)]
pub struct TracedProgram {
    /// The run to show first.
    pub run: Arc<dyn Run>,
    /// The smallest board that its function gets wrong.
    pub failing: Option<Chessboard>,
    /// What is wrong with the program, if that is not its function.
    pub verdict: Option<Phrase>,
}

/// A board whose run has been asked for and has not come yet.
#[derive(Clone, Debug)]
struct Awaited {
    board: Chessboard,
    arrival: Arrival,
}

/// Where in its replay a new board is opened.
#[derive(Clone, Debug)]
enum Arrival {
    /// At the same step if only the defect has moved, and else at the start.
    Usual,
    AsIn(Box<Setup>),
    /// At the first line that does harm.
    AtHarm,
}

/// What the thread that traces the user's program reports.
#[derive(Clone, Debug)]
pub enum TraceNews {
    /// This is its run on a board that was asked for.
    Ran(Arc<dyn Run>),
    /// The program cannot be given this board.
    Refused {
        board: Chessboard,
        reason: Phrase,
    },
    /// The file has been saved, and boards must wait until it has been tried.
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

    /// Moves the defect by a share of the side.
    pub(super) fn leap(&mut self, direction: Direction) {
        let side = match direction {
            Direction::Up | Direction::Down => self.board.size().rows,
            Direction::Left | Direction::Right => self.board.size().cols,
        };
        self.shift_defect(direction, (side / LEAPS_PER_SIDE).max(1));
    }

    pub(super) fn move_defect(&mut self, defect: Cell) {
        let board = self.intended_board();
        // The mouse and the prompt go by the board on show, which may be about to shrink.
        if board.size().contains(defect) && defect != board.defect() {
            self.go_to_board(board.with_defect(defect), Arrival::Usual);
        }
    }

    /// Goes on to the next larger or smaller size, if there is one.
    pub(super) fn step_size(&mut self, resize: Resize) -> Option<Phrase> {
        let board = self.intended_board();
        self.go_to_board(board.resized(self.growth.next(board.size(), resize)?), Arrival::Usual)
    }

    /// Goes to a size that the user has named, which also settles what `+` and `-` do from there.
    pub(super) fn resize(&mut self, size: BoardSize) -> Option<Phrase> {
        let board = self.intended_board();
        let board = if size == board.size() { board } else { board.resized(size) };
        let notice = self.go_to_board(board, Arrival::Usual);
        self.growth = Growth::of(self.intended_board().size());
        notice
    }

    /// Shows `setup`, and keeps the history and any program of the user's own.
    pub(in crate::tui::app) fn show(&mut self, setup: Setup) -> Option<Phrase> {
        self.go_to_board(setup.board, Arrival::AsIn(Box::new(setup)))
    }

    fn go_to_board(&mut self, board: Chessboard, arrival: Arrival) -> Option<Phrase> {
        if let ReplayedProgram::Own(own) = &mut self.program
            && (board != self.board || own.awaited.is_some())
        {
            if !board.size().k().is_some_and(|k| (1..=MAX_TRACED_K).contains(&k)) {
                return Some(Phrase::TraceSizes { max: MAX_TRACED_K });
            }
            own.awaited = Some(Awaited { board, arrival });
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

    /// Starts the replay afresh on `board`, and keeps how the user has set things up.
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
            (ReplayedProgram::Own(own), _) => Arc::clone(&own.run),
            _ => self.right_run.clone(),
        }
    }

    pub(super) fn set_program(&mut self, program: ReplayedProgram) {
        self.program = program;
        self.replay.set_order(Order::Depth);
        self.replay.switch_run(self.new_run());
    }

    /// A mistake is first shown by how it ends.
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

    /// Goes to the first line that does harm, on another board if there is none on this one.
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
            ReplayedProgram::Own(own) => match own.failing {
                Some(board) => board,
                None => return own.verdict.clone().or(Some(Phrase::NoBoardFails)),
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
    /// The explorer on the first run of the user's program.
    pub fn of_own_program(name: String, traced: TracedProgram) -> Self {
        let TracedProgram { run, failing, verdict } = traced;
        let mut explorer = Self::new(run.board());
        let own = OwnProgram { name, problem: None, failing, verdict, run, awaited: None };
        explorer.set_program(ReplayedProgram::Own(Box::new(own)));
        explorer.show_result_of_mistake();
        explorer
    }

    /// Why the program could not be traced as it was last saved.
    pub fn program_problem(&self) -> Option<&Phrase> {
        if let ReplayedProgram::Own(own) = &self.program { own.problem.as_ref() } else { None }
    }

    /// The board on which the program is to be run next.
    pub fn awaited_board(&self) -> Option<Chessboard> {
        let ReplayedProgram::Own(own) = &self.program else { return None };
        own.awaited.as_ref().map(|awaited| awaited.board)
    }

    /// The board from which the next key goes on, which may not be on show yet.
    pub(super) fn intended_board(&self) -> Chessboard {
        self.awaited_board().unwrap_or(self.board)
    }

    /// Takes in `news`, and returns anything that the user should be told.
    pub(in crate::tui::app) fn receive(&mut self, news: TraceNews) -> Option<Phrase> {
        let ReplayedProgram::Own(own) = &mut self.program else { return None };
        match news {
            TraceNews::Ran(run) => {
                let awaited = own.awaited.take_if(|awaited| awaited.board == run.board());
                self.show_own_run(run, awaited.map_or(Arrival::Usual, |awaited| awaited.arrival));
                None
            }
            TraceNews::Building => Some(Phrase::TryingProgram { name: own.name.clone() }),
            TraceNews::Rebuilt(TracedProgram { run, failing, verdict }) => {
                let notice = match &verdict {
                    Some(verdict) => verdict.clone(),
                    None if failing.is_some() => Phrase::RebuiltAndWrong,
                    None => Phrase::RebuiltAndRight,
                };
                let name = own.name.clone();
                **own = OwnProgram {
                    name,
                    problem: None,
                    failing,
                    verdict,
                    run: Arc::clone(&run),
                    awaited: None,
                };
                self.show_own_run(
                    run,
                    if failing.is_some() { Arrival::AtHarm } else { Arrival::Usual },
                );
                Some(notice)
            }
            TraceNews::Refused { board, reason } => {
                own.awaited.take_if(|awaited| awaited.board == board);
                Some(reason)
            }
            TraceNews::Broken(problem) => {
                own.problem = Some(problem);
                own.awaited = None;
                None
            }
        }
    }

    fn show_own_run(&mut self, run: Arc<dyn Run>, arrival: Arrival) {
        let ReplayedProgram::Own(own) = &mut self.program else { return };
        let board = run.board();
        own.run = run;
        if board == self.board {
            self.replay.switch_run(self.new_run());
        }
        self.arrive(board, arrival);
    }
}
