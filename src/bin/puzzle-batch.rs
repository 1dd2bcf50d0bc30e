//! The same program under a name that the `batch` of the `at` package does not shadow.

fn main() -> std::process::ExitCode {
    puzzle_batch::main()
}
