//! Published counts for the open board. They only verify answers; no solver may look one up.
//!
//! They come from the [OEIS](https://oeis.org), whose sequence each function names. The counts
//! for n = 28 were reported in 2026 by both `peterallenwebb/pnqueens` and
//! `SergeyChere/colorsplit-nqueens`, and for n = 29 by the first alone.

fn look_up_count(column_name: &str, n: usize) -> Option<u128> {
    let mut rows = include_str!("../counts.tsv").lines().filter(|line| !line.starts_with('#'));
    let column_index = rows.next()?.split('\t').position(|heading| heading == column_name)?;
    rows.nth(n)?.split('\t').nth(column_index)?.parse().ok()
}

/// The number of solutions (A000170).
pub fn solution_count(n: usize) -> Option<u128> {
    look_up_count("solutions", n)
}

/// The number of solutions up to rotation and reflection (A002562).
pub fn distinct_count(n: usize) -> Option<u128> {
    look_up_count("distinct", n)
}

/// The number of solutions that are invariant under a half turn (A032522).
#[cfg(test)]
pub(crate) fn half_turn_count(n: usize) -> Option<u128> {
    look_up_count("half_turn", n)
}

/// The number of solutions that are invariant under a quarter turn (A033148).
#[cfg(test)]
pub(crate) fn quarter_turn_count(n: usize) -> Option<u128> {
    look_up_count("quarter_turn", n)
}

/// The nodes of the row-by-row search, root and solutions included (A319283).
pub fn node_count(n: usize) -> Option<u128> {
    look_up_count("nodes", n)
}

/// The squares that the row-by-row search tests until its first solution (A140450).
pub fn tests_to_first_solution(n: usize) -> Option<u128> {
    look_up_count("tests_to_first", n)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn table_satisfies_burnsides_lemma() {
        for n in 2..=27 {
            let [all, half, quarter] =
                [solution_count, half_turn_count, quarter_turn_count].map(|f| f(n).unwrap());
            assert_eq!(8 * distinct_count(n).unwrap(), all + half + 2 * quarter, "n = {n}");
        }
    }

    #[test]
    fn last_count_exceeds_64_bits() {
        assert_eq!(solution_count(29), Some(28_898_919_943_828_158_328));
        assert_eq!(solution_count(30), None);
        assert_eq!(distinct_count(28), None);
    }
}
