//! Hooks that work on one system only.
