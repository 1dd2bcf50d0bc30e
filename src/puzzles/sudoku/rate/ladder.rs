//! The techniques, in the order in which they are tried, and their ratings.

use std::ops::RangeInclusive;

use strum::{EnumString, IntoStaticStr};

use super::board::{Board, Effect};
use super::branches::{Branches, DYNAMIC, MULTIPLE, NISHIO};
use super::consequences::Rules;
use super::links::Links;
use super::step::Step;
use super::{chains, exclusion, grave, locked, loops, sets, singles, wings};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Technique {
    LastCell,
    HiddenSingleInBox,
    HiddenSingleInLine,
    DirectPointing,
    DirectClaiming,
    DirectHiddenPair,
    NakedSingle,
    DirectHiddenTriple,
    Pointing,
    Claiming,
    NakedPair,
    XWing,
    HiddenPair,
    NakedTriple,
    Swordfish,
    HiddenTriple,
    XyWing,
    XyzWing,
    UniqueLoop,
    NakedQuad,
    Jellyfish,
    HiddenQuad,
    BivalueUniversalGrave,
    AlignedPairExclusion,
    CycleOrForcingChain,
    AlignedTripleExclusion,
    Nishio,
    MultipleChains,
    DynamicChains,
}

#[derive(Clone, Copy)]
pub enum Finder {
    /// Its steps all have one rating.
    Fixed(fn(&Board) -> Option<Effect>),
    Sized(fn(&Board) -> Option<Step>),
    Chain,
    /// It comes after `Chain`, whose links it uses.
    Branching(Rules),
}

/// Each with its least rating, in tenths.
pub const LADDER: [(Technique, u8, Finder); 29] = {
    use Finder::*;
    use Technique::*;
    [
        (LastCell, 10, Fixed(singles::last_cell)),
        (HiddenSingleInBox, 12, Fixed(singles::hidden_in_box)),
        (HiddenSingleInLine, 15, Fixed(singles::hidden_in_line)),
        (DirectPointing, 17, Fixed(locked::direct_pointing)),
        (DirectClaiming, 19, Fixed(locked::direct_claiming)),
        (DirectHiddenPair, 20, Fixed(sets::direct_hidden::<2>)),
        (NakedSingle, 23, Fixed(singles::naked)),
        (DirectHiddenTriple, 25, Fixed(sets::direct_hidden::<3>)),
        (Pointing, 26, Fixed(locked::pointing)),
        (Claiming, 28, Fixed(locked::claiming)),
        (NakedPair, 30, Fixed(sets::naked::<2>)),
        (XWing, 32, Fixed(sets::fish::<2>)),
        (HiddenPair, 34, Fixed(sets::hidden::<2>)),
        (NakedTriple, 36, Fixed(sets::naked::<3>)),
        (Swordfish, 38, Fixed(sets::fish::<3>)),
        (HiddenTriple, 40, Fixed(sets::hidden::<3>)),
        (XyWing, 42, Fixed(wings::xy)),
        (XyzWing, 44, Fixed(wings::xyz)),
        (UniqueLoop, 45, Sized(loops::unique_loop)),
        (NakedQuad, 50, Fixed(sets::naked::<4>)),
        (Jellyfish, 52, Fixed(sets::fish::<4>)),
        (HiddenQuad, 54, Fixed(sets::hidden::<4>)),
        (BivalueUniversalGrave, 56, Sized(grave::grave)),
        (AlignedPairExclusion, 62, Fixed(exclusion::pair)),
        (CycleOrForcingChain, 65, Chain),
        (AlignedTripleExclusion, 75, Fixed(exclusion::triple)),
        (Nishio, 75, Branching(NISHIO)),
        (MultipleChains, 80, Branching(MULTIPLE)),
        (DynamicChains, 85, Branching(DYNAMIC)),
    ]
};

/// Memory that is kept from one step to the next.
#[derive(Default)]
pub struct Workspace {
    links: Links,
    branches: Branches,
}

/// Whether any step can have a rating in this range.
pub fn is_on_scale(tenths: &RangeInclusive<u8>) -> bool {
    let mut ratings = LADDER.iter().flat_map(|&(_, least, finder)| least..=least + finder.most_surcharge());
    ratings.any(|rating| tenths.contains(&rating))
}

impl Finder {
    fn most_surcharge(self) -> u8 {
        match self {
            Finder::Fixed(_) => 0,
            Finder::Sized(_) => 8,
            // A chain would need over 500 nodes for more.
            Finder::Chain | Finder::Branching(_) => 14,
        }
    }

    #[inline]
    pub fn find(self, board: &Board, Workspace { links, branches }: &mut Workspace) -> Option<Step> {
        match self {
            Finder::Fixed(find) => find(board).map(Step::from),
            Finder::Sized(find) => find(board),
            Finder::Chain => {
                links.rebuild(board);
                chains::chain(board, links)
            }
            Finder::Branching(rules) => branches.find(links, rules),
        }
    }
}
