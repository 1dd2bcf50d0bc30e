use std::time::Duration;

use crate::support::*;

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/tests/fixtures/checkpoint/{name}.part")).unwrap()
}

fn shard(dir: &Dir, n: u32, number: u32, of: u32) -> Run {
    dir.run(&format!("nqueens {n} --count-only --shard {number}/{of} --checkpoint {n}-{number}-{of}"))
}

#[test]
fn version_1_files_keep_opening() {
    let dir = Dir::new();
    for (name, job, totals) in [
        ("v1-half-done-even", "18", "666090624"),
        ("v1-half-done-odd", "17", "95815104"),
        ("v1-half-done-branches", "15 --method branches", "2279184"),
    ] {
        let run = dir.file(name, fixture(name)).run(&format!("nqueens {job} --count-only --checkpoint {name}"));
        assert!(!run.has("solutions", totals).says("resuming at").err.contains("100.0%"));
    }
    dir.file("1", fixture("v1-shard-1-of-2")).file("2", fixture("v1-shard-2-of-2").replace('\n', "\r\n"));
    dir.run("merge 2 1").exits(0).has("n", "8 9 10").has("solutions", "8 30 48");
    dir.run("merge 2 1 --fundamental").exits(2).says("--place");
}

#[test]
fn shards_add_up_only_when_all_are_there() {
    let dir = Dir::new();
    let parts = (1..=5).map(|number| shard(&dir, 14, number, 5).column("partial_solutions")[0].parse::<u64>().unwrap());
    assert_eq!(parts.sum::<u64>(), 365_596);
    dir.run("merge 14-5-5 14-4-5 14-3-5 14-2-5 14-1-5").exits(0).has("solutions", "365596");
    dir.run("merge 14-1-5 14-2-5 14-3-5 14-4-5 14-5-5 --fundamental").exits(0).has("fundamental", "45752");
    assert_eq!(dir.run("merge 14-1-5 14-2-5 14-4-5").exits(2).says("--array=3,5").out, "");
    shard(&dir, 12, 5, 5);
    shard(&dir, 14, 4, 4);
    dir.file("empty", "").run("nqueens 14 --count-only --method branches --shard 5/5 --checkpoint branches");
    for stranger in ["14-1-5", "12-5-5", "14-4-4", "branches", "empty", "absent"] {
        dir.run(&format!("merge 14-1-5 14-2-5 14-3-5 14-4-5 {stranger}")).exits(2).says(stranger).says("--array=5");
    }
    dir.file("half", fixture("v1-half-done-odd")).run("merge half").exits(2).says("not finished");
    dir.run("merge 14-1-5 -o 14-1-5").exits(2).says("same file");
    shard(&dir, 8, 7, 4_000_000_000);
    dir.run("merge 8-7-4000000000").exits(2).says("--array=1-6,8-4000000000");
}

#[test]
fn a_count_killed_at_random_moments_gives_the_right_total() {
    let (dir, mut rng) = (Dir::new(), fastrand::Rng::with_seed(1));
    let done = |text: &str| text.lines().find(|line| line.starts_with("count")).map(str::to_owned);
    let solutions = |text: &str| done(text).map_or(0, |line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap());
    let saved = || std::fs::read_to_string(dir.path("c")).unwrap_or_default();
    let mut rounds_with_saved_work = 0;
    for round in 0..16 {
        let before = saved();
        let level = LEVELS[round % LEVELS.len()];
        let mut count =
            dir.start(&format!("nqueens 18 --count-only --checkpoint c -j {} --simd {level}", 1 + round % 3));
        count.line();
        std::thread::sleep(Duration::from_millis(rng.u64(..30)));
        // A count that is told to stop saves its work. One that is killed must leave what was saved before.
        count.signal([Signal::TERM, Signal::KILL][round % 2]);
        assert_ne!(count.code(), 2);
        assert!(solutions(&saved()) >= solutions(&before), "{before} became {}", saved());
        rounds_with_saved_work += usize::from(round % 2 == 1 && (1..666_090_624).contains(&solutions(&before)));
    }
    assert!(rounds_with_saved_work > 0);
    assert!(!dir.run("nqueens 18 --count-only --checkpoint c").has("solutions", "666090624").err.contains("at 0.0%"));
    dir.run("nqueens 18 --count-only --checkpoint c --timings").says("resuming at 100.0%").has("seconds", "");
}

#[test]
fn what_a_killed_count_had_saved_is_not_counted_again() {
    let dir = Dir::new();
    let job = "nqueens 22 --count-only --checkpoint c -j 1";
    let saved = || dir.read("c").lines().find(|line| line.starts_with("count")).unwrap().to_owned();
    let mut count = dir.start(job);
    count.line();
    eventually("some work to be saved", || (!saved().contains("done none")).then_some(()));
    count.signal(Signal::KILL);
    count.code();
    let before = saved();
    let mut count = dir.start(job);
    count.line();
    count.signal(Signal::KILL);
    count.code();
    assert!(saved() == before && !before.ends_with(" 0"), "{before} became {}", saved());
}

#[test]
fn the_merge_job_gets_the_options_that_a_site_asks_for() {
    let dir = Dir::new();
    dir.file("sbatch", "#!/bin/sh\necho \"$*\" >> calls; echo 7");
    let options = "--account=a -c 16 -p long --array 3,5 --qos high --mem=9G --time=4:00:00";
    dir.shell(&format!("chmod +x sbatch; PATH=$PWD:$PATH bash {ROOT}/cluster/submit 24 9 q {options}")).exits(0);
    let calls = dir.read("calls");
    let (array, merge) = calls.split_once('\n').unwrap();
    assert!(array.contains(options), "{array}");
    assert!(merge.starts_with("--account=a -p long --qos high --time=4:00:00 --dependency=afterany:7"), "{merge}");
}

#[test]
fn work_is_saved_while_running_and_the_file_stays_locked() {
    let (dir, job) = (Dir::new(), "nqueens 22 --count-only --checkpoint c -j 1");
    let mut count = dir.start(job);
    count.line();
    dir.run(job).exits(2).says("another process");
    eventually("some work to be saved", || (!dir.read("c").contains("done none")).then_some(()));
    dir.run(job).exits(2).says("another process");
    count.signal(Signal::INT);
    assert_eq!((count.code(), dir.names()), (130, vec!["c".to_owned()]));
}

#[test]
fn a_damaged_or_foreign_file_is_refused_and_left_alone() {
    let dir = Dir::new();
    dir.file("c", "").run("nqueens 12 --count-only --checkpoint c").has("solutions", "14200");
    let good = dir.read("c");
    let edited = good
        .match_indices(char::is_numeric)
        .map(|(at, digit)| format!("{}{}{}", &good[..at], if digit == "7" { 8 } else { 7 }, &good[at + 1..]));
    let torn = (1..good.len() - 1).step_by(9).map(|len| good[..len].to_owned());
    for text in edited.chain(torn).chain([good.repeat(2), "my notes\n".to_owned()]) {
        assert_eq!(dir.file("d", &text).run("nqueens 12 --count-only --checkpoint d").exits(2).out, "");
        assert_eq!(dir.read("d"), text);
    }
    dir.file("d", good.replace("checkpoint 1", "checkpoint 2")).run("merge d").exits(2).says("newer");
    for other in ["11", "12 --method branches", "12 --shard 1/2", "--range 11..12"] {
        dir.run(&format!("nqueens {other} --count-only --checkpoint c")).exits(2).says("another job");
    }
    dir.run("nqueens 12 --count-only --checkpoint c -o c").exits(2);
    assert_eq!(dir.read("c"), good);
}

#[test]
fn a_hang_up_saves_and_names_the_checkpoint_unless_it_is_ignored() {
    let dir = Dir::new();
    let count = "\"$0\" nqueens 26 --count-only -j 1 --checkpoint a.part -o total.csv";
    let started = "until [ -s a.part ] && ls .batch-*; do sleep 0.01; done";
    dir.shell(&format!("env --default-signal=HUP {count} & {started}; kill -HUP $!; wait $!"))
        .exits(129)
        .says("a.part");
    assert_eq!(dir.names(), ["a.part"]);
    dir.shell(&format!("trap '' HUP; {count} & {started}; kill -HUP $!; sleep 0.3; kill -TERM $!; wait $!")).exits(143);
}

#[test]
fn ctrl_c_at_a_terminal_ends_the_shell_loop() {
    let dir = Dir::new();
    dir.file(
        "loop",
        format!("for n in 26 4; do {:?} nqueens $n --count-only -j 1 --checkpoint $n.part; done", program()),
    );
    let keys = "until [ -s 26.part ]; do sleep 0.01; done; printf '\\003'";
    dir.shell(&format!(
        "({keys}) | SHELL=bash env --default-signal=INT script --quiet --command 'bash loop' /dev/null"
    ));
    assert_eq!(dir.names(), ["26.part", "loop"]);
}
