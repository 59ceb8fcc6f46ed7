//! The pictures that are made of a run: its board, and any of its steps.

use super::drawing::Drawing;
use super::sheet::{Caption, Sheet, SheetStyle};
use crate::notation::Notation;
use crate::run::{BoardFacts, Emphasis, Progress, Recipe, Replay, Run};
use crate::scene::{Scene, View};
use crate::text::{self, Phrase};

/// Numbers in a caption are shortened until each line fits this many columns.
const CAPTION_COLUMNS: usize = 78;

impl Sheet {
    /// The finished board, or the bare one on a worksheet.
    pub fn board(&self, run: &dyn Run) -> Drawing {
        let board = run.board();
        let view = self.view(board.size);
        let progress =
            if self.style == SheetStyle::Worksheet { Progress::BARE } else { Progress::FINISHED };
        let scene =
            self.scene(run, Recipe { progress, ..Recipe::finished(view, self.settings.colouring) });
        let lines = self.caption_lines(board, view, |notation| {
            vec![Phrase::TrominoCount { count: notation.number(board.trominoes) }]
        });
        let columns = lines.iter().map(|line| text::width(line)).max().unwrap_or(0);
        self.draw(&scene, Caption { lines, columns })
    }

    /// A step, with its sub-board highlighted and explained.
    pub fn step(&self, replay: &Replay, emphasis: Emphasis) -> Drawing {
        let board = replay.board();
        let view = self.view(board.size);
        let scene =
            self.scene(replay.run(), replay.recipe(view, self.settings.colouring, emphasis));
        let lines = self.caption_lines(board, view, |notation| {
            let step = Phrase::StepOf {
                step: notation.number(replay.step()),
                last: notation.number(board.trominoes),
            };
            [vec![step], replay.narrate(notation, self.settings.listing)].concat()
        });
        // The captions of steps are all of one size, so that those of an animation hold still.
        self.draw(&scene, Caption { lines, columns: CAPTION_COLUMNS })
    }

    fn scene(&self, run: &dyn Run, recipe: Recipe) -> Scene {
        run.scene(&Recipe { numbers: self.numbers(recipe.view), ..recipe })
    }

    /// The first of the `phrases` follows the facts of the board, and each other has its own line.
    fn caption_lines(
        &self,
        board: BoardFacts,
        view: View,
        phrases: impl Fn(Notation) -> Vec<Phrase>,
    ) -> Vec<String> {
        let say = |phrase: &Phrase| self.settings.language.say(phrase);
        let size = board.size.k().map_or(Notation::dimensions(board.size), |k| format!("k = {k}"));
        let write = |notation: Notation| {
            let mut lines: Vec<_> = phrases(notation).iter().map(say).collect();
            let defect = say(&Phrase::DefectAt { cell: notation.cell(board.defect) });
            lines[0] = format!("{size}   {defect}   {}", lines[0]);
            if view.is_overview() {
                lines.push(say(&Phrase::Scale { size: Notation::size(view.block_level()) }));
            }
            lines
        };
        let fits =
            |lines: &Vec<String>| lines.iter().all(|line| text::width(line) <= CAPTION_COLUMNS);
        Notation::fitting(self.settings.base, write, fits)
    }
}
