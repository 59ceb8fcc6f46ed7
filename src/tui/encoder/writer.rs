//! Writes characters and escape sequences, and keeps track of the cursor and the pen.

use std::iter::repeat_n;

use ratatui::layout::Position;

use super::pen::Pen;

/// Up to this many columns back, backspaces are shorter than a sequence.
const MAX_BACKSPACES: u16 = 3;

#[derive(Debug, Default)]
pub struct Writer {
    out: String,
    pen: Pen,
    /// Where the terminal's cursor is, if that is known.
    cursor: Option<Position>,
}

impl Writer {
    pub fn take_output(&mut self) -> String {
        std::mem::take(&mut self.out)
    }

    pub fn cursor(&self) -> Option<Position> {
        self.cursor
    }

    pub fn forget_cursor(&mut self) {
        self.cursor = None;
    }

    /// Writes a sequence that changes neither the cursor's place nor the pen.
    pub fn send(&mut self, sequence: &str) {
        self.out.push_str(sequence);
    }

    /// Writes `symbol`, which takes `width` columns, at the cursor.
    pub fn print(&mut self, symbol: &str, width: u16, pen: Pen) {
        self.set_pen(if symbol == " " { pen.for_space(self.pen) } else { pen });
        self.out.push_str(symbol);
        if let Some(cursor) = &mut self.cursor {
            cursor.x += width;
        }
    }

    pub fn set_pen(&mut self, pen: Pen) {
        if pen != self.pen {
            pen.write_change(self.pen, &mut self.out);
            self.pen = pen;
        }
    }

    /// Moves by the shortest sequence that every terminal takes alike. That rules out a line feed and
    /// a vertical tab, to which some drivers and consoles add a carriage return.
    pub fn move_to(&mut self, target: Position) {
        match self.cursor.replace(target) {
            Some(from) if from.y == target.y => self.move_along_row(from.x, target.x),
            Some(from)
                if from.y < target.y
                    && (target.x..=target.x + MAX_BACKSPACES).contains(&from.x) =>
            {
                self.step(target.y - from.y, 'B');
                self.move_along_row(from.x, target.x);
            }
            _ => self.sequence(&[target.y + 1, target.x + 1], 'H'),
        }
    }

    fn move_along_row(&mut self, from: u16, to: u16) {
        let distance = from.abs_diff(to);
        if to <= from && distance <= MAX_BACKSPACES {
            self.out.extend(repeat_n('\x08', distance.into()));
        } else {
            self.step(distance, if to < from { 'D' } else { 'C' });
        }
    }

    /// Moves by `distance` in the direction that `command` stands for. A distance of 1 is implied.
    fn step(&mut self, distance: u16, command: char) {
        self.sequence(if distance == 1 { &[] } else { std::slice::from_ref(&distance) }, command);
    }

    fn sequence(&mut self, parameters: &[u16], command: char) {
        self.out.push_str("\x1b[");
        for (index, &parameter) in parameters.iter().enumerate() {
            if index > 0 {
                self.out.push(';');
            }
            self.out.push_str(itoa::Buffer::new().format(parameter));
        }
        self.out.push(command);
    }
}
