//! The search.
//!
//! The `observer` lines and their `?` only report steps; see [`queens_core::Observer`].

use queens_core::{CONTINUE, Flow, Observer, Square};

use crate::{Domains, ForwardChecking};

pub fn backtrack(
    heuristics: &ForwardChecking,
    domains: &Domains,
    queens: &mut [u32],
    observer: &mut impl Observer,
) -> Flow {
    let Some(variable) = (heuristics.select_variable)(domains) else {
        // Solution: every row has a queen.
        return observer.solution(queens);
    };
    for column in (heuristics.order_values)(domains, variable) {
        // Place: remove the squares that it attacks from a copy of the domains.
        let square = Square::new(variable.row, column);
        queens[variable.row] = column as u32;
        let next_domains = domains.place_queen(square);
        observer.place(square, &next_domains)?;

        // Test: every row needs a queen, so an empty domain proves that no solution is below.
        if next_domains.iter().all(|domain| domain.size() > 0) {
            // Recurse: fill the other rows.
            backtrack(heuristics, &next_domains, queens, observer)?;
        }

        // Undo: discard the copy.
        observer.lift(square, domains)?;
    }
    CONTINUE
}
