//! Sharing work among the cores. A command lasts a few milliseconds, so threads are started only as the work warrants.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, Scope};

thread_local! {
    /// Whether this thread is one of several, so that the cores are taken.
    static IS_SHARING: Cell<bool> = const { Cell::new(false) };
}

/// Goes on after a panic in another thread, which is reported when that thread is joined.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `worker` on at most `threads` threads at once, this one included, and no more than there are cores.
pub fn on_threads(threads: usize, worker: impl Fn() + Sync) {
    if threads < 2 || IS_SHARING.get() {
        return worker();
    }
    let share = || {
        IS_SHARING.set(true);
        worker();
        IS_SHARING.set(false);
    };
    thread::scope(|scope| {
        start(scope, || {
            // Counting the cores reads several files, which the first thread need not wait for.
            let cores = if threads > 2 { thread::available_parallelism().map_or(1, usize::from) } else { 2 };
            (2..threads.min(cores)).for_each(|_| start(scope, share));
            share();
        });
        share();
    });
}

/// If the system refuses the thread, the others do its part.
fn start<'scope>(scope: &'scope Scope<'scope, '_>, work: impl FnOnce() + Send + 'scope) {
    let _ = thread::Builder::new().spawn_scoped(scope, work);
}

/// What `work` gives for each item, in order.
pub fn map<'a, Item: Sync, Output: Send + Sync>(
    items: &'a [Item],
    threads: usize,
    work: impl Fn(&'a Item) -> Output + Sync,
) -> Vec<Output> {
    let queue = Queue::new(items.len());
    on_threads(threads.min(items.len()), || queue.serve(|| true, |index| work(&items[index])));
    queue.outputs.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// Numbered tasks that any thread may help with. Each is done once.
pub struct Queue<Output> {
    outputs: Vec<OnceLock<Output>>,
    next: AtomicUsize,
}

impl<Output> Queue<Output> {
    pub fn new(tasks: usize) -> Self {
        Self { outputs: (0..tasks).map(|_| OnceLock::new()).collect(), next: AtomicUsize::new(0) }
    }

    /// How many tasks no thread has taken.
    pub fn left(&self) -> usize {
        self.outputs.len().saturating_sub(self.next.load(Ordering::Relaxed))
    }

    /// Takes one task after another, for as long as there are any and it `goes_on`.
    pub fn serve(&self, goes_on: impl Fn() -> bool, mut work: impl FnMut(usize) -> Output) {
        while goes_on() {
            let task = self.next.fetch_add(1, Ordering::Relaxed);
            let Some(output) = self.outputs.get(task) else { return };
            output.get_or_init(|| work(task));
        }
    }

    /// Waits if another thread is at the task, and does it if none has.
    pub fn output(&self, task: usize, work: impl FnOnce() -> Output) -> &Output {
        self.outputs[task].get_or_init(work)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_order_and_starts_no_threads_inside_threads() {
        let numbers: Vec<usize> = (0..100).collect();
        let doubled = map(&numbers, 4, |&number| {
            let own = thread::current().id();
            map(&[number; 2], 2, |&number| if thread::current().id() == own { number } else { 0 }).iter().sum::<usize>()
        });
        assert!(doubled.into_iter().eq((0..200).step_by(2)));
    }
}
