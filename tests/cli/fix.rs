//! `lint --fix`.
