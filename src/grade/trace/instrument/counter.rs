//! Finds which variables of a function hold the count of trominoes.
//!
//! A log shows that numbers repeat, but not why. If the function counts and then writes something
//! else, the write is to blame, and not the counting.

use std::collections::BTreeSet;

use tree_sitter::Node;

use super::syntax::{Assigned, Function, assigned, parts};
use crate::grade::homework::lexing;

/// The variables that `function` counts up outside the heads of its loops, and those that it then
/// sets from them.
pub fn counted_names<'a>(function: &Function<'a>) -> BTreeSet<&'a str> {
    let nodes = function.contents();
    let counts = |node: &&Node| {
        let is_step_of_loop = node.parent().is_some_and(|parent| parent.kind() == "for_statement");
        !is_step_of_loop && ["update_expression", "augmented_assignment"].contains(&node.kind())
    };
    let counters = nodes.iter().filter(counts).filter_map(|&node| parts(node).first().copied());
    let mut names: BTreeSet<_> =
        counters.flat_map(|counter| lexing::words(function.text_of(counter))).collect();
    for Assigned { target, value } in nodes.iter().flat_map(|&node| assignments_in(node)) {
        let uses_counter =
            value.is_some_and(|value| !is_ignored_by(function.text_of(value), &names));
        if uses_counter && target.kind() == "identifier" && !names.is_empty() {
            names.insert(function.text_of(target));
        }
    }
    names
}

/// Whether there are `counted` names, and `expression` has none of them and calls nothing.
pub fn is_ignored_by(expression: &str, counted: &BTreeSet<&str>) -> bool {
    let uses_one = lexing::words(expression).any(|word| counted.contains(word));
    !counted.is_empty() && !uses_one && !expression.contains('(')
}

/// The variables that `node` assigns or initialises.
fn assignments_in(node: Node) -> Vec<Assigned> {
    let declared = node.child_by_field_name("declarator").or(node.child_by_field_name("name"));
    match declared.zip(node.child_by_field_name("value")) {
        Some((target, value)) => vec![Assigned { target, value: Some(value) }],
        None => assigned(node),
    }
}
