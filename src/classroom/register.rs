//! The register of pupils who have joined the class.
//!
//! A pupil's number outlasts their connection, so a pupil who reconnects keeps their votes and
//! cannot vote twice.

use std::net::IpAddr;

/// The placeholder for the user name on the invitation card.
pub const NAME_ON_CARD: &str = "NAME";
/// User names that many pupils may type, even from one address, and that therefore identify nobody.
const PLACEHOLDERS: [&str; 2] = [NAME_ON_CARD, "me"];

/// Pupils are numbered from 1, in the order in which they first came.
pub type PupilId = usize;

/// Who a client says it is. Several pupils may share a name, or an address, or both.
#[derive(Clone, Debug)]
pub struct Identity {
    pub name: String,
    pub address: IpAddr,
}

impl Identity {
    /// Whether `other` may be the same person.
    pub fn may_be(&self, other: &Self) -> bool {
        let is_placeholder = PLACEHOLDERS.iter().any(|name| name.eq_ignore_ascii_case(&self.name));
        self.name == other.name && !is_placeholder
    }
}

/// Everyone who has come.
#[derive(Default)]
pub struct Register {
    pupils: Vec<Identity>,
    /// The pupils who are not connected, in the order in which they left.
    absent: Vec<PupilId>,
}

impl Register {
    /// Returns the number that `who` had before, or else a new one. If several absent pupils have
    /// the name, it picks the last to leave from the same address, or else the last to leave.
    pub fn join(&mut self, who: Identity) -> PupilId {
        let namesakes = self.absent.iter().filter(|&&id| who.may_be(self.identity(id)));
        let Some(&id) = namesakes.max_by_key(|&&id| self.identity(id).address == who.address)
        else {
            self.pupils.push(who);
            return self.pupils.len();
        };
        self.absent.retain(|&other| other != id);
        self.pupils[id - 1] = who;
        id
    }

    /// Notes that a pupil's connection has ended.
    pub fn leave(&mut self, id: PupilId) {
        self.absent.push(id);
    }

    /// Returns the name and the address with which a pupil last joined.
    pub fn identity(&self, id: PupilId) -> &Identity {
        &self.pupils[id - 1]
    }

    /// The pupils who are not connected now.
    pub fn absent(&self) -> &[PupilId] {
        &self.absent
    }

    /// How many pupils have come, whether or not they are still here.
    pub fn pupil_count(&self) -> usize {
        self.pupils.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn who(name: &str, host: u8) -> Identity {
        Identity { name: name.to_owned(), address: [10, 0, 0, host].into() }
    }

    #[test]
    fn only_a_pupil_with_a_name_of_their_own_is_known_again() {
        for (name, is_same) in [("li", true), ("me", false), ("NAME", false), ("name", false)] {
            for new_host in [1, 2] {
                let mut register = Register::default();
                let first = register.join(who(name, 1));
                register.leave(first);
                assert_eq!(register.join(who(name, new_host)) == first, is_same, "{name}");
            }
        }
    }

    #[test]
    fn namesakes_stay_two_and_come_back_to_the_number_of_their_address() {
        let mut register = Register::default();
        let ids = [1, 2].map(|host| register.join(who("li", host)));
        assert_eq!(ids, [1, 2]);
        ids.into_iter().for_each(|id| register.leave(id));
        assert_eq!([1, 3].map(|host| register.join(who("li", host))), ids);
    }
}
