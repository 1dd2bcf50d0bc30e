//! Writing numbers, which is much of the time that a row takes.

/// Appends a number in decimal.
#[inline(always)]
pub fn push_number(out: &mut Vec<u8>, number: u64) {
    match number {
        0..10 => out.push(b'0' + number as u8),
        10..100 => out.extend_from_slice(&[b'0' + number as u8 / 10, b'0' + number as u8 % 10]),
        100..100_000_000 => push_eight_digits(out, number),
        _ => out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}

/// The numbers below 10,000, with zeros in front.
pub static FOUR_DIGITS: [[u8; 4]; 10_000] = {
    let (mut table, mut number) = ([[0; 4]; 10_000], 0);
    while number < 10_000 {
        let digits = [number / 1000, number / 100 % 10, number / 10 % 10, number % 10];
        table[number] =
            [b'0' + digits[0] as u8, b'0' + digits[1] as u8, b'0' + digits[2] as u8, b'0' + digits[3] as u8];
        number += 1;
    }
    table
};

#[inline(always)]
fn push_eight_digits(out: &mut Vec<u8>, number: u64) {
    let [high, low] = [number / 10_000, number % 10_000].map(|it| u32::from_le_bytes(FOUR_DIGITS[it as usize]));
    let digits = u64::from(high) | u64::from(low) << 32;
    let zeros = (digits ^ u64::from_le_bytes([b'0'; 8])).trailing_zeros() / 8;
    let len = out.len() + 8 - zeros as usize;
    out.extend_from_slice(&(digits >> (8 * zeros)).to_le_bytes());
    out.truncate(len);
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_written_as_the_standard_library_writes_them() {
        let near_powers = (5..19).flat_map(|power| 10u64.pow(power) - 2..10u64.pow(power) + 2);
        for number in (0..20_000).chain((0..100_000_000).step_by(9973)).chain(near_powers) {
            let mut text = Vec::new();
            super::push_number(&mut text, number);
            assert_eq!(text, number.to_string().as_bytes());
        }
        assert!((0..10_000).all(|number| super::FOUR_DIGITS[number] == format!("{number:04}").as_bytes()));
    }
}
