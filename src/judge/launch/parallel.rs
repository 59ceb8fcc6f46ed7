//! Shares work among the cores.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use parking_lot::{Condvar, Mutex, MutexGuard};

/// How many threads can run at once.
pub fn core_count() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Applies `work` to each of `items`, with one thread for each core. Items are started in order,
/// and the results keep that order.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let results = Mutex::new(BTreeMap::new());
    let worker = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { break };
            let result = work(item);
            results.lock().insert(index, result);
        }
    };
    thread::scope(|scope| {
        for _ in 0..core_count().min(items.len()) {
            scope.spawn(worker);
        }
    });
    results.into_inner().into_values().collect()
}

/// A fixed set of resources, each of which is lent to one thread at a time.
pub struct Pool<T> {
    free: Mutex<Vec<T>>,
    has_freed: Condvar,
}

impl<T> Pool<T> {
    /// Creates a pool of `items`, which must not be empty.
    pub fn new(items: Vec<T>) -> Self {
        Self { free: Mutex::new(items), has_freed: Condvar::new() }
    }

    /// Waits until an item is free, and lends it to `work`.
    pub fn with_one<R>(&self, work: impl FnOnce(&T) -> R) -> R {
        let mut free = self.free.lock();
        self.has_freed.wait_while(&mut free, |free| free.is_empty());
        let item = free.pop().expect("one is free");
        let result = MutexGuard::unlocked(&mut free, || work(&item));
        free.push(item);
        self.has_freed.notify_one();
        result
    }
}
