//! `hookctl self-check`: after a tool call, what Claude must hear about the hooks that it has changed.
//!
//! It keeps no state and writes nothing. Most calls have nothing to do with hooks, and are told apart without a lint.

mod changes;
mod event;
mod message;
mod review;

use anyhow::Result;

pub use self::event::ToolEvent;
use self::review::Review;
use crate::lint::targets_around;
use crate::settings::Environment;
use crate::text::Disk;

/// `None` if there is nothing to tell.
pub fn message(event: &ToolEvent, environment: &Environment) -> Result<Option<String>> {
    let mut review = Review::default();
    for change in changes::of(event, environment)? {
        for target in targets_around(&change.path, environment, &Disk) {
            review.add(&change, &target)?;
        }
    }
    Ok(message::render(review, environment))
}
