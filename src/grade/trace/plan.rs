//! What is known of a function from its source. A log refers to this by numbers.

use std::ops::RangeInclusive;

use crate::grade::homework::SourceFile;
use crate::replay::SourceLine;

#[derive(Debug)]
pub struct Plan {
    pub name: String,
    /// The names of the parameters that are logged.
    pub parameters: Vec<String>,
    /// The lines of the function, and then those of each of its helpers.
    pub functions: Vec<RangeInclusive<SourceLine>>,
    /// The program as it was handed in.
    pub files: Vec<SourceFile>,
    pub sites: Vec<Site>,
    /// If it does, one wrong write can lead a sound line to make another.
    pub reads_board: bool,
    /// Whether the copy can find and move the defect's mark, for which the function must name the board itself.
    pub can_move_mark: bool,
}

/// A call or a write in the source.
#[derive(Debug)]
pub struct Site {
    pub line: SourceLine,
    pub kind: SiteKind,
}

#[derive(Debug)]
pub enum SiteKind {
    /// A call of the function, with the line of the argument for each logged parameter.
    Recursion {
        argument_lines: Vec<SourceLine>,
    },
    Helper,
    Write {
        array: String,
        is_in_helper: bool,
        /// Whether the function counts its trominoes, but writes something else here.
        ignores_counter: bool,
    },
}

impl Plan {
    pub fn first_line(&self) -> SourceLine {
        *self.functions[0].start()
    }

    pub fn last_line(&self) -> SourceLine {
        *self.functions[0].end()
    }

    pub fn text_of(&self, line: SourceLine) -> &str {
        self.files[line.file].text.lines().nth(line.number - 1).unwrap_or_default()
    }

    /// The name of the array that is written at `site`, if that is a write.
    pub fn array_at(&self, site: usize) -> Option<&str> {
        match &self.sites.get(site)?.kind {
            SiteKind::Write { array, .. } => Some(array),
            _ => None,
        }
    }
}
