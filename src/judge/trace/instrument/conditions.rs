//! Finds the `if` statements of a function, and the variables that each of them reads.

use itertools::Itertools;
use tree_sitter::Node;

use super::syntax::{Function, descendants, parts};
use super::variables::Variables;
use crate::judge::homework::SourceLanguage;

/// The values of at most this many variables are logged for one test.
const MAX_VARIABLES: usize = 8;

/// The condition of an `if` or an `elif`.
pub struct TestSyntax<'a> {
    pub condition: Node<'a>,
    /// The names of the integer variables that the condition reads.
    pub variables: Vec<&'a str>,
}

/// The tests of `function` that can be logged, in the order of the source.
pub fn tests_in<'a>(function: &'a Function<'a>, variables: &Variables<'a>) -> Vec<TestSyntax<'a>> {
    let is_test = |node: &Node| ["if_statement", "elif_clause"].contains(&node.kind());
    let tests = function.contents().into_iter().filter(is_test);
    tests.filter_map(|node| test_at(node, function, variables)).collect()
}

fn test_at<'a>(
    node: Node<'a>,
    function: &'a Function<'a>,
    variables: &Variables<'a>,
) -> Option<TestSyntax<'a>> {
    let mut condition = node.child_by_field_name("condition")?;
    if function.language() != SourceLanguage::Python {
        condition = parts(condition).pop().filter(|inner| inner.kind() != "declaration")?;
    }
    let inside = descendants(condition, |_| false);
    // If such a condition were wrapped in a call, Java could not prove that it sets the variable.
    let sets_variable =
        |part: &Node| ["assignment_expression", "instanceof_expression"].contains(&part.kind());
    if function.language() == SourceLanguage::Java && inside.iter().any(sets_variable) {
        return None;
    }
    let integers = inside.into_iter().filter(|&part| variables.is_integer(part));
    let names = integers.map(|part| function.text_of(part)).unique();
    Some(TestSyntax { condition, variables: names.take(MAX_VARIABLES).collect() })
}
