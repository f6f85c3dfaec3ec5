//! What scripts are found to do, as `audit` lists it.
