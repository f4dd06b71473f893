//! The CPU back end: batching pieces and scheduling them on threads.

use std::cell::Cell;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use fastrand::Rng;
use fearless_simd::Level;
use queens_core::{Error, Options};
use queens_simd_util::limit_thread_count;
use rayon::prelude::*;

use crate::job::Job;
use crate::scalar::ScalarJob;
use crate::{
    Backend, Estimate, Geometry, Piece, PieceValue, ProgressTracker, RecordCallback, Sampler,
    Split, Units, estimate_costs, kernel,
};

/// Below this size, setting up the vector kernel takes longer than it saves.
const MIN_VECTOR_SIZE: u32 = 12;
/// Below this size, starting threads takes longer than it saves.
const MIN_THREADED_SIZE: u32 = 14;
/// The approximate duration of one sample of an estimate.
const SAMPLE_DURATION: Duration = Duration::from_millis(20);
/// Up to this size a sample times whole parts. Above it, one step is timed and extrapolated.
const MAX_WHOLE_PART_SAMPLE_SIZE: u32 = 24;

#[derive(Clone, Copy)]
struct CostedPiece {
    piece: Piece,
    cost: f32,
}

/// Pieces that are computed together. Their `ce` all have the same popcount.
struct Batch<'a> {
    pieces: &'a [CostedPiece],
}

/// The units of those pieces of a [`Batch`] that have any.
struct BatchUnits {
    units: Vec<Units>,
    /// For each element of `units`, the index of its piece in the batch.
    piece_indices: Vec<usize>,
}

/// A larger batch shares more setup, but an interruption loses more work.
fn get_batch_size(geometry: Geometry) -> usize {
    match geometry.size() {
        ..=20 => 128,
        21 => 32,
        22 => 8,
        23 => 4,
        _ => 1,
    }
}

/// Returns `pieces` with their costs, sorted so that pieces that can share a batch are adjacent.
fn attach_costs(geometry: Geometry, pieces: &[Piece]) -> Vec<CostedPiece> {
    let pairs = pieces.iter().zip(estimate_costs(geometry, pieces));
    let mut costed_pieces =
        Vec::from_iter(pairs.map(|(&piece, cost)| CostedPiece { piece, cost: cost as f32 }));
    costed_pieces.sort_unstable_by_key(|costed| (costed.piece.ce.count_ones(), costed.piece));
    costed_pieces
}

/// Returns the batches, shuffled so that errors in the cost model average out in progress reports.
fn create_batches(
    geometry: Geometry,
    pieces: &[CostedPiece],
    level: Option<Level>,
) -> Vec<Batch<'_>> {
    let groups = pieces.chunk_by(|a, b| a.piece.ce.count_ones() == b.piece.ce.count_ones());
    let batch_size = if level.is_some() { get_batch_size(geometry) } else { 1 };
    let chunks = groups.flat_map(|group| group.rchunks(batch_size));
    let mut batches = Vec::from_iter(chunks.map(|pieces| Batch { pieces }));
    Rng::with_seed(0).shuffle(&mut batches);
    batches
}

fn create_job(level: Option<Level>, batch: &[Units]) -> Box<dyn Job + '_> {
    match level {
        Some(level) => kernel::create_job(level, batch),
        None => Box::new(ScalarJob { units: &batch[0] }),
    }
}

fn select_level(geometry: Geometry, options: &Options) -> Option<Level> {
    queens_simd_util::select_level(options).token.filter(|_| geometry.size() >= MIN_VECTOR_SIZE)
}

fn select_thread_count(geometry: Geometry, options: &Options) -> usize {
    if geometry.size() < MIN_THREADED_SIZE { 1 } else { limit_thread_count(options.thread_count()) }
}

/// Creates a pool of `requested_count` threads, or fewer if that is far more than the cores or than
/// the address-space limit allows.
pub fn create_thread_pool(requested_count: usize) -> Result<rayon::ThreadPool, Error> {
    let thread_count = limit_thread_count(requested_count);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build();
    pool.map_err(|error| Error::System(format!("cannot start {thread_count} threads: {error}")))
}

impl Batch<'_> {
    fn sum_costs(&self) -> f64 {
        self.pieces.iter().map(|costed| f64::from(costed.cost)).sum()
    }

    fn list_units(&self, geometry: Geometry) -> BatchUnits {
        let (piece_indices, units) = (self.pieces.iter().enumerate())
            .filter_map(|(index, costed)| Some((index, Units::from_piece(geometry, costed.piece)?)))
            .unzip();
        BatchUnits { units, piece_indices }
    }

    fn compute_values(
        &self,
        geometry: Geometry,
        level: Option<Level>,
        is_parallel: bool,
        progress: &ProgressTracker,
    ) -> Result<Vec<PieceValue>, Error> {
        let values = Mutex::new(vec![0; self.pieces.len()]);
        let BatchUnits { units, piece_indices } = self.list_units(geometry);
        if !units.is_empty() {
            let job = create_job(level, &units);
            let parts = 0..job.part_count();
            let step_count: usize = parts.clone().map(|part| job.step_count(part)).sum();
            let step_cost = self.sum_costs() / step_count as f64;
            let on_step = |member_index: usize, value: u128| {
                values.lock().expect("the mutex is not poisoned")[piece_indices[member_index]] +=
                    value;
                progress.advance(step_cost)
            };
            let run_part = |part| job.run_steps(part, 0..job.step_count(part), &on_step);
            if is_parallel {
                parts.into_par_iter().with_max_len(1).try_for_each(run_part)?;
            } else {
                parts.into_iter().try_for_each(run_part)?;
            }
        }
        let values = values.into_inner().expect("the mutex is not poisoned");
        let pairs = self.pieces.iter().zip(values);
        Ok(pairs.map(|(costed, value)| PieceValue { piece: costed.piece, value }).collect())
    }

    /// Estimates the single-core seconds of [`Self::compute_values`] from a few random parts.
    fn estimate_seconds(
        &self,
        geometry: Geometry,
        level: Option<Level>,
        rng: &mut Rng,
    ) -> Result<f64, Error> {
        let setup_start = Instant::now();
        let units = self.list_units(geometry).units;
        if units.is_empty() {
            return Ok(0.0);
        }
        let job = create_job(level, &units);
        let setup_seconds = setup_start.elapsed().as_secs_f64();
        let sampling_start = Instant::now();
        let mut part_seconds = Vec::new();
        while part_seconds.is_empty()
            || (sampling_start.elapsed() < SAMPLE_DURATION && part_seconds.len() < job.part_count())
        {
            let part = rng.usize(..job.part_count());
            let time_steps = |steps| {
                let start = Instant::now();
                job.run_steps(part, steps, &|_, _| Ok(())).map(|()| start.elapsed().as_secs_f64())
            };
            let step_count = job.step_count(part);
            part_seconds.push(if geometry.size() <= MAX_WHOLE_PART_SAMPLE_SIZE {
                time_steps(0..step_count)?
            } else {
                let step = rng.usize(..step_count);
                let one_step_seconds = time_steps(step..step + 1)?;
                let overhead_seconds = time_steps(0..0)?;
                overhead_seconds
                    + (one_step_seconds - overhead_seconds).max(0.0) * step_count as f64
            });
        }
        let mean_part_seconds = part_seconds.iter().sum::<f64>() / part_seconds.len() as f64;
        Ok(setup_seconds + mean_part_seconds * job.part_count() as f64)
    }
}

impl Backend for Split {
    fn compute(
        &self,
        geometry: Geometry,
        pieces: &[Piece],
        options: &Options,
        progress: &ProgressTracker,
        record: RecordCallback,
    ) -> Result<(), Error> {
        let level = select_level(geometry, options);
        let thread_count = select_thread_count(geometry, options);
        let costed_pieces = attach_costs(geometry, pieces);
        let batches = create_batches(geometry, &costed_pieces, level);
        let compute_batch = |batch: &Batch| {
            record(&batch.compute_values(geometry, level, thread_count > 1, progress)?)
        };
        if thread_count == 1 {
            return batches.iter().try_for_each(compute_batch);
        }
        // A thread takes whole batches until none remain, then steals parts of the others' batches.
        create_thread_pool(thread_count)?
            .install(|| batches.iter().par_bridge().try_for_each(compute_batch))
    }

    fn estimate(
        &self,
        geometry: Geometry,
        pieces: &[Piece],
        options: &Options,
    ) -> Result<Estimate, Error> {
        let level = select_level(geometry, options);
        let thread_count = select_thread_count(geometry, options);
        let costed_pieces = attach_costs(geometry, pieces);
        let batches = create_batches(geometry, &costed_pieces, level);
        let sampler = Sampler::new(batches.iter().map(Batch::sum_costs));
        // All threads sample concurrently, so that they contend as they would in the count.
        let collect_samples = || {
            sampler
                .collect_samples(|index, rng| batches[index].estimate_seconds(geometry, level, rng))
        };
        let results = create_thread_pool(thread_count)?.broadcast(|_| collect_samples());
        results.into_iter().collect::<Result<(), _>>()?;
        Ok(sampler.finish(thread_count))
    }
}

/// Computes the weighted sum of `units` on one thread, with the vector kernel or, if `options.simd`
/// is scalar, with the scalar reference.
pub fn compute_value(units: &Units, options: &Options) -> Result<u128, Error> {
    let level = queens_simd_util::select_level(options).token;
    let job = create_job(level, std::slice::from_ref(units));
    let sum = Cell::new(0);
    let on_step = |_, value| {
        sum.set(sum.get() + value);
        options.cancel.check()
    };
    (0..job.part_count())
        .try_for_each(|part| job.run_steps(part, 0..job.step_count(part), &on_step))?;
    Ok(sum.get())
}
