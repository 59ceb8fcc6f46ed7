//! Parses a file with tree-sitter, and finds its functions with their parameters, their calls and
//! their uses of arrays.

use std::ops::RangeInclusive;

use tree_sitter::{Language, Node, Parser, Tree};

use crate::judge::homework::{SourceFile, SourceLanguage, lexing};
use crate::replay::SourceLine;

/// The kinds of node that are an assignment.
const ASSIGNMENTS: [&str; 3] = ["assignment_expression", "assignment", "augmented_assignment"];
/// Python's `a, b = c, d` has these on its two sides.
const LISTS: [&str; 4] = ["pattern_list", "tuple_pattern", "expression_list", "tuple"];
/// The words that make up integer type names in C, C++ and Java, including common `typedef`s.
const INTEGER_WORDS: [&str; 13] = [
    "int",
    "long",
    "short",
    "unsigned",
    "signed",
    "char",
    "byte",
    "size_t",
    "ptrdiff_t",
    "uint",
    "UINT",
    "ll",
    "LL",
];

/// The node kinds and field names that one language's tree-sitter grammar uses.
pub struct Dialect {
    pub language: SourceLanguage,
    /// The node kinds of a function definition, a call and a subscript.
    pub function: &'static str,
    pub call: &'static str,
    pub subscript: &'static str,
    /// The field names of a call's callee, and of a subscript's array and index.
    pub callee: &'static str,
    pub array: &'static str,
    pub index: &'static str,
}

const C: Dialect = Dialect {
    language: SourceLanguage::C,
    function: "function_definition",
    call: "call_expression",
    subscript: "subscript_expression",
    callee: "function",
    array: "argument",
    index: "index",
};

const CPP: Dialect = Dialect { language: SourceLanguage::Cpp, index: "indices", ..C };
const JAVA: Dialect = Dialect {
    language: SourceLanguage::Java,
    function: "method_declaration",
    call: "method_invocation",
    subscript: "array_access",
    callee: "name",
    array: "array",
    index: "index",
};

const PYTHON: Dialect = Dialect {
    language: SourceLanguage::Python,
    function: "function_definition",
    call: "call",
    subscript: "subscript",
    callee: "function",
    array: "value",
    index: "subscript",
};

impl Dialect {
    /// The dialect for `language`.
    pub fn of(language: SourceLanguage) -> &'static Self {
        match language {
            SourceLanguage::C => &C,
            SourceLanguage::Cpp => &CPP,
            SourceLanguage::Java => &JAVA,
            SourceLanguage::Python => &PYTHON,
        }
    }

    /// The syntax tree of `text`. Errors in it become error nodes.
    pub fn parse(&self, text: &str) -> Option<Tree> {
        let grammar: Language = match self.language {
            SourceLanguage::C => tree_sitter_c::LANGUAGE.into(),
            SourceLanguage::Cpp => tree_sitter_cpp::LANGUAGE.into(),
            SourceLanguage::Java => tree_sitter_java::LANGUAGE.into(),
            SourceLanguage::Python => tree_sitter_python::LANGUAGE.into(),
        };
        let mut parser = Parser::new();
        parser.set_language(&grammar).ok()?;
        parser.parse(text, None)
    }

    /// The logging runtime, as a file beside `main` so that the program can find it.
    pub fn runtime_for(&self, main: &SourceFile) -> SourceFile {
        let (name, text) = match self.language {
            SourceLanguage::C | SourceLanguage::Cpp => {
                ("tromino_trace.c", include_str!("runtime/tromino_trace.c"))
            }
            SourceLanguage::Java => ("Trace.java", include_str!("runtime/Trace.java")),
            SourceLanguage::Python => {
                ("tromino_trace.py", include_str!("runtime/tromino_trace.py"))
            }
        };
        SourceFile::made(main.place.with_file_name(name), text)
    }
}

/// A function of the program, and what its body does.
pub struct Function<'a> {
    pub node: Node<'a>,
    pub body: Node<'a>,
    pub file: usize,
    text: &'a str,
    dialect: &'static Dialect,
    pub name: &'a str,
    pub parameters: Vec<Parameter<'a>>,
    pub calls: Vec<CallSyntax<'a>>,
    pub writes: Vec<WriteSyntax<'a>>,
    pub reads: Vec<ReadSyntax<'a>>,
    /// The arrays that the function changes other than by assigning to a single cell.
    pub other_writes: Vec<&'a str>,
}

/// A parameter of a function.
pub struct Parameter<'a> {
    pub name: &'a str,
    /// Whether the parameter is an integer. Python's types are only known at run time, so all its
    /// parameters are logged.
    pub is_logged: bool,
    pub type_name: &'a str,
    /// Its `const` or `final`, which must be commented out before the argument can be replaced.
    pub qualifier: Option<Node<'a>>,
}

/// A call in a function's body.
pub struct CallSyntax<'a> {
    pub node: Node<'a>,
    pub name: &'a str,
    pub arguments: Vec<Node<'a>>,
}

/// `array[row][col]`, or Python's `array[row, col]`.
pub struct CellSyntax<'a> {
    /// The full array expression, such as `self.board`. `name` is its last word.
    pub array: &'a str,
    pub name: &'a str,
    pub row: Node<'a>,
    pub col: Node<'a>,
}

/// An assignment to one cell of an array.
pub struct WriteSyntax<'a> {
    pub cell: CellSyntax<'a>,
    pub assignment: Node<'a>,
    pub value: Node<'a>,
}

/// A use of an array other than as the target of an assignment.
pub struct ReadSyntax<'a> {
    pub name: &'a str,
    /// The full array expression, if a single cell is read.
    pub array: Option<&'a str>,
}

/// One target of an assignment. It has no `value` of its own in a case like `a, b = f()`.
pub struct Assigned<'a> {
    pub target: Node<'a>,
    pub value: Option<Node<'a>>,
}

impl PartialEq for Function<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.file == other.file && self.node == other.node
    }
}

impl CellSyntax<'_> {
    /// Whether the row or the column is a numeric literal, as in `a[0][j]`.
    pub fn has_literal_index(&self) -> bool {
        is_number(self.row) || is_number(self.col)
    }
}

/// Whether `node` is a numeric literal.
pub fn is_number(node: Node) -> bool {
    node.kind().contains("integer") || node.kind() == "number_literal"
}

/// The children of `node`, without punctuation and comments.
pub fn parts(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|part| !part.is_extra()).collect()
}

/// Returns `root` and its descendants in source order, without entering nodes that `is_closed`
/// accepts. It does not recurse, since deeply nested source could overflow our stack.
pub fn descendants<'a>(root: Node<'a>, is_closed: impl Fn(Node) -> bool) -> Vec<Node<'a>> {
    let mut found = Vec::new();
    let mut waiting = vec![root];
    while let Some(node) = waiting.pop() {
        found.push(node);
        if !is_closed(node) {
            waiting.extend(parts(node).into_iter().rev());
        }
    }
    found
}

/// The targets of `node`, if it is an assignment.
pub fn assigned(node: Node) -> Vec<Assigned> {
    let Some(left) =
        node.child_by_field_name("left").filter(|_| ASSIGNMENTS.contains(&node.kind()))
    else {
        return Vec::new();
    };
    // In `a = b = c`, both are given `c`.
    let rights = std::iter::successors(node.child_by_field_name("right"), |right| {
        right.child_by_field_name("right").filter(|_| ASSIGNMENTS.contains(&right.kind()))
    });
    let value = rights.last();
    if !LISTS.contains(&left.kind()) {
        return vec![Assigned { target: left, value }];
    }
    let targets = parts(left);
    let values = value.filter(|value| LISTS.contains(&value.kind())).map(parts);
    let values = values.filter(|values| values.len() == targets.len()).unwrap_or_default();
    targets
        .into_iter()
        .enumerate()
        .map(|(index, target)| Assigned { target, value: values.get(index).copied() })
        .collect()
}

impl<'a> Function<'a> {
    /// Finds the functions in `tree`, which was parsed from `text`. `file` is the file's index.
    pub fn all_in(
        tree: &'a Tree,
        text: &'a str,
        file: usize,
        dialect: &'static Dialect,
    ) -> Vec<Self> {
        let nodes = descendants(tree.root_node(), |_| false).into_iter();
        let definitions = nodes.filter(|node| node.kind() == dialect.function);
        definitions.filter_map(|node| Self::new(node, text, file, dialect)).collect()
    }

    fn new(node: Node<'a>, text: &'a str, file: usize, dialect: &'static Dialect) -> Option<Self> {
        // In C the name and the parameters lie inside a declarator, or several.
        let mut heads =
            std::iter::successors(Some(node), |head| head.child_by_field_name("declarator"));
        let head = heads.find(|head| head.child_by_field_name("parameters").is_some())?;
        let name = head.child_by_field_name("name").or(head.child_by_field_name("declarator"))?;
        let mut function = Self {
            node,
            body: node.child_by_field_name("body")?,
            file,
            text,
            dialect,
            name: last_word(&text[name.byte_range()]),
            parameters: Vec::new(),
            calls: Vec::new(),
            writes: Vec::new(),
            reads: Vec::new(),
            other_writes: Vec::new(),
        };
        let parameters = parts(head.child_by_field_name("parameters")?);
        function.parameters = parameters.into_iter().map(|part| function.parameter(part)).collect();
        function.look_through_body();
        Some(function)
    }

    /// The source text of `node`.
    pub fn text_of(&self, node: Node) -> &'a str {
        &self.text[node.byte_range()]
    }

    /// The text of the whole file.
    pub fn file_text(&self) -> &'a str {
        self.text
    }

    /// The language that the function was parsed as.
    pub fn language(&self) -> SourceLanguage {
        self.dialect.language
    }

    /// Whether `node` is like `a[i]`.
    pub fn is_subscript(&self, node: Node) -> bool {
        node.kind() == self.dialect.subscript
    }

    /// The line on which `node` begins.
    pub fn line_of(&self, node: Node) -> SourceLine {
        SourceLine { file: self.file, number: node.start_position().row + 1 }
    }

    /// The range of lines that the function spans.
    pub fn lines(&self) -> RangeInclusive<SourceLine> {
        self.line_of(self.node)..=SourceLine {
            file: self.file,
            number: self.node.end_position().row + 1,
        }
    }

    /// The text before `node` on its line.
    pub fn indent_of(&self, node: Node) -> &'a str {
        &self.text[node.start_byte() - node.start_position().column..node.start_byte()]
    }

    /// The parameters that may be whole numbers.
    pub fn logged_parameters(&self) -> impl Iterator<Item = &Parameter<'a>> {
        self.parameters.iter().filter(|parameter| parameter.is_logged)
    }

    /// Returns all the nodes of the function's body, without entering nested functions.
    pub fn contents(&self) -> Vec<Node<'a>> {
        descendants(self.body, |node| node.kind() == self.dialect.function)
    }

    fn parameter(&self, node: Node<'a>) -> Parameter<'a> {
        let field = |name| node.child_by_field_name(name);
        let type_name = field("type").map_or("", |type_node| self.text_of(type_node));
        if self.dialect.language == SourceLanguage::Python {
            let text = self.text_of(node);
            let name = lexing::words(text).next().unwrap_or_default();
            let is_logged = !text.starts_with(['*', '/']);
            return Parameter { name, is_logged, type_name, qualifier: None };
        }
        let name = field("declarator").or(field("name"));
        // Only a plain value counts. For a pointer, a reference or an array, the declarator is more
        // than an identifier.
        let is_plain =
            name.is_some_and(|name| name.kind() == "identifier") && field("dimensions").is_none();
        Parameter {
            name: name.map_or("", |name| self.text_of(name)),
            is_logged: is_plain && is_integer_type(type_name),
            type_name,
            qualifier: parts(node)
                .into_iter()
                .find(|part| ["const", "final"].contains(&self.text_of(*part))),
        }
    }

    fn look_through_body(&mut self) {
        // `seen` holds the subscripts that are not reads: assignment targets, and the `a[i]` inside
        // `a[i][j]`. A parent node is always visited before its children.
        let mut seen = Vec::new();
        for node in self.contents() {
            for Assigned { target, value } in assigned(node) {
                seen.push(target);
                match self.cell(target).zip(value) {
                    Some((cell, value)) => {
                        self.writes.push(WriteSyntax { cell, assignment: node, value })
                    }
                    None => self.other_writes.extend(self.array_under(target)),
                }
            }
            if node.kind() == "update_expression" {
                self.other_writes
                    .extend(parts(node).pop().and_then(|operand| self.array_under(operand)));
            } else if node.kind() == self.dialect.call {
                self.calls.extend(self.call(node));
            } else if let Some(name) = self.array_under(node) {
                if !seen.contains(&node) {
                    self.reads
                        .push(ReadSyntax { name, array: self.cell(node).map(|cell| cell.array) });
                }
                seen.extend(node.child_by_field_name(self.dialect.array));
            }
        }
    }

    fn call(&self, node: Node<'a>) -> Option<CallSyntax<'a>> {
        Some(CallSyntax {
            node,
            name: last_word(self.text_of(node.child_by_field_name(self.dialect.callee)?)),
            arguments: parts(node.child_by_field_name("arguments")?),
        })
    }

    /// Returns the expression that `node` indexes, if `node` is a subscript.
    fn indexed(&self, node: Node<'a>) -> Option<Node<'a>> {
        node.child_by_field_name(self.dialect.array).filter(|_| self.is_subscript(node))
    }

    /// Returns the name of the array that `node` indexes, such as `a` for `a[i][j]`.
    fn array_under(&self, node: Node<'a>) -> Option<&'a str> {
        let array =
            std::iter::successors(self.indexed(node), |&inner| self.indexed(inner)).last()?;
        Some(last_word(self.text_of(array)))
    }

    fn indices(&self, subscript: Node<'a>) -> Vec<Node<'a>> {
        let mut cursor = subscript.walk();
        let unpacked = |index: Node<'a>| match index.kind() {
            "subscript_argument_list" | "tuple" => parts(index),
            _ => vec![index],
        };
        subscript
            .children_by_field_name(self.dialect.index, &mut cursor)
            .flat_map(unpacked)
            .collect()
    }

    fn cell(&self, node: Node<'a>) -> Option<CellSyntax<'a>> {
        let mut array = self.indexed(node)?;
        let mut indices = self.indices(node);
        if let Some(inner) = self.indexed(array) {
            indices.splice(..0, self.indices(array));
            array = inner;
        }
        let [row, col] = indices.try_into().ok()?;
        let is_one_cell =
            row.kind() != "slice" && col.kind() != "slice" && self.indexed(array).is_none();
        let array = self.text_of(array);
        is_one_cell.then(|| CellSyntax { array, name: last_word(array), row, col })
    }
}

/// Whether a variable of the type `name` holds a whole number.
pub fn is_integer_type(name: &str) -> bool {
    !name.is_empty() && name.split_whitespace().all(names_integer)
}

fn names_integer(word: &str) -> bool {
    let word = word.trim_start_matches("std::");
    let has_fixed_width = word.trim_start_matches('u').starts_with("int") && word.ends_with("_t");
    has_fixed_width || INTEGER_WORDS.contains(&word)
}

fn last_word(code: &str) -> &str {
    lexing::words(code).last().unwrap_or_default()
}
