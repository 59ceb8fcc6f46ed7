//! The roles that a drawn cell or block can have, and the rules that colour the trominoes.

use crate::board::tiling::{BoardSize, Cell, Quadrant, Tromino};

/// A colour class: no two trominoes of one shade share an edge. A board of side 2^k needs three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shade {
    /// The smallest trominoes shown alternate between this and `FineOdd`, like a chessboard.
    FineEven,
    FineOdd,
    /// The shade of the trominoes of all larger sub-boards, which never touch each other.
    Coarse,
    /// The spares are for other rectangles, where a small tromino may touch both fine shades.
    FirstSpare,
    SecondSpare,
    ThirdSpare,
}

impl Shade {
    pub const OF_SQUARES: [Self; 3] = [Self::FineEven, Self::FineOdd, Self::Coarse];
    pub const FINE: [Self; 5] =
        [Self::FineEven, Self::FineOdd, Self::FirstSpare, Self::SecondSpare, Self::ThirdSpare];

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
    /// Colour by level. In an exported file, the smallest trominoes are coloured by their shade.
    Level(LevelColour, Shade),
    /// Colour by level, on a screen that has no room for gaps. The smallest trominoes are muted
    /// blues, so that the others, which never touch, stand out as Ls.
    Gapless(LevelColour, Shade),
    Facing(Quadrant, Shade),
}

/// The colours of the levels. A level keeps its colour on a board of any size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LevelColour {
    Blue,
    Pink,
    Green,
    Violet,
    Orange,
    Teal,
}

impl LevelColour {
    /// Blue is for 2×2 sub-boards alone. The other colours repeat every five levels.
    #[inline]
    pub fn of(level: u32) -> Self {
        const REPEATED: [LevelColour; 5] = {
            use LevelColour::{Green, Orange, Pink, Teal, Violet};
            [Pink, Green, Violet, Orange, Teal]
        };
        level.checked_sub(2).map_or(Self::Blue, |above| REPEATED[above as usize % REPEATED.len()])
    }
}

impl Hue {
    /// Returns the hue that represents `level`, without variation by shade.
    pub fn of_level(level: u32) -> Self {
        Self::Level(LevelColour::of(level), Shade::Coarse)
    }

    /// Returns the hue that represents `orientation`, without variation by shade.
    pub fn facing(orientation: Quadrant) -> Self {
        Self::Facing(orientation, Shade::Coarse)
    }

    pub fn shade(self) -> Shade {
        match self {
            Self::Shade(shade)
            | Self::Level(_, shade)
            | Self::Gapless(_, shade)
            | Self::Facing(_, shade) => shade,
        }
    }

    /// Adapts the hue for a screen. Neighbours need different shades only if there are no gaps.
    #[inline]
    fn on_screen(self, has_gaps: bool) -> Self {
        match (self, has_gaps) {
            (Self::Level(_, Shade::Coarse), true) => self,
            // The smallest trominoes in view get the colour of level 1, whatever their real level.
            (Self::Level(..), true) => Self::of_level(1),
            (Self::Facing(orientation, _), true) => Self::facing(orientation),
            (Self::Level(colour, shade), false) => Self::Gapless(colour, shade),
            (Self::Shade(shade), false) => Self::Gapless(LevelColour::Pink, shade),
            _ => self,
        }
    }
}

/// What a colouring needs to know of a tromino.
#[derive(Clone, Copy, Debug)]
pub struct PieceTraits {
    pub shade: Shade,
    /// The level of the sub-board at whose centre it lies.
    pub level: u32,
    pub orientation: Quadrant,
}

/// A rule for colouring trominoes. Under every rule, neighbours differ unless a gap separates them.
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
        match self {
            Self::Level => Hue::Level(LevelColour::of(piece.level), piece.shade),
            Self::Orientation => Hue::Facing(piece.orientation, piece.shade),
            Self::Three => Hue::Shade(piece.shade),
        }
    }
}

/// The role of a part of the picture, which a palette maps to a colour. Where two squares of one
/// piece have different inks, the joint between them takes the ink that is declared first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ink {
    /// The background, behind the board and between its pieces.
    Backdrop,
    /// A bare cell outside the current sub-board.
    Outside,
    /// Any other bare cell.
    Bare,
    /// In an overview, a large L whose centre tromino is placed but whose blocks are unfinished.
    Begun,
    /// On a map, a tromino that is yet to be placed.
    ToCome(Shade),
    Piece(Hue),
    /// A tromino that changed, by turning, when the defect moved.
    Turned(Shade),
    /// A secondary highlight, such as for a choice being tried or a piece that differs.
    Held,
    Current,
    /// In the puzzle, a cell of the piece being placed that is already occupied.
    Overlap,
    Fault,
    Defect,
    /// The mark that a user or a lesson puts on a cell to draw attention to it.
    Point,
    /// The line around the current sub-board.
    Frame,
    /// In a picture with no gaps, the frame where it is drawn over one of the smallest trominoes.
    FrameOver(Shade),
    /// The lines between the quadrants of the current sub-board.
    Cut,
    /// The lines around the sub-boards that enclose the current sub-board.
    Enclosing,
}

impl Ink {
    pub fn is_bare(self) -> bool {
        matches!(self, Self::Bare | Self::Outside)
    }

    /// Whether this is a bare cell, the backdrop, a cut or an enclosing frame.
    pub fn is_background(self) -> bool {
        self.is_bare() || matches!(self, Self::Backdrop | Self::Cut | Self::Enclosing)
    }

    /// Adapts the ink for a screen, according to whether the picture `has_gaps` between pieces.
    #[inline]
    pub fn on_screen(self, has_gaps: bool) -> Self {
        match self {
            Self::Piece(hue) => Self::Piece(hue.on_screen(has_gaps)),
            Self::Turned(_) if has_gaps => Self::Turned(Shade::Coarse),
            Self::ToCome(shade) if has_gaps && shade != Shade::Coarse => {
                Self::ToCome(Shade::FineOdd)
            }
            _ => self,
        }
    }

    /// The ink of a square over which a frame passes, in a picture with no gaps. The smallest
    /// trominoes show through the frame, and any other piece stays in front of it.
    pub fn under_frame(self) -> Self {
        let shade = match self {
            _ if self.is_background() => return Self::Frame,
            Self::Piece(hue) => hue.shade(),
            Self::ToCome(shade) => shade,
            _ => return self,
        };
        if shade == Shade::Coarse { self } else { Self::FrameOver(shade) }
    }
}

/// Assigns fine shades to the trominoes of a board, so that neighbours differ.
pub struct Shading {
    /// The length of a row of `bits`. A border of empty cells gives every cell four neighbours.
    stride: usize,
    /// For each cell, 0 or a single bit, whose position is the shade's index in [`Shade::FINE`].
    bits: Vec<u16>,
}

impl Shading {
    pub fn new(size: BoardSize) -> Self {
        let stride = size.cols as usize + 2;
        Self { stride, bits: vec![0; (size.rows as usize + 2) * stride] }
    }

    /// Gives `tromino` a fine shade that no neighbour has. If all are taken, this tries to free one
    /// by changing the neighbours' shades. If that fails too, the tromino gets no fine shade.
    #[inline]
    pub fn add(&mut self, tromino: Tromino) {
        // The first choice depends only on position, so moving the defect changes few shades.
        let is_even = Shade::alternating(tromino.corner().block(1)) == Shade::FineEven;
        let wanted = if is_even { &[0, 1, 2, 3, 4] } else { &[1, 0, 2, 3, 4] };
        let places = tromino.cells().map(|cell| self.place_of(cell));
        let shade = self.first_free(&places, wanted).or_else(|| {
            wanted.iter().copied().find(|&shade| self.clear_beside(&places, shade, wanted))
        });
        if let Some(shade) = shade {
            self.paint(&places, shade);
        }
    }

    /// Returns the shade of `tromino`, which is `Coarse` if it was given no fine shade.
    pub fn shade_of(&self, tromino: Tromino) -> Shade {
        let bit = self.bits[self.place_of(tromino.corner())].checked_ilog2();
        bit.map_or(Shade::Coarse, |index| Shade::FINE[index as usize])
    }

    fn place_of(&self, cell: Cell) -> usize {
        (cell.row as usize + 1) * self.stride + cell.col as usize + 1
    }

    fn around(&self, place: usize) -> [usize; 4] {
        [place - 1, place + 1, place - self.stride, place + self.stride]
    }

    fn paint(&mut self, places: &[usize], shade: usize) {
        for &place in places {
            self.bits[place] = 1 << shade;
        }
    }

    /// The first of `shades` that no cell beside `places` has.
    #[inline]
    fn first_free(&self, places: &[usize], shades: &[usize]) -> Option<usize> {
        let mut taken = 0;
        for &place in places {
            for beside in self.around(place) {
                taken |= self.bits[beside];
            }
        }
        shades.iter().copied().find(|&shade| taken & 1 << shade == 0)
    }

    /// Frees `shade` by giving another of `shades` to each piece beside `places` that has it.
    /// Returns false at the first piece that cannot change.
    #[cold]
    fn clear_beside(&mut self, places: &[usize], shade: usize, shades: &[usize]) -> bool {
        let beside: Vec<_> = places.iter().flat_map(|&place| self.around(place)).collect();
        for place in beside {
            if self.bits[place] == 1 << shade {
                let piece = self.piece_at(place);
                let Some(other) = self.first_free(&piece, shades) else { return false };
                self.paint(&piece, other);
            }
        }
        true
    }

    /// Returns the indices of the piece at `place`: the connected cells that have the same shade.
    fn piece_at(&self, place: usize) -> Vec<usize> {
        let mut piece = vec![place];
        // No cell of an L is more than two steps from another.
        for _ in 0..2 {
            let beside: Vec<_> = piece.iter().flat_map(|&member| self.around(member)).collect();
            piece.extend(beside.into_iter().filter(|&next| self.bits[next] == self.bits[place]));
        }
        piece
    }
}
