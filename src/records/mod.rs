//! What Claude Code has recorded about hooks.
