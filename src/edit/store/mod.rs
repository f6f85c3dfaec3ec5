//! The one way in which files are written, and the history that lets a change be undone.
//!
//! Each file uses only those before it: `atomic_write` replaces one file, `staging` tells git of scripts, `record`
//! describes a change, `history` keeps the records, `undo` plans the reverse of one, and `transaction` writes all
//! files of a change or none.

mod atomic_write;
mod history;
mod record;
mod staging;
mod transaction;
mod undo;

pub use history::History;
pub use record::{Content, FileRecord};
pub use transaction::{Store, check_writable};
pub use undo::{Undo, UndoStep};
