//! What a technique finds.

use super::board::Effect;

pub struct Step {
    pub effect: Effect,
    /// The tenths that its size adds to its technique's rating.
    pub surcharge: u8,
}

impl From<Effect> for Step {
    fn from(effect: Effect) -> Step {
        Step { effect, surcharge: 0 }
    }
}

/// A tenth for each of 4, 6, 8, 12, 16, 24, 32 and so on that a chain's nodes, less two, exceed.
pub fn length_surcharge(nodes: usize) -> u8 {
    (0..).take_while(|step| nodes > 2 + ((4 + 2 * (step % 2)) << (step / 2))).count() as u8
}

#[cfg(test)]
mod tests {
    #[test]
    fn longer_chains_cost_more() {
        assert_eq!(
            [6, 7, 8, 9, 10, 11, 14, 15, 18, 19, 27].map(super::length_surcharge),
            [0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6]
        );
    }
}
