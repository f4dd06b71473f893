//! Numbers too large for an integer, and estimates.

use std::fmt;

use queens_core::Bound;
use queens_formats::format_thousands;

use super::probe::Estimate;

/// An exact value with more digits than this is displayed rounded.
const MAX_DIGITS: f64 = 15.0;

/// A number, and how it is known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Quantity {
    Exact(u128),
    Published(u128),
    /// The base-10 logarithm of a formula's value that overflows `u128`.
    Log10(f64),
    Estimated(Estimate),
}

impl Quantity {
    pub(crate) fn from_bound(bound: Bound, n: usize) -> Self {
        bound.evaluate(n).map_or_else(|| Self::Log10(bound.evaluate_log10(n)), Self::Exact)
    }

    pub(crate) fn log10(self) -> f64 {
        match self {
            Self::Exact(count) | Self::Published(count) => (count as f64).log10(),
            Self::Log10(log10) => log10,
            Self::Estimated(estimate) => estimate.mean.log10(),
        }
    }

    pub(crate) fn estimate(self) -> Option<Estimate> {
        if let Self::Estimated(estimate) = self { Some(estimate) } else { None }
    }

    /// Formats it for a program to parse: every digit of an integer, or else E notation.
    pub(crate) fn format_plain(self) -> String {
        match self {
            Self::Exact(count) | Self::Published(count) => count.to_string(),
            _ => format_scientific(self.log10(), 5, "e"),
        }
    }
}

/// Formats 10 to the power `log10` as a mantissa with `decimals`, `separator`, and an exponent.
pub(crate) fn format_scientific(log10: f64, decimals: usize, separator: &str) -> String {
    // Rounding may carry into the exponent, which the standard formatter then reports as 1.
    let text = format!("{:.decimals$e}", 10f64.powf(log10 - log10.floor()));
    let (mantissa, carry) = text.split_once('e').expect("log10 is finite");
    format!("{mantissa}{separator}{}", log10.floor() as i64 + i64::from(carry == "1"))
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let format_rounded = |decimals| format_scientific(self.log10(), decimals, " × 10^");
        f.pad(&match *self {
            Self::Exact(count) | Self::Published(count) if self.log10() < MAX_DIGITS => {
                format_thousands(count)
            }
            Self::Estimated(Estimate { mean: 0.0, .. }) => "too rare to sample".into(),
            Self::Estimated(Estimate { mean, standard_error }) => {
                let value = if mean < 1000.0 { format!("{mean:.0}") } else { format_rounded(2) };
                // Rounded up, so that an estimate never shows an error of 0.
                let percentage = (1000.0 * standard_error / mean).ceil().max(1.0) / 10.0;
                format!("~ {value} ± {percentage:.1}%")
            }
            _ => format_rounded(1),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_carries_into_the_exponent() {
        assert_eq!(Quantity::Exact(9_970_000_000_000_000).to_string(), "1.0 × 10^16");
        assert_eq!(format_scientific(0.00314f64.log10(), 1, "e"), "3.1e-3");
        let estimate = Estimate { mean: 1234.0, standard_error: 30.0 };
        assert_eq!(Quantity::Estimated(estimate).to_string(), "~ 1.23 × 10^3 ± 2.5%");
    }
}
