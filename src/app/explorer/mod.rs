//! The explorer: a board, its replay, and the cameras on them.

mod camera;
mod motion;
mod mouse;
mod panes;
mod pictures;
mod prompt;
mod what_if;

use std::rc::Rc;
use std::time::Duration;

use ratatui::layout::Rect;

pub use prompt::Prompt;
pub use what_if::SlipMenu;

use super::action::Action::Own;
use super::action::{Direction, ExplorerAction, Motion};
use super::random::Random;
use super::{InputDevice, Playback, Speed, keymap};
use crate::layout::{Panes, SidePane};
use crate::notation::Notation;
use crate::program::{Listing, Slip};
use crate::run::{Recursion, Replay};
use crate::text::Phrase;
use crate::tiling::{Cell, Order, Tiling};
use camera::{BoardCamera, ReplayCamera};

/// A leap moves the defect by one part in this many of the side.
const LEAPS_PER_SIDE: u64 = 8;

/// Something that lies over the explorer, and takes its keys.
#[derive(Clone, Debug)]
pub enum Dialog {
    Prompt(Prompt),
    SlipMenu(SlipMenu),
}

#[derive(Clone, Debug)]
pub struct Explorer {
    tiling: Tiling,
    pub replay: Replay,
    pub playback: Playback,
    pub panes: Panes,
    /// The side pane that the user has asked for. A wide screen has them all anyway.
    pub side_pane: Option<SidePane>,
    pub dialog: Option<Dialog>,
    /// The mistake with which the program is replayed, if any.
    slip: Option<Slip>,
    /// Where the defect was before its last move, until the next key.
    pub old_defect: Option<Cell>,
    board_camera: BoardCamera,
    replay_camera: ReplayCamera,
    grab: Option<mouse::Grab>,
}

impl Explorer {
    /// The explorer as it opens when only the board is given: paused at the first step.
    pub fn new(tiling: Tiling) -> Self {
        Self {
            tiling,
            replay: Replay::new(Rc::new(Recursion(tiling)), 1, Order::Depth),
            playback: Playback::paused(Speed::DEFAULT),
            panes: Panes::default(),
            side_pane: None,
            dialog: None,
            slip: None,
            old_defect: None,
            board_camera: BoardCamera::new(tiling.size(), tiling.defect(), 0),
            replay_camera: ReplayCamera::whole(tiling.size()),
            grab: None,
        }
    }

    pub fn tiling(&self) -> Tiling {
        self.tiling
    }

    /// How many times the Board pane is zoomed in.
    pub fn zoom(&self) -> u32 {
        self.board_camera.zoom()
    }

    pub fn max_zoom(&self) -> u32 {
        BoardCamera::max_zoom(self.tiling.size())
    }

    /// What there is to say at this point of the replay, and at its ends which key to press.
    pub fn narrate(&self, notation: Notation, listing: Listing) -> Vec<Phrase> {
        let key = Self::key_for;
        let replay = &self.replay;
        let advice = if replay.is_by_line() {
            None
        } else if self.slip.is_some() && replay.is_finished() {
            Some(match replay.run().first_harm() {
                Some(_) => Phrase::PressForHarm {
                    harm: key(ExplorerAction::GoToHarm),
                    menu: key(ExplorerAction::OpenSlipMenu),
                },
                None => Phrase::TryAnotherDefect,
            })
        } else if replay.step() > 0 {
            None
        } else if replay.is_finished() {
            Some(Phrase::PressToGrow { key: key(ExplorerAction::Grow) })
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

    /// The correct run on this board, which the Board pane shows whatever the replay is of.
    pub fn right_run(&self) -> Recursion {
        Recursion(self.tiling)
    }

    /// How many trominoes turned when the defect last moved, while they are marked.
    pub fn turned_count(&self) -> Option<u128> {
        Some(self.tiling.turned_since(&Tiling::clamped(self.tiling.k(), self.old_defect?)))
    }

    /// Returns anything that the user should be told. `body` is the room for the panes, unless the
    /// screen is too small to have any.
    pub(super) fn update(
        &mut self,
        action: ExplorerAction,
        body: Option<Rect>,
        random: &mut Random,
    ) -> Option<Phrase> {
        let tiling = self.tiling;
        match action {
            ExplorerAction::Move(direction) => self.shift_defect(direction, 1),
            ExplorerAction::Leap(direction) => {
                self.shift_defect(direction, (tiling.side() / LEAPS_PER_SIDE).max(1));
            }
            ExplorerAction::RandomDefect => self.move_defect(random.other_defect(&tiling).defect()),
            ExplorerAction::Grow => return self.resize(tiling.k() + 1),
            ExplorerAction::Shrink => return self.resize(tiling.k().saturating_sub(1)),
            ExplorerAction::ZoomIn => self.show_zoom(self.zoom() + 1, body),
            ExplorerAction::ZoomOut => self.show_zoom(self.zoom().saturating_sub(1), body),
            ExplorerAction::Fit => self.show_zoom(0, body),
            ExplorerAction::PlayPause if self.playback.is_playing() => self.playback.pause(),
            ExplorerAction::PlayPause => self.play(),
            ExplorerAction::Slower => self.playback.speed = self.playback.speed.slower(),
            ExplorerAction::Faster => self.playback.speed = self.playback.speed.faster(),
            ExplorerAction::Go(motion) => return self.go(motion),
            ExplorerAction::ToggleTree => self.toggle_tree(),
            ExplorerAction::CyclePanes => self.cycle_panes(body?),
            ExplorerAction::CloseSidePane if self.side_pane == Some(SidePane::Tree) => {
                self.toggle_tree()
            }
            ExplorerAction::CloseSidePane => self.close_side_panes(),
            ExplorerAction::OpenPrompt => self.dialog = Some(Dialog::Prompt(Prompt::default())),
            ExplorerAction::OpenSlipMenu => return self.open_slip_menu(),
            ExplorerAction::GoToHarm => return self.go_to_harm(),
        }
        None
    }

    /// Plays from here, or at the end from the start.
    pub fn play(&mut self) {
        self.seek(if self.replay.is_at_last_step() { 0 } else { self.replay.step() });
        if !self.replay.is_at_last_step() {
            self.playback.play();
        }
    }

    pub(super) fn until_next_tick(&self) -> Option<Duration> {
        self.playback.until_next().filter(|_| self.dialog.is_none())
    }

    /// Lets time pass, and returns whether any step fell due. The replay waits for a dialog.
    pub(super) fn tick(&mut self, elapsed: Duration) -> bool {
        let steps = if self.dialog.is_none() { self.playback.advance(elapsed) } else { 0 };
        if steps == 0 {
            return false;
        }
        self.replay.seek(self.replay.step().saturating_add(steps));
        if self.replay.is_at_last_step() {
            self.playback.pause();
        }
        true
    }

    fn shift_defect(&mut self, direction: Direction, distance: u64) {
        self.move_defect(direction.from(self.tiling.defect(), distance, self.tiling.size()));
    }

    fn move_defect(&mut self, defect: Cell) {
        if defect == self.tiling.defect() {
            return;
        }
        self.old_defect = Some(self.tiling.defect());
        self.tiling = Tiling::clamped(self.tiling.k(), defect);
        self.replay.switch_run(self.new_run());
        self.board_camera.follow(self.tiling.size(), self.tiling.defect());
    }

    /// Starts over on a board of another size, and keeps how the user has set things up. It says so
    /// if the board is too large to keep the slip.
    fn resize(&mut self, k: u32) -> Option<Phrase> {
        let tiling = self.tiling.resized(k);
        if tiling == self.tiling {
            return None;
        }
        let mut resized = Self {
            playback: Playback::paused(self.playback.speed),
            panes: self.panes,
            side_pane: self.side_pane,
            ..Self::new(tiling)
        };
        resized.replay.set_order(self.replay.order());
        resized.zoom_to(self.zoom());
        let refusal = self.slip.and_then(|slip| resized.set_slip(Some(slip)).err());
        *self = resized;
        refusal
    }

    pub fn zoom_to(&mut self, zoom: u32) {
        self.board_camera = BoardCamera::new(self.tiling.size(), self.tiling.defect(), zoom);
    }

    /// Where the zoomed view starts, unless that is where zooming in would put it.
    pub fn pan(&self) -> Option<Cell> {
        let centred = BoardCamera::new(self.tiling.size(), self.tiling.defect(), self.zoom());
        Some(self.board_camera.origin()).filter(|&origin| origin != centred.origin())
    }

    pub fn pan_to(&mut self, origin: Cell) {
        self.board_camera.pan(self.tiling.size(), self.tiling.defect(), origin);
    }

    /// Zooms the Board pane, and brings it into sight if it is not.
    fn show_zoom(&mut self, zoom: u32, body: Option<Rect>) {
        if let Some(body) = body {
            self.reveal_board(body);
        }
        self.zoom_to(zoom);
    }
}
