//! The recursion tree, with each depth drawn across the full width so that one sees it grow.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::replay::{CallBox, CallState, DiagramLine, DiagramRequest, LINES_PER_DEPTH, Replay};
use crate::scene::Ink;
use crate::text::{self, Phrase};
use crate::tui::layout::Painter;
use crate::tui::ui::kit::Look;

/// The rows are as wide as a multiple of this, so that sixteen calls are all equally wide.
const WIDTH_GRAIN: u16 = 16;

/// As many depths as there is room for, and below them the sum.
pub struct Tree<'a> {
    pub look: Look,
    pub replay: &'a Replay,
    /// How many depths are unrolled, if not all.
    pub depths: Option<usize>,
    pub total: Option<&'a Phrase>,
}

impl Widget for Tree<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let look = self.look;
        let width = if area.width < WIDTH_GRAIN {
            area.width
        } else {
            area.width / WIDTH_GRAIN * WIDTH_GRAIN
        };
        let area = Rect { x: area.x + (area.width - width) / 2, width, ..area };
        let height = usize::from(area.height).saturating_sub(self.total.iter().len());
        let request = DiagramRequest {
            columns: width.into(),
            height,
            depths: self.depths,
            colouring: look.settings.colouring,
        };
        let diagram = self.replay.tree_diagram(request);
        for (content, line) in diagram.iter().zip(area.rows()) {
            match content {
                DiagramLine::Gap(words) => {
                    Line::styled(look.say(words.clone()), look.styles.muted())
                        .centered()
                        .render(line, buffer)
                }
                DiagramLine::Words { calls, share } => {
                    self.render_words(calls, share, line, buffer)
                }
                DiagramLine::Boxes(boxes) => self.render_calls(boxes, line, buffer),
            }
        }
        if let Some((line, total)) = area.rows().nth(diagram.len()).zip(self.total) {
            Line::styled(look.say(total.clone()), look.styles.strong())
                .right_aligned()
                .render(line, buffer);
        }
    }
}

impl Tree<'_> {
    /// The rows that so many depths take with their sum, when none is left out.
    pub fn full_height(depths: u16) -> u16 {
        LINES_PER_DEPTH as u16 * depths + 1
    }

    fn render_words(&self, calls: &Phrase, share: &str, line: Rect, buffer: &mut Buffer) {
        let look = self.look;
        let said = look.say(calls.clone());
        if text::width(&said) + share.len() < line.width.into() {
            Line::styled(share, look.styles.muted()).right_aligned().render(line, buffer);
        }
        Span::styled(said, look.styles.plain()).render(line, buffer);
    }

    fn render_calls(&self, boxes: &[CallBox], line: Rect, buffer: &mut Buffer) {
        let column = |share: f64| (share * f64::from(line.width)).round() as u16;
        for call in boxes {
            let mut x = column(call.start);
            let mut width = column(call.end) - x;
            // A call on the stack gets a column, however narrow its true place is.
            if width == 0 && call.state.is_on_stack() {
                x = ((call.start * f64::from(line.width)) as u16).min(line.width - 1);
                width = 1;
            }
            self.call_box(call, width.into()).render(Rect { x: line.x + x, width, ..line }, buffer);
        }
    }

    /// A call is a box with a gap after it, and a crowd is a bar.
    fn call_box(&self, node: &CallBox, width: usize) -> Line<'static> {
        let styles = self.look.styles;
        let ink = node.ink;
        let label = node.label.as_str();
        let is_flat = self.look.settings.painter() == Painter::Flat;
        let filling = match node.state {
            _ if is_flat => " ",
            CallState::Done => "▒",
            CallState::Waiting => "═",
            CallState::Current => "█",
            CallState::ToCome => "·",
        };
        let style = match ink {
            _ if is_flat => styles.on(ink),
            Ink::Piece(_) | Ink::Current => styles.sample(ink),
            _ => styles.plain(),
        };
        let has_gap = !node.is_crowd && width > 0 && (is_flat || width > 1);
        let inner = width - usize::from(has_gap);
        let before = (width - label.len()) / 2;
        let before = before.min(inner - label.len());
        let label_style =
            if node.state == CallState::Current { styles.highlight().bold() } else { style };
        Line::from(vec![
            Span::styled(filling.repeat(before), style),
            Span::styled(label.to_owned(), label_style),
            Span::styled(filling.repeat(inner - before - label.len()), style),
            match (has_gap, is_flat) {
                (false, _) => Span::default(),
                (true, true) => Span::styled("▊", styles.sample(ink).bg(Color::Reset)),
                (true, false) => Span::raw(" "),
            },
        ])
    }
}
