//! A lesson's scene, which is a line of the explorer's own options with two more.

use std::ffi::OsString;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser};

use crate::cli::arguments::join_split_cells;
use crate::cli::explore::Explore;
use crate::cli::options::spell_range;
use crate::text::notation::{narrow, quoted};
use crate::tui::app::course::LessonScene;
use crate::tui::app::{Explorer, Figure, Illustration, Setup};

const FIGURES: &str = "finished, four-ls, rings:N, split, one-hole, apart, apart:N, large-ls:N, tree, tree:N, main-lines and late-mark";

#[derive(Parser)]
#[command(name = "tromino", no_binary_name = true, disable_help_flag = true)]
struct SceneOptions {
    #[command(flatten)]
    explore: Explore,

    #[arg(long, value_name = "NAME", value_parser = read_figure)]
    figure: Option<Figure>,

    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..=1000))]
    clicks: u16,
}

/// A scene, and how many clicks it takes.
pub struct SceneWithClicks {
    pub scene: LessonScene,
    pub clicks: usize,
}

pub fn read(text: &str) -> Result<SceneWithClicks> {
    let text: String = text.chars().map(narrow).collect();
    let mut words = shlex::split(&text).context("a quote is not closed")?;
    // The line that `q` prints may have been pasted whole, even with a shell's prompt.
    for start in ["$", "tromino"] {
        if words.first().is_some_and(|word| word == start) {
            words.remove(0);
        }
    }
    if let Some(command @ ("lesson" | "quiz" | "puzzle")) = words.first().map(String::as_str) {
        bail!("a scene shows the explorer, and not the {command}");
    }
    let words = join_split_cells(words.into_iter().map(OsString::from));
    let matches = SceneOptions::command().try_get_matches_from(words).map_err(in_one_line)?;
    let SceneOptions { explore, figure, clicks } = SceneOptions::from_arg_matches(&matches)?;
    let is_given = |option| matches.value_source(option) == Some(ValueSource::CommandLine);
    let explorer = explore.explorer()?;
    if let Some(figure) = figure {
        ensure_figure_suits(figure, &explorer)?;
    }
    let scene = LessonScene {
        setup: Setup::of(&explorer),
        figure,
        has_own_defect: is_given("defect"),
        colouring: is_given("palette").then_some(explore.screen.look.palette),
        listing: explore.screen.code,
        base: is_given("base").then_some(explore.board.base),
    };
    ensure_every_click_moves(&scene, clicks.into())?;
    Ok(SceneWithClicks { scene, clicks: clicks.into() })
}

/// In front of a class, a click that changes nothing looks like a broken clicker.
fn ensure_every_click_moves(scene: &LessonScene, clicks: usize) -> Result<()> {
    let place = |advance| scene.open(scene.setup.board, advance).replay.progress();
    // A scene that has stopped stays stopped, so a binary search finds its end without playing it all.
    let advances: Vec<usize> = (1..clicks).collect();
    let useful = 1 + advances.partition_point(|&advance| place(advance) != place(advance - 1));
    ensure!(useful == clicks, "this scene shows nothing new after --clicks {useful}");
    Ok(())
}

/// clap's message, without its advice on how to call a program.
fn in_one_line(error: clap::Error) -> anyhow::Error {
    let text = error.to_string();
    let useful = text
        .lines()
        .map(str::trim)
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    anyhow!(
        "{}",
        useful
            .filter(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
            .replace(" tip:", ";")
            .trim_start_matches("error: ")
    )
}

/// Says why not, if `figure` cannot be drawn for the board of `explorer`.
pub fn ensure_figure_suits(figure: Figure, explorer: &Explorer) -> Result<()> {
    if let Some(sizes) = figure.sizes() {
        ensure!(
            explorer.board().size().k().is_some_and(|k| sizes.contains(&k)),
            "this --figure needs -k {}",
            spell_range(&sizes)
        );
    }
    Ok(())
}

/// Reads the value of `--figure`. These names are released.
pub fn read_figure(text: &str) -> Result<Figure, String> {
    let (name, number) =
        text.split_once(':').map_or((text, None), |(name, number)| (name, Some(number)));
    let number_in = |min: u32, max: u32| {
        let number = number
            .and_then(|number| number.parse().ok())
            .filter(|number| (min..=max).contains(number));
        number.ok_or_else(|| format!("this figure is written {name}:N, with N from {min} to {max}"))
    };
    Ok(match (name, number) {
        ("finished", None) => Figure::Finished,
        ("main-lines", None) => Figure::MainLines,
        ("late-mark", None) => Figure::LateMark,
        ("tree", None) => Figure::Tree { depths: None },
        ("tree", _) => Figure::Tree { depths: Some(number_in(1, 64)?) },
        ("four-ls", None) => Figure::Drawn(Illustration::FourLs),
        ("split", None) => Figure::Drawn(Illustration::Split),
        ("one-hole", None) => Figure::Drawn(Illustration::DefectQuadrant),
        ("apart", None) => Figure::Drawn(Illustration::Apart { covered: 0 }),
        ("apart", _) => Figure::Drawn(Illustration::Apart { covered: number_in(0, 4)? as usize }),
        ("rings", _) => Figure::Drawn(Illustration::Rings { count: number_in(0, 4)? }),
        ("large-ls", _) => Figure::Drawn(Illustration::LargeLs { block_level: number_in(1, 3)? }),
        _ => return Err(format!("there is no figure '{}'; there are {FIGURES}", quoted(text))),
    })
}
