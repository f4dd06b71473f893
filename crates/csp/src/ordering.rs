//! Variable and value orderings. Each breaks ties in favour of the lowest index.

use queens_core::Square;

use crate::{Domain, Domains};

/// Selects the first empty row.
pub fn select_first_row(domains: &Domains) -> Option<Domain> {
    domains.iter().next()
}

/// Minimum remaining values: selects the row with the smallest domain, to fail as early as
/// possible.
pub fn select_mrv_row(domains: &Domains) -> Option<Domain> {
    domains.iter().min_by_key(|domain| domain.size())
}

/// Orders the columns from left to right.
pub fn order_ascending(_: &Domains, variable: Domain) -> Vec<usize> {
    variable.list_columns()
}

/// Least constraining value: first the column that removes the fewest values from other domains.
pub fn order_least_constraining(domains: &Domains, variable: Domain) -> Vec<usize> {
    let mut columns = variable.list_columns();
    columns.sort_by_cached_key(|&column| domains.count_removed(Square::new(variable.row, column)));
    columns
}

/// Orders the columns by their distance from the middle of the board.
pub fn order_middle_out(domains: &Domains, variable: Domain) -> Vec<usize> {
    let mut columns = variable.list_columns();
    columns.sort_by_key(|&column| (2 * column + 1).abs_diff(domains.board_size()));
    columns
}
