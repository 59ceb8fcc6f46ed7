//! The state that the threads of a class share: the teacher's screen, the pupils, and their votes.
//!
//! No thread waits for another. The teacher publishes a [`Snapshot`] and wakes the pupils. Each
//! pupil reads the latest one when ready, so a slow pupil skips snapshots and builds up no queue.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use parking_lot::{Condvar, Mutex, MutexGuard};
use russh::server::Handle;

use super::ballots::{Ballots, Vote};
use super::limits::{CLOSE_TIMEOUT, MAX_PUPILS};
use super::pictures::PictureCache;
use super::register::{Identity, PupilId, Register};
use super::results::{self, ResultsFile, RowEvent};
use crate::text::{Language, Phrase};
use crate::tui::app::App;
use crate::tui::terminal::Event;
use crate::tui::ui::Attendance;

/// Identifies one visit: a connection's stay in the class. A pupil may make several in turn.
pub type VisitId = u64;

/// A class in progress, shared by the teacher's, the pupils' and the server's threads.
pub struct Class {
    state: Mutex<ClassState>,
    /// Notified whenever a connection closes, so that [`Self::end`] can wait for all of them.
    connection_closed: Condvar,
}

/// Everything behind the class's lock.
pub(super) struct ClassState {
    pub latest: Arc<Snapshot>,
    /// The votes. A pupil's thread clones the `Arc`, and reads them without holding the lock.
    pub ballots: Arc<Ballots>,
    pub results: Option<ResultsFile>,
    pub teacher: Option<CoalescingWaker>,
    /// The pupils who are connected.
    pub visits: HashMap<VisitId, VisitRecord>,
    last_visit: VisitId,
    register: Register,
    turned_away: Option<Phrase>,
    /// How many connections that were given a screen are still open.
    open_connections: usize,
    pub is_over: bool,
}

/// A copy of the teacher's app at one moment. With no teacher, it is the server's initial app.
pub(super) struct Snapshot {
    pub app: App,
    /// How many times the teacher has called everyone back, if there is a teacher.
    pub recall_count: Option<u64>,
    pub pictures: PictureCache,
}

/// What the class knows of one connection.
pub(super) struct VisitRecord {
    pub pupil: PupilId,
    pub waker: CoalescingWaker,
    /// The SSH connection, which is used to check that its client is still alive.
    pub handle: Option<Handle>,
    pub is_wandering: bool,
    /// How far the pupil must scroll to read the lesson's click that their screen last showed.
    pub text_length: Option<TextLength>,
}

/// The length of the text at one click of a lesson, measured in one pupil's window.
#[derive(Clone, Copy)]
pub(super) struct TextLength {
    pub page_and_click: [usize; 2],
    /// How many clicks it takes to scroll through the text.
    pub turns: usize,
}

impl Class {
    /// Creates a class. Until a teacher leads it, each visitor explores a copy of `app`.
    pub fn new(app: App, results: Option<ResultsFile>) -> Arc<Self> {
        let state = ClassState {
            latest: Arc::new(Snapshot { app, recall_count: None, pictures: Default::default() }),
            ballots: Arc::default(),
            results,
            teacher: None,
            visits: HashMap::new(),
            last_visit: 0,
            register: Register::default(),
            turned_away: None,
            open_connections: 0,
            is_over: false,
        };
        Arc::new(Self { state: Mutex::new(state), connection_closed: Condvar::new() })
    }

    /// The connections of the visits that may be an earlier visit of `who`.
    pub(super) fn namesakes_of(&self, who: &Identity) -> HashMap<VisitId, Handle> {
        let ClassState { visits, register, .. } = &*self.state();
        let namesakes =
            visits.iter().filter(|(_, visit)| who.may_be(register.identity(visit.pupil)));
        namesakes.filter_map(|(&id, visit)| Some((id, visit.handle.clone()?))).collect()
    }

    /// Adds the visitor whose event loop receives `events`, or returns the reason for refusing.
    pub(super) fn admit(
        self: &Arc<Self>,
        who: Identity,
        handle: Option<Handle>,
        events: Sender<Vec<Event>>,
    ) -> Result<OpenConnection, String> {
        let state = &mut *self.state();
        if state.is_over {
            return Err("the class is over".to_owned());
        }
        if state.open_connections >= MAX_PUPILS {
            return Err(format!("the class is full: it takes {MAX_PUPILS} connections"));
        }
        let pupil = state.register.join(who);
        state.open_connections += 1;
        state.last_visit += 1;
        let waker = CoalescingWaker::new(events);
        let record = VisitRecord { pupil, waker, handle, is_wandering: false, text_length: None };
        state.visits.insert(state.last_visit, record);
        state.record(pupil, RowEvent::Join);
        Ok(OpenConnection { class: Arc::clone(self), visit: state.last_visit })
    }

    /// Ends a visit, so that its pupil's number and votes are free for their next connection.
    pub(super) fn dismiss(&self, visit: VisitId) {
        let mut state = self.state();
        if let Some(record) = state.visits.remove(&visit) {
            record.waker.disconnect();
            state.register.leave(record.pupil);
            state.wake_teacher();
        }
    }

    /// Counts `vote` and adds it to the results file. Returns whether its question was still open.
    pub(super) fn cast(&self, visit: VisitId, vote: Vote) -> bool {
        let mut state = self.state();
        let Some(pupil) = state.visits.get(&visit).map(|record| record.pupil) else { return false };
        let before = state.ballots.open_ballot(pupil);
        let Some(round) = Arc::make_mut(&mut state.ballots).cast(pupil, vote) else { return false };
        if state.ballots.open_ballot(pupil) != before {
            state.record(pupil, RowEvent::Vote { vote, round });
        }
        true
    }

    /// Records the `reason` why a client could not log in, to show on the teacher's invitation
    /// card.
    pub(super) fn note_turned_away(&self, reason: Phrase) {
        let mut state = self.state();
        state.turned_away = Some(reason);
        state.wake_teacher();
    }

    /// Summarises the attendance and the votes, or returns `None` if nobody came.
    pub fn summary(&self, language: Language) -> Option<String> {
        let state = self.state();
        let count = state.register.pupil_count();
        (count > 0).then(|| results::summary(count, &state.ballots, language))
    }

    /// Returns a warning for the teacher if the results file is missing rows.
    pub fn results_warning(&self) -> Option<Phrase> {
        self.state().results.as_ref()?.warning()
    }

    /// Ends every visit, and waits briefly for the pupils' terminals to be restored. Every caller
    /// waits, because when the teacher's window is closed, several threads call this and then exit
    /// the process.
    pub fn end(&self) {
        let mut state = self.state();
        state.is_over = true;
        state.visits.values().for_each(|record| record.waker.disconnect());
        let is_closing = |state: &mut ClassState| state.open_connections > 0;
        self.connection_closed.wait_while_for(&mut state, is_closing, CLOSE_TIMEOUT);
        // An editor may have saved an older copy of the results since the last vote.
        state.rewrite_results();
    }

    /// Locks the state.
    pub(super) fn state(&self) -> MutexGuard<'_, ClassState> {
        self.state.lock()
    }
}

impl ClassState {
    /// Wakes the teacher's event loop, so that it reads the attendance again.
    pub fn wake_teacher(&mut self) {
        self.teacher.iter_mut().for_each(CoalescingWaker::wake);
    }

    /// Publishes the teacher's `app` as the latest snapshot, and wakes the pupils.
    pub fn publish(&mut self, app: App, recall_count: u64) {
        let recall_count = Some(recall_count);
        self.latest = Arc::new(Snapshot { app, recall_count, pictures: Default::default() });
        self.visits.values_mut().for_each(|record| record.waker.wake());
    }

    /// Rewrites the results file to match the ballots.
    pub fn rewrite_results(&mut self) {
        self.results.iter_mut().for_each(|file| file.rewrite(&self.ballots));
    }

    /// The counts for the teacher's header.
    pub fn attendance(&self) -> Attendance {
        let is_absent = |pupil: &&PupilId| self.register.absent().contains(pupil);
        Attendance {
            joined: self.visits.len(),
            wandering: self.visits.values().filter(|record| record.is_wandering).count(),
            voted: self.ballots.voters().map(Iterator::count),
            absent_voters: self.ballots.voters().into_iter().flatten().filter(is_absent).count(),
            turned_away: self.turned_away.clone(),
        }
    }

    /// Adds `pupil`'s `event` to the results file, and wakes the teacher.
    fn record(&mut self, pupil: PupilId, event: RowEvent) {
        if let Some(file) = &mut self.results {
            file.add(pupil, &self.register.identity(pupil).name, event, &self.ballots);
        }
        self.wake_teacher();
    }
}

/// Wakes an event loop. At most one wake-up is pending, so a stalled loop builds up no queue.
pub(super) struct CoalescingWaker {
    events: Sender<Vec<Event>>,
    /// Whether a wake-up is waiting. The event loop clears this when it reads the class's state.
    pub is_pending: bool,
}

impl CoalescingWaker {
    /// A waker for the loop that receives `events`.
    pub fn new(events: Sender<Vec<Event>>) -> Self {
        Self { events, is_pending: false }
    }

    fn wake(&mut self) {
        if !std::mem::replace(&mut self.is_pending, true) {
            let _ = self.events.send(vec![Event::Wake]);
        }
    }

    fn disconnect(&self) {
        let _ = self.events.send(vec![Event::Disconnected]);
    }
}

/// A connection that counts towards [`MAX_PUPILS`] until it is dropped. It outlives its visit,
/// because the connection still has the last bytes to send.
pub(super) struct OpenConnection {
    class: Arc<Class>,
    pub visit: VisitId,
}

impl Drop for OpenConnection {
    fn drop(&mut self) {
        self.class.dismiss(self.visit);
        self.class.state().open_connections -= 1;
        self.class.connection_closed.notify_all();
    }
}
