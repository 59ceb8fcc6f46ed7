//! What the screens of a class share: the teacher's state, who is there, and the votes.
//!
//! Nobody waits for anybody here. The teacher leaves the latest state and rings; each pupil takes
//! whatever is the latest when ready, so a slow one skips states and queues none.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};

use ratatui::buffer::Buffer;
use ratatui::widgets::Widget;

use super::limits::{Backlog, FAREWELL_TIME, MAX_PUPILS};
use crate::text::Phrase;
use crate::tui::app::{App, Attendance, Pupil, QuestionId, Tally, Viewpoint};
use crate::tui::terminal::Event;
use crate::tui::{LoopHooks, Waker};

/// No more drawings than this are kept of one state.
const MAX_SHARED_PICTURES: usize = 16;

pub struct Class {
    roll: Mutex<Roll>,
    /// Is notified whenever a connection has ended.
    parted: Condvar,
}

struct Roll {
    latest: Arc<Broadcast>,
    teacher: Option<Bell>,
    pupils: HashMap<PupilId, Entry>,
    ballots: Vec<Ballot>,
    next_id: PupilId,
    /// How many connections that were given a screen are still open.
    open_connections: usize,
    is_over: bool,
}

type PupilId = u64;

/// One state of the teacher's screen, and the drawings that followers have made of it.
struct Broadcast {
    app: App,
    pictures: Mutex<Vec<SharedPicture>>,
}

struct SharedPicture {
    viewpoint: Viewpoint,
    drawing: Arc<OnceLock<Arc<Buffer>>>,
}

struct Entry {
    bell: Bell,
    is_wandering: bool,
}

struct Ballot {
    question: QuestionId,
    choices: HashMap<PupilId, usize>,
}

/// Wakes an event loop. It rings only once until it is answered, so a stalled loop gathers no queue.
struct Bell {
    events: Sender<Vec<Event>>,
    has_rung: bool,
}

impl Bell {
    fn ring(&mut self) {
        if !std::mem::replace(&mut self.has_rung, true) {
            let _ = self.events.send(vec![Event::Wake]);
        }
    }
}

/// Why a visitor gets no screen.
#[derive(Debug, thiserror::Error)]
pub enum NoPlace {
    #[error("the class is full: it takes {MAX_PUPILS} connections")]
    Full,
    #[error("the class is over")]
    Over,
}

impl Class {
    /// Visitors follow `app` if it is a teacher's, and else each starts from a copy of it.
    pub fn new(app: App) -> Arc<Self> {
        let roll = Roll {
            latest: Broadcast::of(app),
            teacher: None,
            pupils: HashMap::new(),
            ballots: Vec::new(),
            next_id: 0,
            open_connections: 0,
            is_over: false,
        };
        Arc::new(Self { roll: Mutex::new(roll), parted: Condvar::new() })
    }

    /// Gives a place to the visitor whose event loop takes `events`.
    pub(super) fn admit(
        self: &Arc<Self>,
        events: Sender<Vec<Event>>,
        remarks: Receiver<Phrase>,
    ) -> Result<(PupilHandle, OpenConnection), NoPlace> {
        let mut roll = self.roll();
        if roll.is_over {
            return Err(NoPlace::Over);
        }
        if roll.open_connections >= MAX_PUPILS {
            return Err(NoPlace::Full);
        }
        let id = roll.next_id;
        roll.next_id += 1;
        roll.open_connections += 1;
        roll.pupils
            .insert(id, Entry { bell: Bell { events, has_rung: false }, is_wandering: false });
        roll.ring_teacher();
        let shown = LastShown(Arc::new(Mutex::new(Arc::clone(&roll.latest))));
        let pupil_handle =
            PupilHandle { class: Arc::clone(self), id, shown, remarks, backlog: Arc::default() };
        Ok((pupil_handle, OpenConnection(Arc::clone(self))))
    }

    /// Sends everyone away, and waits a little for their terminals to be restored.
    pub fn dismiss(&self) {
        let mut roll = self.roll();
        if std::mem::replace(&mut roll.is_over, true) {
            return;
        }
        for entry in roll.pupils.values() {
            let _ = entry.bell.events.send(vec![Event::Dismissed]);
        }
        drop(self.parted.wait_timeout_while(roll, FAREWELL_TIME, |roll| roll.open_connections > 0));
    }

    /// One thread's failure must not take the class with it.
    fn roll(&self) -> MutexGuard<'_, Roll> {
        self.roll.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Roll {
    fn ring_teacher(&mut self) {
        self.teacher.iter_mut().for_each(Bell::ring);
    }

    /// The votes on the question that the teacher is asking now, if there is one.
    fn open_ballot(&mut self) -> Option<&mut Ballot> {
        let question = self.latest.app.open_question()?;
        if self.ballots.iter().all(|ballot| ballot.question != question) {
            self.ballots.push(Ballot { question, choices: HashMap::new() });
        }
        self.ballots.iter_mut().find(|ballot| ballot.question == question)
    }

    fn attendance(&self, question: Option<QuestionId>) -> Attendance {
        let mut tally = Tally::default();
        let ballot = self.ballots.iter().find(|ballot| Some(ballot.question) == question);
        for &choice in ballot.into_iter().flat_map(|ballot| ballot.choices.values()) {
            tally[choice] += 1;
        }
        let wandering = self.pupils.values().filter(|entry| entry.is_wandering).count();
        Attendance { joined: self.pupils.len(), wandering, tally }
    }
}

impl Broadcast {
    fn of(app: App) -> Arc<Self> {
        Arc::new(Self { app, pictures: Mutex::default() })
    }
}

/// The teacher's end of a class.
pub struct TeacherHandle(pub Arc<Class>);

impl LoopHooks for TeacherHandle {
    fn start(&mut self, Waker(events): Waker) {
        self.0.roll().teacher = Some(Bell { events, has_rung: false });
    }

    fn exchange(&mut self, app: &mut App) {
        let mut roll = self.0.roll();
        roll.teacher.iter_mut().for_each(|bell| bell.has_rung = false);
        // The votes are counted under the same lock that closes the question, so none comes between.
        app.take_attendance(roll.attendance(app.question()));
        if app.take_news() {
            roll.latest = Broadcast::of(app.clone());
            roll.pupils.values_mut().for_each(|entry| entry.bell.ring());
        }
    }
}

/// A pupil's end of a class. The pupil is there for as long as this lives.
pub(super) struct PupilHandle {
    class: Arc<Class>,
    id: PupilId,
    pub shown: LastShown,
    /// What the connection has to tell the pupil, such as that a limit was passed.
    remarks: Receiver<Phrase>,
    pub backlog: Arc<Backlog>,
}

impl PupilHandle {
    /// The program as the teacher has it, or as the server was started.
    pub fn app(&self) -> App {
        self.shown.lock().app.clone()
    }

    pub fn head_count(&self) -> usize {
        self.class.roll().pupils.len()
    }

    pub fn is_class_over(&self) -> bool {
        self.class.roll().is_over
    }

    /// Tells the class where `pupil` is and how they vote, and returns the latest state.
    fn report(&self, pupil: Pupil) -> Arc<Broadcast> {
        let mut roll = self.class.roll();
        let mut has_news = false;
        if let Some(entry) = roll.pupils.get_mut(&self.id) {
            entry.bell.has_rung = false;
            has_news = std::mem::replace(&mut entry.is_wandering, pupil.is_wandering)
                != pupil.is_wandering;
        }
        if let Some(vote) = pupil.vote
            && let Some(ballot) =
                roll.open_ballot().filter(|ballot| ballot.question == vote.question)
        {
            has_news |= ballot.choices.insert(self.id, vote.choice) != Some(vote.choice);
        }
        if has_news {
            roll.ring_teacher();
        }
        Arc::clone(&roll.latest)
    }
}

impl LoopHooks for PupilHandle {
    fn exchange(&mut self, app: &mut App) {
        self.backlog.catch_up();
        self.remarks.try_iter().for_each(|remark| app.remark(remark));
        while let Some(pupil) = app.pupil() {
            let latest = self.report(pupil);
            if !pupil.lacks_lead && Arc::ptr_eq(&latest, &self.shown.lock()) {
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

/// The state that one pupil was last given. Their hooks set it, and their console draws from it.
#[derive(Clone)]
pub(super) struct LastShown(Arc<Mutex<Arc<Broadcast>>>);

impl LastShown {
    fn lock(&self) -> MutexGuard<'_, Arc<Broadcast>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The picture of `app`, if other followers may have the same. Only the first to ask draws it.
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

impl Drop for PupilHandle {
    fn drop(&mut self) {
        let mut roll = self.class.roll();
        roll.pupils.remove(&self.id);
        // Otherwise one could vote again and again by joining afresh.
        if let Some(ballot) = roll.open_ballot() {
            ballot.choices.remove(&self.id);
        }
        roll.ring_teacher();
    }
}

/// Holds a place until the connection has ended, which is after the last bytes have been sent.
pub(super) struct OpenConnection(Arc<Class>);

impl Drop for OpenConnection {
    fn drop(&mut self) {
        self.0.roll().open_connections -= 1;
        self.0.parted.notify_all();
    }
}
