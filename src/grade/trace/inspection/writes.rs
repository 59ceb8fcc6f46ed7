//! Whether a call writes the three cells of its tromino, with a number of their own.

use std::collections::BTreeMap;

use super::{Duty, Inspection};
use crate::board::tiling::{Cell, SubBoard};
use crate::grade::trace::harm::{Harm, HarmKind};
use crate::grade::trace::log::{UNKNOWN_COLUMN, Write};
use crate::grade::trace::plan::SiteKind;
use crate::grade::trace::roles::{cell_of, place_of};

/// A write of the call that is being examined.
#[derive(Clone, Copy)]
struct OwnWrite {
    event: usize,
    write: Write,
    /// The cell of the call's tromino that it writes, unless it writes another.
    cell: Option<Cell>,
}

impl Inspection<'_> {
    fn harm_of_write(&self, sub: SubBoard, event: usize, write: Write, kind: HarmKind) -> Harm {
        Harm {
            event,
            since: event,
            line: self.line_of(write.site),
            suspects: self.lines_of(write),
            sub,
            kind,
        }
    }

    pub(super) fn harms_of_writes(&self, duty: Duty) -> Vec<Harm> {
        let Duty { call, sub } = duty;
        let call = &self.log.calls[call];
        // A 1×1 has no tromino. Programs that write there only mark its hole again.
        if sub.level() == 0 {
            return Vec::new();
        }
        let cells = sub.tromino().cells();
        let own = call.data.writes.iter().zip(self.log.own_writes(call)).map(|(&event, write)| {
            OwnWrite {
                event,
                write,
                cell: cell_of(self.place(write)).filter(|cell| cells.contains(cell)),
            }
        });
        let own: Vec<_> = own.collect();
        let is_bare =
            |cell: &Cell| call.has_returned && !own.iter().any(|write| write.cell == Some(*cell));
        let bare: Vec<_> = cells.into_iter().filter(is_bare).collect();
        let harm = |own: &OwnWrite, kind| self.harm_of_write(sub, own.event, own.write, kind);

        // A write that crashed before its column was known may have been meant for the right cell.
        let may_be_right = |[row, col]: [i64; 2]| {
            col <= UNKNOWN_COLUMN && cells.iter().any(|&cell| place_of(cell)[0] == row)
        };
        let strays =
            own.iter().filter(|own| own.cell.is_none() && !may_be_right(self.place(own.write)));
        let strays =
            strays.filter(|own| !bare.is_empty() || !self.is_harmless(duty, own.event, own.write));
        let right = if let [only] = bare[..] { Some(only) } else { None };
        let mut harms: Vec<_> = strays
            .map(|own| harm(own, HarmKind::WrongCell { place: self.place(own.write), right }))
            .collect();
        if let Some(&bare) = bare.first().filter(|_| harms.is_empty()) {
            harms.push(match twins(&own) {
                // Either of the two may be the one that was meant for the bare cell.
                Some((cell, [first, second])) => Harm {
                    since: first.event,
                    suspects: [first, second]
                        .iter()
                        .flat_map(|own| self.lines_of(own.write))
                        .collect(),
                    ..harm(&second, HarmKind::WritesTwice { cell, bare })
                },
                None => self.omission(duty, HarmKind::LeavesBare { cell: bare }),
            });
        }
        harms.extend(odd_numbers(&own, cells).map(|(own, kind)| harm(&own, kind)));
        harms
    }

    /// Whether a write outside the call's tromino leaves nothing wrong behind. Some programs mark
    /// the defect, or fill all four cells and then put the hole back.
    fn is_harmless(&self, duty: Duty, event: usize, write: Write) -> bool {
        let call = &self.log.calls[duty.call];
        let is_there = |other: &Write| other.place == write.place;
        let is_on_board =
            cell_of(self.place(write)).is_some_and(|cell| self.tiling.size().contains(cell));
        if self.place(write) != place_of(duty.sub.hole()) {
            let is_overwritten =
                self.log.writes_in(event + 1..self.log.events.len()).any(|other| is_there(&other));
            return is_on_board && is_overwritten && !self.plan.reads_board;
        }
        let left = self.log.own_writes(call).filter(is_there).last().and_then(|last| last.value);
        match self.log.writes_in(0..call.events.start).rfind(is_there) {
            Some(before) => before.value == left,
            None => {
                !self.log.own_writes(call).any(|other| !is_there(&other) && other.value == left)
            }
        }
    }

    /// The first write that gives a cell the number of a neighbour in another tromino.
    pub(super) fn repeated_number(&self) -> Option<Harm> {
        let mut values = BTreeMap::new();
        (0..self.log.events.len()).find_map(|event| {
            let write = self.log.write_at(event)?;
            let [row, col] = self.place(write);
            let cell = cell_of([row, col]).filter(|&cell| self.tiling.size().contains(cell))?;
            let sub = self.tiling.covering(cell)?;
            let value = write.value?;
            values.insert(cell, value);
            let beside = [[row - 1, col], [row + 1, col], [row, col - 1], [row, col + 1]];
            let mut strangers = beside
                .into_iter()
                .filter_map(cell_of)
                .filter(|other| !sub.tromino().cells().contains(other));
            strangers.any(|other| values.get(&other) == Some(&value)).then(|| {
                let harm =
                    self.harm_of_write(sub, event, write, HarmKind::RepeatsNumber { cell, value });
                // Otherwise the fault is in the counting, wherever that is done.
                let is_own_fault = matches!(
                    self.plan.sites[write.site].kind,
                    SiteKind::Write { ignores_counter: true, .. }
                );
                if is_own_fault { harm } else { Harm { suspects: Vec::new(), ..harm } }
            })
        })
    }
}

/// The first two of `own` that write the same cell of their tromino.
fn twins(own: &[OwnWrite]) -> Option<(Cell, [OwnWrite; 2])> {
    own.iter().enumerate().find_map(|(index, &second)| {
        let &first = own[..index].iter().find(|first| first.cell == second.cell)?;
        Some((second.cell?, [first, second]))
    })
}

/// The writes that leave one of `cells` with another number than the tromino has. That is the
/// number of two of them, or else of the first.
fn odd_numbers(own: &[OwnWrite], cells: [Cell; 3]) -> impl Iterator<Item = (OwnWrite, HarmKind)> {
    let mut last: Vec<_> = cells
        .iter()
        .filter_map(|&cell| own.iter().rfind(|own| own.cell == Some(cell)))
        .copied()
        .collect();
    last.sort_by_key(|own| own.event);
    let right = match last.iter().filter_map(|own| own.write.value).collect::<Vec<_>>()[..] {
        [_, second, third] if second == third => Some(second),
        [first, _, _] => Some(first),
        _ => None,
    };
    last.into_iter().filter_map(move |own| {
        let kind =
            HarmKind::WrongNumber { cell: own.cell?, value: own.write.value?, right: right? };
        (own.write.value != right).then_some((own, kind))
    })
}
