//! Summaries that an outlier cannot move.

/// Returns the median of `values`, or `None` if there are none.
pub fn compute_median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    let upper = *values.get(values.len() / 2)?;
    Some(values[(values.len() - 1) / 2].midpoint(upper))
}

/// Returns the median absolute deviation of `values` as a fraction of their median. Fewer than two
/// values have no spread.
pub fn compute_spread(values: &[f64]) -> Option<f64> {
    let median = compute_median(values.iter().copied()).filter(|_| values.len() > 1)?;
    let deviation = compute_median(values.iter().map(|value| (value - median).abs()))?;
    Some(deviation / median).filter(|spread| spread.is_finite())
}

/// Returns the relative standard error of a median of `sample_count` samples with this `spread`.
///
/// For normal noise the standard deviation is 1.483 spreads, and a median's error is 1.253 times a
/// mean's.
pub fn compute_standard_error(spread: Option<f64>, sample_count: usize) -> f64 {
    1.483 * 1.253 * spread.unwrap_or(0.0) / (sample_count.max(1) as f64).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outlier_changes_neither_median_nor_spread() {
        let values = [4.0, 3.0, 100.0, 5.0, 4.0];
        assert_eq!(compute_median(values), Some(4.0));
        assert_eq!(compute_spread(&values), Some(0.25));
    }

    #[test]
    fn too_few_values_have_no_summary() {
        assert_eq!(compute_median([]), None);
        assert_eq!(compute_spread(&[2.0]), None);
    }
}
