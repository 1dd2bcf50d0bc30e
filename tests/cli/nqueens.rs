use crate::samples::fixtures;
use crate::support::*;

/// OEIS A000170 and A002562, from n=1.
const TOTALS: &str = "1 0 0 2 10 4 40 92 352 724 2680 14200 73712 365596";
const FUNDAMENTAL: &str = "1 0 0 1 2 1 6 12 46 92 341 1787 9233 45752";

fn solutions(n: usize, placed: Vec<usize>) -> Vec<Vec<usize>> {
    if placed.len() == n {
        return vec![placed];
    }
    let is_free =
        |&column: &usize| placed.iter().rev().zip(1..).all(|(&it, rows)| it != column && it.abs_diff(column) != rows);
    (1..=n).filter(is_free).flat_map(|column| solutions(n, [&placed[..], &[column]].concat())).collect()
}

fn spelled(solutions: impl IntoIterator<Item = Vec<usize>>) -> Vec<String> {
    solutions.into_iter().map(|it| it.iter().map(usize::to_string).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn both_methods_give_the_published_counts() {
    for method in ["colour", "branches"] {
        let run = Dir::new().everywhere(&format!("nqueens --range 1..14 --count-only --fundamental --method {method}"));
        run.exits(0).has("solutions", TOTALS).has("fundamental", FUNDAMENTAL);
    }
    batch("nqueens --range 15-17 --count-only", "").has("solutions", "2279184 14772512 95815104");
    assert_eq!(batch("nqueens 8 --count-only --format jsonl", "").out, "{\"n\":8,\"solutions\":\"92\"}\n");
    assert!(batch("nqueens 8 --count-only --timings", "").column("seconds")[0].parse::<f64>().unwrap() > 0.0);
}

#[test]
fn lists_agree_with_backtracking() {
    let all: Vec<Vec<usize>> = (1..=10).flat_map(|n| solutions(n, Vec::new())).collect();
    assert!(Dir::new().everywhere("nqueens --range 1..=10").column("columns") == spelled(all.clone()));
    let is_least = |solution: &Vec<usize>| {
        let turn = |it: &Vec<usize>| {
            Some((1..=it.len()).map(|column| it.len() - it.iter().position(|&c| c == column).unwrap()).collect())
        };
        std::iter::successors(Some(solution.clone()), turn)
            .take(4)
            .all(|it| *solution <= it && solution.iter().le(it.iter().rev()))
    };
    assert!(
        batch("nqueens --range 1..10 --fundamental", "").column("columns") == spelled(all.into_iter().filter(is_least))
    );
    batch("nqueens --range 3..5 --limit 2", "").has("index", "1 2 1 2");
    batch("nqueens 4 --boards", "").has("board", ".Q../...Q/Q.../..Q. ..Q./Q.../...Q/.Q..");
    let leetcode = batch("nqueens --range 3..4 --format leetcode", "").out;
    assert_eq!(leetcode, "[]\n[[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"],[\"..Q.\",\"Q...\",\"...Q\",\".Q..\"]]\n");
}

#[test]
fn long_lists_are_ordered_and_sound() {
    for arguments in ["13", "17 --limit 30000", "24 --limit 500"] {
        let run = Dir::new().everywhere(&format!("nqueens {arguments}"));
        let parse = |it: &String| it.split(' ').map(|column| column.parse().unwrap()).collect::<Vec<u8>>();
        assert!(run.column("columns").iter().map(parse).is_sorted_by(|a, b| a < b));
        batch("nqueens --check", run.out).exits(0);
    }
    let first = "1 3 5 2 4 9 11 13 15 6 18 24 26 30 25 31 28 32 27 29 16 19 10 8 17 12 21 7 14 23 20 22";
    batch("nqueens 32 --limit 1", "").has("columns", first);
    batch("nqueens 17 --limit 1 -o first.csv", "").says("--count-only");
}

#[test]
fn fixed_queens_agree_with_backtracking() {
    let (all, mut rng) = (solutions(9, Vec::new()), fastrand::Rng::with_seed(1));
    for count in [1, 1, 1, 2, 2, 3, 8, 9] {
        let model = &all[rng.usize(..all.len())];
        let rows = rng.choose_multiple(0..9, count);
        let place = rows.iter().map(|&row| format!("r{}c{}", row + 1, model[row])).collect::<Vec<_>>().join(",");
        let expected: Vec<_> = all.iter().filter(|it| rows.iter().all(|&row| it[row] == model[row])).cloned().collect();
        let by_column = (1..=9).map(|column| expected.iter().filter(|it| it[0] == column).count().to_string());
        batch(&format!("nqueens 9 --place {place} --count-only --by-first-row"), "")
            .has("solutions", &by_column.collect::<Vec<_>>().join(" "));
        Dir::new()
            .everywhere(&format!("nqueens 9 --place {place} --count-only"))
            .has("solutions", &expected.len().to_string());
        assert_eq!(batch(&format!("nqueens 9 --place {place}"), "").column("columns"), spelled(expected));
    }
    batch("nqueens 8 --count-only --by-first-row", "").has("solutions", "4 8 16 18 18 16 8 4");
    batch("nqueens 4 --place r1c1 --count-only", "").exits(0).has("solutions", "0");
}

#[test]
fn constructed_solutions_pass_the_check() {
    let listed = batch("nqueens --range 1..300 --one --boards", "").out;
    batch("nqueens --check", listed).exits(0).says("298 solved");
    batch("nqueens --check", batch("nqueens 2000000 --one", "").out).exits(0).has("n", "2000000");
}

#[test]
fn senseless_flags_are_refused() {
    #[rustfmt::skip]
    let wrong = [
        "", "0", "33", "eight", "4 5", "--range 9..4", "--range 1..", "4 --range 1..3", "8 --place r1c1,r3c3", "8 --place r9c1",
        "8 --place queen", "8 --count-only --limit 1", "8 --timings", "8 --method colour", "8 --count-only --format leetcode",
        "8 --one --by-first-row", "8 --count-only --shard 1/2", "8 --explain", "1025 --one --boards", "2000001 --one", "8 -j 0",
    ];
    for arguments in wrong {
        assert_eq!(batch(&format!("nqueens {arguments}"), "").exits(2).says("error").out, "", "{arguments}");
    }
}

#[test]
fn checking() {
    for path in fixtures("queens") {
        let run = Dir::with_samples().in_pieces(&format!("nqueens --check {}", path.display()));
        run.exits(1).statuses("solved invalid solved").detail(1, "r2c3 and r3c4");
    }
    let lists = lines(["1 3 0 2", "[2, 4, 1, 3]", "2 4 1 5", "2 4 x 3", "2,,4,1,3", "timeout", "4,1,2 4 1 3"]);
    batch("nqueens --check", lists).statuses("solved solved malformed malformed malformed malformed solved");
    let drawn = [
        ".Q..\n...Q\nQ...\n....",
        ".Q..\n...Q\nQ...\n..Q.\n....",
        ".Q.Q\n....\n....\n....",
        ". Q . .\n. . . Q\nQ . . .\n. . Q .",
    ];
    batch("nqueens --check", drawn.join("\n\n")).statuses("incomplete malformed invalid solved");
    batch("nqueens --check", ".Q..\n...Q\nQ...\n..Q.\n".repeat(3)).has("line", "1 5 9");
    let table = "n,columns,board\n5,2 4 1 3,\n4,2 4 1 3,..Q./Q.../...Q/.Q..\n3,2 4 1 3,\n";
    batch("nqueens --check --keep n", table).statuses("incomplete malformed malformed").has("input_n", "5 4 3");
    for format in ["leetcode", "jsonl"] {
        batch("nqueens --check", batch(&format!("nqueens --range 1..6 --format {format}"), "").out)
            .exits(0)
            .says("17 solved");
    }
}

#[test]
fn squares_between_the_lists_of_rows_are_not_passed_over() {
    let board = |extra: &str| format!(r#"{{"board": "[[.,Q,.,.],{extra}[.,.,.,Q],[Q,.,.,.],[.,.,Q,.]]"}}"#);
    let boards = ["", r" # top\n", "[Q,Q,Q,Q,", "Q,"].map(board);
    batch("nqueens --check", lines(boards)).statuses("solved solved malformed malformed");
}

#[test]
fn chess_squares_are_a_board() {
    let boards =
        ["b1 d2 a3 c4", "a2, b4, c1, d3", "Answer: Qb1 Qd2 Qa3 Qc4", "B1 D2 A3 C4", "a1 b2 d3 c4", "b1 d2 a3 e4"];
    batch("nqueens --check", lines(boards))
        .statuses("solved solved solved solved invalid malformed")
        .detail(4, "r1c1 and r2c2");
    batch("nqueens --check", lines(["b1 d2 a c4", "b1 d2 a3 c0", "b1 d2 a3 a3"]))
        .statuses("malformed malformed incomplete");
    batch("nqueens --check", "n,board\n4,a1 b3\n4,a2 c2\n").statuses("incomplete invalid").detail(1, "r2c1 and r2c3");
}

#[test]
fn a_list_has_one_separator_and_no_number_wraps() {
    let good =
        ["2;4;1;3", "[ 2,  4,  1,  3 ],", "|1|3|0|2|", "array([1, 3, 0, 2])", "7) 2 4 1 3", "Try 2 = (02 04 01 03)"];
    batch("nqueens --check", lines(good)).exits(0).has("n", "4 4 4 4 4 4");
    for bad in ["2 4, 1 3", ",2,4,1,3", "2 4) 1 3 5", "2 (4 1 3", "258 4 1 3", "18446744073709551618 4 1 3", "2 4 1 -3"]
    {
        batch("nqueens --check", lines(["2 4 1 3", bad])).statuses("solved malformed");
    }
}
