//! Asymptotic bounds on a strategy's time and space.

use std::fmt;

/// A strategy's time and space bounds, in machine words and operations on them. The space excludes
/// the puzzle itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The time of its slowest task.
    pub time: Bound,
    /// The peak memory.
    pub space: Bound,
}

impl Bounds {
    /// O(n!) time and O(n) space: backtracking with O(n) work per node.
    ///
    /// Proof sketch of the time. A node with j empty rows extends to j! permutations, and no two
    /// nodes at one depth extend to the same one. So the tree has at most Σ n!/j! < e · n! nodes,
    /// and the depths with j > log₂ n together have O(n!/n). A permutation that extends a deeper
    /// node occupies at least n − log₂ n distinct diagonals. For a random permutation that number
    /// has mean about 0.74n, and variance O(n) because a swap changes it by at most 2. So by
    /// Chebyshev's inequality only a fraction O(1/n) qualifies. Hence O(n!/n) nodes, at O(n) each.
    pub const BACKTRACKING: Self = Self { time: Bound::FACTORIAL, space: Bound::LINEAR };
}

/// A power of n, optionally times a faster-growing factor. It prints in big-O notation.
///
/// ```
/// use queens_core::Bound;
///
/// let bound = Bound::FACTORIAL.times_power(2);
/// assert_eq!(bound.to_string(), "O(n²·n!)");
/// assert_eq!(bound.evaluate(8), Some(64 * 40_320));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound {
    exponent: u32,
    factor: Factor,
    is_empirical: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Factor {
    One,
    Exponential,
    Factorial,
    Combinations,
}

impl Bound {
    /// O(1).
    pub const CONSTANT: Self = Self { exponent: 0, factor: Factor::One, is_empirical: false };
    /// O(n).
    pub const LINEAR: Self = Self::CONSTANT.times_power(1);
    /// O(n²).
    pub const QUADRATIC: Self = Self::CONSTANT.times_power(2);
    /// O(2ⁿ).
    pub const EXPONENTIAL: Self = Self { factor: Factor::Exponential, ..Self::CONSTANT };
    /// O(n!).
    pub const FACTORIAL: Self = Self { factor: Factor::Factorial, ..Self::CONSTANT };
    /// O(C(n², n)): the ways to choose n of the n² squares.
    pub const COMBINATIONS: Self = Self { factor: Factor::Combinations, ..Self::CONSTANT };

    /// Returns this bound multiplied by n to the power `exponent`.
    pub const fn times_power(self, exponent: u32) -> Self {
        Self { exponent: self.exponent + exponent, ..self }
    }

    /// Returns this bound marked as measured behaviour, not a guarantee.
    pub const fn mark_empirical(self) -> Self {
        Self { is_empirical: true, ..self }
    }

    /// Returns the value of the expression inside the O at `n`, or `None` on overflow.
    pub fn evaluate(self, n: usize) -> Option<u128> {
        self.list_terms(n).try_fold(1u128, |product, term| {
            Some(product.checked_mul(term.numerator)? / term.denominator)
        })
    }

    /// Returns the base-10 logarithm of the expression inside the O at `n`.
    pub fn evaluate_log10(self, n: usize) -> f64 {
        self.list_terms(n)
            .map(|term| (term.numerator as f64 / term.denominator as f64).log10())
            .sum()
    }

    /// Returns fractions whose product is the value at `n`. Every partial product is an integer.
    fn list_terms(self, n: usize) -> impl Iterator<Item = Fraction> {
        let n = n as u128;
        let term_count = if self.factor == Factor::One { 0 } else { n };
        let factor_terms = (1..=term_count).map(move |index| match self.factor {
            Factor::Combinations => Fraction { numerator: n * n + 1 - index, denominator: index },
            Factor::Exponential => Fraction { numerator: 2, denominator: 1 },
            Factor::Factorial | Factor::One => Fraction { numerator: index, denominator: 1 },
        });
        factor_terms
            .chain((0..self.exponent).map(move |_| Fraction { numerator: n, denominator: 1 }))
    }
}

struct Fraction {
    numerator: u128,
    denominator: u128,
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let power = match self.exponent {
            0 => None,
            1 => Some("n".into()),
            2 => Some("n²".into()),
            3 => Some("n³".into()),
            exponent => Some(format!("n^{exponent}")),
        };
        let factor = match self.factor {
            Factor::One => power.is_none().then_some("1"),
            Factor::Exponential => Some("2ⁿ"),
            Factor::Factorial => Some("n!"),
            Factor::Combinations => Some("C(n², n)"),
        };
        let product = Vec::from_iter(power.as_deref().into_iter().chain(factor)).join("·");
        f.pad(&format!("O({product}){}", if self.is_empirical { " in practice" } else { "" }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_and_values_match_known_values() {
        for (bound, text, value_at_8) in [
            (Bound::CONSTANT, "O(1)", 1),
            (Bound::LINEAR.mark_empirical(), "O(n) in practice", 8),
            (Bound::LINEAR.times_power(3), "O(n^4)", 4096),
            (Bound::EXPONENTIAL, "O(2ⁿ)", 256),
            (Bound::FACTORIAL.times_power(1), "O(n·n!)", 322_560),
            (Bound::COMBINATIONS, "O(C(n², n))", 4_426_165_368),
        ] {
            assert_eq!(bound.to_string(), text);
            assert_eq!(bound.evaluate(8), Some(value_at_8));
            assert!((bound.evaluate_log10(8) - (value_at_8 as f64).log10()).abs() < 1e-9, "{text}");
        }
        assert_eq!(Bound::FACTORIAL.evaluate(0), Some(1));
        assert_eq!(Bound::FACTORIAL.evaluate(35), None);
    }
}
