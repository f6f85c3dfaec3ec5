//! The memory in which one thread's analyses run.

use super::job::Job;
use super::machine::Machine;
use super::trees::Trees;
use super::{Facts, Scripts};
use crate::arena::Arena;

/// Analyses one handler after another in the same memory.
pub struct Analyser<'k> {
    files: Scripts<'k>,
    trees: Trees<'k>,
    values: Arena,
    /// False when only the names of the scripts are wanted.
    pub follows_files: bool,
}

/// Enough for the tree, and for the values, of a usual script.
const USUAL_BYTES: usize = 60 << 10;

impl<'k> Analyser<'k> {
    pub fn new(files: Scripts<'k>, for_keeps: &'k Arena) -> Self {
        let trees = Trees::new(for_keeps, Arena::with_capacity(USUAL_BYTES));
        Self { files, trees, values: Arena::with_capacity(USUAL_BYTES), follows_files: true }
    }

    /// Finds out what the handler does.
    pub fn analyse(&mut self, job: &Job) -> Facts {
        let mut machine = Machine::new(job.event, job.roots, self.files, &self.trees, &self.values);
        machine.follows_files = self.follows_files;
        let facts = machine.run_handler(&job.invocation);
        self.trees.scratch = Arena::default();
        self.values = Arena::with_capacity(USUAL_BYTES);
        facts
    }
}
