//! Who has come to the class, and how each of them voted.
//!
//! A pupil has a [`Seat`], which outlasts their connection. So a pupil who reconnects keeps their
//! votes, and cannot vote twice by doing so.

use std::collections::BTreeMap;
use std::net::IpAddr;

use crate::tui::app::{BallotId, OwnVotes, Vote, VoteCounts};

/// The user name on the join card when names are not kept, and when they are.
pub const ANY_NAME: &str = "me";
pub const OWN_NAME: &str = "NAME";

/// Seats are numbered from 1, in the order in which they were first taken.
pub type SeatId = usize;

/// Who a client says it is. Several pupils may share a name, or an address, or both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    pub name: String,
    pub address: IpAddr,
}

impl Identity {
    /// Whether both have the same name, and that is more than the one on the card.
    fn has_own_name_of(&self, other: &Self) -> bool {
        self.name == other.name && ![ANY_NAME, OWN_NAME].contains(&self.name.as_str())
    }
}

struct Seat {
    who: Identity,
    is_taken: bool,
    votes: OwnVotes,
    /// The newest seat that there was when this one was last taken or voted from.
    newest_when_active: SeatId,
}

/// All the seats of a class.
#[derive(Default)]
pub struct Register {
    seats: BTreeMap<SeatId, Seat>,
    newest: SeatId,
    counts: BTreeMap<BallotId, VoteCounts>,
}

impl Register {
    /// Gives `who` the seat that they left, or else a new one.
    pub fn join(&mut self, who: Identity) -> SeatId {
        let vacant = |is_theirs: &dyn Fn(&Identity) -> bool| {
            let found = self.seats.iter().find(|(_, seat)| !seat.is_taken && is_theirs(&seat.who));
            found.map(|(&id, _)| id)
        };
        let left = vacant(&|own| *own == who).or_else(|| vacant(&|own| own.has_own_name_of(&who)));
        self.newest += usize::from(left.is_none());
        let id = left.unwrap_or(self.newest);
        let votes = self.seats.remove(&id).map(|seat| seat.votes).unwrap_or_default();
        self.seats.insert(id, Seat { who, is_taken: true, votes, newest_when_active: self.newest });
        id
    }

    /// Frees a seat. A dead link takes a minute to be noticed, and its pupil may be back by then in
    /// a second seat. If so the two become one, and the second is returned.
    pub fn leave(&mut self, id: SeatId) -> Option<SeatId> {
        self.seats.get_mut(&id)?.is_taken = false;
        let successor = self.successor_of(id)?;
        for (ballot, choice) in self.seats.remove(&id)?.votes {
            self.counts.entry(ballot).or_default()[choice] -= 1;
            if !self.seats[&successor].votes.contains_key(&ballot) {
                self.vote(successor, Vote { ballot, choice });
            }
        }
        Some(successor)
    }

    /// The only other seat with the same name, if it was first taken after this one fell silent.
    fn successor_of(&self, id: SeatId) -> Option<SeatId> {
        let left = &self.seats[&id];
        let mut namesakes = (self.seats.iter())
            .filter(|&(&other, seat)| other != id && seat.who.has_own_name_of(&left.who));
        let (&other, seat) = namesakes.next().filter(|_| namesakes.next().is_none())?;
        let is_later = other > left.newest_when_active && seat.is_taken;
        (is_later && !left.votes.is_empty()).then_some(other)
    }

    /// Counts `vote` in place of any earlier one in its ballot. Returns whether it is news.
    pub fn vote(&mut self, id: SeatId, vote: Vote) -> bool {
        let Some(seat) = self.seats.get_mut(&id) else { return false };
        seat.newest_when_active = self.newest;
        let earlier = seat.votes.insert(vote.ballot, vote.choice);
        let counts = self.counts.entry(vote.ballot).or_default();
        earlier.inspect(|&choice| counts[choice] -= 1);
        counts[vote.choice] += 1;
        earlier != Some(vote.choice)
    }

    /// The votes that have been cast from a seat.
    pub fn votes_of(&self, id: SeatId) -> OwnVotes {
        self.seats.get(&id).map(|seat| seat.votes.clone()).unwrap_or_default()
    }

    /// The counts of each ballot that has had a vote.
    pub fn counts(&self) -> &BTreeMap<BallotId, VoteCounts> {
        &self.counts
    }

    /// How many have voted in `ballot` and are not connected now.
    pub fn absent_voters(&self, ballot: BallotId) -> usize {
        self.seats
            .values()
            .filter(|seat| !seat.is_taken && seat.votes.contains_key(&ballot))
            .count()
    }

    /// How many pupils have come, whether or not they are still here.
    pub fn pupil_count(&self) -> usize {
        self.seats.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn who(name: &str, host: u8) -> Identity {
        Identity { name: name.to_owned(), address: [10, 0, 0, host].into() }
    }

    fn first_counts(register: &Register) -> [usize; 2] {
        [register.counts()[&0][0], register.counts()[&0][1]]
    }

    const FIRST: Vote = Vote { ballot: 0, choice: 0 };
    const SECOND: Vote = Vote { ballot: 0, choice: 1 };

    #[test]
    fn a_pupil_who_comes_back_has_their_seat_and_still_one_vote() {
        for (name, new_host, is_same) in
            [("li", 1, true), ("li", 2, true), ("me", 1, true), ("me", 2, false)]
        {
            let mut register = Register::default();
            let seat = register.join(who(name, 1));
            register.vote(seat, FIRST);
            register.leave(seat);
            assert_eq!(register.absent_voters(0), 1);
            let again = register.join(who(name, new_host));
            assert_eq!(register.votes_of(again).len(), usize::from(is_same));
            register.vote(again, SECOND);
            assert_eq!(first_counts(&register), [usize::from(!is_same), 1]);
        }
    }

    #[test]
    fn namesakes_who_vote_side_by_side_stay_two() {
        let mut register = Register::default();
        let seats = [register.join(who("li", 1)), register.join(who("li", 1))];
        for seat in seats {
            register.vote(seat, FIRST);
        }
        assert_eq!(seats.map(|seat| register.leave(seat)), [None, None]);
        assert_eq!((register.pupil_count(), first_counts(&register)), (2, [2, 0]));
    }

    #[test]
    fn a_pupil_who_is_back_before_their_dead_link_is_noticed_counts_once() {
        let mut register = Register::default();
        let dead = register.join(who("li", 1));
        register.vote(dead, FIRST);
        register.vote(dead, Vote { ballot: 1, choice: 3 });
        let new = register.join(who("li", 2));
        register.vote(new, SECOND);
        assert_eq!(register.leave(dead), Some(new));
        assert_eq!(register.votes_of(new), OwnVotes::from([(0, 1), (1, 3)]));
        assert_eq!((register.pupil_count(), first_counts(&register)), (1, [0, 1]));
    }
}
