//! The state that the threads of a class share: the teacher's screen, the pupils, and their votes.
//!
//! No thread waits for another. The teacher publishes a [`Snapshot`] and wakes the pupils. Each
//! pupil reads the latest one when ready, so a slow pupil skips snapshots and builds up no queue.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};

use ratatui::buffer::Buffer;
use ratatui::widgets::Widget;

use super::limits::{CLOSE_TIMEOUT, KeyBacklog, MAX_PUPILS};
use crate::text::Phrase;
use crate::tui::app::{App, Attendance, Pupil, QuestionId, Viewpoint, VoteCounts};
use crate::tui::terminal::Event;
use crate::tui::{LoopHooks, Waker};

/// How many rendered pictures of one snapshot are cached.
const MAX_SHARED_PICTURES: usize = 16;

/// One class. Event loops reach it through a [`TeacherHandle`] or a [`PupilHandle`].
pub struct Class {
    state: Mutex<ClassState>,
    /// Notified whenever a connection closes, so that [`Self::end`] can wait for all of them.
    connection_closed: Condvar,
}

impl Class {
    /// Visitors follow `app` if it is a teacher's, and else each starts from a copy of it.
    pub fn new(app: App) -> Arc<Self> {
        let state = ClassState {
            latest: Snapshot::of(app),
            teacher: None,
            pupils: HashMap::new(),
            ballots: Vec::new(),
            next_id: 0,
            open_connections: 0,
            is_over: false,
        };
        Arc::new(Self { state: Mutex::new(state), connection_closed: Condvar::new() })
    }

    /// Adds the visitor whose event loop receives `events`, unless the class is full or over.
    pub(super) fn admit(
        self: &Arc<Self>,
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
        let id = state.next_id;
        state.next_id += 1;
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
        let pupil_handle =
            PupilHandle { class: Arc::clone(self), id, shown, notices, backlog: Arc::default() };
        Ok((pupil_handle, OpenConnection(Arc::clone(self))))
    }

    /// Ends every visit, and waits briefly for the pupils' terminals to be restored.
    pub fn end(&self) {
        let mut state = self.state();
        if std::mem::replace(&mut state.is_over, true) {
            return;
        }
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
    pupils: HashMap<PupilId, PupilRecord>,
    ballots: Vec<Ballot>,
    next_id: PupilId,
    /// How many connections that were given a screen are still open.
    open_connections: usize,
    is_over: bool,
}

impl ClassState {
    fn wake_teacher(&mut self) {
        self.teacher.iter_mut().for_each(CoalescingWaker::wake);
    }

    /// The votes on the question that the teacher is asking now, if there is one.
    fn open_ballot(&mut self) -> Option<&mut Ballot> {
        let question = self.latest.app.open_question()?;
        if self.ballots.iter().all(|ballot| ballot.question != question) {
            self.ballots.push(Ballot { question, choices: HashMap::new() });
        }
        self.ballots.iter_mut().find(|ballot| ballot.question == question)
    }

    /// Counts the pupils, and their votes on `question`.
    fn attendance(&self, question: Option<QuestionId>) -> Attendance {
        let mut tally = VoteCounts::default();
        let ballot = self.ballots.iter().find(|ballot| Some(ballot.question) == question);
        for &choice in ballot.into_iter().flat_map(|ballot| ballot.choices.values()) {
            tally[choice] += 1;
        }
        let wandering = self.pupils.values().filter(|record| record.is_wandering).count();
        Attendance { joined: self.pupils.len(), wandering, tally }
    }
}

type PupilId = u64;

/// One state of the teacher's app, with a cache of the pictures that followers have rendered of it.
struct Snapshot {
    app: App,
    pictures: Mutex<Vec<SharedPicture>>,
}

impl Snapshot {
    fn of(app: App) -> Arc<Self> {
        Arc::new(Self { app, pictures: Mutex::default() })
    }
}

/// The picture for all followers with one viewpoint. The first to need it renders it.
struct SharedPicture {
    viewpoint: Viewpoint,
    drawing: Arc<OnceLock<Arc<Buffer>>>,
}

struct PupilRecord {
    waker: CoalescingWaker,
    is_wandering: bool,
}

/// Each pupil's vote on one question.
struct Ballot {
    question: QuestionId,
    choices: HashMap<PupilId, usize>,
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
pub struct TeacherHandle(pub Arc<Class>);

impl LoopHooks for TeacherHandle {
    fn start(&mut self, Waker(events): Waker) {
        self.0.state().teacher = Some(CoalescingWaker { events, is_pending: false });
    }

    fn exchange(&mut self, app: &mut App) {
        let mut state = self.0.state();
        state.teacher.iter_mut().for_each(|waker| waker.is_pending = false);
        // Counting the votes and closing the question happen under one lock, so no vote is missed.
        app.take_attendance(state.attendance(app.question()));
        if app.take_unpublished_change() {
            state.latest = Snapshot::of(app.clone());
            state.pupils.values_mut().for_each(|record| record.waker.wake());
        }
    }
}

/// Connects a pupil's event loop to the class. Dropping it removes the pupil.
pub(super) struct PupilHandle {
    class: Arc<Class>,
    id: PupilId,
    pub shown: LastShown,
    /// Messages from the connection to show to the pupil, such as that a limit was passed.
    notices: Receiver<Phrase>,
    pub backlog: Arc<KeyBacklog>,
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

    /// Records whether `pupil` is wandering and how they vote, and returns the latest snapshot.
    fn report(&self, pupil: Pupil) -> Arc<Snapshot> {
        let mut state = self.class.state();
        let mut has_changed = false;
        if let Some(record) = state.pupils.get_mut(&self.id) {
            record.waker.is_pending = false;
            has_changed = std::mem::replace(&mut record.is_wandering, pupil.is_wandering)
                != pupil.is_wandering;
        }
        if let Some(vote) = pupil.vote
            && let Some(ballot) =
                state.open_ballot().filter(|ballot| ballot.question == vote.question)
        {
            has_changed |= ballot.choices.insert(self.id, vote.choice) != Some(vote.choice);
        }
        if has_changed {
            state.wake_teacher();
        }
        Arc::clone(&state.latest)
    }
}

impl LoopHooks for PupilHandle {
    fn exchange(&mut self, app: &mut App) {
        self.backlog.catch_up();
        self.notices.try_iter().for_each(|notice| app.show_notice(notice));
        while let Some(pupil) = app.pupil() {
            let latest = self.report(pupil);
            if !pupil.needs_sync && Arc::ptr_eq(&latest, &self.shown.lock()) {
                return;
            }
            app.follow(&latest.app);
            *self.shown.lock() = latest;
            // Only a pupil who has just been called back has anything more to report.
            if !(pupil.is_wandering && app.is_following()) {
                return;
            }
        }
    }
}

impl Drop for PupilHandle {
    fn drop(&mut self) {
        let mut state = self.class.state();
        state.pupils.remove(&self.id);
        // Withdraw the vote. Otherwise a pupil could vote many times by reconnecting.
        if let Some(ballot) = state.open_ballot() {
            ballot.choices.remove(&self.id);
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
    pub fn shared_picture(&self, app: &App) -> Option<Arc<Buffer>> {
        let shown = self.lock();
        let viewpoint = app.viewpoint(&shown.app)?;
        let mut pictures = shown.pictures.lock().ok()?;
        if pictures.len() < MAX_SHARED_PICTURES
            && pictures.iter().all(|picture| picture.viewpoint != viewpoint)
        {
            pictures.push(SharedPicture { viewpoint, drawing: Arc::default() });
        }
        let drawing =
            Arc::clone(&pictures.iter().find(|picture| picture.viewpoint == viewpoint)?.drawing);
        drop(pictures);
        let draw = || {
            let mut buffer = Buffer::empty(app.size().into());
            app.render(buffer.area, &mut buffer);
            Arc::new(buffer)
        };
        Some(Arc::clone(drawing.get_or_init(draw)))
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
