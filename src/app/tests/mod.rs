mod exploring;
mod keys;
mod released;
mod teaching;

use std::collections::HashSet;

use ratatui::layout::Position;

use super::*;
use crate::cli::Headless;
use crate::layout::{Painter, Placement};
use crate::scene::{Ink, Scene};
use crate::tiling::{Cell, Order, Statement};

/// The app at 80×24 after `keys`.
pub fn after(arguments: &str, keys: &str) -> App {
    let mut program = Headless::open(arguments, 80, 24).unwrap();
    program.press(keys);
    program.app
}

pub fn press(app: &mut App, keys: &str) {
    keys.chars().for_each(|character| _ = app.press(Key::typed(character)));
}

fn step(arguments: &str, keys: &str) -> u128 {
    after(arguments, keys).explorer.replay.step()
}

fn defect(arguments: &str, keys: &str) -> (u64, u64) {
    let Cell { row, col } = after(arguments, keys).explorer.tiling().defect();
    (row, col)
}

fn wait(app: &mut App, milliseconds: u64) {
    app.update(Action::Tick(Duration::from_millis(milliseconds)));
}

fn replay_view(app: &App) -> crate::scene::View {
    app.explorer.replay_scene(5, Colouring::Level).view
}

fn count(scene: &Scene, ink: Ink) -> usize {
    scene.squares().filter(|(_, square)| square.ink == ink).count()
}
