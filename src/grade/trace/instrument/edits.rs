//! Lists the changes of one token that could mend a line: another comparison, sign, variable or
//! number, and a `+ 1` or a `- 1` more or less.
//!
//! Only arithmetic on whole numbers is changed, so that every edited expression still compiles.

use std::ops::Range;

use tree_sitter::Node;

use super::syntax::{Function, assigned, descendants, parts};
use super::variables::Variables;
use crate::grade::homework::SourceLanguage;
use crate::grade::trace::repair::Edit;

/// An operator may be replaced by any other of its group. The likelier come first.
const OPERATORS: [&[&str]; 6] = [
    &["<", ">=", "<=", ">", "==", "!="],
    &["+", "-"],
    &["/", "%", "*"],
    &["&&", "||"],
    &["and", "or"],
    &["<<", ">>"],
];
const PYTHON_PRODUCTS: &[&str] = &["//", "%", "*"];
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

/// Text that takes the place of some bytes of the file.
struct Replacement {
    bytes: Range<usize>,
    text: String,
}

/// Finds the edits of one function.
pub struct EditFinder<'a> {
    pub function: &'a Function<'a>,
    pub variables: &'a Variables<'a>,
    /// The traced functions, whose calls matter to the board.
    pub traced: &'a [&'a Function<'a>],
}

impl<'a> EditFinder<'a> {
    /// The largest arithmetic expressions of the function.
    pub fn expressions(&self) -> Vec<EditableExpression<'a>> {
        let is_whole = |node: Node| self.is_whole_expression(node);
        let nodes =
            descendants(self.function.body, |node| self.is_left_alone(node) || is_whole(node));
        let wholes = nodes.into_iter().filter(|&node| !self.is_left_alone(node) && is_whole(node));
        wholes.map(|node| EditableExpression { node, variants: self.variants(node) }).collect()
    }

    /// The brackets of an `if` are its own, and a cell by itself may be no number.
    fn is_whole_expression(&self, node: Node) -> bool {
        node.kind() != "parenthesized_expression"
            && !self.function.is_subscript(node)
            && self.is_arithmetic(node)
    }

    fn is_arithmetic(&self, node: Node) -> bool {
        let is_cell = |own: Node| self.function.is_subscript(own);
        descendants(node, is_cell).into_iter().all(|own| {
            let is_pure_cell =
                || descendants(own, |_| false).into_iter().all(|inner| !self.has_effect(inner));
            COMPOUNDS.contains(&own.kind())
                || self.number_at(own).is_some()
                || self.variables.is_integer(own)
                || (is_cell(own) && is_pure_cell())
        })
    }

    /// Whether `node` is an assignment, or a call of a traced function.
    fn has_effect(&self, node: Node) -> bool {
        !assigned(node).is_empty() || self.callee_of(node).is_some()
    }

    fn callee_of(&self, node: Node) -> Option<&'a Function<'a>> {
        let call = self.function.calls.iter().find(|call| call.node == node)?;
        self.traced.iter().copied().find(|own| own.name == call.name)
    }

    fn is_left_alone(&self, node: Node) -> bool {
        let text = self.function.text_of(node);
        let parent = node.parent();
        let only_prints = node.kind() == "expression_statement"
            && !descendants(node, |_| false).into_iter().any(|own| self.has_effect(own));
        let is_case = parent.is_some_and(|own| {
            own.kind() == "case_statement" && own.child_by_field_name("value") == Some(node)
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
        let arguments = node.parent().filter(|own| own.kind() == "argument_list");
        let is_by_value = |arguments: Node| {
            let index = parts(arguments).iter().position(|&own| own == node)?;
            Some(self.callee_of(arguments.parent()?)?.parameters.get(index)?.is_logged)
        };
        self.function.language() == SourceLanguage::Cpp
            && node.kind() == "identifier"
            && arguments.is_some_and(|own| is_by_value(own) != Some(true))
    }

    fn number_at(&self, node: Node) -> Option<i64> {
        let is_literal = node.kind().contains("integer") || node.kind() == "number_literal";
        is_literal.then(|| self.function.text_of(node).parse().ok())?
    }

    fn variants(&self, expression: Node<'a>) -> Vec<Variant> {
        let tokens = tokens_of(expression);
        let swaps = tokens.iter().flat_map(|&token| {
            let others = self.other_tokens(token).into_iter();
            others.map(move |text| (token, Replacement { bytes: token.byte_range(), text }))
        });
        let offsets = tokens.iter().enumerate().flat_map(|(index, &token)| {
            self.offsets_by_one(&tokens[index..]).into_iter().map(move |own| (token, own))
        });
        let file = self.function.file_text();
        let variant = |(token, Replacement { bytes, text }): (Node, Replacement)| {
            let within = |outer: Range<usize>| {
                format!("{}{text}{}", &file[outer.start..bytes.start], &file[bytes.end..outer.end])
            };
            let line_start = file[..bytes.start].rfind('\n').map_or(0, |end| end + 1);
            let line_end = file[bytes.end..].find('\n').map_or(file.len(), |end| bytes.end + end);
            let edit = Edit {
                line: self.function.line_of(token),
                old: file[bytes.clone()].to_owned(),
                new_line: within(line_start..line_end).trim().to_owned(),
                new: text.clone(),
            };
            Variant { edit, text: within(expression.byte_range()) }
        };
        // Where both mend a line, `a <= b` is better advice than `a - 1 < b`.
        swaps.chain(offsets).map(variant).collect()
    }

    /// What could stand in place of `token`.
    fn other_tokens(&self, token: Node<'a>) -> Vec<String> {
        let text = self.function.text_of(token);
        let is_python = self.function.language() == SourceLanguage::Python;
        let names = |integer_type| {
            self.variables.alternatives_at(token, integer_type).into_iter().map(String::from)
        };
        let mut others: Vec<String> = if let Some(number) = self.number_at(token) {
            let mut numbers = vec![number.saturating_sub(1), number.saturating_add(1), 0, 1, 2];
            numbers.sort_unstable();
            numbers.dedup();
            let spell = |own: i64| if own < 0 { format!("({own})") } else { own.to_string() };
            numbers
                .into_iter()
                .filter(|&own| own != number)
                .map(spell)
                .chain(names("int"))
                .collect()
        } else if let Some(variable) = self.variables.read_by(token) {
            variable.integer_type.into_iter().flat_map(names).collect()
        } else if is_python && (text == "/" || PYTHON_PRODUCTS.contains(&text)) {
            PYTHON_PRODUCTS.iter().map(|&own| own.to_owned()).collect()
        } else {
            let group = OPERATORS.iter().find(|group| group.contains(&text));
            group.into_iter().flat_map(|group| *group).map(|&own| own.to_owned()).collect()
        };
        others.retain(|other| other != text);
        others
    }

    /// The ways to drop a `± 1` after the first of `tokens`, or else to add one if a sum ends there.
    fn offsets_by_one(&self, tokens: &[Node<'a>]) -> Vec<Replacement> {
        let text_at =
            |index: usize| tokens.get(index).map_or("", |&own| self.function.text_of(own));
        let is_product = |text: &str| ["*", "/", "//", "%"].contains(&text);
        let is_operand =
            self.variables.is_integer(tokens[0]) || self.number_at(tokens[0]).is_some();
        let goes_on = ["+", "-"].contains(&text_at(1));
        if (is_operand || text_at(0) == ")") && goes_on && text_at(2) == "1" {
            let bytes = tokens[0].start_byte()..tokens[2].end_byte();
            return vec![Replacement { bytes, text: text_at(0).to_owned() }];
        }
        let ends_sum = is_operand && !goes_on && !is_product(text_at(1));
        let with_sign = |sign| Replacement {
            bytes: tokens[0].byte_range(),
            text: format!("{} {sign} 1", text_at(0)),
        };
        ["-", "+"].into_iter().filter(|_| ends_sum).map(with_sign).collect()
    }
}

/// The names, numbers and punctuation of `node`, in order.
fn tokens_of(node: Node) -> Vec<Node> {
    let mut tokens = Vec::new();
    let mut waiting = vec![node];
    while let Some(node) = waiting.pop() {
        let children: Vec<_> =
            node.children(&mut node.walk()).filter(|own| !own.is_extra()).collect();
        tokens.extend(children.is_empty().then_some(node));
        waiting.extend(children.into_iter().rev());
    }
    tokens
}
