//! Finds the wrong line by mending it.
//!
//! A wrong write may be due to its own line, to a test that let it run, or to a value that it was
//! given, and a log cannot always tell which. So one copy of the program is built in which any one
//! token can be changed at run time. A line is proved wrong if such a change in it makes every
//! board come out right.

use super::Tracer;
use super::tracer::Trial;
use crate::board::tiling::Tiling;
use crate::grade::build::ProgramBuilder;
use crate::grade::launch::{Error, Runner};
use crate::replay::SourceLine;

/// A change that mends fewer boards than this may do so by chance. It is as many as a 4×4 has.
const MIN_BOARDS: usize = 16;

/// A change of one token in the source.
#[derive(Clone, Debug)]
pub struct Edit {
    pub line: SourceLine,
    /// The text that goes, and that which takes its place.
    pub old: String,
    pub new: String,
    /// The whole line after the change.
    pub new_line: String,
}

/// What the search starts from.
pub struct Search<'a> {
    /// The lines to change, in groups. A group is tried only if those before it have no repair.
    pub lines: [Vec<SourceLine>; 2],
    /// A board that the function gets wrong.
    pub failing: Tiling,
    /// The boards that a repair must get right.
    pub boards: &'a [Tiling],
}

impl Search<'_> {
    /// The first edit that makes the function of `tracer` get all the boards right, if there is one.
    pub fn run(&self, tracer: &Tracer, builder: &ProgramBuilder) -> Result<Option<Edit>, Error> {
        if self.boards.len() < MIN_BOARDS {
            return Ok(None);
        }
        let Some((editable, edits)) = tracer.with_edits(builder, &self.lines.concat())? else {
            return Ok(None);
        };
        for lines in &self.lines {
            let in_group = (0..edits.len()).filter(|&edit| lines.contains(&edits[edit].line));
            if let Some(edit) = self.first_repair(&editable, &builder.runner, in_group.collect())? {
                return Ok(Some(edits[edit].clone()));
            }
        }
        Ok(None)
    }

    /// The first of `edits` that passes every board. Most fail any one board, so all are tried on
    /// one, and then again on each board that the best so far has turned out to fail.
    fn first_repair(
        &self,
        editable: &Tracer,
        runner: &Runner,
        mut edits: Vec<usize>,
    ) -> Result<Option<usize>, Error> {
        let mut board = self.failing;
        loop {
            let trials: Vec<_> = edits.iter().map(|&edit| Trial::edited(board, edit)).collect();
            let mut passes = editable.passes(runner, &trials)?.into_iter();
            edits.retain(|_| passes.next() == Some(true));
            let Some(&best) = edits.first() else { return Ok(None) };
            let trials: Vec<_> = self.boards.iter().map(|&own| Trial::edited(own, best)).collect();
            match editable.passes(runner, &trials)?.iter().rposition(|has_passed| !has_passed) {
                Some(index) => board = self.boards[index],
                None => return Ok(Some(best)),
            }
            edits.remove(0);
        }
    }
}
