//! The game's loop: taking the terminal, reading keys, and giving the terminal back.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue, style::Print};

use super::screen;
use super::state::{Command, Game};
use crate::puzzles::sokoban::moves::Direction;
use crate::sinks::interrupt;
use crate::sinks::palette::Palette;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Plays until the player quits. The terminal is restored then, and also after a signal or a panic.
pub fn play(game: &mut Game, palette: Palette) -> io::Result<()> {
    interrupt::before_exit(give_back);
    let taken = interrupt::shield(|| {
        IS_TAKEN.store(true, SeqCst);
        terminal::enable_raw_mode()?;
        execute!(io::stdout(), EnterAlternateScreen, cursor::Hide)
    });
    let played = taken.and_then(|()| take_turns(game, palette));
    interrupt::shield(give_back);
    played
}

fn give_back() {
    if IS_TAKEN.swap(false, SeqCst) {
        // Each step is worth trying even if the other fails.
        let _ = terminal::disable_raw_mode();
        let _ = execute!(io::stdout(), cursor::Show, LeaveAlternateScreen);
    }
}

fn take_turns(game: &mut Game, palette: Palette) -> io::Result<()> {
    loop {
        draw(game, palette)?;
        if let Some(pace) = game.pace()
            && !event::poll(pace)?
        {
            game.apply(Command::Tick);
            continue;
        }
        let Event::Key(KeyEvent { code, modifiers, kind: KeyEventKind::Press | KeyEventKind::Repeat, .. }) =
            event::read()?
        else {
            continue;
        };
        let code = if let KeyCode::Char(letter) = code { KeyCode::Char(letter.to_ascii_lowercase()) } else { code };
        let is_control = modifiers.contains(KeyModifiers::CONTROL);
        game.apply(match code {
            // Raw mode keeps Ctrl-C from being a signal, so it is made one here.
            KeyCode::Char('c') if is_control => {
                // The shell may draw its prompt as soon as it has the signal.
                interrupt::shield(give_back);
                interrupt::raise_typed()?;
                loop {
                    std::thread::park();
                }
            }
            KeyCode::Char('d') if is_control => return Ok(()),
            KeyCode::Char('q') | KeyCode::Esc => return Ok(()),
            KeyCode::Left | KeyCode::Char('a') => Command::Move(Direction::Left),
            KeyCode::Up | KeyCode::Char('w') => Command::Move(Direction::Up),
            KeyCode::Right | KeyCode::Char('d') => Command::Move(Direction::Right),
            KeyCode::Down | KeyCode::Char('s') => Command::Move(Direction::Down),
            KeyCode::Char('u' | 'z') | KeyCode::Backspace => Command::Undo,
            KeyCode::Char('h' | '?') => Command::Hint,
            KeyCode::Char('r') => Command::Restart,
            KeyCode::Char('n') | KeyCode::PageDown => Command::NextLevel,
            KeyCode::Enter if game.is_won() => Command::NextLevel,
            KeyCode::Char('p') | KeyCode::PageUp => Command::PreviousLevel,
            KeyCode::Tab => Command::NextScript,
            KeyCode::Char(' ') => Command::Pause,
            KeyCode::Char('+' | '=') => Command::Faster,
            KeyCode::Char('-') => Command::Slower,
            _ => continue,
        });
    }
}

fn draw(game: &Game, palette: Palette) -> io::Result<()> {
    let (columns, rows) = terminal::size().ok().filter(|&(columns, rows)| columns > 1 && rows > 0).unwrap_or((80, 24));
    let mut frame = Vec::new();
    // The last column stays free: clearing from there would wipe it.
    for (row, line) in (0..).zip(screen::render(game, usize::from(columns) - 1, rows.into(), palette)) {
        queue!(frame, cursor::MoveTo(0, row), Print(line), Clear(ClearType::UntilNewLine))?;
    }
    queue!(frame, Clear(ClearType::FromCursorDown))?;
    interrupt::shield(|| io::stdout().write_all(&frame).and_then(|()| io::stdout().flush()))
}
