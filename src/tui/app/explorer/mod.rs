//! The explorer mode: a board, its replay, and the cameras that choose which part is in view.

mod board;
mod camera;
mod pictures;
mod prompt;
mod setup;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use crate::replay::{self, Panes, Replay, Run, Setup, SidePane, Speed};
use board::ReplayedProgram;
pub use board::{TraceNews, TracedProgram, slip_entries};
use camera::BoardCamera;
pub use prompt::Prompt;
use ratatui::layout::Rect;

use super::action::Action::Own;
use super::action::{ExplorerAction, Motion};
use super::playback::Animator;
use super::random::Random;
use super::{InputDevice, Menu, Playback, Situation, keymap};
use crate::board::chessboard::{Chessboard, Growth, Resize};
use crate::board::tiling::{Cell, Order};
use crate::replay::program::Listing;
use crate::scene::View;
use crate::text::notation::{Base, Notation};
use crate::text::{Language, Phrase, Term};
use crate::tui::layout::PaneAreas;

/// A dialog that is drawn over the explorer, and receives the keys while it is open.
#[derive(Clone, Debug)]
pub enum Dialog {
    Prompt(Prompt),
    SlipMenu(Menu),
}

/// The state of the explorer. The `setup` module converts it to and from plain data, `board`
/// changes what it replays, and `pictures` builds what its panes show.
#[derive(Clone, Debug)]
pub struct Explorer {
    board: Chessboard,
    pub growth: Growth,
    /// The correct run on this board. The Board pane shows it, whichever program is being replayed.
    right_run: Arc<dyn Run>,
    pub replay: Replay,
    pub playback: Playback,
    pub panes: Panes,
    /// The side pane that the user has opened. A wide screen shows a column of side panes anyway.
    pub side_pane: Option<SidePane>,
    /// Whether the user has closed a side pane, after which that column is not shown unasked.
    has_closed_side_pane: bool,
    pub dialog: Option<Dialog>,
    program: ReplayedProgram,
    /// Where the defect was before its last move, until the next key.
    pub old_defect: Option<Cell>,
    /// The cells that the options ask to point at. They are dropped when the board changes size.
    pub points: Vec<Cell>,
    /// The cell that `:cell` found, which is highlighted until the next key.
    pub visited: Option<Cell>,
    /// The step to restore once the defect leaves the cells for which the board has no tiling.
    step_on_hold: Option<u128>,
    board_camera: BoardCamera,
    /// The camera for close-ups of the defect, used when the Board pane is zoomed out to blocks.
    close_up_camera: BoardCamera,
    /// Whether the last key moved the defect by one cell, a move too small to see in blocks.
    wants_close_up: bool,
    animator: Animator,
    /// The undo history for Backspace, newest last.
    history: VecDeque<Setup>,
    grab: Option<pictures::Grab>,
}

impl Explorer {
    /// Creates an explorer on `board` with default options, paused at the first step.
    pub fn new(board: Chessboard) -> Self {
        let right_run = replay::on(board);
        Self {
            board,
            growth: Growth::of(board.size()),
            replay: Replay::new(right_run.clone(), 1, Order::Depth),
            right_run,
            playback: Playback::paused(Speed::DEFAULT),
            panes: Panes::default(),
            side_pane: None,
            has_closed_side_pane: false,
            dialog: None,
            program: ReplayedProgram::Textbook,
            old_defect: None,
            points: Vec::new(),
            visited: None,
            step_on_hold: None,
            board_camera: BoardCamera::new(board.size()),
            close_up_camera: BoardCamera::for_close_ups(board.size()),
            wants_close_up: false,
            animator: Animator::default(),
            history: VecDeque::new(),
            grab: None,
        }
    }

    pub fn board(&self) -> Chessboard {
        self.board
    }

    /// How many times the Board pane is zoomed in.
    pub fn zoom(&self) -> u32 {
        self.board_camera.zoom()
    }

    pub fn max_zoom(&self) -> u32 {
        self.board_camera.max_zoom()
    }

    /// Returns the narration for this point of the replay. At the start and the end, it adds which
    /// key to press next.
    pub fn narrate(&self, notation: Notation, listing: Listing) -> Vec<Phrase> {
        let key = Self::key_for;
        let grow = ExplorerAction::Resize(Resize::Grow);
        let replay = &self.replay;
        let advice = if let Some(obstacle) = self.board.obstacle() {
            Some(if obstacle.is_due_to_size() {
                Phrase::NoTilingAtThisSize { key: key(grow) }
            } else {
                Phrase::NoTilingForThisDefect
            })
        } else if replay.is_by_line() {
            None
        } else if self.is_recorded() && replay.is_finished() {
            let harm = key(ExplorerAction::GoToHarm);
            match (&self.program, replay.run().first_harm()) {
                (ReplayedProgram::Own(program), None) if program.traced.failing.is_none() => {
                    Some(Phrase::NoBoardFails)
                }
                (_, None) => Some(Phrase::PressForFailure { key: harm }),
                (ReplayedProgram::Own(_), Some(_)) => Some(Phrase::PressForOwnHarm { key: harm }),
                (_, Some(_)) => {
                    Some(Phrase::PressForHarm { harm, menu: key(ExplorerAction::OpenSlipMenu) })
                }
            }
        } else if replay.step() > 0 {
            None
        } else if replay.is_finished() {
            Some(Phrase::PressToGrow { key: key(grow) })
        } else {
            Some(Phrase::PressToStart {
                next: key(ExplorerAction::Go(Motion::NextStep)),
                play: key(ExplorerAction::PlayPause),
            })
        };
        replay.narrate(notation, listing).into_iter().chain(advice).collect()
    }

    /// The name of a key for `action`.
    fn key_for(action: ExplorerAction) -> String {
        keymap::explorer(InputDevice::Keyboard).key_for(Own(action))
    }

    /// Whether there are steps to replay. A board with no tiling shows a proof of that instead.
    pub fn has_steps(&self) -> bool {
        self.replay.board().has_tiling()
    }

    /// The title of the Replay pane.
    pub fn replay_title(&self, language: Language) -> &str {
        match &self.program {
            ReplayedProgram::Textbook if self.has_steps() => language.term(Term::Replay),
            ReplayedProgram::Textbook => language.term(Term::WhyNot),
            ReplayedProgram::Slip(slip) => slip.name(),
            ReplayedProgram::Own(program) => &program.name,
        }
    }

    /// Whether the replay is of a slip or of the user's program, and not of the correct program.
    pub fn is_recorded(&self) -> bool {
        !matches!(self.program, ReplayedProgram::Textbook)
    }

    /// Returns how many trominoes turned when the defect last moved, while they are highlighted.
    pub fn turned_count(&self) -> Option<u128> {
        self.right_run.turned_since(self.old_defect?)
    }

    /// Highlights the defect's one-cell move from `old_defect`, as an arrow key would.
    pub(super) fn show_move_from(&mut self, old_defect: Cell) {
        self.old_defect = Some(old_defect).filter(|&old| old != self.board.defect());
        self.wants_close_up = true;
    }

    /// Clears what lasts only until the next key: the highlights of turned pieces and of the cell
    /// that `:cell` found, and the close-up. Returns whether there was anything to clear.
    pub(super) fn clear_passing_marks(&mut self) -> bool {
        let had_highlights = self.old_defect.take().is_some() | self.visited.take().is_some();
        std::mem::take(&mut self.wants_close_up) || had_highlights
    }

    /// Performs `action`, and returns any notice for the user. `body` is the area for the panes, or
    /// `None` if the screen is too small for them.
    pub(super) fn update(
        &mut self,
        action: ExplorerAction,
        body: Option<Rect>,
        random: &mut Random,
        base: Base,
    ) -> Option<Phrase> {
        match action {
            ExplorerAction::Move(direction) => {
                self.shift_defect(direction, 1);
                self.wants_close_up = true;
            }
            ExplorerAction::Leap(direction) => self.leap(direction),
            ExplorerAction::RandomDefect => {
                self.move_defect(random.other_defect(self.intended_board()).defect())
            }
            ExplorerAction::Resize(resize) => return self.step_size(resize),
            ExplorerAction::ZoomIn => self.show_zoom(self.zoom() + 1, body),
            ExplorerAction::ZoomOut => self.show_zoom(self.zoom().saturating_sub(1), body),
            ExplorerAction::Fit => {
                self.show_zoom(0, body);
                return self.board_camera.scrolls().then_some(Phrase::BoardScrolls);
            }
            ExplorerAction::PlayPause if self.playback.is_playing() => self.playback.pause(),
            ExplorerAction::PlayPause => self.play(),
            ExplorerAction::Slower => self.playback.speed = self.playback.speed.slower(),
            ExplorerAction::Faster => self.playback.speed = self.playback.speed.faster(),
            ExplorerAction::Go(motion) => return self.go(motion),
            ExplorerAction::Toggle(pane) if self.side_pane == Some(pane) => self.close_side_pane(),
            ExplorerAction::Toggle(pane) => self.side_pane = Some(pane),
            ExplorerAction::CyclePanes => self.cycle_panes(body?),
            ExplorerAction::CloseSidePane => self.close_side_pane(),
            ExplorerAction::OpenPrompt => self.dialog = Some(Dialog::Prompt(Prompt::default())),
            ExplorerAction::OpenSlipMenu => return self.open_slip_menu(),
            ExplorerAction::GoToHarm => return self.go_to_harm(base),
            ExplorerAction::Undo => return self.take_back(),
        }
        None
    }

    /// Starts playing from the current step, or from the beginning if the replay is at its end.
    pub fn play(&mut self) {
        self.seek(if self.replay.is_at_last_step() { 0 } else { self.replay.step() });
        if !self.replay.is_at_last_step() {
            self.playback.play();
        }
    }

    pub(in crate::tui::app) fn until_next_tick(&self) -> Option<Duration> {
        let next_step = self.playback.until_next().filter(|_| self.dialog.is_none());
        next_step.into_iter().chain(self.animator.until_next_tick()).min()
    }

    /// Advances time, and returns whether anything changed. An open dialog holds up the replay.
    pub(super) fn tick(&mut self, elapsed: Duration) -> bool {
        let steps = if self.dialog.is_none() { self.playback.advance(elapsed) } else { 0 };
        let has_moved = self.animator.tick(elapsed);
        if steps == 0 {
            return has_moved;
        }
        self.replay.seek(self.replay.step().saturating_add(steps));
        if self.replay.is_at_last_step() {
            self.playback.pause();
        }
        true
    }

    pub fn zoom_to(&mut self, zoom: u32) {
        self.board_camera = self.board_camera.zoomed(zoom, self.board.defect());
    }

    /// Returns the zoomed view's top-left cell, or `None` if zooming alone gives the same view.
    pub fn pan(&self) -> Option<Cell> {
        let centred = self.board_camera.zoomed(self.zoom(), self.board.defect());
        let origin = self.board_camera.window().origin;
        // On a board that scrolls, the view depends on the screen's size, so it is not saved.
        let is_kept = View::has_overview(self.board.size());
        Some(origin).filter(|_| is_kept && origin != centred.window().origin)
    }

    /// Zooms the Board pane. If that pane is hidden, it is shown: beside the Replay pane if both
    /// fit, or else instead.
    fn show_zoom(&mut self, zoom: u32, body: Option<Rect>) {
        for panes in [Panes::Both, Panes::Board] {
            if body.is_some_and(|body| self.areas(body).board.is_none()) {
                self.panes = panes;
                self.close_side_panes();
            }
        }
        self.zoom_to(zoom);
    }

    pub fn areas(&self, body: Rect) -> PaneAreas {
        if self.side_pane.is_none() && self.has_closed_side_pane {
            return PaneAreas::boards(body, self.panes, self.board.size());
        }
        PaneAreas::new(body, self.panes, self.side_pane, self.board.size())
    }

    /// Returns the situations that add keys to the footer, the most important first.
    pub fn situations(&self) -> Vec<Situation> {
        let shows_code = self.side_pane == Some(SidePane::Code) && self.replay.has_lines();
        let situations = [
            self.playback.is_playing().then_some(Situation::Playing),
            shows_code.then_some(Situation::Code),
            (shows_code && !matches!(self.program, ReplayedProgram::Own(_)))
                .then_some(Situation::Listing),
            self.side_pane.map(|_| Situation::SidePane),
            self.slip().map(|_| Situation::Slip),
            self.is_recorded().then_some(Situation::Recording),
        ];
        situations.into_iter().flatten().collect()
    }

    /// Closes the side pane. While stepping by line, closing any other pane brings back the code.
    fn close_side_pane(&mut self) {
        self.has_closed_side_pane = true;
        let covers_code = self.side_pane.is_some_and(|pane| pane != SidePane::Code);
        if covers_code && self.replay.is_by_line() {
            self.side_pane = Some(SidePane::Code);
        } else {
            self.close_side_panes();
        }
    }

    fn close_side_panes(&mut self) {
        self.side_pane = None;
        self.replay.leave_lines();
    }

    /// Cycles through both panes, Replay only and Board only. Closes the side panes for Board only,
    /// and when they would hide the change.
    fn cycle_panes(&mut self, body: Rect) {
        let before = self.areas(body);
        self.panes = match self.panes {
            Panes::Both => Panes::Replay,
            Panes::Replay => Panes::Board,
            Panes::Board => Panes::Both,
        };
        if self.panes == Panes::Board || self.areas(body) == before {
            self.close_side_panes();
        }
    }

    /// Moves the replay. Returns a notice if the order had to change for `motion`, or could not.
    fn go(&mut self, motion: Motion) -> Option<Phrase> {
        if motion == Motion::SwitchOrder && self.is_recorded() {
            return Some(Phrase::SlipNeedsDepthOrder);
        }
        let replay = &mut self.replay;
        // If the run has no lines of code, the line keys move by steps, and the Code pane says why.
        let motion = match motion {
            Motion::NextLine | Motion::PreviousLine if !replay.has_lines() => {
                self.side_pane.get_or_insert(SidePane::Code);
                if motion == Motion::NextLine { Motion::NextStep } else { Motion::PreviousStep }
            }
            _ => motion,
        };
        let follows_code =
            matches!(motion, Motion::NextLine | Motion::PreviousLine | Motion::StepOut);
        let must_change_order = follows_code && replay.order() == Order::Level;
        if must_change_order {
            replay.set_order(Order::Depth);
        }
        let step = replay.step();
        let jump = replay.step_at(1, JUMPS_PER_REPLAY).max(1);
        match motion {
            Motion::Forward if replay.is_by_line() => replay.next_line(),
            Motion::Back if replay.is_by_line() => {
                let shown = replay.clone();
                replay.previous_line();
                // Stop at the first line. Going further back would leave line stepping, and the
                // next click would advance by a whole step.
                if !replay.is_by_line() {
                    *replay = shown;
                }
            }
            Motion::Forward | Motion::NextStep => replay.seek(step + 1),
            Motion::Back | Motion::PreviousStep => replay.seek(step.saturating_sub(1)),
            Motion::FirstStep => replay.seek(0),
            Motion::LastStep => replay.seek(u128::MAX),
            Motion::ToTenth(tenths) => replay.seek(replay.step_at(tenths, 10)),
            Motion::JumpAhead => replay.seek(step + jump),
            Motion::JumpBack => replay.seek(step.saturating_sub(jump)),
            Motion::NextLine => replay.next_line(),
            Motion::PreviousLine => replay.previous_line(),
            Motion::Skip => replay.skip(),
            Motion::SkipBack => replay.skip_back(),
            Motion::StepOut => replay.step_out(),
            Motion::SwitchOrder => replay.set_order(match replay.order() {
                Order::Depth => Order::Level,
                Order::Level => Order::Depth,
            }),
        }
        self.stop_here();
        must_change_order.then_some(Phrase::BackInDepthOrder)
    }

    pub fn seek(&mut self, step: u128) {
        self.replay.seek(step);
        self.stop_here();
    }

    /// Pauses after a manual move, so that the user can look at the result. Also clears the marks
    /// of the defect's last move, and opens the code if stepping by line with no side pane open.
    pub fn stop_here(&mut self) {
        self.playback.pause();
        self.old_defect = None;
        self.wants_close_up = false;
        if self.replay.is_by_line() {
            self.side_pane.get_or_insert(SidePane::Code);
        }
    }
}

/// A jump moves the replay by its length divided by this number.
const JUMPS_PER_REPLAY: u16 = 20;
