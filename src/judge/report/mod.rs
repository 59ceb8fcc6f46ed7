//! The output of `judge`: verdicts in words, a class list, and a feedback file for each pupil.

mod class_list;
mod feedback;
mod writer;

use std::path::Path;

use anyhow::{Result, ensure};
pub use class_list::ClassList;
pub use feedback::Feedback;
pub use writer::ReportWriter;

use crate::output::{Destination, Inputs, beginning_of};

/// Which files `judge` may write.
pub struct OutputRules {
    /// The files that are being judged.
    pub inputs: Inputs,
    /// Whether `--force` was given.
    pub may_replace: bool,
}

impl OutputRules {
    /// The destination at `path`, if the rules allow writing there. `is_ours` recognises an earlier
    /// report by its first bytes, so that it can be replaced even if it lies among the pupils'
    /// files.
    fn destination(&self, path: &Path, is_ours: impl Fn(&str) -> bool) -> Result<Destination> {
        let is_handed_in = self.inputs.has_in_folder(path) && !is_ours(&beginning_of(path));
        ensure!(!is_handed_in, "it is among the files being judged, and is never replaced");
        Ok(Destination::new(path, self.may_replace, &self.inputs)?)
    }
}
