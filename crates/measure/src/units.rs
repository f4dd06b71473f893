//! Formatting of times, ratios, counts and byte sizes.

/// Rounds to three significant digits.
fn format_significant(value: f64) -> String {
    let decimals = [99.95, 9.995].into_iter().position(|limit| value >= limit).unwrap_or(2);
    format!("{value:.decimals$}")
}

/// Formats `value` in the largest of `units` that it reaches. Each unit is 1000 times the last, and
/// the first is `smallest_unit`.
fn format_scaled(value: f64, smallest_unit: f64, units: &[&str]) -> String {
    let mut value = value / smallest_unit;
    let mut index = 0;
    while value >= 999.5 && index + 1 < units.len() {
        value /= 1000.0;
        index += 1;
    }
    format!("{} {}", format_significant(value), units[index])
}

pub fn format_time(seconds: f64) -> String {
    format_scaled(seconds, 1e-9, &["ns", "µs", "ms", "s"])
}

pub fn format_bytes(bytes: u64) -> String {
    match bytes {
        ..1000 => format!("{bytes} B"),
        _ => format_scaled(bytes as f64, 1e3, &["kB", "MB", "GB"]),
    }
}

pub fn format_ratio(ratio: f64) -> String {
    if ratio < 1000.0 {
        format!("{}x", format_significant(ratio))
    } else {
        format!("{}x", format_count(ratio.round() as u64))
    }
}

/// Keeps a significant digit of the difference from 1, which is small at large sizes.
pub fn format_growth_factor(factor: f64) -> String {
    match -(factor - 1.0).abs().log10().floor() {
        decimals @ 3.0..=12.0 => format!("{factor:.0$}x", decimals as usize),
        _ => format_ratio(factor),
    }
}

pub fn format_percentage(fraction: f64) -> String {
    format!("{:.0}%", 100.0 * fraction)
}

/// Writes all digits while they fit a narrow column.
pub fn format_count(count: u64) -> String {
    if count < 1_000_000_000 {
        queens_formats::format_thousands(count.into())
    } else {
        format!("{:.2e}", count as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_adds_a_digit() {
        assert_eq!(
            [0.000_999_6, 0.009_996, 0.1234, 5e-8].map(format_time),
            ["1.00 ms", "10.0 ms", "123 ms", "50.0 ns"]
        );
        assert_eq!(
            [format_ratio(12_345.6), format_count(2057), format_count(4_426_165_368)],
            ["12,346x", "2,057", "4.43e9"]
        );
        assert_eq!(
            [0, 999, 700_000, 999_600].map(format_bytes),
            ["0 B", "999 B", "700 kB", "1.00 MB"]
        );
    }

    #[test]
    fn growth_factor_near_one_keeps_a_digit() {
        assert_eq!(
            [5.2, 1.026, 1.000_26, 1.0].map(format_growth_factor),
            ["5.20x", "1.03x", "1.0003x", "1.00x"]
        );
    }
}
