//! The explorer: a board, its replay, and the cameras on them.

mod mouse;

use std::time::Duration;

use ratatui::layout::Rect;

use super::camera::{BoardCamera, ReplayCamera};
use super::{Action, Direction, Playback, Random, Replay, Speed};
use crate::layout::{PaneAreas, Panes};
use crate::scene::{Colouring, TilingScene, View};
use crate::text::Phrase;
use crate::tiling::{Cell, Order, Tiling};

#[derive(Clone, Debug)]
pub struct Explorer {
    pub replay: Replay,
    pub playback: Playback,
    pub panes: Panes,
    pub shows_cost: bool,
    /// The board before the defect's last move, until anything else happens to the replay.
    pub before: Option<Tiling>,
    board_camera: BoardCamera,
    replay_camera: ReplayCamera,
    grab: Option<mouse::Grab>,
}

impl Explorer {
    pub fn new(replay: Replay, speed: Speed, panes: Panes, zoom: u32) -> Self {
        Self {
            replay,
            playback: Playback::paused(speed),
            panes,
            shows_cost: false,
            before: None,
            board_camera: BoardCamera::new(&replay.tiling(), zoom),
            replay_camera: ReplayCamera::whole(&replay.tiling()),
            grab: None,
        }
    }

    /// As it opens when only the board is given.
    pub fn opening(tiling: Tiling) -> Self {
        Self::new(Replay::new(tiling, 1, Order::Depth), Speed::USUAL, Panes::Both, 0)
    }

    pub fn tiling(&self) -> Tiling {
        self.replay.tiling()
    }

    pub fn zoom(&self) -> u32 {
        self.board_camera.zoom()
    }

    pub fn areas(&self, body: Rect) -> PaneAreas {
        PaneAreas::new(body, self.panes, self.shows_cost || self.replay.line().is_some())
    }

    pub fn board_view(&self, detail: u32) -> View {
        self.board_camera.view(&self.tiling(), detail)
    }

    /// The replay as its camera sees it, in at most 2^`detail` squares each way.
    pub fn replay_scene(&self, detail: u32, colouring: Colouring) -> TilingScene {
        let is_racing = self.playback.is_racing();
        let camera =
            if is_racing { ReplayCamera::whole(&self.tiling()) } else { self.replay_camera };
        TilingScene {
            progress: self.replay.progress(),
            focus: self.replay.focus(),
            dimmed: !is_racing,
            ..TilingScene::new(self.tiling(), camera.view(detail), colouring)
        }
    }

    /// Brings the Replay pane's camera up to date; see [`ReplayCamera::follow`].
    pub fn aim(&mut self, detail: u32, comfort: u32) {
        self.replay_camera.follow(&self.replay.tiling(), self.replay.focus(), detail, comfort);
    }

    /// Returns anything that the user should be told.
    pub fn update(&mut self, action: Action, random: &mut Random) -> Option<Phrase> {
        let tiling = self.tiling();
        let moved = |direction: Direction, distance| {
            direction.from(tiling.defect(), distance, tiling.side() - 1)
        };
        match action {
            Action::Move(direction) => self.move_defect(moved(direction, 1)),
            Action::Leap(direction) => {
                self.move_defect(moved(direction, (tiling.side() / 8).max(1)))
            }
            Action::Randomise => self.move_defect(random.other_defect(&tiling).defect()),
            Action::Grow => self.resize(tiling.k() + 1),
            Action::Shrink => self.resize(tiling.k().saturating_sub(1)),
            Action::ZoomIn => self.zoom_to(self.zoom() + 1),
            Action::ZoomOut => self.zoom_to(self.zoom().saturating_sub(1)),
            Action::Fit => self.zoom_to(0),
            Action::PlayPause if self.playback.is_playing() => self.playback.pause(),
            Action::PlayPause => self.play(),
            Action::Slower => self.playback.speed = self.playback.speed.slower(),
            Action::Faster => self.playback.speed = self.playback.speed.faster(),
            Action::ToggleCost => self.shows_cost = !self.shows_cost,
            Action::Close if self.shows_cost => self.shows_cost = false,
            Action::Close => self.close_inspector(),
            _ => return self.move_replay(action),
        }
        None
    }

    fn move_replay(&mut self, action: Action) -> Option<Phrase> {
        let replay = &mut self.replay;
        let (step, jump) = (replay.step(), replay.step_at(1, 20).max(1));
        let needs_depth =
            matches!(action, Action::NextLine | Action::PreviousLine | Action::StepOut);
        let notice = (needs_depth && replay.order() == Order::Level).then(|| {
            replay.set_order(Order::Depth);
            Phrase::BackInDepthOrder
        });
        match action {
            Action::Next => replay.seek(step + 1),
            Action::Previous => replay.seek(step.saturating_sub(1)),
            Action::First => replay.seek(0),
            Action::Last => replay.seek(u128::MAX),
            Action::SeekTenth(tenths) => replay.seek(replay.step_at(tenths.into(), 10)),
            Action::JumpAhead => replay.seek(step + jump),
            Action::JumpBack => replay.seek(step.saturating_sub(jump)),
            Action::NextLine => replay.next_line(),
            Action::PreviousLine => replay.previous_line(),
            Action::Skip => replay.skip(),
            Action::SkipBack => replay.skip_back(),
            Action::StepOut => replay.step_out(),
            Action::SwitchOrder => replay.set_order(if replay.order() == Order::Depth {
                Order::Level
            } else {
                Order::Depth
            }),
            _ => return None,
        }
        self.stop();
        notice
    }

    /// Plays from here, or at the end from the start.
    pub fn play(&mut self) {
        self.seek(if self.replay.is_at_end() { 0 } else { self.replay.step() });
        if !self.replay.is_at_end() {
            self.playback.play();
        }
    }

    /// Returns whether any step fell due.
    pub fn tick(&mut self, elapsed: Duration) -> bool {
        let steps = self.playback.advance(elapsed);
        if steps > 0 {
            self.replay.seek(self.replay.step().saturating_add(steps));
            if self.replay.is_at_end() {
                self.playback.pause();
            }
        }
        steps > 0
    }

    pub fn seek(&mut self, step: u128) {
        self.replay.seek(step);
        self.stop();
    }

    /// Whoever moves the replay by hand wants to look at where it lands.
    fn stop(&mut self) {
        self.playback.pause();
        self.before = None;
    }

    pub fn move_defect(&mut self, defect: Cell) {
        let old = self.tiling();
        if defect != old.defect() {
            self.before = Some(old);
            self.replay.set_tiling(Tiling::clamped(old.k(), defect));
            self.board_camera.follow(&self.replay.tiling());
        }
    }

    pub fn resize(&mut self, k: u32) {
        let tiling = self.tiling().resized(k);
        if tiling != self.tiling() {
            let replay = Replay::new(tiling, 1, self.replay.order());
            *self = Self {
                shows_cost: self.shows_cost,
                ..Self::new(replay, self.playback.speed, self.panes, self.zoom())
            };
        }
    }

    pub fn zoom_to(&mut self, zoom: u32) {
        self.board_camera = BoardCamera::new(&self.tiling(), zoom);
    }

    /// The inspector gives way where it would hide the change.
    pub fn cycle_panes(&mut self, body: Rect) {
        let before = self.areas(body);
        self.panes = match self.panes {
            Panes::Both => Panes::Replay,
            Panes::Replay => Panes::Board,
            Panes::Board => Panes::Both,
        };
        if self.panes == Panes::Board || self.areas(body) == before {
            self.close_inspector();
        }
    }

    fn close_inspector(&mut self) {
        self.shows_cost = false;
        self.replay.seek(self.replay.step());
    }

    /// Makes room for the Board pane, if `body` does not show it.
    pub fn reveal_board(&mut self, body: Rect) {
        for panes in [Panes::Both, Panes::Board] {
            if self.areas(body).board.is_none() {
                self.panes = panes;
                self.close_inspector();
            }
        }
    }
}
