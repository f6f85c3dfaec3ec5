//! How long Claude Code lets a hook run.
//!
//! On most events that is the handler's `timeout`. SessionEnd also has one limit for all of its hooks together.

use super::{Event, Handler};

/// Sets the shared limit, and the timeout of the SessionEnd handlers that have none.
pub const SESSION_END_VARIABLE: &str = "CLAUDE_CODE_SESSIONEND_HOOKS_TIMEOUT_MS";
/// How far a `timeout` can raise the shared limit.
pub const MAX_SHARED_SECONDS: f64 = 60.0;

/// The seconds after which `handler` is killed.
///
/// `variable` is the value of [`SESSION_END_VARIABLE`]. `timeouts_in_settings` are those of the event's handlers in
/// settings files, whether or not they match. A plugin's does not raise the shared limit.
pub fn seconds(
    event: &Event,
    handler: &Handler,
    variable: Option<&str>,
    timeouts_in_settings: impl Iterator<Item = f64>,
) -> f64 {
    if !event.has_shared_time_limit {
        return handler.timeout_on(event);
    }
    let milliseconds = variable.and_then(|text| text.trim().parse::<u32>().ok()).filter(|&number| number > 0);
    match milliseconds.map(|number| f64::from(number) / 1000.0) {
        Some(shared) => handler.timeout().unwrap_or(shared).min(shared),
        None => {
            let shared = timeouts_in_settings.fold(event.timeout_seconds, f64::max).min(MAX_SHARED_SECONDS);
            handler.timeout_on(event).min(shared)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json::parse_strict;

    #[test]
    fn session_end_gives_the_shorter_of_the_own_and_the_shared_limit() {
        for (event, timeout, variable, in_settings, expected) in [
            ("SessionEnd", "null", None, &[10.0][..], 1.5),
            ("SessionEnd", "10", None, &[10.0], 10.0),
            ("SessionEnd", "10", None, &[], 1.5),
            ("SessionEnd", "90", None, &[90.0], 60.0),
            ("SessionEnd", "null", Some("8000"), &[], 8.0),
            ("SessionEnd", "10", Some("1000"), &[10.0], 1.0),
            ("SessionEnd", "null", Some("soon"), &[], 1.5),
            ("Stop", "90", Some("1000"), &[], 90.0),
        ] {
            let handler = Handler::new(parse_strict(&format!(r#"{{"command": "a", "timeout": {timeout}}}"#)).unwrap());
            let limit = seconds(Event::named(event).unwrap(), &handler, variable, in_settings.iter().copied());
            assert_eq!(limit, expected, "{event} {timeout} {variable:?}");
        }
    }
}
