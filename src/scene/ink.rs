//! The roles that a square can have, and the rules that colour the trominoes.

use crate::board::tiling::{Cell, Quadrant};

/// A class of trominoes, of which no two share an edge. A square of side 2^k needs only three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shade {
    /// The smallest trominoes in the picture alternate like the squares of a chessboard.
    FineEven,
    FineOdd,
    /// The trominoes of larger sub-boards never touch each other.
    Coarse,
    /// On other rectangles, a small tromino may touch both of the fine shades.
    FirstSpare,
    SecondSpare,
    ThirdSpare,
}

impl Shade {
    pub const OF_SQUARES: [Self; 3] = [Self::FineEven, Self::FineOdd, Self::Coarse];

    /// The fine shade of `block`, where blocks alternate like the squares of a chessboard.
    #[inline]
    pub fn alternating(block: Cell) -> Self {
        if block.row % 2 == block.col % 2 { Self::FineEven } else { Self::FineOdd }
    }
}

/// The colour that a colouring gives a tromino.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hue {
    Shade(Shade),
    /// The whole board's own tromino, the four of its quadrants, and the sixteen of theirs. These
    /// few are vivid, so that they mark out a large board.
    Centre,
    QuadrantCentre,
    SixteenthCentre,
    /// The levels between those and the finest are quiet, and take turns.
    EvenLevel,
    OddLevel,
    Facing(Quadrant, Shade),
}

impl Hue {
    /// The hue of a piece that stands for its orientation alone.
    pub fn facing(orientation: Quadrant) -> Self {
        Self::Facing(orientation, Shade::Coarse)
    }

    /// Twelve hues, more than a tromino can have neighbours, with those of `orientation` first.
    pub fn for_orientation(orientation: Quadrant) -> impl Iterator<Item = Self> {
        let shades = |facing| {
            [Shade::Coarse, Shade::FineEven, Shade::FineOdd]
                .map(|shade| Self::Facing(facing, shade))
        };
        [orientation].into_iter().chain(orientation.others()).flat_map(shades)
    }
}

/// What a colouring needs to know of a tromino.
#[derive(Clone, Copy, Debug)]
pub struct PieceTraits {
    pub shade: Shade,
    /// How many calls are above the one that placed it, and how many below.
    pub depth: u32,
    pub level: u32,
    pub orientation: Quadrant,
}

/// A rule for colouring trominoes. Under each, neighbours differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Colouring {
    #[default]
    Level,
    Orientation,
    Three,
}

impl Colouring {
    pub fn next(self) -> Self {
        match self {
            Self::Level => Self::Orientation,
            Self::Orientation => Self::Three,
            Self::Three => Self::Level,
        }
    }

    #[inline]
    pub fn hue(self, piece: PieceTraits) -> Hue {
        match (self, piece.shade) {
            (Self::Level, Shade::Coarse) => match piece.depth {
                0 => Hue::Centre,
                1 => Hue::QuadrantCentre,
                2 => Hue::SixteenthCentre,
                _ if piece.level.is_multiple_of(2) => Hue::EvenLevel,
                _ => Hue::OddLevel,
            },
            // Neighbours may have the same orientation, so each comes in three shades.
            (Self::Orientation, shade) => Hue::Facing(piece.orientation, shade),
            (_, shade) => Hue::Shade(shade),
        }
    }
}

/// Where a bare cell lies. The nearer it is to the current sub-board, the more it stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Floor {
    Outside,
    /// In the sub-board that encloses the current one.
    Parent,
    /// On a board that has no current sub-board.
    Whole,
    /// In the current sub-board.
    Subject,
}

/// What a part of the picture stands for. Where two squares of one piece differ, the joint between
/// them takes the ink that comes first here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ink {
    /// Behind the board, and between its pieces.
    Backdrop,
    Bare(Floor),
    /// Every other bare cell, where there is no gutter to tell cells apart.
    Chequer(Floor),
    /// In an overview, a large L whose centre tromino is placed but whose blocks are unfinished.
    Begun,
    Faded(Hue),
    Piece(Hue),
    /// A tromino that turned when the defect moved.
    Turned(Hue),
    /// Picked out, but not as the current tromino: a choice being tried, a piece under the hand.
    Held,
    Current,
    Fault,
    Defect,
    /// The mark on a cell that someone points at.
    Point,
    Frame,
    /// The lines between quadrants, and around the sub-boards that enclose the current one.
    Divider,
}

impl Ink {
    pub const BARE: Self = Self::Bare(Floor::Whole);
    pub const SUBJECT: Self = Self::Bare(Floor::Subject);
    pub const OUTSIDE: Self = Self::Bare(Floor::Outside);

    pub fn is_bare(self) -> bool {
        matches!(self, Self::Bare(_) | Self::Chequer(_))
    }
}
