//! Which parameters of a function are the origin, the hole and the side, and how each is counted.

use super::log::{LoggedCall, NewArgument};
use crate::board::tiling::{Cell, Tiling};
use crate::replay::program::{Arguments, cell_at};

#[derive(Clone, Copy, Debug)]
pub struct Roles {
    pub origin: PlaceParameters,
    /// A function that searches the board for its hole has none.
    pub hole: Option<PlaceParameters>,
    /// Whether the hole is counted from the corner of its own sub-board.
    pub is_hole_relative: bool,
    /// The index of its parameter.
    pub side: usize,
    /// Whether the side is given as k.
    pub is_exponent: bool,
    /// The index of the board's first row and column in the array.
    pub base: i64,
}

/// Two parameters that name a cell.
#[derive(Clone, Copy, Debug)]
pub struct PlaceParameters {
    /// The indices of the row's and of the column's.
    pub indices: [usize; 2],
    /// Their value in the board's first row and column.
    pub base: i64,
}

/// Where a call is told to work, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Task {
    pub origin: [i64; 2],
    pub hole: Option<[i64; 2]>,
    pub side: i64,
}

impl Task {
    pub fn arguments(self, hole_if_none: [i64; 2]) -> Arguments {
        let [tr, tc] = self.origin.map(i128::from);
        let [dr, dc] = self.hole.unwrap_or(hole_if_none).map(i128::from);
        Arguments { tr, tc, dr, dc, size: self.side.into() }
    }

    pub fn contains(self, place: [i64; 2]) -> bool {
        (0..2).all(|axis| (self.origin[axis]..self.origin[axis] + self.side).contains(&place[axis]))
    }
}

pub fn place_of(cell: Cell) -> [i64; 2] {
    [cell.row as i64, cell.col as i64]
}

pub fn cell_of(place: [i64; 2]) -> Option<Cell> {
    cell_at(place.map(i128::from))
}

impl Roles {
    /// The indices of all the parameters that have a role.
    pub fn parameters(self) -> Vec<usize> {
        let places = [self.origin].into_iter().chain(self.hole);
        places.flat_map(|place| place.indices).chain([self.side]).collect()
    }

    /// What `call` is told. An argument that is no whole number counts as one that is off the board.
    pub fn task(self, call: &LoggedCall) -> Task {
        let value = |parameter: usize| call.data.values[parameter].unwrap_or(-1);
        let place = |own: PlaceParameters| own.indices.map(|index| value(index) - own.base);
        let side = match value(self.side) {
            exponent @ 0.. if self.is_exponent => 1 << exponent.min(i64::from(u32::BITS)),
            side => side.max(0),
        };
        let origin = place(self.origin);
        let start = if self.is_hole_relative { origin } else { [0, 0] };
        let hole = self.hole.map(place).map(|[row, col]| [start[0] + row, start[1] + col]);
        Task { origin, hole, side }
    }

    /// A place in the program's array, counted from 0.
    pub fn counted_from_0(self, place: [i64; 2]) -> [i64; 2] {
        place.map(|own| own - self.base)
    }

    pub fn in_array(self, cell: Cell) -> [i64; 2] {
        place_of(cell).map(|own| own + self.base)
    }

    /// The arguments that make the outermost call tile `tiling`.
    pub fn arguments_for(self, tiling: &Tiling) -> Vec<NewArgument> {
        let side = if self.is_exponent { tiling.k().into() } else { tiling.side() as i64 };
        let mut arguments = vec![NewArgument { parameter: self.side, value: side }];
        if let Some(PlaceParameters { indices, base }) = self.hole {
            for (parameter, place) in indices.into_iter().zip(place_of(tiling.defect())) {
                arguments.push(NewArgument { parameter, value: place + base });
            }
        }
        arguments
    }
}
