fn main() -> std::process::ExitCode {
    puzzle_batch::main()
}
