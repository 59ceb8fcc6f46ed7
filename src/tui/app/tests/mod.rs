mod clicking;
mod exploring;
mod keys;
mod lesson;
mod puzzle;
mod quiz;
mod rectangles;
mod released;
mod what_if;

use super::keymap::Voting;
use super::*;
use crate::board::tiling::{Cell, Order};
use crate::cli::Headless;
use crate::replay::Numbers;
use crate::scene::{Ink, Scene, View};

/// The app at 80×24 after `keys`.
pub fn after(arguments: &str, keys: &str) -> App {
    let mut program = Headless::open(arguments, 80, 24).unwrap();
    program.press(keys);
    program.app
}

pub fn press(app: &mut App, keys: &str) {
    for character in keys.chars() {
        app.press(Key::typed(character));
    }
}

/// The keys of every mode, in the order of the manual.
pub fn every_key_list() -> Vec<Vec<KeyRow>> {
    vec![
        keymap::explorer(InputDevice::Keyboard).rows,
        keymap::lesson(InputDevice::Keyboard).rows,
        keymap::page_menu(InputDevice::Keyboard).rows,
        keymap::quiz(InputDevice::Keyboard, false).rows,
        keymap::puzzle(InputDevice::Keyboard).rows,
        keymap::review().rows,
        keymap::help(InputDevice::Keyboard).rows,
        keymap::prompt().rows,
        keymap::slip_menu(InputDevice::Keyboard).rows,
        keymap::teacher().rows,
        keymap::follower(Voting::Open).rows,
    ]
}

#[track_caller]
pub fn explorer(app: &App) -> &Explorer {
    let Mode::Explorer(explorer) = &app.shared.mode else { panic!("not in the explorer") };
    explorer
}

fn prompt(app: &App) -> &Prompt {
    let Some(Dialog::Prompt(prompt)) = &explorer(app).dialog else { panic!("not at the prompt") };
    prompt
}

#[track_caller]
pub fn quiz(app: &App) -> &Quiz {
    let Mode::Quiz(quiz) = &app.shared.mode else { panic!("not in the quiz") };
    quiz
}

#[track_caller]
pub fn lesson(app: &App) -> &Lesson {
    let Mode::Lesson(lesson) = &app.shared.mode else { panic!("not in the lesson") };
    lesson
}

fn explored(arguments: &str, keys: &str) -> Explorer {
    explorer(&after(arguments, keys)).clone()
}

fn step(arguments: &str, keys: &str) -> u128 {
    explored(arguments, keys).replay.step()
}

fn defect(arguments: &str, keys: &str) -> Cell {
    explored(arguments, keys).board().defect()
}

/// Returns the views of the Board pane and the Replay pane, for each that is on screen.
fn views(app: &App) -> [Option<View>; 2] {
    let explorer = explorer(app);
    let painter = app.settings.painter();
    let areas = explorer.areas(app.bands().unwrap().body);
    [
        areas.board.map(|pane| explorer.board_view(pane, painter)),
        areas.replay.map(|pane| explorer.replay_framing(pane, painter).view),
    ]
}

fn wait(app: &mut App, milliseconds: u64) {
    app.tick(Duration::from_millis(milliseconds));
}

fn count(scene: &Scene, ink: Ink) -> usize {
    scene.squares().filter(|(_, square)| square.ink == ink).count()
}
