//! Limits how often something happens, while allowing it in bursts.

use std::time::{Duration, Instant};

#[derive(Clone, Copy)]
pub struct Rate {
    pub per_second: u32,
    pub burst: u32,
}

pub struct Allowance {
    rate: Rate,
    /// When all that has been spent will have been earned again.
    repaid: Instant,
}

impl Allowance {
    pub fn new(rate: Rate) -> Self {
        Self { rate, repaid: Instant::now() }
    }

    fn time_for(&self, amount: u32) -> Duration {
        Duration::from_secs(amount.into()) / self.rate.per_second
    }

    /// How long from `now` until `amount` may be spent.
    pub fn wait_for(&self, amount: u32, now: Instant) -> Duration {
        (self.repaid.saturating_duration_since(now) + self.time_for(amount))
            .saturating_sub(self.time_for(self.rate.burst))
    }

    /// Spends `amount` if there is that much, and returns whether there was.
    pub fn spend(&mut self, amount: u32, now: Instant) -> bool {
        let has_enough = self.wait_for(amount, now).is_zero();
        if has_enough {
            self.repaid = self.repaid.max(now) + self.time_for(amount);
        }
        has_enough
    }

    pub fn is_whole(&self, now: Instant) -> bool {
        self.repaid <= now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_allowed_and_then_only_the_rate() {
        let mut allowance = Allowance::new(Rate { per_second: 5, burst: 20 });
        let start = Instant::now();
        let mut spent_at = |seconds| {
            (0..100).filter(|_| allowance.spend(1, start + Duration::from_secs(seconds))).count()
        };
        assert_eq!([0, 1, 1, 60].map(&mut spent_at), [20, 5, 0, 20]);
        assert_eq!(
            allowance.wait_for(1, start + Duration::from_secs(60)),
            Duration::from_millis(200)
        );
    }
}
