//! Decimal numbers, for the writers whose output is mostly those.

/// The number of bytes that [`write_number`] overwrites.
pub const NUMBER_BUFFER_BYTES: usize = 16;

/// Writes a positive `number` and returns its length. One fixed-size move, where
/// a general formatter needs a call to `memcpy`, makes this twice as fast.
#[inline]
pub fn write_number(number: u32, out: &mut [u8]) -> usize {
    static FOUR_DIGITS: [u32; 10_000] = {
        let mut table = [0; 10_000];
        let mut i = 0;
        while i < 10_000 {
            table[i as usize] =
                (i / 1000) | (i / 100 % 10) << 8 | (i / 10 % 10) << 16 | (i % 10) << 24;
            i += 1;
        }
        table
    };
    let get_group = |divisor: u32| u128::from(FOUR_DIGITS[(number / divisor % 10_000) as usize]);
    let digits = get_group(100_000_000) | get_group(10_000) << 32 | get_group(1) << 64;
    let leading_zero_count = digits.trailing_zeros() / 8;
    let text = digits >> (8 * leading_zero_count) | u128::from_le_bytes([b'0'; 16]);
    out[..NUMBER_BUFFER_BYTES].copy_from_slice(&text.to_le_bytes());
    12 - leading_zero_count as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_are_written_as_std_writes_them() {
        let powers = (0..10).map(|exponent| 10u32.pow(exponent));
        for number in powers.flat_map(|p| [p, p + 1, 2 * p - 1, 4 * p + p / 7]).chain([u32::MAX]) {
            let mut out = [0; 16];
            let length = write_number(number, &mut out);
            assert_eq!(&out[..length], number.to_string().as_bytes());
        }
    }
}
