//! Plain text: reading it, pointing into it, changing it and printing it safely.

mod file;
mod files;
mod hash;
mod lines;
mod path;
mod printable;
mod splice;
mod stack;
mod suggest;

pub use file::{Encoding, MAX_FILE_BYTES, Text, read_bytes, read_regular, too_large};
pub use files::{Disk, Files, Overlay, Presence};
pub use hash::short_hash;
pub use lines::{Lines, Position, line_start};
pub use path::{absolute, absolute_with_tilde, file_name, has_drive, is_rooted, with_slashes};
pub use printable::{count, is_control, join_words, printable, sentence, shorten, shorten_start, wrap};
pub use splice::{Splice, apply};
pub use stack::with_stack;
pub use suggest::{closest, same_but_for_case};

/// A range of byte offsets into a text.
pub type Span = std::ops::Range<usize>;
