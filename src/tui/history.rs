//! What Claude Code has recorded of the hooks. Transcripts can be large, so a thread of its own reads them.

use std::thread::{self, JoinHandle};

use crate::records::{Summary, report};
use crate::settings::{Config, Hook};

#[derive(Default)]
pub struct History {
    reading: Option<JoinHandle<Summary>>,
    summary: Option<Summary>,
    /// The hooks for which the records were last read. An edited hook has a new ID, and may match other records.
    ids: Vec<String>,
}

impl History {
    /// Starts a reading if the hooks have changed, or takes the result of one. Returns whether there is more to show.
    pub fn catch_up(&mut self, config: &Config) -> bool {
        if let Some(finished) = self.reading.take_if(|reading| reading.is_finished()) {
            self.summary = finished.join().ok();
            return true;
        }
        let ids = config.hooks.iter().map(|hook| &hook.id);
        if self.reading.is_none() && !ids.clone().eq(&self.ids) {
            self.ids = ids.cloned().collect();
            let config = config.clone();
            self.reading = Some(thread::spawn(move || Summary::recent(&config)));
        }
        false
    }

    pub fn lines_of(&self, hook: &Hook) -> Vec<String> {
        self.summary.as_ref().map(|summary| report::of_hook(summary, &hook.id)).unwrap_or_default()
    }
}
