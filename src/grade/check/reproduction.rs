//! Asks whether a program with a given change would print a board.
//!
//! Boards are compared by which cells share a label, so the numbering does not matter.

use std::collections::HashMap;

use super::label_kind::Blanks;
use crate::board::tiling::{Cell, Tiling};
use crate::grade::read::{Board, Label};
use crate::replay::program::{BaseCase, Counter, Program, Style, Written};

/// A board that programs are tried against.
pub struct Target {
    k: u32,
    /// For each cell, in reading order, an index that is the same just where the label is.
    groups: Vec<usize>,
    facts: Vec<GroupFacts>,
}

#[derive(Clone, Copy)]
struct GroupFacts {
    is_blank: bool,
    is_zero: bool,
    size: usize,
}

impl Target {
    /// `board` must have side 2^`k`.
    pub fn new(board: &Board, k: u32) -> Self {
        let blanks = Blanks::of(board);
        let mut facts = Vec::new();
        let mut known = HashMap::new();
        let mut groups = Vec::new();
        for &label in board.labels() {
            let group = *known.entry(label).or_insert_with(|| {
                facts.push(GroupFacts {
                    is_blank: blanks.contains(label),
                    is_zero: label == Label::ZERO,
                    size: 0,
                });
                facts.len() - 1
            });
            facts[group].size += 1;
            groups.push(group);
        }
        Self { k, groups, facts }
    }

    /// Whether `program` prints this board for `defect`, in any style.
    pub fn is_printed_by(&self, program: &Program, defect: Cell) -> bool {
        let tiling = Tiling::clamped(self.k, defect);
        let matches = |style: Style, is_strict| {
            self.mismatches(&style.run(program, &tiling), &tiling, is_strict).next().is_none()
        };
        if program.counter != Counter::CopiedToLocal {
            let base_cases = [BaseCase::Return, BaseCase::CountAndReturn, BaseCase::Fill];
            return base_cases
                .into_iter()
                .flat_map(Style::all_with)
                .any(|style| matches(style, true));
        }
        // With a local `t`, the order matters only to contested cells, so one run rules out most programs.
        [BaseCase::Return, BaseCase::Fill].into_iter().any(|base_case| {
            matches(Style::in_textbook_order(base_case), false)
                && Style::all_with(base_case).any(|style| matches(style, true))
        })
    }

    /// Roughly how many cells differ from what `program` prints. It is `None` if that is the right
    /// board, since a change that does no harm explains nothing.
    pub fn distance(&self, program: &Program, defect: Cell) -> Option<usize> {
        let tiling = Tiling::clamped(self.k, defect);
        let style = Style::in_textbook_order(BaseCase::Return);
        let cells = style.run(program, &tiling);
        (cells != style.run(&Program::textbook(), &tiling))
            .then(|| self.mismatches(&cells, &tiling, true).count())
    }

    /// The indices of the cells at which numbers and labels fail to pair off one to one.
    /// Contested cells count only if it `is_strict`.
    fn mismatches(
        &self,
        cells: &[Written],
        tiling: &Tiling,
        is_strict: bool,
    ) -> impl Iterator<Item = usize> {
        let defect = tiling.size().index_of(tiling.defect());
        let mut value_of_group = vec![0; self.facts.len()];
        // No program takes twice as many numbers as there are cells.
        let mut is_value_paired = vec![false; 2 * cells.len()];
        (0..cells.len()).filter(move |&index| {
            let Written { value, is_contested } = cells[index];
            let group = self.groups[index];
            let facts = self.facts[group];
            let agrees = if is_contested && !is_strict {
                true
            } else if value == 0 {
                // Any label that stands alone may be the mark for the defect.
                facts.is_blank || (index == defect && facts.size == 1)
            } else if facts.is_blank && !(facts.is_zero && value == 1) {
                false
            } else if value_of_group[group] == 0 && !is_value_paired[value as usize] {
                value_of_group[group] = value;
                is_value_paired[value as usize] = true;
                true
            } else {
                value_of_group[group] == value
            };
            !agrees
        })
    }
}
