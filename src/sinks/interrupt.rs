//! Ending early: on a signal or a panic, tidy up and exit without waiting for the work in hand.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, TryLockError};
use std::time::{Duration, Instant};
use std::{io, panic, process, thread};

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::iterator::Signals;

use crate::sync::lock;

type Action = Box<dyn FnOnce() + Send>;

static ACTIONS: Mutex<Vec<Action>> = Mutex::new(Vec::new());
static WRITING: Mutex<()> = Mutex::new(());
/// Set in the signal handler itself. Ctrl-C also ends whatever feeds a pipe, and that end must not pass for a whole run.
static IS_ENDING: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// How long a write may hold up the exit. One that takes longer is stuck on a full pipe.
const PATIENCE: Duration = Duration::from_millis(300);

/// Starts handling SIGINT, SIGTERM and `others`, and panics on any thread.
pub fn install(others: &[i32]) -> io::Result<()> {
    // A caught SIGXFSZ turns a file size limit into an ordinary failed write.
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGXFSZ].iter().chain(others))?;
    for &signal in [SIGINT, SIGTERM].iter().chain(others) {
        signal_hook::flag::register(signal, IS_ENDING.clone())?;
    }
    thread::Builder::new().spawn(move || {
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            let _writing = wait_for(&WRITING);
            tidy_up();
            process::exit(128 + signal);
        }
    })?;
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        tidy_up();
        report(info);
        process::exit(2);
    }));
    Ok(())
}

/// Adds something to do before an early exit. It must be harmless after the work has ended.
pub fn before_exit(action: impl FnOnce() + Send + 'static) {
    lock(&ACTIONS).push(Box::new(action));
}

/// Runs a step that a signal should not cut in two. Once a signal has come, it never returns.
pub fn shield<T>(step: impl FnOnce() -> T) -> T {
    while IS_ENDING.load(SeqCst) {
        thread::park();
    }
    let _writing = lock(&WRITING);
    step()
}

fn wait_for<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match mutex.try_lock() {
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => thread::sleep(Duration::from_millis(1)),
            outcome => return outcome.ok(),
        }
    }
}

fn tidy_up() {
    let actions = std::mem::take(&mut *lock(&ACTIONS));
    actions.into_iter().rev().for_each(|action| action());
}
