//! The picture beside a question of the quiz.

use super::question::Subject;
use super::{Answer, Phase, Quiz};
use crate::board::tiling::{Order, SubBoard, Tromino};
use crate::replay::{
    Emphasis, Focus, Numbers, Progress, RecordedRun, Recursion, Run, SceneRequest,
};
use crate::scene::{Colouring, FrameKind, Glyph, Ink, Scene, View};

impl Quiz {
    /// The board in `view`, with the selected choice on it.
    pub fn scene(&self, view: View, colouring: Colouring, numbers: Numbers) -> Scene {
        let question = self.question();
        let run = Recursion(question.tiling);
        let finished = SceneRequest { numbers, ..SceneRequest::finished(view, colouring) };
        let at = |step, focus_step, emphasis| {
            let sub = question.tiling.at_step(focus_step, Order::Depth);
            let focus = sub.map(|sub| Focus::with(sub.into(), emphasis));
            run.scene(&SceneRequest { progress: Progress::at_step(step), focus, ..finished })
        };
        let is_revealed = self.revealed().is_some();
        match (self.phase, question.subject) {
            (Phase::Over, _) | (_, Subject::FinishedBoard) => run.scene(&finished),
            (Phase::Running { step, .. }, _) => at(step, step, Emphasis::Full),
            (_, Subject::SlippedBoard(slip)) => {
                RecordedRun::of_slip(slip, question.tiling).scene(&finished)
            }
            (_, Subject::Call { caller, quadrant }) => {
                let mut scene = at(caller.number(), caller.number(), Emphasis::Full);
                if is_revealed {
                    scene.name_cell(caller.inner_corner(quadrant));
                }
                scene
            }
            (_, Subject::NextTromino(next) | Subject::NextSubBoard(next)) if is_revealed => {
                self.with_mistake(at(next.number(), next.number(), Emphasis::Full), next)
            }
            // The hole would give the answer away.
            (_, Subject::NextTromino(next)) => {
                self.with_preview(at(next.number() - 1, next.number(), Emphasis::HoleHidden), next)
            }
            (_, Subject::NextSubBoard(next)) => self
                .with_preview(at(next.number() - 1, next.number() - 1, Emphasis::HoleHidden), next),
        }
    }

    fn with_preview(&self, mut scene: Scene, next: SubBoard) -> Scene {
        match self.selected().map(|index| &self.question().choices[index].answer) {
            Some(&Answer::Facing(orientation)) => {
                scene.place(Tromino { orientation, ..next.tromino() }, Ink::Held)
            }
            Some(Answer::Call(call)) => {
                scene.frame(call.window, FrameKind::Plain);
                scene.tint_bare(call.window, Ink::Held);
                scene.brighten(call.window);
            }
            Some(Answer::Words(_)) | None => {}
        }
        scene
    }

    fn with_mistake(&self, mut scene: Scene, next: SubBoard) -> Scene {
        let chosen = self.selected().map(|index| &self.question().choices[index]);
        match chosen.filter(|choice| choice.mistake.is_some()).map(|choice| &choice.answer) {
            Some(Answer::Facing(_)) => {
                let overlap = next.inner_corner(next.tromino().orientation());
                scene.tint(overlap, Ink::Fault);
                scene.mark(overlap, Glyph::Fault);
            }
            Some(Answer::Call(call)) => {
                scene.tint_bare(call.window, Ink::Fault);
                scene.frame(call.window, FrameKind::Plain);
                if let Some(sub) = self.question().tiling.at_step(call.number, Order::Depth) {
                    scene.mark(sub.tromino().corner(), Glyph::Fault);
                }
            }
            Some(Answer::Words(_)) | None => {}
        }
        scene
    }
}
