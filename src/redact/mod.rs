//! Hides credentials in users' text on its way out.
