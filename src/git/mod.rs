//! What git knows.
