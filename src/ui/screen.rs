//! Turns frames into the fewest bytes that bring a terminal from one to the next.
//!
//! This stands in for ratatui's backend, which sends the 16 basic colours as `38;5;n`, sends bytes
//! for an unchanged frame, and asks for the cursor's position in order to clear the screen.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Modifier};

use crate::app::App;
use crate::text;

const MODIFIERS: [(Modifier, &str); 3] =
    [(Modifier::BOLD, "1;"), (Modifier::UNDERLINED, "4;"), (Modifier::REVERSED, "7;")];

/// What a terminal is showing.
#[derive(Default)]
pub struct Screen {
    /// `None` when that is not known.
    shown: Option<Buffer>,
    spare: Buffer,
}

impl Screen {
    /// Makes the next frame start from a cleared screen.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    /// The bytes that show `app`; none if it looks as it did.
    pub fn frame(&mut self, app: &App) -> String {
        let area = Rect::from((Position::ORIGIN, app.size()));
        let mut next = std::mem::take(&mut self.spare);
        next.resize(area);
        next.reset();
        super::draw(app, &mut next);

        let mut writer = Writer { width: area.width, ..Writer::default() };
        let mut shown = self.shown.take().filter(|shown| shown.area == area).unwrap_or_else(|| {
            writer.out += "\x1b[m\x1b[2J";
            Buffer::empty(area)
        });
        // Terminals differ on what is left of a wide character when half of it is overwritten.
        for (position, (old, new)) in
            area.positions().zip(shown.content.iter_mut().zip(&next.content))
        {
            if old.symbol().len() > 1 && old != new && text::width(old.symbol()) > 1 {
                writer.cell(position.x, position.y, Pen::default(), "  ");
                old.reset();
            }
        }
        // A cursor move is a third of the bytes of a colour change, so each pen does all its cells.
        // Pen, row and column are packed into one number, which sorts several times faster.
        let packed = |(x, y, cell)| Pen::of(cell).rank() << 32 | u64::from(y) << 16 | u64::from(x);
        let mut changes: Vec<_> = shown.diff_iter(&next).map(packed).collect();
        changes.sort_unstable();
        for (x, y) in changes.into_iter().map(|change| (change as u16, (change >> 16) as u16)) {
            writer.cell(x, y, Pen::of(&next[(x, y)]), next[(x, y)].symbol());
        }
        writer.set_pen(Pen::default());
        (self.shown, self.spare) = (Some(next), shown);
        writer.out
    }
}

/// Colours are palette indices, and `None` is the terminal's own.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Pen {
    bg: Option<u8>,
    modifier: u16,
    fg: Option<u8>,
}

impl Pen {
    fn of(cell: &Cell) -> Self {
        let index = |colour| if let Color::Indexed(index) = colour { Some(index) } else { None };
        Self { bg: index(cell.bg), modifier: cell.modifier.bits(), fg: index(cell.fg) }
    }

    /// Plain text comes first, and pens with one background come together.
    fn rank(self) -> u64 {
        let rank = |colour: Option<u8>| colour.map_or(0, |index| u64::from(index) + 1);
        rank(self.bg) << 20 | u64::from(self.modifier) << 9 | rank(self.fg)
    }
}

#[derive(Default)]
struct Writer {
    out: String,
    pen: Pen,
    cursor: Option<(u16, u16)>,
    width: u16,
}

impl Writer {
    fn cell(&mut self, x: u16, y: u16, pen: Pen, symbol: &str) {
        self.move_to(x, y);
        // The colour of a plain space's lettering cannot be seen, so it need not be sent.
        self.set_pen(if symbol == " " && pen.modifier | self.pen.modifier == 0 {
            Pen { fg: self.pen.fg, ..pen }
        } else {
            pen
        });
        self.out += symbol;
        let end = x + if symbol.len() == 1 { 1 } else { text::width(symbol) as u16 };
        // Terminals differ on where the cursor is after the last column.
        self.cursor = (end < self.width).then_some((end, y));
    }

    fn move_to(&mut self, x: u16, y: u16) {
        let Some((column, row)) = self.cursor.filter(|&(_, row)| (row..=row + 2).contains(&y))
        else {
            self.push("\x1b[", y + 1, ";");
            return self.push("", x + 1, "H");
        };
        // A vertical tab goes down like a line feed, but no terminal driver adds a return to it.
        self.out.extend((row..y).map(|_| '\x0b'));
        match (x.saturating_sub(column), column.saturating_sub(x)) {
            (0, left @ 0..=3) => self.out.extend((0..left).map(|_| '\x08')),
            (0, left) => self.push("\x1b[", left, "D"),
            (1, _) => self.out += "\x1b[C",
            (right, _) => self.push("\x1b[", right, "C"),
        }
    }

    fn set_pen(&mut self, pen: Pen) {
        if pen == self.pen {
            return;
        }
        self.out += "\x1b[";
        // A VT100 can only turn all attributes off at once.
        if pen == Pen::default() || self.pen.modifier & !pen.modifier != 0 {
            self.out += "0;";
            self.pen = Pen::default();
        }
        let added = pen.modifier & !self.pen.modifier;
        self.out.extend(
            MODIFIERS
                .iter()
                .filter(|(modifier, _)| added & modifier.bits() != 0)
                .map(|(_, code)| *code),
        );
        for (colour, old, layer) in [(pen.fg, self.pen.fg, "3"), (pen.bg, self.pen.bg, "4")] {
            match colour {
                _ if colour == old => {}
                Some(basic @ 0..8) => self.push(layer, basic.into(), ";"),
                Some(index) => {
                    self.out += layer;
                    self.push("8;5;", index.into(), ";");
                }
                None => self.push(layer, 9, ";"),
            }
        }
        self.out.pop();
        self.out.push('m');
        self.pen = pen;
    }

    fn push(&mut self, before: &str, number: u16, after: &str) {
        self.out.extend([before, itoa::Buffer::new().format(number), after]);
    }
}
