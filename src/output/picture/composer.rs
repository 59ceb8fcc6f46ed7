//! Chooses the scenes and the text for each kind of picture: a board, a step, a strip, a worksheet,
//! a figure or the tree.

use super::layout::{Body, Caption, Composition, Heading, Panel, TreeLayout};
use crate::board::chessboard::Chessboard;
use crate::board::tiling::{Cell, Tiling};
use crate::lesson::Illustration;
use crate::replay::program::Slip;
use crate::replay::{DiagramRequest, Emphasis, Numbers, Progress, Replay, Run, SceneRequest};
use crate::scene::{Scene, View};
use crate::text::notation::Notation;
use crate::text::{self, Phrase, Term};
use crate::tui::app::Settings;

/// Numbers in a caption are shortened until each line fits this many columns.
const CAPTION_COLUMNS: usize = 78;
/// A lesson's caption is wrapped to this many columns.
const LESSON_CAPTION_COLUMNS: usize = 64;

/// The options of a picture. Makes a [`Composition`] for any step from them.
#[derive(Clone, Debug)]
pub struct Composer {
    pub settings: Settings,
    pub view: View,
    pub numbers: Numbers,
    /// The mistake with which the program was run, for the caption to name.
    pub slip: Option<Slip>,
    /// Whether there are captions, labels and headings.
    pub has_text: bool,
    /// The cells to mark with a ring.
    pub points: Vec<Cell>,
    /// A lesson's caption, which replaces the generated one.
    pub lesson_caption: Option<String>,
}

impl Composer {
    /// Composes the finished board.
    pub fn board(&self, run: &dyn Run) -> Composition {
        let board = run.board();
        let scene = self.scene(run, SceneRequest::finished(self.view, self.settings.colouring));
        let caption = self.caption(board, 0, |notation| self.outcome(board, notation));
        Composition { heading: None, body: Body::Boards(vec![Panel::of(scene)]), caption }
    }

    /// Composes one step, with its sub-board highlighted and explained.
    pub fn step(&self, replay: &Replay, emphasis: Emphasis) -> Composition {
        let board = replay.board();
        // Every step's caption has the same font size, so that it does not jump in an animation.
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

    /// Composes a strip: several steps of one replay, each with its number under it.
    pub fn strip(&self, replay: &Replay, steps: &[u128]) -> Composition {
        /// A step's number is shortened to this many digits, which fit under any picture.
        const MAX_DIGITS: usize = 11;
        let notation = Notation { base: self.settings.base, digits: MAX_DIGITS };
        let panel = |&step: &u128| {
            let mut replay = replay.clone();
            replay.seek(step);
            let label =
                self.has_text.then(|| self.say(&Phrase::Step { step: notation.number(step) }));
            Panel { label, ..Panel::of(self.scene_at(&replay, Emphasis::Full)) }
        };
        let board = replay.board();
        let caption = self.caption(board, 0, |notation| self.outcome(board, notation));
        let panels = steps.iter().map(panel).collect();
        Composition { heading: None, body: Body::Boards(panels), caption }
    }

    /// Composes a worksheet: the board at the replay's current step, for a pupil to finish.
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
        let heading = self.has_text.then(|| Heading {
            name: language.term(Term::Name).to_owned(),
            task: [task, start].join(language.term(Term::Space)),
        });
        let panel = Panel::of(self.scene(replay.run(), request));
        Composition { heading, body: Body::Boards(vec![panel]), caption: None }
    }

    /// Composes one of the lesson's illustrations.
    pub fn figure(&self, figure: Illustration, tiling: Tiling) -> Composition {
        let scene = figure.scene(&tiling, self.settings.colouring, &self.points);
        let panel = Panel { has_rulers: figure.has_rulers(), ..Panel::of(scene) };
        let caption = self.caption(tiling.into(), 0, |_| Vec::new());
        Composition { heading: None, body: Body::Boards(vec![panel]), caption }
    }

    /// Composes the recursion tree, down to `depths` levels if that is given.
    pub fn tree(&self, replay: &Replay, depths: Option<u32>) -> Composition {
        let diagram = replay.tree_diagram(DiagramRequest {
            columns: TreeLayout::COLUMNS,
            height: TreeLayout::MAX_LINES,
            depths: depths.map(|depths| depths as usize),
            colouring: self.settings.colouring,
        });
        let tree = TreeLayout::new(diagram, self.has_text.then_some(self.settings.language));
        let total = replay.run().cost().total.filter(|_| depths.is_none());
        let caption = self.caption(replay.board(), 0, |_| Vec::from_iter(total.clone()));
        Composition { heading: None, body: Body::Tree(tree), caption }
    }

    /// The phrase that counts the trominoes. It is left out for a program with a mistake.
    fn outcome(&self, board: Chessboard, notation: Notation) -> Vec<Phrase> {
        Vec::from_iter(self.slip.is_none().then(|| Phrase::outcome(board, notation)))
    }

    fn scene_at(&self, replay: &Replay, emphasis: Emphasis) -> Scene {
        self.scene(replay.run(), replay.scene_request(self.view, self.settings.colouring, emphasis))
    }

    fn scene(&self, run: &dyn Run, request: SceneRequest) -> Scene {
        let mut scene = run.scene(&SceneRequest { numbers: self.numbers, ..request });
        scene.point_at(self.points.iter().copied());
        scene
    }

    fn say(&self, phrase: &Phrase) -> String {
        self.settings.language.say(phrase)
    }

    /// The caption, unless text is turned off. Its first line has the board's size, the defect and
    /// the first of the `phrases`. Each further phrase has a line of its own.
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
                let side = Notation::side(self.view.block_level());
                lines.push(self.say(&Phrase::ScaleExplained { side }));
            }
            lines
        };
        let widest =
            |lines: &[String]| lines.iter().map(|line| text::width(line)).max().unwrap_or(0);
        let lines = match &self.lesson_caption {
            Some(caption) => text::wrap(caption, LESSON_CAPTION_COLUMNS),
            None => Notation::fitting(self.settings.base, write, |lines| {
                widest(lines) <= CAPTION_COLUMNS
            }),
        };
        self.has_text.then(|| Caption { columns: widest(&lines).max(min_columns), lines })
    }
}
