//! A cache of drawn screens. Followers (pupils who are watching the teacher's screen) often see
//! identical pictures, so each picture is drawn only once.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use ratatui::layout::Size;

use crate::lesson::multiple_choice::Score;
use crate::text::Phrase;
use crate::tui::app::Settings;
use crate::tui::app::asking::AskedQuestion;
use crate::tui::ui::{SharedPicture, VoterState};

/// The most pictures that are cached for one snapshot of the teacher's app.
const MAX_SHARED_PICTURES: usize = 48;

/// Everything that can make one follower's picture differ from another's.
#[derive(PartialEq)]
pub struct Viewpoint {
    pub size: Size,
    pub settings: Settings,
    pub own_notice: Option<Phrase>,
    pub voter_state: Option<VoterState>,
    pub questions: Vec<AskedQuestion>,
    pub quiz_score: Option<Score>,
}

/// Holds a picture once the first follower who needs it has drawn it.
type PictureSlot = Arc<OnceLock<Arc<SharedPicture>>>;

/// The pictures drawn from one snapshot. Followers with the same viewpoint share a picture.
#[derive(Default)]
pub struct PictureCache(Mutex<Vec<(Viewpoint, PictureSlot)>>);

impl PictureCache {
    /// Returns the slot for `viewpoint`, or `None` if the viewpoint is new and the cache is full.
    pub fn slot_for(&self, viewpoint: Viewpoint) -> Option<PictureSlot> {
        let mut slots = self.0.lock();
        let index = slots.iter().position(|(known, _)| *known == viewpoint).unwrap_or(slots.len());
        if index == slots.len() && index < MAX_SHARED_PICTURES {
            slots.push((viewpoint, PictureSlot::default()));
        }
        slots.get(index).map(|(_, slot)| Arc::clone(slot))
    }
}
