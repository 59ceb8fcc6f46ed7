mod colours;
mod pictures;
mod replaying;
mod slipped;

use super::{Recipe, Recursion, Run};
use crate::board::tiling::Tiling;
use crate::scene::{Colouring, Scene, View};

/// The finished board in at most 2^`detail` squares each way, with `change` made to the recipe.
fn scene(tiling: Tiling, detail: u32, change: impl FnOnce(&mut Recipe)) -> Scene {
    let mut recipe = Recipe::finished(View::fitting(tiling.window(), detail), Colouring::Level);
    change(&mut recipe);
    Recursion(tiling).scene(&recipe)
}
