//! Today's hooks on past events.
