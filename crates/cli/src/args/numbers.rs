//! Sizes, thread counts, durations and percentages.

use std::num::{IntErrorKind, NonZeroUsize};
use std::ops::RangeInclusive;
use std::time::Duration;

const MAX_SIZE: usize = 1_000_000_000;
const MAX_DURATION: Duration = Duration::from_hours(30 * 24);
const MAX_THREADS: usize = 1024;

fn parse_whole_number(
    text: &str,
    description: &str,
    range: RangeInclusive<usize>,
) -> Result<usize, String> {
    let format_limit_error = || format!("{description} may be at most {}", range.end());
    match text.trim().parse::<usize>() {
        Ok(number) if range.contains(&number) => Ok(number),
        Ok(number) if number > *range.end() => Err(format_limit_error()),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => Err(format_limit_error()),
        _ => Err(format!("{description} is a whole number, {} or more", range.start())),
    }
}

pub fn parse_size(text: &str) -> Result<usize, String> {
    parse_whole_number(text, "a board size", 0..=MAX_SIZE)
}

pub fn parse_threads(text: &str) -> Result<NonZeroUsize, String> {
    let count = parse_whole_number(text, "a thread count", 1..=MAX_THREADS)?;
    Ok(NonZeroUsize::new(count).expect("the range starts at 1"))
}

/// Parses `2s`, `500ms` and the like. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let duration = seconds
        .or(humantime::parse_duration(text).ok())
        .filter(|duration| !duration.is_zero() && *duration <= MAX_DURATION);
    duration.ok_or("a time is like 2s, 500ms or 5min, above zero and at most 30 days".into())
}

/// Parses `20%` or `20`, as a fraction.
pub fn parse_percentage(text: &str) -> Result<f64, String> {
    let percent = text
        .trim_end_matches('%')
        .parse::<f64>()
        .ok()
        .filter(|percent| (0.0..1e9).contains(percent));
    percent.map(|percent| percent / 100.0).ok_or("a tolerance is a percentage, such as 20%".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_limit_is_accepted_and_next_value_is_refused() {
        assert_eq!(parse_size("1000000000"), Ok(1_000_000_000));
        assert!(parse_size("1000000001").unwrap_err().contains("at most 1000000000"));
        assert_eq!(parse_threads("1024").map(NonZeroUsize::get), Ok(1024));
        assert!(parse_threads("1025").unwrap_err().contains("at most 1024"));
        assert_eq!(parse_duration("30days"), Ok(Duration::from_secs(2_592_000)));
        for text in ["30days 1s", "2592001", "0", "-1", "inf", "NaN"] {
            assert!(parse_duration(text).unwrap_err().contains("at most 30 days"), "{text}");
        }
    }
}
