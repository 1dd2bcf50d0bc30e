//! A real pseudo-terminal, and what the program shows on one.

use std::fs::File;
use std::io::{Read, Write};

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

use crate::samples::*;
use crate::support::*;

pub struct Terminal {
    ours: File,
    theirs: File,
    screen: vt100::Parser,
    pub program: Running,
}

impl Terminal {
    pub fn start(dir: &Dir, arguments: &str) -> Terminal {
        let ours = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
        grantpt(&ours).and_then(|()| unlockpt(&ours)).unwrap();
        tcsetwinsize(&ours, Winsize { ws_row: 24, ws_col: 100, ws_xpixel: 0, ws_ypixel: 0 }).unwrap();
        let name = ptsname(&ours, Vec::new()).unwrap();
        let flags = rustix::fs::OFlags::RDWR | rustix::fs::OFlags::NOCTTY | rustix::fs::OFlags::CLOEXEC;
        let theirs = File::from(rustix::fs::open(&name, flags, rustix::fs::Mode::empty()).unwrap());
        let mut command = dir.command(arguments);
        command
            .stdin(theirs.try_clone().unwrap())
            .stdout(theirs.try_clone().unwrap())
            .stderr(theirs.try_clone().unwrap());
        Terminal {
            ours: ours.into(),
            theirs,
            screen: vt100::Parser::new(24.try_into().unwrap(), 100.try_into().unwrap(), 0),
            program: Running::start(command),
        }
    }

    pub fn press(&mut self, keys: &str) -> &mut Terminal {
        self.ours.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn text(&mut self) -> String {
        let mut bytes = [0; 4096];
        while is_readable(&self.ours) {
            let len = self.ours.read(&mut bytes).unwrap();
            self.screen.process(&bytes[..len]);
        }
        self.screen.screen().contents()
    }

    pub fn shows(&mut self, text: &str) -> &mut Terminal {
        eventually(text, || self.text().contains(text).then_some(()));
        self
    }

    /// Waits for the exit code, and for the terminal to be as it was.
    pub fn ends_with(&mut self, code: i32) {
        eventually("the end", || (self.text(), self.program.0.try_wait().unwrap()).1);
        assert_eq!(self.program.code(), code);
        eventually("the usual screen", || {
            self.text();
            (!self.screen.screen().alternate_screen() && !self.screen.screen().hide_cursor()).then_some(())
        });
        assert!(tcgetattr(&self.theirs).unwrap().local_modes.contains(LocalModes::ICANON | LocalModes::ECHO));
    }
}

#[test]
fn the_bar_shows_a_rate_and_leaves_the_rows_whole() {
    let dir = Dir::new();
    let mut terminal = Terminal::start(&dir, "nqueens --range 4..30 --count-only -j 1");
    terminal.shows("solutions/s").shows(" left").shows("13,73712").shows("n=1").shows(" 00:");
    terminal.program.signal(Signal::INT);
    terminal.ends_with(130);
    assert!(terminal.text().starts_with("n,solutions\n4,2\n5,10\n6,4\n7,40\n"), "{}", terminal.text());
    assert!(batch("nqueens 8 --count-only --progress always", "").err.contains("left"));
    assert!(!batch("nqueens 8 --count-only", "").err.contains('\r'));
}

#[test]
fn a_title_cannot_command_the_terminal() {
    let dir = Dir::new();
    let mut terminal = Terminal::start(dir.file("a.sok", format!("a\x1b[2Jb\n{CORRIDOR}R")), "sokoban a.sok");
    terminal.shows("file,line").shows("a\\u{1b}[2Jb").ends_with(0);
}

#[test]
fn a_terminal_is_not_read_by_default() {
    Terminal::start(&Dir::new(), "sudoku").shows("give a file").ends_with(2);
}
