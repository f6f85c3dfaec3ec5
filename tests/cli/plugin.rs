//! Editing a plugin's hooks.
