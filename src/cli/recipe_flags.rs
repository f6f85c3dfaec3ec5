//! The options of recipes.
