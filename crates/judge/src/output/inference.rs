//! Choosing among the proposed layouts by the evidence of parsing with each.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::io::Read;

use foldhash::HashSet;
use queens_core::{Puzzle, Task};

use super::layout::{Base, Layout};
use super::lines::{LineReader, for_each_line};
use super::proposals::propose_layouts;
use super::prose::compute_shape;
use crate::{CheckSettings, Error, SolutionValidator};

/// Smaller boards have no solution, or one that any 0 or 1 resembles.
pub const MIN_INFORMATIVE_SIZE: usize = 4;
/// The samples grow through these total lengths until they show the layout. The last is extended to
/// hold a list with one number on each line.
const SAMPLE_BYTES: [usize; 3] = [1 << 14, 1 << 19, 1 << 22];
/// From this size on, a sample may be shorter than one grid.
const MIN_LARGE_GRID_SIZE: usize = 101;
/// This many rows of a large grid, each with one queen in a column of its own, show its symbols.
const MIN_PREFIX_ROW_COUNT: usize = 8;

/// The start of one output.
pub struct Sample<'a> {
    pub puzzle: &'a Puzzle,
    pub text: Cow<'a, str>,
}

/// What inference found out about a program's boards.
#[derive(Clone, Debug, Default)]
pub struct Layouts {
    /// The layout that is judged.
    pub primary: Option<Layout>,
    /// The layout of boards on the remaining lines, which are only reported.
    pub secondary: Option<Layout>,
    /// Whether the primary layout gave solutions of an informative size.
    pub is_established: bool,
    /// Whether no layout was found, in samples that ended before the text did.
    is_limit_reached: bool,
    /// The shapes of the lines that hold no board at informative sizes: banners, prompts, totals.
    prose_shapes: HashSet<String>,
}

impl Layouts {
    pub fn is_known_prose(&self, line: &str) -> bool {
        self.prose_shapes.contains(&compute_shape(line))
    }

    /// Adds the limit on inference to `error`, if it may be the cause.
    pub fn explain_error(&self, mut error: Error) -> Error {
        if self.is_limit_reached
            && let Error::Unreadable(cause) | Error::Ambiguous(cause) = &mut error
        {
            let limit = SAMPLE_BYTES[SAMPLE_BYTES.len() - 1] >> 20;
            *cause += &format!("; boards that start after the first {limit} MiB need --read");
        }
        error
    }
}

/// The evidence for a layout. Greater is better, field by field.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    solution_count: u64,
    /// Among layouts with solutions, the one that mistakes the fewest log lines for boards.
    defect_count: Reverse<u64>,
    /// Whether the sample ends within what starts like a solution; see [`MIN_PREFIX_ROW_COUNT`].
    has_solution_prefix: bool,
    cell_count: usize,
    permutation_count: u64,
    full_board_count: u64,
}

/// Infers the layouts of `outputs`, which come from one program, from their buffered starts.
pub fn infer_layouts<R: Read>(
    outputs: &mut [(&Puzzle, LineReader<R>)],
    settings: &CheckSettings,
) -> Result<Layouts, Error> {
    let is_informative = |puzzle: &Puzzle| puzzle.size() >= MIN_INFORMATIVE_SIZE;
    let has_informative = outputs.iter().any(|(puzzle, _)| is_informative(puzzle));
    let mut outputs = Vec::from_iter(
        outputs
            .iter_mut()
            .filter(|(puzzle, _)| puzzle.size() > 0 && is_informative(puzzle) == has_informative),
    );
    let output_count = outputs.len().max(1);
    let mut best = None;
    for (round, sample_bytes) in (1..).zip(SAMPLE_BYTES).filter(|_| !settings.is_count_format()) {
        for (puzzle, reader) in &mut outputs {
            let list_bytes = if round == SAMPLE_BYTES.len() { 12 * puzzle.size() } else { 0 };
            reader.fill_buffer(sample_bytes / output_count + list_bytes)?;
        }
        let samples = list_samples(&outputs);
        best = select_layout(&samples, list_candidates(&samples, settings));
        let is_conclusive = best.as_ref().is_some_and(|it| {
            it.score.solution_count > 0 || it.score.has_solution_prefix || it.parses_every_line
        });
        if is_conclusive || outputs.iter().all(|(_, reader)| reader.is_exhausted) {
            break;
        }
    }
    let is_established =
        has_informative && best.as_ref().is_some_and(|it| it.score.solution_count > 0);
    let primary = best.map(|it| it.layout).or_else(|| settings.format.as_ref()?.layout.clone());
    let is_limit_reached = settings.format.is_none()
        && primary.is_none()
        && outputs.iter().any(|(_, reader)| !reader.is_exhausted);
    let mut layouts = Layouts { is_established, is_limit_reached, ..Layouts::default() };
    if let Some(primary) = primary.as_ref().filter(|_| has_informative) {
        let mut samples = list_samples(&outputs);
        remove_boards(&mut samples, primary);
        for sample in &samples {
            for_each_line(&sample.text, |line| {
                _ = layouts.prose_shapes.insert(compute_shape(line.text))
            });
        }
        // A lone number may be a total at one size and a board at n = 1.
        layouts.prose_shapes.remove("{}");
        let secondary = select_layout(&samples, propose_layouts(&samples));
        layouts.secondary = secondary.map(|it| it.layout).filter(|layout| layout != primary);
    }
    Ok(Layouts { primary, ..layouts })
}

fn list_samples<'a, R: Read>(outputs: &'a [&mut (&Puzzle, LineReader<R>)]) -> Vec<Sample<'a>> {
    outputs
        .iter()
        .map(|(puzzle, reader)| Sample { puzzle, text: reader.get_buffered_text() })
        .collect()
}

/// Returns the proposals that agree with `--read` and `--base`.
fn list_candidates(samples: &[Sample], settings: &CheckSettings) -> Vec<Layout> {
    let mut layouts = propose_layouts(samples);
    if let Some(spec) = &settings.format {
        let applied = layouts.into_iter().filter_map(|layout| spec.apply_to(layout));
        layouts = spec.layout.clone().into_iter().chain(applied).collect();
    } else if settings.task == Some(Task::Count) && samples.iter().all(|it| it.puzzle.size() == 1) {
        // A program that was asked to count means a lone number as the count.
        layouts.retain(|layout| {
            !matches!(layout, Layout::List(_)) || samples.iter().any(|it| it.text.contains('['))
        });
    }
    let is_allowed =
        |base: Base| base == Base::Letter || settings.base.is_none_or(|given| given == base as u8);
    layouts.retain(|layout| match layout {
        Layout::Grid(_) => true,
        Layout::List(list) => is_allowed(list.base),
        Layout::Pairs(pairs) => {
            pairs.is_chess() || is_allowed(pairs.first_base) && is_allowed(pairs.second_base)
        }
    });
    layouts
}

/// A layout with its evidence.
struct Evaluation {
    layout: Layout,
    score: Score,
    /// Whether every line is part of a solution, or of a grid that is longer than the sample.
    parses_every_line: bool,
}

/// Returns the candidate with the best evidence. Of equal ones it returns the first.
fn select_layout(samples: &[Sample], candidates: Vec<Layout>) -> Option<Evaluation> {
    let mut best = None::<Evaluation>;
    let distinct =
        candidates.iter().enumerate().filter(|(index, it)| !candidates[..*index].contains(it));
    for evaluation in distinct.filter_map(|(_, layout)| evaluate_layout(samples, layout)) {
        if evaluation.parses_every_line {
            return Some(evaluation);
        }
        if best.as_ref().is_none_or(|best| evaluation.score > best.score) {
            best = Some(evaluation);
        }
    }
    best
}

/// Parses `samples` with `layout`. Returns `None` if what it finds may well not be boards.
fn evaluate_layout(samples: &[Sample], layout: &Layout) -> Option<Evaluation> {
    let mut score = Score::default();
    let mut defect_count = 0;
    let mut has_boards = false;
    let mut has_prose = false;
    for Sample { puzzle, text } in samples {
        // The constraints are no evidence: a program that ignores them still has this layout.
        let open_puzzle = Puzzle::open(puzzle.size());
        let mut boards = SolutionValidator::with_deduplication(&open_puzzle, false);
        let mut parser = layout.create_parser(puzzle.size(), false);
        for_each_line(text, |line| has_prose |= !parser.parse_line(line, &mut boards));
        parser.finish(&mut boards);
        if puzzle.size() == 1 && !puzzle.blocked().is_empty() && matches!(layout, Layout::List(_)) {
            continue;
        }
        score.solution_count += boards.valid_count;
        let evidence = &boards.evidence;
        score.has_solution_prefix |= puzzle.size() >= MIN_LARGE_GRID_SIZE
            && evidence.final_row_count >= MIN_PREFIX_ROW_COUNT;
        score.cell_count += evidence.cell_count;
        score.permutation_count += evidence.permutation_count;
        score.full_board_count += boards.invalid.count - evidence.off_board_count;
        defect_count += boards.invalid.count + boards.partial.count;
        has_boards |= boards.count_boards() + boards.empty.count > evidence.binary_row_count
            || boards.incomplete.count > 0 && evidence.cell_count > 2 * puzzle.size();
    }
    let is_clean = defect_count == 0 && !has_prose;
    if score.solution_count > 0 {
        let score = Score {
            solution_count: score.solution_count,
            defect_count: Reverse(defect_count),
            ..Score::default()
        };
        return Some(Evaluation { layout: layout.clone(), score, parses_every_line: is_clean });
    }
    let max_size = samples.iter().map(|sample| sample.puzzle.size()).max()?;
    let is_informative = max_size >= MIN_INFORMATIVE_SIZE;
    let is_credible = match layout {
        _ if max_size == 1 => false,
        _ if score.has_solution_prefix => true,
        _ if !layout.is_conventional() => is_informative && score.permutation_count > 0,
        Layout::Grid(_) => has_boards,
        Layout::List(_) if is_informative => has_boards,
        _ => score.permutation_count > 0,
    };
    let parses_every_line =
        is_clean && matches!(layout, Layout::Grid(_)) && max_size >= MIN_LARGE_GRID_SIZE;
    is_credible.then(|| Evaluation { layout: layout.clone(), score, parses_every_line })
}

/// Keeps only the lines of `samples` that are not part of a board in `layout`.
fn remove_boards(samples: &mut [Sample], layout: &Layout) {
    for sample in samples {
        let mut boards = SolutionValidator::with_deduplication(sample.puzzle, false);
        let mut parser = layout.create_parser(sample.puzzle.size(), false);
        let mut rest = String::new();
        for_each_line(&sample.text, |line| {
            if !parser.parse_line(line, &mut boards) {
                rest += line.text;
            }
            rest.push('\n');
        });
        sample.text = rest.into();
    }
}
