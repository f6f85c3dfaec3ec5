//! How `lint` and `explain` present what they have, and `lint --new`.

mod formats;
mod new;
