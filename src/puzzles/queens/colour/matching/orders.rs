//! The placements of a few queens on given rows and columns, found with no search.
//!
//! A placement is an order of the rows along the columns. Five rows have 120 orders, so a set of orders is one integer.
//! Two columns rule out those that give them rows as far apart as they are.

pub const MOST_QUEENS: usize = 5;
pub const MOST_ORDERS: usize = 120;

/// A bit for each order.
type OrderSet = u128;

pub struct Orders {
    /// For each order and queen, which column of the set she takes, from the lowest.
    pub choices: Vec<[u8; MOST_QUEENS]>,
    /// The same as a one in that byte of a word. The order past all orders has none.
    pub choice_bytes: Box<[[u64; MOST_QUEENS]; MOST_ORDERS + 1]>,
    /// For each queen and choice, the orders in which she makes it.
    making: [[OrderSet; MOST_QUEENS]; MOST_QUEENS],
}

impl Orders {
    pub fn new(queens: usize) -> Orders {
        let mut making = [[0; MOST_QUEENS]; MOST_QUEENS];
        let choices_of = |order: usize| {
            let mut left: Vec<u8> = (0..queens as u8).collect();
            let mut digits = order;
            let mut choices = [0; MOST_QUEENS];
            for (choice, making) in choices[..queens].iter_mut().zip(&mut making) {
                let digit = digits % left.len();
                digits /= left.len();
                *choice = left.remove(digit);
                making[usize::from(*choice)] |= 1 << order;
            }
            choices
        };
        let choices: Vec<_> = (0..(1..=queens).product()).map(choices_of).collect();
        let in_bytes = |choices: &[u8; MOST_QUEENS]| choices.map(|choice| 1 << (8 * choice));
        let choice_bytes = Box::new(std::array::from_fn(|order| choices.get(order).map_or([0; MOST_QUEENS], in_bytes)));
        Orders { choices, choice_bytes, making }
    }

    /// A row for each queen, all of one parity.
    pub fn on_rows(&self, rows: &[u32]) -> OnRows {
        let mut clashes = [[0; 16]; MOST_QUEENS * (MOST_QUEENS - 1) / 2];
        for (clashes, [lower, higher]) in clashes.iter_mut().zip(pairs(rows.len())) {
            for [one, other] in pairs(rows.len()).map(|pair| pair.map(|queen| (rows[queen], &self.making[queen]))) {
                let orders = (one.1[lower] & other.1[higher]) | (one.1[higher] & other.1[lower]);
                clashes[one.0.abs_diff(other.0) as usize / 2] |= orders;
            }
        }
        OnRows { all: (1 << self.choices.len()) - 1, clashes }
    }
}

/// Those of fewer things come first.
fn pairs(things: usize) -> impl Iterator<Item = [usize; 2]> {
    (0..things).flat_map(|higher| (0..higher).map(move |lower| [lower, higher]))
}

pub struct OnRows {
    all: OrderSet,
    /// For each pair of choices and the distance of their columns, the orders in which their queens attack each other.
    clashes: [[OrderSet; 16]; MOST_QUEENS * (MOST_QUEENS - 1) / 2],
}

impl OnRows {
    /// The orders in which no queen attacks another.
    #[inline(always)]
    pub fn sound(&self, columns: &[u8; MOST_QUEENS]) -> Sound {
        let mut orders = self.all;
        let mut pair = 0;
        for higher in 0..MOST_QUEENS {
            for lower in 0..higher {
                orders &= !self.clashes[pair][usize::from(columns[higher].wrapping_sub(columns[lower]) % 16)];
                pair += 1;
            }
        }
        Sound(orders)
    }
}

/// The columns of a set, rising. Any after those mean nothing.
#[inline(always)]
pub fn columns_of(mut set: u32) -> [u8; MOST_QUEENS] {
    std::array::from_fn(|_| {
        let column = set.trailing_zeros() as u8;
        set &= set.wrapping_sub(1);
        column
    })
}

#[derive(Clone, Copy)]
pub struct Sound(OrderSet);

impl Sound {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Takes the next order, or gives one past all orders.
    #[inline(always)]
    pub fn take(&mut self) -> usize {
        let order = self.0.trailing_zeros() as usize;
        self.0 &= self.0.wrapping_sub(1);
        order.min(MOST_ORDERS)
    }
}
