//! One way to begin a 9x9 grid's line: the rows so far, the names of their digits, and an order of the columns.
//!
//! Columns and stacks that are blank so far have no order yet. They lie at the left, of their stack and of the grid.

/// A row's digits, with 0 for a blank. Its length makes every index of four bits safe.
pub type Line = [u8; 16];

/// What a digit is called until it has a name. It comes after every name.
const NEW: u8 = 10;

/// A row as an arrangement would write it: nine names of four bits each.
pub type Key = u64;

#[derive(Clone, Copy)]
pub struct Arrangement {
    pub columns: [[u8; 3]; 3],
    /// How many columns of each stack have no order yet.
    free: [u8; 3],
    named: u8,
    names: [u8; 16],
    /// The lines that have not been placed: bits 0 to 8 for rows, or bits 9 to 17 for columns, read as rows.
    pub left: u32,
    /// Those of them that may come next.
    pub next: u32,
    /// The numbers of those that have been, in five bits each.
    placed: u64,
}

/// A stack's three names once its free columns are in order.
#[derive(Clone, Copy)]
struct Sorted {
    key: u16,
    /// Where each column was, in two bits each.
    places: u8,
    /// How many stay free, and from bit 2 on, how many of the others hold new digits and so tie.
    counts: u8,
}

/// By the number of free columns, and the three names.
static SORTED: [[Sorted; 0x1000]; 4] = {
    let mut table = [[Sorted { key: 0, places: 0, counts: 0 }; 0x1000]; 4];
    let mut index = 0;
    while index < 4 * 11 * 11 * 11 {
        let free = index / 1331;
        let names = [index / 121 % 11, index / 11 % 11, index % 11];
        let sorted = &mut table[free][names[0] << 8 | names[1] << 4 | names[2]];
        let mut from = 0;
        while from < 3 {
            let mut to = if from < free { 0 } else { from };
            let mut other = 0;
            while from < free && other < free {
                to += (names[other] * 4 + other < names[from] * 4 + from) as usize;
                other += 1;
            }
            sorted.key |= (names[from] as u16) << (8 - 4 * to);
            sorted.places |= (from as u8) << (2 * to);
            sorted.counts += (from < free) as u8 * ((names[from] == 0) as u8 + 4 * (names[from] == NEW as usize) as u8);
            from += 1;
        }
        index += 1;
    }
    table
};

pub const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [2, 1, 0]];

impl Arrangement {
    pub fn new(lines: u32) -> Arrangement {
        Arrangement { free: [3; 3], ..Arrangement::fixed([[0, 1, 2], [3, 4, 5], [6, 7, 8]], lines) }
    }

    pub fn fixed(columns: [[u8; 3]; 3], lines: u32) -> Arrangement {
        let mut names = [NEW; 16];
        names[0] = 0;
        Arrangement { columns, free: [0; 3], named: 0, names, left: lines, next: lines, placed: 0 }
    }

    #[inline(always)]
    fn sorted(&self, line: &Line) -> [Sorted; 3] {
        std::array::from_fn(|stack| {
            let name = |place: usize| {
                let digit = line[usize::from(self.columns[stack][place] % 16)];
                usize::from(self.names[usize::from(digit % 16)])
            };
            SORTED[usize::from(self.free[stack] % 4)][(name(0) << 8 | name(1) << 4 | name(2)) % 0x1000]
        })
    }

    fn has_free_stacks(&self) -> bool {
        self.free[1] == 3
    }

    /// Puts the free stacks' keys in order.
    #[inline(always)]
    fn in_order(&self, [first, second, third]: [Key; 3]) -> [Key; 3] {
        let (low, high) = (first.min(second), first.max(second));
        if self.free[2] < 3 { [low, high, third] } else { [low.min(third), third.max(low).min(high), high.max(third)] }
    }

    /// The least that a line can be as the next row.
    #[inline(always)]
    pub fn key(&self, line: &Line) -> Key {
        let keys = self.sorted(line).map(|sorted| Key::from(sorted.key));
        let [first, second, third] = if self.has_free_stacks() { self.in_order(keys) } else { keys };
        first << 24 | second << 12 | third
    }

    /// Adds every arrangement that has this line next, at its least.
    #[inline(always)]
    pub fn extend(&self, number: u32, line: &Line, found: &mut Vec<Arrangement>) {
        let mut next = *self;
        let mut sorted = self.sorted(line);
        let mut tied_stacks = 0..0;
        if self.has_free_stacks() {
            let keys = self.in_order([0, 1, 2].map(|stack| Key::from(sorted[stack].key) << 2 | stack as Key));
            sorted = keys.map(|key| sorted[key as usize % 4]);
            next.columns = keys.map(|key| self.columns[key as usize % 4]);
            let ties =
                |stack: usize| self.free[stack] == 3 && keys[stack] > 3 && keys[stack] / 4 == keys[stack - 1] / 4;
            tied_stacks = usize::from(!ties(1))..2 + usize::from(ties(2));
        }
        let mut has_ties = tied_stacks.len() > 1;
        let was_free = next.free;
        for (stack, Sorted { places, counts, .. }) in sorted.into_iter().enumerate() {
            let [first, second, third] = next.columns[stack];
            next.columns[stack] = [0, 2, 4].map(|shift| [first, second, third, 0][usize::from(places >> shift) % 4]);
            next.free[stack] = counts % 4;
            has_ties |= counts >= 8;
        }
        next.take(number);
        if !has_ties {
            next.name(line);
            return found.push(next);
        }
        let start = found.len();
        found.push(next);
        for (stack, (sorted, end)) in sorted.into_iter().zip(was_free.map(usize::from)).enumerate() {
            permute(found, start, end - usize::from(sorted.counts / 4)..end, |it| &mut it.columns[stack]);
        }
        permute(found, start, tied_stacks, |it| &mut it.columns);
        found[start..].iter_mut().for_each(|it| it.name(line));
    }

    /// Notes that a line has been placed.
    #[inline(always)]
    pub fn take(&mut self, number: u32) {
        self.placed = self.placed << 5 | u64::from(number);
        self.left &= !(1 << number);
        let band = self.left & 7 << (number / 3 * 3);
        self.next = if band == 0 { self.left } else { band };
    }

    /// The numbers of the lines, once all nine are placed.
    pub fn placed(&self) -> impl Iterator<Item = usize> {
        (0..9).rev().map(|row| (self.placed >> (5 * row)) as usize % 32)
    }

    /// Names a line's new digits from left to right.
    #[inline(always)]
    pub fn name(&mut self, line: &Line) {
        if self.named == 9 {
            return;
        }
        for &column in self.columns.as_flattened() {
            let name = &mut self.names[usize::from(line[usize::from(column % 16)] % 16)];
            let is_new = *name == NEW;
            self.named += u8::from(is_new);
            *name = std::hint::select_unpredictable(is_new, self.named, *name);
        }
    }

    /// A line that has been placed, as the grid's cells.
    #[inline(always)]
    pub fn write(&self, line: &Line, cells: &mut [u8; 9]) {
        for (cell, &column) in cells.iter_mut().zip(self.columns.as_flattened()) {
            *cell = b".123456789......"[usize::from(self.names[usize::from(line[usize::from(column % 16)] % 16)] % 16)];
        }
    }
}

/// Adds every other order of the `tied` parts, for each arrangement from `start` on.
#[inline(always)]
fn permute<T: Copy>(
    found: &mut Vec<Arrangement>,
    start: usize,
    tied: std::ops::Range<usize>,
    parts_of: impl Fn(&mut Arrangement) -> &mut [T; 3],
) {
    let orders = match (tied.start, tied.len()) {
        (_, 0 | 1) => return,
        (first, 2) => &ORDERS[first + 1..][..1],
        _ => &ORDERS[1..],
    };
    for index in start..found.len() {
        for order in orders {
            let mut other = found[index];
            let parts = parts_of(&mut other);
            *parts = order.map(|place| parts[place]);
            found.push(other);
        }
    }
}
