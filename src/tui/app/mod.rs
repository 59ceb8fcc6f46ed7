//! The state of the program, and how keys and time change it. Nothing here draws, waits or does I/O.
//!
//! A key travels one way: from the terminal through its mode's keymap to an action, to that mode's
//! `update`, and so to what `ui` draws next.

mod action;
mod class;
mod explorer;
mod framing;
mod help;
mod key;
mod keymap;
mod lesson;
mod mode;
mod multiple_choice;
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

use action::{Action, CommonAction, HelpAction};
pub use action::{Activity, Direction, Effect, Pointer};
pub use class::{
    Attendance, BallotId, Ballots, ClassRole, Invitation, OwnVotes, Teacher, Viewpoint, Vote,
    VoterState,
};
pub use explorer::{Dialog, Explorer, Prompt, Setup, TraceNews, TracedProgram, slip_entries};
pub use framing::Framing;
pub use help::{HelpBook, HelpLine, Sample};
pub use key::Key;
use keymap::Keymap;
pub use keymap::{Hint, KeyList, Situation};
pub use lesson::course::LessonSource;
pub use lesson::{
    Figure, Illustration, Lesson, LessonLayout, RowKind, TextRow, TitlePlace, course, markdown,
};
use mode::SuspendedModes;
pub use mode::{Menu, Mode};
pub use multiple_choice::{ChoiceMark, MultipleChoice, Score, VoteBar, VoteCounts};
pub use playback::{Playback, Speed};
pub use puzzle::Puzzle;
pub use quiz::{Answer, Quiz, Round};
pub use random::MAX_SPOKEN_SEED;
use random::Random;
use ratatui::layout::Size;
pub use review::Review;
pub use settings::{Colours, InputDevice, MotionChoice, Settings};

use super::layout::{Bands, Painter, SidePane};
use crate::scene::Colouring;
use crate::text::{Phrase, Term, UnsuitableBoard};

/// A key is not one of those of the screen on which it was pressed.
#[derive(Clone, Copy, Debug)]
pub struct UnboundKey;

/// The whole state of the full-screen program.
#[derive(Clone, Debug)]
pub struct App {
    /// What every follower in a class is shown. The other fields are one viewer's own.
    pub shared: SharedState,
    pub settings: Settings,
    /// The page of the help, counted from 0, while the help lies over the mode.
    pub help_page: Option<usize>,
    /// The viewer's role in a class, if there is one.
    pub role: Option<ClassRole>,
    /// A message for this viewer alone, which stays until their next key.
    own_notice: Option<Phrase>,
    size: Size,
    /// Whether the screen must be drawn again.
    has_changed: bool,
    /// Whether the class must be sent the state again. Not every change concerns it.
    has_unpublished_change: bool,
    /// Whether whoever draws the screen can show motion now.
    can_move: bool,
    /// What the last key changed, if that was an Esc which may turn out to have begun another key.
    before_escape: Option<Box<BeforeEscape>>,
}

/// The part of the state that a follower takes over from the teacher.
#[derive(Clone, Debug)]
pub struct SharedState {
    pub mode: Mode,
    /// A remark on the last action.
    pub notice: Option<Phrase>,
    /// The last key that did something, unless it was only text.
    pub last_key: Option<Key>,
    /// Words for an audience, which a script has put on the screen.
    pub caption: Option<String>,
    pub lesson_source: LessonSource,
    random: Random,
    waiting: SuspendedModes,
}

/// All that an Esc can change.
#[derive(Clone, Debug)]
struct BeforeEscape {
    shared: SharedState,
    help_page: Option<usize>,
    role: Option<ClassRole>,
}

/// What became of a key that is bound.
struct Handled {
    help: Option<Term>,
    outcome: KeyOutcome,
}

enum KeyOutcome {
    /// The mode has dealt with the key, and may have a remark on it.
    Done(Option<Phrase>),
    /// The key is for the app itself.
    Common(CommonAction),
}

/// Looks `key` up in `keymap`, and gives the action to `update` if it is the mode's own.
fn dispatch<A: Copy + PartialEq>(
    keymap: Keymap<A>,
    key: Key,
    update: impl FnOnce(A) -> Option<Phrase>,
) -> Option<Handled> {
    let found = keymap.lookup(key)?;
    let outcome = match found.action {
        Action::Own(action) => KeyOutcome::Done(update(action)),
        Action::Common(action) => KeyOutcome::Common(action),
    };
    Some(Handled { help: found.help, outcome })
}

/// Adapts an `update` that never has a remark to make.
fn silently<A>(update: impl FnOnce(A)) -> impl FnOnce(A) -> Option<Phrase> {
    |action| {
        update(action);
        None
    }
}

impl App {
    /// The program in `mode`, with no size until it is [resized](Self::resize).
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
            role: None,
            own_notice: None,
            size: Size::ZERO,
            has_changed: true,
            has_unpublished_change: true,
            can_move: false,
            before_escape: None,
        }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// How the screen is divided in this mode, unless it is too small.
    pub fn bands(&self) -> Option<Bands> {
        let bands = Bands::new(self.size)?;
        Some(if self.explorer().is_some() { bands.with_tall_body() } else { bands })
    }

    /// The settings with which the screen is drawn. A lesson's scene may have some of its own.
    pub fn shown_settings(&self) -> Settings {
        match &self.shared.mode {
            Mode::Lesson(lesson) => lesson.settings(self.settings),
            _ => self.settings,
        }
    }

    /// Takes a lesson file as it has been saved again, or else what is wrong with it.
    pub fn reload_lesson(&mut self, saved: Result<Arc<course::Course>, String>) {
        let course = match &saved {
            Ok(course) if self.role.is_some() => Arc::new(course.for_class()),
            Ok(course) => Arc::clone(course),
            Err(_) => self.shared.lesson_source.course(),
        };
        self.shared.lesson_source = LessonSource::File { course, problem: saved.err() };
        self.settle();
    }

    /// The explorer, while it is on screen.
    pub fn explorer(&self) -> Option<&Explorer> {
        if let Mode::Explorer(explorer) = &self.shared.mode { Some(explorer) } else { None }
    }

    /// Gives the explorer `news` of the user's own program.
    pub fn receive(&mut self, news: TraceNews) {
        let Mode::Explorer(explorer) = &mut self.shared.mode else { return };
        // An old remark would hide the compiler's.
        let old = self.shared.notice.take().filter(|_| !matches!(news, TraceNews::Broken(_)));
        self.shared.notice = explorer.receive(news).or(old);
        self.settle();
    }

    /// What is wrong with the file that is being shown, as it was last saved.
    pub fn file_problem(&self) -> Option<Phrase> {
        let of_program = self.explorer().and_then(Explorer::program_problem);
        let of_lesson = self.shared.lesson_source.problem().filter(|_| self.pupil().is_none());
        let problem = of_program
            .map(|problem| self.settings.language.say(problem))
            .or(of_lesson.map(String::from))?;
        Some(Phrase::NotReloaded { problem })
    }

    /// The keys that work now.
    pub fn keys(&self) -> KeyList {
        match self.class_keymap() {
            Some(keymap) => keymap.list(),
            None if self.help_page.is_some() => keymap::help(self.settings.device).list(),
            None => self.mode_keys(),
        }
    }

    /// The keys of the mode, whatever lies over it.
    pub fn mode_keys(&self) -> KeyList {
        self.shared.mode.keys(self.settings.device, self.teacher().is_some())
    }

    /// The entries of the footer, which offers the keys of what is on screen.
    pub fn hints(&self) -> Vec<Hint> {
        let situations = match &self.shared.mode {
            Mode::Explorer(explorer) => explorer.situations(),
            _ => Vec::new(),
        };
        let mut hints = self.keys().hints(&situations);
        let mode = &self.shared.mode;
        let choices = mode.open_question().map_or(0, |(_, question)| question.choice_count());
        hints.retain_mut(|hint| match (hint.word, mode) {
            (Term::HintAnswer, Mode::Lesson(_)) | (Term::HintVote, _) => {
                hint.keys.truncate(choices);
                // A teacher leaves the answering to the class.
                choices > 0 && self.teacher().is_none()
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

    /// The help for the current mode, set for this screen.
    pub fn help(&self) -> HelpBook {
        let mut keys = self.mode_keys();
        keys.rows.splice(..0, self.class_keys());
        HelpBook::new(&keys, self.settings.language, self.size)
    }

    /// How long until the next [`Self::tick`] is wanted, unless nothing is moving.
    pub fn until_next_tick(&self) -> Option<Duration> {
        self.shared.mode.until_next_tick().filter(|_| self.has_clock())
    }

    /// Whether a replay is playing, so that time by itself changes the step.
    pub fn is_playing(&self) -> bool {
        self.has_clock() && self.shared.mode.is_playing()
    }

    /// Everything waits while the help is open, and a follower goes by the teacher's clock.
    fn has_clock(&self) -> bool {
        self.help_page.is_none() && !self.is_following()
    }

    /// Whether anything has happened since this was last asked.
    pub fn take_changed(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    /// Lets time pass.
    pub fn tick(&mut self, elapsed: Duration) {
        if self.has_clock() && self.shared.mode.tick(elapsed) {
            self.settle();
        }
    }

    /// Says whether there is a clock for motion, and room for its frames. At first there is not.
    pub fn allow_motion(&mut self, can_move: bool) {
        self.can_move = can_move;
    }

    pub fn resize(&mut self, size: Size) {
        self.size = size;
        self.settle();
    }

    /// Goes from the explorer to `activity`, or says why that cannot take its board.
    pub fn open(&mut self, activity: Activity) -> Result<(), UnsuitableBoard> {
        self.shared.waiting.open(
            &mut self.shared.mode,
            activity,
            &self.settings,
            &self.shared.lesson_source,
        )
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

    /// Changes the explorer directly, as a recording does, and lets its cameras follow.
    pub fn direct(&mut self, change: impl FnOnce(&mut Explorer)) {
        if let Mode::Explorer(explorer) = &mut self.shared.mode {
            change(explorer);
            self.settle();
        }
    }

    /// Follows the mouse, which only the explorer heeds.
    pub fn point(&mut self, pointer: Pointer) {
        let painter = self.settings.painter();
        if let Some(bands) = self.bands().filter(|_| self.has_clock()) {
            self.shared.notice = None;
            self.direct(|explorer| explorer.point(pointer, &bands, painter));
        }
    }

    /// Takes pasted text at the prompt, and ignores it anywhere else.
    pub fn paste(&mut self, text: &str) {
        if self.is_following() {
            return;
        }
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

    /// The same, for a caller that wants to know if the key means nothing on this screen.
    pub fn try_press(&mut self, key: Key) -> Result<Option<Effect>, UnboundKey> {
        self.before_escape = (key == Key::Esc).then(|| {
            let Self { shared, help_page, role, .. } = self;
            Box::new(BeforeEscape {
                shared: shared.clone(),
                help_page: *help_page,
                role: role.clone(),
            })
        });
        if !self.is_following()
            && let Mode::Explorer(explorer) = &mut self.shared.mode
        {
            self.has_changed |= explorer.clear_passing_marks();
        }
        let old_notice = self.own_notice.take();
        self.has_changed |= old_notice.is_some();
        let Handled { help, outcome } = self.hand_to_class(key).ok_or(UnboundKey)?;
        self.shared.last_key = help.map(|_| key);
        match outcome {
            KeyOutcome::Done(notice) => self.shared.notice = notice,
            KeyOutcome::Common(action) => {
                self.shared.notice = None;
                let is_confirmed = matches!(old_notice, Some(Phrase::ConfirmEndOfClass { .. }));
                if let Some(question) = self.confirmation_for(action, key).filter(|_| !is_confirmed)
                {
                    self.show_notice(question);
                } else if let Some(effect) = self.update(action) {
                    return Ok(Some(effect));
                }
            }
        }
        self.settle();
        Ok(None)
    }

    /// Undoes the last key if that was an Esc. A slow link can split an arrow key after its Esc.
    pub fn take_back_escape(&mut self) {
        if let Some(before) = self.before_escape.take() {
            BeforeEscape { shared: self.shared, help_page: self.help_page, role: self.role } =
                *before;
            self.settle();
        }
    }

    fn hand_to_mode(&mut self, key: Key) -> Option<Handled> {
        let device = self.settings.device;
        if let Some(page) = &mut self.help_page {
            let turn = |action| match action {
                HelpAction::NextPage => *page += 1,
                HelpAction::PreviousPage => *page = page.saturating_sub(1),
            };
            return dispatch(keymap::help(device), key, silently(turn));
        }
        let body = self.bands().map(|bands| bands.body);
        let leads_class = self.teacher().is_some();
        let random = &mut self.shared.random;
        match &mut self.shared.mode {
            Mode::Explorer(explorer) => match explorer.dialog {
                Some(Dialog::Prompt(_)) => dispatch(keymap::prompt(), key, |action| {
                    explorer.undoably(|explorer| explorer.update_prompt(action, self.settings.base))
                }),
                Some(Dialog::SlipMenu(_)) => {
                    let update =
                        |action| explorer.undoably(|explorer| explorer.update_menu(action));
                    dispatch(keymap::slip_menu(device), key, silently(update))
                }
                None => {
                    let mut keymap = keymap::explorer(device);
                    // With no pane to close, its key goes back to the checked board.
                    if explorer.side_pane.is_none() && self.shared.waiting.has_review() {
                        keymap.rebind(
                            Action::Own(action::ExplorerAction::CloseSidePane),
                            Action::Common(CommonAction::Leave),
                        );
                    }
                    dispatch(keymap, key, |action| {
                        explorer.update(action, body, random, self.settings.base)
                    })
                }
            },
            Mode::Lesson(lesson) if lesson.contents.is_some() => dispatch(
                keymap::page_menu(device),
                key,
                silently(|action| lesson.update_contents(action)),
            ),
            Mode::Lesson(lesson) => {
                dispatch(keymap::lesson(device), key, |action| lesson.update(action))
            }
            Mode::Quiz(quiz) => {
                dispatch(keymap::quiz(device, leads_class), key, |action| quiz.update(action))
            }
            Mode::Puzzle(puzzle) => dispatch(keymap::puzzle(device), key, |action| {
                puzzle.update(action, random, self.settings.base)
            }),
            Mode::Review(review) => {
                dispatch(keymap::review(), key, silently(|action| review.update(action)))
            }
        }
    }

    fn update(&mut self, action: CommonAction) -> Option<Effect> {
        // These go on from how a lesson's scene looks, and not from how it would without its options.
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
        None
    }

    /// Leaves the lesson, and shows its scene in the explorer. Backspace goes back to the explorer's
    /// own board, and a traced program stays the one that is replayed.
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

    /// Notes a change, and brings whatever depends on the screen's size into line with it.
    fn settle(&mut self) {
        self.has_changed = true;
        self.has_unpublished_change = true;
        self.help_page = self.help_page.map(|page| page.min(self.help().page_count() - 1));
        if let Mode::Lesson(lesson) = &mut self.shared.mode {
            lesson.reload(self.shared.lesson_source.course());
        }
        self.settle_class();
        let Some(bands) = self.bands() else { return };
        let settings = self.shown_settings();
        let painter = settings.painter();
        // Outlines are drawn in whole cells, so they have no places in between.
        let may_move = self.can_move
            && !self.is_following()
            && settings.motion == MotionChoice::Auto
            && painter == Painter::Tiles;
        match &mut self.shared.mode {
            Mode::Explorer(explorer) => explorer.aim_cameras(bands.body, painter, may_move),
            Mode::Lesson(lesson) => lesson.settle(bands, &settings, may_move),
            Mode::Quiz(_) | Mode::Puzzle(_) | Mode::Review(_) => {}
        }
    }
}
