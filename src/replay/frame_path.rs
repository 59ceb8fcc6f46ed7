//! The path along which the frame is animated from one sub-board to the next.

use std::time::Duration;

use crate::board::tiling::{Cell, Window};

/// The sub-boards through which the frame travels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FramePath {
    stops: Vec<Window>,
}

/// A position on a frame's path: the fraction `share` of the way from one stop to the next.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    pub from: Window,
    pub to: Window,
    pub share: f64,
}

impl Leg {
    /// Rounds the position to whole cells, for a picture whose frames run between cells.
    pub fn in_cells(self) -> Window {
        let Self { from, to, share } = self;
        let between = |from: u64, to: u64| {
            let covered =
                ((from.abs_diff(to) as f64 * share).round() as u64).min(from.abs_diff(to));
            if from < to { from + covered } else { from - covered }
        };
        Window {
            origin: Cell::new(
                between(from.origin.row, to.origin.row),
                between(from.origin.col, to.origin.col),
            ),
            height: between(from.height, to.height),
            width: between(from.width, to.width),
        }
    }
}

impl FramePath {
    /// The duration of the animation, which is short enough that the user never waits for it.
    pub const TIME: Duration = Duration::from_millis(200);

    /// Returns the path between the innermost windows of two call stacks, by way of the deepest
    /// call that they share. Returns `None` if the frame does not move, or if no call is shared.
    pub fn between(old: &[Window], new: &[Window]) -> Option<Self> {
        let shared = old.iter().zip(new).take_while(|(old, new)| old == new).last();
        let mut stops = vec![*old.last()?, *shared?.0, *new.last()?];
        stops.dedup();
        (stops.len() > 1).then_some(Self { stops })
    }

    /// Returns the frame's position after the fraction `share` of the time. It slows at each stop.
    pub fn at(&self, share: f64) -> Leg {
        let legs = self.stops.len() - 1;
        let index = ((share * legs as f64) as usize).min(legs - 1);
        let share = eased(share * legs as f64 - index as f64);
        Leg { from: self.stops[index], to: self.stops[index + 1], share }
    }
}

/// Maps a fraction of the time to a fraction of the distance, easing in and out (smoothstep).
fn eased(share: f64) -> f64 {
    share * share * (3.0 - 2.0 * share)
}
