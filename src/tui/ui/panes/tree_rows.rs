//! The recursion tree, with each depth drawn across the full width so that one sees it grow.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::replay::{CallState, Replay, TreeNode, TreeRow};
use crate::scene::{Floor, Hue, Ink, Shade};
use crate::text::notation::Notation;
use crate::text::{self, Phrase};
use crate::tui::layout::Painter;
use crate::tui::ui::kit::Look;

/// A depth takes a row for its words, and one for its calls.
const ROWS_PER_DEPTH: usize = 2;
/// The rows are as wide as a multiple of this, so that sixteen calls are all equally wide.
const WIDTH_GRAIN: u16 = 16;
/// More calls than this are written as a power of four.
const MAX_CALLS_IN_DIGITS: u128 = 999_999;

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
        let rows = self.replay.tree(width.into());
        let all_calls: f64 = rows.iter().map(|row| row.count.calls as f64).sum();
        let count = self.depths.unwrap_or(rows.len()).min(rows.len());
        let current = self.replay.moment().stack.len().saturating_sub(1);
        let height = usize::from(area.height).saturating_sub(self.total.iter().len());

        let mut lines = area.rows();
        let mut next_depth = 0;
        for depth in shown_depths(count, current, height) {
            if depth > next_depth
                && let Some(line) = lines.next()
            {
                let said = look.say(Phrase::MoreDepths { count: depth - next_depth });
                Line::styled(said, look.styles.muted()).centered().render(line, buffer);
            }
            next_depth = depth + 1;
            let Some((words, calls)) = lines.next().zip(lines.next()) else { break };
            self.render_words(&rows[depth], depth, all_calls, words, buffer);
            self.render_calls(&rows[depth], calls, buffer);
        }
        if let Some((line, total)) = lines.next().zip(self.total) {
            Line::styled(look.say(total.clone()), look.styles.strong())
                .right_aligned()
                .render(line, buffer);
        }
    }
}

impl Tree<'_> {
    /// The rows that so many depths take with their sum, when none is left out.
    pub fn full_height(depths: u16) -> u16 {
        ROWS_PER_DEPTH as u16 * depths + 1
    }

    /// How many calls the row has and on what, and their share of all the calls.
    fn render_words(
        &self,
        row: &TreeRow,
        depth: usize,
        all_calls: f64,
        line: Rect,
        buffer: &mut Buffer,
    ) {
        let look = self.look;
        let calls = row.count.calls;
        let count =
            if calls <= MAX_CALLS_IN_DIGITS { calls.to_string() } else { format!("4^{depth}") };
        let said = look.say(match row.count.size {
            Some(size) => Phrase::CallsOn { count, size: Notation::dimensions(size) },
            None => Phrase::CallsOnParts { count },
        });
        let share = match 100.0 * calls as f64 / all_calls.max(1.0) {
            ..0.5 => "<1%".to_owned(),
            percent => format!("{percent:.0}%"),
        };
        // Until the tree is unrolled, there is no whole to have a share of.
        if self.depths.is_none() && text::width(&said) + share.len() < line.width.into() {
            Line::styled(share, look.styles.muted()).right_aligned().render(line, buffer);
        }
        Span::styled(said, look.styles.plain()).render(line, buffer);
    }

    fn render_calls(&self, row: &TreeRow, line: Rect, buffer: &mut Buffer) {
        let column = |share: f64| (share * f64::from(line.width)).round() as u16;
        let is_on_stack =
            |node: &&TreeNode| matches!(node.state, CallState::Waiting | CallState::Current);
        // Numbers on some boxes of a row and not on others would look like a difference between them.
        let has_room = |node: &TreeNode| {
            label_of(node).len() < usize::from(column(node.end) - column(node.start))
        };
        let has_labels = row.nodes.iter().filter(|node| node.call.is_some()).all(has_room);
        let others = row.nodes.iter().filter(|node| !is_on_stack(node));
        // A call on the stack comes last and gets a column, however narrow its true place is.
        for node in others.chain(row.nodes.iter().filter(is_on_stack)) {
            let mut x = column(node.start);
            let mut width = column(node.end) - x;
            if width == 0 && is_on_stack(&node) {
                x = ((node.start * f64::from(line.width)) as u16).min(line.width - 1);
                width = 1;
            }
            let label = if has_labels { label_of(node) } else { String::new() };
            self.node(node, row, &label, width.into())
                .render(Rect { x: line.x + x, width, ..line }, buffer);
        }
    }

    /// A call is a box with a gap after it, and a crowd is a bar.
    fn node(&self, node: &TreeNode, row: &TreeRow, label: &str, width: usize) -> Line<'static> {
        let styles = self.look.styles;
        let ink = self.ink(node, row);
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
        let has_gap = node.call.is_some() && width > 0 && (is_flat || width > 1);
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

    fn ink(&self, node: &TreeNode, row: &TreeRow) -> Ink {
        let own_hue = |call| self.replay.run().hue_of(&call, self.look.settings.colouring);
        match node.state {
            CallState::Current => Ink::Current,
            CallState::Waiting => Ink::Frame,
            CallState::ToCome => Ink::Bare(Floor::Whole),
            // A call on a single cell places no tromino, so it has no hue.
            CallState::Done if row.count.trominoes == 0 => Ink::Begun,
            CallState::Done => {
                let hue = row.count.hue.or_else(|| node.call.and_then(own_hue));
                Ink::Piece(hue.unwrap_or(Hue::Shade(Shade::FineEven)))
            }
        }
    }
}

/// The number of the node's tromino, if it has one.
fn label_of(node: &TreeNode) -> String {
    node.call
        .filter(|call| call.trominoes > 0)
        .map(|call| call.number.to_string())
        .unwrap_or_default()
}

/// The depths, of `count`, that are shown in `height` rows. The `current` one comes first, then the
/// leaves and the root, and then those nearest to the current one.
fn shown_depths(count: usize, current: usize, height: usize) -> Vec<usize> {
    let mut wanted: Vec<_> = (0..count).collect();
    wanted.sort_by_key(|&depth| {
        (depth != current, depth + 1 != count, depth != 0, depth.abs_diff(current))
    });
    let first_few = |few: usize| {
        let mut depths = wanted[..few].to_vec();
        depths.sort_unstable();
        depths
    };
    // Each gap takes a row, which counts the depths that it leaves out.
    let rows_for = |depths: &[usize]| {
        let gaps = depths.windows(2).filter(|pair| pair[1] > pair[0] + 1).count();
        ROWS_PER_DEPTH * depths.len() + gaps + usize::from(depths[0] > 0)
    };
    let most = count.min(height / ROWS_PER_DEPTH);
    (1..=most).rev().map(first_few).find(|depths| rows_for(depths) <= height).unwrap_or_default()
}
