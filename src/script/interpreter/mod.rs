//! The abstract machine that every language runs on. [`run`] is the only way in.
//!
//! The files of this folder call one another in circles because the languages do: shell starts Python, which
//! starts shell. `shell` and `eval` give the two kinds of tree their meaning. `programs` and `libraries` stand in
//! for code that is not read. `effects` and `gaps` record what those do, and where nothing is known. `notes`
//! records what else the rules want to know.

mod command_line;
mod dispatch;
mod effects;
mod eval;
mod flow;
mod fork;
mod gaps;
mod guesses;
mod handler;
mod io;
mod job;
mod json;
mod launch;
mod libraries;
mod machine;
mod notes;
mod operations;
mod output;
mod programs;
mod scopes;
mod shell;
mod trees;

pub use job::{Budget, Invocation, Job, Roots};
pub use trees::Trees;

use crate::arena::Arena;
use crate::script::facts::Facts;
use crate::script::source::Loader;
use machine::Machine;

/// Finds out what the handler does. Also gives how much of `budget` that took.
pub fn run(job: &Job, loader: Loader, trees: &Trees, budget: Budget) -> (Facts, Budget) {
    let values = Arena::default();
    let loader = Loader { files: loader.files, cache: loader.cache, ..loader };
    let mut machine = Machine::new(job, loader, trees, &values, budget);
    machine.run_handler(&job.invocation);
    let used = Budget { steps: budget.steps - machine.budget.steps, points: machine.next_point.0 };
    (machine.facts, used)
}
