//! The state of the program, and how keys and time change it. No drawing, waiting or I/O is here.
//!
//! The mode's keymap turns a key from the terminal into an action, the mode's `update` applies the
//! action to the state, and `ui` draws the result.

pub mod action;
pub mod asking;
mod explorer;
mod framing;
mod help;
mod key;
pub mod keymap;
mod lesson;
mod mode;
mod playback;
mod puzzle;
mod quiz;
mod random;
mod review;
mod settings;
#[cfg(test)]
pub mod tests;

use std::sync::Arc;
use std::time::Duration;

use action::{Action, CommonAction, HelpAction, ModeAction, PromptAction};
pub use action::{Activity, Direction, Effect, Pointer};
pub use explorer::{Dialog, Explorer, Prompt, TraceNews, TracedProgram, slip_entries};
pub use framing::Framing;
pub use help::{HelpBook, HelpLine, Sample};
pub use key::Key;
pub use keymap::{Hint, Situation};
use keymap::{KeyRow, Keymap};
pub use lesson::{Lesson, LessonLayout, RowKind, TextRow, TitlePlace};
use mode::SuspendedModes;
pub use mode::{Menu, Mode};
pub use playback::Playback;
pub use puzzle::Puzzle;
pub use quiz::{Answer, Quiz, Round};
pub use random::MAX_SPOKEN_SEED;
use random::Random;
use ratatui::layout::Size;
pub use review::Review;
pub use settings::{Colours, InputDevice, MotionChoice, Settings};

use super::layout::{Bands, Painter};
use crate::lesson::{Course, LessonSource};
use crate::replay::SidePane;
use crate::scene::Colouring;
use crate::text::{Phrase, Term, UnsuitableBoard};

/// The error for a key that has no binding on the current screen.
#[derive(Clone, Copy, Debug)]
pub struct UnboundKey;

/// The whole state of the full-screen program.
#[derive(Clone, Debug)]
pub struct App {
    /// The state that other screens can mirror. The other fields belong to this viewer alone.
    pub shared: SharedState,
    pub settings: Settings,
    /// The current page of the help, counted from 0, or `None` if the help is closed.
    pub help_page: Option<usize>,
    /// Keys that are handled outside the app, which the help lists first.
    pub outer_keys: Vec<KeyRow>,
    /// A message for this viewer alone, which stays until their next key.
    own_notice: Option<Phrase>,
    size: Size,
    /// Whether the screen must be drawn again.
    has_changed: bool,
    /// A counter that grows whenever the shared state or the settings may have changed.
    revision: u64,
    /// Whether the caller that draws the screen can show animation at the moment.
    can_move: bool,
    /// The state before the last key, if that key was Esc. It is kept for undoing the Esc, which
    /// may turn out to be the first byte of another key's escape sequence.
    before_escape: Option<Box<BeforeEscape>>,
}

/// The part of the state that does not depend on who is looking.
#[derive(Clone, Debug)]
pub struct SharedState {
    pub mode: Mode,
    /// A message about the last action.
    pub notice: Option<Phrase>,
    /// The last key that did something, unless it was only text.
    pub last_key: Option<Key>,
    /// A caption for the audience, set by a script.
    pub caption: Option<String>,
    pub lesson_source: LessonSource,
    random: Random,
    waiting: SuspendedModes,
}

/// A snapshot of everything that Esc can change.
#[derive(Clone, Debug)]
struct BeforeEscape {
    shared: SharedState,
    help_page: Option<usize>,
}

impl App {
    /// Creates the app in `mode`. It has no size until it is [resized](Self::resize).
    pub fn new(settings: Settings, mode: Mode, lesson_source: LessonSource) -> Self {
        let shared = SharedState {
            mode,
            notice: None,
            last_key: None,
            caption: None,
            lesson_source,
            random: Random::new(settings.seed),
            waiting: SuspendedModes::default(),
        };
        Self {
            shared,
            settings,
            help_page: None,
            outer_keys: Vec::new(),
            own_notice: None,
            size: Size::ZERO,
            has_changed: true,
            revision: 0,
            can_move: false,
            before_escape: None,
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// Divides the screen into bands for this mode. Returns `None` if the screen is too small.
    pub fn bands(&self) -> Option<Bands> {
        let bands = Bands::new(self.size)?;
        Some(if self.explorer().is_some() { bands.with_tall_body() } else { bands })
    }

    /// Returns the settings to draw with. A lesson's scene may override some of the viewer's.
    pub fn shown_settings(&self) -> Settings {
        match &self.shared.mode {
            Mode::Lesson(lesson) => lesson.settings(self.settings),
            _ => self.settings,
        }
    }

    /// Switches to a newly saved lesson file, or keeps the old lesson and stores the error.
    pub fn reload_lesson(&mut self, saved: Result<Arc<Course>, String>) {
        let course = saved.clone().unwrap_or_else(|_| self.shared.lesson_source.course());
        self.shared.lesson_source = LessonSource::File { course, problem: saved.err() };
        self.settle();
    }

    /// The explorer, while it is on screen.
    pub fn explorer(&self) -> Option<&Explorer> {
        if let Mode::Explorer(explorer) = &self.shared.mode { Some(explorer) } else { None }
    }

    /// Passes `news` about the user's traced program to the explorer.
    pub fn receive(&mut self, news: TraceNews) {
        let Mode::Explorer(explorer) = &mut self.shared.mode else { return };
        // After a failed build, drop the old notice, which would hide the compiler's error.
        let old = self.shared.notice.take().filter(|_| !matches!(news, TraceNews::Broken(_)));
        self.shared.notice = explorer.receive(news).or(old);
        self.settle();
    }

    /// Returns why the lesson file or traced program could not be reloaded after its last save.
    pub fn file_problem(&self) -> Option<Phrase> {
        let problem = match self.explorer().and_then(Explorer::program_problem) {
            Some(problem) => self.settings.language.say(problem),
            None => self.shared.lesson_source.problem()?.to_owned(),
        };
        Some(Phrase::NotReloaded { problem })
    }

    /// The keys that work now.
    pub fn keymap(&self) -> Keymap<ModeAction> {
        match self.help_page {
            Some(_) => keymap::help(self.settings.device).map(ModeAction::Help),
            None => self.mode_keymap(),
        }
    }

    /// Whether `key` would quit now.
    pub fn quits_on(&self, key: Key) -> bool {
        let quit = Action::Common(CommonAction::Request(Effect::Quit));
        self.keymap().lookup(key) == Some(quit)
    }

    /// Returns the mode's keys, even while the help is open over the mode.
    fn mode_keymap(&self) -> Keymap<ModeAction> {
        self.shared.mode.keymap(self.settings.device, &self.shared.waiting)
    }

    /// Returns the footer's key hints for what is on screen.
    pub fn hints(&self) -> Vec<Hint> {
        let situations = self.explorer().map(Explorer::situations).unwrap_or_default();
        let mut hints = self.keymap().hints(&situations);
        let mode = &self.shared.mode;
        let choices = mode.open_question().map_or(0, |question| question.state.choice_count());
        hints.retain_mut(|hint| match (hint.word, mode) {
            (Term::HintAnswer, Mode::Lesson(_)) => {
                hint.keys.truncate(choices);
                choices > 0
            }
            (Term::HintDefect | Term::HintOpen | Term::HintSize, Mode::Lesson(lesson)) => {
                lesson.shows_picture()
            }
            _ => true,
        });
        hints
    }

    /// The explorer's prompt, while it is open.
    pub fn prompt(&self) -> Option<&Prompt> {
        match &self.shared.mode {
            Mode::Explorer(Explorer { dialog: Some(Dialog::Prompt(prompt)), .. }) => Some(prompt),
            _ => None,
        }
    }

    /// Returns the help for the current mode, laid out for this screen.
    pub fn help(&self) -> HelpBook {
        let rows = [self.outer_keys.clone(), self.mode_keymap().rows].concat();
        HelpBook::new(&rows, self.settings.language, self.size)
    }

    /// Returns the time until the next [`Self::tick`] is due, or `None` if nothing is moving.
    pub fn until_next_tick(&self) -> Option<Duration> {
        self.shared.mode.until_next_tick().filter(|_| self.has_clock())
    }

    /// Whether a replay is playing, so that time by itself changes the step.
    pub fn is_playing(&self) -> bool {
        self.has_clock() && self.shared.mode.is_playing()
    }

    /// Whether time is running. It stops while the help is open.
    fn has_clock(&self) -> bool {
        self.help_page.is_none()
    }

    /// Returns whether the screen needs redrawing, and clears that flag.
    pub fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    /// Requests a redraw, for a change that was made outside the app.
    pub fn redraw(&mut self) {
        self.has_changed = true;
    }

    /// A number that grows whenever the shared state or the settings may have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Advances playback and animation by `elapsed`.
    pub fn tick(&mut self, elapsed: Duration) {
        if self.has_clock() && self.shared.mode.tick(elapsed) {
            self.settle();
        }
    }

    /// Turns animation on or off; it starts off. It needs a clock, and bandwidth for its frames.
    pub fn allow_motion(&mut self, can_move: bool) {
        self.can_move = can_move;
    }

    pub fn resize(&mut self, size: Size) {
        self.size = size;
        self.settle();
    }

    /// Switches from the explorer to `activity`. Fails if the board does not suit the activity.
    pub fn open(&mut self, activity: Activity) -> Result<(), UnsuitableBoard> {
        let SharedState { mode, waiting, lesson_source, .. } = &mut self.shared;
        waiting.open(mode, activity, &self.settings, lesson_source)
    }

    /// The explorer's key that opens `activity`.
    pub fn key_to_open(&self, activity: Activity) -> Option<Key> {
        keymap::explorer(self.settings.device)
            .first_key(Action::Common(CommonAction::Open(activity)))
    }

    /// Goes from an activity back to the explorer.
    pub fn leave(&mut self) {
        self.shared.waiting.leave(&mut self.shared.mode);
    }

    /// Shows `notice` in this viewer's footer, until their next key.
    pub fn show_notice(&mut self, notice: Phrase) {
        self.set_own_notice(Some(notice));
    }

    /// Replaces the notice that is for this viewer alone.
    pub fn set_own_notice(&mut self, notice: Option<Phrase>) {
        self.own_notice = notice;
        self.has_changed = true;
    }

    /// The notice that is for this viewer alone, if there is one.
    pub fn own_notice(&self) -> Option<&Phrase> {
        self.own_notice.as_ref()
    }

    /// Changes the explorer without a key press, as a recording does, and updates the cameras.
    pub fn direct(&mut self, change: impl FnOnce(&mut Explorer)) {
        if let Mode::Explorer(explorer) = &mut self.shared.mode {
            change(explorer);
            self.settle();
        }
    }

    /// Handles a mouse event. Only the explorer responds to the mouse.
    pub fn point(&mut self, pointer: Pointer) {
        let painter = self.settings.painter();
        if let Some(bands) = self.bands().filter(|_| self.has_clock()) {
            self.shared.notice = None;
            self.direct(|explorer| explorer.point(pointer, &bands, painter));
        }
    }

    /// Adds pasted text to the prompt, or ignores the text if the prompt is closed.
    pub fn paste(&mut self, text: &str) {
        if let Mode::Explorer(Explorer { dialog: Some(Dialog::Prompt(prompt)), .. }) =
            &mut self.shared.mode
        {
            prompt.paste(text);
            self.settle();
        }
    }

    /// Acts on `key`, and returns anything that the terminal must do about it.
    pub fn press(&mut self, key: Key) -> Option<Effect> {
        self.try_press(key).unwrap_or_else(|UnboundKey| {
            if matches!(key, Key::Char(typed) if typed.is_uppercase() || !typed.is_ascii()) {
                self.show_notice(Phrase::KeyDoesNothing);
            }
            None
        })
    }

    /// Like `press`, but returns an error if `key` has no binding on this screen.
    pub fn try_press(&mut self, key: Key) -> Result<Option<Effect>, UnboundKey> {
        self.before_escape = (key == Key::Esc).then(|| {
            Box::new(BeforeEscape { shared: self.shared.clone(), help_page: self.help_page })
        });
        if let Mode::Explorer(explorer) = &mut self.shared.mode {
            self.has_changed |= explorer.clear_passing_marks();
        }
        self.has_changed |= self.own_notice.take().is_some();
        let action = self.keymap().lookup(key).ok_or(UnboundKey)?;
        let is_text = matches!(action, Action::Own(ModeAction::Prompt(PromptAction::Type(_))));
        self.shared.last_key = (!is_text).then_some(key);
        self.shared.notice = None;
        match action {
            Action::Common(action) => return Ok(self.perform(action)),
            Action::Own(ModeAction::Help(action)) => self.turn_help_page(action),
            Action::Own(action) => {
                let body = self.bands().map(|bands| bands.body);
                let SharedState { mode, notice, random, .. } = &mut self.shared;
                *notice = mode.update(action, body, random, self.settings.base);
            }
        }
        self.settle();
        Ok(None)
    }

    /// Undoes the last key if that was an Esc. A slow link can split an arrow key after its Esc.
    pub fn take_back_escape(&mut self) {
        if let Some(before) = self.before_escape.take() {
            BeforeEscape { shared: self.shared, help_page: self.help_page } = *before;
            self.settle();
        }
    }

    fn turn_help_page(&mut self, action: HelpAction) {
        self.help_page = self.help_page.map(|page| match action {
            HelpAction::NextPage => page + 1,
            HelpAction::PreviousPage => page.saturating_sub(1),
        });
    }

    /// Performs `action`, and returns anything that the terminal must do about it.
    pub fn perform(&mut self, action: CommonAction) -> Option<Effect> {
        // These actions start from the colouring and listing on screen, which a lesson's scene may
        // have overridden, and not from the viewer's settings.
        if let CommonAction::CycleColouring | CommonAction::CycleListing | CommonAction::OpenScene =
            action
        {
            let Settings { colouring, listing, .. } = self.shown_settings();
            self.settings = Settings { colouring, listing, ..self.settings };
            if let Mode::Lesson(lesson) = &mut self.shared.mode {
                lesson.choose_look();
            }
        }
        match action {
            CommonAction::OpenScene => self.open_scene(),
            CommonAction::Open(activity) => {
                self.shared.notice = self.open(activity).err().map(Phrase::from)
            }
            CommonAction::ReplaySlip => {
                self.shared.notice = Some(self.shared.waiting.replay_slip(&mut self.shared.mode))
            }
            CommonAction::Leave => self.leave(),
            CommonAction::CycleColouring => self.shared.notice = Some(self.cycle_colouring()),
            CommonAction::SwitchTheme => self.settings.theme = self.settings.theme.other(),
            CommonAction::SwitchAscii => self.settings.ascii = !self.settings.ascii,
            CommonAction::CycleListing => {
                self.settings.listing = self.settings.listing.next();
                self.direct(|explorer| explorer.side_pane = Some(SidePane::Code));
            }
            CommonAction::CycleLanguage => self.settings.language = self.settings.language.next(),
            CommonAction::ToggleHelp => self.help_page = self.help_page.is_none().then_some(0),
            CommonAction::Request(effect) => return Some(effect),
        }
        self.settle();
        None
    }

    /// Leaves the lesson, and shows its scene in the explorer. Backspace then restores the
    /// explorer's previous board. If the explorer was replaying a traced program, it keeps that
    /// program.
    fn open_scene(&mut self) {
        let Mode::Lesson(lesson) = &self.shared.mode else { return };
        let setup = lesson.explorer().setup();
        self.leave();
        let Mode::Explorer(explorer) = &mut self.shared.mode else { return };
        let refusal = explorer.undoably(|explorer| explorer.show(setup));
        let key = self.key_to_open(Activity::Lesson).map(Key::name).unwrap_or_default();
        self.shared.notice = refusal.or(Some(Phrase::SceneIsOpen { key }));
    }

    fn cycle_colouring(&mut self) -> Phrase {
        self.settings.colouring = self.settings.colouring.next();
        match self.settings.colouring {
            _ if self.settings.colours == Colours::None => Phrase::NoColours,
            Colouring::Level => Phrase::ColouredByLevel,
            Colouring::Orientation => Phrase::ColouredByOrientation,
            Colouring::Three => Phrase::ColouredInThree,
        }
    }

    /// Marks the app as changed, and updates everything that depends on the screen's size. Call
    /// this after changing a public field.
    pub fn settle(&mut self) {
        self.has_changed = true;
        self.revision += 1;
        self.help_page = self.help_page.map(|page| page.min(self.help().pages.len() - 1));
        if let Mode::Lesson(lesson) = &mut self.shared.mode {
            lesson.reload(self.shared.lesson_source.course());
        }
        let Some(bands) = self.bands() else { return };
        let settings = self.shown_settings();
        let painter = settings.painter();
        // Outlines are drawn in whole cells, so they cannot show an animation's positions.
        let may_move =
            self.can_move && settings.motion == MotionChoice::Auto && painter == Painter::Tiles;
        match &mut self.shared.mode {
            Mode::Explorer(explorer) => {
                let areas = explorer.shown_areas(bands.body, painter);
                explorer.aim_cameras(areas.board, areas.replay, painter, may_move);
            }
            Mode::Lesson(lesson) => lesson.settle(bands, &settings, may_move),
            Mode::Quiz(_) | Mode::Puzzle(_) | Mode::Review(_) => {}
        }
    }
}
