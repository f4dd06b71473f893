//! Arguments that several commands share.

mod numbers;
mod puzzle;
mod simd;
mod sizes;

use clap::builder::{PossibleValuesParser, TypedValueParser};
pub use numbers::{parse_duration, parse_percentage, parse_size, parse_threads};
pub use puzzle::{PuzzleArgs, open_input, read_puzzle_file};
pub use simd::SimdArgs;
pub use sizes::{SizeList, parse_size_list};

/// Parses one of a library's named values, and lists them in help and completions.
pub fn create_name_parser<T: Copy + Send + Sync + 'static>(
    values: &'static [T],
    get_name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.iter().map(|&value| get_name(value))).map(move |text| {
        let value = values.iter().find(|&&value| get_name(value).eq_ignore_ascii_case(&text));
        *value.expect("clap accepts only these names")
    })
}
