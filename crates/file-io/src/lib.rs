//! Text decoding, output path checks and atomic file replacement.

mod identity;
mod output;
mod program_files;
mod replacement;

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;
pub use output::{OutputError, OutputFile, OutputPaths};
pub use replacement::stage_file;

/// Returns `bytes` without a byte-order mark, transcoded to UTF-8 if the mark is UTF-16's.
pub fn decode_text(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().strip_bom(true).utf8_passthru(true).build(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf16_is_decoded_to_utf8() {
        let text = std::io::read_to_string(decode_text(&b"\xff\xfeQ\0.\0"[..])).unwrap();
        assert_eq!(text, "Q.");
    }
}
