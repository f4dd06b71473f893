//! The scalar search: every placement of queens in some rows, in lexicographic order.

use crate::MAX_SIZE;

/// What the queens so far attack in the next row.
#[derive(Clone, Copy, Default)]
pub struct Attacks {
    pub columns: u32,
    pub leftward: u32,
    pub rightward: u32,
}

impl Attacks {
    #[inline]
    pub fn get_free_mask(self, allowed: u32) -> u32 {
        allowed & !(self.columns | self.leftward | self.rightward)
    }

    #[inline]
    fn advance_row(self, bit: u32) -> Self {
        Self {
            columns: self.columns | bit,
            leftward: (self.leftward | bit) >> 1,
            rightward: (self.rightward | bit) << 1,
        }
    }
}

/// Queens in some rows.
#[derive(Clone, Copy, Default)]
pub struct Prefix {
    pub queens: [u8; MAX_SIZE],
    pub attacks: Attacks,
}

/// The attacks on a row, and its untried squares.
#[derive(Clone, Copy)]
struct Frame {
    attacks: Attacks,
    untried: u32,
}

/// A search that can be paused and resumed.
pub struct Prefixes<'a> {
    allowed: &'a [u32],
    queens: [u8; MAX_SIZE],
    /// One frame for each row entered.
    stack: [Frame; MAX_SIZE],
    depth: usize,
}

impl<'a> Prefixes<'a> {
    /// Enumerates the placements on the `allowed` squares of some rows, given the `attacks` from
    /// above.
    pub fn new(allowed: &'a [u32], attacks: Attacks) -> Self {
        // With no rows there is one placement, represented by one dummy square.
        let free = allowed.first().map_or(1, |&row| attacks.get_free_mask(row));
        Self { allowed, queens: [0; _], stack: [Frame { attacks, untried: free }; _], depth: 1 }
    }

    pub fn is_done(&self) -> bool {
        self.depth == 0
    }

    /// Returns the next placement, if there is one within `step_budget`, which it decrements.
    #[inline]
    pub fn find_next(&mut self, step_budget: &mut u64) -> Option<Prefix> {
        let mut row = self.depth.checked_sub(1)?;
        let Frame { mut attacks, mut untried } = self.stack[row];
        let prefix = loop {
            if untried == 0 {
                let Some(parent_row) = row.checked_sub(1) else {
                    self.depth = 0;
                    return None;
                };
                row = parent_row;
                Frame { attacks, untried } = self.stack[row];
                continue;
            }
            let Some(remaining_budget) = step_budget.checked_sub(1) else { break None };
            let bit = untried & untried.wrapping_neg();
            *step_budget = remaining_budget;
            untried ^= bit;
            self.queens[row] = bit.trailing_zeros() as u8;
            let Some(&allowed) = self.allowed.get(row + 1) else {
                let attacks =
                    if self.allowed.is_empty() { attacks } else { attacks.advance_row(bit) };
                break Some(Prefix { queens: self.queens, attacks });
            };
            self.stack[row] = Frame { attacks, untried };
            row += 1;
            attacks = attacks.advance_row(bit);
            untried = attacks.get_free_mask(allowed);
        };
        self.stack[row] = Frame { attacks, untried };
        self.depth = row + 1;
        prefix
    }

    /// Returns the completed fraction, assuming that sibling subtrees are of equal size.
    pub fn estimate_progress(&self) -> f64 {
        let rows = self.stack[..self.depth].iter().zip(self.allowed).rev();
        rows.fold(1.0, |child_progress, (&Frame { attacks, untried }, &allowed)| {
            let free_count = attacks.get_free_mask(allowed).count_ones();
            let tried_count = free_count - untried.count_ones();
            ((f64::from(tried_count) - 1.0 + child_progress) / f64::from(free_count.max(1)))
                .max(0.0)
        })
    }
}
