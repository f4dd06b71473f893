//! Lists of board sizes.

use super::parse_size;

const MAX_SIZE_COUNT: usize = 1000;

/// Board sizes, written as sizes and inclusive ranges separated by commas: `4..8,12`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SizeList {
    /// The sizes in ascending order, without duplicates; never empty.
    pub sizes: Vec<usize>,
    /// Whether the text was one size, with no range or comma.
    pub is_single: bool,
}

pub fn parse_size_list(text: &str) -> Result<SizeList, String> {
    let mut sizes = std::collections::BTreeSet::new();
    // `1,000` would otherwise be the sizes 0 and 1.
    let is_digit_group = |item: &str| {
        item.starts_with('0') && item.bytes().take_while(u8::is_ascii_digit).count() == 3
    };
    if text.split(',').skip(1).any(is_digit_group) {
        return Err("a comma separates sizes, so write a size without one, as in 1000".into());
    }
    for item in text.split(',') {
        let (first, last) =
            item.split_once("..=").or(item.split_once("..")).unwrap_or((item, item));
        let range = parse_size(first)?..=parse_size(last)?;
        if range.is_empty() {
            return Err("the smaller size comes first, as in 4..12".into());
        }
        sizes.extend(range.take(MAX_SIZE_COUNT + 1));
        if sizes.len() > MAX_SIZE_COUNT {
            return Err(format!("a list may have at most {MAX_SIZE_COUNT} sizes"));
        }
    }
    let is_single = !text.contains([',', '.']);
    Ok(SizeList { sizes: sizes.into_iter().collect(), is_single })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_and_ranges_are_sorted_and_deduplicated() {
        let list = parse_size_list("12, 4..6,5..=7").unwrap();
        assert_eq!(list, SizeList { sizes: vec![4, 5, 6, 7, 12], is_single: false });
        assert!(parse_size_list("8").unwrap().is_single);
        assert!(!parse_size_list("8..8").unwrap().is_single);
    }

    #[test]
    fn thousands_separator_is_not_a_list() {
        for text in ["1,000", "1,000,000", "1,024", "10..1,000", "1,000..1,005"] {
            assert!(parse_size_list(text).unwrap_err().contains("without one"), "{text}");
        }
        assert_eq!(parse_size_list("10,100,0,08,0..2").unwrap().sizes, [0, 1, 2, 8, 10, 100]);
    }

    #[test]
    fn size_count_is_limited() {
        assert_eq!(parse_size_list("1..1000").unwrap().sizes.len(), 1000);
        for text in ["0..1000", "1..1000,2000", "1..1000000000"] {
            assert!(parse_size_list(text).unwrap_err().contains("at most 1000 sizes"), "{text}");
        }
    }
}
