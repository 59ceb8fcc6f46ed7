//! The password, and the slowing of those who guess at it.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use subtle::ConstantTimeEq;
use tokio::sync::Mutex;

use super::allowance::Allowance;
use super::limits::WRONG_GUESSES;

/// Nine digits in threes, which can be read aloud in any language.
pub fn random_password() -> Result<String, getrandom::Error> {
    let number = getrandom::u64()?;
    let [first, second, third] = [1, 1000, 1_000_000].map(|unit| number / unit % 1000);
    Ok(format!("{first:03}-{second:03}-{third:03}"))
}

/// A password of digits alone may be typed with or without what parts its groups.
fn ungrouped(password: &str) -> String {
    let digits = password.replace(['-', ' '], "");
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    if is_number { digits } else { password.to_owned() }
}

pub struct Gate {
    password: String,
    /// The lock on an address's allowance is its queue, since it is granted in order.
    queues: Mutex<HashMap<IpAddr, Arc<Mutex<Allowance>>>>,
}

impl Gate {
    pub fn new(password: String) -> Self {
        Self { password: ungrouped(&password), queues: Mutex::default() }
    }

    /// Whether `guess` is the password. After many wrong ones from `address`, a right one waits
    /// too, or else a guesser would need only to see whether the answer is quick.
    pub async fn admits(&self, address: IpAddr, guess: &str) -> bool {
        let queue = self.queue_of(address).await;
        let mut allowance = queue.lock().await;
        let wait = allowance.wait_for(1, Instant::now());
        if !wait.is_zero() {
            tokio::time::sleep(wait).await;
        }
        let is_right = bool::from(ungrouped(guess).as_bytes().ct_eq(self.password.as_bytes()));
        if !is_right {
            allowance.spend(1, Instant::now());
        }
        is_right
    }

    async fn queue_of(&self, address: IpAddr) -> Arc<Mutex<Allowance>> {
        let mut queues = self.queues.lock().await;
        let is_forgiven = |queue: &Arc<Mutex<Allowance>>| {
            Arc::strong_count(queue) == 1
                && queue.try_lock().is_ok_and(|allowance| allowance.is_whole(Instant::now()))
        };
        queues.retain(|_, queue| !is_forgiven(queue));
        Arc::clone(
            queues
                .entry(address)
                .or_insert_with(|| Arc::new(Mutex::new(Allowance::new(WRONG_GUESSES)))),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_number_may_lose_its_dashes() {
        assert_eq!(
            ["189-078-376", "189 078 376", "red-fox", "--"].map(ungrouped),
            ["189078376", "189078376", "red-fox", "--"]
        );
    }
}
