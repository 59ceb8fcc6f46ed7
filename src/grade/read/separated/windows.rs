//! Picks boards out of a stretch that has too many lines, such as a trace with a board under it.

use std::ops::Range;

use crate::grade::read::likeness::on_three;
use crate::grade::read::lines::InputLine;

/// The ranges of `side` lines that together hold the most Ls, in order. They do not overlap, and
/// of equal choices the later wins, since a board comes after its trace and its input.
pub fn best(lines: &[InputLine], side: usize) -> Vec<Range<usize>> {
    // This counts the Ls that lie wholly in the lines up to each one.
    let mut running_count = vec![0];
    for pair in lines.windows(2) {
        running_count.push(running_count[running_count.len() - 1] + count_ls(&pair[0], &pair[1]));
    }
    let ls_before = |end: usize| running_count[end - 1] - running_count[end - side];

    // This is the most that ranges within the first so many lines can hold.
    let mut most = vec![0; lines.len() + 1];
    for end in side..=lines.len() {
        most[end] = most[end - 1].max(most[end - side] + ls_before(end));
    }

    let mut ranges = Vec::new();
    let mut end = lines.len();
    while end >= side {
        if ls_before(end) > 0 && most[end] == most[end - side] + ls_before(end) {
            ranges.push(end - side..end);
            end -= side;
        } else {
            end -= 1;
        }
    }
    ranges.reverse();
    ranges
}

/// How many 2×2 blocks across two lines have one value on exactly three cells. Zeros do not count,
/// since bare boards and traces are full of them.
fn count_ls(upper: &InputLine, lower: &InputLine) -> usize {
    let columns = || upper.tokens().zip(lower.tokens());
    let blocks = columns().zip(columns().skip(1));
    let labels = blocks.filter_map(|(left, right)| on_three([left.0, left.1, right.0, right.1]));
    labels.filter(|&label| label != "0").count()
}
