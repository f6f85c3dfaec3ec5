//! The formats of `lint`.
