//! The way that the frame takes from one sub-board to the next.

use std::time::Duration;

use crate::board::tiling::{Cell, Window};

/// The sub-boards through which the frame travels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FramePath {
    stops: Vec<Window>,
}

/// A place on a frame's path: `share` of the way from one stop to the next.
#[derive(Clone, Copy, Debug)]
pub struct Leg {
    pub from: Window,
    pub to: Window,
    pub share: f64,
}

impl Leg {
    /// The window that is nearest to it, for a picture whose frames run between cells.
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
    /// How long it takes, which is short enough never to be waited for.
    pub const TIME: Duration = Duration::from_millis(200);

    /// The way between the last windows of two call stacks, unless the frame stays where it is or
    /// has nowhere to be. When the recursion returns, it leads out through the call that both share.
    pub fn between(old: &[Window], new: &[Window]) -> Option<Self> {
        let shared = old.iter().zip(new).take_while(|(old, new)| old == new).last();
        let mut stops = vec![*old.last()?, *shared?.0, *new.last()?];
        stops.dedup();
        (stops.len() > 1).then_some(Self { stops })
    }

    /// Where the frame is when `share` of the time has passed. It slows down at each stop.
    pub fn at(&self, share: f64) -> Leg {
        let legs = self.stops.len() - 1;
        let index = ((share * legs as f64) as usize).min(legs - 1);
        let share = eased(share * legs as f64 - index as f64);
        Leg { from: self.stops[index], to: self.stops[index + 1], share }
    }
}

/// How much of the way is covered when `share` of the time has passed, setting out and arriving gently.
fn eased(share: f64) -> f64 {
    share * share * (3.0 - 2.0 * share)
}
