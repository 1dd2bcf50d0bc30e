//! The statistics of a group.

/// The normal quantile that leaves 2.5% on each side.
const Z: f64 = 1.959_963_984_540_054;

/// A share, with its 95% Wilson interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Rate {
    pub fn of(passed: u64, records: u64) -> Rate {
        let n = records as f64;
        let value = passed as f64 / n;
        let centre = value + Z * Z / (2.0 * n);
        let reach = Z * (value * (1.0 - value) / n + Z * Z / (4.0 * n * n)).sqrt();
        let [low, high] = [centre - reach, centre + reach].map(|end| (end / (1.0 + Z * Z / n)).clamp(0.0, 1.0));
        Rate { value, low, high }
    }
}

/// The chance that at least one of `k` attempts passes, drawn from `n` of which `passed` do: `1 - C(n-c, k) / C(n, k)`.
pub fn pass_at(k: u64, n: u64, passed: u64) -> Option<f64> {
    let all_fail =
        || (0..k).map(|drawn| (n - passed).saturating_sub(drawn) as f64 / (n - drawn) as f64).product::<f64>();
    (k <= n).then(|| 1.0 - all_fail())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intervals_are_wilsons() {
        let rounded = |Rate { value, low, high }: Rate| format!("{value:.4} {low:.4} {high:.4}");
        assert_eq!(rounded(Rate::of(121, 150)), "0.8067 0.7361 0.8619");
        assert_eq!([Rate::of(0, 1), Rate::of(1, 1)].map(rounded), ["0.0000 0.0000 0.7935", "1.0000 0.2065 1.0000"]);
    }

    #[test]
    fn pass_at_k_counts_the_draws_that_hold_a_pass() {
        assert_eq!(
            [pass_at(2, 4, 1), pass_at(4, 4, 1), pass_at(2, 4, 0), pass_at(5, 4, 4)],
            [Some(0.5), Some(1.0), Some(0.0), None]
        );
    }
}
