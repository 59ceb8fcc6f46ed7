mod colours;
mod pictures;
mod replaying;
mod slipped;

use super::{Recursion, Run, SceneRequest};
use crate::board::tiling::Tiling;
use crate::scene::{Colouring, Scene, View};

/// The finished board in at most 2^`detail` squares each way, with `change` made to the request.
fn scene(tiling: Tiling, detail: u32, change: impl FnOnce(&mut SceneRequest)) -> Scene {
    let mut request =
        SceneRequest::finished(View::fitting(tiling.window(), detail), Colouring::Level);
    change(&mut request);
    Recursion(tiling).scene(&request)
}
