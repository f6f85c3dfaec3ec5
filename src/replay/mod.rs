//! Runs today's hooks on the events of past sessions. The tool calls themselves are never carried out.
//!
//! That means hundreds of runs, so a hook takes part only if the user names it, or if the analysis shows that running
//! it changes nothing.

mod choice;
mod collection;
mod player;
pub mod report;

pub use choice::Choice;
pub use collection::{Collection, Distinct, Limits};
pub use player::{Results, play_one, replay};
