//! Writing and checking each text format: `cargo bench -p queens-benches --bench formats`.

use std::hint::black_box;
use std::io;

use criterion::{Criterion, Throughput};
use queens_core::{Options, Puzzle, Solution, Task};
use queens_formats::{BoardWriter, TextFormat};
use queens_judge::{CheckSettings, Judge};

const SIZE: usize = 12;

fn write_boards(format: TextFormat, boards: &[Solution], out: impl io::Write) -> io::Result<u64> {
    let mut writer = BoardWriter::new(format, SIZE, out);
    boards.iter().try_for_each(|board| writer.write_board(black_box(board)))?;
    writer.finish()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let puzzle = Puzzle::open(SIZE);
    let solver = queens_catalog::Catalog::default().select(None, Task::Solve, &puzzle)?.solver;
    let boards = solver
        .as_solve()
        .expect("it was chosen to solve")
        .solutions(&puzzle, &Options::default())?;
    for format in [TextFormat::Grid, TextFormat::Leetcode, TextFormat::Columns, TextFormat::Jsonl] {
        let mut group = criterion.benchmark_group(format!("{format:?}").to_lowercase());
        let mut text = Vec::new();
        group.throughput(Throughput::Elements(write_boards(format, &boards, &mut text)?));
        group.bench_function("write", |bencher| {
            bencher.iter(|| write_boards(format, &boards, io::sink()))
        });
        let judge = Judge::default();
        group.bench_function("check", |bencher| {
            bencher
                .iter(|| judge.check(&puzzle, &CheckSettings::default(), &text[..]).map(black_box))
        });
    }
    criterion.final_summary();
    Ok(())
}
