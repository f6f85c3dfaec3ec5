//! Reads what Claude Code has left on disk: its transcripts, and debug logs where there are any.
//!
//! A [`Scanner`] streams them into [`Item`]s: the runs of hooks that were recorded, and the events that fired. Nothing
//! is guessed, so what a record does not say is `None`. Nothing is written, and no file is held in memory.
//!
//! The format is internal to Claude Code. `record` has the fields that are relied on, and `entries` and `events` what
//! they mean.

mod debug_log;
mod entries;
mod events;
mod hooks;
mod item;
mod lines;
mod payload;
mod period;
mod record;
pub mod report;
mod scan;
mod sessions;
mod sniff;
mod summary;
mod timings;
mod transcript;

pub use events::Detail;
pub use hooks::can_run;
pub use item::{Coverage, Decider, Entry, EventKind, Item, Outcome, PastEvent, excerpt};
pub use period::parse_time;
pub use scan::Scanner;
pub use sessions::Query;
pub use summary::{Filter, Latest, Row, Summary};
pub use timings::Timings;
