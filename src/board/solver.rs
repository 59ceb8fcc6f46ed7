//! Completes a partly covered board, or shows that it cannot be completed. The board's shorter side
//! must be at most 16.
//!
//! The method is dynamic programming over a broken profile. A sweep visits the cells in reading
//! order. A tromino is placed when its first cell is reached, and extends at most `cols + 1` cells
//! further. So the only state is which of the next `cols + 1` cells are covered: the *profile*.
//! Cell `i` is always bit `i % (cols + 1)` of a profile. A transition therefore adds the same
//! constant to every profile that allows it, so a bit set can apply it to 64 profiles at once.

use crate::board::tiling::{BoardSize, Cell, Quadrant, Tromino};

/// The limit on a board's shorter side. Each extra cell doubles the number of profiles.
pub const MAX_SHORTER_SIDE: u64 = 16;

/// The most cells that a board may have for its completions to be counted. The counts for 16×16
/// would not fit a `u64`.
const MAX_COUNTED_CELLS: usize = 64;

/// Which of the coming cells are already covered, with a bit for each.
type Profile = usize;

/// The profile with none of the coming cells covered. The sweep starts and must end with it.
const NOTHING_AHEAD: Profile = 0;

/// A rectangular board, and which of its cells still need covering.
#[derive(Clone, Debug)]
pub struct PartialBoard {
    /// The board's size, transposed if necessary so that it has no more columns than rows.
    size: BoardSize,
    /// Whether `size` and `free` are transposed from the caller's board.
    is_transposed: bool,
    /// Whether each cell needs covering, in reading order.
    free: Vec<bool>,
}

impl PartialBoard {
    /// The board of `size` on which the cells `taken` need no covering.
    ///
    /// # Panics
    ///
    /// When both sides are longer than [`MAX_SHORTER_SIDE`].
    pub fn new(size: BoardSize, taken: impl IntoIterator<Item = Cell>) -> Self {
        assert!(size.shorter_side() <= MAX_SHORTER_SIDE, "the board is too large for the solver");
        let is_transposed = size.cols > size.rows;
        let size = if is_transposed { size.transposed() } else { size };
        let mut free = vec![true; size.cell_count()];
        for cell in taken {
            free[size.index_of(if is_transposed { cell.transposed() } else { cell })] = false;
        }
        Self { size, is_transposed, free }
    }

    /// Returns trominoes that cover exactly the free cells, or `None` if that is impossible.
    pub fn complete(&self) -> Option<Vec<Tromino>> {
        let cells: Vec<Cell> = self.size.window().cells().collect();
        let reachable = self.reachable_profiles();

        // Walk back from the end, always to a profile that the sweep could reach.
        let mut profile = NOTHING_AHEAD;
        let mut trominoes = Vec::new();
        for (&cell, at_cell) in cells.iter().zip(&reachable).rev() {
            let transition = self.transitions(cell).into_iter().find(|transition| {
                transition.can_lead_to(profile) && at_cell.contains(transition.undo(profile))
            })?;
            profile = transition.undo(profile);
            trominoes.extend(transition.placed);
        }
        trominoes.reverse();
        if self.is_transposed {
            trominoes = trominoes.into_iter().map(Tromino::transposed).collect();
        }
        Some(trominoes)
    }

    /// Counts the ways to cover the free cells. Returns `None` for a board of more than 64 cells.
    pub fn count_completions(&self) -> Option<u64> {
        if self.size.cell_count() > MAX_COUNTED_CELLS {
            return None;
        }
        // For each profile, the number of ways to arrive at the current cell with it.
        let mut ways = vec![0; self.profile_count()];
        ways[NOTHING_AHEAD] = 1;
        for cell in self.size.window().cells() {
            let mut next_ways = vec![0; ways.len()];
            for transition in self.transitions(cell) {
                for profile in (0..ways.len()).filter(|&profile| transition.applies_to(profile)) {
                    next_ways[transition.apply(profile)] += ways[profile];
                }
            }
            ways = next_ways;
        }
        Some(ways[NOTHING_AHEAD])
    }

    /// For each cell in reading order, the profiles with which the sweep can arrive at it.
    fn reachable_profiles(&self) -> Vec<ProfileSet> {
        let mut reachable = Vec::with_capacity(self.free.len());
        let mut current = ProfileSet::empty(self.profile_count());
        current.insert(NOTHING_AHEAD);
        for cell in self.size.window().cells() {
            let mut next = ProfileSet::empty(self.profile_count());
            for transition in self.transitions(cell) {
                next.insert_successors(&current, transition);
            }
            reachable.push(current);
            current = next;
        }
        reachable
    }

    /// How many cells a profile describes.
    fn profile_width(&self) -> usize {
        self.size.cols as usize + 1
    }

    fn profile_count(&self) -> usize {
        1 << self.profile_width()
    }

    /// The bit that stands for `cell` in a profile.
    fn bit(&self, cell: Cell) -> Profile {
        1 << (self.size.index_of(cell) % self.profile_width())
    }

    /// Whether `cell` is on the board and needs covering.
    fn is_free(&self, cell: Cell) -> bool {
        self.size.contains(cell) && self.free[self.size.index_of(cell)]
    }

    /// Every transition that takes the sweep from `cell` to the next cell.
    fn transitions(&self, cell: Cell) -> Vec<ProfileTransition> {
        let cell_bit = self.bit(cell);
        if !self.is_free(cell) {
            return vec![ProfileTransition { tested: cell_bit, from: 0, to: 0, placed: None }];
        }
        // Either an earlier tromino has covered the cell, or a new one starts on it.
        let mut transitions =
            vec![ProfileTransition { tested: cell_bit, from: cell_bit, to: 0, placed: None }];
        let starting_here =
            Quadrant::ALL.map(|orientation| Tromino::starting_at(cell, orientation));
        for tromino in starting_here.into_iter().flatten() {
            let [_, second, third] = tromino.cells();
            if self.is_free(second) && self.is_free(third) {
                let to = self.bit(second) | self.bit(third);
                let placed = Some(tromino);
                transitions.push(ProfileTransition { tested: cell_bit | to, from: 0, to, placed });
            }
        }
        transitions
    }
}

/// One way for the sweep to move on from a cell, as a change to some bits of the profile.
#[derive(Clone, Copy)]
struct ProfileTransition {
    /// The mask of the bits that the transition tests and changes. Other bits stay as they are.
    tested: Profile,
    /// The value that the tested bits must have before the transition.
    from: Profile,
    /// The value of the tested bits after the transition.
    to: Profile,
    /// The tromino that the transition places, if any.
    placed: Option<Tromino>,
}

impl ProfileTransition {
    fn applies_to(self, profile: Profile) -> bool {
        (profile & self.tested) == self.from
    }

    fn can_lead_to(self, profile: Profile) -> bool {
        (profile & self.tested) == self.to
    }

    fn apply(self, profile: Profile) -> Profile {
        (profile & !self.tested) | self.to
    }

    fn undo(self, profile: Profile) -> Profile {
        (profile & !self.tested) | self.from
    }

    /// Restricts the transition to the bits of a profile that `part` extracts.
    fn restricted(self, part: impl Fn(Profile) -> usize) -> Self {
        Self { tested: part(self.tested), from: part(self.from), to: part(self.to), ..self }
    }
}

/// A set of profiles. The low six bits of a profile choose a bit in a word, and the others choose
/// the word.
struct ProfileSet {
    words: Vec<u64>,
}

impl ProfileSet {
    const WORD_BITS: usize = u64::BITS as usize;

    fn empty(profile_count: usize) -> Self {
        Self { words: vec![0; profile_count.div_ceil(Self::WORD_BITS)] }
    }

    fn word_of(profile: Profile) -> usize {
        profile / Self::WORD_BITS
    }

    fn bit_of(profile: Profile) -> usize {
        profile % Self::WORD_BITS
    }

    fn insert(&mut self, profile: Profile) {
        self.words[Self::word_of(profile)] |= 1 << Self::bit_of(profile);
    }

    fn contains(&self, profile: Profile) -> bool {
        self.words[Self::word_of(profile)] & (1 << Self::bit_of(profile)) != 0
    }

    /// Adds the results of `transition` on all `profiles` that allow it, a word at a time.
    fn insert_successors(&mut self, profiles: &Self, transition: ProfileTransition) {
        let between_words = transition.restricted(Self::word_of);
        let within_word = transition.restricted(Self::bit_of);
        let mut applicable_bits = 0u64;
        for bit in (0..Self::WORD_BITS).filter(|&bit| within_word.applies_to(bit)) {
            applicable_bits |= 1 << bit;
        }
        for (index, &word) in profiles.words.iter().enumerate() {
            if between_words.applies_to(index) {
                // Shifting the word subtracts `from` from each of its profiles, and then adds `to`.
                let moved = ((word & applicable_bits) >> within_word.from) << within_word.to;
                self.words[between_words.apply(index)] |= moved;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;
    use crate::board::tiling::tests::seeded;

    fn cells(size: BoardSize) -> impl Iterator<Item = Cell> {
        size.window().cells()
    }

    fn count(size: BoardSize, defect: Cell) -> u64 {
        PartialBoard::new(size, [defect]).count_completions().unwrap()
    }

    fn assert_exact_cover(size: BoardSize, taken: &[Cell], trominoes: &[Tromino]) {
        let mut covered: Vec<_> = trominoes.iter().flat_map(|tromino| tromino.cells()).collect();
        covered.extend(taken);
        covered.sort_unstable();
        assert_eq!(covered, cells(size).collect::<Vec<_>>());
    }

    /// Counts the ways to cover `free` by trying every L over its first cell. This shares no code
    /// with the sweep.
    fn count_by_backtracking(free: &BTreeSet<Cell>) -> u64 {
        let Some(&first) = free.first() else {
            return 1;
        };
        let mut ways = 0;
        for left in first.col.saturating_sub(1)..=first.col {
            for orientation in Quadrant::ALL {
                let cells = Tromino { block: Cell::new(first.row, left), orientation }.cells();
                if cells.contains(&first) && cells.iter().all(|cell| free.contains(cell)) {
                    ways += count_by_backtracking(&(free - &BTreeSet::from(cells)));
                }
            }
        }
        ways
    }

    fn assert_agrees_with_backtracking(size: BoardSize, taken: &[Cell]) {
        let free = cells(size).filter(|cell| !taken.contains(cell)).collect();
        let ways = count_by_backtracking(&free);
        let board = PartialBoard::new(size, taken.iter().copied());
        assert_eq!(board.count_completions(), Some(ways), "{size:?} without {taken:?}");
        match board.complete() {
            Some(trominoes) => assert_exact_cover(size, taken, &trominoes),
            None => assert_eq!(ways, 0, "{size:?} without {taken:?}"),
        }
    }

    #[test]
    fn counts_match_the_published_ones() {
        let four = BoardSize::square(4);
        assert!(cells(four).all(|defect| count(four, defect) == 1));
        let eight = BoardSize::square(8);
        assert_eq!(count(eight, Cell::new(0, 0)), 30_355);
        // This total is a term of OEIS A233807.
        assert_eq!(cells(eight).map(|defect| count(eight, defect)).sum::<u64>(), 943_096);
    }

    #[test]
    fn bare_boards_are_completed_at_every_size() {
        for size in [2, 4, 8, 16].map(BoardSize::square) {
            for defect in cells(size).step_by(7) {
                let trominoes = PartialBoard::new(size, [defect]).complete().unwrap();
                assert_exact_cover(size, &[defect], &trominoes);
            }
        }
    }

    #[test]
    fn small_rectangles_agree_with_plain_backtracking() {
        for rows in 1..=5 {
            for cols in 1..=7 {
                for size in [BoardSize { rows, cols }, BoardSize { rows: cols, cols: rows }] {
                    assert_agrees_with_backtracking(size, &[]);
                    for cell in cells(size) {
                        assert_agrees_with_backtracking(size, &[cell]);
                        if cell != Cell::default() {
                            assert_agrees_with_backtracking(size, &[Cell::default(), cell]);
                        }
                    }
                }
            }
        }
    }

    #[test]
    fn the_widest_boards_are_completed_however_many_rows_they_have() {
        let defect = Cell::new(1, 15);
        for rows in [4, 7, 19] {
            let size = BoardSize { rows, cols: MAX_SHORTER_SIDE };
            let trominoes = PartialBoard::new(size, [defect]).complete().unwrap();
            assert_exact_cover(size, &[defect], &trominoes);
        }
    }

    #[test]
    fn a_walled_in_corner_cannot_be_completed() {
        let wall = [(0, 1), (1, 0), (1, 1), (9, 9)].map(|(row, col)| Cell::new(row, col));
        assert_eq!(PartialBoard::new(BoardSize::square(16), wall).complete(), None);
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_completion_is_found_just_when_one_is_counted(
            taken in prop::sample::subsequence(cells(BoardSize::square(8)).collect::<Vec<_>>(), 1..8),
        ) {
            let size = BoardSize::square(8);
            let board = PartialBoard::new(size, taken.iter().copied());
            let completion = board.complete();
            prop_assert_eq!(completion.is_some(), board.count_completions() > Some(0));
            if let Some(trominoes) = completion {
                assert_exact_cover(size, &taken, &trominoes);
            }
        }
    }
}
