//! Converting between a journal's text and the model.

mod lines;

use std::fmt;
use std::io::{self, BufRead};

use lines::{BoardFields, HeaderLine, MAGIC, RecordLine};
use queens_split::{Geometry, Piece, PieceValue};

use crate::{FileError, Shard};

/// Far above the length of any valid line, so that another kind of file is not read whole.
const MAX_LINE_BYTES: usize = 1 << 16;

/// Identifies the count that a journal belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub geometry: Geometry,
    pub shard: Shard,
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "n = {}", self.geometry.size())?;
        if let Some(identifier) = compute_puzzle_identifier(self.geometry) {
            write!(f, ", puzzle {identifier}")?;
        }
        if self.shard == Shard::WHOLE { Ok(()) } else { write!(f, " (shard {})", self.shard) }
    }
}

fn create_board_fields(geometry: Geometry) -> BoardFields {
    let allowed_masks = (!geometry.is_open()).then(|| geometry.allowed_masks().to_vec());
    BoardFields { size: geometry.size(), allowed_masks }
}

/// Returns `None` unless `fields` are those that a board serializes to.
fn parse_geometry(fields: &BoardFields) -> Option<Geometry> {
    let Some(masks) = &fields.allowed_masks else { return Geometry::new(fields.size as usize) };
    Geometry::from_allowed_masks(masks)
        .filter(|geometry| geometry.size() == fields.size && !geometry.is_open())
}

/// Returns the 64-bit FNV-1a hash of a constrained board's header fields, in hexadecimal. It is not a
/// CRC-32, because two boards with one file name would then also accept each other's records.
pub fn compute_puzzle_identifier(geometry: Geometry) -> Option<String> {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x100_0000_01b3;
    let add_byte = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(PRIME);
    let hash = create_board_fields(geometry).serialize().bytes().fold(OFFSET_BASIS, add_byte);
    (!geometry.is_open()).then(|| format!("{hash:016x}"))
}

impl Header {
    pub fn serialize(self) -> String {
        let line = HeaderLine {
            board: create_board_fields(self.geometry),
            shard_index: self.shard.index(),
            shard_count: self.shard.count(),
        };
        line.serialize()
    }

    pub fn serialize_records(self, values: impl IntoIterator<Item = PieceValue>) -> String {
        let board_text = create_board_fields(self.geometry).serialize();
        let serialize = |PieceValue { piece, value }| {
            let line = RecordLine { ce: piece.ce, first: piece.first, last: piece.last, value };
            line.serialize(&board_text)
        };
        values.into_iter().map(serialize).collect()
    }

    fn parse(tokens: &[&str], line_number: usize) -> Result<Self, FileError> {
        let version = tokens.get(1).and_then(|token| token.parse().ok());
        if let Some(version) = version.filter(|version| !lines::VERSIONS.contains(version)) {
            return Err(FileError::UnsupportedVersion(version));
        }
        let header = HeaderLine::parse(tokens).and_then(|line| {
            let geometry = parse_geometry(&line.board)?;
            Some(Self { geometry, shard: Shard::new(line.shard_index, line.shard_count)? })
        });
        let cause = "the header does not match its checksum";
        header.ok_or(FileError::DamagedHeader { line_number, cause })
    }
}

/// A completed piece, and the line that records it.
#[derive(Clone, Copy)]
pub struct Record {
    pub piece: Piece,
    pub value: u128,
    pub line_number: usize,
}

impl Record {
    fn parse(tokens: &[&str], board_text: &str, line_number: usize) -> Result<Self, FileError> {
        let RecordLine { ce, first, last, value } = RecordLine::parse(tokens, board_text)
            .map_err(|cause| FileError::DamagedRecord { line_number, cause })?;
        Ok(Self { piece: Piece { ce, first, last }, value, line_number })
    }
}

/// How a journal ends.
#[derive(Clone, Copy, Default)]
pub struct Tail {
    /// The number of bytes in valid lines.
    pub valid_length: u64,
    /// The number of bytes after those, which are a torn (partly written) last line.
    pub torn_length: u64,
    /// Whether the last valid line has no line break.
    pub lacks_newline: bool,
}

/// A parsed journal.
pub struct Contents {
    pub header: Header,
    pub records: Vec<Record>,
    pub tail: Tail,
}

impl Contents {
    pub fn check_header(&self, expected: Header) -> Result<(), FileError> {
        if self.header == expected {
            return Ok(());
        }
        let actual = self.header.to_string();
        Err(FileError::HeaderMismatch { actual, expected: expected.to_string() })
    }
}

/// A line, or a prefix of one that reaches [`MAX_LINE_BYTES`].
struct Line {
    lowercase_text: String,
    byte_count: usize,
}

impl Line {
    /// Reads through the next LF, CR or CRLF.
    fn read(mut reader: impl BufRead) -> io::Result<Option<Self>> {
        let mut bytes = Vec::new();
        while bytes.len() < MAX_LINE_BYTES && !matches!(bytes[..], [.., b'\n' | b'\r']) {
            let mut chunks =
                reader.fill_buf()?.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
            let Some(chunk) = chunks.next() else { break };
            bytes.extend_from_slice(chunk);
            let chunk_length = chunk.len();
            reader.consume(chunk_length);
        }
        if bytes.ends_with(b"\r") && reader.fill_buf()?.starts_with(b"\n") {
            reader.consume(1);
            bytes.push(b'\n');
        }
        let lowercase_text = String::from_utf8_lossy(&bytes).to_ascii_lowercase();
        Ok((!bytes.is_empty()).then_some(Self { lowercase_text, byte_count: bytes.len() }))
    }

    fn split_tokens(&self) -> Vec<&str> {
        self.lowercase_text.trim_start_matches('\u{feff}').split_whitespace().collect()
    }
}

/// Parses a journal, or a concatenation of journals of one board. A torn last line is ignored.
pub fn parse_journal(mut reader: impl BufRead) -> Result<Contents, FileError> {
    if matches!(reader.fill_buf()?, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        return Err(FileError::Utf16);
    }
    let mut header = None::<Header>;
    let mut board_text = String::new();
    let mut records = Vec::new();
    let mut tail = Tail::default();
    for line_number in 1.. {
        let Some(line) = Line::read(&mut reader)? else { break };
        let tokens = line.split_tokens();
        let is_overlong = line.byte_count >= MAX_LINE_BYTES;
        let result = match (&tokens[..], header) {
            ([], _) if !is_overlong => Ok(()),
            ([MAGIC, ..], _) => Header::parse(&tokens, line_number).and_then(|parsed| {
                let geometry = header.get_or_insert(parsed).geometry;
                board_text = create_board_fields(geometry).serialize();
                let cause = "it starts the journal of another n or puzzle";
                (geometry == parsed.geometry)
                    .then_some(())
                    .ok_or(FileError::DamagedHeader { line_number, cause })
            }),
            (_, None) => return Err(FileError::NotAJournal),
            (_, Some(_)) => {
                Record::parse(&tokens, &board_text, line_number).map(|record| records.push(record))
            }
        };
        let lacks_newline = !line.lowercase_text.ends_with(['\n', '\r']);
        // A short line without a line break was the end of the file. Reading on could return what a
        // running count has appended since, starting in the middle of a line.
        let is_last = lacks_newline && (!is_overlong || reader.fill_buf()?.is_empty());
        match result {
            Ok(()) => {
                tail.valid_length += line.byte_count as u64;
                tail.lacks_newline = lacks_newline;
            }
            Err(_) if is_last && header.is_some() => tail.torn_length = line.byte_count as u64,
            Err(error) => return Err(error),
        }
        if is_last {
            break;
        }
    }
    Ok(Contents { header: header.ok_or(FileError::Empty)?, records, tail })
}

/// Returns every line that is a valid record for `geometry`, whatever the other lines hold. A
/// record's checksum covers the board, so this needs no valid header.
pub fn parse_valid_records(
    mut reader: impl BufRead,
    geometry: Geometry,
) -> io::Result<Vec<Record>> {
    let board_text = create_board_fields(geometry).serialize();
    let mut records = Vec::new();
    for line_number in 1.. {
        let Some(line) = Line::read(&mut reader)? else { break };
        records.extend(Record::parse(&line.split_tokens(), &board_text, line_number).ok());
    }
    Ok(records)
}
