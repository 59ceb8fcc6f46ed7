//! The Recursion tree pane: the calls at each depth, and what they add up to.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Text};
use ratatui::widgets::Widget;

use super::Tree;
use crate::replay::{Cost, Replay};
use crate::text::{Phrase, Term};
use crate::tui::ui::kit::{Look, PaneBorder};

/// The tree keeps at least this many rows before the cost gets all of its lines.
const MIN_TREE_ROWS: u16 = 13;

pub struct TreePane<'a> {
    pub look: Look,
    pub replay: &'a Replay,
}

impl Widget for TreePane<'_> {
    fn render(self, pane: Rect, buffer: &mut Buffer) {
        let Self { look, replay } = self;
        let moment = replay.moment();
        let counts = look.say_within(PaneBorder::footnote_room(pane), |notation| Phrase::Counts {
            calls: notation.number(moment.calls_begun),
            trominoes: notation.number(replay.step()),
            depth: moment.stack.len() as u128,
        });
        PaneBorder::new(look, look.term(Term::RecursionTree)).footnote(counts).render(pane, buffer);

        let area = PaneBorder::text_area(pane);
        let cost = replay.run().cost();
        let full_height = Tree::full_height(replay.run().depths().len() as u16);
        let working =
            self.working(&cost, area.height.saturating_sub(MIN_TREE_ROWS.min(full_height)).into());
        let tree = Tree { look, replay, depths: None, total: cost.total.as_ref(), box_height: 1 };
        let tree_height = full_height.min(area.height.saturating_sub(working.len() as u16));
        let gap = u16::from(tree_height + (working.len() as u16) < area.height);
        let [tree_area, _, working_area] =
            Layout::vertical([Length(tree_height), Length(gap), Fill(1)]).areas(area);
        tree.render(tree_area, buffer);
        Text::from(working).render(working_area, buffer);
    }
}

impl TreePane<'_> {
    /// The tree, and then the border, a gap and the cost in full.
    pub fn full_height(depths: u16, cost: &Cost) -> u16 {
        Tree::full_height(depths) + 3 + cost.line_count() as u16
    }

    /// As much of `cost` as fits into `rows`.
    fn working(&self, cost: &Cost, rows: usize) -> Vec<Line<'static>> {
        let look = self.look;
        let plain = |phrase: &Phrase| Line::raw(look.say(phrase.clone()));
        let strong = |phrase| plain(phrase).style(look.styles.strong());
        if rows <= cost.working.len() {
            return vec![strong(&cost.in_short)];
        }
        let lines = cost.working.iter().map(plain).chain([strong(&cost.result)]);
        lines.chain(cost.remarks.iter().map(plain)).take(rows).collect()
    }
}
