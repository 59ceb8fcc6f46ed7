//! What a picture file holds, apart from its format: scenes, and the words around them.

use super::Design;
use crate::notation::Notation;
use crate::run::{BoardFacts, Emphasis, Progress, Recipe, Replay, Run};
use crate::scene::Scene;
use crate::text::{self, Phrase, Term};

/// Numbers in a caption are shortened until each line fits this many columns.
const CAPTION_COLUMNS: usize = 78;
/// A strip of up to this many pictures is one row.
const MAX_PANELS_IN_A_ROW: usize = 6;

/// One picture of the board, or a strip of them.
pub struct Page {
    pub heading: Option<Heading>,
    pub panels: Vec<Panel>,
    pub caption: Option<Caption>,
}

/// What stands above a worksheet.
pub struct Heading {
    /// The word before the line on which a pupil writes their name.
    pub name: String,
    pub task: String,
}

pub struct Panel {
    pub scene: Scene,
    /// In a strip, the words under this picture.
    pub label: Option<String>,
}

/// The words under all the pictures.
pub struct Caption {
    pub lines: Vec<String>,
    /// The letters are as large as lets this many columns fill the width.
    pub columns: usize,
}

/// How many of `count` pictures stand side by side. A long strip wraps into rows of equal length.
pub fn panels_in_a_row(count: usize) -> usize {
    count.div_ceil(count.div_ceil(MAX_PANELS_IN_A_ROW))
}

impl Design {
    /// The finished board.
    pub fn board(&self, run: &dyn Run) -> Page {
        let board = run.board();
        let scene = self.scene(run, Recipe::finished(self.view, self.settings.colouring));
        let caption = self.caption(board, 0, |notation| vec![board.outcome(notation)]);
        Page { heading: None, panels: vec![Panel { scene, label: None }], caption }
    }

    /// A step, with its sub-board highlighted and explained.
    pub fn step(&self, replay: &Replay, emphasis: Emphasis) -> Page {
        let board = replay.board();
        // The captions of steps are all of one size, so that those of an animation hold still.
        let caption = self.caption(board, CAPTION_COLUMNS, |notation| {
            let step = Phrase::StepOf {
                step: notation.number(replay.step()),
                last: notation.number(board.trominoes),
            };
            [vec![step], replay.narrate(notation, self.settings.listing)].concat()
        });
        let scene = self.scene_at(replay, emphasis);
        Page { heading: None, panels: vec![Panel { scene, label: None }], caption }
    }

    /// Several steps of one replay, each with its number under it.
    pub fn strip(&self, replay: &Replay, steps: &[u128]) -> Page {
        /// A step's number keeps this many digits, which fit under any picture.
        const MAX_DIGITS: usize = 11;
        let notation = Notation { base: self.settings.base, digits: MAX_DIGITS };
        let panel = |&step: &u128| {
            let mut replay = replay.clone();
            replay.seek(step);
            let label = self.say(&Phrase::Step { step: notation.number(step) });
            Panel {
                scene: self.scene_at(&replay, Emphasis::Full),
                label: self.has_words.then_some(label),
            }
        };
        let board = replay.board();
        let caption = self.caption(board, 0, |notation| vec![board.outcome(notation)]);
        Page { heading: None, panels: steps.iter().map(panel).collect(), caption }
    }

    /// The board as far as `replay` has got, for a pupil to finish.
    pub fn worksheet(&self, replay: &Replay) -> Page {
        let board = replay.board();
        let progress = Progress::Step { step: replay.step(), order: replay.order() };
        let recipe = Recipe { progress, ..Recipe::finished(self.view, self.settings.colouring) };
        let task = self.say(&Phrase::WorksheetTask {
            size: Notation::dimensions(board.size),
            cell: Notation::full(self.settings.base).cell(board.defect),
            count: board.trominoes,
        });
        let start = self.say(&match replay.step() {
            0 => Phrase::WorksheetFromBare,
            step => Phrase::WorksheetFromStep { placed: step, left: board.trominoes - step },
        });
        let language = self.settings.language;
        let heading = Heading {
            name: language.term(Term::Name).to_owned(),
            task: [task, start].join(language.term(Term::Space)),
        };
        let panel = Panel { scene: self.scene(replay.run(), recipe), label: None };
        Page { heading: self.has_words.then_some(heading), panels: vec![panel], caption: None }
    }

    fn scene_at(&self, replay: &Replay, emphasis: Emphasis) -> Scene {
        self.scene(replay.run(), replay.recipe(self.view, self.settings.colouring, emphasis))
    }

    fn scene(&self, run: &dyn Run, recipe: Recipe) -> Scene {
        run.scene(&Recipe { numbers: self.numbers, ..recipe })
    }

    fn say(&self, phrase: &Phrase) -> String {
        self.settings.language.say(phrase)
    }

    /// The first of the `phrases` follows the facts of the board, and each other has its own line.
    fn caption(
        &self,
        board: BoardFacts,
        min_columns: usize,
        phrases: impl Fn(Notation) -> Vec<Phrase>,
    ) -> Option<Caption> {
        let size = board.size.k().map_or(Notation::dimensions(board.size), |k| format!("k = {k}"));
        let write = |notation: Notation| {
            let mut lines: Vec<_> =
                phrases(notation).iter().map(|phrase| self.say(phrase)).collect();
            let defect = self.say(&Phrase::DefectAt { cell: notation.cell(board.defect) });
            lines[0] = format!("{size}   {defect}   {}", lines[0]);
            if self.view.is_overview() {
                lines.push(
                    self.say(&Phrase::Scale { size: Notation::size(self.view.block_level()) }),
                );
            }
            lines
        };
        let widest =
            |lines: &[String]| lines.iter().map(|line| text::width(line)).max().unwrap_or(0);
        let lines =
            Notation::fitting(self.settings.base, write, |lines| widest(lines) <= CAPTION_COLUMNS);
        self.has_words.then(|| Caption { columns: widest(&lines).max(min_columns), lines })
    }
}
