//! The progress bar.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{FormattedDuration, ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::interrupt;
use super::wording::rate;
use crate::sync::lock;

const TICK: Duration = Duration::from_millis(100);
const STEPS: u64 = 10_000;

/// What the workers have done. The bar's own thread reads it, so counting costs them one addition for each chunk.
#[derive(Default)]
pub struct Meter {
    /// Work in any measure, and its total, which is 0 while it is not known.
    pub done: Arc<AtomicU64>,
    pub total: AtomicU64,
    /// The things whose rate is shown.
    pub items: AtomicU64,
    /// What is being worked on, if that is worth saying.
    pub stage: Mutex<String>,
}

impl Meter {
    /// For work that is measured from 0 to 1.
    pub fn set_part_done(&self, part: f64) {
        const SCALE: u64 = 1 << 48;
        self.total.store(SCALE, Relaxed);
        self.done.store((part * SCALE as f64) as u64, Relaxed);
    }
}

#[derive(Clone, Default)]
pub struct Progress {
    /// The lock keeps the bar from being drawn again once it has ended.
    bar: Option<Arc<Mutex<ProgressBar>>>,
}

impl Progress {
    pub fn shown() -> Progress {
        let target = ProgressDrawTarget::term_like_with_hz(Box::new(console::Term::buffered_stderr()), 20);
        let bar = ProgressBar::with_draw_target(Some(STEPS), target).with_style(style("{msg}"));
        Progress { bar: Some(Arc::new(Mutex::new(bar))) }
    }

    pub fn is_shown(&self) -> bool {
        self.bar.is_some()
    }

    /// Draws the meter until [`Progress::finish`]. Work that it already shows was done earlier, and is not timed.
    pub fn follow(&self, meter: Arc<Meter>, items: &'static str) {
        let Some(shared) = self.bar.clone() else { return };
        let bar = lock(&shared).clone();
        let start = Instant::now();
        let done_before = meter.done.load(Relaxed);
        let draw = move || {
            let bar = lock(&shared);
            if !bar.is_finished() {
                redraw(&bar, &meter, items, start.elapsed(), done_before);
            }
            !bar.is_finished()
        };
        draw();
        interrupt::before_exit(move || {
            _ = std::thread::Builder::new().spawn(move || bar.finish_and_clear()).map(wait_briefly)
        });
        // Without the thread the bar stands still, which is no reason to stop the work.
        let _ = std::thread::Builder::new().spawn(move || {
            std::thread::sleep(TICK);
            while draw() {
                std::thread::sleep(TICK);
            }
        });
    }

    pub fn suspend<T>(&self, write: impl FnOnce() -> T) -> T {
        match self.bar.as_ref().map(|bar| lock(bar).clone()) {
            Some(bar) if !bar.is_finished() => bar.suspend(write),
            _ => write(),
        }
    }

    pub fn finish(&self) {
        if let Some(bar) = &self.bar {
            lock(bar).finish_and_clear();
        }
    }
}

/// The bar may be held by a writer that the signal has stopped, and must not keep the process alive.
fn wait_briefly(clearing: std::thread::JoinHandle<()>) {
    let start = Instant::now();
    while !clearing.is_finished() && start.elapsed() < TICK {
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are valid").progress_chars("=> ")
}

fn redraw(bar: &ProgressBar, meter: &Meter, items: &str, elapsed: Duration, done_before: u64) {
    let done = meter.done.load(Relaxed);
    let total = meter.total.load(Relaxed);
    let rate = format!("{} {items}s/s", rate(meter.items.load(Relaxed), elapsed));
    if total == 0 {
        bar.set_style(style("{spinner} {elapsed_precise}  {msg}"));
        return bar.set_message(rate);
    }
    // The mean over the whole run: units of work are uneven, so a recent rate would swing.
    let left = elapsed.as_secs_f64() * total.saturating_sub(done) as f64 / done.saturating_sub(done_before) as f64;
    let left =
        Duration::try_from_secs_f64(left).map_or("--:--:--".to_owned(), |left| FormattedDuration(left).to_string());
    let share = (done as f64 / total as f64).min(1.0);
    let stage = lock(&meter.stage).clone();
    bar.set_prefix(format!("{stage} {}", FormattedDuration(elapsed)).trim_start().to_owned());
    bar.set_style(style("{prefix} [{wide_bar}] {msg}"));
    bar.update(|state| state.set_pos((share * STEPS as f64) as u64));
    bar.set_message(format!("{:5.1}%  {rate}  {left} left", share * 100.0));
}
