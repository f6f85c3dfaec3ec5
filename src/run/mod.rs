//! Plays one event as Claude Code would, without starting it and without carrying out the tool call.

mod cases;
mod credentials;
mod expectation;
mod failure;
mod http;
mod launch;
mod page;
mod payload;
mod play;
mod process;
pub mod report;
mod save;
mod select;
mod tls;
mod verdict;

pub use cases::{Case, CaseResult, Trial};
pub use credentials::learn_credentials;
pub use expectation::unmet;
pub use failure::{Breakdown, command_line};
pub use launch::SHELL_PREFIX;
pub use page::{Page, Tone};
pub use payload::{Payload, Sample};
pub use play::{Fate, Options, Playback, Step, play};
pub use save::{Expected, SESSION_FIELDS, case_from, save_case};
pub use verdict::Verdict;
