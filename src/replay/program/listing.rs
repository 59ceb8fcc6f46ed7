//! A program as source code in each language: the function's lines for the code pane, and the whole
//! program that `tromino code` prints.

use super::{Branch, Counter, Expression, Program, Slip};
use crate::board::tiling::{Quadrant, Statement};
use crate::text::Language;

/// The start of the comment that replaces each omitted branch in the starter program.
const TO_DO: &str = "TODO: the same for the";
const INDENT: &str = "    ";

/// A language in which students write the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    C,
    Java,
    Python,
}

impl Syntax {
    /// The operator that joins the two halves of a test.
    pub fn and(self) -> &'static str {
        if self == Self::Python { " and " } else { " && " }
    }

    /// The marker that begins a comment.
    pub fn comment(self) -> &'static str {
        if self == Self::Python { "# " } else { "// " }
    }

    /// Returns the language's literal for `is_true`.
    pub fn truth(self, is_true: bool) -> &'static str {
        match (self, is_true) {
            (Self::Python, true) => "True",
            (Self::Python, false) => "False",
            (_, true) => "true",
            (_, false) => "false",
        }
    }
}

/// How the code is shown. Every listing has a line for each [`Statement`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// Real code, with a branch for each quadrant.
    Real(Syntax),
    /// Pseudocode, with one loop for the four quadrants.
    Outline,
}

impl Default for Listing {
    fn default() -> Self {
        Self::Real(Syntax::C)
    }
}

impl Listing {
    /// The listing that follows this one when the user cycles through them.
    pub fn next(self) -> Self {
        match self {
            Self::Real(Syntax::C) => Self::Real(Syntax::Java),
            Self::Real(Syntax::Java) => Self::Real(Syntax::Python),
            Self::Real(Syntax::Python) => Self::Outline,
            Self::Outline => Self::Real(Syntax::C),
        }
    }

    /// Returns this listing, but falls back from the outline to C if `program` has a mistake,
    /// because the outline cannot show mistakes.
    pub fn able_to_show(self, program: &Program) -> Self {
        if self == Self::Outline && *program != Program::textbook() {
            Self::default()
        } else {
            self
        }
    }

    /// The name of the global counter.
    pub fn counter_name(self) -> &'static str {
        if self == Self::Outline { "count" } else { "tile" }
    }

    /// The lines of `program`'s function.
    pub fn lines(self, program: &Program) -> Vec<ListingLine> {
        match self {
            Self::Real(syntax) => ListingWriter { program, syntax, lines: Vec::new() }.function(),
            Self::Outline => outline(),
        }
    }
}

/// Which statement of the function a line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineRole {
    /// A line that does nothing by itself, such as the signature or `else`.
    Structure,
    /// The comment that names a branch. The line holds only the comment marker, and the code that
    /// displays it adds the words in the user's language.
    Heading,
    TestSize,
    TakeNumber,
    TestHole,
    CallWithOwnHole,
    Mark,
    CallWithNewHole,
    Return,
}

/// A piece of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fragment {
    pub text: String,
    /// Whether this fragment differs from the textbook's program.
    pub is_changed: bool,
}

/// One line of code.
#[derive(Clone, Debug)]
pub struct ListingLine {
    /// The indentation level.
    pub indent: usize,
    pub fragments: Vec<Fragment>,
    pub role: LineRole,
    /// The branch that the line belongs to, or `None` if it is outside them or shared by all four.
    pub quadrant: Option<Quadrant>,
    /// The line number, if the line comes from a user's source file.
    pub number: Option<usize>,
}

impl ListingLine {
    fn new(indent: usize, role: LineRole, fragments: Vec<Fragment>) -> Self {
        Self { indent, fragments, role, quadrant: None, number: None }
    }

    /// The line without its indent.
    pub fn text(&self) -> String {
        self.fragments.iter().map(|fragment| fragment.text.as_str()).collect()
    }

    /// Whether any fragment of the line differs from the textbook's program.
    pub fn is_changed(&self) -> bool {
        self.fragments.iter().any(|fragment| fragment.is_changed)
    }

    /// Whether this line is the one that runs `statement`. `holds_hole` is the result of the test
    /// for the statement's quadrant.
    pub fn runs(&self, statement: Statement, holds_hole: bool) -> bool {
        let role = match statement {
            Statement::TestSize => LineRole::TestSize,
            Statement::TakeNumber => LineRole::TakeNumber,
            Statement::TestHole(_) => LineRole::TestHole,
            Statement::Mark(_) => LineRole::Mark,
            Statement::Recurse(_) if holds_hole => LineRole::CallWithOwnHole,
            Statement::Recurse(_) => LineRole::CallWithNewHole,
            Statement::Return => LineRole::Return,
        };
        self.role == role && (self.quadrant.is_none() || self.quadrant == statement.quadrant())
    }
}

fn plain(text: &str) -> Fragment {
    changed_if(false, text)
}

fn changed_if(is_changed: bool, text: impl ToString) -> Fragment {
    Fragment { text: text.to_string(), is_changed }
}

fn outline() -> Vec<ListingLine> {
    let lines = [
        (0, "cover(board, hole):", LineRole::Structure),
        (1, "if side == 1: return", LineRole::TestSize),
        (1, "count += 1; t = count", LineRole::TakeNumber),
        (1, "for q in quadrants(board):", LineRole::Structure),
        (2, "if hole in q:", LineRole::TestHole),
        (3, "cover(q, hole)", LineRole::CallWithOwnHole),
        (2, "else:", LineRole::Structure),
        (3, "mark inner(q) with t", LineRole::Mark),
        (3, "cover(q, inner(q))", LineRole::CallWithNewHole),
        (1, "return", LineRole::Return),
    ];
    lines.map(|(indent, text, role)| ListingLine::new(indent, role, vec![plain(text)])).into()
}

/// Writes the function in one language.
struct ListingWriter<'a> {
    program: &'a Program,
    syntax: Syntax,
    lines: Vec<ListingLine>,
}

impl ListingWriter<'_> {
    fn function(mut self) -> Vec<ListingLine> {
        self.opening();
        for quadrant in Quadrant::ALL {
            let start = self.lines.len();
            self.branch(quadrant);
            self.lines[start..].iter_mut().for_each(|line| line.quadrant = Some(quadrant));
        }
        match self.syntax {
            Syntax::Python => self.add(1, LineRole::Return, [plain("return")]),
            Syntax::C | Syntax::Java => self.add(0, LineRole::Return, [plain("}")]),
        }
        self.lines
    }

    fn add(&mut self, indent: usize, role: LineRole, fragments: impl Into<Vec<Fragment>>) {
        self.lines.push(ListingLine::new(indent, role, fragments.into()));
    }

    /// The text for Python, or the one for the languages that have braces.
    fn pick(&self, python: &str, braces: &str) -> Fragment {
        plain(if self.syntax == Syntax::Python { python } else { braces })
    }

    /// Returns `text` as a changed fragment if the counter is passed by value, or else no text.
    fn if_by_value(&self, text: &str) -> Fragment {
        let is_by_value = self.program.counter == Counter::PassedByValue;
        changed_if(is_by_value, if is_by_value { text } else { "" })
    }

    /// Writes the signature, the base case, and the lines that take a number.
    fn opening(&mut self) {
        if self.syntax == Syntax::Python {
            let start = plain("def cover(tr, tc, dr, dc, size");
            self.add(0, LineRole::Structure, [start, self.if_by_value(", tile"), plain("):")]);
            if self.program.counter != Counter::PassedByValue {
                self.add(1, LineRole::Structure, [plain("global tile")]);
            }
        } else {
            let modifier = if self.syntax == Syntax::Java { "static " } else { "" };
            let start = [modifier, "void cover(", "int tr, int tc,"].map(plain);
            self.add(0, LineRole::Structure, start);
            let rest = plain("int dr, int dc, int size");
            self.add(2, LineRole::Structure, [rest, self.if_by_value(", int tile"), plain(") {")]);
        }
        let base_case = if self.program.has_base_case {
            self.pick("if size == 1: return", "if (size == 1) return;")
        } else {
            changed_if(true, format!("{}no base case", self.syntax.comment()))
        };
        self.add(1, LineRole::TestSize, [base_case]);
        if self.syntax == Syntax::Python {
            self.add(1, LineRole::TakeNumber, [plain("tile += 1")]);
        }
        let locals = self.pick("t, s = tile, size // 2", "int t = ++tile, s = size / 2;");
        self.add(1, LineRole::TakeNumber, [locals]);
    }

    fn branch(&mut self, quadrant: Quadrant) {
        let branch = *self.program.branch(quadrant);
        let right = Branch::textbook(quadrant);
        self.add(1, LineRole::Heading, [plain(self.syntax.comment())]);

        let mut test = vec![self.pick("if ", "if (")];
        for (index, (actual, right)) in branch.test.iter().zip(right.test).enumerate() {
            test.push(plain(if index > 0 { self.syntax.and() } else { "" }));
            test.push(plain(&format!("{} ", actual.left)));
            test.push(changed_if(actual.relation != right.relation, actual.relation));
            test.push(plain(&format!(" {}", actual.right)));
        }
        test.push(self.pick(":", ")"));
        self.add(1, LineRole::TestHole, test);
        let own_hole = compared(branch.own_hole, right.own_hole);
        self.call(LineRole::CallWithOwnHole, branch.own_origin, own_hole);

        self.add(1, LineRole::Structure, [self.pick("else:", "else {")]);
        let [row, col] = compared(branch.mark, right.mark);
        let writes_counter = self.program.counter == Counter::WrittenDirectly;
        let value = changed_if(writes_counter, if writes_counter { "tile" } else { "t" });
        let mark =
            [plain("board["), row, plain("]["), col, plain("] = "), value, self.pick("", ";")];
        self.add(2, LineRole::Mark, mark);
        let new_hole = compared(branch.new_hole, right.new_hole);
        self.call(LineRole::CallWithNewHole, branch.new_origin, new_hole);
        if self.syntax != Syntax::Python {
            self.add(1, LineRole::Structure, [plain("}")]);
        }
    }

    fn call(&mut self, role: LineRole, [tr, tc]: [Expression; 2], [dr, dc]: [Fragment; 2]) {
        let start = plain(&format!("cover({tr}, {tc}, "));
        let counter = self.if_by_value(", tile");
        let end = self.pick(")", ");");
        self.add(2, role, [start, dr, plain(", "), dc, plain(", s"), counter, end]);
    }
}

/// Returns fragments for a row and a column, each marked as changed if it differs from `right`.
fn compared(actual: [Expression; 2], right: [Expression; 2]) -> [Fragment; 2] {
    [0, 1].map(|axis| changed_if(actual[axis] != right[axis], actual[axis]))
}

/// Which version of the program is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variant {
    Complete,
    /// Only the first branch is written, and the other three are left to the student.
    Starter,
    WithSlip(Slip),
}

/// The text of a program that reads `k row col`, and prints the board as `tromino print` does.
pub fn source(syntax: Syntax, variant: Variant) -> String {
    let program = match variant {
        Variant::WithSlip(slip) => slip.program(),
        Variant::Complete | Variant::Starter => Program::textbook(),
    };
    let template = match syntax {
        Syntax::C => include_str!("templates/cover.c.txt"),
        Syntax::Java => include_str!("templates/Main.java.txt"),
        Syntax::Python => include_str!("templates/cover.py.txt"),
    };
    let is_by_value = program.counter == Counter::PassedByValue;
    let mut text = String::new();
    for line in template.lines() {
        if line.trim() == "@FUNCTION" {
            let margin = line.trim_end_matches("@FUNCTION");
            text += &function(&program, syntax, variant == Variant::Starter, margin);
        } else {
            text += &line.replace("@TILE", if is_by_value { ", tile" } else { "" });
            text += "\n";
        }
    }
    text
}

/// Returns the line numbers of the starter's TODO comments in `source` with no code under them.
pub fn empty_branches(source: &str) -> Vec<usize> {
    let lines: Vec<_> =
        (1..).zip(source.lines()).filter(|(_, line)| !line.trim().is_empty()).collect();
    let empty = lines.windows(2).filter_map(|pair| {
        let [(number, line), (_, next)] = *pair else { return None };
        let is_last = ["}", "return"].contains(&next.trim());
        (line.contains(TO_DO) && (next.contains(TO_DO) || is_last)).then_some(number)
    });
    empty.collect()
}

fn function(program: &Program, syntax: Syntax, is_starter: bool, margin: &str) -> String {
    let mut text = String::new();
    for line in Listing::Real(syntax).lines(program) {
        let is_left_out =
            is_starter && line.quadrant.is_some_and(|quadrant| quadrant != Quadrant::TopLeft);
        let code = match (line.role, line.quadrant) {
            (LineRole::Heading, Some(quadrant)) => {
                text += "\n";
                let name = Language::English.term(quadrant.into());
                let words = if is_left_out {
                    format!("{TO_DO} {name} quadrant.")
                } else {
                    format!("The {name} quadrant.")
                };
                line.text() + &words
            }
            _ if is_left_out => continue,
            _ => line.text(),
        };
        text += &format!("{margin}{}{code}\n", INDENT.repeat(line.indent));
    }
    text
}
