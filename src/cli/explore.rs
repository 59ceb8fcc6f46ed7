//! `tromino`: the explorer.

use anyhow::{Result, anyhow, ensure};
use clap::Args;

use super::names::Named;
use super::options::{BoardOptions, ScreenOptions, read_speed, read_step};
use super::reopen;
use crate::app::{App, BoardCamera, Explorer, Mode, Replay, Speed};
use crate::layout::Panes;
use crate::terminal::{self, Capabilities};
use crate::text::Phrase;
use crate::tiling::Order;

#[derive(Args, Debug)]
pub struct Explore {
    #[command(flatten)]
    board: BoardOptions,

    /// Start at this step; 0 is the bare board [default: 1]
    #[arg(long, value_name = "N", allow_hyphen_values = true, help_heading = "Replay")]
    step: Option<String>,

    /// Start stepping by line, this many lines of the code after the step
    #[arg(long, value_name = "N", conflicts_with = "play", help_heading = "Replay")]
    line: Option<usize>,

    /// Replay in the order of the calls, or level by level
    #[arg(long, default_value = "depth", value_parser = Order::parser(), help_heading = "Replay")]
    order: Order,

    /// Start playing
    #[arg(long, help_heading = "Replay")]
    play: bool,

    /// How fast the replay plays
    #[arg(long, value_name = "STEPS_PER_SECOND", default_value = "2", value_parser = read_speed)]
    #[arg(allow_hyphen_values = true, help_heading = "Replay")]
    speed: Speed,

    /// Which boards to show
    #[arg(long, default_value = "both", value_parser = Panes::parser(), help_heading = "Look")]
    panes: Panes,

    /// Start with the Board pane zoomed in this many times
    #[arg(long, value_name = "N", default_value = "0", help_heading = "Look")]
    zoom: u32,

    /// Start with the Cost pane open
    #[arg(long, help_heading = "Look")]
    cost: bool,

    #[command(flatten)]
    screen: ScreenOptions,
}

impl Explore {
    pub fn app(&self, suggested: Capabilities) -> Result<App> {
        let tiling = self.board.tiling()?;
        let mut replay =
            Replay::new(tiling, read_step(self.step.as_deref(), &tiling)?.unwrap_or(1), self.order);
        if let Some(line) = self.line {
            ensure!(
                self.order == Order::Depth,
                "--line needs --order depth, the order in which the code runs"
            );
            replay = replay.lines_on(line).map_err(|most| {
                anyhow!("--line must be from 0 to {most} at step {}", replay.step())
            })?;
        }
        let most_zoom = BoardCamera::most_zoom(&tiling);
        ensure!(
            self.zoom <= most_zoom,
            "--zoom: {}",
            Phrase::BadZoom { text: self.zoom.to_string(), max: most_zoom }
        );
        let mut explorer = Explorer::new(replay, self.speed, self.panes, self.zoom);
        explorer.shows_cost = self.cost;
        if self.play {
            explorer.play();
        }
        Ok(App::new(self.screen.settings(self.board.base, suggested), explorer, Mode::Explorer))
    }

    pub fn run(&self) -> Result<()> {
        show(self.app(Capabilities::detect())?, &self.screen)
    }
}

/// Runs `app` on the terminal, and then leaves there the command that reopens its view.
pub fn show(mut app: App, screen: &ScreenOptions) -> Result<()> {
    terminal::ensure_usable(false)?;
    terminal::run(&mut app, screen.mouse)?;
    super::write_out(&(reopen::command(&app, screen, Capabilities::detect()) + "\n"))
}
