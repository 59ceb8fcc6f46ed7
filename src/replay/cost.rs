//! What a run costs, in words that a pane has only to fit.

use crate::board::tiling::trominoes_in;
use crate::text::Phrase;

/// Up to this k, the number of calls is short enough to be written in digits.
const MAX_K_IN_DIGITS: u32 = 15;

/// The cost of a run: the sum of its calls, and how that grows with the board.
#[derive(Clone, Debug)]
pub struct Cost {
    /// The sum of the calls at all depths, where that means something.
    pub total: Option<Phrase>,
    /// The lines that lead up to the result.
    pub working: Vec<Phrase>,
    pub result: Phrase,
    /// The lines that follow the result, as far as there is room.
    pub remarks: Vec<Phrase>,
    /// The result in a line that needs no working.
    pub in_short: Phrase,
}

impl Cost {
    /// A cost that one line says in full.
    pub fn stated(total: Option<Phrase>, result: Phrase) -> Self {
        Self { total, working: Vec::new(), in_short: result.clone(), result, remarks: Vec::new() }
    }

    /// The textbook's recurrence, solved line by line, for a square of side 2^`k`.
    pub fn of_square(k: u32) -> Self {
        let formula = |text: &str| Phrase::Formula { text: text.to_owned() };
        let total = if k <= MAX_K_IN_DIGITS {
            format!("T({k}) = {}", trominoes_in(k + 1))
        } else {
            format!("T({k}) = (4^{} − 1)/3", k + 1)
        };
        Self {
            total: Some(formula(&total)),
            working: ["T(0) = 1", "T(k) = 4T(k−1) + 1", "     = 1 + 4 + … + 4^k"]
                .map(formula)
                .into(),
            result: formula("     = (4^(k+1) − 1)/3 = O(4^k)"),
            remarks: vec![Phrase::CostInSide, Phrase::CostInCells],
            in_short: formula("T(k) = 4T(k−1) + 1 = O(4^k)"),
        }
    }

    /// How many lines it takes in full.
    pub fn line_count(&self) -> usize {
        self.working.len() + 1 + self.remarks.len()
    }
}
