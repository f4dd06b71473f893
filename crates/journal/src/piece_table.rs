//! The known piece values of a count, and the checks that every total must pass.

use std::path::{Path, PathBuf};

use queens_core::{Options, SimdLevel, published};
use queens_split::{Backend, Geometry, Piece, PieceValue, SCALE, Split};

use crate::format::{Header, Record};
use crate::shard::assign_shards;
use crate::{Error, FileError, MergeError, Shard, ShardList};

/// Where a value came from.
#[derive(Clone, Copy)]
enum Origin {
    Computed,
    /// `path_index` is an index into [`PieceTable::paths`].
    Journal {
        path_index: usize,
        line_number: usize,
    },
}

#[derive(Clone, Copy)]
struct Entry {
    value: u128,
    origin: Origin,
}

/// A second, different value for a piece.
struct Conflict {
    piece_index: usize,
    origin: Origin,
}

/// The known values of the pieces of one count, or of one shard.
pub struct PieceTable {
    header: Header,
    /// The number of shards that error messages refer to: the maximum over the journals read.
    shard_count: u32,
    /// In ascending order.
    pieces: Vec<Piece>,
    /// The first value of each piece.
    entries: Vec<Option<Entry>>,
    conflicts: Vec<Conflict>,
    paths: Vec<PathBuf>,
}

impl PieceTable {
    pub(crate) fn new(header: Header) -> Self {
        let pieces = header.shard.list_pieces(header.geometry);
        Self {
            header,
            shard_count: header.shard.count(),
            entries: vec![None; pieces.len()],
            pieces,
            conflicts: Vec::new(),
            paths: Vec::new(),
        }
    }

    pub(crate) fn header(&self) -> Header {
        self.header
    }

    pub(crate) fn geometry(&self) -> Geometry {
        self.header.geometry
    }

    /// Every piece of the count or shard, in ascending order.
    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Adds the `records` of the journal at `path`, which belongs to one of `shard_count` shards.
    /// Returns an error for the first record of an unknown piece, after adding all the others.
    pub(crate) fn add_records(
        &mut self,
        path: &Path,
        shard_count: u32,
        records: &[Record],
    ) -> Result<(), FileError> {
        self.shard_count = self.shard_count.max(shard_count);
        let path_index = self.paths.len();
        self.paths.push(path.into());
        let mut result = Ok(());
        for &Record { piece, value, line_number } in records {
            let origin = Origin::Journal { path_index, line_number };
            if !self.try_insert(piece, Entry { value, origin }) {
                let cause = "it names no piece of this count";
                result = result.and(Err(FileError::DamagedRecord { line_number, cause }));
            }
        }
        result
    }

    pub(crate) fn add_computed(&mut self, PieceValue { piece, value }: PieceValue) {
        let is_known = self.try_insert(piece, Entry { value, origin: Origin::Computed });
        assert!(is_known, "the back end computed {piece:?}, which was not requested");
    }

    /// Returns `false` if `piece` is not one of `self.pieces`.
    fn try_insert(&mut self, piece: Piece, entry: Entry) -> bool {
        let Ok(piece_index) = self.pieces.binary_search(&piece) else { return false };
        if self.entries[piece_index].get_or_insert(entry).value != entry.value {
            self.conflicts.push(Conflict { piece_index, origin: entry.origin });
        }
        true
    }

    /// Removes the values of every piece that has two, so that it is computed again.
    pub(crate) fn remove_conflicts(&mut self) {
        for conflict in self.conflicts.drain(..) {
            self.entries[conflict.piece_index] = None;
        }
    }

    pub(crate) fn iter_values(&self) -> impl Iterator<Item = PieceValue> {
        let entries = self.pieces.iter().zip(&self.entries);
        entries
            .filter_map(|(&piece, entry)| Some(PieceValue { piece, value: entry.as_ref()?.value }))
    }

    /// Returns the pieces that have no value, in ascending order.
    pub fn list_missing_pieces(&self) -> Vec<Piece> {
        self.iter_missing_indices().map(|index| self.pieces[index]).collect()
    }

    fn iter_missing_indices(&self) -> impl Iterator<Item = usize> {
        (0..self.pieces.len()).filter(|&index| self.entries[index].is_none())
    }

    /// Returns an error if some piece has two different values.
    pub(crate) fn check_conflicts(&self) -> Result<(), MergeError> {
        let Some(conflict) = self.conflicts.first() else { return Ok(()) };
        Err(MergeError::Conflict {
            piece: self.pieces[conflict.piece_index],
            first: self.format_origin(self.get_entry(conflict.piece_index).origin),
            second: self.format_origin(conflict.origin),
            shards: self.list_shards(self.conflicts.iter().map(|conflict| conflict.piece_index)),
        })
    }

    /// Returns an error unless every piece has exactly one value.
    pub(crate) fn check_complete(&self) -> Result<(), MergeError> {
        self.check_conflicts()?;
        match self.iter_missing_indices().count() {
            0 => Ok(()),
            missing_count => Err(MergeError::Incomplete {
                missing_count,
                piece_count: self.pieces.len(),
                shards: self.list_shards(self.iter_missing_indices()),
            }),
        }
    }

    /// The published number of solutions, which only an open board can have.
    pub fn get_published_count(&self) -> Option<u128> {
        let geometry = self.geometry();
        published::solution_count(geometry.size() as usize).filter(|_| geometry.is_open())
    }

    /// Returns the number of solutions, if every piece has exactly one value and their sum agrees with
    /// the published count or, where there is none, gives an even count. For a constrained board it
    /// must give a whole number, of at most the open board's published count.
    pub fn verify_total(&self) -> Result<u128, MergeError> {
        self.check_complete()?;
        let sum: u128 = self.iter_values().map(|entry| entry.value).sum();
        let is_open = self.geometry().is_open();
        let expected = match published::solution_count(self.geometry().size() as usize) {
            Some(count) if is_open && sum != SCALE * count => format!("the published {count}"),
            Some(count) if sum > SCALE * count => format!("at most the open board's {count}"),
            // For n > 1 no solution is its own mirror image, so solutions come in pairs.
            None if is_open && !sum.is_multiple_of(2 * SCALE) => "an even number".into(),
            _ if !sum.is_multiple_of(SCALE) => "a whole number".into(),
            _ => return Ok(sum / SCALE),
        };
        Err(MergeError::WrongSum { sum, expected })
    }

    /// Recomputes up to `max_count` random recorded pieces with the scalar reference. Returns how many
    /// it recomputed, or [`MergeError::AuditMismatch`].
    pub fn audit_pieces(&self, max_count: usize, options: &Options) -> Result<usize, Error> {
        let recorded = (0..self.pieces.len()).filter(|&index| self.entries[index].is_some());
        let mut indices = Vec::from_iter(recorded);
        fastrand::shuffle(&mut indices);
        indices.truncate(max_count);
        indices.sort_unstable();
        let pieces = Vec::from_iter(indices.iter().map(|&index| self.pieces[index]));
        let scalar_options = Options { simd: Some(SimdLevel::Scalar), ..options.clone() };
        let values = Split.compute_values(self.geometry(), &pieces, &scalar_options)?;
        for (PieceValue { piece, value: recomputed }, index) in values.into_iter().zip(indices) {
            let Entry { value: recorded, origin } = self.get_entry(index);
            if recomputed != recorded {
                let origin = self.format_origin(origin);
                return Err(
                    MergeError::AuditMismatch { origin, piece, recorded, recomputed }.into()
                );
            }
        }
        Ok(pieces.len())
    }

    fn get_entry(&self, piece_index: usize) -> Entry {
        self.entries[piece_index].expect("the piece has a value")
    }

    fn format_origin(&self, origin: Origin) -> String {
        match origin {
            Origin::Computed => "this run".into(),
            Origin::Journal { path_index, line_number } => {
                format!("{} line {line_number}", self.paths[path_index].display())
            }
        }
    }

    fn list_shards(&self, piece_indices: impl Iterator<Item = usize>) -> ShardList {
        let shard_count = self.shard_count;
        if self.header.shard != Shard::WHOLE || shard_count == 1 {
            return ShardList { indices: vec![self.header.shard.index()], shard_count };
        }
        let shard_indices = assign_shards(self.geometry(), &self.pieces, shard_count);
        let mut indices = Vec::from_iter(piece_indices.map(|index| shard_indices[index]));
        indices.sort_unstable();
        indices.dedup();
        ShardList { indices, shard_count }
    }
}
