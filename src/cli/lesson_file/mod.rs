//! Loads lesson files, reloads them when they are saved, and parses their scenes.
//!
//! A scene is written as the explorer's options, plus `--figure` and `--clicks`. Reading a lesson
//! runs no program and opens no other file. `docs/lessons.md` has the format.

#[cfg(test)]
pub mod tests;

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, LazyLock};
use std::thread;

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::parser::ValueSource;
use clap::{CommandFactory, FromArgMatches, Parser};
use itertools::Itertools;

use super::arguments::join_split_cells;
use super::explore::Explore;
use super::options::describe_range;
use super::streams::tell;
use crate::board::chessboard::Chessboard;
use crate::lesson::markdown::{self, SceneWithClicks};
use crate::lesson::{Course, Figure, Illustration, LessonScene, LessonSource};
use crate::replay::Setup;
use crate::text;
use crate::text::Language;
use crate::text::notation::{narrow, printable_path, quoted};
use crate::tui::app::{App, Explorer};
use crate::tui::watch::{FileWatcher, WATCH_INTERVAL};
use crate::tui::{LoopHooks, Waker};

const MAX_KIB: u64 = 256;

/// Our own lesson, in all its languages.
pub const BUILT_IN: LessonSource = LessonSource::BuiltIn(|| {
    static COURSE: LazyLock<Arc<Course>> = LazyLock::new(|| {
        let read = |language: Language| {
            let course = markdown::read(language.lesson(), read_scene);
            course.expect("a test reads each of our lessons").versions
        };
        Arc::new(Course {
            versions: Language::ALL.into_iter().flat_map(read).collect(),
            warnings: Vec::new(),
        })
    });
    Arc::clone(&COURSE)
});

/// Loads the lesson at `path`, or the built-in lesson if there is no path. `language` helps to
/// guess the file's encoding.
pub fn lesson_source(path: Option<&Path>, language: Language) -> Result<LessonSource> {
    let Some(path) = path else { return Ok(BUILT_IN) };
    let course = load(path)
        .and_then(|bytes| parse(&bytes, language))
        .with_context(|| printable_path(path))?;
    for warning in &course.warnings {
        tell(&format!("{}: {}", printable_path(path), language.say(warning)));
    }
    Ok(LessonSource::File { course, problem: None })
}

/// Reloads the lesson on a background thread whenever its file is saved.
pub struct LessonWatcher {
    path: PathBuf,
    language: Language,
    /// Receives each saved version of the lesson, or the error from loading it.
    saved: Option<Receiver<Result<Arc<Course>, String>>>,
}

impl LessonWatcher {
    /// Returns `None` unless `path` is a regular file. A pipe can be read only once.
    pub fn new(path: &Path, language: Language) -> Option<Self> {
        path.is_file().then(|| Self { path: path.to_owned(), language, saved: None })
    }
}

impl LoopHooks for LessonWatcher {
    fn start(&mut self, waker: Waker) {
        let (sender, saved) = mpsc::channel();
        self.saved = Some(saved);
        let path = self.path.clone();
        let language = self.language;
        thread::spawn(move || {
            // The file may have changed since it was loaded, so make the first check reload it.
            let mut watcher = FileWatcher::new([(path.clone(), Vec::new())]);
            loop {
                thread::sleep(WATCH_INTERVAL);
                if !watcher.have_been_saved() {
                    continue;
                }
                let bytes =
                    load(&path).map_err(|error| format!("{}: {error}", printable_path(&path)));
                let course = bytes
                    .and_then(|bytes| parse(&bytes, language).map_err(|error| error.to_string()));
                if sender.send(course).is_err() {
                    return;
                }
                waker.wake();
            }
        });
    }

    fn exchange(&mut self, app: &mut App) {
        for saved in self.saved.iter().flat_map(Receiver::try_iter) {
            let warning = saved.as_ref().ok().and_then(|course| course.warnings.first().cloned());
            warning.into_iter().for_each(|warning| app.show_notice(warning));
            app.reload_lesson(saved);
        }
    }
}

fn load(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let length = File::open(path)?.take(MAX_KIB * 1024 + 1).read_to_end(&mut bytes)?;
    ensure!(length as u64 <= MAX_KIB * 1024, "a lesson may have up to {MAX_KIB} KiB");
    ensure!(
        !is_source_code(path, &bytes),
        "this is a program, not a lesson in Markdown; to replay it, use `tromino trace`"
    );
    Ok(bytes)
}

/// Whether a file is plainly a program, by its name or else by its first line.
fn is_source_code(path: &Path, bytes: &[u8]) -> bool {
    const FIRST_WORDS: [&str; 4] = ["#include", "#!/", "import java.", "using namespace "];
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("md" | "markdown") => false,
        Some("c" | "cc" | "cpp" | "cxx" | "h" | "hpp" | "java" | "py") => true,
        _ => FIRST_WORDS.iter().any(|words| text::decode(bytes).trim_start().starts_with(words)),
    }
}

fn parse(bytes: &[u8], language: Language) -> Result<Arc<Course>> {
    let text = text::decode_for(bytes, language).replace("\r\n", "\n").replace('\r', "\n");
    // Word processors and input methods put no-break or full-width spaces after a `#`, where
    // Markdown needs a plain space.
    let text = text.replace('\u{A0}', " ").replace("#\u{3000}", "# ");
    ensure!(
        !text.contains('\0'),
        "this is not text in UTF-8, GBK, Big5 or UTF-16 with a byte-order mark: it holds zero bytes"
    );
    Ok(Arc::new(markdown::read(&text, read_scene)?))
}

#[derive(Parser)]
#[command(name = "tromino", no_binary_name = true, disable_help_flag = true)]
struct SceneOptions {
    #[command(flatten)]
    explore: Explore,

    #[arg(long, value_name = "NAME", value_parser = read_figure)]
    figure: Option<Figure>,

    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..=1000))]
    clicks: u16,

    // Accepted and ignored, so that the command that `serve` prints can be pasted as a scene.
    #[arg(long, aliases = ["password", "host-key", "results"], hide = true)]
    listen: Vec<String>,
}

/// The [`markdown::SceneReader`]: parses the options in a `tromino` block.
fn read_scene(text: &str) -> Result<SceneWithClicks> {
    let text: String = text.chars().map(narrow).collect();
    let mut words = shlex::split(&text).context("a quote is not closed")?;
    // The line that `q` prints may have been pasted whole, even with a shell's prompt.
    for start in ["$", "tromino", "serve"] {
        if words.first().is_some_and(|word| word == start) {
            words.remove(0);
        }
    }
    if let Some(command @ ("lesson" | "quiz" | "puzzle")) = words.first().map(String::as_str) {
        bail!("a scene shows the explorer, and not the {command}");
    }
    let words = join_split_cells(words.into_iter().map(OsString::from));
    let matches = SceneOptions::command().try_get_matches_from(words).map_err(one_line_error)?;
    let SceneOptions { explore, figure, clicks, .. } = SceneOptions::from_arg_matches(&matches)?;
    let is_given = |option| matches.value_source(option) == Some(ValueSource::CommandLine);
    let mut setup = explore.setup()?;
    if let Some(figure) = figure {
        ensure_figure_suits(figure, setup.board)?;
    }
    // A scene at the last step stays at the end when the teacher changes the board. A board of one
    // cell is the exception: its last step is also its first, and the author means the first.
    if Explorer::open(&setup).replay.is_finished() && setup.board.size().longer_side() > 1 {
        setup.step = Setup::LAST_STEP;
    }
    let scene = LessonScene {
        setup,
        figure,
        has_own_defect: is_given("defect"),
        colouring: is_given("palette").then_some(explore.screen.look.palette),
        listing: explore.screen.code,
        base: is_given("base").then_some(explore.board.base),
    };
    ensure_every_click_moves(&scene, clicks.into())?;
    Ok(SceneWithClicks { scene, clicks: clicks.into() })
}

/// Refuses a scene with more clicks than it has steps. In front of a class, a click that changes
/// nothing looks like a broken clicker.
fn ensure_every_click_moves(scene: &LessonScene, clicks: usize) -> Result<()> {
    let place = |advance| Explorer::of_scene(scene, scene.setup.board, advance).replay.progress();
    // A scene that has stopped stays stopped, so a binary search finds its end without playing it.
    let advances: Vec<usize> = (1..clicks).collect();
    let useful = 1 + advances.partition_point(|&advance| place(advance) != place(advance - 1));
    ensure!(useful == clicks, "this scene shows nothing new after --clicks {useful}");
    Ok(())
}

/// Puts clap's error message on one line, without the usage and the pointer to `--help`.
fn one_line_error(error: clap::Error) -> anyhow::Error {
    let text = error.to_string();
    let is_advice = |line: &&str| line.starts_with("Usage:") || line.starts_with("For more");
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let message = lines.take_while(|line| !is_advice(line)).join(" ");
    anyhow!("{}", message.replace(" tip:", ";").trim_start_matches("error: "))
}

/// Fails if `figure` cannot be drawn for a board of this size.
pub fn ensure_figure_suits(figure: Figure, board: Chessboard) -> Result<()> {
    if let Some(sizes) = figure.sizes() {
        ensure!(
            board.size().k().is_some_and(|k| sizes.contains(&k)),
            "this --figure needs -k {}",
            describe_range(&sizes)
        );
    }
    Ok(())
}

const FIGURES: &str = "none, finished, four-ls, rings:N, split, one-hole, apart, apart:N, large-ls:N, tree, tree:N, main-lines and late-mark";

/// Reads the value of `--figure`. Teachers' lessons use these names, so they must not change.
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
        ("none", None) => Figure::Nothing,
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
