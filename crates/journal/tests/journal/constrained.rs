//! Journals, shards and routing of constrained boards.

use std::fs;
use std::path::Path;
use std::time::Duration;

use queens_catalog::Catalog;
use queens_core::{Options, Puzzle, Square};
use queens_journal::{
    CountPlan, CountRequest, CountResult, Error, JournalLocation, LongCount, Shard, merge_journals,
};
use queens_split::Geometry;

use crate::merge_total;

/// The journal of [`create_puzzle`], generated from the manual's specification and a plain
/// backtracking search. Every later release must read all of it.
const VERSION_2: &str = include_str!("../version-2.journal");
const BOARD_TEXT: &str = "8 allowed=fe,ff,ff,ff,ff,ef,ff,ff";
const SOLUTION_COUNT: u128 = 76;

fn create_puzzle() -> Puzzle {
    Puzzle::new(8, [], [Square::new(0, 0), Square::new(5, 4)]).unwrap()
}

fn create_other_puzzle() -> Puzzle {
    Puzzle::new(8, [], [Square::new(0, 0)]).unwrap()
}

fn create_geometry(puzzle: &Puzzle) -> Geometry {
    Geometry::from_puzzle(queens_core::Strategy::info(&queens_split::Split), puzzle).unwrap()
}

fn run_request(request: &CountRequest, puzzle: Puzzle) -> Result<CountResult, Error> {
    let plan = CountPlan::new(&Catalog::default(), request, puzzle)?;
    Ok(plan.run(&Options::default(), &drop)?.result)
}

fn run_count(puzzle: Puzzle, shard: &str, path: &Path) -> Result<CountResult, Error> {
    let request = CountRequest {
        journal_path: Some(path.into()),
        shard: Some(shard.parse().unwrap()),
        ..CountRequest::default()
    };
    run_request(&request, puzzle)
}

fn sort_lines(text: &str) -> Vec<&str> {
    let mut lines = Vec::from_iter(text.lines());
    lines.sort_unstable();
    lines
}

#[test]
fn count_writes_version_2_and_resumes_from_any_prefix() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    let assert_completes = || {
        let result = run_count(create_puzzle(), "1/1", &path).unwrap();
        assert_eq!(result, CountResult::Total(SOLUTION_COUNT));
        assert_eq!(sort_lines(&fs::read_to_string(&path).unwrap()), sort_lines(VERSION_2));
    };
    assert_completes();
    for length in (VERSION_2.find('\n').unwrap()..VERSION_2.len()).step_by(7) {
        fs::write(&path, &VERSION_2[..length]).unwrap();
        assert_completes();
    }
}

#[test]
fn journal_of_another_puzzle_is_refused_and_unchanged() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    fs::write(&path, VERSION_2).unwrap();
    for (index, puzzle) in [Puzzle::open(8), create_other_puzzle()].into_iter().enumerate() {
        let error = run_count(puzzle.clone(), "1/1", &path).unwrap_err().to_string();
        assert!(error.contains("journal of n = 8, puzzle ccfd48202371b572, not of"), "{error}");
        assert_eq!(fs::read_to_string(&path).unwrap(), VERSION_2);

        let other_path = directory.path().join(index.to_string());
        run_count(puzzle, "1/1", &other_path).unwrap();
        assert!(run_count(create_puzzle(), "1/1", &other_path).is_err());
        assert!(merge_journals(&[path.clone(), other_path.clone()]).is_err());

        let other_text = fs::read_to_string(&other_path).unwrap();
        let (_, other_records) = other_text.split_once('\n').unwrap();
        for (suffix, cause) in [(&*other_text, "another n or puzzle"), (other_records, "checksum")]
        {
            fs::write(&other_path, format!("{VERSION_2}{suffix}")).unwrap();
            let error = merge_journals(std::slice::from_ref(&other_path)).err().unwrap();
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
}

#[test]
fn header_that_describes_no_constrained_board_is_damaged() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    let boards = ["2 n=2", "1 n=2 allowed=1,3", "2 n=2 allowed=3,3", "2 n=2 allowed=1,4"];
    for board in boards.into_iter().chain(["2 n=3 allowed=1,3"]) {
        let text = format!("queens-journal {board} shard=1/1");
        fs::write(&path, format!("{text} {:08x}\n", crc32fast::hash(text.as_bytes()))).unwrap();
        let error = merge_journals(std::slice::from_ref(&path)).err().unwrap();
        assert!(error.to_string().contains("line 1 is damaged"), "{board}: {error}");
    }
}

#[test]
fn automatic_journal_is_resumed_only_by_its_puzzle() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("count-8-ccfd48202371b572.journal");
    fs::write(&path, VERSION_2).unwrap();
    let is_complete = |puzzle: Puzzle| {
        let delay = Duration::from_hours(1);
        let location = JournalLocation::Automatic { directory: directory.path().into(), delay };
        let count = LongCount::open(create_geometry(&puzzle), Shard::WHOLE, Some(location), &drop);
        count.unwrap().table().list_missing_pieces().is_empty()
    };
    assert!(!is_complete(Puzzle::open(8)) && !is_complete(create_other_puzzle()));
    assert!(is_complete(create_puzzle()));
}

#[test]
fn shards_merge_to_the_constrained_total_and_pass_the_audit() {
    let directory = tempfile::tempdir().unwrap();
    let paths = Vec::from_iter((1..=3).map(|index| directory.path().join(index.to_string())));
    for (index, path) in (1..).zip(&paths) {
        run_count(create_puzzle(), &format!("{index}/3"), path).unwrap();
    }
    assert_eq!(merge_total(&Vec::from_iter(&paths)), Ok(SOLUTION_COUNT));
    let table = merge_journals(&paths).unwrap();
    assert_eq!(table.get_published_count(), None);
    assert_eq!(table.audit_pieces(100, &Options::default()).unwrap(), 14);
    let error = merge_total(&[&paths[0], &paths[2]]).unwrap_err();
    assert!(error.to_string().ends_with("run shard 2 of 3 again"), "{error}");
}

#[test]
fn impossible_total_is_rejected() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("j");
    for (value, expected) in [(22, "a whole number"), (72, "at most the open board's 92")] {
        let fields = format!("3 3 12 {value}");
        let checksum = crc32fast::hash(format!("{BOARD_TEXT} {fields}").as_bytes());
        let text = VERSION_2.replace("3 3 12 21 dedc1a72", &format!("{fields} {checksum:08x}"));
        fs::write(&path, text).unwrap();
        let error = run_count(create_puzzle(), "1/1", &path).unwrap_err();
        assert!(error.is_wrong_value() && error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn estimate_needs_no_solver_name_and_gpu_declines_constraints() {
    let mut request = CountRequest { is_estimate: true, ..CountRequest::default() };
    assert!(matches!(run_request(&request, create_puzzle()), Ok(CountResult::Estimate(_))));
    for (name, expected) in [("gpu", "takes only open boards"), ("mrv", "the solver `split`")] {
        request.solver_name = Some(name.into());
        let error = run_request(&request, create_puzzle()).unwrap_err().to_string();
        assert!(error.contains(expected) && !error.contains("or `gpu`"), "{error}");
    }
}

/// The partition into pieces and their assignment to shards are part of the format.
#[test]
fn pieces_and_shards_match_format_version_2() {
    let fingerprints = [(21, "2/7"), (26, "5/100"), (30, "1/1")].map(|(size, shard)| {
        let placed = [Square::new(0, 2), Square::new(3, 7), Square::new(8, 5)];
        let geometry = create_geometry(&Puzzle::new(size, placed, [Square::new(1, 0)]).unwrap());
        let pieces = shard.parse::<Shard>().unwrap().list_pieces(geometry);
        let text = String::from_iter(
            pieces.iter().map(|piece| format!("{} {} {},", piece.ce, piece.first, piece.last)),
        );
        crc32fast::hash(text.as_bytes())
    });
    assert_eq!(fingerprints, [844890901, 1666654779, 2725899380]);
}
