//! The groups of options that several commands share. Input is validated here, once.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::ops::RangeInclusive;

use anyhow::{Context, Result, anyhow};
use clap::{Arg, Args};

use super::names::ColourChoice;
use crate::board::chessboard::Chessboard;
use crate::board::rectangle::Obstacle;
use crate::board::tiling::{BoardSize, MAX_K};
use crate::replay::Speed;
use crate::replay::program::Listing;
use crate::scene::{Colouring, Theme};
use crate::text::notation::{self, Base, Notation};
use crate::text::{InputError, Language, Phrase};
use crate::tui::app::{InputDevice, MAX_SPOKEN_SEED, MotionChoice, Settings};
use crate::tui::terminal::{Capabilities, Pace, TerminalOptions};

/// The help of `--gradual`, which the explorer and the puzzle both have.
pub const GRADUAL_HELP: &str =
    "Make + and - go to the next size, and not double or halve a side of 2^K";

const DEFAULT_K: u32 = 3;
const DEFAULT_SIZE: BoardSize = BoardSize::of_k(DEFAULT_K);

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Board")]
pub struct BoardOptions {
    /// The side is 2^K, where K is from 0 to 63 [default: 3]
    #[arg(short, value_name = "K", value_parser = notation::read_k, allow_hyphen_values = true)]
    k: Option<u32>,

    /// The side in cells: up to 256, or any power of two
    #[arg(long, value_name = "N", value_parser = notation::read_side, conflicts_with = "k", allow_hyphen_values = true)]
    side: Option<BoardSize>,

    /// Any rectangle, up to 256 cells each way
    #[arg(long, value_name = "ROWSxCOLS", value_parser = notation::read_size, conflicts_with_all = ["k", "side"], allow_hyphen_values = true)]
    size: Option<BoardSize>,

    /// The missing cell [default: a third down, two thirds across]
    #[arg(long, value_name = "ROW,COL", allow_hyphen_values = true)]
    pub defect: Option<String>,

    /// Count rows and columns from 0 or from 1
    #[arg(long, default_value = "0")]
    pub base: Base,
}

impl BoardOptions {
    /// The size, if one was given.
    pub fn size(&self) -> Option<BoardSize> {
        self.k.map(BoardSize::of_k).or(self.side).or(self.size)
    }

    /// The board that the options describe, with defaults for what they leave out.
    pub fn chessboard(&self) -> Result<Chessboard> {
        let size = self.size().unwrap_or(DEFAULT_SIZE);
        let Some(text) = &self.defect else { return Ok(Chessboard::with_usual_defect(size)) };
        let defect = notation::read_cell(text, size, self.base).context("--defect")?;
        Ok(Chessboard::new(size, defect))
    }

    /// Builds the error that says that `board` has no tiling, with `obstacle` as the proof.
    pub fn refusal(&self, board: Chessboard, obstacle: Obstacle) -> anyhow::Error {
        let notation = Notation::full(self.base);
        let size = Notation::dimensions(board.size());
        let defect = if obstacle.is_due_to_size() {
            "wherever its defect is".to_owned()
        } else {
            format!("with its defect at {}", notation.cell(board.defect()))
        };
        let proof = Phrase::proof(board, obstacle, notation);
        anyhow!("the {size} board has no tiling, {defect}. {proof}")
    }
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Look")]
pub struct LookOptions {
    /// How the trominoes are coloured
    #[arg(long, default_value = "level")]
    pub palette: Colouring,

    /// Light on dark, or dark on white; light paints the whole screen [default: dark]
    #[arg(long)]
    pub theme: Option<Theme>,

    /// How many colours to use; auto heeds NO_COLOR, COLORTERM and TERM
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub color: ColourChoice,

    /// Draw with ASCII characters only
    #[arg(long)]
    pub ascii: bool,

    /// The language [default: from the locale]
    #[arg(long, ignore_case = true)]
    pub lang: Option<Language>,
}

impl LookOptions {
    /// Returns the settings for these options. Defaults come from the terminal, in `suggested`.
    pub fn settings(&self, base: Base, suggested: Capabilities) -> Settings {
        Settings {
            base,
            language: self.lang.unwrap_or(suggested.language),
            colouring: self.palette,
            theme: self.theme.unwrap_or_default(),
            colours: self.color.0.unwrap_or(suggested.colours),
            ascii: self.ascii || suggested.ascii,
            ..Settings::default()
        }
    }
}

#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Terminal")]
pub struct LinkOptions {
    /// Skip frames when the connection is slow; auto does so over SSH
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub pace: Pace,
}

/// The options that `check` and `judge` share for showing a result.
#[derive(Args, Clone, Debug)]
pub struct ReportOptions {
    /// Show the result on the full screen: the board with its faults, or the program's trace
    #[arg(long)]
    pub view: bool,

    #[command(flatten)]
    pub look: LookOptions,

    #[command(flatten)]
    pub link: LinkOptions,
}

impl ReportOptions {
    /// Returns the report's language. The locale is used only if the output is a terminal, since a
    /// script may be parsing piped output.
    pub fn language(&self) -> Language {
        let of_locale = || io::stdout().is_terminal().then(|| Capabilities::detect().language);
        self.look.lang.or_else(of_locale).unwrap_or_default()
    }
}

/// The options that all full-screen commands share.
#[derive(Args, Clone, Debug, Default)]
pub struct ScreenOptions {
    #[command(flatten)]
    pub look: LookOptions,

    /// Show the code, in this language [default: c]
    #[arg(long, value_name = "LANGUAGE", ignore_case = true)]
    pub code: Option<Listing>,

    /// Animate the sub-board's frame between steps; auto does so except at high speeds and on slow links
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    pub motion: MotionChoice,

    /// Show each key as it is pressed, for an audience
    #[arg(long)]
    pub show_keys: bool,

    /// Click or drag to place the defect; click the timeline to seek
    #[arg(long)]
    pub mouse: bool,

    /// Fix everything random: defects and quiz questions
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    #[command(flatten)]
    pub link: LinkOptions,

    /// Step with a clicker: arrows go forward and back, and its other buttons do nothing
    #[arg(long)]
    pub clicker: bool,
}

impl ScreenOptions {
    /// How the terminal is to be set up.
    pub fn terminal(&self) -> TerminalOptions {
        TerminalOptions::new(self.mouse, self.link.pace)
    }

    /// Like [`LookOptions::settings`], with the other options too. The seed is random by default.
    pub fn settings(&self, base: Base, suggested: Capabilities) -> Settings {
        let seed =
            self.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % (MAX_SPOKEN_SEED + 1));
        let device = if self.clicker { InputDevice::Clicker } else { InputDevice::Keyboard };
        Settings {
            device,
            listing: self.code.unwrap_or_default(),
            show_keys: self.show_keys,
            motion: self.motion,
            seed,
            ..self.look.settings(base, suggested)
        }
    }
}

/// Narrows `-k` to `sizes`, in its help and in its errors, for a command that takes only those.
pub fn limit_k(argument: Arg, sizes: RangeInclusive<u32>) -> Arg {
    let allowed = describe_range(&sizes);
    let default = if sizes.start() < sizes.end() {
        format!(" [default: {DEFAULT_K}]")
    } else {
        String::new()
    };
    argument.help(format!("The side is 2^K, where K is {allowed}{default}")).value_parser(
        move |text: &str| {
            let k = notation::read_k(text).ok().filter(|k| sizes.contains(k));
            k.ok_or_else(|| format!("k must be {allowed} for this command"))
        },
    )
}

/// Describes a range for a message: "from 2 to 4", or "3" if it has one value.
pub fn describe_range(sizes: &RangeInclusive<u32>) -> String {
    match (sizes.start(), sizes.end()) {
        (min, max) if min == max => min.to_string(),
        (min, max) => format!("from {min} to {max}"),
    }
}

/// Parses the side of a board to be checked, which may be a size that the explorer cannot show.
pub fn read_any_side(text: &str) -> Result<BoardSize, String> {
    let side = notation::number_up_to(text, 1 << MAX_K).filter(|&side| side > 0);
    side.map(|side| BoardSize::square(side as u64))
        .ok_or_else(|| format!("the side must be from 1 to 2^{MAX_K}"))
}

/// Like [`read_any_side`], for a size such as `5x8`.
pub fn read_any_size(text: &str) -> Result<BoardSize, InputError> {
    let size = notation::dimensions(text).filter(|size| size.shorter_side() > 0);
    size.ok_or_else(|| InputError::NotASize { text: notation::quoted(text) })
}

/// Reads `--speed`, which may be typed in full-width digits.
pub fn read_speed(text: &str) -> Result<Speed, String> {
    let text: String = text.chars().map(notation::narrow).collect();
    let [min, max] = [Speed::MIN, Speed::MAX].map(Speed::per_second);
    let speed = text.trim().parse().ok().and_then(Speed::new);
    speed.ok_or_else(|| format!("the speed must be from {min} to {max} steps a second"))
}
