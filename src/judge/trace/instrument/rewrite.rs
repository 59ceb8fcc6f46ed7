//! Inserts calls to the logging runtime into the source. It only ever adds text.

use std::cmp::Reverse;
use std::ops::Range;

use tree_sitter::{Node, Tree};

use super::conditions::TestSyntax;
use super::edits::EditableExpression;
use super::syntax::{CallSyntax, Dialect, Function, Parameter, WriteSyntax, parts};
use crate::judge::homework::SourceLanguage::{C, Cpp, Java, Python};

/// Declares the runtime's functions. An `#include` would bring in names that may clash with the
/// pupil's.
const C_DECLARATIONS: &str = "\
    long long tromino_argument(int, long long), tromino_row(int, long long), \
    tromino_col(int, long long), tromino_value(int, long long), tromino_mark(int); \
    int tromino_enter(void), tromino_test(int, int, int, ...), tromino_tries(int, int), \
    tromino_scans(long long), tromino_moves(void); \
    void tromino_leave(int *), tromino_call(int), tromino_see(long long);\n";

/// Text to insert before and after a range of the source.
struct Wrap {
    range: Range<usize>,
    before: String,
    after: String,
}

/// Collects the insertions for all the files of a program, and then applies them.
pub struct Rewriter {
    dialect: &'static Dialect,
    /// The insertions for each file.
    wraps: Vec<Vec<Wrap>>,
}

impl Rewriter {
    /// Creates a rewriter with no insertions yet.
    pub fn new(dialect: &'static Dialect, file_count: usize) -> Self {
        Self { dialect, wraps: (0..file_count).map(|_| Vec::new()).collect() }
    }

    /// Returns the qualified name of the runtime's function `name` in the program's language.
    fn runtime(&self, name: &str) -> String {
        match self.dialect.language {
            C | Cpp => format!("tromino_{name}"),
            Java => format!("tromino_trace.Trace.{name}"),
            Python => format!("tromino_trace.{name}"),
        }
    }

    fn wrap(&mut self, file: usize, range: Range<usize>, before: String, after: &str) {
        self.wraps[file].push(Wrap { range, before, after: after.to_owned() });
    }

    /// Passes the value of `node` through the runtime's function `name`.
    fn pass_through(&mut self, file: usize, node: Node, name: &str, site: usize) {
        self.wrap(file, node.byte_range(), format!("{}({site}, (", self.runtime(name)), "))");
    }

    /// Makes `call` log its `site` before it runs.
    pub fn call(&mut self, file: usize, call: &CallSyntax, site: usize) {
        let note = format!("{}({site})", self.runtime("call"));
        match self.dialect.language {
            C | Cpp => self.wrap(file, call.node.byte_range(), format!("({note}, "), ")"),
            Python => self.wrap(file, call.node.byte_range(), format!("({note} or "), ")"),
            // Java has no comma operator, so the first argument passes through the runtime.
            Java => {
                if let Some(&first) = call.arguments.first() {
                    self.pass_through(file, first, "call", site);
                }
            }
        }
    }

    /// Makes `write` log its row, its column and its value.
    pub fn write(&mut self, file: usize, write: &WriteSyntax, site: usize) {
        self.pass_through(file, write.cell.row, "row", site);
        self.pass_through(file, write.cell.col, "col", site);
        // A Python assignment is not an expression, so its right-hand side is wrapped instead.
        let valued = if self.dialect.language == Python { write.value } else { write.assignment };
        self.pass_through(file, valued, "value", site);
    }

    /// Makes `test` log its outcome, and the values of its variables.
    pub fn test(&mut self, file: usize, test: &TestSyntax, site: usize) {
        let list =
            |spell: fn(&&str) -> String| test.variables.iter().map(spell).collect::<String>();
        let after = match self.dialect.language {
            C | Cpp => {
                format!(
                    ") ? 1 : 0, {}{})",
                    test.variables.len(),
                    list(|name| format!(", (long long){name}"))
                )
            }
            Java => format!("){})", list(|name| format!(", {name}"))),
            // Python gets names as strings, since a variable that the test skips may be unbound.
            Python => format!("){})", list(|name| format!(", '{name}'"))),
        };
        let before = format!(" {}({site}, (", self.runtime("test"));
        self.wrap(file, test.condition.byte_range(), before, &after);
    }

    /// Lets the runtime replace `expression` with one of its variants, numbered from `first`.
    pub fn edits(&mut self, file: usize, expression: &EditableExpression, first: usize) {
        let tries = self.runtime("tries");
        let is_python = self.dialect.language == Python;
        // Builds a conditional expression without its last operand, the "else" value.
        let choice = |first: usize, count: usize, value: &str| match is_python {
            true => format!("({value}) if {tries}({first}, {count}) else "),
            false => format!("{tries}({first}, {count}) ? ({value}) : "),
        };
        let Some((last, others)) = expression.variants.split_last() else { return };
        let chain: String =
            (first..).zip(others).map(|(edit, variant)| choice(edit, 1, &variant.text)).collect();
        let before = choice(first, expression.variants.len(), &format!("{chain}({})", last.text));
        self.wrap(file, expression.node.byte_range(), format!("({before}("), "))");
    }

    /// Makes `function` log its entry and exit, and accept new arguments. If it reads `board`, also
    /// lets the runtime find and move the defect's mark there.
    pub fn function(&mut self, function: &Function, board: Option<&str>) {
        let file = function.file;
        let inside_braces = function.body.start_byte() + 1..function.body.end_byte() - 1;
        let marking = board.map(|board| self.marking(board)).unwrap_or_default();
        let [enter, leave, crash] = ["enter", "leave", "crash"].map(|name| self.runtime(name));
        match self.dialect.language {
            C | Cpp => {
                let arguments = self.arguments(function);
                let frame =
                    format!("int tromino_frame __attribute__((cleanup({leave}))) = {enter}();");
                let before = format!("{arguments} {frame} {}", marking.concat());
                self.wrap(file, inside_braces, before, "");
            }
            Java => {
                let arguments = self.arguments(function);
                let before = format!("{arguments} {enter}(); try {{ {}", marking.concat());
                let catch = format!(
                    "catch (java.lang.RuntimeException | java.lang.Error tromino_error) {{ throw {crash}(tromino_error); }}"
                );
                let after = format!("}} {catch} finally {{ {leave}(); }}");
                self.wrap(file, inside_braces, before, &after);
            }
            Python => {
                let decorator = format!("@{}", self.runtime("function"));
                self.line_before(function, function.node, &decorator);
                let is_declaration =
                    |node: &Node| ["global_statement", "nonlocal_statement"].contains(&node.kind());
                let statements = parts(function.body);
                let start = statements.iter().rposition(is_declaration).map_or(0, |last| last + 1);
                if let Some(&first) = statements.get(start) {
                    marking.iter().for_each(|line| self.line_before(function, first, line));
                }
            }
        }
    }

    /// Returns statements that pass each cell of `board` to the runtime, so that it can find the
    /// defect's mark, and then move the mark.
    fn marking(&self, board: &str) -> Vec<String> {
        let [scans, see, moves, mark, first] =
            ["scans", "see", "moves", "mark", "first"].map(|name| self.runtime(name));
        let old = format!("{board}[{mark}(0)][{mark}(1)]");
        let new = format!("{board}[{mark}(2)][{mark}(3)]");
        match self.dialect.language {
            C | Cpp => {
                // `sizeof` gives the width only of a true 2D array, in which a row has the address
                // of its first cell. In an array of pointers it does not.
                let width = format!(
                    "(void *)&{board}[0] == (void *)&{board}[0][0] ? sizeof {board}[0] / sizeof {board}[0][0] : 0"
                );
                vec![
                    format!("while ({scans}({width})) {see}({old});"),
                    format!(
                        "if ({moves}()) {{ long long tromino_old = {old}; {old} = {new}; {new} = tromino_old; }}"
                    ),
                ]
            }
            Java => vec![
                format!("while ({scans}()) {see}({old});"),
                format!("if ({moves}()) {old} = {first}({new}, {new} = {old});"),
            ],
            Python => vec![
                format!("while {scans}(): {see}({old})"),
                format!("if {moves}(): {old}, {new} = {new}, {old}"),
            ],
        }
    }

    /// The statements that log each parameter, and let the runtime replace its value.
    fn arguments(&mut self, function: &Function) -> String {
        let mut code = String::new();
        for (index, parameter) in function.logged_parameters().enumerate() {
            if let Some(qualifier) = parameter.qualifier {
                self.wrap(function.file, qualifier.byte_range(), "/*".to_owned(), "*/");
            }
            let Parameter { name, type_name, .. } = parameter;
            code +=
                &format!("{name} = ({type_name}){}({index}, {name}); ", self.runtime("argument"));
        }
        code
    }

    /// Puts a line of Python before the statement at `node`.
    fn line_before(&mut self, function: &Function, node: Node, line: &str) {
        let line = format!("{line}\n{}", function.indent_of(node));
        // The range runs to the end of the file, so that it sorts before others that begin there.
        self.wrap(function.file, node.start_byte()..usize::MAX, line, "");
    }

    /// Returns the file's text with the insertions applied, or `None` if it has no insertions.
    pub fn apply(&mut self, file: usize, text: &str, tree: &Tree) -> Option<String> {
        if self.wraps[file].is_empty() {
            return None;
        }
        let mut rewritten = String::new();
        match self.dialect.language {
            C | Cpp => rewritten += C_DECLARATIONS,
            Java => {}
            Python => {
                // The copy is in UTF-8. Two blank lines disable any `# coding:` comment that says
                // otherwise.
                rewritten += "\n\n";
                let statements = parts(tree.root_node());
                let future =
                    statements.iter().rposition(|node| node.kind() == "future_import_statement");
                let start = statements.get(future.map_or(0, |last| last + 1))?.start_byte();
                let before = "import tromino_trace\n".to_owned();
                let import = Wrap { range: start..usize::MAX, before, after: String::new() };
                self.wraps[file].insert(0, import);
            }
        }
        // After sorting, each wrap is either nested in an earlier wrap or starts after its end.
        let wraps = &mut self.wraps[file];
        wraps.sort_by_key(|wrap| (wrap.range.start, Reverse(wrap.range.end)));
        let openings = wraps.iter().map(|wrap| (wrap.range.start, &wrap.before));
        let closings = wraps.iter().rev().map(|wrap| (wrap.range.end.min(text.len()), &wrap.after));
        let mut insertions: Vec<_> = closings.chain(openings).collect();
        insertions.sort_by_key(|&(offset, _)| offset);
        let mut copied = 0;
        for (offset, insertion) in insertions {
            rewritten += &text[copied..offset];
            rewritten += insertion;
            copied = offset;
        }
        Some(rewritten + &text[copied..])
    }
}
