//! The command that reopens a view.

use super::names::Named;
use super::options::ScreenOptions;
use crate::app::{App, Mode, Speed};
use crate::terminal::Capabilities;

/// The board and the place in it, followed by every other option that is not at its default.
pub fn command(app: &App, given: &ScreenOptions, suggested: Capabilities) -> String {
    let (settings, explorer) = (app.settings, &app.explorer);
    let (name, tiling) = match &app.mode {
        Mode::Lesson(lesson) => ("tromino lesson", lesson.full_board()),
        Mode::Quiz(quiz) => ("tromino quiz", quiz.tiling()),
        Mode::Puzzle(puzzle) => ("tromino puzzle", puzzle.tiling()),
        Mode::Explorer | Mode::Review(_) => ("tromino", explorer.tiling()),
    };
    let [row, col] =
        [tiling.defect().row, tiling.defect().col].map(|place| settings.base.show(place));
    let mut words = vec![Some(format!("{name} -k {} --defect {row},{col}", tiling.k()))];
    let mut seed = given.seed;
    match &app.mode {
        Mode::Lesson(lesson) => words.push(Some(format!("--page {}", lesson.page() + 1))),
        Mode::Quiz(quiz) => seed = Some(quiz.seed()),
        Mode::Puzzle(_) => {}
        Mode::Explorer | Mode::Review(_) => words.extend([
            Some(format!("--step {}", explorer.replay.step())),
            explorer.replay.lines_since_step().map(|lines| format!("--line {lines}")),
            choice("--order", explorer.replay.order()),
            flag("--play", explorer.playback.is_playing()),
            (explorer.playback.speed != Speed::USUAL)
                .then(|| format!("--speed {}", explorer.playback.speed.per_second())),
            choice("--panes", explorer.panes),
            flag("--cost", explorer.shows_cost),
            (explorer.zoom() > 0).then(|| format!("--zoom {}", explorer.zoom())),
        ]),
    }
    words.extend([
        choice("--base", settings.base),
        choice("--palette", settings.colouring),
        choice("--color", given.look.color),
        flag("--ascii", given.look.ascii),
        (settings.language != suggested.language)
            .then(|| format!("--lang {}", settings.language.name())),
        flag("--show-keys", given.show_keys),
        flag("--mouse", given.mouse),
        seed.map(|seed| format!("--seed {seed}")),
    ]);
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn choice<T: Named + Default>(option: &str, value: T) -> Option<String> {
    (value != T::default()).then(|| format!("{option} {}", value.name()))
}

fn flag(option: &str, is_set: bool) -> Option<String> {
    is_set.then(|| option.to_owned())
}
