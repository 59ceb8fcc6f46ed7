//! The event loop: it waits for input or the next step, updates the app, and draws.

use std::io;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use ratatui::{Frame, Terminal};

use super::terminal::session::Session;
use super::terminal::{Console, Event, Link, TerminalOptions, Urgency, platform};
use crate::tui::app::{App, Effect, Key, Playback};
use crate::tui::encoder::MemoryBackend;
use crate::tui::ui::{SharedPicture, Sharing};

/// The least time between frames caused by keys, so that a burst of keys makes only a few frames.
const MIN_GAP_FOR_KEYS: Duration = Duration::from_millis(12);
/// A SIGCONT this soon after resuming is taken to be the one that resumed us.
const OWN_SIGNAL_TIME: Duration = Duration::from_millis(250);

/// When the server ends a pupil's visit, wait at most this long for replies to status requests.
const MAX_WAIT_WHEN_DISCONNECTED: Duration = Duration::from_secs(1);

/// What an event loop drives: an [`App`] by itself, or a wrapper that has keys and a status of its
/// own, as a teacher and a pupil do.
pub trait Program {
    fn app(&self) -> &App;

    fn app_mut(&mut self) -> &mut App;

    /// Acts on `key`, and returns anything that the terminal must do about it.
    fn press(&mut self, key: Key) -> Option<Effect>;

    /// Undoes the last key if that was an Esc.
    fn take_back_escape(&mut self);

    fn render(&self, frame: &mut Frame);

    /// Receives the handle with which other threads can wake the event loop.
    fn start(&mut self, _waker: Waker) {}

    /// Exchanges updates with other threads. Called after the hooks, and before a frame is drawn.
    fn exchange(&mut self) {}

    /// Whether the program only mirrors another screen, and so ignores time, the mouse and pasting.
    fn is_mirror(&self) -> bool {
        false
    }

    /// Returns the picture that this screen shares with other screens, if there is one.
    fn shared_picture(&self) -> Option<Arc<SharedPicture>> {
        None
    }
}

impl Program for App {
    fn app(&self) -> &App {
        self
    }

    fn app_mut(&mut self) -> &mut App {
        self
    }

    fn press(&mut self, key: Key) -> Option<Effect> {
        App::press(self, key)
    }

    fn take_back_escape(&mut self) {
        App::take_back_escape(self);
    }

    fn render(&self, frame: &mut Frame) {
        frame.render_widget(self, frame.area());
    }
}

/// Connects the app with a traced program, a lesson file that is watched, or a recording.
pub trait LoopHooks {
    /// Receives the handle with which other threads can wake the event loop.
    fn start(&mut self, _waker: Waker) {}

    /// Called just before `app` is advanced by the elapsed time.
    fn before_tick(&mut self, _app: &App, _elapsed: Duration) {}

    /// Called just before an event is handled.
    fn before_event(&mut self, _app: &mut App, _event: &Event) {}

    /// Exchanges updates between `app` and other threads. Called after all input, before a frame.
    fn exchange(&mut self, _app: &mut App) {}

    /// Called just after `app` has been drawn.
    fn after_frame(&mut self, _app: &App) {}
}

/// Wakes an event loop from another thread, so that it calls its hooks.
#[derive(Clone)]
pub struct Waker(pub Sender<Vec<Event>>);

impl Waker {
    /// Does nothing if the loop has ended.
    pub fn wake(&self) {
        let _ = self.0.send(vec![Event::Wake]);
    }
}

/// Runs `program` on this process's terminal until it quits, and always restores the terminal.
pub fn run(
    program: &mut dyn Program,
    options: TerminalOptions,
    mut hooks: Hooks,
) -> io::Result<()> {
    let link = Arc::new(Link::new(platform::READS_ANSWERS && options.pace.is_wanted()));
    let (sender, events) = mpsc::channel();
    // Catch signals before changing the terminal, so that no signal can leave it unrestored.
    platform::watch_signals(sender.clone(), Arc::clone(&link))?;
    let session = Session::enter(options)?;
    #[cfg(not(unix))]
    {
        program.app_mut().settings.ascii |= platform::draws_lines_double();
    }
    hooks.iter_mut().for_each(|hook| hook.start(Waker(sender.clone())));
    program.start(Waker(sender.clone()));
    platform::read_input(sender, Arc::clone(&link))?;
    EventLoop::new(program, &session, &link, events, &mut hooks)?.run()
}

/// A list of hooks, which are called in order.
pub type Hooks<'a> = Vec<Box<dyn LoopHooks + 'a>>;

/// Drives one [`Program`] on one [`Console`].
pub struct EventLoop<'a, 'h> {
    program: &'a mut dyn Program,
    console: &'a dyn Console,
    link: &'a Link,
    events: Receiver<Vec<Event>>,
    hooks: &'a mut Hooks<'h>,
    terminal: Terminal<MemoryBackend>,
    sharing: Sharing,
    /// The urgency of the pending redraw, if there is one.
    redraw: Option<Urgency>,
    last_frame: Option<Instant>,
    /// The time of the last tick. The clock starts once the first frame has reached the terminal.
    last_tick: Option<Instant>,
    /// When the program last came back from Ctrl-Z.
    resumed: Option<Instant>,
}

impl<'a, 'h> EventLoop<'a, 'h> {
    pub fn new(
        program: &'a mut dyn Program,
        console: &'a dyn Console,
        link: &'a Link,
        events: Receiver<Vec<Event>>,
        hooks: &'a mut Hooks<'h>,
    ) -> io::Result<Self> {
        program.app_mut().resize(console.size());
        Ok(Self {
            terminal: MemoryBackend::screen(program.app().size())?,
            sharing: Sharing::default(),
            program,
            console,
            hooks,
            link,
            events,
            redraw: Some(Urgency::User),
            last_frame: None,
            last_tick: None,
            resumed: None,
        })
    }

    /// Runs until the user quits or is disconnected.
    pub fn run(mut self) -> io::Result<()> {
        let may_ask = self.link.is_paced() || self.console.may_draw_lines_double();
        if may_ask && !self.program.app().settings.ascii {
            self.link.ask_line_width();
        }
        self.exchange();
        self.program.app_mut().take_changed();
        loop {
            if self.redraw.is_some_and(|urgency| self.until_frame(urgency).is_zero()) {
                self.draw()?;
            }
            let events = self.receive()?;
            let can_move = self.link.has_room_for_motion() && !self.program.is_mirror();
            self.program.app_mut().allow_motion(can_move);
            self.tick();
            self.note_change(Urgency::Clock);
            let mut events = events.into_iter();
            while let Some(event) = events.next() {
                let patience = if event == Event::Disconnected {
                    MAX_WAIT_WHEN_DISCONNECTED
                } else {
                    Duration::MAX
                };
                if self.handle(event)?.is_break() {
                    self.wait_for_last_answers(events.collect(), patience);
                    return Ok(());
                }
            }
            self.exchange();
            self.note_change(Urgency::User);
        }
    }

    fn exchange(&mut self) {
        self.hooks.iter_mut().for_each(|hook| hook.exchange(self.program.app_mut()));
        self.program.exchange();
    }

    /// Returns how long the next frame must wait, given the frame rate limit and the link's pacing.
    fn until_frame(&self, urgency: Urgency) -> Duration {
        let min_gap = match urgency {
            Urgency::Clock => Playback::FRAME,
            Urgency::User => MIN_GAP_FOR_KEYS,
        };
        let rest_of_gap = self.last_frame.map(|last| min_gap.saturating_sub(last.elapsed()));
        rest_of_gap.unwrap_or_default().max(self.link.hold(urgency))
    }

    fn draw(&mut self) -> io::Result<()> {
        self.redraw = None;
        self.last_frame = Some(Instant::now());
        let bytes = if let Some(picture) = self.program.shared_picture() {
            self.sharing.show(&picture, &mut self.terminal)?
        } else {
            self.sharing.end(&mut self.terminal)?;
            self.terminal.draw(|frame| self.program.render(frame))?;
            self.terminal.backend_mut().take_output()
        };
        self.console.send_frame(self.link, bytes)?;
        self.hooks.iter_mut().for_each(|hook| hook.after_frame(self.program.app()));
        Ok(())
    }

    /// Sleeps until input arrives, or a frame or a step is due. Returns all pending events.
    fn receive(&mut self) -> io::Result<Vec<Event>> {
        let wait = match (self.redraw, self.last_tick) {
            (Some(urgency), _) => Some(self.until_frame(urgency)),
            (None, _) if self.program.is_mirror() => None,
            (None, None) => Some(self.link.opening_wait()),
            (None, Some(last)) => {
                self.program.app().until_next_tick().map(|wait| wait.saturating_sub(last.elapsed()))
            }
        };
        let first = match wait {
            Some(wait) => self.events.recv_timeout(wait),
            None => self.events.recv().map_err(RecvTimeoutError::from),
        };
        if first == Err(RecvTimeoutError::Disconnected) {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        Ok(first.into_iter().chain(self.events.try_iter()).flatten().collect())
    }

    fn tick(&mut self) {
        let now = Instant::now();
        match self.last_tick {
            Some(_) if self.program.is_mirror() => {}
            Some(last) => {
                let app = self.program.app();
                self.hooks.iter_mut().for_each(|hook| hook.before_tick(app, now - last));
                self.program.app_mut().tick(now - last);
            }
            None if self.link.opening_wait().is_zero() => {}
            None => return,
        }
        self.last_tick = Some(now);
    }

    fn note_change(&mut self, urgency: Urgency) {
        if self.program.app_mut().take_changed() {
            self.redraw = self.redraw.max(Some(urgency));
        }
    }

    /// Acts on `event`, and breaks if the program is to quit.
    fn handle(&mut self, event: Event) -> io::Result<ControlFlow<()>> {
        self.hooks.iter_mut().for_each(|hook| hook.before_event(self.program.app_mut(), &event));
        match event {
            Event::Key(key) => match self.program.press(key) {
                Some(Effect::Quit) => return Ok(ControlFlow::Break(())),
                Some(Effect::Suspend) => self.suspend()?,
                Some(Effect::Repaint) => self.repaint()?,
                None => {}
            },
            Event::TakeBackEscape => self.program.take_back_escape(),
            Event::Paste(_) | Event::Mouse(_) if self.program.is_mirror() => {}
            Event::Paste(text) => self.program.app_mut().paste(&text),
            Event::Mouse(pointer) => self.program.app_mut().point(pointer),
            Event::Disconnected => return Ok(ControlFlow::Break(())),
            Event::LineWidth { is_double: true } => {
                self.program.app_mut().settings.ascii = true;
                self.repaint()?;
            }
            Event::Answer | Event::LineWidth { .. } | Event::Wake => {}
            Event::Resized => self.repaint()?,
            Event::Continued => {
                let is_own =
                    self.resumed.take().is_some_and(|when| when.elapsed() < OWN_SIGNAL_TIME);
                if !is_own {
                    self.console.resume()?;
                    self.repaint()?;
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Waits for the terminal's replies to status requests, which would otherwise be typed into the
    /// shell. Some terminals never reply, so pressing a quit key again ends the wait.
    fn wait_for_last_answers(&self, mut events: Vec<Event>, patience: Duration) {
        let start = Instant::now();
        let quits =
            |event: &Event| matches!(*event, Event::Key(key) if self.program.app().quits_on(key));
        while !events.iter().any(quits) {
            let wait = self.link.settling_wait().min(patience.saturating_sub(start.elapsed()));
            if wait.is_zero() {
                break;
            }
            events = self.events.recv_timeout(wait).unwrap_or_default();
        }
        self.link.abandon();
    }

    /// Starts again from a cleared screen, at the size that the console has now.
    fn repaint(&mut self) -> io::Result<()> {
        self.program.app_mut().resize(self.console.size());
        self.terminal = MemoryBackend::screen(self.program.app().size())?;
        self.sharing = Sharing::default();
        Ok(())
    }

    fn suspend(&mut self) -> io::Result<()> {
        self.console.suspend(self.link)?;
        self.resumed = Some(Instant::now());
        // Do not advance the replay by the time for which the program was suspended.
        self.last_tick = self.resumed;
        self.repaint()
    }
}
