//! Whether a call hands each of its quadrants to one other, with the right side and hole.

use std::collections::BTreeSet;

use super::{Duty, Inspection};
use crate::board::tiling::{Cell, Quadrant, SubBoard};
use crate::grade::trace::harm::{Harm, HarmKind};
use crate::grade::trace::log::EventKind;
use crate::grade::trace::roles::{Task, place_of};

/// The calls that one call has made.
#[derive(Default)]
pub struct CheckedCalls {
    pub harms: Vec<Harm>,
    /// Those that were made as they should be, and are examined in their turn.
    pub(super) sound: Vec<Duty>,
}

enum Outcome {
    Sound(Duty),
    Harmful(Harm),
    /// It does nothing, or its harm is put down to a later call.
    PassedOver,
}

impl Inspection<'_> {
    pub(super) fn check_calls(&self, duty: Duty) -> CheckedCalls {
        let children = &self.log.calls[duty.call].children;
        let mut checked = CheckedCalls::default();
        if duty.sub.level() == 0 {
            checked.harms.extend(self.lack_of_base_case(duty));
            return checked;
        }
        for &child in children {
            match self.check_call(duty, child) {
                Outcome::Sound(own) => checked.sound.push(own),
                Outcome::Harmful(harm) => checked.harms.push(harm),
                Outcome::PassedOver => {}
            }
        }
        if let Some(&origin) =
            self.skipped_origins(duty).first().filter(|_| checked.harms.is_empty())
        {
            checked.harms.push(self.omission(duty, HarmKind::SkipsQuadrant { origin }));
        }
        checked
    }

    /// The first thing that a call on a 1×1 does, other than mark its hole. That line is not to blame.
    fn lack_of_base_case(&self, duty: Duty) -> Option<Harm> {
        self.log.calls[duty.call].events.clone().find_map(|event| {
            let site = match self.log.events[event].kind {
                EventKind::Call(child) => self.log.calls[child].data.site?,
                EventKind::Write(write) if self.place(write) != place_of(duty.sub.hole()) => {
                    write.site
                }
                _ => return None,
            };
            Some(Harm {
                event,
                since: event,
                line: self.line_of(site),
                ..self.omission(duty, HarmKind::SplitsOneCell)
            })
        })
    }

    fn check_call(&self, duty: Duty, child: usize) -> Outcome {
        let task = self.task_of(child);
        let has_spare_calls = self.log.calls[duty.call].children.len() > Quadrant::ALL.len();
        if self.log.calls[child].is_idle() && (duty.sub.level() == 1 || has_spare_calls) {
            return Outcome::PassedOver;
        } else if task.side != duty.sub.side() as i64 / 2 {
            let kind = HarmKind::WrongSide { side: task.side };
            return Outcome::Harmful(self.harm_of_call(duty, child, self.roles.side, kind));
        }
        let Some(quadrant) =
            quadrants_of(duty.sub).find(|own| place_of(own.origin()) == task.origin)
        else {
            return Outcome::Harmful(self.wrong_origin(duty, child));
        };
        let right_hole = place_of(quadrant.hole());
        let has_right_hole =
            |call: usize| self.task_of(call).hole.is_none_or(|hole| hole == right_hole);
        match self.calls_on(duty, quadrant).find(|&other| other != child && has_right_hole(other)) {
            None => self.check_hole(duty, child, quadrant),
            Some(_) if !has_right_hole(child) => Outcome::Harmful(self.wrong_origin(duty, child)),
            Some(twin) if twin > child => Outcome::PassedOver,
            // Nothing tells which of the two was meant for the quadrant that has no call.
            Some(twin) => {
                let [earlier, own] = [twin, child].map(|call| self.wrong_origin(duty, call));
                let suspects = [earlier.suspects, own.suspects.clone()].concat();
                Outcome::Harmful(Harm { since: earlier.event, suspects, ..own })
            }
        }
    }

    /// Checks the only call on `quadrant`. A wrong hole is no harm if the quadrant is covered all the same.
    fn check_hole(&self, duty: Duty, child: usize, quadrant: SubBoard) -> Outcome {
        let task = self.task_of(child);
        let right = quadrant.hole();
        match task.hole.zip(self.roles.hole) {
            Some((hole, parameters))
                if hole != place_of(right)
                    && quadrant.level() > 0
                    && !self.covers_just(child, quadrant) =>
            {
                let parameter = parameters.indices[wrong_axis(hole, right)];
                Outcome::Harmful(self.harm_of_call(
                    duty,
                    child,
                    parameter,
                    HarmKind::WrongHole { task, hole, right },
                ))
            }
            _ => Outcome::Sound(Duty { call: child, sub: quadrant }),
        }
    }

    fn wrong_origin(&self, duty: Duty, child: usize) -> Harm {
        let origin = self.task_of(child).origin;
        let right = if let [only] = self.skipped_origins(duty)[..] { Some(only) } else { None };
        let parameter =
            self.roles.origin.indices[right.map_or(0, |right| wrong_axis(origin, right))];
        self.harm_of_call(duty, child, parameter, HarmKind::WrongOrigin { origin, right })
    }

    /// A harm in what `child` is given for `parameter`.
    fn harm_of_call(&self, duty: Duty, child: usize, parameter: usize, kind: HarmKind) -> Harm {
        let event = self.log.calls[child].events.start - 1;
        let line = self.line_of_argument(child, parameter);
        Harm {
            event,
            since: event,
            line: line.unwrap_or(self.plan.first_line()),
            suspects: Vec::from_iter(line),
            sub: duty.sub,
            kind,
        }
    }

    fn task_of(&self, call: usize) -> Task {
        self.roles.task(&self.log.calls[call])
    }

    fn calls_on(&self, duty: Duty, quadrant: SubBoard) -> impl Iterator<Item = usize> {
        let children = self.log.calls[duty.call].children.iter().copied();
        children.filter(move |&child| self.task_of(child).origin == place_of(quadrant.origin()))
    }

    /// The corners of the quadrants that got no call before it returned. A 1×1 needs none.
    fn skipped_origins(&self, duty: Duty) -> Vec<Cell> {
        let needs_calls = self.log.calls[duty.call].has_returned && duty.sub.level() > 1;
        let is_skipped =
            |quadrant: &SubBoard| needs_calls && self.calls_on(duty, *quadrant).next().is_none();
        quadrants_of(duty.sub).filter(is_skipped).map(|quadrant| quadrant.origin()).collect()
    }

    /// Whether `call` and those below it write all of `sub` but its hole, three cells each, and nothing else.
    fn covers_just(&self, call: usize, sub: SubBoard) -> bool {
        let events = self.log.calls[call].events.clone();
        let mut below =
            self.log.calls[call..].iter().take_while(|own| events.contains(&own.events.start));
        let written: BTreeSet<_> =
            self.log.writes_in(events.clone()).map(|write| self.place(write)).collect();
        below.all(|own| [0, 3].contains(&own.data.writes.len()))
            && sub.window().cells().filter(|&cell| cell != sub.hole()).map(place_of).eq(written)
    }
}

fn quadrants_of(sub: SubBoard) -> impl Iterator<Item = SubBoard> {
    Quadrant::ALL.into_iter().map(move |quadrant| sub.child(quadrant))
}

/// 0 if the row of `given` is wrong, and otherwise 1, for its column.
fn wrong_axis(given: [i64; 2], right: Cell) -> usize {
    usize::from(given[0] == place_of(right)[0])
}
