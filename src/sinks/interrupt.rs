//! Ending early: on a signal or a panic, tidy up and exit without waiting for the work in hand.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, TryLockError};
use std::time::{Duration, Instant};
use std::{io, panic, process, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;
use signal_hook::low_level::emulate_default_handler;
use signal_hook::low_level::siginfo::{Cause, Origin};

use crate::sync::lock;

type Action = Box<dyn FnOnce() + Send>;

static ACTIONS: Mutex<Vec<Action>> = Mutex::new(Vec::new());
static WRITING: Mutex<()> = Mutex::new(());
/// Set in the signal handler itself. Ctrl-C also ends whatever feeds a pipe, and that end must not pass for a whole run.
static IS_ENDING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// Ctrl-C was read as a key, and this process has sent the signal for it.
static IS_TYPED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// This thread is in a shielded step, or is tidying up.
    static IS_SHIELDED: Cell<bool> = const { Cell::new(false) };
}

/// How long a write may hold up the exit. One that takes longer is stuck on a full pipe.
const PATIENCE: Duration = Duration::from_millis(300);

/// Starts handling SIGINT, SIGTERM, SIGHUP and `others`, and panics on any thread.
pub fn install(others: &[i32]) -> io::Result<()> {
    let hang_up = heeds_hang_up().then_some(SIGHUP);
    let endings: Vec<i32> = [SIGINT, SIGTERM].into_iter().chain(hang_up).chain(others.iter().copied()).collect();
    // A caught SIGXFSZ turns a file size limit into an ordinary failed write.
    let mut signals = SignalsInfo::<WithOrigin>::new(endings.iter().chain(&[SIGXFSZ]))?;
    for &signal in &endings {
        signal_hook::flag::register(signal, IS_ENDING.clone())?;
    }
    thread::Builder::new().spawn(move || {
        if let Some(Origin { signal, cause, .. }) = signals.forever().find(|origin| origin.signal != SIGXFSZ) {
            let _writing = wait_for(&WRITING);
            tidy_up();
            // After Ctrl-C, a shell leaves its loop only if the program died of the signal, which process 1 cannot.
            if signal == SIGINT && (!matches!(cause, Cause::Sent(_)) || IS_TYPED.load(SeqCst)) && process::id() != 1 {
                let _ = emulate_default_handler(signal);
            }
            process::exit(128 + signal);
        }
    })?;
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if crate::source::table::is_panic_caught() {
            return;
        }
        tidy_up();
        report(info);
        process::exit(2);
    }));
    Ok(())
}

/// Whether SIGHUP is known not to be ignored, as it is under `nohup`. Only Linux tells that to safe code.
fn heeds_hang_up() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|signals| signals >> (SIGHUP - 1) & 1 == 0)
}

/// Does for a terminal in raw mode what it otherwise does at Ctrl-C: it signals the jobs in its foreground.
pub fn raise_typed() -> io::Result<()> {
    use rustix::process::{Signal, getpgrp, kill_current_process_group};
    if rustix::termios::tcgetpgrp(io::stdin()) != Ok(getpgrp()) {
        return signal_hook::low_level::raise(SIGINT);
    }
    IS_TYPED.store(true, SeqCst);
    Ok(kill_current_process_group(Signal::INT)?)
}

/// Adds something to do before an early exit. It must be harmless after the work has ended.
pub fn before_exit(action: impl FnOnce() + Send + 'static) {
    lock(&ACTIONS).push(Box::new(action));
}

/// Runs a step that a signal should not cut in two. Once a signal has come, it never returns.
pub fn shield<T>(step: impl FnOnce() -> T) -> T {
    if IS_SHIELDED.get() {
        return step();
    }
    while IS_ENDING.load(SeqCst) {
        thread::park();
    }
    let _writing = lock(&WRITING);
    IS_SHIELDED.set(true);
    let result = step();
    IS_SHIELDED.set(false);
    result
}

/// Locks a mutex, unless that takes too long for a program that is ending.
pub fn wait_for<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match mutex.try_lock() {
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => thread::sleep(Duration::from_millis(1)),
            outcome => return outcome.ok(),
        }
    }
}

fn tidy_up() {
    IS_SHIELDED.set(true);
    let actions = std::mem::take(&mut *lock(&ACTIONS));
    actions.into_iter().rev().for_each(|action| action());
}
