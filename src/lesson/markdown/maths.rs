//! Turns the TeX between dollar signs into plain text: `\frac{4^k-1}{3}` becomes `(4^k − 1)/3`.
//!
//! Symbols are looked up with `pulldown-latex`. A command that neither knows stays as it was typed.

use pulldown_latex::event::{Content, Event};
use pulldown_latex::{Parser, Storage};

use super::source::without_invisible;
use crate::text;

/// Commands whose argument is shown as it stands, and those whose argument is more maths.
const TEXT_COMMANDS: &str = "text textrm textbf textit texttt mbox operatorname";
const FONT_COMMANDS: &str = "mathrm mathbf mathit mathsf mathtt mathcal mathbb boldsymbol bm boxed";
/// Commands that only adjust sizes or numbering.
const SILENT_COMMANDS: &str = "left right big Big bigl bigr Bigl Bigr bigg Bigg displaystyle \
    textstyle limits nolimits nonumber notag hline ! large Large";
/// Environments that are rows of cells.
const ROW_ENVIRONMENTS: &str = "aligned align alignat equation eqnarray gather gathered split cases \
    array matrix pmatrix bmatrix";

/// The text for `tex`. It has several lines if the formula has.
pub fn to_text(tex: &str) -> String {
    let tex = without_invisible(tex);
    Converter { rest: &tex, is_tight: false, depth: 0 }.rows("")
}

/// A superscript or a subscript after its `sign`, in brackets unless it is one number or name.
pub fn script(sign: char, text: &str) -> String {
    let is_simple = text.chars().count() <= 1
        || text.chars().all(char::is_numeric)
        || text.chars().all(char::is_alphabetic);
    if is_simple { format!("{sign}{text}") } else { format!("{sign}({text})") }
}

/// Reads TeX from the front of `rest`.
struct Converter<'a> {
    rest: &'a str,
    /// Whether operators go without spaces, as they do in a superscript.
    is_tight: bool,
    /// How many commands and braces are open.
    depth: usize,
}

impl<'a> Converter<'a> {
    /// Formulas that nest deeper than this stay as they were typed, so the stack cannot overflow.
    const MAX_DEPTH: usize = 50;

    fn take(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Rows of cells as aligned lines, up to the end or to an `\end`. Each begins with `lead`.
    fn rows(&mut self, lead: &str) -> String {
        let mut rows = vec![vec![self.cell()]];
        loop {
            if self.take("\\\\") {
                // The extra space between rows, as in `\\[2pt]`, means nothing here.
                if let Some((_, rest)) =
                    self.rest.strip_prefix('[').and_then(|own| own.split_once(']'))
                {
                    self.rest = rest;
                }
                rows.push(vec![self.cell()]);
            } else if self.take("&") || self.take("}") {
                let cell = self.cell();
                rows.last_mut().into_iter().for_each(|row| row.push(cell.clone()));
            } else {
                break;
            }
        }
        if self.take("\\end") {
            self.verbatim_argument();
        }
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        let width = |column: usize| {
            rows.iter().filter_map(|row| row.get(column)).map(|cell| text::width(cell)).max()
        };
        let line = |row: &Vec<String>| {
            let cells = row.iter().enumerate();
            let cells = cells.map(|(column, cell)| text::pad(cell, width(column).unwrap_or(0)));
            format!("{lead}{}", cells.collect::<Vec<_>>().join(" ").trim_end())
        };
        rows.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    /// Everything up to the end of a group, a cell, a row or an environment.
    fn cell(&mut self) -> String {
        let mut text = String::new();
        let ends = ["}", "&", "\\\\", "\\end{"];
        while !self.rest.is_empty() && !ends.iter().any(|end| self.rest.starts_with(end)) {
            self.add_next(&mut text);
        }
        text.trim().to_owned()
    }

    /// Adds the next character, group or command to `text`.
    fn add_next(&mut self, text: &mut String) {
        let Some(next) = self.rest.chars().next() else { return };
        if self.depth > Self::MAX_DEPTH {
            return text.push_str(std::mem::take(&mut self.rest));
        }
        self.rest = &self.rest[next.len_utf8()..];
        self.depth += 1;
        match next {
            '{' => {
                text.push_str(&self.cell());
                self.take("}");
            }
            '^' | '_' => {
                let was_tight = std::mem::replace(&mut self.is_tight, true);
                let argument = self.argument();
                self.is_tight = was_tight;
                text.push_str(&if argument == "∘" {
                    "°".to_owned()
                } else {
                    script(next, &argument)
                });
                self.part_from_next(text);
            }
            '\\' => self.add_command(text),
            '-' => self.add_operator(text, "−"),
            '+' => self.add_operator(text, "+"),
            '=' | '<' | '>' => self.add_relation(text, &next.to_string()),
            _ if next == '~' || next.is_whitespace() => add_space(text),
            _ => text.push(next),
        }
        self.depth -= 1;
    }

    fn add_command(&mut self, text: &mut String) {
        let letters =
            self.rest.find(|own: char| !own.is_ascii_alphabetic()).unwrap_or(self.rest.len());
        let first = self.rest.chars().next().map_or(0, char::len_utf8);
        let name;
        (name, self.rest) = self.rest.split_at(letters.max(first));
        let is_among = |names: &str| names.split(' ').any(|known| known == name);
        match name {
            "frac" | "dfrac" | "tfrac" => {
                let [above, below] = [(); 2].map(|()| in_brackets(self.argument()));
                // Brackets keep the n of `\frac{1}{3}n` above the line, and `1/\frac{a}{b}` one division.
                let needs_brackets = text.trim_end().ends_with(['/', '÷'])
                    || self
                        .rest
                        .starts_with(|next: char| next.is_alphanumeric() || "(^".contains(next));
                if text.ends_with(char::is_alphanumeric) {
                    text.push(' ');
                }
                let fraction = format!("{above}/{below}");
                text.push_str(&if needs_brackets { format!("({fraction})") } else { fraction });
            }
            "sqrt" if !self.rest.starts_with('[') => {
                text.push_str(&format!("√{}", in_brackets(self.argument())));
                self.part_from_next(text);
            }
            "binom" => text.push_str(&format!("C({}, {})", self.argument(), self.argument())),
            "begin" => self.add_environment(text),
            "pmod" => text.push_str(&format!("(mod {})", self.argument())),
            "bmod" | "mod" => self.add_relation(text, "mod"),
            "cdots" | "ldots" | "dots" => text.push('…'),
            "cdot" => self.add_operator(text, "·"),
            "," | ";" | ":" | " " | "quad" | "qquad" => add_space(text),
            "{" | "}" | "%" | "$" | "#" | "&" | "_" => text.push_str(name),
            // A full stop after these stands for no bracket.
            "left" | "right" if self.take(".") => {}
            _ if is_among(SILENT_COMMANDS) => {}
            _ if is_among(TEXT_COMMANDS) => text.push_str(self.verbatim_argument()),
            _ if is_among(FONT_COMMANDS) => text.push_str(&self.argument()),
            _ => self.add_symbol(text, name),
        }
    }

    fn add_symbol(&mut self, text: &mut String, name: &str) {
        let command = format!("\\{name}");
        let storage = Storage::new();
        let events: Result<Vec<_>, _> = Parser::new(&command, &storage).collect();
        match events.as_deref() {
            Ok([Event::Content(Content::Relation { content, .. })]) => {
                let mut bytes = [0; 8];
                let symbol = String::from_utf8_lossy(content.encode_utf8_to_buf(&mut bytes));
                self.add_relation(text, &symbol);
            }
            Ok([Event::Content(Content::BinaryOp { content, .. })]) => {
                self.add_operator(text, &content.to_string())
            }
            Ok([Event::Content(Content::Function(function))]) => {
                if text.ends_with(char::is_alphanumeric) {
                    text.push(' ');
                }
                text.push_str(function);
            }
            Ok(
                [
                    Event::Content(
                        Content::Ordinary { content, .. }
                        | Content::LargeOp { content, .. }
                        | Content::Delimiter { content, .. }
                        | Content::Punctuation(content),
                    ),
                ],
            ) => text.push(*content),
            _ => {
                text.push_str(&command);
                while self.rest.starts_with('{') {
                    text.push_str(&format!("{{{}}}", self.verbatim_argument()));
                }
            }
        }
    }

    fn add_environment(&mut self, text: &mut String) {
        let name = self.verbatim_argument();
        if !ROW_ENVIRONMENTS.split(' ').any(|known| known == name.trim_end_matches('*')) {
            return text.push_str(&format!("\\begin{{{name}}}{}", std::mem::take(&mut self.rest)));
        }
        if matches!(name, "array" | "alignat") {
            self.verbatim_argument();
        }
        let rows = self.rows(if name == "cases" { "{ " } else { "" });
        // Later rows stand under the first.
        let indent = " ".repeat(text::width(text.rsplit('\n').next().unwrap_or("")));
        text.push_str(&rows.replace('\n', &format!("\n{indent}")));
    }

    /// An operator has spaces around it, unless nothing comes before it and it is a sign.
    fn add_operator(&self, text: &mut String, symbol: &str) {
        let is_operand = |last: char| last.is_alphanumeric() || ")]}|…!'⌋⌉∞".contains(last);
        if text.trim_end().ends_with(is_operand) {
            self.add_relation(text, symbol);
        } else {
            text.push_str(symbol);
        }
    }

    fn add_relation(&self, text: &mut String, symbol: &str) {
        // `<=` is one relation.
        if symbol == "=" && (text.ends_with("< ") || text.ends_with("> ") || text.ends_with("= ")) {
            text.pop();
        } else if !self.is_tight && !text.ends_with(['!', ':']) {
            add_space(text);
        }
        text.push_str(symbol);
        if !self.is_tight {
            text.push(' ');
        }
    }

    /// Ends a power or a root with a space if a name follows, so that `2^{k}n` is not `2^kn`.
    fn part_from_next(&self, text: &mut String) {
        let is_symbol = self.rest.starts_with('\\')
            && !self.rest.starts_with("\\right")
            && !self.rest.starts_with("\\}");
        if self.rest.starts_with(char::is_alphanumeric) || is_symbol {
            text.push(' ');
        }
    }

    /// The next group, command or character.
    fn argument(&mut self) -> String {
        self.rest = self.rest.trim_start();
        let mut text = String::new();
        self.add_next(&mut text);
        text.trim().to_owned()
    }

    /// What stands between the next pair of braces, as it was typed.
    fn verbatim_argument(&mut self) -> &'a str {
        let Some(inside) = self.rest.trim_start().strip_prefix('{') else { return "" };
        let mut open = 1;
        let end = inside.find(|character| {
            open += i32::from(character == '{') - i32::from(character == '}');
            open == 0
        });
        self.rest = end.map_or("", |end| &inside[end + 1..]);
        &inside[..end.unwrap_or(inside.len())]
    }
}

fn add_space(text: &mut String) {
    if !text.is_empty() && !text.ends_with([' ', '(']) {
        text.push(' ');
    }
}

/// `text` in brackets, unless it is a single number, name or power.
fn in_brackets(text: String) -> String {
    let (base, exponent) = text.split_once('^').unwrap_or((&text, ""));
    let is_one_term = |part: &str| {
        part.chars().count() <= 1 || part.chars().all(|own| own.is_numeric() || own == '.')
    };
    if is_one_term(base) && is_one_term(exponent) { text } else { format!("({text})") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_read_as_one_would_type_them() {
        for (tex, text) in [
            (r"2^k \times 2^k", "2^k × 2^k"),
            (r"\frac{4^k-1}{3}", "(4^k − 1)/3"),
            (r"k\ge1", "k ≥ 1"),
            (r"2^{k-1}\times2^{10}", "2^(k−1) × 2^10"),
            (r"\Theta(n\log_2 n)", "Θ(n log_2 n)"),
            (r"\frac{n}{2k} = \frac13n", "n/(2k) = (1/3)n"),
            (r"\{0,1\}, a*b*c, -1", "{0,1}, a*b*c, −1"),
            (r"\sum_{i=0}^{k} 4^i", "∑_(i=0)^k 4^i"),
            (r"\left\lfloor \sqrt{n+1} \right\rfloor", "⌊ √(n + 1) ⌋"),
            (r"4^k \equiv 1 \pmod 3 \text{ for all } k", "4^k ≡ 1 (mod 3)  for all k"),
            (r"2^{k}n \ne 2^{kn}, \log_2n", "2^k n ≠ 2^kn, log_2 n"),
            (r"3\frac{1}{2} + 1/\frac{a}{b} + \sqrt{2}x", "3 1/2 + 1/(a/b) + √2 x"),
            (r"90^\circ, \binom{n}{2}", "90°, C(n, 2)"),
            (r"k<=3", "k <= 3"),
            (r"\mine{a}{b} + \hat{x}", r"\mine{a}{b} + \hat{x}"),
        ] {
            assert_eq!(to_text(tex), text);
        }
    }

    #[test]
    fn rows_are_aligned() {
        let aligned = r"\begin{aligned} T(k) &= 4T(k-1) + 1 \\ &= O(4^{k}) \end{aligned}";
        assert_eq!(to_text(aligned), "T(k) = 4T(k − 1) + 1\n     = O(4^k)");
        let cases = r"T = \begin{cases} 1 & k=0 \\[2pt] 4T+1 & k>0 \\ \end{cases}";
        assert_eq!(to_text(cases), "T = { 1      k = 0\n    { 4T + 1 k > 0");
    }

    #[test]
    fn endless_nesting_stays_as_it_was_typed() {
        assert!(to_text(&"\\frac{".repeat(30_000)).contains("\\frac{"));
    }
}
