//! One solution without search: the even columns, then the odd ones, with the classic repairs for n mod 6 of 2 and 3.

/// The largest board whose solution still fits one record.
pub const MOST_ROWS: u32 = 2_000_000;
pub const MOST_DRAWN: u32 = 1024;

/// The columns from 0, or `None` where there is no solution.
pub fn one_solution(n: u32) -> Option<Vec<u32>> {
    let (mut evens, mut odds): (Vec<u32>, Vec<u32>) = ((1..n).step_by(2).collect(), (0..n).step_by(2).collect());
    match (n, n % 6) {
        (2 | 3, _) => return None,
        (_, 2) => {
            odds.swap(0, 1);
            odds[2..].rotate_left(1);
        }
        (_, 3) => {
            evens.rotate_left(1);
            odds.rotate_left(2);
        }
        _ => {}
    }
    evens.append(&mut odds);
    Some(evens)
}
