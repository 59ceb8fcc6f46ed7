//! The Recursion tree pane: the calls at each depth, and their total cost.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Color;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

use crate::replay::{
    CallBox, CallState, Cost, DiagramLine, DiagramRequest, LINES_PER_DEPTH, Replay,
};
use crate::scene::Ink;
use crate::text::{self, Phrase, Term};
use crate::tui::layout::{Painter, tree_width};
use crate::tui::ui::kit::{Look, PaneBorder};

/// The rows reserved for the tree before the derivation of the cost may be shown in full.
const MIN_TREE_ROWS: u16 = 13;
/// The height of a call's box if there is room to spare. It is odd so that a label can be centred.
const TALL_BOX: u16 = 3;

/// Draws the bordered pane, with the [`Tree`] above the derivation of the cost.
pub fn draw(look: Look, replay: &Replay, pane: Rect, buffer: &mut Buffer) {
    let moment = replay.moment();
    let counts = look.say_within(PaneBorder::footnote_room(pane), |notation| Phrase::Counts {
        calls: notation.number(moment.calls_begun),
        trominoes: notation.number(replay.step()),
        depth: moment.stack.len() as u128,
    });
    PaneBorder::new(look, look.term(Term::RecursionTree)).footnote(counts).render(pane, buffer);

    let area = PaneBorder::text_area(pane);
    let cost = replay.run().cost();
    let full_height = Tree::height_with(replay.run().depths().len() as u16, 1);
    let working =
        working(look, &cost, area.height.saturating_sub(MIN_TREE_ROWS.min(full_height)).into());
    let tree = Tree { look, replay, depths: None, total: cost.total.as_ref(), box_height: 1 };
    let tree_height = full_height.min(area.height.saturating_sub(working.len() as u16));
    let gap = u16::from(tree_height + (working.len() as u16) < area.height);
    let [tree_area, _, working_area] =
        Layout::vertical([Length(tree_height), Length(gap), Fill(1)]).areas(area);
    tree.render(tree_area, buffer);
    Text::from(working).render(working_area, buffer);
}

/// The height that shows everything: the tree, the border, a gap and the whole cost.
pub fn full_height(depths: u16, cost: &Cost) -> u16 {
    Tree::height_with(depths, 1) + 3 + cost.line_count() as u16
}

/// The derivation of `cost`, or only its one-line form if `rows` are too few.
fn working(look: Look, cost: &Cost, rows: usize) -> Vec<Line<'static>> {
    let plain = |phrase: &Phrase| Line::raw(look.say(phrase.clone()));
    let strong = |phrase| plain(phrase).style(look.strong());
    if rows <= cost.working.len() {
        return vec![strong(&cost.in_short)];
    }
    let lines = cost.working.iter().map(plain).chain([strong(&cost.result)]);
    lines.chain(cost.remarks.iter().map(plain)).take(rows).collect()
}

/// The diagram alone: a row of boxes for each depth that fits, and the total below them.
pub struct Tree<'a> {
    pub look: Look,
    pub replay: &'a Replay,
    /// How many depths are unrolled, if not all.
    pub depths: Option<usize>,
    pub total: Option<&'a Phrase>,
    /// The rows that a call's box takes.
    pub box_height: u16,
}

impl Widget for Tree<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let look = self.look;
        let width = tree_width(area.width);
        let area = Rect { x: area.x + (area.width - width) / 2, width, ..area };
        let height = usize::from(area.height).saturating_sub(self.total.iter().len());
        let request = DiagramRequest {
            columns: width.into(),
            height,
            depths: self.depths,
            colouring: look.settings.colouring,
        };
        let mut lines = area.rows();
        for content in &self.replay.tree_diagram(request) {
            let Some(line) = lines.next() else { return };
            match content {
                DiagramLine::Gap(words) => Line::styled(look.say(words.clone()), look.muted())
                    .centered()
                    .render(line, buffer),
                DiagramLine::Words { calls, share } => {
                    self.render_words(calls, share, line, buffer)
                }
                DiagramLine::Boxes(boxes) => {
                    let rows = std::iter::once(line).chain(lines.by_ref());
                    for (index, row) in (0..self.box_height).zip(rows) {
                        self.render_calls(boxes, index == self.box_height / 2, row, buffer);
                    }
                }
            }
        }
        if let Some((line, total)) = lines.next().zip(self.total) {
            Line::styled(look.say(total.clone()), look.strong())
                .right_aligned()
                .render(line, buffer);
        }
    }
}

impl Tree<'_> {
    /// Returns the height that shows all `depths`, in boxes of `box_height` rows, and the total.
    pub fn height_with(depths: u16, box_height: u16) -> u16 {
        (LINES_PER_DEPTH as u16 + box_height - 1) * depths + 1
    }

    /// Returns the height of a box: tall if all `depths` then fit into `rows`, and otherwise 1.
    pub fn box_height_in(rows: u16, depths: u16) -> u16 {
        if Self::height_with(depths, TALL_BOX) <= rows { TALL_BOX } else { 1 }
    }

    /// Draws a depth's heading: its `calls` on the left, and its `share` on the right if that fits.
    fn render_words(&self, calls: &Phrase, share: &str, line: Rect, buffer: &mut Buffer) {
        let look = self.look;
        let said = look.say(calls.clone());
        if text::width(&said) + share.len() < line.width.into() {
            Line::styled(share, look.muted()).right_aligned().render(line, buffer);
        }
        Span::styled(said, look.plain()).render(line, buffer);
    }

    fn render_calls(&self, boxes: &[CallBox], has_labels: bool, line: Rect, buffer: &mut Buffer) {
        let column = |share: f64| (share * f64::from(line.width)).round() as u16;
        for call in boxes {
            let mut x = column(call.start);
            let mut width = column(call.end) - x;
            // A call on the stack gets at least one column, even if its width rounds to zero.
            if width == 0 && call.state.is_on_stack() {
                x = ((call.start * f64::from(line.width)) as u16).min(line.width - 1);
                width = 1;
            }
            let label = if has_labels { call.label.as_str() } else { "" };
            self.call_box(call, label, width.into())
                .render(Rect { x: line.x + x, width, ..line }, buffer);
        }
    }

    /// Draws one call as a box followed by a gap, or a group of very narrow calls as a single bar.
    fn call_box(&self, node: &CallBox, label: &str, width: usize) -> Line<'static> {
        let look = self.look;
        let ink = node.ink;
        let is_flat = look.settings.painter() == Painter::Tiles;
        let filling = match node.state {
            _ if is_flat => " ",
            CallState::Done => "▒",
            CallState::Waiting => "═",
            CallState::Current => "█",
            CallState::ToCome => "·",
        };
        let style = match ink {
            _ if is_flat => look.on(ink),
            Ink::Piece(_) | Ink::Current => look.sample(ink),
            _ => look.plain(),
        };
        let has_gap = !node.is_group && width > 0 && (is_flat || width > 1);
        let inner = width - usize::from(has_gap);
        let before = (width - label.len()) / 2;
        let before = before.min(inner - label.len());
        let label_style =
            if node.state == CallState::Current { look.highlight().bold() } else { style };
        Line::from(vec![
            Span::styled(filling.repeat(before), style),
            Span::styled(label.to_owned(), label_style),
            Span::styled(filling.repeat(inner - before - label.len()), style),
            match (has_gap, is_flat) {
                (false, _) => Span::default(),
                (true, true) => Span::styled("▊", look.sample(ink).bg(Color::Reset)),
                (true, false) => Span::raw(" "),
            },
        ])
    }
}
