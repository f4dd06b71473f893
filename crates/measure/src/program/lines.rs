//! Scanning a program's output line by line, and the `nodes: N` line.

use std::io::{self, BufRead, BufReader, Read};

use queens_runner::Execution;

use crate::Error;

/// Calls `visit` with each line of `text`, without its surrounding white space.
pub fn visit_lines(text: impl Read, mut visit: impl FnMut(&[u8])) -> io::Result<()> {
    let mut text = BufReader::new(queens_file_io::decode_text(text));
    let mut line = Vec::new();
    while text.read_until(b'\n', &mut line)? > 0 {
        line.trim_ascii().split(|&byte| byte == b'\r').map(<[u8]>::trim_ascii).for_each(&mut visit);
        line.clear();
    }
    Ok(())
}

/// Returns the count in the last `nodes: N` line of standard output, or else of standard error.
pub fn parse_node_count(execution: &Execution) -> Result<Option<u64>, Error> {
    let mut node_count = None;
    for stream in [&execution.stderr, &execution.stdout] {
        visit_lines(stream.open(), |line| {
            node_count = parse_node_line(line).or(node_count);
        })?;
    }
    Ok(node_count)
}

fn parse_node_line(line: &[u8]) -> Option<u64> {
    const LABEL: &[u8] = b"nodes:";
    let (_, number) = line
        .split_at_checked(LABEL.len())
        .filter(|(label, _)| label.eq_ignore_ascii_case(LABEL))?;
    str::from_utf8(number).ok()?.trim().replace([',', '_'], "").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_node_lines_are_parsed() {
        let lines = ["nodes: 2057", "Nodes:2,057", "nodes: 20 of 57", "max nodes: 3", "nodes:"];
        let counts = lines.map(|line| parse_node_line(line.as_bytes()));
        assert_eq!(counts, [Some(2057), Some(2057), None, None, None]);
    }

    #[test]
    fn encoding_and_line_ends_do_not_change_the_lines() {
        for bytes in [&b"a\nb\n"[..], b"\xef\xbb\xbfa\r\nb", b"a\r b\r", b"\xff\xfea\0\n\0b\0"] {
            let mut lines = Vec::new();
            visit_lines(bytes, |line| lines.push(line.to_vec())).unwrap();
            assert_eq!(lines, [b"a", b"b"], "{bytes:?}");
        }
    }
}
