//! Decides which candidates are a program's finished boards.

use std::cmp::Reverse;

use crate::grade::read::candidate::Candidate;
use crate::grade::read::{Board, Note};
use crate::grade::read::{Reading, likeness};

/// Four lines of a trace can hold three trominoes by chance, but hardly four.
const MIN_CERTAIN_CELLS_OF_4X4: usize = 12;

/// The boards that were chosen.
pub struct Choice {
    /// The finished boards, in order.
    pub finished: Vec<Reading>,
    /// The last of the bare boards.
    pub unfinished: Option<Reading>,
    /// For each line number, whether a board of either kind stands on the line.
    pub is_taken: Vec<bool>,
}

/// Chooses among nested lists (`tables`) and `others`, whose line numbers are below `line_limit`.
pub fn choose(tables: Vec<Candidate>, mut others: Vec<Candidate>, line_limit: usize) -> Choice {
    let mut is_taken = vec![false; line_limit];
    let mut boards = tables;
    // With nothing else to choose from, a square list of lists is the board whatever it holds.
    if boards.iter().chain(&others).any(is_credible) {
        boards.retain(is_credible);
    }
    for table in &boards {
        is_taken[table.lines.clone()].fill(true);
    }

    // Of several readings of the same lines, the best is kept. Ties go to the one that ends later,
    // since a board follows its input, and then to the first proposed.
    others.retain(is_credible);
    others.sort_by_key(|candidate| {
        Reverse((candidate.side(), candidate.covered, *candidate.lines.end()))
    });
    for candidate in others {
        let lines = &mut is_taken[candidate.lines.clone()];
        if !lines.contains(&true) {
            lines.fill(true);
            boards.push(candidate);
        }
    }
    boards.sort_by_key(|board| *board.lines.start());

    if boards.iter().any(|board| !is_doubtful(board)) {
        boards.retain(|board| !is_doubtful(board));
    }
    without_unfinished(boards, is_taken)
}

/// Whether `candidate` could be a board, right or wrong, and not just lines with equally many values.
fn is_credible(candidate: &Candidate) -> bool {
    let side = candidate.side();
    if side == 2 && has_strokes(&candidate.reading.board) {
        return false;
    }
    let has_board_layout = candidate.is_set_apart && side.is_power_of_two();
    candidate.is_mostly_covered()
        || (has_board_layout && (side > 2 || is_like_broken_2x2(&candidate.reading.board)))
}

/// Whether `board` is more likely a scrap of a drawing or of a rule.
fn has_strokes(board: &Board) -> bool {
    let is_stroke = |word: &&str| word.chars().all(|c| "_-+=|".contains(c));
    board.labels().iter().filter_map(|&label| board.word(label)).filter(is_stroke).count() > 1
}

/// Two lines such as `row 1` and `col 1` make a square too, but have words among their numbers.
fn is_like_broken_2x2(board: &Board) -> bool {
    let labels = board.labels();
    let words = labels.iter().filter(|label| label.number().is_none()).count();
    let has_repeat = (1..labels.len()).any(|index| labels[..index].contains(&labels[index]));
    has_repeat && words != 2
}

/// Whether a trace or an echo of the input could look like `candidate` by chance.
fn is_doubtful(candidate: &Candidate) -> bool {
    match candidate.side() {
        2 => !candidate.is_set_apart,
        4 => !candidate.is_set_apart && candidate.covered < MIN_CERTAIN_CELLS_OF_4X4,
        side => !side.is_power_of_two() && !candidate.is_whole(),
    }
}

/// Leaves out the bare boards, and those that a later board goes on to complete.
fn without_unfinished(boards: Vec<Candidate>, is_taken: Vec<bool>) -> Choice {
    let board_count = boards.len();
    let mut finished: Vec<Reading> = Vec::new();
    let mut unfinished = None;
    for candidate in boards.into_iter().rev() {
        let board = &candidate.reading.board;
        let is_completed_by = |later: &Reading| likeness::is_earlier_stage(board, &later.board);
        if candidate.is_bare() {
            unfinished.get_or_insert(candidate.reading);
        } else if !finished.last().is_some_and(is_completed_by) {
            finished.push(candidate.reading);
        }
    }
    finished.reverse();

    let count = board_count - finished.len();
    if let Some(first) = finished.first_mut()
        && count > 0
    {
        first.notes.push(Note::UnfinishedBoards { count });
    }
    Choice { finished, unfinished, is_taken }
}
