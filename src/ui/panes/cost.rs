//! The Cost pane: live counts, and what the recurrence comes to.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Span;
use ratatui::widgets::Widget;

use crate::run::Replay;
use crate::text::{self, Phrase, Term};
use crate::ui::kit::{Look, PaneBorder, Prose};

const NAME_WIDTH: usize = 10;

pub struct CostPane<'a> {
    pub look: Look,
    pub replay: &'a Replay,
}

impl Widget for CostPane<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let Self { look, replay } = self;
        PaneBorder::new(look, look.term(Term::Cost)).render(pane, buffer);
        let area = PaneBorder::text_area(pane);
        let count = |name, so_far: u128, at_most: u128| {
            let room = usize::from(area.width).saturating_sub(NAME_WIDTH);
            let said = look.say_within(room, |notation| Phrase::OutOf {
                part: notation.number(so_far),
                whole: notation.number(at_most),
            });
            text::pad(look.term(name), NAME_WIDTH) + &said
        };
        let moment = replay.moment();
        let depths = replay.run().depths();
        let mut prose = Prose::new(area.width);
        prose.line(count(
            Term::Calls,
            moment.calls_begun,
            depths.iter().map(|depth| depth.calls).sum(),
        ));
        prose.line(count(Term::Trominoes, replay.step(), replay.board().trominoes));
        prose.line(count(Term::Depth, moment.stack.len() as u128, depths.len() as u128));
        prose.line(Span::styled("T(k) = 4T(k−1) + O(1)", look.theme.strong()));
        for (order, measure) in [("4^k", Term::InK), ("n^2", Term::InSide), ("N", Term::InCells)] {
            prose.line(text::pad(&format!("= O({order})"), NAME_WIDTH) + look.term(measure));
        }
        prose.render(area, buffer);
    }
}
