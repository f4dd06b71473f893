//! The points of each line.

use super::Panel;
use super::style::Style;
use crate::{Case, Comparison};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub struct Series {
    pub label: String,
    pub style: Style,
    /// Whether this is a program's time without its start-up, which is dashed.
    pub is_net: bool,
    /// In ascending order of `x`; never empty.
    pub points: Vec<Point>,
}

/// Returns each target's metric against n. For puzzle files it returns a cactus plot: the target's
/// values in ascending order, against their rank.
pub fn collect_series(comparison: &Comparison, panel: Panel) -> Vec<Series> {
    let is_cactus = comparison.has_puzzle_files();
    let mut all_series = Vec::new();
    for (index, target) in comparison.list_targets().into_iter().enumerate() {
        let mut add_series = |is_net: bool, get_value: fn(&Case) -> Option<f64>| {
            let cases = comparison.cases.iter().filter(|case| case.solver == target.solver);
            let mut points = Vec::from_iter(cases.filter_map(|case| {
                Some(Point { x: case.puzzle.size as f64, y: get_value(case).filter(|&y| y > 0.0)? })
            }));
            if is_cactus {
                points.sort_by(|a, b| a.y.total_cmp(&b.y));
                points.iter_mut().zip(1..).for_each(|(point, rank)| point.x = f64::from(rank));
            }
            if !points.is_empty() {
                let label = format!("{}{}", target.solver, if is_net { ", net" } else { "" });
                all_series.push(Series { label, style: Style(index), is_net, points });
            }
        };
        match panel {
            Panel::Time => add_series(false, Case::compute_seconds),
            Panel::Nodes => add_series(false, |case| {
                case.compute_median(|m| m.work.nodes.or(m.work.tests).map(|count| count as f64))
            }),
        }
        if panel == Panel::Time && target.is_program && !is_cactus {
            add_series(true, |case| case.compute_net_time()?.to_exact_seconds());
        }
    }
    all_series
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::PuzzleFile;
    use crate::case::tests::create_case;
    use crate::comparison::tests::create_comparison;

    #[test]
    fn cactus_plot_ranks_decided_puzzles() {
        let cases = [Some(3.0), None, Some(1.0)].map(|time| {
            let mut case = create_case("a", 8, &[time]);
            case.puzzle.file = Some(PuzzleFile { path: "a".into(), fingerprint: String::new() });
            case
        });
        let series = collect_series(&create_comparison(cases), Panel::Time);
        assert_eq!(series[0].points, [Point { x: 1.0, y: 1.0 }, Point { x: 2.0, y: 3.0 }]);
    }

    #[test]
    fn style_is_independent_of_panel() {
        let mut cases = ["a", "b"].map(|solver| create_case(solver, 8, &[Some(1.0)]));
        cases[1].measurements[0].work.nodes = Some(5);
        let comparison = create_comparison(cases);
        for panel in [Panel::Time, Panel::Nodes] {
            assert_eq!(collect_series(&comparison, panel).last().unwrap().style.0, 1);
        }
    }
}
