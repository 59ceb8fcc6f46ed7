//! The bands into which every mode divides the screen.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect, Size};

/// The smallest terminal that shows anything but a request for more room.
pub const MIN_SCREEN: Size = Size::new(40, 16);
/// The columns to the left of the timeline's bar, which say whether it is playing.
const STATE_WIDTH: u16 = 9;
/// The columns to the right of the timeline's bar, which give the speed.
const SPEED_WIDTH: u16 = 18;
/// A timeline of this width has these columns there, for the time that is left too.
const ROOMY_TIMELINE_WIDTH: u16 = 70;
const ROOMY_SPEED_WIDTH: u16 = 30;

/// The bands of the screen, from top to bottom.
#[derive(Clone, Copy, Debug)]
pub struct Bands {
    pub header: Rect,
    pub body: Rect,
    pub narration: Rect,
    pub timeline: Rect,
    pub footer: Rect,
}

impl Bands {
    /// Divides a screen of `size`, unless it is smaller than [`MIN_SCREEN`].
    pub fn new(size: Size) -> Option<Self> {
        if size.width < MIN_SCREEN.width || size.height < MIN_SCREEN.height {
            return None;
        }
        // Two sentences take more rows on a narrower screen.
        let narration_rows = match size.width {
            80.. => 2,
            56.. => 3,
            _ => 4,
        };
        let rows = [Length(1), Fill(1), Length(narration_rows), Length(1), Length(1)];
        let [header, body, narration, timeline, footer] = Layout::vertical(rows).areas(size.into());
        let indented = |band: Rect| band.inner(Margin::new(1, 0));
        Some(Self {
            header: indented(header),
            body,
            narration: indented(narration),
            timeline: indented(timeline),
            footer: indented(footer),
        })
    }

    /// The part of the timeline that is the bar, between the state and the speed.
    pub fn timeline_bar(timeline: Rect) -> Rect {
        let speed =
            if timeline.width >= ROOMY_TIMELINE_WIDTH { ROOMY_SPEED_WIDTH } else { SPEED_WIDTH };
        let columns = [Length(STATE_WIDTH), Fill(1), Length(speed)];
        let [_, bar, _] = Layout::horizontal(columns).areas(timeline);
        bar
    }

    /// Everything between the header and the footer.
    pub fn page(&self) -> Rect {
        self.body.union(self.timeline)
    }

    /// Everything between the body and the footer.
    pub fn below_body(&self) -> Rect {
        self.narration.union(self.timeline)
    }
}
