//! Background threads that copy a program's output streams into spools.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use crate::spool::{Spool, SpoolWriter};

const READ_BUFFER_BYTES: usize = 64 << 10;
const STACK_BYTES: usize = 256 << 10;
/// How much of the end of a truncated stream is kept.
const TAIL_BYTES: usize = 16 << 10;
/// After a read of fewer bytes than this, the thread sleeps for [`BATCH_INTERVAL`].
const MIN_BATCH_BYTES: usize = 4096;
/// A write to a pipe costs several times more when it has to wake the reader. Sleeping between
/// small reads keeps that cost out of the time of a program that flushes every line.
const BATCH_INTERVAL: Duration = Duration::from_micros(100);
/// How long to wait for end of file after the run. Only a process that escaped the kill delays it.
/// It is many short waits, so that a suspension of this process uses up only one.
const DRAIN_WAIT: Duration = Duration::from_millis(100);
const DRAIN_WAIT_COUNT: usize = 20;

/// What to do with the bytes past the limit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OverflowPolicy {
    /// Discard them, and ask for the run to be aborted.
    Abort,
    /// Keep the last [`TAIL_BYTES`].
    KeepTail,
}

/// A stream that is being captured.
pub(crate) struct Capture {
    /// `None` once the capture is finished.
    sink: Arc<Mutex<Option<Sink>>>,
    completion: Receiver<io::Result<()>>,
}

pub(crate) struct CapturedStream {
    pub spool: Spool,
    pub is_truncated: bool,
}

struct Sink {
    head: SpoolWriter,
    remaining_bytes: u64,
    tail: Vec<u8>,
    policy: OverflowPolicy,
}

impl Capture {
    /// Starts capturing what is written to the returned pipe. Sets `abort` if storing it fails, or
    /// if it exceeds `max_bytes` under [`OverflowPolicy::Abort`].
    pub fn start(
        max_bytes: u64,
        policy: OverflowPolicy,
        abort: &Arc<AtomicBool>,
    ) -> io::Result<(Self, PipeWriter)> {
        let (reader, writer) = io::pipe()?;
        // With the default 64 KiB, the program would block while this thread writes to disk.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&writer, 256 << 10);
        let head = SpoolWriter::default();
        let sink = Sink { head, remaining_bytes: max_bytes, tail: Vec::new(), policy };
        let sink = Arc::new(Mutex::new(Some(sink)));
        let (sender, completion) = mpsc::channel();
        let thread_sink = Arc::clone(&sink);
        let abort = Arc::clone(abort);
        // The thread is not joined: a process that escaped could hold the pipe open for ever.
        let spawn_result = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let result = copy_stream(reader, &thread_sink, &abort);
            abort.fetch_or(result.is_err(), Ordering::Relaxed);
            let _ = sender.send(result);
        });
        spawn_result
            .map_err(|error| io::Error::other(format!("cannot start a thread: {error}")))?;
        Ok((Self { sink, completion }, writer))
    }

    /// Waits for end of file and returns what was captured.
    pub fn finish(self) -> io::Result<CapturedStream> {
        for _ in 0..DRAIN_WAIT_COUNT {
            if let Ok(result) = self.completion.recv_timeout(DRAIN_WAIT) {
                result?;
                break;
            }
            // Blocks while the thread is writing, so that a slow disk does not use up the waits.
            drop(self.sink.lock());
        }
        let sink = self.sink.lock().expect("no holder panics").take();
        let mut sink = sink.expect("only `finish` takes the sink");
        if sink.policy == OverflowPolicy::KeepTail {
            if sink.tail.len() > TAIL_BYTES {
                sink.head.write_all(b"\n[output omitted]\n")?;
            }
            sink.head.write_all(&sink.tail[sink.tail.len().saturating_sub(TAIL_BYTES)..])?;
        }
        Ok(CapturedStream { is_truncated: !sink.tail.is_empty(), spool: sink.head.finish()? })
    }
}

fn copy_stream(
    mut reader: PipeReader,
    sink: &Mutex<Option<Sink>>,
    abort: &AtomicBool,
) -> io::Result<()> {
    let mut buffer = vec![0; READ_BUFFER_BYTES];
    for read_count in 0_u64.. {
        let length = match reader.read(&mut buffer) {
            Ok(0) => break,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            result => result?,
        };
        let mut guard = sink.lock().expect("no holder panics");
        let Some(sink) = guard.as_mut() else { break };
        let (head, excess) =
            buffer[..length].split_at(sink.remaining_bytes.min(length as u64) as _);
        sink.head.write_all(head)?;
        sink.remaining_bytes -= head.len() as u64;
        sink.tail.extend_from_slice(excess);
        // One byte more than is kept shows that something was omitted.
        sink.tail.drain(..sink.tail.len().saturating_sub(TAIL_BYTES + 1));
        if !excess.is_empty() && sink.policy == OverflowPolicy::Abort {
            abort.store(true, Ordering::Relaxed);
            break;
        }
        drop(guard);
        if length < MIN_BATCH_BYTES && read_count > 0 {
            thread::sleep(BATCH_INTERVAL);
        }
    }
    Ok(())
}
