//! Finding and counting bytes, with the sixteen-byte vectors that every CPU of an architecture has.
//!
//! It needs no choice of level, so it is inlined into its caller. `memchr` makes a call for each find, which is most of
//! the time when finds are a few bytes apart.

/// The offsets of the `wanted` bytes in `text`, in order.
#[inline(always)]
pub fn positions<const N: usize>(text: &[u8], wanted: [u8; N]) -> impl Iterator<Item = usize> {
    let (mut blocks, mut next, mut found) = (text.as_chunks().0.as_chunks().0.iter(), 0, 0u32);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            while found == 0 {
                found = match blocks.next() {
                    Some([low, high]) => mask(low, wanted) | mask(high, wanted) << 16,
                    None if next < text.len() => last_mask(text, text.len() - next, wanted),
                    None => return None,
                };
                next += 32;
            }
            let at = next - 32 + found.trailing_zeros() as usize;
            found &= found - 1;
            Some(at)
        },
    )
}

/// Whether any byte passes `test`. It should have no branches, so that the compiler can vectorise the loops.
#[inline(always)]
pub fn any_byte(text: &[u8], test: impl Fn(u8) -> bool) -> bool {
    #[inline(always)]
    fn in_part(part: &[u8], test: impl Fn(u8) -> bool) -> bool {
        part.iter().fold(false, |any, &byte| any | test(byte))
    }
    let Some(last) = text.last_chunk::<16>() else { return in_part(text, test) };
    // The early exit keeps the compiler from gathering bytes across blocks.
    for block in text.as_chunks::<16>().0 {
        if in_part(block, &test) {
            return true;
        }
    }
    in_part(last, test)
}

/// How many bytes pass `test`, which should have no branches.
#[inline(always)]
pub fn count_bytes(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
    // Sums in bytes fill a vector, where sums in words would not.
    text.chunks(224).map(|part| usize::from(part.iter().map(|&byte| u8::from(test(byte))).sum::<u8>())).sum()
}

/// The mask of the last `len` bytes of `text`, which must be fewer than 32.
#[inline(always)]
fn last_mask<const N: usize>(text: &[u8], len: usize, wanted: [u8; N]) -> u32 {
    match (text.first_chunk(), text.as_rchunks().1) {
        // These blocks overlap the one before them, or each other.
        (_, [.., low, high]) => (mask(low, wanted) | mask(high, wanted) << 16) >> (32 - len),
        (Some(low), [high]) => mask(low, wanted) | mask(high, wanted) << (len - 16),
        _ => text.iter().rfold(0, |mask, byte| mask << 1 | u32::from(wanted.contains(byte))),
    }
}

/// A bit for each byte of the block that is wanted.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn mask<const N: usize>(block: &[u8; 16], wanted: [u8; N]) -> u32 {
    use std::arch::x86_64::*;
    // SAFETY: every x86-64 CPU has SSE2, and the block holds 16 bytes.
    unsafe {
        let (bytes, mut found) = (_mm_loadu_si128(block.as_ptr().cast()), _mm_setzero_si128());
        for byte in wanted {
            found = _mm_or_si128(found, _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte as i8)));
        }
        _mm_movemask_epi8(found) as u32
    }
}

/// A bit for each byte of the block that is wanted.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn mask<const N: usize>(block: &[u8; 16], wanted: [u8; N]) -> u32 {
    let found = block.map(|byte| wanted.iter().fold(0, |any, &it| any | u8::from(it == byte)));
    // The product gathers the lowest bit of each byte into its top byte.
    let gathered = |half: &[u8; 8]| (u64::from_le_bytes(*half).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32;
    found.as_chunks().0.iter().rfold(0, |mask, half| mask << 8 | gathered(half))
}

#[test]
fn the_positions_are_those_of_a_plain_search() {
    let mut random = fastrand::Rng::with_seed(1);
    for len in (0..70).cycle().take(2000) {
        let text: Vec<u8> = (0..len).map(|_| b"abcdefg\0\xff"[random.usize(..9)]).collect();
        let expected: Vec<usize> = (0..len).filter(|&at| matches!(text[at], b'a' | 0xff)).collect();
        assert_eq!(positions(&text, [b'a', 0xff]).collect::<Vec<_>>(), expected, "{text:?}");
        assert_eq!(any_byte(&text, |byte| byte == 0xff), text.contains(&0xff), "{text:?}");
        assert_eq!(count_bytes(&text.repeat(9), |byte| matches!(byte, b'a' | 0xff)), 9 * expected.len(), "{text:?}");
    }
    assert_eq!(count_bytes(&[0; 1000], |_| true), 1000);
}
