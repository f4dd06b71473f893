//! Splitting a stream into lines, in memory that follows the longest line.

use std::borrow::Cow;
use std::io::Read;

use memchr::{memchr, memrchr, memrchr2};

use crate::Error;

const BLOCK_BYTES: usize = 1 << 16;
/// The limit on a joined line, which holds a wrapped list of a million columns.
const MAX_JOINED_BYTES: usize = 32 << 20;

/// A line that is not blank. A list that a pretty-printer wrapped is joined into one line.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// The number of its first line in the file, from 1.
    pub number: usize,
    /// Its position among the joined lines, blank ones included.
    pub index: usize,
    pub text: &'a str,
}

/// A buffered stream whose start can be inspected before it is consumed.
pub struct LineReader<R> {
    source: R,
    buffer: Vec<u8>,
    /// The length of the buffer's prefix that ends at a line end, or after a list in a long line.
    complete_length: usize,
    max_line_bytes: usize,
    is_first_block: bool,
    pub is_exhausted: bool,
}

impl<R: Read> LineReader<R> {
    /// Reads the output for a board of `size`, whose list of columns must fit on one line.
    pub fn new(source: R, size: usize) -> Self {
        let max_line_bytes = size.saturating_mul(32).saturating_add(1 << 20);
        Self {
            source,
            buffer: Vec::new(),
            complete_length: 0,
            max_line_bytes,
            is_first_block: true,
            is_exhausted: false,
        }
    }

    /// Buffers whole lines until there are `min_bytes` of them or the stream ends.
    pub fn fill_buffer(&mut self, min_bytes: usize) -> Result<(), Error> {
        while self.complete_length < min_bytes && !self.is_exhausted {
            let start = self.buffer.len();
            let mut block = (&mut self.source).take(BLOCK_BYTES as u64);
            self.is_exhausted = block.read_to_end(&mut self.buffer)? < BLOCK_BYTES;
            // No text has a control character in every 32 bytes, as random or compressed data does.
            let count_controls =
                || self.buffer.iter().filter(|byte| (0x0e..=0x19).contains(*byte)).count();
            if self.is_first_block && count_controls() > BLOCK_BYTES / 32 {
                return Err(Error::Unreadable("it is not text".into()));
            }
            self.is_first_block = false;
            let line = &self.buffer[self.complete_length..];
            if self.is_exhausted {
                self.complete_length = self.buffer.len();
            } else if let Some(index) = memrchr(b'\n', &self.buffer[start..]) {
                self.complete_length = start + index + 1;
            } else if line.len() > self.max_line_bytes {
                let cut = b"\r])},".iter().find_map(|&byte| memrchr(byte, line));
                self.complete_length += 1 + cut.ok_or_else(|| {
                    Error::Unreadable(format!(
                        "a line is too long: the limit is {} bytes",
                        self.max_line_bytes
                    ))
                })?;
            }
        }
        Ok(())
    }

    /// Returns the buffered lines as text, without colour codes or full-width forms, and with `\n` line ends.
    pub fn get_buffered_text(&self) -> Cow<'_, str> {
        let bytes = &self.buffer[..self.complete_length];
        let mut text =
            str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
        if memchr(0x1b, bytes).is_some() {
            text = anstream::adapter::strip_str(&text).to_string().into();
        }
        if memchr(b'\r', bytes).is_some() {
            text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        }
        queens_formats::normalize_full_width(text)
    }

    /// Passes every line to `visit`, the buffered ones first.
    pub fn for_each_line(mut self, mut visit: impl FnMut(&Line)) -> Result<(), Error> {
        let mut splitter = LineSplitter::default();
        loop {
            splitter.split_text(&self.get_buffered_text(), &mut visit);
            if self.is_exhausted {
                splitter.flush_list(&mut visit);
                return Ok(());
            }
            self.buffer.drain(..self.complete_length);
            self.complete_length = 0;
            self.fill_buffer(1)?;
        }
    }
}

/// Passes every line of `text` to `visit`.
pub fn for_each_line(text: &str, mut visit: impl FnMut(&Line)) {
    let mut splitter = LineSplitter::default();
    splitter.split_text(text, &mut visit);
    splitter.flush_list(&mut visit);
}

#[derive(Default)]
struct LineSplitter {
    line_count: usize,
    /// The number of lines that were appended to an earlier one.
    joined_count: usize,
    /// The lines so far of a list whose `[` is still open.
    list: String,
    list_line_number: usize,
}

impl LineSplitter {
    fn split_text(&mut self, text: &str, visit: &mut impl FnMut(&Line)) {
        let has_lists = !self.list.is_empty() || memchr(b'[', text.as_bytes()).is_some();
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
            let line = &text[start..end];
            let is_terminated = end < text.len();
            start = end + 1;
            if has_lists && (is_terminated || !line.is_empty()) {
                self.join_line(line, visit);
            } else if !line.is_empty() {
                visit(&self.create_line(line));
            }
            self.line_count += usize::from(is_terminated);
        }
    }

    fn create_line<'a>(&self, text: &'a str) -> Line<'a> {
        Line { number: self.line_count + 1, index: self.line_count - self.joined_count, text }
    }

    /// A list continues on the following lines while they are indented, until its `]`.
    fn join_line(&mut self, text: &str, visit: &mut impl FnMut(&Line)) {
        let last_bracket =
            memrchr2(b'[', b']', text.as_bytes()).map(|index| text.as_bytes()[index]);
        let is_continuation = !self.list.is_empty() && text.starts_with([' ', '\t', ']']);
        if !is_continuation || self.list.len() > MAX_JOINED_BYTES {
            self.flush_list(visit);
            self.list_line_number = self.line_count + 1;
        } else {
            self.joined_count += 1;
        }
        if self.list.is_empty() && last_bracket != Some(b'[') {
            if !text.is_empty() {
                visit(&self.create_line(text));
            }
            return;
        }
        self.list.push_str(text);
        if last_bracket == Some(b']') {
            visit(&Line { number: self.list_line_number, ..self.create_line(&self.list) });
            self.list.clear();
        }
    }

    /// Passes on a list that was never closed, and ended on the previous line.
    fn flush_list(&mut self, visit: &mut impl FnMut(&Line)) {
        if !self.list.is_empty() {
            let index = (self.line_count - self.joined_count).saturating_sub(1);
            visit(&Line { number: self.list_line_number, index, text: &self.list });
            self.list.clear();
        }
    }
}
