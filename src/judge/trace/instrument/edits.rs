//! Lists the small edits that could fix a line: changing an operator, a variable or a number;
//! adding or removing a term; using an index or an argument from elsewhere in the function; and
//! replacing a stray `=` with `==`, `+` or `-`.
//!
//! Only arithmetic on whole numbers is changed, so that every edited expression still compiles.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use tree_sitter::Node;

use super::syntax::{Function, assigned, descendants, is_number, parts};
use super::variables::Variables;
use crate::judge::homework::{SourceLanguage, lexing};
use crate::judge::trace::edit::{Edit, edited};
use crate::replay::SourceLine;

/// An operator may be replaced by any other in its group. Likelier replacements come first.
const OPERATORS: [&[&str]; 4] =
    [&["<", ">=", "<=", ">", "==", "!="], SIGNS, &["/", "%", "*"], &["<<", ">>"]];
const CONNECTIVES: [&[&str]; 2] = [&["&&", "||"], &["and", "or"]];
const SIGNS: &[&str] = &["+", "-"];
const PRODUCTS: &[&str] = &["*", "/", "//", "%"];
/// The kinds of node that are arithmetic if all their parts are.
const COMPOUNDS: [&str; 10] = [
    "binary_expression",
    "binary_operator",
    "boolean_operator",
    "comparison_operator",
    "conditional_expression",
    "ternary_expression",
    "unary_expression",
    "unary_operator",
    "not_operator",
    "parenthesized_expression",
];
/// The kinds of node inside which a value must be constant, or must stay a variable.
const FIXED: [&str; 14] = [
    "update_expression",
    "pointer_expression",
    "sizeof_expression",
    "array_declarator",
    "template_argument_list",
    "lambda_expression",
    "switch_label",
    "field_expression",
    "field_access",
    "attribute",
    "global_statement",
    "nonlocal_statement",
    "delete_statement",
    "string",
];

/// An expression, and the edits that lie within it.
pub struct EditableExpression<'a> {
    pub node: Node<'a>,
    pub variants: Vec<Variant>,
}

/// An expression with one edit made.
pub struct Variant {
    pub edit: Edit,
    pub text: String,
}

/// A replacement for a byte range of the file.
struct Replacement {
    /// The line, counted from 0.
    row: usize,
    bytes: Range<usize>,
    text: String,
}

impl Replacement {
    /// Replaces the source from the start of `first` to the end of `last` with `text`.
    fn of(first: Node, last: Node, text: impl Into<String>) -> Self {
        let bytes = first.start_byte()..last.end_byte();
        Self { row: first.start_position().row, bytes, text: text.into() }
    }
}

/// Finds the edits of one function.
pub struct EditFinder<'a> {
    pub function: &'a Function<'a>,
    pub variables: &'a Variables<'a>,
    /// The traced functions, whose calls matter to the board.
    pub traced: &'a [&'a Function<'a>],
}

impl<'a> EditFinder<'a> {
    /// Returns the function's outermost arithmetic expressions. Each side of an `&&` or an `||` is
    /// a separate expression, so that both can be edited in one run.
    pub fn expressions(&self) -> Vec<EditableExpression<'a>> {
        let is_whole = |node: Node| self.is_whole_expression(node);
        let is_closed = |node: Node| {
            self.is_left_alone(node) || (is_whole(node) && self.connective(node).is_none())
        };
        let mut nodes = descendants(self.function.body, is_closed);
        nodes.retain(|&node| {
            !self.is_left_alone(node) && (is_whole(node) || self.is_stray_assignment(node))
        });
        let places: Vec<_> =
            nodes.iter().copied().filter(|&node| self.is_index_or_argument(node)).collect();
        let editable = |node| EditableExpression { node, variants: self.variants(node, &places) };
        nodes.into_iter().map(editable).collect()
    }

    /// The `&&` or the `||` that joins the two sides of `node`.
    fn connective(&self, node: Node<'a>) -> Option<Node<'a>> {
        let operator = node.child_by_field_name("operator")?;
        CONNECTIVES.concat().contains(&self.function.text_of(operator)).then_some(operator)
    }

    /// Whether `node` is a C or C++ assignment like `size = 1` used as a condition or an argument.
    fn is_stray_assignment(&self, node: Node) -> bool {
        let places = ["argument_list", "parenthesized_expression", "condition_clause"];
        self.function.language().is_native()
            && node.kind() == "assignment_expression"
            && node.parent().is_some_and(|parent| places.contains(&parent.kind()))
            && node.child_by_field_name("left").is_some_and(|left| left.kind() == "identifier")
            && node.child_by_field_name("right").is_some_and(|right| self.is_arithmetic(right))
    }

    fn is_index_or_argument(&self, node: Node) -> bool {
        let is_list = |parent: Node| parent.kind().ends_with("argument_list");
        node.parent().is_some_and(|parent| is_list(parent) || self.function.is_subscript(parent))
    }

    /// Whether `node` can be replaced as a whole. This excludes brackets, which may be part of an
    /// `if`, and a lone array element, which may not be a number.
    fn is_whole_expression(&self, node: Node) -> bool {
        node.kind() != "parenthesized_expression"
            && !self.function.is_subscript(node)
            && self.is_arithmetic(node)
    }

    fn is_arithmetic(&self, node: Node) -> bool {
        let is_cell = |part: Node| self.function.is_subscript(part);
        descendants(node, is_cell).into_iter().all(|part| {
            let is_pure_cell =
                || descendants(part, |_| false).into_iter().all(|inner| !self.has_effect(inner));
            COMPOUNDS.contains(&part.kind())
                || self.number_at(part).is_some()
                || self.variables.is_integer(part)
                || (is_cell(part) && is_pure_cell())
        })
    }

    /// Whether `node` is an assignment, or a call of a traced function.
    fn has_effect(&self, node: Node) -> bool {
        !assigned(node).is_empty() || self.callee_of(node).is_some()
    }

    fn callee_of(&self, node: Node) -> Option<&'a Function<'a>> {
        let call = self.function.calls.iter().find(|call| call.node == node)?;
        self.traced.iter().copied().find(|function| function.name == call.name)
    }

    fn is_left_alone(&self, node: Node) -> bool {
        let text = self.function.text_of(node);
        let parent = node.parent();
        let only_prints = node.kind() == "expression_statement"
            && !descendants(node, |_| false).into_iter().any(|part| self.has_effect(part));
        let is_case = parent.is_some_and(|parent| {
            parent.kind() == "case_statement" && parent.child_by_field_name("value") == Some(node)
        });
        FIXED.contains(&node.kind())
            || (node != self.function.body && node.kind() == self.function.node.kind())
            || (node.kind() == "declaration"
                && (text.starts_with("static") || text.starts_with("constexpr")))
            || only_prints
            || is_case
            || self.may_be_reference(node)
    }

    /// Whether `node` is a variable that C++ may pass by reference.
    fn may_be_reference(&self, node: Node) -> bool {
        let arguments = node.parent().filter(|parent| parent.kind() == "argument_list");
        let is_by_value = |arguments: Node| {
            let index = parts(arguments).iter().position(|&argument| argument == node)?;
            Some(self.callee_of(arguments.parent()?)?.parameters.get(index)?.is_logged)
        };
        self.function.language() == SourceLanguage::Cpp
            && node.kind() == "identifier"
            && arguments.is_some_and(|list| is_by_value(list) != Some(true))
    }

    fn number_at(&self, node: Node) -> Option<i64> {
        is_number(node).then(|| self.function.text_of(node).parse().ok())?
    }

    /// Returns the variants of `expression`, likeliest first. The order matters because the first
    /// that fixes a line is shown, and `a <= b` is better advice than `a - 1 < b`.
    fn variants(&self, expression: Node<'a>, places: &[Node<'a>]) -> Vec<Variant> {
        let file = self.function.file_text();
        let without_spaces = |text: &str| text.replace(' ', "");
        let mut seen = HashSet::from([without_spaces(self.function.text_of(expression))]);
        let variant = |Replacement { row, bytes, text }: Replacement| {
            let edit = Edit {
                line: SourceLine { file: self.function.file, number: row + 1 },
                old: file[bytes.clone()].to_owned(),
                new: text,
                bytes,
                expression: expression.byte_range(),
            };
            Variant { text: edited(file, expression.byte_range(), &[&edit]), edit }
        };
        let is_on_one_line = |edit: &Edit| !edit.old.contains('\n') && !edit.new.contains('\n');
        (self.replacements(expression, places).into_iter().map(variant))
            .filter(|variant| {
                is_on_one_line(&variant.edit) && seen.insert(without_spaces(&variant.text))
            })
            .collect()
    }

    fn replacements(&self, expression: Node<'a>, places: &[Node<'a>]) -> Vec<Replacement> {
        let others_for = |token: Node<'a>| {
            self.other_tokens(token)
                .into_iter()
                .map(move |text| Replacement::of(token, token, text))
        };
        let is_assignment = expression.kind() == "assignment_expression";
        let assigning = expression.child_by_field_name("operator").filter(|_| is_assignment);
        if let Some(operator) = self.connective(expression).or(assigning) {
            return others_for(operator).collect();
        }
        let tokens = tokens_of(expression);
        let ends = || (0..tokens.len()).map(|index| &tokens[index..]);
        let mut all: Vec<_> = ends().filter_map(|rest| self.without_next_term(rest)).collect();
        // Whole-expression replacements come before single-token edits, so that they survive the
        // removal of duplicates: only whole expressions can be swapped.
        let others = places.iter().filter(|&&other| {
            self.is_index_or_argument(expression) && self.can_stand_at(other, expression)
        });
        let as_replacement =
            |&other| Replacement::of(expression, expression, self.function.text_of(other));
        all.extend(others.map(as_replacement));
        all.extend(tokens.iter().flat_map(|&token| others_for(token)));
        all.extend(ends().flat_map(|rest| self.with_another_term(rest)));
        all
    }

    /// Whether the variables of `other` can all be read at `place`.
    fn can_stand_at(&self, other: Node, place: Node) -> bool {
        let usable = self.variables.alternatives_at(place, "int");
        let is_usable = |word: &str| word.parse::<u64>().is_ok() || usable.contains(&word);
        lexing::words(self.function.text_of(other)).all(is_usable)
    }

    /// Returns the possible replacements for `token`.
    fn other_tokens(&self, token: Node<'a>) -> Vec<String> {
        let text = self.function.text_of(token);
        let names = |integer_type| self.variables.alternatives_at(token, integer_type);
        let mut numbers = BTreeSet::new();
        let others = if let Some(number) = self.number_at(token) {
            numbers.extend([number.saturating_sub(1), number.saturating_add(1), 0, 1, 2]);
            numbers.remove(&number);
            names("int")
        } else if let Some(variable) = self.variables.read_by(token) {
            variable.integer_type.map(names).unwrap_or_default()
        } else {
            self.operators_like(text).to_vec()
        };
        let spell = |value: i64| if value < 0 { format!("({value})") } else { value.to_string() };
        let others = others.into_iter().filter(|&other| other != text).map(String::from);
        numbers.into_iter().map(spell).chain(others).collect()
    }

    /// Returns the operators that may be meant by `operator`.
    fn operators_like(&self, operator: &str) -> &'static [&'static str] {
        let mut groups = OPERATORS.into_iter().chain(CONNECTIVES);
        match (operator, self.function.language()) {
            ("=", _) => &["==", "+", "-"],
            ("/" | "//" | "%" | "*", SourceLanguage::Python) => &["//", "%", "*"],
            _ => groups.find(|group| group.contains(&operator)).unwrap_or_default(),
        }
    }

    fn is_operand(&self, token: Node) -> bool {
        self.variables.is_integer(token) || self.number_at(token).is_some()
    }

    /// Whether the token at `index` is one of `texts`.
    fn is_at(&self, tokens: &[Node], index: usize, texts: &[&str]) -> bool {
        tokens.get(index).is_some_and(|&token| texts.contains(&self.function.text_of(token)))
    }

    /// Drops the term, such as `- 1` or `+ s`, that follows the first of `tokens`.
    fn without_next_term(&self, tokens: &[Node]) -> Option<Replacement> {
        let [first, _, term, ..] = *tokens else { return None };
        let is_term = (self.is_operand(first) || self.is_at(tokens, 0, &[")"]))
            && self.is_at(tokens, 1, SIGNS)
            && self.is_operand(term)
            && !self.is_at(tokens, 3, PRODUCTS);
        is_term.then(|| Replacement::of(first, term, self.function.text_of(first)))
    }

    /// Returns the edits that halve the first of `tokens` or, if it ends a sum, append a term.
    fn with_another_term(&self, tokens: &[Node<'a>]) -> Vec<Replacement> {
        let token = tokens[0];
        if !self.is_operand(token) || self.is_at(tokens, 1, PRODUCTS) {
            return Vec::new();
        }
        let division = if self.function.language() == SourceLanguage::Python { "//" } else { "/" };
        let mut terms = Vec::new();
        if !self.is_at(tokens, 1, SIGNS) {
            terms.extend([["-", "1"], ["+", "1"]]);
            terms.extend(
                self.variables.alternatives_at(token, "int").into_iter().map(|name| ["+", name]),
            );
        }
        terms.extend(self.variables.is_integer(token).then_some([division, "2"]));
        // Put spaces around the new operator only if the pupil does.
        let space =
            if self.function.text_of(self.function.body).contains(" + ") { " " } else { "" };
        let text = self.function.text_of(token);
        let with_term =
            |[sign, term]: [&str; 2]| Replacement::of(token, token, [text, sign, term].join(space));
        terms.into_iter().map(with_term).collect()
    }
}

/// The names, numbers and punctuation of `node`, in order.
fn tokens_of(node: Node) -> Vec<Node> {
    let mut tokens = Vec::new();
    let mut waiting = vec![node];
    while let Some(node) = waiting.pop() {
        let children: Vec<_> =
            node.children(&mut node.walk()).filter(|child| !child.is_extra()).collect();
        tokens.extend(children.is_empty().then_some(node));
        waiting.extend(children.into_iter().rev());
    }
    tokens
}
