//! The terminal: raw mode, signals, input and the event loop. It knows nothing of what keys mean.

mod capabilities;
#[cfg(unix)]
mod decoder;
// Built in tests too, so that it is compiled and tested on Unix.
#[cfg(any(not(unix), test))]
#[cfg_attr(unix, allow(dead_code))]
mod other_input;
mod pacing;
mod session;
#[cfg(unix)]
mod unix;

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use ratatui::layout::Size;

pub use capabilities::{Capabilities, ensure_usable};
#[cfg(not(unix))]
use other_input as platform;
#[cfg(unix)]
use unix as platform;

use crate::app::{App, Effect, Key, Pointer};
use crate::ui::Screen;
use pacing::Pacing;
use session::Session;

/// What the input and signal threads report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Input {
    Event(Event),
    /// The terminal has shown a frame; see [`Pacing`].
    Receipt,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Event {
    Key(Key),
    Mouse(Pointer),
    Resized,
    /// Something else has had the terminal.
    Continued,
}

/// Whether a frame waits to be drawn, and what made it necessary. The more urgent cause is later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Redraw {
    NotNeeded,
    ByClock,
    ByUser,
}

/// The least time between frames, so that a burst of keys is drawn a few times and not for each.
const FRAME_GAP: Duration = Duration::from_millis(12);
/// How soon after resuming a SIGCONT is taken to be the one that resumed us.
const OWN_SIGNAL: Duration = Duration::from_millis(250);
/// No real terminal is larger; a size reported in error must not exhaust the memory.
const MAX_SIZE: Size = Size::new(2000, 1000);

/// Runs `app` until it quits. The terminal is restored on every way out.
pub fn run(app: &mut App, mouse: bool) -> io::Result<()> {
    // Signals are caught from before there is anything to restore.
    let (sender, events) = std::sync::mpsc::channel();
    platform::watch_signals(sender.clone())?;
    let session = Session::enter(mouse)?;
    platform::read_input(sender)?;
    let mut event_loop = EventLoop {
        app,
        session,
        events,
        queue: VecDeque::new(),
        screen: Screen::default(),
        pacing: Pacing::default(),
        clock: Instant::now(),
        resumed: None,
    };
    event_loop.run()
}

struct EventLoop<'a> {
    app: &'a mut App,
    session: Session,
    events: Receiver<Vec<Input>>,
    queue: VecDeque<Event>,
    screen: Screen,
    pacing: Pacing,
    /// When the app was last told the time.
    clock: Instant,
    /// When it last came back from Ctrl-Z.
    resumed: Option<Instant>,
}

impl EventLoop<'_> {
    fn run(&mut self) -> io::Result<()> {
        if platform::HEARS_RECEIPTS {
            send(self.pacing.probe(Instant::now()))?;
        }
        self.repaint();
        let mut redraw = Redraw::ByUser;
        let mut last_frame: Option<Instant> = None;
        loop {
            let now = Instant::now();
            let gap =
                last_frame.map_or(Duration::ZERO, |last| FRAME_GAP.saturating_sub(now - last));
            let hold = (redraw != Redraw::NotNeeded)
                .then(|| self.pacing.hold(redraw == Redraw::ByUser, now).max(gap));
            let wait = match hold {
                Some(Duration::ZERO) => {
                    self.draw()?;
                    redraw = Redraw::NotNeeded;
                    last_frame = Some(Instant::now());
                    continue;
                }
                Some(hold) => Some(hold),
                None => {
                    self.app.until_next_tick().map(|wait| wait.saturating_sub(now - self.clock))
                }
            };
            self.receive(wait)?;
            let last_told = std::mem::replace(&mut self.clock, Instant::now());
            self.app.tick(self.clock - last_told);
            if self.app.take_changed() {
                redraw = redraw.max(Redraw::ByClock);
            }
            while let Some(event) = self.queue.pop_front() {
                if self.handle(event)? == Some(Effect::Quit) {
                    self.collect_receipts();
                    return Ok(());
                }
            }
            if self.app.take_changed() {
                redraw = Redraw::ByUser;
            }
        }
    }

    /// Waits for up to `wait`, or for ever, and then queues everything that has come.
    fn receive(&mut self, wait: Option<Duration>) -> io::Result<()> {
        let first = match wait {
            Some(wait) => self.events.recv_timeout(wait),
            None => self.events.recv().map_err(RecvTimeoutError::from),
        };
        if first == Err(RecvTimeoutError::Disconnected) {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        for input in first.into_iter().chain(self.events.try_iter()).flatten() {
            match input {
                Input::Receipt => self.pacing.receipt(),
                Input::Event(event) => self.queue.push_back(event),
            }
        }
        Ok(())
    }

    fn handle(&mut self, event: Event) -> io::Result<Option<Effect>> {
        let effect = match event {
            Event::Key(key) => self.app.press(key),
            Event::Mouse(pointer) => {
                self.app.point(pointer);
                None
            }
            Event::Resized => Some(Effect::Repaint),
            // Our own suspending has dealt with its SIGCONT already.
            Event::Continued
                if self.resumed.take().is_some_and(|when| when.elapsed() < OWN_SIGNAL) =>
            {
                None
            }
            Event::Continued => {
                self.session.resume()?;
                Some(Effect::Repaint)
            }
        };
        match effect {
            Some(Effect::Repaint) => self.repaint(),
            Some(Effect::Suspend) => self.suspend()?,
            _ => {}
        }
        Ok(effect)
    }

    fn draw(&mut self) -> io::Result<()> {
        let frame = self.screen.frame(self.app);
        if frame.is_empty() {
            Ok(())
        } else {
            let request = self.pacing.frame_sent(frame.len(), Instant::now());
            send(&(frame + request))
        }
    }

    fn repaint(&mut self) {
        let size = platform::size();
        self.app
            .resize(Size::new(size.width.min(MAX_SIZE.width), size.height.min(MAX_SIZE.height)));
        self.screen.forget();
    }

    fn suspend(&mut self) -> io::Result<()> {
        self.collect_receipts();
        session::restore();
        platform::stop_until_continued()?;
        self.session.resume()?;
        self.clock = Instant::now();
        self.resumed = Some(self.clock);
        self.repaint();
        Ok(())
    }

    /// A receipt that came after the terminal was handed back would be typed into the shell.
    fn collect_receipts(&mut self) {
        loop {
            let wait = self.pacing.wait(0, Instant::now());
            if wait.is_zero() || self.receive(Some(wait)).is_err() {
                return;
            }
        }
    }
}

fn send(text: &str) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()
}
