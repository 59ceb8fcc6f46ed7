//! The explorer's options, and their conversion to a [`Setup`].

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::lesson_file::BUILT_IN;
use super::options::{BoardOptions, GRADUAL_HELP, ScreenOptions, read_speed};
use crate::board::chessboard::Growth;
use crate::board::tiling::Order;
use crate::replay::program::Slip;
use crate::replay::{Panes, Setup, SidePane, Speed};
use crate::text::{InputError, notation};
use crate::tui::app::{App, Explorer, Mode};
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
    #[arg(long, default_value = "depth", help_heading = "Replay")]
    order: Order,

    /// Run the program with one classic mistake, for K up to 5; it opens at its last step
    #[arg(long, value_name = "NAME", help_heading = "Replay")]
    pub slip: Option<Slip>,

    /// Start playing
    #[arg(long, help_heading = "Replay")]
    play: bool,

    /// How fast the replay plays
    #[arg(long, value_name = "STEPS_PER_SECOND", default_value = "2", value_parser = read_speed)]
    #[arg(allow_hyphen_values = true, help_heading = "Replay")]
    speed: Speed,

    /// Which boards to show
    #[arg(long, default_value = "both", help_heading = "Look")]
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
    // `--cost` is an alias because existing lesson files may contain it.
    #[arg(long, alias = "cost", overrides_with = "tree", help_heading = "Look")]
    pub tree: bool,

    /// Let --code choose the language, but start with the Code pane closed
    #[arg(long, conflicts_with = "line", help_heading = "Look")]
    hide_code: bool,

    #[command(flatten)]
    pub screen: ScreenOptions,
}

impl Explore {
    /// The app that these options describe. `suggested` is what was detected of the terminal, and
    /// supplies the settings that were not given.
    pub fn app(&self, suggested: Capabilities) -> Result<App> {
        let settings = self.screen.settings(self.board.base, suggested);
        Ok(App::new(settings, Mode::Explorer(Explorer::open(&self.setup()?)), BUILT_IN))
    }

    /// Whether `--step` or `--line` was given.
    pub fn has_position(&self) -> bool {
        self.step.is_some() || self.line.is_some()
    }

    /// Converts the options to a `Setup`. Fails if an option is not valid for the board.
    pub fn setup(&self) -> Result<Setup> {
        let board = self.board.chessboard()?;
        let read_cell = |text: &String| notation::read_cell(text, board.size(), self.board.base);
        let points: Result<_, _> = self.point.iter().map(read_cell).collect();
        let shows_code = self.screen.code.is_some() && !self.hide_code;
        let mut setup = Setup {
            board,
            growth: if self.gradual { Growth::Gradual } else { Growth::of(board.size()) },
            slip: self.slip,
            points: points.context("--point")?,
            step: if self.slip.is_some() && self.line.is_none() { Setup::LAST_STEP } else { 1 },
            line: self.line,
            order: self.order,
            is_playing: self.play,
            speed: self.speed,
            panes: self.panes,
            side_pane: if self.tree {
                Some(SidePane::Tree)
            } else {
                shows_code.then_some(SidePane::Code)
            },
            zoom: self.zoom,
            pan: self.pan.as_ref().map(read_cell).transpose().context("--pan")?,
        };
        if self.order != Order::Depth {
            let reason = "needs --order depth, the order in which the code runs";
            ensure!(self.slip.is_none(), "--slip {reason}");
            ensure!(self.line.is_none(), "--line {reason}");
        }

        // The remaining limits depend on the replay, so they are checked on a trial explorer.
        let mut trial = Explorer::open(&setup);
        if self.slip.is_some() {
            trial.ensure_board_suits_slips().context("--slip")?;
        }
        let max = trial.max_zoom();
        if self.zoom > max {
            bail!("--zoom: {}", InputError::BadZoom { text: self.zoom.to_string(), max });
        }
        if let Some(text) = &self.step {
            setup.step = notation::read_step(text, trial.replay.last_step()).context("--step")?;
        }
        if let Some(line) = self.line {
            let replay = &mut trial.replay;
            ensure!(
                replay.has_lines(),
                "--line needs a board of side 2^k, because other boards have no code to show"
            );
            replay.seek(setup.step);
            let last = replay.last_line_number();
            ensure!(line <= last, "--line must be from 0 to {last} at step {}", replay.step());
        }
        Ok(setup)
    }
}
