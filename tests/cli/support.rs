//! Running the program in a scratch folder, and reading what it says.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{fs, thread};

pub use rustix::process::Signal;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub fn program() -> PathBuf {
    std::env::var_os("BATCH_UNDER_TEST").map_or(env!("CARGO_BIN_EXE_batch").into(), PathBuf::from)
}

/// The `--simd` levels that the CPU has. The others are named where the test runner cannot hide it.
pub static LEVELS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let has = |level: &&str| Dir::new().run(&format!("nqueens 1 --simd {level}")).code == 0;
    let (levels, skipped): (Vec<_>, Vec<_>) =
        ["scalar", "avx2", "skylake", "avx512", "neon"].into_iter().partition(has);
    let notice = format!("testing --simd {levels:?}; this CPU lacks {skipped:?}, which are skipped\n");
    std::io::stderr().write_all(notice.as_bytes()).unwrap();
    assert!(levels.contains(&"scalar"));
    levels
});

pub fn lines<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| format!("{}\n", item.as_ref())).collect()
}

/// Waits for something that must happen soon. The deadline only turns a hang into a failure.
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(2));
    }
}

pub fn batch(arguments: &str, input: impl AsRef<[u8]>) -> Run {
    Dir::new().feed(arguments, input)
}

pub struct Dir(tempfile::TempDir);

impl Dir {
    pub fn new() -> Dir {
        Dir(tempfile::tempdir().unwrap())
    }

    /// With links to the project's `data` and to `fixtures`.
    pub fn with_samples() -> Dir {
        let dir = Dir::new();
        for (folder, link) in [("data", "data"), ("tests/fixtures", "fixtures")] {
            std::os::unix::fs::symlink(Path::new(ROOT).join(folder), dir.path(link)).unwrap();
        }
        dir
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn file(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Dir {
        fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> =
            fs::read_dir(&self.0).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.prepared(Command::new(program()));
        command.args(arguments.split_whitespace());
        command
    }

    fn prepared(&self, mut command: Command) -> Command {
        command.current_dir(&self.0).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command.env("TERM", "xterm").env_remove("NO_COLOR");
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.feed(arguments, "")
    }

    pub fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        Running::start(self.command(arguments)).feed(input.as_ref())
    }

    /// Runs a shell line in which `batch` is the program.
    pub fn shell(&self, line: &str) -> Run {
        let mut command = self.prepared(Command::new("bash"));
        command.args(["-o", "pipefail", "-c", &format!("batch() {{ \"$0\" \"$@\"; }}; {line}")]).arg(program());
        Running::start(command).feed(b"")
    }

    pub fn start(&self, arguments: &str) -> Running {
        Running::start(self.command(arguments))
    }

    /// Runs at every level and with several numbers of workers. All must give the same bytes.
    pub fn everywhere(&self, arguments: &str) -> Run {
        let first = self.run(&format!("{arguments} -j 1"));
        for (level, jobs) in LEVELS.iter().zip([2, 3, 7, 2]) {
            let other = self.run(&format!("{arguments} --simd {level} -j {jobs}"));
            assert!(other.out == first.out && other.code == first.code, "{arguments} differs at {level}");
        }
        first
    }

    /// Runs with reads and chunks of several tiny sizes. All must give the same bytes.
    pub fn in_pieces(&self, arguments: &str) -> Run {
        let whole = self.run(arguments);
        for (read, chunk) in [("1", "1"), ("7", "200"), ("4096", "1"), ("1000", "333")] {
            let mut command = self.command(arguments);
            command.env("BATCH_READ_BYTES", read).env("BATCH_CHUNK_BYTES", chunk);
            let pieces = Running::start(command).feed(b"");
            assert_eq!(
                (&pieces.out, pieces.code),
                (&whole.out, whole.code),
                "{arguments}: reads of {read}, chunks of {chunk}"
            );
        }
        whole
    }
}

/// Killed when dropped, so that a failed test leaves nothing behind.
pub struct Running(pub Child);

impl Running {
    pub fn start(mut command: Command) -> Running {
        Running(command.spawn().unwrap())
    }

    pub fn send(&mut self, input: &str) {
        self.0.stdin.as_mut().unwrap().write_all(input.as_bytes()).unwrap();
    }

    pub fn signal(&self, signal: Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.0), signal).unwrap();
    }

    pub fn line(&mut self) -> String {
        let (stdout, mut line) = (self.0.stdout.as_mut().unwrap(), Vec::new());
        while line.last() != Some(&b'\n') {
            eventually("a row", || is_readable(stdout).then_some(()));
            let mut byte = [0];
            stdout.read_exact(&mut byte).unwrap();
            line.push(byte[0]);
        }
        String::from_utf8(line).unwrap()
    }

    pub fn code(&mut self) -> i32 {
        let status = eventually("the program to end", || self.0.try_wait().unwrap());
        status.code().unwrap_or_else(|| -std::os::unix::process::ExitStatusExt::signal(&status).unwrap())
    }

    pub fn feed(mut self, input: &[u8]) -> Run {
        fn all(stream: Option<impl Read>) -> String {
            stream.map(|stream| std::io::read_to_string(stream).unwrap()).unwrap_or_default()
        }
        let (stdin, stdout, stderr) = (self.0.stdin.take(), self.0.stdout.take(), self.0.stderr.take());
        let run = thread::scope(|scope| {
            // The program may rightly stop reading early.
            scope.spawn(|| stdin.map(|mut stdin| stdin.write_all(input)));
            let (out, err) = (scope.spawn(|| all(stdout)), scope.spawn(|| all(stderr)));
            let code = Running::code(&mut { self });
            Run { code, out: out.join().unwrap(), err: err.join().unwrap() }
        });
        assert!(!run.err.contains("panicked"), "{}", run.err);
        run
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn is_readable(stream: &impl std::os::fd::AsFd) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    poll(&mut [PollFd::new(stream, PollFlags::IN)], Some(&Timespec::default())).unwrap() > 0
}

pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn column(&self, name: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_reader(self.out.as_bytes());
        let index = reader.headers().unwrap().iter().position(|it| it == name);
        let index = index.unwrap_or_else(|| panic!("no column {name} in {:.200}; {}", self.out, self.err));
        reader.records().map(|row| row.unwrap()[index].to_owned()).collect()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Run {
        assert_eq!(self.code, code, "{:.500}\n{:.500}", self.out, self.err);
        self
    }

    /// A column's values, between spaces.
    #[track_caller]
    pub fn has(self, name: &str, values: &str) -> Run {
        assert_eq!(self.column(name).join(" "), values, "{name} in\n{:.2000}\n{:.500}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn statuses(self, values: &str) -> Run {
        self.has("status", values)
    }

    #[track_caller]
    pub fn detail(self, row: usize, part: &str) -> Run {
        let detail = &self.column("detail")[row];
        assert!(detail.contains(part), "{detail:?} lacks {part:?}");
        self
    }

    #[track_caller]
    pub fn prints(self, out: &str) -> Run {
        assert_eq!(self.out, out, "{}", self.err);
        self
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Run {
        assert!(self.err.contains(part), "{:?} lacks {part:?}", self.err);
        self
    }
}
