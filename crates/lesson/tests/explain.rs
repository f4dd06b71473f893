//! The sizes at which `explain` counts, estimates and refuses.

use queens_catalog::Catalog;
use queens_core::{Options, published};
use queens_lesson::{Error, TreeSize, WorkReport};

/// Returns the CSV row of `bits` at `size`, as its fields.
fn explain_bits(size: usize) -> Result<Vec<String>, Error> {
    let solvers = [Catalog::default().get_entry("bits").unwrap().solver.clone()];
    let options = Options::default();
    let trees = TreeSize::create_all(&[size], solvers[0].as_observe().unwrap(), &options)?;
    let csv = WorkReport::new(&solvers, &trees, &options)?.format_csv();
    Ok(csv.lines().nth(1).unwrap().split(',').map(String::from).collect())
}

#[test]
fn tree_is_counted_up_to_size_15() {
    for size in [14, 15] {
        let expected = [published::node_count(size).unwrap().to_string(), "0".into()];
        assert_eq!(explain_bits(size).unwrap()[6..], expected);
    }
}

#[test]
fn tree_is_estimated_from_size_16_to_128() {
    for size in [16, 128] {
        let standard_error: f64 = explain_bits(size).unwrap()[7].parse().unwrap();
        assert!(standard_error > 0.0, "n = {size}");
    }
    assert!(explain_bits(129).unwrap_err().to_string().contains("up to n = 128"));
}
