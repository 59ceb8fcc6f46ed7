//! The variables that a function can see: which are whole numbers, and where each can be read.

use std::collections::BTreeSet;
use std::ops::Range;

use tree_sitter::Node;

use super::syntax::{Function, assigned, descendants, is_integer_type};
use crate::judge::homework::{SourceLanguage, lexing};

/// The kinds of node that declare variables in C, C++ and Java.
const DECLARATIONS: [&str; 3] = ["declaration", "field_declaration", "local_variable_declaration"];
/// A name in one of these fields of its parent node is being declared, called or selected as a
/// member, so it does not read a variable.
const NAMING_FIELDS: [&str; 5] = ["declarator", "name", "function", "field", "attribute"];
/// The kinds of node whose `left` is assigned to.
const SETTERS: [&str; 5] = [
    "assignment_expression",
    "assignment",
    "augmented_assignment",
    "for_statement",
    "for_in_clause",
];

/// A parameter, a local variable, a field or a global.
pub struct Variable<'a> {
    pub name: &'a str,
    /// The variable's type, if it is an integer. Python variables get an empty string, unless their
    /// use shows that they are not numbers.
    pub integer_type: Option<&'a str>,
    /// The byte range of the file in which the variable is in scope.
    scope: Range<usize>,
    /// The target nodes of the assignments to this variable.
    settings: Vec<Node<'a>>,
    /// Whether it has a value throughout its scope.
    is_always_set: bool,
}

/// All the variables of one function.
pub struct Variables<'a> {
    function: &'a Function<'a>,
    all: Vec<Variable<'a>>,
    /// Every word in the function's source text.
    mentioned: BTreeSet<&'a str>,
}

impl<'a> Variables<'a> {
    /// Collects the variables that `function` can see.
    pub fn of(function: &'a Function<'a>) -> Self {
        let mentioned = lexing::words(function.text_of(function.node)).collect();
        let mut variables = Self { function, all: Vec::new(), mentioned };
        for parameter in &function.parameters {
            variables.add(parameter.name, parameter.is_logged.then_some(parameter.type_name));
        }
        if function.language() == SourceLanguage::Python {
            variables.add_python_names();
        } else {
            variables.add_declarations();
        }
        for target in
            function.contents().into_iter().flat_map(assigned).map(|assignment| assignment.target)
        {
            if let Some(index) = variables.index_of(target) {
                variables.all[index].settings.push(target);
            }
        }
        variables
    }

    /// Adds a variable that can be read anywhere in the function.
    fn add(&mut self, name: &'a str, integer_type: Option<&'a str>) {
        let scope = self.function.body.byte_range();
        let settings = Vec::new();
        self.all.push(Variable { name, integer_type, scope, settings, is_always_set: true });
    }

    fn add_declarations(&mut self) {
        let function = self.function;
        let file = ancestors(function.node).last();
        for declaration in file.into_iter().flat_map(|file| descendants(file, |_| false)) {
            let Some(block) =
                declaration.parent().filter(|_| DECLARATIONS.contains(&declaration.kind()))
            else {
                continue;
            };
            let is_local = function.body.byte_range().contains(&declaration.start_byte());
            let type_name =
                declaration.child_by_field_name("type").map_or("", |node| function.text_of(node));
            for declarator in
                declaration.children_by_field_name("declarator", &mut declaration.walk())
            {
                let has_value = declarator.child_by_field_name("value").is_some();
                let inner = declarator
                    .child_by_field_name("name")
                    .or_else(|| declarator.child_by_field_name("declarator").filter(|_| has_value));
                let inner = inner.unwrap_or(declarator);
                let is_name = |node: &Node| node.kind().ends_with("identifier");
                let Some(name) = descendants(inner, |_| false).into_iter().find(is_name) else {
                    continue;
                };
                let is_plain =
                    name == inner && declarator.child_by_field_name("dimensions").is_none();
                let start = if is_local { declarator.end_byte() } else { block.start_byte() };
                self.all.push(Variable {
                    name: function.text_of(name),
                    integer_type: (is_plain && is_integer_type(type_name)).then_some(type_name),
                    scope: start..block.end_byte(),
                    settings: Vec::new(),
                    is_always_set: has_value || !is_local,
                });
            }
        }
    }

    /// Python declares nothing, so every name that is used may be a number, unless it is also
    /// indexed, called or has members.
    fn add_python_names(&mut self) {
        let function = self.function;
        let names: Vec<_> =
            function.contents().into_iter().filter(|node| node.kind() == "identifier").collect();
        for &node in &names {
            let name = function.text_of(node);
            let is_member = ["attribute", "name"].iter().any(|field| is_field(node, field));
            if !is_member && self.all.iter().all(|variable| variable.name != name) {
                self.add(name, Some(""));
            }
        }
        let is_no_number = |node: &&Node| {
            let is_indexed = node.parent().is_some_and(|parent| parent.kind() == "subscript")
                && is_field(**node, "value");
            is_indexed || is_field(**node, "function") || is_field(**node, "object")
        };
        let others: BTreeSet<_> =
            names.iter().filter(is_no_number).map(|&node| function.text_of(node)).collect();
        for variable in &mut self.all {
            variable.integer_type = (!others.contains(variable.name)).then_some("");
        }
    }

    fn index_at(&self, name: &str, offset: usize) -> Option<usize> {
        let all = self.all.iter().enumerate();
        let visible =
            all.filter(|(_, variable)| variable.name == name && variable.scope.contains(&offset));
        visible.max_by_key(|(_, variable)| variable.scope.start).map(|(index, _)| index)
    }

    fn index_of(&self, node: Node) -> Option<usize> {
        let name = (node.kind() == "identifier").then(|| self.function.text_of(node))?;
        self.index_at(name, node.start_byte())
    }

    /// The variable that `node` reads, if it does.
    pub fn read_by(&self, node: Node) -> Option<&Variable<'a>> {
        self.index_of(node).filter(|_| is_read(node)).map(|index| &self.all[index])
    }

    /// Whether `node` reads a whole number.
    pub fn is_integer(&self, node: Node) -> bool {
        self.read_by(node).is_some_and(|variable| variable.integer_type.is_some())
    }

    /// Returns the integer variables that could replace `node`, whose type is `integer_type`.
    /// Fields and globals are included only if the function already uses them.
    ///
    /// A variable that may have no value yet, or that the same statement changes, is left out.
    /// Reading it is undefined behaviour in C, which may pass every test and still be wrong.
    pub fn alternatives_at(&self, node: Node, integer_type: &str) -> Vec<&'a str> {
        let offset = node.start_byte();
        // Java has no implicit narrowing of integers, so the types must match.
        let fits = |type_name| {
            self.function.language() != SourceLanguage::Java || type_name == integer_type
        };
        let is_set = |variable: &Variable| {
            variable.is_always_set
                || variable.settings.iter().any(|&setting| always_precedes(setting, node))
        };
        let is_statement =
            |node: &Node| !node.kind().ends_with("expression") && !node.kind().ends_with("list");
        let statement = ancestors(node).find(is_statement).unwrap_or(node);
        let updates = descendants(statement, |inner| {
            inner != statement && inner.kind().ends_with("statement")
        });
        let updates = updates.into_iter().filter(|inner| inner.kind() == "update_expression");
        let changed: Vec<_> =
            updates.flat_map(|update| lexing::words(self.function.text_of(update))).collect();
        let is_in_loop_head = statement.kind() == "for_statement";
        let usable = self.all.iter().enumerate().filter(|&(index, variable)| {
            variable.integer_type.is_some_and(fits)
                && self.mentioned.contains(variable.name)
                && self.index_at(variable.name, offset) == Some(index)
                && is_set(variable)
                && (is_in_loop_head || !changed.contains(&variable.name))
        });
        usable.map(|(_, variable)| variable.name).collect()
    }
}

/// Iterates from the parent of `node` up to the root.
fn ancestors(node: Node) -> impl Iterator<Item = Node> {
    std::iter::successors(node.parent(), Node::parent)
}

/// Whether the assignment to `target` has been made whenever `node` is reached.
fn always_precedes(target: Node, node: Node) -> bool {
    let is_part_of_statement = |part: &Node| {
        ["assignment_expression", "comma_expression", "expression_statement"].contains(&part.kind())
    };
    let statement_end = target.parent().map_or(usize::MAX, |assignment| assignment.end_byte());
    let holder = ancestors(target).find(|part| !is_part_of_statement(part));
    holder.is_some_and(|holder| {
        ["block", "compound_statement", "for_statement"].contains(&holder.kind())
            && (statement_end..holder.end_byte()).contains(&node.start_byte())
    })
}

fn is_field(node: Node, field: &str) -> bool {
    node.parent().is_some_and(|parent| {
        parent.children_by_field_name(field, &mut parent.walk()).any(|child| child == node)
    })
}

/// Whether the name at `node` is read, as opposed to being assigned, declared or called.
fn is_read(node: Node) -> bool {
    let Some(parent) = node.parent() else { return false };
    let is_set = SETTERS.contains(&parent.kind()) && is_field(node, "left");
    !is_set
        && !parent.kind().contains("pattern")
        && !NAMING_FIELDS.iter().any(|field| is_field(node, field))
}
