//! `tromino`: the explorer.

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;

use super::full_screen::FullScreen;
use super::lesson_file::BUILT_IN;
use super::names::Named;
use super::options::{BoardOptions, GRADUAL_HELP, ScreenOptions, read_speed, read_step};
use crate::board::chessboard::Growth;
use crate::board::tiling::Order;
use crate::replay::program::Slip;
use crate::text::InputError;
use crate::text::notation;
use crate::tui::app::{App, Explorer, Mode, Speed};
use crate::tui::layout::{Panes, SidePane};
use crate::tui::terminal::Capabilities;

#[derive(Args, Debug)]
pub struct Explore {
    #[command(flatten)]
    pub board: BoardOptions,

    #[arg(long, help = GRADUAL_HELP, help_heading = "Board")]
    gradual: bool,

    /// Mark this cell; may be given again for more
    #[arg(long, value_name = "ROW,COL", allow_hyphen_values = true, help_heading = "Board")]
    point: Vec<String>,

    /// Start at this step; 0 is the bare board [default: 1]
    #[arg(long, value_name = "N", allow_hyphen_values = true, help_heading = "Replay")]
    step: Option<String>,

    /// Start stepping by line, this many lines of the code after the step
    #[arg(long, value_name = "N", conflicts_with = "play", help_heading = "Replay")]
    pub line: Option<usize>,

    /// Replay in the order of the calls, or level by level
    #[arg(long, default_value = "depth", value_parser = Order::parser(), help_heading = "Replay")]
    order: Order,

    /// Run the program with one classic mistake, for K up to 5; it opens at its last step
    #[arg(long, value_name = "NAME", value_parser = Slip::parser(), help_heading = "Replay")]
    pub slip: Option<Slip>,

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
    pub zoom: u32,

    /// Start the zoomed view at this cell, or the nearest that keeps the defect in it
    #[arg(
        long,
        value_name = "ROW,COL",
        requires = "zoom",
        allow_hyphen_values = true,
        help_heading = "Look"
    )]
    pan: Option<String>,

    /// Start with the recursion tree and its cost open
    #[arg(long, visible_alias = "cost", overrides_with = "tree", help_heading = "Look")]
    pub tree: bool,

    /// Let --code choose the language, but start with the Code pane closed
    #[arg(long, conflicts_with = "line", help_heading = "Look")]
    hide_code: bool,

    #[command(flatten)]
    pub screen: ScreenOptions,
}

impl Explore {
    /// Whether the options say where in the replay to be.
    pub fn names_a_place(&self) -> bool {
        self.step.is_some() || self.line.is_some()
    }

    pub fn explorer(&self) -> Result<Explorer> {
        let mut explorer = Explorer::new(self.board.chessboard()?);
        if self.gradual {
            explorer.growth = Growth::Gradual;
        }
        explorer.replay.set_order(self.order);
        if self.slip.is_some() {
            ensure!(
                self.order == Order::Depth,
                "--slip needs --order depth, the order in which the code runs"
            );
            explorer.set_slip(self.slip).context("--slip")?;
        }
        if let Some(step) = read_step(self.step.as_deref(), explorer.replay.last_step())? {
            explorer.seek(step);
        } else if self.line.is_some() {
            explorer.seek(1);
        }
        if let Some(line) = self.line {
            ensure!(
                explorer.replay.has_lines(),
                "--line needs a board of side 2^k, which has a listing"
            );
            ensure!(
                self.order == Order::Depth,
                "--line needs --order depth, the order in which the code runs"
            );
            let step = explorer.replay.step();
            explorer.replay.seek_line(line).map_err(|refusal| {
                anyhow!("--line must be from 0 to {} at step {step}", refusal.last_line)
            })?;
            explorer.stop_here();
        }
        let max = explorer.max_zoom();
        ensure!(
            self.zoom <= max,
            "--zoom: {}",
            InputError::BadZoom { text: self.zoom.to_string(), max }
        );
        explorer.zoom_to(self.zoom);
        if let Some(text) = &self.pan {
            explorer.pan_to(
                notation::read_cell(text, explorer.board().size(), self.board.base)
                    .context("--pan")?,
            );
        }
        for text in &self.point {
            let cell = notation::read_cell(text, explorer.board().size(), self.board.base);
            explorer.points.push(cell.context("--point")?);
        }
        explorer.panes = self.panes;
        if self.screen.code.is_some() && !self.hide_code {
            explorer.side_pane = Some(SidePane::Code);
        }
        if self.tree {
            explorer.side_pane = Some(SidePane::Tree);
        }
        explorer.playback.speed = self.speed;
        if self.play {
            explorer.play();
        }
        Ok(explorer)
    }
}

impl FullScreen for Explore {
    fn app(&self, suggested: Capabilities) -> Result<App> {
        let settings = self.screen.settings(self.board.base, suggested);
        Ok(App::new(settings, Mode::Explorer(self.explorer()?), BUILT_IN))
    }

    fn screen_options(&self) -> &ScreenOptions {
        &self.screen
    }
}
