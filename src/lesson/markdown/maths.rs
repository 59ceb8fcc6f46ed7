//! Turns the TeX between dollar signs into plain text, such as `(4^k − 1)/3`, or into MathML.
//!
//! `pulldown-latex` parses the TeX. A formula stays as it was typed if the parser rejects it, or if
//! a part of it, such as an accent, has no unambiguous form in plain text.

use std::iter::Peekable;
use std::sync::LazyLock;
use std::thread;

use itertools::Itertools;
use pulldown_latex::config::{DisplayMode, RenderConfig};
use pulldown_latex::event::{
    Content, DelimiterType, Dimension, DimensionUnit, EnvironmentFlow, Event, Font, Grouping,
    ScriptPosition, ScriptType, StateChange, Visual,
};
use pulldown_latex::{Parser, Storage};
use regex_lite::Regex;

use crate::text::{self, pattern};

/// Formulas that nest deeper than this stay as they were typed, so the stack cannot overflow.
const MAX_DEPTH: usize = 50;
const STACK_PER_COMMAND: usize = 64 << 10;

/// Converts `tex` to plain text, if possible. A formula with several rows gives several lines.
pub fn to_text(tex: &str) -> Option<String> {
    with_events(tex, |events| {
        let mut walk = Walk { events: events.into_iter().peekable(), is_tight: false, depth: 0 };
        let pieces = walk.sequence()?;
        Some(walk.joined(&pieces)).filter(|text| !text.is_empty())
    })
}

/// Converts `tex` to a `<math>` element, if it parses. A formula that `stands_apart` is a block.
pub fn to_mathml(tex: &str, stands_apart: bool) -> Option<String> {
    with_events(tex, |events| {
        // The crate escapes text, but not the name of a function, nor a sign such as `<`.
        let made_safe = |event| match event {
            Event::Content(Content::Function(name)) if name.contains(['<', '>', '&']) => {
                Ok::<_, std::fmt::Error>(Event::Content(Content::Text(name)))
            }
            other => Ok(other),
        };
        let display_mode = if stands_apart { DisplayMode::Block } else { DisplayMode::Inline };
        let config = RenderConfig { display_mode, ..RenderConfig::default() };
        let mut mathml = String::new();
        pulldown_latex::push_mathml(&mut mathml, events.into_iter().map(made_safe), config).ok()?;
        Some(mathml.replace("<</", "&lt;</").replace("<\u{338}", "≮").replace("&</", "&amp;</"))
    })
}

/// Writes `sign` and then a superscript or subscript, bracketed unless it is one number or letter.
pub fn script(sign: char, text: &str) -> String {
    let is_simple = text.chars().count() <= 1 || text.chars().all(char::is_numeric);
    if is_simple { format!("{sign}{text}") } else { format!("{sign}({text})") }
}

/// Parses `tex`, and gives its events to `convert`.
fn with_events(
    tex: &str,
    convert: impl FnOnce(Vec<Event>) -> Option<String> + Send,
) -> Option<String> {
    // TeX reads `2^10` as 2^1 followed by 0, which is seldom what was meant.
    static LONG_SCRIPT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[^\\])[_^][0-9]{2}"));
    if LONG_SCRIPT.is_match(tex) {
        return None;
    }
    // A bare `%` would start a TeX comment and hide the rest, which nobody means in Markdown.
    let tex = tex.replace("\\%", "%").replace('%', "\\%");
    // Markdown editors accept `\\` rows with no environment around them, so one is added if needed.
    let in_rows = tex.contains("\\\\").then(|| format!("\\begin{{aligned}}{tex}\\end{{aligned}}"));
    let work = || {
        let storage = Storage::new();
        let parse = |tex| Parser::new(tex, &storage).collect::<Result<Vec<_>, _>>().ok();
        let mut events = parse(&tex).or_else(|| parse(in_rows.as_ref()?))?;
        // The crate turns `\ ` and `~` into the text `&nbsp;`, which it would then escape.
        for event in
            events.iter_mut().filter(|event| **event == Event::Content(Content::Text("&nbsp;")))
        {
            let width = Some(Dimension::new(0.25, DimensionUnit::Em));
            *event = Event::Space { width, height: None, depth: None };
        }
        convert(events)
    };
    // The parser recurses without limit, once for each command in `\sqrt\sqrt…`. So it runs on a
    // thread whose stack is sized by the number of commands; only the part that it uses is touched.
    let stack_size = STACK_PER_COMMAND * (MAX_DEPTH + tex.matches('\\').count());
    thread::scope(|scope| {
        thread::Builder::new().stack_size(stack_size).spawn_scoped(scope, work).ok()?.join().ok()?
    })
}

/// The syntactic role of a piece, which decides the spaces and brackets around it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Number,
    /// A letter or a symbol, or something in `\left` and `\right`.
    Operand,
    /// Words from `\text`.
    Words,
    /// A name such as `log`, or a large operator.
    Function,
    Operator,
    Slash,
    Relation,
    Open,
    Close,
    Punctuation,
    Space,
    Fraction,
    /// The two parts of `\binom`, which make sense only inside its brackets.
    Stacked,
}

/// One part of a formula, as text.
struct Piece {
    kind: Kind,
    text: String,
    /// Whether the piece ends in a script or a root, so that a name after it would seem part of it.
    is_open_ended: bool,
}

impl Piece {
    fn new(kind: Kind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), is_open_ended: false }
    }

    fn of_content(content: Content) -> Self {
        match content {
            Content::Text(words) => Self::new(Kind::Words, words),
            Content::Number(digits) => Self::new(Kind::Number, digits),
            Content::Function(name) => Self::new(Kind::Function, name),
            Content::LargeOp { content, .. } => Self::new(Kind::Function, content),
            Content::Ordinary { content: '⋯', .. } => Self::new(Kind::Operand, '…'),
            Content::Ordinary { content, .. } => Self::new(Kind::Operand, content),
            Content::BinaryOp { content: '/', .. } => Self::new(Kind::Slash, '/'),
            // Fonts have these look-alikes more often.
            Content::BinaryOp { content: '⋅', .. } => Self::new(Kind::Operator, '·'),
            Content::BinaryOp { content: '∗', .. } => Self::new(Kind::Operator, '*'),
            Content::BinaryOp { content, .. } => Self::new(Kind::Operator, content),
            Content::Relation { content, .. } => {
                let mut bytes = [0; 8];
                let sign = String::from_utf8_lossy(content.encode_utf8_to_buf(&mut bytes));
                Self::new(Kind::Relation, sign)
            }
            Content::Delimiter { content, ty: DelimiterType::Open, .. } => {
                Self::new(Kind::Open, content)
            }
            Content::Delimiter { content, .. } => Self::new(Kind::Close, content),
            Content::Punctuation(mark) => Self::new(Kind::Punctuation, mark),
        }
    }

    /// Whether a value ends here, so that a `−` after it subtracts.
    fn ends_value(&self) -> bool {
        use Kind::{Close, Fraction, Number, Operand, Words};
        matches!(self.kind, Number | Operand | Words | Close | Fraction)
    }

    /// Whether a fraction beside this needs no brackets.
    fn binds_loosely(&self) -> bool {
        matches!(self.kind, Kind::Relation | Kind::Punctuation)
            || ["+", "−", "×", "·"].contains(&self.text.as_str())
    }
}

/// Converts a formula's events to text. A method returns `None` if the formula must stay as typed.
struct Walk<'a> {
    events: Peekable<std::vec::IntoIter<Event<'a>>>,
    /// Whether operators go without spaces, as they do in a script.
    is_tight: bool,
    depth: usize,
}

impl Walk<'_> {
    /// Everything up to the end of a group, a cell or the formula.
    fn sequence(&mut self) -> Option<Vec<Piece>> {
        let mut pieces = Vec::new();
        while !matches!(self.events.peek(), None | Some(Event::End | Event::EnvironmentFlow(_))) {
            pieces.extend(self.element()?);
        }
        let has_stacked = pieces.iter().any(|piece| piece.kind == Kind::Stacked);
        (!has_stacked || pieces.len() == 1).then_some(pieces)
    }

    /// The next symbol, group, fraction or script.
    fn element(&mut self) -> Option<Vec<Piece>> {
        self.depth = Some(self.depth + 1).filter(|&depth| depth <= MAX_DEPTH)?;
        let pieces = match self.events.next()? {
            Event::Content(content) => vec![Piece::of_content(content)],
            Event::Begin(grouping) => self.group(grouping)?,
            Event::Visual(visual) => vec![self.visual(visual)?],
            Event::Script { ty, position } => vec![self.scripted(ty, position)?],
            Event::Space { width: Some(width), .. } if width.value > 0.0 => {
                vec![Piece::new(Kind::Space, " ")]
            }
            Event::Space { .. } | Event::StateChange(_) => Vec::new(),
            Event::End | Event::EnvironmentFlow(_) => return None,
        };
        self.depth -= 1;
        Some(pieces)
    }

    fn group(&mut self, grouping: Grouping) -> Option<Vec<Piece>> {
        let upright = Event::StateChange(StateChange::Font(Some(Font::UpRight)));
        let is_upright = self.events.peek() == Some(&upright);
        let pieces = match grouping {
            Grouping::Normal | Grouping::LeftRight(..) => self.sequence()?,
            Grouping::Cases { left: true } => vec![self.table("{ ", "   ")?],
            Grouping::Matrix { .. } | Grouping::Array(_) | Grouping::Cases { .. } => {
                vec![self.table("", "  ")?]
            }
            _ => vec![self.table("", " ")?],
        };
        self.events.next_if_eq(&Event::End)?;
        // Upright letters are a name, as in `\mathrm{mod}`.
        let is_letter = |piece: &Piece| piece.text.chars().all(char::is_alphabetic);
        if is_upright && pieces.len() > 1 && pieces.iter().all(is_letter) {
            return Some(vec![Piece::new(Kind::Function, self.joined(&pieces))]);
        }
        let Grouping::LeftRight(open, close) = grouping else { return Some(pieces) };
        let inside = self.joined(&pieces);
        let text = match &pieces[..] {
            [Piece { kind: Kind::Stacked, .. }] => format!("C({inside})"),
            _ => {
                let [open, close] = [open, close].map(String::from_iter);
                let width = inside.lines().map(text::width).max().unwrap_or(0);
                let line = |line| format!("{open}{}{close}", text::pad(line, width));
                inside.split('\n').map(line).join("\n")
            }
        };
        Some(vec![Piece::new(Kind::Operand, text)])
    }

    /// Aligns an environment's rows. Each line begins with `lead`, and has `gap` between cells.
    fn table(&mut self, lead: &str, gap: &str) -> Option<Piece> {
        let mut rows = vec![Vec::new()];
        loop {
            let pieces = self.sequence()?;
            rows.last_mut()?.push(self.joined(&pieces));
            match self.events.next_if(|event| matches!(event, Event::EnvironmentFlow(_))) {
                Some(Event::EnvironmentFlow(EnvironmentFlow::Alignment)) => {}
                Some(_) => rows.push(Vec::new()),
                None => break,
            }
        }
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        if let [row] = &rows[..] {
            return Some(Piece::new(Kind::Words, lead.to_owned() + &row.join(gap)));
        }
        let mut widths: Vec<usize> = Vec::new();
        for (column, cell) in rows.iter().flat_map(|row| row.iter().enumerate()) {
            widths.resize(widths.len().max(column + 1), 0);
            widths[column] = widths[column].max(text::width(on_one_line(cell)?));
        }
        let line = |row: &Vec<String>| {
            let mut cells = row.iter().zip(&widths).map(|(cell, &width)| text::pad(cell, width));
            format!("{lead}{}", cells.join(gap).trim_end())
        };
        Some(Piece::new(Kind::Words, rows.iter().map(line).join("\n")))
    }

    fn visual(&mut self, visual: Visual) -> Option<Piece> {
        Some(match visual {
            Visual::Fraction(Some(rule)) if rule.value == 0.0 => {
                Piece::new(Kind::Stacked, format!("{}, {}", self.argument()?, self.argument()?))
            }
            Visual::Fraction(_) => {
                Piece::new(Kind::Fraction, format!("{}/{}", self.factor()?, self.factor()?))
            }
            Visual::SquareRoot => {
                let radicand = self.element()?;
                let text = format!("√{}", self.bracketed(&radicand, false)?);
                Piece { kind: Kind::Operand, text, is_open_ended: true }
            }
            Visual::Negation => {
                Piece::new(Kind::Relation, (self.argument()? == "=").then_some("≠")?)
            }
            Visual::Root => return None,
        })
    }

    /// A base with its subscript, its superscript or both.
    fn scripted(&mut self, ty: ScriptType, position: ScriptPosition) -> Option<Piece> {
        use Kind::{Close, Function, Operator, Relation};
        let base = self.element()?;
        let kind = match &base[..] {
            [piece] if matches!(piece.kind, Function | Close | Operator | Relation) => piece.kind,
            _ => Kind::Operand,
        };
        // A script directly above or below anything but an operator's name is an accent or a brace.
        if position == ScriptPosition::AboveBelow && kind != Function {
            return None;
        }
        let mut text = self.bracketed(&base, false)?;
        let signs = match ty {
            ScriptType::Subscript => "_",
            ScriptType::Superscript => "^",
            ScriptType::SubSuperscript => "_^",
        };
        let was_tight = std::mem::replace(&mut self.is_tight, true);
        for sign in signs.chars() {
            let argument = self.argument()?;
            text += &if argument == "∘" { "°".to_owned() } else { script(sign, &argument) };
        }
        self.is_tight = was_tight;
        Some(Piece { kind, text, is_open_ended: true })
    }

    /// The next element as one line.
    fn argument(&mut self) -> Option<String> {
        let pieces = self.element()?;
        on_one_line(&self.joined(&pieces)).map(str::to_owned)
    }

    /// The next element as the top or the bottom of a fraction.
    fn factor(&mut self) -> Option<String> {
        let pieces = self.element()?;
        self.bracketed(&pieces, true)
    }

    /// Joins `pieces` on one line, and brackets them unless they are a single symbol or already in
    /// brackets. A single power or root also goes without brackets if `may_be_power`.
    fn bracketed(&self, pieces: &[Piece], may_be_power: bool) -> Option<String> {
        let text = self.joined(pieces);
        let is_whole = match pieces {
            [] => true,
            [piece] => piece.kind != Kind::Fraction && (may_be_power || !piece.is_open_ended),
            _ => is_in_brackets(pieces),
        };
        on_one_line(&text)?;
        Some(if is_whole { text } else { format!("({text})") })
    }

    /// `pieces` side by side, with the spaces and brackets that keep their meaning.
    fn joined(&self, pieces: &[Piece]) -> String {
        let is_shown = |piece: &&Piece| piece.kind != Kind::Space;
        let mut lines = vec![String::new()];
        let mut wants_space = false;
        for (index, piece) in pieces.iter().enumerate() {
            if !is_shown(&piece) {
                wants_space = true;
                continue;
            }
            let before = pieces[..index].iter().rfind(is_shown);
            let after = pieces[index + 1..].iter().find(is_shown);
            let text = match piece.kind {
                Kind::Fraction if !is_clear_between(&piece.text, before, after) => {
                    format!("({})", piece.text)
                }
                _ => piece.text.clone(),
            };
            let is_sign = piece.kind == Kind::Operator && !before.is_some_and(Piece::ends_value);
            let is_spaced = matches!(piece.kind, Kind::Operator | Kind::Relation) && !is_sign;
            let is_spaced = is_spaced && !self.is_tight;
            if let Some(before) = before {
                // `<=` is one relation.
                let goes_on = before.kind == Kind::Relation && piece.kind == Kind::Relation;
                let has_space = before.text.ends_with(' ') || text.starts_with(' ');
                let needs_space =
                    wants_space || is_spaced || would_run_together(before, piece, &text);
                lines[0].extend((needs_space && !goes_on && !has_space).then_some(' '));
            }
            append(&mut lines, &text);
            wants_space = is_spaced
                || (piece.kind == Kind::Punctuation && piece.text != "." && !self.is_tight);
        }
        lines.iter().map(|line| line.trim_end()).join("\n")
    }
}

/// Whether the first of `pieces` is a round bracket that the last one closes.
fn is_in_brackets(pieces: &[Piece]) -> bool {
    let mut depth = 0;
    let closing = pieces.iter().position(|piece| {
        depth += i32::from(piece.text == "(") - i32::from(piece.text.starts_with(')'));
        depth == 0
    });
    closing == Some(pieces.len() - 1) && pieces[pieces.len() - 1].text == ")"
}

/// Whether `fraction` with no brackets would be read rightly between these neighbours.
fn is_clear_between(fraction: &str, before: Option<&Piece>, after: Option<&Piece>) -> bool {
    let is_clear = |piece: &Piece, bracket| piece.binds_loosely() || piece.kind == bracket;
    // The parser classes `!` as a closing bracket, but after a bare fraction it would seem to
    // belong to the denominator.
    let is_factorial = after.is_some_and(|piece| piece.text == "!");
    // A whole number followed by a numeric fraction is a mixed number, as in `3 1/2`.
    let is_numeric = fraction.chars().all(|character| character.is_numeric() || character == '/');
    before.is_none_or(|piece| {
        is_clear(piece, Kind::Open) || (piece.kind == Kind::Number && is_numeric)
    }) && after.is_none_or(|piece| is_clear(piece, Kind::Close))
        && !is_factorial
}

/// Whether `next`, written as `text`, would be misread straight after `before`.
fn would_run_together(before: &Piece, next: &Piece, text: &str) -> bool {
    let begins_name = text.starts_with(char::is_alphanumeric) || next.kind == Kind::Function;
    match (before.kind, next.kind) {
        _ if before.is_open_ended => begins_name || text.starts_with(['(', '√', '…']),
        (Kind::Function, _) => begins_name,
        (Kind::Number, Kind::Number) => true,
        (Kind::Number, _) if text.starts_with(char::is_numeric) => true,
        (_, Kind::Function) => before.ends_value(),
        _ => false,
    }
}

/// Appends `text` to the first of `lines`. If `text` has several lines, they are left-aligned.
fn append(lines: &mut Vec<String>, text: &str) {
    if lines.len() == 1 && !text.contains('\n') {
        return lines[0].push_str(text);
    }
    let column = lines.iter().map(|line| text::width(line)).max().unwrap_or(0);
    for (row, part) in text.split('\n').enumerate() {
        lines.resize(lines.len().max(row + 1), String::new());
        lines[row] = text::pad(&lines[row], column) + part;
    }
    let end = lines.iter().map(|line| text::width(line)).max().unwrap_or(0);
    lines[0] = text::pad(&lines[0], end);
}

fn on_one_line(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.contains('\n'))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::tiling::tests::seeded;

    #[track_caller]
    fn assert_all(cases: &[(&str, &str)]) {
        let shown = cases.iter().map(|&(tex, text)| (tex, to_text(tex).unwrap_or_default(), text));
        let wrong: Vec<_> = shown.filter(|(_, shown, text)| shown != text).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }

    #[test]
    fn formulas_read_as_one_would_type_them() {
        assert_all(&[
            (r"2^k \times 2^k", "2^k × 2^k"),
            (r"\frac{4^k-1}{3}", "(4^k − 1)/3"),
            (r"\frac{(l+r)}{2} + \frac{(a)(b)}{2}", "(l + r)/2 + ((a)(b))/2"),
            (r"a \oplus_k b \mathrm{mod} Q", "a ⊕_k b mod Q"),
            (r"k\ge1", "k ≥ 1"),
            (r"2^{k-1}\times2^{10}", "2^(k−1) × 2^10"),
            (r"\Theta(n\log_2 n)", "Θ(n log_2 n)"),
            (r"\{0,1\}, a*b, -1", "{0,1}, a * b, −1"),
            (r"\sum_{i=0}^{k} 4^i", "∑_(i=0)^k 4^i"),
            (r"\left\lfloor \sqrt{n+1} \right\rfloor", "⌊√(n + 1)⌋"),
            (r"4^k \equiv 1 \pmod 3 \text{ for all } k", "4^k ≡ 1 (mod 3) for all k"),
            (r"90^\circ, \binom{n}{2}, f'(x), n!", "90°, C(n, 2), f′(x), n!"),
            (r"k<=3, a \not= b, n \bmod 2", "k <= 3, a ≠ b, n mod 2"),
            (r"50% + 25\% = 3.5", "50% + 25% = 3.5"),
            (r"1 + 4 + \cdots + 4^k, \mathrm{O}(n/2)", "1 + 4 + … + 4^k, O(n/2)"),
        ]);
    }

    #[test]
    fn nothing_changes_its_meaning_on_one_line() {
        assert_all(&[
            (r"\frac{1}{3}\left(4^k-1\right)", "(1/3)(4^k − 1)"),
            (r"\frac{n}{2k} = \frac13n = \frac13\,n", "n/(2k) = (1/3)n = (1/3) n"),
            (r"n\log\frac{n}{2}", "n log(n/2)"),
            (r"3\frac{1}{2} + 1/\frac{a}{b} + \sqrt{2}x", "3 1/2 + 1/(a/b) + √2 x"),
            (r"\frac{\frac{a}{b}}{c} \div \frac{c}{d}", "((a/b)/c) ÷ (c/d)"),
            (r"\frac{n}{2}! + \frac{a}{b}^2", "(n/2)! + (a/b)^2"),
            (r"\log_2{n}, \log_2n", "log_2 n, log_2 n"),
            (r"{2^k}^2 \ne 2^{k^2}", "(2^k)^2 ≠ 2^(k^2)"),
            (r"2^{k}n \ne 2^{kn}", "2^k n ≠ 2^(kn)"),
            (r"(a+b)^2 + \sqrt{x}^3 + \sqrt{x^3}", "(a + b)^2 + (√x)^3 + √(x^3)"),
            (r"3\ 2^k + 3{2}^k", "3 2^k + 3 2^k"),
        ]);
    }

    #[test]
    fn what_has_no_sure_form_is_refused() {
        for tex in [
            r"\mine{a}",
            r"\hat{x}",
            r"\overline{ab}",
            r"\sqrt[3]{x}",
            r"a^b^c",
            r"\frac{1",
            r"n & (n-1)",
            r"2^10",
        ] {
            assert_eq!(to_text(tex), None, "{tex}");
        }
        for opening in ["\\frac{", "\\sqrt", "\\hat", "\\not", "x^"] {
            assert_eq!(to_text(&(opening.repeat(30_000) + " x")), None);
        }
    }

    #[test]
    fn rows_are_aligned() {
        assert_all(&[
            (
                r"\begin{aligned} T(k) &= 4T(k-1) + 1 \\ &= O(4^{k}) \end{aligned}",
                "T(k) = 4T(k − 1) + 1\n     = O(4^k)",
            ),
            (
                r"T = \begin{cases} 1 & k=0 \\[2pt] 4T+1 & k>0 \\ \end{cases}",
                "T = { 1        k = 0\n    { 4T + 1   k > 0",
            ),
            (r"a=1 \\ b=2", "a = 1\nb = 2"),
            (r"\begin{bmatrix} 1&10 \\ 2&3 \end{bmatrix} x", "[1  10]x\n[2  3 ]"),
        ]);
    }

    #[test]
    fn mathml_has_no_markup_of_the_authors() {
        let tex = r"a<b \not< \operatorname{<script>} \text{<img src=x>} \& c";
        let mathml = to_mathml(tex, false).unwrap();
        assert!(mathml.contains("<mo>&lt;</mo>"), "{mathml}");
        let mut tags = mathml.split('<').skip(1);
        assert!(tags.all(|tag| tag.trim_start_matches('/').starts_with('m')), "{mathml}");
    }

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn no_formula_causes_a_panic_or_an_element_that_is_not_mathml(
            pieces in prop::collection::vec(prop::sample::select(vec![
                "x", "12", "汉", "{", "}", "{}", "^", "_", "'", "&", "\\\\", "\\", " ", "<", "#", "(", ")", "[", "]",
                "\\frac", "\\sqrt", "\\not", "\\left(", "\\right)", "\\middle|", "\\sum", "\\limits", "\\log", "\\text",
                "\\hat", "\\bf", "\\mathbb", "\\binom", "\\over", "\\quad", "\\color{red}", "\\hline", "\\def\\a", "\\a",
                "\\begin{cases}", "\\end{cases}", "\\begin{array}{c|c}", "\\end{array}", "\\operatorname", "\\displaystyle",
            ]), 1..9),
        ) {
            let tex = pieces.concat();
            let _ = to_text(&tex);
            let mathml = to_mathml(&tex, true).unwrap_or_default();
            let mut tags = mathml.split('<').skip(1);
            prop_assert!(tags.all(|tag| tag.trim_start_matches('/').starts_with('m')), "{}", mathml);
        }
    }
}
