//! What the reader decided on the way, which the user should know of.

use crate::board::tiling::Quadrant;
use crate::text::Format;
use crate::text::Phrase;
use crate::text::notation::Base;

/// A decision made in reading a board. Lines are counted from 1, as an editor counts them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// A word or a blank on this line was taken as a cell.
    OddCell { line: usize },
    /// The values touch, and were cut into columns of this width.
    FixedWidth { width: usize },
    /// This line is next to the board and has values, but was left out.
    StrayLine { line: usize },
    /// The first value of each row was left out as its number.
    RowNumbers,
    /// This line was left out as column numbers.
    ColumnNumbers { line: usize },
    /// The input was read as a list of trominoes.
    List { format: Format, base: Base },
    /// The board was picked out from among lines that look like its rows.
    BoardLines { first: usize, last: usize },
    /// This many bare or partly covered boards were left out.
    UnfinishedBoards { count: usize },
    /// The labels named orientations, so the trominoes were numbered afresh, row by row.
    ShapeLabels,
    /// A list of corners would be a tiling if its codes 1 to 4 named these lacking cells.
    OtherShapeCodes { lacking: [Quadrant; 4] },
}

impl Note {
    pub fn describe(&self) -> Phrase {
        match *self {
            Self::OddCell { line } => Phrase::NoteOddCell { line },
            Self::FixedWidth { width } => Phrase::NoteFixedWidth { width },
            Self::StrayLine { line } => Phrase::NoteStrayLine { line },
            Self::RowNumbers => Phrase::NoteRowNumbers,
            Self::ColumnNumbers { line } => Phrase::NoteColumnNumbers { line },
            Self::List { format, base } => {
                let format = if format == Format::Cells { "cells" } else { "corners" };
                Phrase::NoteList { format: format.to_owned(), base: base.show(0) }
            }
            Self::BoardLines { first, last } => Phrase::NoteBoardLines { first, last },
            Self::UnfinishedBoards { count } => Phrase::NoteUnfinishedBoards { count },
            Self::ShapeLabels => Phrase::NoteShapeLabels,
            Self::OtherShapeCodes { lacking } => {
                let [one, two, three, four] = lacking.map(Into::into);
                Phrase::NoteOtherShapeCodes { one, two, three, four }
            }
        }
    }
}
