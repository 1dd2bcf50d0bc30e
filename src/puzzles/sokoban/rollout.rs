//! The kernel for rollouts: short scripts on small levels, where reading the level costs more than playing it.
//!
//! In plain terms: walk the player along the letters whatever is in the way, and move on any box that is stepped on.
//! The script solves the level if the player never stood in a wall, and each box ends on a goal of its own.
//!
//! No push needs checking: a box in a wall stays there unless the player enters the wall, and two boxes on one square
//! move together from then on. So the boxes are the lanes of a vector, and a step changes no cell.
//! The kernel only confirms solutions. What is wrong with any other script is for the replay to find.

use super::level::{BOX, EDGE, GOAL, OUTSIDE, WALL};
use super::moves::{Direction, Move};
use super::script::Script;
use super::stepper::offset;
use super::xsb::{PLAYER, flags_of, with_flag};
use crate::simd::{ByteLanes, Bytes, Kernel, MAX_BYTES, Simd};

/// A level's text is shorter than this.
const LEVEL_ROOM: usize = 128;
const MAX_STRIDE: usize = 32;
const MAX_BOXES: usize = 16;
const SCRIPT_ROOM: usize = 256;
/// Each step waits for the one before it, so this many scripts are played in the time of one.
pub const WAYS: usize = 4;

/// A byte for each box.
type PerBox = [u8; MAX_BOXES];

/// The counts of a script that solves its level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Solution {
    pub moves: u8,
    pub pushes: u8,
}

/// A small level whose rows are equally long. It is reused from one to the next, and a place on it is a byte.
#[repr(C, align(64))]
pub struct SmallLevel {
    /// The level's cells and a row of `EDGE`. The last ones, which a step up from the first row reaches, are `EDGE` too.
    cells: [u8; 256],
    /// By a letter's low four bits, what its step adds to a place.
    offsets: [PerBox; 16],
    /// The script, and then zeros, which are no step.
    letters: [u8; SCRIPT_ROOM],
    places: PerBox,
    boxes: u8,
    /// Zero unless a level and a script are loaded.
    moves: u8,
    stride: usize,
    player: u8,
}

impl SmallLevel {
    pub fn new() -> SmallLevel {
        SmallLevel {
            cells: [EDGE; 256],
            offsets: [[0; MAX_BOXES]; 16],
            letters: [0; SCRIPT_ROOM],
            places: [0; MAX_BOXES],
            boxes: 0,
            moves: 0,
            stride: 0,
            player: 0,
        }
    }

    #[inline(always)]
    pub fn may_hold(text: &[u8]) -> bool {
        text.len() < LEVEL_ROOM
    }

    /// Sets up the level that `text` draws in XSB and a script for [`solutions`], if the kernel can play them.
    #[inline(always)]
    pub fn load(&mut self, simd: Simd, text: &[u8], script: Script) {
        if let Some(letters) = script.as_letters().filter(|it| it.len() < SCRIPT_ROOM && !script.has_unpushing_steps)
            && simd.run(Load { level: self, text: text.strip_suffix(b"\n").unwrap_or(text) })
        {
            self.letters[..letters.len()].copy_from_slice(letters);
            self.moves = letters.len() as u8;
        }
    }

    #[inline(always)]
    fn read<L: ByteLanes>(&mut self, lanes: L, text: &[u8]) -> Option<()> {
        let len = Some(text.len()).filter(|&len| len < LEVEL_ROOM)?;
        let mut padded = [b'#'; MAX_BYTES];
        let text = if len < L::BYTES {
            padded[..len].copy_from_slice(text);
            &padded[..L::BYTES]
        } else {
            text
        };
        let [mut row_ends, mut spaces, mut players, mut boxes, mut goals] = [0u128; 5];
        let mut others = 0;
        for start in (0..LEVEL_ROOM).step_by(L::BYTES).take_while(|&start| start < len) {
            // The last vector overlaps the one before it.
            let from = start.min(text.len() - L::BYTES);
            let placed = |mask: u64| u128::from(mask >> (start - from)) << start;
            let symbols = lanes.load_bytes(&text[from..]);
            let (flags, strangers) = flags_of(lanes, symbols);
            flags.store_bytes(&mut self.cells[from..]);
            others |= strangers & L::EVERY_BYTE;
            row_ends |= placed(with_flag(flags, OUTSIDE));
            spaces |= placed(symbols.equal_bytes(lanes.splat_byte(b' ')));
            players |= placed(with_flag(flags, PLAYER));
            boxes |= placed(with_flag(flags, BOX));
            goals |= placed(with_flag(flags, GOAL));
        }
        let end = 1u128 << len;
        let row_ends = row_ends | end;
        let stride = row_ends.trailing_zeros() as usize + 1;
        if others != 0 || !(2..=MAX_STRIDE).contains(&stride) {
            return None;
        }
        let is_even = row_ends == ((row_ends << 1 | 1) << (stride - 1)) & (end | (end - 1));
        // Spaces that end a row are outside.
        let has_margins = spaces & (row_ends >> 1) != 0;
        let is_sound = players.count_ones() == 1 && boxes.count_ones() == goals.count_ones();
        if !is_even || has_margins || !is_sound || boxes.count_ones() as usize > MAX_BOXES {
            return None;
        }
        self.cells[len..][..MAX_STRIDE].fill(EDGE);
        (self.player, self.boxes) = (players.trailing_zeros() as u8, boxes.count_ones() as u8);
        // The lanes that no box needs stand outside, in the last cell.
        let mut places = u128::MAX;
        while boxes != 0 {
            places = places << 8 | u128::from(boxes.trailing_zeros());
            boxes &= boxes - 1;
        }
        self.places = places.to_le_bytes();
        if self.stride != stride {
            self.fit(stride);
        }
        Some(())
    }

    #[inline(never)]
    fn fit(&mut self, stride: usize) {
        self.stride = stride;
        for direction in Direction::ALL {
            let letter = Move::new(direction, false).letter();
            self.offsets[usize::from(letter % 16)] = [offset(direction, stride) as u8; MAX_BOXES];
        }
    }

    /// The counts of the script, given where it has left the boxes. That empties the level.
    #[inline(always)]
    fn finish(&mut self, Walk { from_player, pushes, player, trodden }: &Walk) -> Option<Solution> {
        let moves = Some(std::mem::take(&mut self.moves)).filter(|&moves| moves > 0)?;
        self.letters[..SCRIPT_ROOM / 4].fill(0);
        if usize::from(moves) > SCRIPT_ROOM / 4 {
            self.letters.fill(0);
        }
        let (mut all_covered, mut all_pushes) = (GOAL, 0u8);
        for (from_player, pushes) in from_player.iter().zip(pushes).take(self.boxes.into()) {
            let cell = &mut self.cells[usize::from(from_player.wrapping_add(*player))];
            all_covered &= *cell;
            *cell &= !GOAL;
            all_pushes = all_pushes.wrapping_add(*pushes);
        }
        (trodden & WALL == 0 && all_covered != 0 && all_pushes > 0).then_some(Solution { moves, pushes: all_pushes })
    }
}

/// The counts of each loaded script that the kernel can confirm. It leaves the levels empty.
#[inline(always)]
pub fn solutions<const N: usize>(levels: &mut [SmallLevel; N]) -> [Option<Solution>; N] {
    let (walks, mut solutions) = (walk(levels), [None; N]);
    for way in 0..N {
        solutions[way] = levels[way].finish(&walks[way]);
    }
    solutions
}

struct Walk {
    /// Each box's place, less the player's.
    from_player: PerBox,
    pushes: PerBox,
    player: u8,
    /// The flags of every cell that the player has entered.
    trodden: u8,
}

/// It is kept apart from the level's wider vectors, since the compiler makes sixteen bytes one vector on every CPU.
#[inline(never)]
fn walk<const N: usize>(levels: &[SmallLevel; N]) -> [Walk; N] {
    let mut players = levels.each_ref().map(|level| level.player);
    let mut from_player = levels.each_ref().map(|level| level.places.map(|place| place.wrapping_sub(level.player)));
    let (mut pushes, mut trodden) = ([[0u8; MAX_BOXES]; N], [0; N]);
    for step in 0..levels.iter().map(|level| usize::from(level.moves)).max().unwrap_or(0) {
        for (way, level) in levels.iter().enumerate() {
            let offsets = &level.offsets[usize::from(level.letters[step] % 16)];
            for lane in 0..MAX_BOXES {
                let is_pushed = from_player[way][lane] == offsets[lane];
                from_player[way][lane] = from_player[way][lane].wrapping_sub(if is_pushed { 0 } else { offsets[lane] });
                pushes[way][lane] = pushes[way][lane].wrapping_add(is_pushed.into());
            }
            players[way] = players[way].wrapping_add(offsets[0]);
            trodden[way] |= level.cells[usize::from(players[way])];
        }
    }
    std::array::from_fn(|way| Walk {
        from_player: from_player[way],
        pushes: pushes[way],
        player: players[way],
        trodden: trodden[way],
    })
}

struct Load<'a> {
    level: &'a mut SmallLevel,
    text: &'a [u8],
}

impl Kernel for Load<'_> {
    type Output = bool;

    /// The scalar level leaves every script to the replay.
    fn plain(self) -> bool {
        false
    }

    #[inline(always)]
    fn vector<L: ByteLanes>(self, lanes: L) -> bool {
        self.level.read(lanes, self.text).is_some()
    }
}
