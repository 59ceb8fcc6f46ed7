//! A verdict in words.

pub mod class_list;
pub mod feedback;
pub mod json;
pub mod judgement;

use std::path::Path;

use anyhow::{Result, ensure};

use super::names::Named;
use crate::board::tiling::Numbering;
use crate::grade::check::{LabelScheme, ReusedLabel, Verdict};
use crate::grade::read::Note;
use crate::output::{Destination, Inputs, beginning_of};
use crate::text::notation::{Base, Notation};
use crate::text::{Language, Phrase};

/// How many faults are spelled out.
const MAX_LISTED_FAULTS: usize = 8;

/// Which files `judge` may write.
pub struct OutputRules {
    pub inputs: Inputs,
    /// Whether `--force` was given.
    pub may_replace: bool,
}

impl OutputRules {
    /// The destination at `path`, if the rules allow it. `is_ours` tells from the beginning of a
    /// file that `judge` wrote it, which makes it no pupil's even if it lies among theirs.
    fn destination(&self, path: &Path, is_ours: impl Fn(&str) -> bool) -> Result<Destination> {
        let is_input = self.inputs.has_file(path)
            || (self.inputs.has_in_folder(path) && !is_ours(&beginning_of(path)));
        ensure!(!is_input, "it is among the files being judged, and is never replaced");
        ensure!(self.may_replace || !path.exists(), "it exists already; --force replaces it");
        let destination = Destination::new(path)?;
        Ok(if self.may_replace { destination } else { destination.only_if_new() })
    }
}

/// The whole report on a board.
pub fn write(verdict: &Verdict, base: Base, language: Language) -> String {
    let notation = Notation::full(base);
    let mut lines = vec![language.say(&headline(verdict, notation))];
    // Only a square of side 2^k has one tiling that is the textbook's.
    if verdict.is_correct() && verdict.comparison.is_some() {
        lines.push(language.say(&method(verdict)));
    }
    lines.extend(verdict.diagnosis(notation).iter().map(|phrase| language.say(phrase)));
    lines.extend(faults(verdict, notation).map(|fault| format!("  {}", language.say(&fault))));
    lines.extend(
        warnings(verdict, notation)
            .map(|warning| language.say(&Phrase::Warning { text: language.say(&warning) })),
    );
    lines.extend(
        notes(verdict, notation)
            .map(|note| language.say(&Phrase::Note { text: language.say(&note) })),
    );
    lines.push(language.say(&Phrase::CountedFrom { base: base.show(0) }));
    lines.join("\n") + "\n"
}

/// The first line, which says whether the board is correct. In English its form is released.
pub fn headline(verdict: &Verdict, notation: Notation) -> Phrase {
    let size = verdict.board.size();
    let size = format!("{}×{}", size.rows, size.cols);
    let defect = Box::new(match verdict.defect {
        Some(cell) => Phrase::DefectAt { cell: notation.cell(cell) },
        None => Phrase::WithNoDefect,
    });
    if verdict.is_correct() {
        Phrase::BoardIsCorrect { size, defect, count: verdict.trominoes }
    } else {
        Phrase::BoardIsWrong { size, defect, count: verdict.fault_count }
    }
}

/// Says whether a correct board is the recursion's, and if so, how it is labelled.
fn method(verdict: &Verdict) -> Phrase {
    let Some(comparison) = verdict.comparison.filter(|comparison| comparison.has_its_shapes) else {
        return Phrase::OtherMethod;
    };
    match comparison.exact_scheme() {
        _ if verdict.trominoes == 0 => Phrase::MethodBaseCase,
        _ if verdict.notes.contains(&Note::ShapeLabels) => Phrase::MethodOwnLabels,
        // The labels of a list are the places of its trominoes in it, so they tell its order.
        Some(LabelScheme { numbering: Numbering::Tiles, .. }) if verdict.is_list => {
            Phrase::MethodInCallOrder
        }
        _ if verdict.is_list => Phrase::MethodInOtherOrder,
        Some(LabelScheme { numbering, first: 1 }) => {
            Phrase::MethodNumbered { name: numbering.name().to_owned() }
        }
        Some(LabelScheme { numbering, first }) => {
            Phrase::MethodNumberedFrom { name: numbering.name().to_owned(), first }
        }
        None => Phrase::MethodOwnLabels,
    }
}

/// The first few faults, and how many more there are.
fn faults(verdict: &Verdict, notation: Notation) -> impl Iterator<Item = Phrase> {
    let listed = verdict.faults.iter().take(MAX_LISTED_FAULTS);
    let count = verdict.fault_count.saturating_sub(MAX_LISTED_FAULTS);
    listed
        .map(move |fault| fault.describe(&verdict.board, notation))
        .chain((count > 0).then_some(Phrase::AndMore { count }))
}

/// What does not spoil the tiling, but may still be a mistake in the program.
fn warnings(verdict: &Verdict, notation: Notation) -> impl Iterator<Item = Phrase> {
    let reuse = verdict.reused_label.map(|ReusedLabel { cell, repeats }| Phrase::LabelIsReused {
        label: verdict.board.show(verdict.board.at(cell)),
        cell: notation.cell(cell),
        repeats,
    });
    reuse.into_iter().chain(verdict.zero_is_tromino.then_some(Phrase::ZerosAreTromino))
}

/// What was decided where the board left a choice.
fn notes(verdict: &Verdict, notation: Notation) -> impl Iterator<Item = Phrase> {
    let count = verdict.defect_candidates;
    let choice = verdict
        .defect
        .filter(|_| count > 1)
        .map(|cell| Phrase::DefectIsChosen { count, cell: notation.cell(cell) });
    let mark = verdict
        .odd_mark()
        .map(|label| Phrase::LoneLabelIsMark { label: verdict.board.show(label) });
    choice.into_iter().chain(mark).chain(verdict.notes.iter().map(Note::describe))
}
