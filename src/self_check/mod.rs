//! Tells Claude when it has just broken a hook.
