//! The texts that an analysis reads: their languages, their files, and places in them.

mod cache;
mod file;
mod language;
mod place;

pub use cache::{FileCache, Loader};
pub use file::File;
pub use language::Language;
pub use place::{HOLE, Location, Nesting, Origin, Place, Source, SourceId, Sources};
