//! Finding out how a program takes n, by running it.
//!
//! 1. A channel through which it answers two sizes correctly is the one that it reads.
//! 2. If it prints the same size for n = 5 on standard input and for n = 6 as an argument, it is fixed.
//! 3. Otherwise it is faulty, and it reads the channel on which its behaviour depends.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use queens_core::Puzzle;
use queens_judge::Run;
use queens_runner::{Execution, Spool, Termination};

use crate::Error;
use crate::printed_size::{PrintedSizes, SizeReader};
use crate::target::{Channel, ProgramTarget};

/// The smallest sizes whose answers cannot be mistaken for each other or for n.
const FIRST_SIZE: usize = 5;
const SECOND_SIZE: usize = 6;
/// A faulty program may give one answer for both of those, or crash on both.
const TINY_SIZES: [usize; 2] = [1, 2];
/// Two outputs of one length are compared this far.
const COMPARED_BYTES: usize = 64 << 10;
/// Totals of unknown size are all read as answers for this size, so that they can be compared.
pub const NEUTRAL_SIZE: usize = 8;

/// How a program takes n.
pub enum Detection {
    /// Its behaviour depends on n in this channel.
    Reads(Channel),
    /// It prints these sizes whatever n is, as in `execution`.
    Fixed { channel: Channel, sizes: Vec<usize>, execution: Execution },
    /// It ignores n, and its output shows no size.
    Constant(Execution),
    /// No run finished. The channel is the likelier one.
    Unknown(Channel),
}

struct Probe {
    run: Run,
    sizes: OnceCell<PrintedSizes>,
}

impl Probe {
    fn get_output(&self) -> &Spool {
        &self.run.execution.stdout
    }

    /// Returns whether it exceeded the timeout or the output limit, which makes more probes costly.
    fn has_exceeded_limit(&self) -> bool {
        !matches!(self.run.execution.termination, Termination::Exited(_))
    }
}

pub struct Detector<'a> {
    target: &'a ProgramTarget<'a>,
    reader: &'a SizeReader<'a>,
    probes: HashMap<(Channel, usize), Rc<Probe>>,
}

impl<'a> Detector<'a> {
    pub fn new(target: &'a ProgramTarget<'a>, reader: &'a SizeReader<'a>) -> Self {
        Self { target, reader, probes: HashMap::new() }
    }

    /// Tries the channels. An argument comes with n on standard input too, since a program that
    /// reads a missing n may not end.
    ///
    /// `has_function` says that the source defines a function of n, so that no output needs no more probes.
    pub fn detect(&mut self, has_function: bool) -> Result<Detection, Error> {
        let mentions_arguments = self.target.source.files.iter().any(|it| it.mentions_arguments());
        let likely_channel = if mentions_arguments { Channel::Both } else { Channel::Stdin };
        if self.is_answer_correct(Channel::Stdin, FIRST_SIZE)?
            && self.is_answer_correct(Channel::Stdin, SECOND_SIZE)?
        {
            return Ok(Detection::Reads(Channel::Stdin));
        }
        let stdin = self.run_cached_probe(Channel::Stdin, FIRST_SIZE)?;
        if stdin.has_exceeded_limit() && !mentions_arguments {
            return Ok(Detection::Unknown(likely_channel));
        }
        if self.is_answer_correct(Channel::Both, SECOND_SIZE)?
            && self.is_answer_correct(Channel::Both, FIRST_SIZE)?
        {
            return self.detect_argument();
        }
        let both = self.run_cached_probe(Channel::Both, SECOND_SIZE)?;
        if both.has_exceeded_limit() {
            return Ok(Detection::Unknown(likely_channel));
        }
        if has_function && stdin.get_output().is_empty() && both.get_output().is_empty() {
            return Ok(Detection::Unknown(likely_channel));
        }
        // One of the two sizes may also be a default, or a wrong count of the other.
        if !matches!(self.find_sizes(&stdin).sizes[..], [FIRST_SIZE | SECOND_SIZE])
            && self.find_sizes(&stdin) == self.find_sizes(&both)
            && let Some(fixed) = self.detect_fixed(Channel::Stdin, &stdin)
        {
            return Ok(fixed);
        }
        if self.depends_on(Channel::Stdin)? {
            return Ok(Detection::Reads(Channel::Stdin));
        }
        if self.depends_on(Channel::Both)? {
            return self.detect_argument();
        }
        if let Some(fixed) = self.detect_fixed(Channel::Stdin, &stdin) {
            return Ok(fixed);
        }
        if !stdin.run.has_finished() {
            return Ok(match both.run.has_finished() {
                true => self.detect_argument()?,
                false => Detection::Unknown(likely_channel),
            });
        }
        // It gives one answer for every n, such as 0. It still reads n if a missing n changes that.
        let argument = self.run_cached_probe(Channel::Argument, SECOND_SIZE)?;
        Ok(if !both.run.has_finished() || self.have_different_results(&both, &argument) {
            Detection::Reads(Channel::Stdin)
        } else if mentions_arguments && self.have_different_results(&stdin, &both) {
            Detection::Reads(Channel::Argument)
        } else {
            Detection::Constant(stdin.run.execution.clone())
        })
    }

    /// Finds out whether a program that reads its argument also needs standard input.
    fn detect_argument(&mut self) -> Result<Detection, Error> {
        let has_finished = self.run_cached_probe(Channel::Both, SECOND_SIZE)?.run.has_finished();
        let is_enough = if self.is_answer_correct(Channel::Both, SECOND_SIZE)? {
            self.is_answer_correct(Channel::Argument, SECOND_SIZE)?
        } else {
            self.run_cached_probe(Channel::Argument, SECOND_SIZE)?.run.has_finished()
                == has_finished
        };
        Ok(Detection::Reads(if is_enough { Channel::Argument } else { Channel::Both }))
    }

    fn detect_fixed(&self, channel: Channel, probe: &Probe) -> Option<Detection> {
        let sizes = self.find_sizes(probe).sizes.clone();
        let execution = probe.run.execution.clone();
        (!sizes.is_empty()).then_some(Detection::Fixed { channel, sizes, execution })
    }

    /// Returns whether the size in `channel` changes the program's behaviour.
    fn depends_on(&mut self, channel: Channel) -> Result<bool, Error> {
        let first = self.run_cached_probe(channel, FIRST_SIZE)?;
        if first.has_exceeded_limit() {
            return Ok(false);
        }
        for size in [SECOND_SIZE].into_iter().chain(TINY_SIZES) {
            let other = self.run_cached_probe(channel, size)?;
            if self.have_different_results(&first, &other) {
                return Ok(true);
            }
            // Other text may differ by a time or a random choice, and then does so on one input too.
            let has_other_text = first.run.has_finished()
                && self.find_sizes(&first).sizes.is_empty()
                && !has_same_start(first.get_output(), other.get_output());
            if has_other_text {
                let repeat = self.target.run_probe(channel, &first.run.puzzle)?;
                return Ok(has_same_start(first.get_output(), &repeat.stdout));
            }
        }
        Ok(false)
    }

    /// Returns whether two runs ended differently, or gave boards of other sizes or other totals.
    fn have_different_results(&self, first: &Probe, second: &Probe) -> bool {
        if !first.run.has_finished() || !second.run.has_finished() {
            return first.run.has_finished() != second.run.has_finished();
        }
        let has_own_boards =
            |probe: &Probe| self.find_sizes(probe).sizes == [probe.run.puzzle.size()];
        let find_total = |probe: &Probe| self.reader.find_total(probe.get_output(), NEUTRAL_SIZE);
        match (self.find_sizes(first), self.find_sizes(second)) {
            (a, b) if a.has_boards && b.has_boards => a != b,
            // A random search of a fixed size may give up in one run.
            (a, _) if a.has_boards => has_own_boards(first),
            (_, b) if b.has_boards => has_own_boards(second),
            (a, b) => a != b || find_total(first) != find_total(second),
        }
    }

    fn find_sizes<'b>(&self, probe: &'b Probe) -> &'b PrintedSizes {
        probe.sizes.get_or_init(|| match probe.run.execution.termination {
            Termination::Exited(_) if !probe.get_output().is_empty() => {
                self.reader.find_sizes(probe.get_output())
            }
            _ => PrintedSizes::default(),
        })
    }

    fn is_answer_correct(&mut self, channel: Channel, size: usize) -> Result<bool, Error> {
        let probe = self.run_cached_probe(channel, size)?;
        Ok(!probe.has_exceeded_limit() && self.reader.has_correct_answer(probe.get_output(), size))
    }

    fn run_cached_probe(&mut self, channel: Channel, size: usize) -> Result<Rc<Probe>, Error> {
        if let Some(probe) = self.probes.get(&(channel, size)) {
            return Ok(Rc::clone(probe));
        }
        let puzzle = Puzzle::open(size);
        let run = Run { execution: self.target.run_probe(channel, &puzzle)?, puzzle };
        let probe = Rc::new(Probe { run, sizes: OnceCell::new() });
        self.probes.insert((channel, size), Rc::clone(&probe));
        Ok(probe)
    }
}

/// Returns whether two outputs have the same length and the same start.
fn has_same_start(first: &Spool, second: &Spool) -> bool {
    first.len() == second.len()
        && first.read_head(COMPARED_BYTES) == second.read_head(COMPARED_BYTES)
}
