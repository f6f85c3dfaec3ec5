//! `--since` and `--until`.

use anyhow::{Context, Result};
use jiff::civil::DateTime;
use jiff::{Span, Timestamp, ZonedDateTime};

/// A span before `now` such as `7d`, a local date or time, or a time with an offset.
pub fn parse_time(text: &str, now: &ZonedDateTime) -> Result<Timestamp> {
    let before_now = || Some(now.checked_sub(text.parse::<Span>().ok()?.abs()).ok()?.timestamp());
    let local = || Some(text.parse::<DateTime>().ok()?.to_zoned_datetime(now.time_zone().clone()).ok()?.timestamp());
    let time = text.parse().ok().or_else(before_now).or_else(local);
    time.context("write a span such as 30m, 12h, 7d or 2w, or a date such as 2027-01-31 or \"2027-01-31 14:00\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_spans_dates_and_times() {
        let now: ZonedDateTime = "2027-01-10T12:00+01:00[+01:00]".parse().unwrap();
        for (text, expected) in [
            ("30m", "2027-01-10T10:30:00Z"),
            ("7d", "2027-01-03T11:00:00Z"),
            ("1 week ago", "2027-01-03T11:00:00Z"),
            ("2027-01-02", "2027-01-01T23:00:00Z"),
            ("2027-01-02 14:00", "2027-01-02T13:00:00Z"),
            ("2027-01-02T14:00:00Z", "2027-01-02T14:00:00Z"),
        ] {
            assert_eq!(parse_time(text, &now).unwrap().to_string(), expected, "{text}");
        }
        assert!(["", "7", "soon", "99999999d"].iter().all(|text| parse_time(text, &now).is_err()));
    }
}
