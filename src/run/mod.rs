//! Plays one event as Claude Code would, without starting it and without carrying out the tool call.

mod cases;
mod http;
mod launch;
mod payload;
mod play;
mod process;
pub mod report;
mod select;
mod verdict;

pub use cases::{CaseResult, run_cases, save_case};
pub use payload::{Payload, Sample};
pub use play::{Fate, Options, Playback, Step, play};
pub use verdict::Verdict;
