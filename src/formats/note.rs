//! What the reader decided on the way, which the user should know of.

use std::fmt;

use super::Format;
use crate::notation::Base;
use crate::tiling::Quadrant;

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

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::OddCell { line } => {
                write!(out, "The word or empty field on line {line} is taken as a cell.")
            }
            Self::FixedWidth { width } => write!(
                out,
                "The values are not all separated, so they are read in columns {width} wide."
            ),
            Self::StrayLine { line } => {
                write!(out, "Line {line} has values, but is not a row of the board.")
            }
            Self::RowNumbers => {
                write!(out, "The first value of each row is taken as its row number.")
            }
            Self::ColumnNumbers { line } => write!(out, "Line {line} is taken as column numbers."),
            Self::List { format, base } => write!(
                out,
                "This is read as --format {} with --base {}; pieces are numbered as they are listed.",
                if format == Format::Cells { "cells" } else { "corners" },
                base.show(0)
            ),
            Self::BoardLines { first, last } => {
                write!(out, "Lines {first} to {last} are taken as the board.")
            }
            Self::UnfinishedBoards { count: 1 } => {
                write!(out, "A bare or unfinished board is left out.")
            }
            Self::UnfinishedBoards { count } => {
                write!(out, "{count} bare or unfinished boards are left out.")
            }
            Self::ShapeLabels => write!(
                out,
                "The labels tell which way each tromino faces, so the trominoes are numbered here row by row."
            ),
            Self::OtherShapeCodes { lacking } => write!(
                out,
                "The shape codes seem to be in another order. This is a tiling if 1 to 4 mean that the {} cell is lacking; they should mean {}.",
                in_words(lacking),
                in_words(Quadrant::ALL)
            ),
        }
    }
}

fn in_words(quadrants: [Quadrant; 4]) -> String {
    let [first, second, third, fourth] = quadrants.map(|quadrant| match quadrant {
        Quadrant::TopLeft => "top-left",
        Quadrant::TopRight => "top-right",
        Quadrant::BottomLeft => "bottom-left",
        Quadrant::BottomRight => "bottom-right",
    });
    format!("{first}, {second}, {third} or {fourth}")
}
