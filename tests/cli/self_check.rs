//! The self-check hook.
