//! `tromino export`: pictures and recordings.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use ratatui::layout::Size;

use super::names::Named;
use super::options::{BoardOptions, LookOptions, read_speed, read_step};
use super::progress::ProgressMeter;
use crate::app::{App, Colours, Explorer, Mode, Settings, Speed};
use crate::export::{self, Destination, Fonts, Schedule, Sheet, SheetStyle};
use crate::layout::{MIN_SCREEN, Panes};
use crate::notation;
use crate::run::Emphasis;
use crate::terminal::Capabilities;
use crate::text::{Language, Phrase};
use crate::tiling::Order;

const MIN_WIDTH: usize = 320;
const PICTURE_WIDTHS: Widths = Widths { default: 1200, max: 4096 };
const GIF_WIDTHS: Widths = Widths { default: 720, max: 1600 };
const MAX_TERMINAL: Size = Size::new(300, 100);

const EXAMPLES: &str = "\
Examples:
  tromino export -k 4 -o board.svg
  tromino export --step 12 -o step.png
  tromino export --style worksheet -o sheet.svg
  tromino export -k 4 --speed 10 -o replay.gif
  tromino export -o replay.cast";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct Export {
    /// The file to write; .svg, .png, .gif or .cast picks the format
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// The step to show, or to start a recording at [default: the finished board, or 0]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    step: Option<String>,

    /// The step to end a recording at [default: the last]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    to: Option<String>,

    /// Count steps in the order of the calls, or level by level
    #[arg(long, default_value = "depth", value_parser = Order::parser())]
    order: Order,

    /// How fast a recording plays; it may have up to 2,000 frames
    #[arg(long, value_name = "STEPS_PER_SECOND", default_value = "2", value_parser = read_speed, allow_hyphen_values = true)]
    speed: Speed,

    /// In colour, in black and white, or bare for pupils to fill in
    #[arg(long, default_value = "color", value_parser = SheetStyle::parser())]
    style: SheetStyle,

    /// A picture's width, from 320 to 4096, or to 1600 for a GIF [default: 1200; GIF: 720]
    #[arg(long, value_name = "PIXELS")]
    width: Option<usize>,

    /// A cast's terminal, from 40x16 to 300x100
    #[arg(long, value_name = "COLSxROWS", default_value = "80x24", value_parser = read_terminal)]
    terminal: Size,

    /// Which boards a cast shows
    #[arg(long, default_value = "both", value_parser = Panes::parser())]
    panes: Panes,

    #[command(flatten)]
    board: BoardOptions,

    #[command(flatten)]
    look: LookOptions,
}

/// The widths of a format, in pixels.
struct Widths {
    default: usize,
    max: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Svg,
    Png,
    Gif,
    Cast,
}

impl Export {
    pub fn run(&self) -> Result<()> {
        let kind = self.kind()?;
        let explorer = self.explorer()?;
        let last_step = match &self.to {
            Some(text) => {
                notation::read_step(text, explorer.replay.board().trominoes).context("--to")?
            }
            None => explorer.replay.board().trominoes,
        };
        self.ensure_options_suit(kind)?;
        let context = || format!("cannot write {}", self.output.display());
        let destination = Destination::new(&self.output).with_context(context)?;
        let bytes = self.make(kind, explorer, last_step)?;
        destination.save(&bytes).with_context(context)
    }

    /// The explorer at the step that is shown, or at which a recording starts.
    fn explorer(&self) -> Result<Explorer> {
        let board = self.board.chessboard()?;
        if let Some(obstacle) = board.obstacle() {
            return Err(self.board.refusal(board, obstacle));
        }
        let mut explorer = Explorer::new(board);
        explorer.replay.set_order(self.order);
        explorer.seek(read_step(self.step.as_deref(), board.tromino_count())?.unwrap_or(0));
        explorer.playback.speed = self.speed;
        explorer.panes = self.panes;
        Ok(explorer)
    }

    fn ensure_options_suit(&self, kind: Kind) -> Result<()> {
        let is_recording = matches!(kind, Kind::Gif | Kind::Cast);
        ensure!(is_recording || self.to.is_none(), "--to is for recordings: .gif and .cast");
        ensure!(
            kind != Kind::Cast || self.width.is_none(),
            "--width is for pictures; a cast takes --terminal"
        );
        ensure!(
            self.style != SheetStyle::Worksheet || (!is_recording && self.step.is_none()),
            "a worksheet is a bare board: use .svg or .png, with no --step"
        );
        Ok(())
    }

    fn make(&self, kind: Kind, explorer: Explorer, last_step: u128) -> Result<Vec<u8>> {
        let replay = &explorer.replay;
        let schedule = || Schedule::new(replay.step(), last_step, self.speed);
        let still = |sheet: Sheet| match self.step {
            Some(_) => sheet.step(replay, Emphasis::Full),
            None => sheet.board(replay.run()),
        };
        let mut meter = ProgressMeter::new(true);
        let report = &mut |share| meter.report(share);
        match kind {
            Kind::Svg => Ok(export::svg(&still(self.sheet(PICTURE_WIDTHS)?))),
            Kind::Png => {
                let mut sheet = self.sheet(PICTURE_WIDTHS)?;
                let fonts = self.fonts_for(&mut sheet)?;
                export::png(&still(sheet), &fonts)
            }
            Kind::Gif => {
                let schedule = schedule()?;
                let mut sheet = self.sheet(GIF_WIDTHS)?;
                let fonts = self.fonts_for(&mut sheet)?;
                export::gif(&sheet, &fonts, replay.clone(), &schedule, report)
            }
            Kind::Cast => {
                let schedule = schedule()?;
                let app = App::new(self.settings(), Mode::Explorer(explorer));
                Ok(export::cast(app, self.terminal, &schedule, report))
            }
        }
    }

    fn kind(&self) -> Result<Kind> {
        Ok(match self.output.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Kind::Svg,
            Some("png") => Kind::Png,
            Some("gif") => Kind::Gif,
            Some("cast") => Kind::Cast,
            _ => bail!("{} must end in .svg, .png, .gif or .cast", self.output.display()),
        })
    }

    /// A file is not shown on this terminal, so of the environment only the language counts.
    fn settings(&self) -> Settings {
        let colours =
            if self.style == SheetStyle::Colour { Colours::Xterm256 } else { Colours::None };
        self.look.settings(
            self.board.base,
            Capabilities { colours, ascii: false, language: Capabilities::detect().language },
        )
    }

    fn sheet(&self, widths: Widths) -> Result<Sheet> {
        let Widths { default, max } = widths;
        let width = self.width.unwrap_or(default);
        let settings = self.settings();
        ensure!(
            (MIN_WIDTH..=max).contains(&width),
            "--width must be from {MIN_WIDTH} to {max} for this format, not {width}"
        );
        let style = if self.style == SheetStyle::Colour && settings.colours == Colours::None {
            SheetStyle::BlackAndWhite
        } else {
            self.style
        };
        let sheet = Sheet { width, style, settings };
        ensure!(
            style != SheetStyle::Worksheet
                || !sheet.view(self.board.chessboard()?.size()).is_overview(),
            "this board's cells are too small to fill in; give a smaller -k or a larger --width"
        );
        Ok(sheet)
    }

    /// Finds fonts for the caption. A language that only the locale asked for gives way to English.
    fn fonts_for(&self, sheet: &mut Sheet) -> Result<Fonts> {
        if let Some(fonts) = Fonts::covering(&sheet.settings.language.say(&Phrase::BareBoard)) {
            return Ok(fonts);
        }
        ensure!(
            self.look.lang.is_none(),
            "no installed font has Chinese characters; install one, or export .svg, or give --lang en"
        );
        super::tell(
            "warning: no installed font has Chinese characters, so the caption is in English",
        );
        sheet.settings.language = Language::English;
        Ok(Fonts::built_in())
    }
}

fn read_terminal(text: &str) -> Result<Size, String> {
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(Size::new(width.parse().ok()?, height.parse().ok()?)));
    let is_allowed = |size: &Size| {
        (MIN_SCREEN.width..=MAX_TERMINAL.width).contains(&size.width)
            && (MIN_SCREEN.height..=MAX_TERMINAL.height).contains(&size.height)
    };
    size.filter(is_allowed)
        .ok_or_else(|| format!("the terminal must be from {MIN_SCREEN} to {MAX_TERMINAL}"))
}
