//! Scheduling pieces on the device.

use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;
use queens_core::{Error, Options};
use queens_split::{
    Backend, Estimate, Geometry, Piece, PieceValue, ProgressTracker, RecordCallback, Sampler,
    Units, create_thread_pool, estimate_costs,
};
use rayon::ThreadPool;

use crate::Gpu;
use crate::device::{Device, MAX_LAUNCH_TASKS, Stream};
use crate::layout::DeviceLimits;
use crate::plan::{PiecePlan, Tile, is_kernel_supported};

/// This many pieces are in progress at once, each on its own stream. The device then has work while
/// the host lists a piece, and one launch fills the multiprocessors that another leaves as it ends.
const STREAM_COUNT: usize = 4;
/// The target time from a launch to its result. It is well within a desktop's watchdog timeout.
const LAUNCH_DURATION: Duration = Duration::from_millis(100);
/// A sample of the units of this many pieces is checked against the CPU.
const SELF_CHECK_PIECE_COUNT: usize = 3;
/// A sample of an estimate has at least this many tasks for each resident block.
const SAMPLE_TASKS_PER_BLOCK: usize = 32;

/// Receives the fraction of some work that has just been completed. An error stops the work.
type ProgressCallback<'a> = &'a dyn Fn(f64) -> Result<(), Error>;

#[derive(Clone, Copy)]
struct CostedPiece {
    piece: Piece,
    cost: f64,
}

/// Computes one piece at a time, on one stream.
struct Worker<'a> {
    stream: Stream<'static>,
    limits: DeviceLimits,
    /// All CPU work runs in it, so that the count keeps to the options' thread count.
    thread_pool: &'a ThreadPool,
    options: &'a Options,
}

impl<'a> Worker<'a> {
    fn new(thread_pool: &'a ThreadPool, options: &'a Options) -> Result<Self, Error> {
        let device = Device::get_instance()?;
        Ok(Self { stream: device.create_stream()?, limits: device.limits, thread_pool, options })
    }

    fn create_plan<'u>(&self, units: &'u Units) -> Result<PiecePlan<'u>, Error> {
        self.thread_pool.install(|| PiecePlan::new(units, self.limits))
    }

    /// Returns the weighted sum of `units`, from the CPU if the kernel does not support them.
    fn sum_units(&mut self, units: &Units, on_progress: ProgressCallback) -> Result<u128, Error> {
        if !is_kernel_supported(units) {
            let sum =
                self.thread_pool.install(|| queens_split::compute_value(units, self.options))?;
            return on_progress(1.0).map(|()| sum);
        }
        let plan = self.create_plan(units)?;
        let mut remaining_groups = &plan.major_groups[..];
        let mut sum = 0;
        while !remaining_groups.is_empty() {
            let tile = self.thread_pool.install(|| plan.take_major_tile(&mut remaining_groups));
            let tile_fraction = tile.groups.len() as f64 / plan.major_groups.len() as f64;
            sum += self.sum_tile(&plan, &tile, &|part| on_progress(part * tile_fraction))?;
        }
        Ok(sum)
    }

    /// Returns the weighted sum of `tile`, from launches that adapt to [`LAUNCH_DURATION`].
    fn sum_tile(
        &mut self,
        plan: &PiecePlan,
        tile: &Tile,
        on_progress: ProgressCallback,
    ) -> Result<u128, Error> {
        let mut loaded_tile = self.stream.upload_tile(plan, tile)?;
        let task_count = loaded_tile.task_count();
        let min_launch_size = plan.layout.resident_block_count;
        // A task's work grows about twofold with each step in n, so larger boards start smaller.
        let mut launch_size =
            min_launch_size << 29u32.saturating_sub(plan.units.geometry.size()).min(7);
        let mut first_task = 0;
        let mut sum = 0;
        while first_task < task_count {
            let size = launch_size.min(MAX_LAUNCH_TASKS).min(task_count - first_task);
            let start = Instant::now();
            sum += loaded_tile.compute_tasks(first_task..first_task + size)?;
            let scale = LAUNCH_DURATION.div_duration_f64(start.elapsed()).min(4.0);
            launch_size = min_launch_size.max((f64::from(size) * scale) as u32);
            first_task += size;
            on_progress(f64::from(size) / f64::from(task_count))?;
        }
        Ok(sum)
    }

    /// Compares a random sample of `units` with its value on the CPU.
    fn run_self_check(&mut self, units: &Units) -> Result<(), Error> {
        let options = self.options;
        let sample = units.sample(2, 4, &mut Rng::new());
        let gpu_sum = self.sum_units(&sample, &|_| options.cancel.check())?;
        let cpu_sum = queens_split::compute_value(&sample, options)?;
        if gpu_sum != cpu_sum {
            return Err(Error::System(format!(
                "GPU self-check failed: GPU sum {gpu_sum} differs from CPU sum {cpu_sum}"
            )));
        }
        Ok(())
    }

    /// Computes pieces from `queue` until it is empty.
    fn drain_queue(
        &mut self,
        geometry: Geometry,
        queue: &Mutex<Vec<CostedPiece>>,
        progress: &ProgressTracker,
        record: RecordCallback,
    ) -> Result<(), Error> {
        let pop_piece = || queue.lock().expect("no holder panics").pop();
        while let Some(CostedPiece { piece, cost }) = pop_piece() {
            let value = match Units::from_piece(geometry, piece) {
                Some(units) => self.sum_units(&units, &|part| progress.advance(cost * part))?,
                None => progress.advance(cost).map(|()| 0)?,
            };
            record(&[PieceValue { piece, value }])?;
        }
        Ok(())
    }

    /// Returns the seconds that `units` would add to a count, from a random sample of its tasks.
    fn estimate_seconds(&mut self, units: &Units, rng: &mut Rng) -> Result<f64, Error> {
        let options = self.options;
        let start = Instant::now();
        let mut plan = self.create_plan(units)?;
        let planning_seconds = start.elapsed().as_secs_f64();

        rng.shuffle(&mut plan.major_groups);
        let task_count = SAMPLE_TASKS_PER_BLOCK * plan.layout.resident_block_count as usize;
        let group_count = task_count.div_ceil(plan.minor_tile.groups.len());
        let mut groups = &plan.major_groups[..group_count.min(plan.major_groups.len())];
        let start = Instant::now();
        let tile = self.thread_pool.install(|| plan.take_major_tile(&mut groups));
        let listing_seconds = start.elapsed().as_secs_f64();

        let start = Instant::now();
        self.sum_tile(&plan, &tile, &|_| options.cancel.check())?;
        let device_seconds = start.elapsed().as_secs_f64();

        // The host's work overlaps the device's, so the slower of the two sets the rate.
        let scale = plan.major_groups.len() as f64 / tile.groups.len() as f64;
        Ok((planning_seconds + scale * listing_seconds).max(scale * device_seconds))
    }
}

/// Returns the weighted sum of `units`: from the device, or from the CPU if a right block has fewer
/// than two rows.
pub fn compute_value(units: &Units, options: &Options) -> Result<u128, Error> {
    let thread_pool = create_thread_pool(options.thread_count())?;
    Worker::new(&thread_pool, options)?.sum_units(units, &|_| options.cancel.check())
}

impl Backend for Gpu {
    fn compute(
        &self,
        geometry: Geometry,
        pieces: &[Piece],
        options: &Options,
        progress: &ProgressTracker,
        record: RecordCallback,
    ) -> Result<(), Error> {
        let thread_pool = create_thread_pool(options.thread_count())?;
        let workers = (0..STREAM_COUNT).map(|_| Worker::new(&thread_pool, options));
        let mut workers = workers.collect::<Result<Vec<_>, _>>()?;
        let costs = pieces.iter().zip(estimate_costs(geometry, pieces));
        let mut queue = Vec::from_iter(costs.map(|(&piece, cost)| CostedPiece { piece, cost }));

        // The costliest pieces are checked, since all the units of a cheap one may be zero.
        queue.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        let costliest_units =
            queue.iter().filter_map(|costed| Units::from_piece(geometry, costed.piece));
        for units in costliest_units.take(SELF_CHECK_PIECE_COUNT) {
            workers[0].run_self_check(&units)?;
        }

        // A shuffled order lets errors in the cost model average out as progress is reported.
        Rng::with_seed(0).shuffle(&mut queue);
        let queue = &Mutex::new(queue);
        thread::scope(|scope| {
            let threads = Vec::from_iter(workers.iter_mut().map(|worker| {
                scope.spawn(move || {
                    let result = worker.drain_queue(geometry, queue, progress, record);
                    // After an error this stops the other workers at the end of their pieces.
                    queue.lock().expect("no holder panics").clear();
                    result
                })
            }));
            threads.into_iter().try_for_each(|thread| thread.join().expect("no worker panics"))
        })
    }

    fn estimate(
        &self,
        geometry: Geometry,
        pieces: &[Piece],
        options: &Options,
    ) -> Result<Estimate, Error> {
        let thread_pool = create_thread_pool(options.thread_count())?;
        let mut worker = Worker::new(&thread_pool, options)?;
        let sampler = Sampler::new(estimate_costs(geometry, pieces).into_iter());
        sampler.collect_samples(|index, rng| {
            let units = Units::from_piece(geometry, pieces[index]).filter(is_kernel_supported);
            units.map_or(Ok(0.0), |units| worker.estimate_seconds(&units, rng))
        })?;
        Ok(sampler.finish(1))
    }
}
