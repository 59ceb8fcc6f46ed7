//! Makes the page for a board, a step, a strip, a worksheet, a figure or the tree.

use super::page::{Body, Caption, Composition, Heading, Panel, TreePicture};
use crate::board::chessboard::Chessboard;
use crate::board::tiling::{Cell, Tiling};
use crate::replay::program::Slip;
use crate::replay::{
    CallState, DiagramLine, DiagramRequest, Emphasis, Numbers, Progress, Replay, Run, SceneRequest,
};
use crate::scene::{Ink, Scene, View};
use crate::text::notation::Notation;
use crate::text::{self, Phrase, Term};
use crate::tui::app::{Illustration, Settings};

/// Numbers in a caption are shortened until each line fits this many columns.
const CAPTION_COLUMNS: usize = 78;
/// A lesson's caption is wrapped to this many.
const OWN_CAPTION_COLUMNS: usize = 64;

/// What is shown of a board, and how. It makes the [`Composition`] for any step.
#[derive(Clone, Debug)]
pub struct Design {
    pub settings: Settings,
    pub view: View,
    pub numbers: Numbers,
    /// The mistake with which the program was run, for the caption to name.
    pub slip: Option<Slip>,
    /// Whether there are captions, labels and headings.
    pub has_words: bool,
    /// The cells that are pointed at.
    pub points: Vec<Cell>,
    /// A lesson's own caption, which takes the place of ours.
    pub own_caption: Option<String>,
}

impl Design {
    /// The finished board.
    pub fn board(&self, run: &dyn Run) -> Composition {
        let board = run.board();
        let scene = self.scene(run, SceneRequest::finished(self.view, self.settings.colouring));
        let caption = self.caption(board, 0, |notation| self.outcome(board, notation));
        Composition { heading: None, body: Body::Boards(vec![Panel::of(scene)]), caption }
    }

    /// A step, with its sub-board highlighted and explained.
    pub fn step(&self, replay: &Replay, emphasis: Emphasis) -> Composition {
        let board = replay.board();
        // The captions of steps are all of one size, so that those of an animation hold still.
        let caption = self.caption(board, CAPTION_COLUMNS, |notation| {
            let step = Phrase::StepOf {
                step: notation.number(replay.step()),
                last: notation.number(replay.last_step()),
            };
            [vec![step], replay.narrate(notation, self.settings.listing)].concat()
        });
        let scene = self.scene_at(replay, emphasis);
        Composition { heading: None, body: Body::Boards(vec![Panel::of(scene)]), caption }
    }

    /// Several steps of one replay, each with its number under it.
    pub fn strip(&self, replay: &Replay, steps: &[u128]) -> Composition {
        /// A step's number keeps this many digits, which fit under any picture.
        const MAX_DIGITS: usize = 11;
        let notation = Notation { base: self.settings.base, digits: MAX_DIGITS };
        let panel = |&step: &u128| {
            let mut replay = replay.clone();
            replay.seek(step);
            let label = self.say(&Phrase::Step { step: notation.number(step) });
            Panel {
                label: self.has_words.then_some(label),
                ..Panel::of(self.scene_at(&replay, Emphasis::Full))
            }
        };
        let board = replay.board();
        let caption = self.caption(board, 0, |notation| self.outcome(board, notation));
        Composition {
            heading: None,
            body: Body::Boards(steps.iter().map(panel).collect()),
            caption,
        }
    }

    /// The board as far as `replay` has got, for a pupil to finish.
    pub fn worksheet(&self, replay: &Replay) -> Composition {
        let board = replay.board();
        let progress = Progress::Step { step: replay.step(), order: replay.order() };
        let request =
            SceneRequest { progress, ..SceneRequest::finished(self.view, self.settings.colouring) };
        let task = self.say(&Phrase::WorksheetTask {
            size: Notation::dimensions(board.size()),
            cell: Notation::full(self.settings.base).cell(board.defect()),
            count: board.tromino_count(),
        });
        let start = self.say(&match replay.step() {
            0 => Phrase::WorksheetFromBare,
            step => Phrase::WorksheetFromStep { placed: step, left: board.tromino_count() - step },
        });
        let language = self.settings.language;
        let heading = Heading {
            name: language.term(Term::Name).to_owned(),
            task: [task, start].join(language.term(Term::Space)),
        };
        let panel = Panel::of(self.scene(replay.run(), request));
        Composition {
            heading: self.has_words.then_some(heading),
            body: Body::Boards(vec![panel]),
            caption: None,
        }
    }

    /// One of the lesson's drawn figures.
    pub fn figure(&self, figure: Illustration, tiling: Tiling) -> Composition {
        let scene = figure.scene(&tiling, self.settings.colouring, &self.points);
        let panel = Panel { has_rulers: figure.has_rulers(), ..Panel::of(scene) };
        let caption = self.caption(tiling.into(), 0, |_| Vec::new());
        Composition { heading: None, body: Body::Boards(vec![panel]), caption }
    }

    /// The recursion tree, unrolled to so many `depths` if not to all.
    pub fn tree(&self, replay: &Replay, depths: Option<usize>) -> Composition {
        let mut lines = replay.tree_diagram(DiagramRequest {
            columns: TreePicture::COLUMNS,
            height: TreePicture::MAX_LINES,
            depths,
            colouring: self.settings.colouring,
        });
        for line in &mut lines {
            let DiagramLine::Boxes(boxes) = line else { continue };
            // A box has no outline, so the white of a bare board would not show on paper.
            for call in boxes.iter_mut().filter(|call| call.state == CallState::ToCome) {
                call.ink = Ink::OUTSIDE;
            }
        }
        let tree =
            TreePicture { lines, language: self.has_words.then_some(self.settings.language) };
        let cost = replay.run().cost();
        let total = cost.total.filter(|_| depths.is_none());
        let caption = self.caption(replay.board(), 0, |_| Vec::from_iter(total.clone()));
        Composition { heading: None, body: Body::Tree(tree), caption }
    }

    /// What the whole run comes to. A program with a mistake has no trominoes worth counting.
    fn outcome(&self, board: Chessboard, notation: Notation) -> Vec<Phrase> {
        Vec::from_iter(self.slip.is_none().then(|| Phrase::outcome(board, notation)))
    }

    fn scene_at(&self, replay: &Replay, emphasis: Emphasis) -> Scene {
        self.scene(replay.run(), replay.scene_request(self.view, self.settings.colouring, emphasis))
    }

    fn scene(&self, run: &dyn Run, request: SceneRequest) -> Scene {
        let mut scene =
            run.scene(&SceneRequest { numbers: self.numbers, has_roomy_cells: true, ..request });
        scene.point_at(self.points.iter().copied());
        scene
    }

    fn say(&self, phrase: &Phrase) -> String {
        self.settings.language.say(phrase)
    }

    /// The first of the `phrases` follows the facts of the board, and each other has its own line.
    fn caption(
        &self,
        board: Chessboard,
        min_columns: usize,
        phrases: impl Fn(Notation) -> Vec<Phrase>,
    ) -> Option<Caption> {
        let size =
            board.size().k().map_or(Notation::dimensions(board.size()), |k| format!("k = {k}"));
        let write = |notation: Notation| {
            let mut sentences = phrases(notation).into_iter();
            let defect = Phrase::DefectAt { cell: notation.cell(board.defect()) };
            let slip = self.slip.map(|slip| Phrase::WithSlip { name: slip.name().to_owned() });
            let facts = [Some(defect), slip, sentences.next()].into_iter().flatten();
            let first_line = facts.fold(size.clone(), |line, fact| line + "   " + &self.say(&fact));
            let mut lines = vec![first_line];
            lines.extend(sentences.map(|sentence| self.say(&sentence)));
            if self.view.is_overview() {
                lines.push(
                    self.say(&Phrase::Scale { size: Notation::size(self.view.block_level()) }),
                );
            }
            lines
        };
        let widest =
            |lines: &[String]| lines.iter().map(|line| text::width(line)).max().unwrap_or(0);
        let lines = match &self.own_caption {
            Some(caption) => text::wrap(caption, OWN_CAPTION_COLUMNS),
            None => Notation::fitting(self.settings.base, write, |lines| {
                widest(lines) <= CAPTION_COLUMNS
            }),
        };
        self.has_words.then(|| Caption { columns: widest(&lines).max(min_columns), lines })
    }
}
