//! The Recursion tree pane: the path to the current call, and what the calls at each depth add up to.

use ratatui::buffer::Buffer;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::Widget;

use super::legend::quadrant_arrow;
use crate::board::tiling::BoardSize;
use crate::replay::{CallState, Cost, Replay, TreeNode, TreeRow};
use crate::scene::Ink;
use crate::text::notation::Notation;
use crate::text::{self, Phrase, Term};
use crate::tui::app::Colours;
use crate::tui::ui::kit::{Look, PaneBorder};

const MIN_SIZE_WIDTH: u16 = 6;
const CALLS_WIDTH: u16 = 6;
const MAX_NODE_WIDTH: u16 = 9;
/// The tree keeps at least this many rows before the cost gets all of its lines.
const MIN_TREE_ROWS: usize = 7;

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
        PaneBorder::new(look, look.term(Term::RecursionTree))
            .status(look.term(Term::Calls))
            .footnote(counts)
            .render(pane, buffer);

        let area = PaneBorder::text_area(pane);
        let rows = replay.tree();
        let cost = replay.run().cost();
        let working = self.working(
            &cost,
            usize::from(area.height).saturating_sub(MIN_TREE_ROWS.min(2 * rows.len() - 1) + 1),
        );
        let tree = Tree { look, replay, rows: &rows, total: cost.total.as_ref() };
        let tree_height = tree.full_height().min(area.height.saturating_sub(working.len() as u16));
        let gap = u16::from(tree_height + (working.len() as u16) < area.height);
        let [tree_area, _, working_area] =
            Layout::vertical([Length(tree_height), Length(gap), Fill(1)]).areas(area);
        tree.render(tree_area, buffer);
        Text::from(working).render(working_area, buffer);
    }
}

impl TreePane<'_> {
    /// Each depth takes two rows. The rest are the border, a gap and the cost in full.
    pub fn full_height(depths: u16, cost: &Cost) -> u16 {
        2 * depths + 3 + cost.line_count() as u16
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

/// The tree alone: a row for each depth that there is room for, and below them the sum.
pub struct Tree<'a> {
    pub look: Look,
    pub replay: &'a Replay,
    pub rows: &'a [TreeRow],
    pub total: Option<&'a Phrase>,
}

impl Widget for Tree<'_> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let [sizes, nodes, calls] =
            Layout::horizontal([Length(self.size_width()), Fill(1), Length(CALLS_WIDTH)])
                .areas(area);
        let columns = NodeColumns::new(nodes);
        let entries = self.entries(usize::from(area.height).saturating_sub(1));
        let mut ys = area.top()..area.bottom();
        for (entry, y) in entries.into_iter().zip(&mut ys) {
            let at = |column: Rect| Rect { y, height: 1, ..column };
            match entry {
                Entry::Branches { above } => {
                    self.branches(above, columns).render(at(nodes), buffer)
                }
                Entry::Hidden { depths } => {
                    let said = self.look.say(Phrase::MoreDepths { count: depths });
                    Line::from(Span::styled(said, self.look.styles.muted()))
                        .centered()
                        .render(at(area), buffer);
                }
                Entry::Row { depth } => {
                    let count = self.rows[depth].count;
                    let size =
                        count.size.map_or(self.look.term(Term::Mixed).to_owned(), size_label);
                    Span::styled(size, self.look.styles.muted()).render(at(sizes), buffer);
                    self.nodes(depth, columns).render(at(nodes), buffer);
                    Line::raw(calls_at(count.calls, depth))
                        .right_aligned()
                        .render(at(calls), buffer);
                }
            }
        }
        if let Some((y, total)) = ys.next().zip(self.total) {
            let total = Span::styled(self.look.say(total.clone()), self.look.styles.strong());
            Line::from(total).right_aligned().render(Rect { y, height: 1, ..area }, buffer);
        }
    }
}

/// What one row of the screen shows.
#[derive(Clone, Copy)]
enum Entry {
    Row {
        depth: usize,
    },
    /// The lines from the call on the path at this depth down to the calls that it makes.
    Branches {
        above: usize,
    },
    Hidden {
        depths: usize,
    },
}

/// Where the four nodes of a row stand, in columns from the left of their area.
#[derive(Clone, Copy)]
struct NodeColumns {
    width: usize,
    indent: usize,
}

impl NodeColumns {
    fn new(area: Rect) -> Self {
        let width = (area.width.saturating_sub(3) / 4).min(MAX_NODE_WIDTH);
        Self {
            width: width.into(),
            indent: usize::from(area.width.saturating_sub(4 * width + 3) / 2),
        }
    }

    /// The first column of the node at `index` in a row of `count`, which is centred.
    fn start(self, index: usize, count: usize) -> usize {
        self.indent + (self.width + 1) * (2 * index + 4 - count) / 2
    }

    fn middle(self, index: usize, count: usize) -> usize {
        self.start(index, count) + self.width / 2
    }
}

impl Tree<'_> {
    /// The rows that the tree takes when nothing is left out.
    pub fn full_height(&self) -> u16 {
        2 * self.rows.len() as u16
    }

    /// The first column is as wide as the size of the whole board needs.
    fn size_width(&self) -> u16 {
        let needed = text::width(&size_label(self.replay.board().size())) + 1;
        MIN_SIZE_WIDTH.max(needed as u16)
    }

    /// Fills `height` rows. The depths nearest to the current call are kept, and so is the root.
    fn entries(&self, height: usize) -> Vec<Entry> {
        let current = self.rows.iter().rposition(|row| row.on_path.is_some()).unwrap_or(0);
        let with = |shown_depths: usize, has_branches: bool| {
            let end = (current + 2).max(shown_depths).min(self.rows.len());
            let start = end - shown_depths;
            let mut entries = Vec::new();
            for depth in 0..self.rows.len() {
                // A row that would only count one depth might as well show it.
                let is_shown =
                    depth == 0 || (start..end).contains(&depth) || (start == 2 && depth == 1);
                match entries.last_mut() {
                    Some(Entry::Hidden { depths }) if !is_shown => *depths += 1,
                    _ if !is_shown => entries.push(Entry::Hidden { depths: 1 }),
                    Some(Entry::Row { .. }) if has_branches => {
                        entries.extend([Entry::Branches { above: depth - 1 }, Entry::Row { depth }])
                    }
                    _ => entries.push(Entry::Row { depth }),
                }
            }
            entries
        };
        let all = self.rows.len();
        // Branches are given up to show every depth, or where they would leave too few.
        let attempts = [(all, true), (all, false)].into_iter();
        let attempts = attempts
            .chain((3..all).rev().map(|shown| (shown, true)))
            .chain((1..all).rev().map(|shown| (shown, false)));
        let possible = attempts.filter(|&(shown, _)| shown <= height);
        possible
            .map(|(shown, has_branches)| with(shown, has_branches))
            .find(|entries| entries.len() <= height)
            .unwrap_or_default()
    }

    fn nodes(&self, depth: usize, columns: NodeColumns) -> Line<'static> {
        let nodes = &self.rows[depth].nodes;
        // Where the calls at a depth differ in size, their sizes say more than their numbers.
        let has_room = |node: &TreeNode| text::width(&size_of(node)) <= columns.width;
        let shows_sizes = self.rows[depth].count.size.is_none() && nodes.iter().all(has_room);
        let mut line = Line::default();
        for (index, node) in nodes.iter().enumerate() {
            line.push_span(" ".repeat(columns.start(index, nodes.len()) - line.width()));
            let text =
                format!("{:^1$}", self.name(node, shows_sizes, columns.width), columns.width);
            line.push_span(Span::styled(text, self.style(node)));
        }
        line
    }

    /// A node shows its size or its tromino's number, or its quadrant where the number has no room.
    fn name(&self, node: &TreeNode, shows_size: bool, width: usize) -> String {
        // Without colour, brackets tell the calls that wait and those that are to come.
        let [open, close] = match node.state {
            _ if self.look.settings.colours != Colours::None => ["", ""],
            CallState::Waiting => ["[", "]"],
            CallState::ToCome => ["(", ")"],
            CallState::Done | CallState::Current => ["", ""],
        };
        let label = if shows_size { size_of(node) } else { node.call.number.to_string() };
        let name = match node.call.trominoes {
            0 => "·".to_owned(),
            _ if text::width(&label) + open.len() + close.len() <= width => label,
            _ => quadrant_arrow(node.quadrant).to_string(),
        };
        format!("{open}{name}{close}")
    }

    fn style(&self, node: &TreeNode) -> Style {
        let styles = self.look.styles;
        let hue = self.replay.run().hue_of(&node.call, self.look.settings.colouring);
        match (node.state, hue) {
            (CallState::Current, _) => styles.highlight().bold(),
            (CallState::Waiting, Some(hue)) => styles.on(Ink::Piece(hue)).bold(),
            (CallState::Done, Some(hue)) if self.replay.is_finished() => styles.on(Ink::Piece(hue)),
            (CallState::Done, Some(hue)) => styles.on(Ink::Faded(hue)),
            (CallState::Done | CallState::Waiting, None) => styles.on(Ink::SUBJECT),
            (CallState::ToCome, _) => styles.on(Ink::OUTSIDE),
        }
    }

    fn branches(&self, above: usize, columns: NodeColumns) -> Span<'static> {
        let upper = &self.rows[above];
        let count = self.rows[above + 1].nodes.len();
        let Some(parent) = upper.on_path.filter(|_| count > 0) else { return Span::default() };
        let up = columns.middle(parent, upper.nodes.len());
        let downs: Vec<_> = (0..count).map(|index| columns.middle(index, count)).collect();
        // A single call may stand to one side of its caller.
        let first = downs[0].min(up);
        let last = downs[count - 1].max(up);
        let glyph = |x: usize| match (x == up, downs.contains(&x)) {
            _ if x < first => ' ',
            (true, _) if first == last => '│',
            (true, false) if x == first => '└',
            (true, false) if x == last => '┘',
            (true, _) if x == first => '├',
            (true, _) if x == last => '┤',
            (false, _) if x == first => '┌',
            (false, _) if x == last => '┐',
            (true, true) => '┼',
            (true, false) => '┴',
            (false, true) => '┬',
            (false, false) => '─',
        };
        Span::styled((0..=last).map(glyph).collect::<String>(), self.look.styles.muted())
    }
}

fn size_of(node: &TreeNode) -> String {
    Notation::dimensions(node.call.window.size())
}

fn size_label(size: BoardSize) -> String {
    let in_full = Notation::dimensions(size);
    if text::width(&in_full) < MIN_SIZE_WIDTH.into() {
        in_full
    } else {
        Notation::dimensions_in_short(size)
    }
}

/// The calls at `depth`, as a power where the digits have no room.
fn calls_at(calls: u128, depth: usize) -> String {
    let digits = calls.to_string();
    if digits.len() < CALLS_WIDTH.into() { digits } else { format!("4^{depth}") }
}
