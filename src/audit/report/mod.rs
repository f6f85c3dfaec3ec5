//! An inventory as text for people, and as JSON.

mod entries;
mod json;
mod text;

pub use json::{effect_json, json};
pub use text::text;
