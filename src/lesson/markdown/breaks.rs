//! Distinguishes a deliberate line break from one that only wraps prose.
//!
//! Markdown joins all the lines of a paragraph, but the editors in which people write notes do not.
//! Wrongly keeping a break costs little, while wrongly dropping one can change the meaning. So a
//! break is kept unless it falls inside a sentence, at the end of a line that looks full.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::text::{self, pattern};

/// The least width of a wrapped line. `MIN_WIDTH_IN_SENTENCE` applies if a later line of the
/// paragraph ends a sentence, and `MIN_WIDTH` otherwise.
const MIN_WIDTH_IN_SENTENCE: usize = 24;
const MIN_WIDTH: usize = 50;
/// The greatest width of a wrapped line, since nobody wraps prose wider than this.
const MAX_WIDTH: usize = 130;
/// A wrapped line is at least this fraction of the next line's width.
const MIN_SHARE_OF_NEXT: f64 = 0.7;

/// Returns, for each line of `text`, whether the break at its end only wraps prose.
pub fn wrapped_lines(text: &str) -> Vec<bool> {
    let lines: Vec<_> = text.split('\n').map(|line| line.trim_matches([' ', '\t', '>'])).collect();
    lines.chunk_by(|line, _| !line.is_empty()).flat_map(wrapped_in_paragraph).collect()
}

fn wrapped_in_paragraph(lines: &[&str]) -> Vec<bool> {
    let last_sentence = lines.iter().rposition(|line| ends_sentence(line));
    let runs_on = |index: usize, min_width| {
        let [line, next, ..] = lines[index..] else { return false };
        let width = text::width(line);
        (min_width..=MAX_WIDTH).contains(&width)
            && width as f64 >= MIN_SHARE_OF_NEXT * text::width(next) as f64
            && (width >= MIN_WIDTH || !next.starts_with(|first: char| first.is_ascii_uppercase()))
            && is_prose(line)
            && !begins_afresh(next, line)
    };
    let is_in_sentence = |index: usize| {
        let min_width = match Some(index) < last_sentence {
            true => MIN_WIDTH_IN_SENTENCE,
            // Chinese is seldom wrapped, and its notes often have no full stops.
            false if !lines[index].ends_with(|last: char| last.is_ascii() || last == '，') => {
                return false;
            }
            false => MIN_WIDTH,
        };
        !ends_sentence(lines[index]) && runs_on(index, min_width)
    };
    // In a wrapped paragraph, the end of a sentence may fall at the end of a line by chance.
    let is_wrapped = (0..lines.len()).any(is_in_sentence);
    let ends_by_chance = |index: usize| {
        is_wrapped && lines[index].ends_with(['.', '?', ':', ';']) && runs_on(index, MIN_WIDTH)
    };
    (0..lines.len()).map(|index| is_in_sentence(index) || ends_by_chance(index)).collect()
}

fn ends_sentence(line: &str) -> bool {
    let line = line.trim_end_matches(['*', '_', '"', '”', ')', '）', '\u{200B}']);
    line.ends_with(['.', '!', '?', ':', ';', '。', '！', '？', '：', '；'])
}

/// Whether `line` is mostly words, and so is neither a formula nor a row of a board.
fn is_prose(line: &str) -> bool {
    let words =
        line.split(|character: char| !character.is_alphabetic()).filter(|run| run.len() > 1);
    2 * words.map(text::width).sum::<usize>() > text::width(&line.replace(' ', ""))
}

/// Whether `line` starts a new item rather than continuing the line `before`: it has a number or a
/// label, starts with the same word as `before`, or is an equation.
fn begins_afresh(line: &str, before: &str) -> bool {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^[*_\x{200B}]*(?:[(（]?[0-9]+[.)）、]|[①-⑳•]|[A-Z]\w*(?: \w+)?[*_]*:|[^，。 ]{1,8}：)",
        )
    });
    let first_word = |line: &str| match line.chars().next() {
        Some(first) if !first.is_ascii() => first.to_string(),
        _ => line.split(' ').next().unwrap_or_default().to_owned(),
    };
    let is_equation = |line: &str| line.contains('=') && !is_prose(line);
    LABEL.is_match(line) || first_word(line) == first_word(before) || is_equation(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_that_was_wrapped_flows() {
        for text in [
            "One cell is missing, and the rest is to be covered with pieces of three cells, which\nmay not overlap.",
            "Cut the board into four quadrants and\nput one piece at the centre.",
            "这个棋盘缺少一个方格，怎样用骨牌覆盖\n其余的方格？",
            "A board of side $2^k$ has a tiling wherever its defect is, and we now prove\nit by induction on k. The base case is a board with nothing but its defect.\nIt needs no piece.",
            "> The three whole quadrants meet at the centre, and their inner\n> corners make an L",
        ] {
            let wrapped = wrapped_lines(text);
            assert!(wrapped[..wrapped.len() - 1].iter().all(|&flows| flows), "{text}");
        }
    }

    #[test]
    fn a_break_that_was_meant_is_kept() {
        let board = "10 10 11 11 12 12 13 13 14 14 15 15 16 16 17 17 18 18\n"
            .repeat(3)
            .replacen("10", "9", 1);
        for text in [
            "T(0) = 0\nT(1) = 1\nT(k) = 4T(k-1) + 1",
            &board,
            "Input: the size of the board and the place of its defect\nOutput: a tiling.",
            "第一步：把棋盘分成四个大小相同的子棋盘\n第二步：在中心放一块骨牌。",
            "当 k 等于零时棋盘只有一个特殊方格\n当 k 大于零时分成四个子棋盘。",
            "1）左上角子棋盘若不含特殊方格则覆盖右下角\n2）右上角类似。",
            "Proof of the main theorem\nWe cut the board into four quadrants, and put a piece at the centre.",
            "棋盘分成四块，每一块的边长都是原来的一半。\n然后在中心放一块骨牌。",
            "apples\npears",
            "The maximum flow problem again\nFind a flow for all edges.",
            "二叉树的遍历有先序遍历、中序遍历、后序遍历和按层遍历四种\n递归的思想很重要",
        ] {
            assert!(!wrapped_lines(text).contains(&true), "{text}");
        }
    }
}
