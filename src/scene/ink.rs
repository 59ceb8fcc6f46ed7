//! The roles that a square can have, and the rules that colour the trominoes.

use crate::tiling::Quadrant;

/// One of three classes such that trominoes that share an edge are never in the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shade {
    /// The smallest trominoes in the picture alternate like the squares of a chessboard.
    FineEven,
    FineOdd,
    /// The larger sub-boards' trominoes never touch each other.
    Coarse,
}

/// The colour that a colouring gives a tromino.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hue {
    Shade(Shade),
    /// A level of 2 or more.
    Level(u8),
    Facing(Quadrant, Shade),
}

impl Hue {
    /// The hue of `level` in the colouring by level, when it is the smallest in the picture or not.
    pub fn of_level(level: u32, is_finest: bool) -> Self {
        if is_finest { Self::Shade(Shade::FineEven) } else { Self::Level(level as u8) }
    }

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

    /// The hue of a tromino of `shade`, which a call of `level` placed with this `orientation`.
    pub fn hue(self, shade: Shade, level: u32, orientation: Quadrant) -> Hue {
        match (self, shade) {
            (Self::Level, Shade::Coarse) => Hue::Level(level as u8),
            // Neighbours may have the same orientation, so each comes in three shades.
            (Self::Orientation, _) => Hue::Facing(orientation, shade),
            _ => Hue::Shade(shade),
        }
    }
}

/// What a part of the picture stands for. Where two squares of one piece differ, the joint between
/// them takes the ink that comes first here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ink {
    /// Behind the board, and between its pieces.
    Backdrop,
    /// Not covered; this many greys lighter than the darkest.
    Bare(u8),
    /// Part of a tromino that has its number but is not yet written here.
    Ghost,
    /// The same, of the current call.
    CurrentGhost,
    /// In an overview, a large L whose centre tromino is placed but whose blocks are unfinished.
    Begun,
    Dimmed(Hue),
    Piece(Hue),
    /// A tromino that turned when the defect moved.
    Turned(Shade),
    /// Picked out, but not as the current tromino: a choice being tried, a piece under the hand.
    Held,
    Current,
    Hole,
    Fault,
    Defect,
    Frame,
    /// The lines between quadrants.
    Divider,
    Locator,
}

impl Ink {
    pub const BARE: Self = Self::Bare(0);
    /// Bare and within the current sub-board, whose quadrants alternate between these two.
    pub const BARE_EVEN: Self = Self::Bare(6);
    pub const BARE_ODD: Self = Self::Bare(3);

    pub fn is_bare(self) -> bool {
        matches!(self, Self::Bare(_))
    }
}
