//! Shard assignment, and merging shards.

use queens_journal::{CountResult, Shard};
use queens_split::Geometry;

use crate::{merge_total, run_count};

/// The partition into pieces and their assignment to shards are part of the format.
#[test]
fn pieces_and_shards_match_format_version_1() {
    let assert_fingerprint = |size, shard: &str, expected_count, expected_checksum| {
        let pieces = shard.parse::<Shard>().unwrap().list_pieces(Geometry::new(size).unwrap());
        let text = String::from_iter(
            pieces.iter().map(|piece| format!("{} {} {},", piece.ce, piece.first, piece.last)),
        );
        assert_eq!(pieces.len(), expected_count, "n = {size}");
        assert_eq!(crc32fast::hash(text.as_bytes()), expected_checksum, "n = {size}");
    };
    assert_fingerprint(21, "2/7", 141, 135925204);
    assert_fingerprint(22, "64/64", 15, 189441454);
    assert_fingerprint(26, "5/100", 224, 2696497528);
    assert_fingerprint(27, "1/1", 162108, 2553390970);
    assert_fingerprint(28, "1/1", 630607, 4262587764);
    assert_fingerprint(29, "1/1", 1231850, 949199295);
    assert_fingerprint(30, "1/1", 2424800, 1671363184);
}

#[test]
fn shard_count_is_at_most_one_million() {
    assert_eq!("1000000/1000000".parse::<Shard>().unwrap().to_string(), "1000000/1000000");
    for text in ["1/1000001", "0/2", "3/2", "1"] {
        assert!(text.parse::<Shard>().unwrap_err().contains("at most 1000000"), "{text}");
    }
}

#[test]
fn shards_have_no_total_until_all_are_merged() {
    let directory = tempfile::tempdir().unwrap();
    let paths = Vec::from_iter((1..=5).map(|index| directory.path().join(index.to_string())));
    for (index, path) in (1..).zip(&paths) {
        let shard = format!("{index}/5");
        let expected = CountResult::ShardComplete(shard.parse().unwrap());
        assert_eq!(run_count(13, &shard, path).unwrap(), expected);
    }
    assert_eq!(merge_total(&Vec::from_iter(&paths)), Ok(73_712));
    let error = merge_total(&[&paths[1], &paths[1]]).unwrap_err();
    assert!(error.to_string().ends_with("run shards 1,3-5 of 5 again"), "{error}");
}
