mod colours;
mod pictures;
mod replaying;
mod slipped;

use super::{Recursion, Run, SceneRequest};
use crate::board::tiling::Tiling;
use crate::scene::{Colouring, Scene, View};

/// Returns a scene of the finished board, at most 2^`detail` squares wide and high. `change` can
/// adjust the request before the scene is made.
fn scene(tiling: Tiling, detail: u32, change: impl FnOnce(&mut SceneRequest)) -> Scene {
    let mut request =
        SceneRequest::finished(View::fitting(tiling.window(), detail), Colouring::Level);
    change(&mut request);
    Recursion(tiling).scene(&request)
}
