//! The search.
//!
//! The `observer` lines and their `?` only report steps; see [`queens_core::Observer`].

use queens_core::{CONTINUE, Flow, Observer};

use crate::links::Links;

pub fn backtrack(links: &mut Links, queens: &mut [u32], observer: &mut impl Observer) -> Flow {
    // Test: select the row or column with the fewest options. With none, the loop below is empty.
    let Some(item) = links.select_mrv_item() else {
        // Solution: every row and column is covered.
        return observer.solution(queens);
    };

    links.cover_item(item);
    let mut node = links.get_next_node(item);
    while node != item {
        // Place: cover the square's other three lines, which unlinks every square that it attacks.
        let square = links.get_square(node);
        queens[square.row] = square.column as u32;
        links.cover_option(node);
        observer.place(square, links)?;

        // Recurse: cover the remaining rows and columns.
        backtrack(links, queens, observer)?;

        // Undo: relink in the reverse order.
        links.uncover_option(node);
        observer.lift(square, links)?;

        node = links.get_next_node(node);
    }
    links.uncover_item(item);
    CONTINUE
}
