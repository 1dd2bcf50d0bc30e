//! The first row of a full grid's minlex form.
//!
//! Every line in every order of the columns ties for it, so the second row picks the few that are worth keeping.
//! That row begins `456` or `457`: at least two digits of its first box lie in one box of the first row, and those
//! two boxes come first. Once the first stack's columns have an order, most of the others follow from it.

use super::arrangement::{Arrangement, Line, ORDERS};

/// Those of one stack.
type Columns = [u8; 3];

/// Adds the arrangements of one row after which the second row can be least.
pub fn begin(lines: &[Line], found: &mut Vec<(Arrangement, u32)>) {
    let mut least = u64::MAX;
    for (number, first) in lines.iter().enumerate() {
        let mut column_of = [0; 16];
        (0..9).for_each(|column| column_of[usize::from(first[usize::from(column)] % 16)] = column);
        for second in [1, 2].map(|step| &lines[number / 3 * 3 + (number + step) % 3]) {
            let above = second.map(|digit| column_of[usize::from(digit % 16)]);
            for_each_order(&above, |columns| {
                let key = second_row(&above, &columns);
                if key <= least {
                    if key < std::mem::replace(&mut least, key) {
                        found.clear();
                    }
                    let stacks = columns.map(|[a, b, c]| [a, b, c, 0]);
                    let mut arrangement = Arrangement::new(stacks, number).without(number as u32);
                    (0..9).for_each(|place| arrangement.name(first, place, place as u8 + 1));
                    found.push((arrangement, number as u32));
                }
            });
        }
    }
}

/// `above` gives, for each cell of the second row, the column of its digit in the first.
#[inline(always)]
fn for_each_order(above: &Line, mut take: impl FnMut([Columns; 3])) {
    let above = |column: u8| above[usize::from(column % 16)];
    let orders_of = |stack: u8| ORDERS.map(|order| order.map(|place| 3 * stack + place as u8));
    for stack in 0..3 {
        let [a, b, c] = [0, 1, 2].map(|place| 3 * stack + place);
        let [above_a, above_b, above_c] = [a, b, c].map(|column| above(column) / 3);
        if above_a == above_b && above_b == above_c {
            for first in orders_of(stack) {
                orders_of(3 - stack - above_a).into_iter().for_each(|third| take([first, first.map(above), third]));
            }
            continue;
        }
        let [a, b, odd] = match () {
            () if above_a == above_b => [a, b, c],
            () if above_a == above_c => [a, c, b],
            () => [b, c, a],
        };
        let seventh = above(odd);
        let [eighth, ninth] = [1, 2].map(|step| seventh / 3 * 3 + (seventh + step) % 3);
        let sixth = above(a) / 3 * 9 + 3 - above(a) - above(b);
        for [a, b] in [[a, b], [b, a]] {
            take([[a, b, odd], [above(a), above(b), sixth], [seventh, eighth, ninth]]);
            take([[a, b, odd], [above(a), above(b), sixth], [seventh, ninth, eighth]]);
        }
    }
}

#[inline(always)]
fn second_row(above: &Line, columns: &[Columns; 3]) -> u64 {
    let columns = columns.as_flattened();
    let mut places = [0u8; 16];
    (0..).zip(columns).for_each(|(place, &column)| places[usize::from(column % 16)] = place);
    let name = |column: u8| places[usize::from(above[usize::from(column % 16)] % 16)];
    columns.iter().fold(0, |key, &column| key << 4 | u64::from(name(column)))
}
