use queens_core::Options;
use queens_split::{BlockRow, Geometry, MAX_SIZE, Placement, list_pieces};

use super::*;
use crate::layout::{MAX_RIGHT_ROWS, WARP_SIZE};

/// The limits of compute capabilities 6.1, 7.5, 8.6 and 9.0, from the CUDA programming guide.
const GTX_10: DeviceLimits = create_limits(96, 48);
const RTX_20: DeviceLimits = create_limits(64, 64);
const RTX_30: DeviceLimits = create_limits(100, 99);
const H100: DeviceLimits = create_limits(228, 227);

const fn create_limits(kib_per_multiprocessor: u32, kib_per_block: u32) -> DeviceLimits {
    DeviceLimits {
        multiprocessor_count: 1,
        shared_bytes_per_multiprocessor: kib_per_multiprocessor << 10,
        shared_bytes_per_block: kib_per_block << 10,
        max_warp_count: 1024 / WARP_SIZE,
    }
}

/// One row set of a tile, decoded as the kernel's comments describe it.
struct DecodedSet<'a> {
    roots: &'a [Root],
    right_rows: Vec<u32>,
    factor: u8,
    ties: u8,
}

fn decode_sets<'a>(tile: &'a Tile, side: &Side) -> Vec<DecodedSet<'a>> {
    let mut sets = Vec::new();
    for group in &tile.groups {
        let roots = &tile.roots[group.first_root as usize..][..group.root_count as usize];
        let classes: [_; 2] = roots.split_at(group.first_class_size as usize).into();
        for index in (0..2).filter(|&index| group.factors[index] != 0) {
            let levels = (2..=count_right_rows(side)).chain([1 - index as u32]);
            sets.push(DecodedSet {
                roots: classes[index],
                right_rows: levels.map(|l| (group.right_rows >> (4 * l) & 15) as u32).collect(),
                factor: group.factors[index],
                ties: group.ties[index],
            });
        }
    }
    sets
}

/// Visits the unused columns of each placement of the colour in the left block of `left`.
fn visit_leaves(left: &DecodedSet, right: &DecodedSet, columns: u32, mut visit: impl FnMut(u32)) {
    let max_index = *right.right_rows.iter().max().unwrap();
    let to_row = |&index: &u32| BlockRow {
        allowed_columns: u32::MAX,
        index,
        anti_diagonal_offset: index,
        diagonal_offset: max_index - index,
    };
    let rows = Vec::from_iter(right.right_rows.iter().map(to_row));
    for root in left.roots {
        let diagonals = root.diagonals.rotate_left(max_index);
        Placement { anti_diagonals: root.anti_diagonals, diagonals, unused_columns: columns }
            .extend(&rows, |leaf| visit(leaf.unused_columns));
    }
}

/// Sums `plan` by the pseudocode at the top of `count.cu`.
fn interpret_plan(plan: &PiecePlan) -> u128 {
    let all_columns = plan.units.geometry.full_mask(Odd);
    let cell_count = plan.weights.len() / 3;
    let major_tile = plan.take_major_tile(&mut &plan.major_groups[..]);
    let mut sum = 0;
    for major in decode_sets(&major_tile, &plan.units.major) {
        for minor in decode_sets(&plan.minor_tile, &plan.units.minor) {
            let mut table = vec![0; cell_count];
            visit_leaves(&minor, &major, all_columns, |unused| {
                table[(all_columns ^ unused) as usize >> 1] += 1;
            });
            let weights = &plan.weights[usize::from(major.ties + minor.ties) * cell_count..];
            visit_leaves(&major, &minor, all_columns, |unused| {
                let cell = unused as usize >> 1;
                sum += table[cell] * u128::from(weights[cell] * major.factor * minor.factor);
            });
        }
    }
    sum
}

/// Returns the units of one piece for each size of `ce`, among those that the kernel supports.
fn list_units_by_size(n: usize) -> Vec<Units> {
    let geometry = Geometry::new(n).unwrap();
    // The largest `ce` that is its own symmetry key has the most units.
    let create_units = |size: u32| {
        let candidates = (0..=geometry.full_mask(queens_split::Parity::Even)).rev();
        let mut pieces = candidates
            .filter(|ce| ce.count_ones() == size)
            .map(|ce| queens_split::Piece { ce, first: 0, last: ce });
        pieces.find_map(|piece| Units::from_piece(geometry, piece))
    };
    (0..=15).filter_map(create_units).filter(is_kernel_supported).collect()
}

#[test]
fn plan_sums_to_the_value_of_its_piece() {
    for n in [13, 14] {
        let geometry = Geometry::new(n).unwrap();
        let all_units =
            list_pieces(geometry).into_iter().filter_map(|p| Units::from_piece(geometry, p));
        let supported_units = Vec::from_iter(all_units.filter(is_kernel_supported));
        assert!(supported_units.len() > 10);
        for units in supported_units {
            let expected = queens_split::compute_value(&units, &Options::default()).unwrap();
            assert_eq!(interpret_plan(&PiecePlan::new(&units, H100).unwrap()), expected);
        }
    }
}

#[test]
fn each_device_fits_every_size_up_to_its_documented_limit() {
    for n in 8..=MAX_SIZE {
        for units in list_units_by_size(n) {
            let row_count = count_right_rows(&units.major).max(count_right_rows(&units.minor));
            assert!(row_count <= MAX_RIGHT_ROWS, "n = {n} has {row_count} rows");
            // The bound on a table cell in `count.cu` rests on this.
            assert!(units.minor.sets[0].left.len() <= 7 && count_right_rows(&units.major) <= 7);
            for (limits, max_size) in [(GTX_10, 29), (RTX_20, 29), (RTX_30, 30), (H100, 30)] {
                match BlockLayout::select(limits, units.geometry.line_count(Odd), row_count) {
                    Ok(layout) => assert!(
                        n <= max_size && layout.shared_bytes <= limits.shared_bytes_per_block
                    ),
                    Err(error) => {
                        assert!(n > max_size && error.to_string().contains("shared memory"));
                    }
                }
            }
        }
    }
}

#[test]
fn largest_classes_are_divided_into_bounded_tiles() {
    let units = list_units_by_size(30).into_iter().find(|u| count_right_rows(&u.minor) == 10);
    let units = units.unwrap();
    let plan = PiecePlan::new(&units, H100).unwrap();
    let mut remaining_groups = &plan.major_groups[..];
    let tile = plan.take_major_tile(&mut remaining_groups);
    assert!(!remaining_groups.is_empty());
    assert!((TILE_ROOT_COUNT..3 * TILE_ROOT_COUNT).contains(&tile.roots.len()));
}
