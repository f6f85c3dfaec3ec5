//! Named sets.
