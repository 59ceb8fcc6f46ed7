//! The picture beside a question of the quiz.

use super::{Choice, Phase, Quiz};
use crate::run::{Emphasis, Focus, Numbers, Progress, Recipe, Recursion, Run};
use crate::scene::{Colouring, FrameKind, Glyph, Ink, Scene, View};
use crate::tiling::{Order, Tromino};

impl Quiz {
    /// The board in at most 2^`detail` squares each way, with the selected choice on it.
    pub fn scene(&self, detail: u32, colouring: Colouring, numbers: Numbers) -> Scene {
        let finished = Recipe::finished(View::fitting(self.tiling.window(), detail), colouring);
        let mut scene = Recursion(self.tiling).scene(&Recipe { numbers, ..self.recipe(finished) });
        if let Some(index) = self.selected() {
            let choice = self.question().choices[index];
            match self.phase {
                Phase::Asking { .. } => self.preview(choice, &mut scene),
                _ if self.question().is_right(choice) => {}
                _ => self.mark_mistake(choice, &mut scene),
            }
        }
        scene
    }

    fn recipe(&self, finished: Recipe) -> Recipe {
        let at = |step, focus_step, emphasis| Recipe {
            progress: Progress::at_step(step),
            focus: (self.tiling.at_step(focus_step, Order::Depth))
                .map(|sub| Focus { call: sub.into(), emphasis }),
            ..finished
        };
        let next = self.question().next.number();
        match self.phase {
            Phase::Over => finished,
            Phase::Running { step, .. } => at(step, step, Emphasis::Full),
            Phase::Answered { .. } => at(next, next, Emphasis::Full),
            // The hole would give the answer away.
            Phase::Asking { .. } if self.question().asks_facing() => {
                at(next - 1, next, Emphasis::HoleHidden)
            }
            Phase::Asking { .. } => at(next - 1, next - 1, Emphasis::HoleHidden),
        }
    }

    fn preview(&self, choice: Choice, scene: &mut Scene) {
        match choice {
            Choice::Facing(orientation) => {
                scene.place(Tromino { orientation, ..self.question().next.tromino() }, Ink::Held);
            }
            Choice::Call(call) => {
                scene.frame(call.window, FrameKind::Plain);
                scene.tint_bare(call.window, Ink::Held);
                scene.brighten(call.window);
            }
        }
    }

    fn mark_mistake(&self, choice: Choice, scene: &mut Scene) {
        let next = self.question().next;
        match choice {
            Choice::Facing(_) => {
                let overlap = next.inner_corner(next.tromino().orientation());
                scene.tint(overlap, Ink::Fault);
                scene.mark(overlap, Glyph::Fault);
            }
            Choice::Call(call) => {
                scene.tint_bare(call.window, Ink::Fault);
                scene.frame(call.window, FrameKind::Plain);
                if let Some(sub) = self.tiling.at_step(call.number, Order::Depth) {
                    scene.mark(sub.tromino().corner(), Glyph::Fault);
                }
            }
        }
    }
}
