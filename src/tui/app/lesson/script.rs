//! What each click of the lesson shows and says.
//!
//! Text comes a paragraph at a time. Where a paragraph is a question, its answer waits for the next
//! click, so that a teacher can ask the class first.

use std::rc::Rc;

use super::Page;
use super::pictures::Illustration;
use crate::board::chessboard::Chessboard;
use crate::board::tiling::{BoardSize, Cell, Order, Statement, Tiling, trominoes_in};
use crate::replay::program::Listing;
use crate::replay::{self, Recursion, Replay};
use crate::text::notation::{Base, Notation};
use crate::text::{Phrase, Term};
use crate::tui::app::action::{Action, Activity, CommonAction};
use crate::tui::app::{InputDevice, keymap};

/// A replay that is asked for this step stops at its last.
const FINISHED: u128 = u128::MAX;

/// One click of the lesson.
#[derive(Clone, Debug)]
pub struct Beat {
    /// How many paragraphs of the page's text are out.
    pub paragraphs: usize,
    pub exhibit: Exhibit,
    /// The words under the panes. A replay that has none is narrated as in the explorer.
    pub caption: Option<Phrase>,
}

impl Beat {
    pub fn board(&self) -> Chessboard {
        match &self.exhibit {
            Exhibit::Board { tiling, .. } => (*tiling).into(),
            Exhibit::Rectangle(replay)
            | Exhibit::Code { replay, .. }
            | Exhibit::Tree { replay, .. } => replay.board(),
        }
    }

    fn saying(self, caption: Phrase) -> Self {
        Self { caption: Some(caption), ..self }
    }
}

/// What stands beside the text, or in its place.
#[derive(Clone, Debug)]
pub enum Exhibit {
    Board {
        illustration: Illustration,
        tiling: Tiling,
    },
    /// A board of another size at a step, or the proof that it has no tiling.
    Rectangle(Replay),
    /// The board at a line of the code. The code and the stack take the place of the text.
    Code {
        replay: Replay,
        listing: Listing,
    },
    /// The recursion tree, unrolled to this many depths.
    Tree {
        replay: Replay,
        depths: usize,
    },
}

pub struct Storyboard {
    pub board: Tiling,
    pub moved_rectangle: Option<Chessboard>,
    pub base: Base,
    pub device: InputDevice,
    pub listing: Listing,
}

impl Storyboard {
    pub fn beats(&self, page: Page) -> Vec<Beat> {
        use Illustration::{Apart, Bare, Centre, Covered, FourLs, Split};
        let keys = || keymap::lesson(self.device).keys_for_hint(Term::HintDefect);
        let quadrant = self.board.whole().tromino().orientation().into();
        let count_boards = |paragraphs, k| {
            self.small(k, paragraphs, Bare).saying(Phrase::BoardCount {
                k,
                count: 4u64.pow(k),
                keys: keys(),
            })
        };
        match page {
            Page::Puzzle => vec![
                self.beat(1, Bare),
                self.beat(2, Bare).saying(Phrase::PuzzleBare { keys: keys() }),
                self.beat(3, Bare),
                self.beat(3, Covered).saying(Phrase::PuzzleCovered),
            ],
            Page::Orientations => vec![
                self.small(1, 1, FourLs).saying(Phrase::Lacks { quadrant, keys: keys() }),
                count_boards(2, 1),
                count_boards(2, 2),
                count_boards(3, 3),
            ],
            Page::Divisible => self.divisible(),
            Page::BaseCase => vec![
                self.small(0, 2, Bare).saying(Phrase::BaseCase),
                self.small(1, 2, Bare).saying(Phrase::BaseCaseNext),
                self.small(1, 3, Covered).saying(Phrase::BaseCaseCovered),
            ],
            Page::Split => vec![
                self.beat(1, Split).saying(Phrase::SplitInFour),
                self.beat(2, Illustration::DefectQuadrant)
                    .saying(Phrase::OnlyOneHasHole { quadrant }),
                self.beat(3, Split),
            ],
            Page::Centre => vec![
                self.beat(1, Centre).saying(Phrase::CentrePlaced),
                self.beat(2, Apart { covered: 0 }),
                self.beat(3, Apart { covered: 0 }),
            ],
            Page::Induction => {
                let mut beats = vec![self.beat(1, Apart { covered: 0 })];
                beats.extend((1..=4).map(|covered| self.beat(2, Apart { covered })));
                beats.push(self.beat(3, Apart { covered: 4 }));
                beats.push(self.beat(4, Covered).saying(Phrase::InductionDone));
                beats.push(self.beat(5, Covered));
                beats
            }
            Page::Code => self.code(),
            Page::Cost => self.cost(),
            Page::LargeL => {
                let large_ls = |paragraphs, block_level: u32| {
                    let caption =
                        Phrase::LargeL { side: 1 << block_level, count: 4u64.pow(block_level) };
                    self.beat(paragraphs, Illustration::LargeLs { block_level }).saying(caption)
                };
                vec![large_ls(1, 2), large_ls(2, 1), self.beat(3, Covered)]
            }
            Page::OtherBoards => {
                let seven = Chessboard::with_usual_defect(BoardSize::square(7));
                let stranded = Chessboard::new(BoardSize { rows: 5, cols: 8 }, Cell::new(2, 1));
                vec![
                    self.rectangle(1, Chessboard::with_usual_defect(BoardSize::square(6)), 0),
                    self.rectangle(2, seven, 0),
                    self.rectangle(3, seven, 1),
                    self.rectangle(3, seven, FINISHED),
                    self.rectangle(4, stranded, FINISHED),
                ]
            }
            Page::Summary => vec![
                self.beat(1, Apart { covered: 0 }),
                self.beat(2, Apart { covered: 4 }),
                self.beat(3, Covered).saying(self.farewell()),
            ],
        }
    }

    fn beat(&self, paragraphs: usize, illustration: Illustration) -> Beat {
        self.small(self.board.k(), paragraphs, illustration)
    }

    /// A beat on the board of size `k`.
    fn small(&self, k: u32, paragraphs: usize, illustration: Illustration) -> Beat {
        let tiling = self.board.resized(k);
        Beat { paragraphs, exhibit: Exhibit::Board { illustration, tiling }, caption: None }
    }

    /// A beat on `board` at `step`. Its words follow the defect, if the user has moved that.
    fn rectangle(&self, paragraphs: usize, board: Chessboard, step: u128) -> Beat {
        let board =
            self.moved_rectangle.filter(|moved| moved.size() == board.size()).unwrap_or(board);
        let replay = Replay::new(replay::on(board), step, Order::Depth);
        let keys = keymap::lesson(self.device).keys_for_hint(Term::HintDefect);
        let caption = match board.obstacle() {
            Some(obstacle) => Some(Phrase::proof(board, obstacle, Notation::full(self.base))),
            None => replay.is_finished().then_some(Phrase::HasTilingHere { keys }),
        };
        Beat { paragraphs, exhibit: Exhibit::Rectangle(replay), caption }
    }

    fn divisible(&self) -> Vec<Beat> {
        let rings = |paragraphs, k: u32| self.beat(paragraphs, Illustration::Rings { count: k });
        let sum = |k: u32| Phrase::Divides { k, sum: sum_of_fours(k), count: trominoes_in(k) };
        let mut beats = vec![rings(1, 0).saying(Phrase::DivisibleStart)];
        beats.extend((1..=3).map(|k| rings(2, k).saying(sum(k))));
        let five = Chessboard::new(BoardSize::square(5), Cell::new(1, 2));
        beats.extend([rings(3, 3), self.rectangle(4, five, FINISHED)]);
        beats
    }

    /// A 4×4 board is run to its end in the outline, and then one line of it in a real language.
    fn code(&self) -> Vec<Beat> {
        let opening = self.small(2, 1, Illustration::Bare);
        let at = |replay: &Replay, listing| Beat {
            exhibit: Exhibit::Code { replay: replay.clone(), listing },
            ..opening.clone()
        };
        let mut beats = vec![opening.clone()];
        let mut late_mark = None;
        for replay in main_lines(self.board.resized(2)) {
            let moment = replay.moment();
            let is_mark =
                matches!(moment.line.map(|line| line.statement), Some(Statement::Mark(_)));
            // The first time that the outer call uses its `t` after the counter has moved on, the
            // line before asks which number it will write.
            if is_mark && moment.stack.len() == 1 && moment.counter > 1 && late_mark.is_none() {
                if let Some(before) = beats.last_mut() {
                    before.caption = Some(Phrase::WhichNumber { count: moment.counter });
                }
                late_mark = Some(replay.clone());
            }
            beats.push(at(&replay, Listing::Outline));
        }
        let key = keymap::lesson(self.device).key_for(Action::Common(CommonAction::CycleListing));
        beats.push(self.small(2, 2, Illustration::Covered));
        beats.extend(
            late_mark.iter().map(|replay| {
                at(replay, self.listing).saying(Phrase::RealCode { key: key.clone() })
            }),
        );
        beats.extend(late_mark.iter().map(|replay| at(replay, self.listing)));
        beats
    }

    /// The recurrence is unrolled a depth at a time.
    fn cost(&self) -> Vec<Beat> {
        let k = self.board.k();
        let tree = |paragraphs, depths: u32| {
            // The last depth is shown with the whole run done.
            let step = if depths > k { self.board.tromino_count() } else { depths.into() };
            let replay = Replay::new(Rc::new(Recursion(self.board)), step, Order::Depth);
            Beat {
                exhibit: Exhibit::Tree { replay, depths: depths as usize },
                ..self.beat(paragraphs, Illustration::Bare)
            }
        };
        let unrolled = |times: u32| {
            let rest = format!("{}T({})", 4u32.pow(times), k - times);
            Phrase::Formula { text: format!("T({k}) = {} + {rest}", sum_of_fours(times)) }
        };
        let total = Phrase::Formula {
            text: format!("T({k}) = {} = {}", sum_of_fours(k + 1), trominoes_in(k + 1)),
        };
        let mut beats = vec![tree(1, 1)];
        beats.extend((1..=k).map(|times| tree(1, times + 1).saying(unrolled(times))));
        beats.extend((2..=4).map(|paragraphs| tree(paragraphs, k + 1).saying(total.clone())));
        beats
    }

    fn farewell(&self) -> Phrase {
        let key = |activity| {
            keymap::explorer(self.device).key_for(Action::Common(CommonAction::Open(activity)))
        };
        let leave = keymap::lesson(self.device).keys_for_hint(Term::HintLeave);
        Phrase::TheEnd { leave, quiz: key(Activity::Quiz), puzzle: key(Activity::Puzzle) }
    }
}

/// The lines worth a click in the run on `tiling`: all of the outer call's, those of the first
/// inner call as far as its first base case, and then only where an inner call begins and ends.
fn main_lines(tiling: Tiling) -> Vec<Replay> {
    let mut replay = Replay::new(Rc::new(Recursion(tiling)), 0, Order::Depth);
    let mut lines = Vec::new();
    let mut has_shown_base_case = false;
    loop {
        replay.next_line();
        let moment = replay.moment();
        let Some(statement) = moment.line.map(|line| line.statement) else { return lines };
        let is_outer = moment.stack.len() == 1;
        if is_outer
            || !has_shown_base_case
            || matches!(statement, Statement::TakeNumber | Statement::Return)
        {
            lines.push(replay.clone());
        }
        has_shown_base_case |= moment.call().is_some_and(|call| call.trominoes == 0);
        if is_outer && statement == Statement::Return {
            return lines;
        }
    }
}

/// The first powers of four as a sum, such as `1 + 4 + 16` for three terms.
fn sum_of_fours(terms: u32) -> String {
    (0..terms).map(|power| 4u64.pow(power).to_string()).collect::<Vec<_>>().join(" + ")
}
