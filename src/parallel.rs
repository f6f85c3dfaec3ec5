//! Sharing work among the cores.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

/// Starting threads takes as long as analysing several hooks.
pub fn is_worth_it(hooks: usize) -> bool {
    hooks >= 16
}

/// Hands out items, each to one worker, and takes their results.
pub struct Queue<'a, Item, Result> {
    items: &'a [Item],
    results: Vec<OnceLock<Result>>,
    next: AtomicUsize,
}

impl<'a, Item, Result> Queue<'a, Item, Result> {
    /// Works until no item is left.
    pub fn serve(&self, mut work: impl FnMut(&'a Item) -> Result) {
        loop {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = self.items.get(index) else { return };
            self.results[index].get_or_init(|| work(item));
        }
    }
}

/// The result of each item, in order. Each thread runs `worker`, which can set up memory of its own.
pub fn share<'a, Item: Sync, Result: Send + Sync>(
    items: &'a [Item],
    is_parallel: bool,
    worker: impl Fn(&Queue<'a, Item, Result>) + Sync,
) -> Vec<Result> {
    let queue = Queue { items, results: items.iter().map(|_| OnceLock::new()).collect(), next: AtomicUsize::new(0) };
    if is_parallel {
        (0..rayon::current_num_threads()).into_par_iter().for_each(|_| worker(&queue));
    } else {
        worker(&queue);
    }
    queue.results.into_iter().filter_map(OnceLock::into_inner).collect()
}
