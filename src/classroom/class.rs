//! The state that the threads of a class share: the teacher's screen, the pupils, and their votes.
//!
//! No thread waits for another. The teacher publishes a [`Snapshot`] and wakes the pupils. Each
//! pupil reads the latest one when ready, so a slow pupil skips snapshots and builds up no queue.

use std::collections::HashMap;
use std::io;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::limits::{CLOSE_TIMEOUT, KEY_WORK, KeyBacklog, MAX_PUPILS, RateLimiter};
use super::register::{Identity, Register, SeatId};
use super::results::{self, ResultsFile};
use crate::text::Phrase;
use crate::tui::app::{App, Attendance, OwnVotes, Viewpoint, Vote};
use crate::tui::terminal::Event;
use crate::tui::ui::SharedPicture;
use crate::tui::{LoopHooks, Waker};

/// How many rendered pictures of one snapshot are cached.
const MAX_SHARED_PICTURES: usize = 48;

/// However slow a key was, as on a machine that is busy, the next one waits no longer than this.
const MAX_WAIT_AFTER_KEY: Duration = Duration::from_millis(250);

/// One class. Event loops reach it through a [`TeacherHandle`] or a [`PupilHandle`].
pub struct Class {
    state: Mutex<ClassState>,
    /// Notified whenever a connection closes, so that [`Self::end`] can wait for all of them.
    connection_closed: Condvar,
}

impl Class {
    /// Visitors follow `app` if it is a teacher's, and else each starts from a copy of it.
    pub fn new(app: App, results: Option<ResultsFile>) -> Arc<Self> {
        let state = ClassState {
            latest: Snapshot::of(app),
            teacher: None,
            pupils: HashMap::new(),
            register: Register::default(),
            results,
            results_problem: None,
            turned_away: None,
            open_connections: 0,
            is_over: false,
        };
        Arc::new(Self { state: Mutex::new(state), connection_closed: Condvar::new() })
    }

    /// Adds the visitor whose event loop receives `events`, unless the class is full or over.
    pub(super) fn admit(
        self: &Arc<Self>,
        who: Identity,
        events: Sender<Vec<Event>>,
        notices: Receiver<Phrase>,
    ) -> Result<(PupilHandle, OpenConnection), JoinError> {
        let mut state = self.state();
        if state.is_over {
            return Err(JoinError::Over);
        }
        if state.open_connections >= MAX_PUPILS {
            return Err(JoinError::Full);
        }
        let name = who.name.clone();
        let id = state.register.join(who);
        let written = state.results.as_mut().map(|file| file.add_join(id, &name));
        state.note_failure(written);
        state.open_connections += 1;
        state.pupils.insert(
            id,
            PupilRecord {
                waker: CoalescingWaker { events, is_pending: false },
                is_wandering: false,
            },
        );
        state.wake_teacher();
        let shown = LastShown(Arc::new(Mutex::new(Arc::clone(&state.latest))));
        let pupil_handle = PupilHandle {
            class: Arc::clone(self),
            id,
            name,
            shown,
            notices,
            backlog: Arc::default(),
            key_work: RateLimiter::new(KEY_WORK),
        };
        Ok((pupil_handle, OpenConnection(Arc::clone(self))))
    }

    /// Keeps the `reason` why a client could not get in, for the teacher's card.
    pub(super) fn note_turned_away(&self, reason: Phrase) {
        let mut state = self.state();
        state.turned_away = Some(reason);
        state.wake_teacher();
    }

    /// How many came and how they voted on the questions of `teacher`, unless nobody came.
    pub fn summary(&self, teacher: &App) -> Option<String> {
        let state = self.state();
        let mut ballots = Arc::unwrap_or_clone(Arc::clone(&teacher.teacher()?.ballots));
        ballots.set_counts(state.register.counts());
        let count = state.register.pupil_count();
        (count > 0).then(|| results::summary(count, &ballots, teacher.settings.language))
    }

    /// Why rows are missing from the file of results, if any are.
    pub fn results_problem(&self) -> Option<Phrase> {
        self.state().results_problem.clone()
    }

    /// Ends every visit, and waits briefly for the pupils' terminals to be restored. Every caller
    /// waits, since a closed window has several threads end the class and then the process.
    pub fn end(&self) {
        let mut state = self.state();
        state.is_over = true;
        for record in state.pupils.values() {
            let _ = record.waker.events.send(vec![Event::Disconnected]);
        }
        drop(
            self.connection_closed
                .wait_timeout_while(state, CLOSE_TIMEOUT, |state| state.open_connections > 0),
        );
    }

    /// Locks the state. Poisoning is ignored, so that one thread's panic does not end the class.
    fn state(&self) -> MutexGuard<'_, ClassState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Why a visitor gets no screen.
#[derive(Debug, thiserror::Error)]
pub enum JoinError {
    #[error("the class is full: it takes {MAX_PUPILS} connections")]
    Full,
    #[error("the class is over")]
    Over,
}

/// Everything behind the class's lock.
struct ClassState {
    latest: Arc<Snapshot>,
    teacher: Option<CoalescingWaker>,
    /// The pupils who are connected.
    pupils: HashMap<SeatId, PupilRecord>,
    register: Register,
    results: Option<ResultsFile>,
    results_problem: Option<Phrase>,
    turned_away: Option<Phrase>,
    /// How many connections that were given a screen are still open.
    open_connections: usize,
    is_over: bool,
}

impl ClassState {
    fn wake_teacher(&mut self) {
        self.teacher.iter_mut().for_each(CoalescingWaker::wake);
    }

    /// Counts `vote` and writes its row, if its ballot is still open. Returns whether it is news.
    fn cast(&mut self, seat: SeatId, name: &str, vote: Vote) -> bool {
        let Some(teacher) = self.latest.app.teacher() else { return false };
        let is_news = teacher.ballots.open() == Some(vote.ballot) && self.register.vote(seat, vote);
        let file = self.results.as_mut().filter(|_| is_news);
        let written = file.map(|file| file.add_vote(seat, name, vote, &teacher.ballots));
        self.note_failure(written);
        is_news
    }

    /// Keeps the reason if a row of the results could not be `written`. The class goes on.
    fn note_failure(&mut self, written: Option<io::Result<()>>) {
        if let Some(Err(error)) = written {
            self.results_problem = Some(Phrase::ResultsAreNotSaved { problem: error.to_string() });
        }
    }

    /// The counts for the header of `app`, which is the teacher's.
    fn attendance(&self, app: &App) -> Attendance {
        let open = app.teacher().and_then(|teacher| teacher.ballots.open());
        Attendance {
            joined: self.pupils.len(),
            wandering: self.pupils.values().filter(|record| record.is_wandering).count(),
            absent_voters: open.map_or(0, |ballot| self.register.absent_voters(ballot)),
            turned_away: self.turned_away.clone(),
        }
    }
}

/// One state of the teacher's app, with a cache of the pictures that followers have rendered of it.
struct Snapshot {
    app: App,
    pictures: Mutex<Vec<CachedPicture>>,
}

impl Snapshot {
    fn of(app: App) -> Arc<Self> {
        Arc::new(Self { app, pictures: Mutex::default() })
    }
}

/// The picture for all followers with one viewpoint. The first to need it renders it.
struct CachedPicture {
    viewpoint: Viewpoint,
    drawing: Arc<OnceLock<Arc<SharedPicture>>>,
}

struct PupilRecord {
    waker: CoalescingWaker,
    is_wandering: bool,
}

/// Wakes an event loop. At most one wake-up is pending, so a stalled loop builds up no queue.
struct CoalescingWaker {
    events: Sender<Vec<Event>>,
    is_pending: bool,
}

impl CoalescingWaker {
    fn wake(&mut self) {
        if !std::mem::replace(&mut self.is_pending, true) {
            let _ = self.events.send(vec![Event::Wake]);
        }
    }
}

/// Connects the teacher's event loop to the class: it publishes changes, and fetches the
/// attendance.
pub struct TeacherHandle {
    class: Arc<Class>,
    problem_shown: Option<Phrase>,
}

impl TeacherHandle {
    /// The hooks with which a teacher leads `class`.
    pub fn new(class: Arc<Class>) -> Self {
        Self { class, problem_shown: None }
    }
}

impl LoopHooks for TeacherHandle {
    fn start(&mut self, Waker(events): Waker) {
        self.class.state().teacher = Some(CoalescingWaker { events, is_pending: false });
    }

    fn exchange(&mut self, app: &mut App) {
        let mut state = self.class.state();
        state.teacher.iter_mut().for_each(|waker| waker.is_pending = false);
        // Counting the votes and closing the question happen under one lock, so no vote is missed.
        app.take_attendance(state.attendance(app), state.register.counts());
        if state.results_problem != self.problem_shown {
            self.problem_shown.clone_from(&state.results_problem);
            self.problem_shown.iter().for_each(|problem| app.show_notice(problem.clone()));
        }
        if app.take_unpublished_change() {
            state.latest = Snapshot::of(app.clone());
            state.pupils.values_mut().for_each(|record| record.waker.wake());
        }
    }
}

/// Connects a pupil's event loop to the class. Dropping it removes the pupil.
pub(super) struct PupilHandle {
    class: Arc<Class>,
    id: SeatId,
    /// The SSH user name.
    pub name: String,
    pub shown: LastShown,
    /// Messages from the connection to show to the pupil, such as that a limit was passed.
    notices: Receiver<Phrase>,
    pub backlog: Arc<KeyBacklog>,
    key_work: RateLimiter,
}

impl PupilHandle {
    /// A copy of the teacher's app, or with no teacher, of the one that the server started with.
    pub fn app(&self) -> App {
        self.shown.lock().app.clone()
    }

    /// How many pupils are in the class.
    pub fn head_count(&self) -> usize {
        self.class.state().pupils.len()
    }

    /// Whether [`Class::end`] has been called.
    pub fn is_class_over(&self) -> bool {
        self.class.state().is_over
    }

    /// Records whether the pupil `is_wandering`, and any new `vote`. Returns the latest snapshot,
    /// and the votes of theirs that count.
    fn report(&self, is_wandering: bool, vote: Option<Vote>) -> (Arc<Snapshot>, OwnVotes) {
        let mut state = self.class.state();
        let mut has_changed = vote.is_some_and(|vote| state.cast(self.id, &self.name, vote));
        if let Some(record) = state.pupils.get_mut(&self.id) {
            record.waker.is_pending = false;
            has_changed |=
                std::mem::replace(&mut record.is_wandering, is_wandering) != is_wandering;
        }
        if has_changed {
            state.wake_teacher();
        }
        (Arc::clone(&state.latest), state.register.votes_of(self.id))
    }
}

impl LoopHooks for PupilHandle {
    fn after_key(&mut self, took: Duration) {
        let microseconds = took.as_micros().try_into().unwrap_or(u32::MAX);
        let wait = self.key_work.borrow(microseconds, Instant::now());
        // A pupil's terminal must still be restored in time when the class ends.
        if !wait.is_zero() && !self.is_class_over() {
            std::thread::sleep(wait.min(MAX_WAIT_AFTER_KEY));
        }
    }

    fn exchange(&mut self, app: &mut App) {
        self.backlog.catch_up();
        self.notices.try_iter().for_each(|notice| app.show_notice(notice));
        while let Some(pupil) = app.pupil_mut() {
            let was_wandering = pupil.is_wandering;
            let needs_sync = pupil.needs_sync;
            let (latest, votes) = self.report(was_wandering, pupil.unsent_vote.take());
            app.take_own_votes(votes);
            if !needs_sync && Arc::ptr_eq(&latest, &self.shown.lock()) {
                return;
            }
            app.follow(&latest.app);
            *self.shown.lock() = latest;
            // Only a pupil who has just been called back has anything more to report.
            if !(was_wandering && app.is_following()) {
                return;
            }
        }
    }
}

impl Drop for PupilHandle {
    fn drop(&mut self) {
        let mut state = self.class.state();
        state.pupils.remove(&self.id);
        let successor = state.register.leave(self.id);
        if let Some(record) = successor.and_then(|id| state.pupils.get_mut(&id)) {
            record.waker.wake();
        }
        state.wake_teacher();
    }
}

/// The snapshot that a pupil last received. [`PupilHandle`] sets it, and the console draws from it.
#[derive(Clone)]
pub(super) struct LastShown(Arc<Mutex<Arc<Snapshot>>>);

impl LastShown {
    fn lock(&self) -> MutexGuard<'_, Arc<Snapshot>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The cached picture of `app`, or `None` if this pupil's screen cannot be shared with others.
    pub fn shared_picture(&self, app: &App) -> Option<Arc<SharedPicture>> {
        let shown = self.lock();
        let viewpoint = app.viewpoint()?;
        let mut pictures = shown.pictures.lock().ok()?;
        if pictures.len() < MAX_SHARED_PICTURES
            && pictures.iter().all(|picture| picture.viewpoint != viewpoint)
        {
            pictures.push(CachedPicture { viewpoint: viewpoint.clone(), drawing: Arc::default() });
        }
        let drawing =
            Arc::clone(&pictures.iter().find(|picture| picture.viewpoint == viewpoint)?.drawing);
        drop(pictures);
        Some(Arc::clone(drawing.get_or_init(|| SharedPicture::of(app))))
    }
}

/// Counts towards [`MAX_PUPILS`] until it is dropped. It outlives the [`PupilHandle`], because the
/// connection still has the last bytes to send.
pub(super) struct OpenConnection(Arc<Class>);

impl Drop for OpenConnection {
    fn drop(&mut self) {
        self.0.state().open_connections -= 1;
        self.0.connection_closed.notify_all();
    }
}
