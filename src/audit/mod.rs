//! What a repository's configuration would run and do.
