//! Former names, until their callers have moved.

use std::sync::Arc;

use super::{File, analyse};
use crate::settings::{Environment, Hook};
use crate::text::Disk;
pub use crate::text::Presence;

pub struct Batch;

impl Batch {
    pub fn threads_for(hooks: usize) -> usize {
        hooks / 8
    }
}

pub fn files_reached_from(hooks: &[&Hook], environment: &Environment) -> Vec<Vec<Arc<File>>> {
    analyse(hooks, environment, &Disk).iter().map(|facts| facts.iter().flat_map(|it| it.files()).collect()).collect()
}
