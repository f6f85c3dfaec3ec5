//! Repositories of every kind.
