//! `tromino export`: pictures and recordings.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use ratatui::layout::Size;

use super::names::Named;
use super::options::{BoardOptions, LookOptions, read_speed, read_step};
use super::progress::ProgressMeter;
use crate::app::{App, Colours, Explorer, Mode, Replay, Settings, Speed};
use crate::export::{self, Destination, Fonts, Schedule, Sheet, Style};
use crate::layout::{LEAST, Panes};
use crate::notation;
use crate::terminal::Capabilities;
use crate::text::{Language, Phrase};
use crate::tiling::Order;

const LEAST_WIDTH: usize = 320;
const LARGEST_TERMINAL: Size = Size::new(300, 100);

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
    #[arg(long, default_value = "color", value_parser = Style::parser())]
    style: Style,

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

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Svg,
    Png,
    Gif,
    Cast,
}

impl Export {
    pub fn run(&self) -> Result<()> {
        let (kind, tiling) = (self.kind()?, self.board.tiling()?);
        let is_recording = matches!(kind, Kind::Gif | Kind::Cast);
        let step = read_step(self.step.as_deref(), &tiling)?;
        let last = self
            .to
            .as_ref()
            .map(|text| notation::read_step(text, &tiling))
            .transpose()
            .context("--to")?;
        ensure!(is_recording || last.is_none(), "--to is for recordings: .gif and .cast");
        ensure!(
            kind != Kind::Cast || self.width.is_none(),
            "--width is for pictures; a cast takes --terminal"
        );
        ensure!(
            self.style != Style::Worksheet || (!is_recording && step.is_none()),
            "a worksheet is a bare board: use .svg or .png, with no --step"
        );
        let replay = Replay::new(tiling, step.unwrap_or(0), self.order);
        let schedule =
            || Schedule::new(replay.step(), last.unwrap_or(tiling.tromino_count()), self.speed);
        let still = |sheet: Sheet| {
            if step.is_some() { sheet.step(&replay, false) } else { sheet.board(tiling) }
        };

        let context = || format!("cannot write {}", self.output.display());
        let destination = Destination::new(&self.output).with_context(context)?;
        let mut progress = ProgressMeter::new(true);
        let progress = &mut |share| progress.report(share);
        let bytes = match kind {
            Kind::Svg => export::svg(&still(self.sheet(1200, 4096)?)),
            Kind::Png => {
                let (sheet, fonts) = self.lettered(self.sheet(1200, 4096)?)?;
                export::png(&still(sheet), &fonts)?
            }
            Kind::Gif => {
                let (schedule, (sheet, fonts)) =
                    (schedule()?, self.lettered(self.sheet(720, 1600)?)?);
                export::gif(&sheet, &fonts, replay, &schedule, progress)?
            }
            Kind::Cast => {
                let app = App::new(
                    self.settings(),
                    Explorer::new(replay, self.speed, self.panes, 0),
                    Mode::Explorer,
                );
                export::cast(app, self.terminal, &schedule()?, progress)
            }
        };
        destination.save(&bytes).with_context(context)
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
        let colours = if self.style == Style::Colour { Colours::Xterm256 } else { Colours::None };
        self.look.settings(
            self.board.base,
            Capabilities { colours, ascii: false, language: Capabilities::detect().language },
        )
    }

    fn sheet(&self, usual_width: usize, most_width: usize) -> Result<Sheet> {
        let (width, settings) = (self.width.unwrap_or(usual_width), self.settings());
        ensure!(
            (LEAST_WIDTH..=most_width).contains(&width),
            "--width must be from {LEAST_WIDTH} to {most_width} for this format, not {width}"
        );
        let style = if self.style == Style::Colour && settings.colours == Colours::None {
            Style::BlackAndWhite
        } else {
            self.style
        };
        let sheet = Sheet { width, style, settings };
        ensure!(
            style != Style::Worksheet || sheet.shows_cells(self.board.tiling()?),
            "this board's cells are too small to fill in; give a smaller -k or a larger --width"
        );
        Ok(sheet)
    }

    /// With fonts for its caption. A language that only the locale asked for gives way to English.
    fn lettered(&self, mut sheet: Sheet) -> Result<(Sheet, Fonts)> {
        if let Some(fonts) = Fonts::covering(&sheet.settings.language.say(&Phrase::BareBoard)) {
            return Ok((sheet, fonts));
        }
        ensure!(
            self.look.lang.is_none(),
            "no installed font has Chinese characters; install one, or export .svg, or give --lang en"
        );
        super::tell(
            "warning: no installed font has Chinese characters, so the caption is in English",
        );
        sheet.settings.language = Language::English;
        Ok((sheet, Fonts::built_in()))
    }
}

fn read_terminal(text: &str) -> Result<Size, String> {
    let size = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some(Size::new(width.parse().ok()?, height.parse().ok()?)));
    let is_allowed = |size: &Size| {
        (LEAST.width..=LARGEST_TERMINAL.width).contains(&size.width)
            && (LEAST.height..=LARGEST_TERMINAL.height).contains(&size.height)
    };
    size.filter(is_allowed)
        .ok_or_else(|| format!("the terminal must be from {LEAST} to {LARGEST_TERMINAL}"))
}
