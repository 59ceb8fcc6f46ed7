//! Rewrites a copy of a program, so that its function logs what it does.
//!
//! `syntax` finds the functions and what is in them. This file chooses the one that tiles, and
//! makes a [`CodeSite`] of each call and write in it and its helpers. `rewrite` then wraps each
//! site in a call to the logging runtime, which has a file for each language in `runtime`.

mod rewrite;
mod syntax;

use std::collections::BTreeSet;

use rewrite::Rewriter;
use syntax::{Assigned, CallSyntax, Dialect, Function, assigned, parts};
use tree_sitter::Node;

use super::log::{CodeSite, Plan, SiteKind};
use super::{Instrumented, Untraceable};
use crate::grade::homework::{Project, SourceFile, SourceLanguage, lexing};
use crate::replay::SourceLine;

/// The copy of `project` that logs, and what its log will refer to.
pub fn instrument(
    project: &Project,
    language: SourceLanguage,
) -> Result<Instrumented, Untraceable> {
    let dialect = Dialect::of(language);
    let project = Project {
        files: project.files.iter().map(with_line_feeds).collect(),
        spare: Vec::new(),
        withheld: Vec::new(),
    };
    let trees: Vec<_> = project.files.iter().map(|file| dialect.parse(&file.text)).collect();
    let mut functions = Vec::new();
    for (index, (file, tree)) in project.files.iter().zip(&trees).enumerate() {
        functions.extend(
            tree.iter().flat_map(|tree| Function::all_in(tree, &file.text, index, dialect)),
        );
    }
    let traced = TracedFunctions::choose(&functions)?;
    let boards = traced.boards();
    let has_hidden_writes = |function: &&Function| {
        function.node.has_error() || function.other_writes.iter().any(|name| boards.contains(name))
    };
    if traced.members.iter().any(has_hidden_writes) {
        return Err(Untraceable::NoWrites);
    }

    let mut rewriter = Rewriter::new(dialect, project.files.len());
    let mut sites = traced.call_sites(&mut rewriter);
    traced.add_write_sites(&boards, &mut sites, &mut rewriter);
    let root = traced.root();
    let is_of_board = |read: &&syntax::ReadSyntax| boards.contains(read.name);
    let read_here = root.reads.iter().filter(is_of_board).find_map(|read| read.array);
    let written_here = root.writes.iter().find(|write| boards.contains(write.cell.name));
    let reads_board =
        traced.members.iter().any(|member| member.reads.iter().any(|read| is_of_board(&read)));
    let board = read_here.or(written_here.map(|write| write.cell.array)).filter(|_| reads_board);
    rewriter.function(root, board);

    let mut files: Vec<_> = (project.files.iter().zip(&trees).enumerate())
        .map(|(index, (file, tree))| {
            match tree.as_ref().and_then(|tree| rewriter.apply(index, &file.text, tree)) {
                Some(text) => SourceFile::made(&file.place, &text),
                None => file.clone(),
            }
        })
        .collect();
    files.push(dialect.runtime_for(project.main()));
    let plan = Plan {
        name: root.name.to_owned(),
        parameters: root.logged_parameters().map(|parameter| parameter.name.to_owned()).collect(),
        functions: traced.members.iter().map(|member| member.lines()).collect(),
        files: project.files.clone(),
        sites,
        reads_board,
        can_move_mark: board.is_some(),
    };
    Ok(Instrumented { project: Project { files, ..project }, plan })
}

/// `file` with `\n` for its line ends, if it has only `\r`. Compilers take that, but the parsers do
/// not.
fn with_line_feeds(file: &SourceFile) -> SourceFile {
    if file.text.contains('\n') {
        return file.clone();
    }
    SourceFile::made(&file.place, &file.text.replace('\r', "\n"))
}

/// The function that tiles, followed by those that it calls, directly or not.
struct TracedFunctions<'a> {
    all: &'a [Function<'a>],
    members: Vec<&'a Function<'a>>,
}

impl<'a> TracedFunctions<'a> {
    /// Chooses the function with the most recursive calls, of those that write to a board.
    fn choose(all: &'a [Function<'a>]) -> Result<Self, Untraceable> {
        let choices = all.iter().map(|root| Self::starting_from(root, all));
        let recursive: Vec<_> = choices.filter(|traced| traced.recursive_calls() > 0).collect();
        if recursive.is_empty() {
            return Err(Untraceable::NoRecursion);
        }
        let writing = recursive.into_iter().filter(|traced| !traced.boards().is_empty());
        writing.max_by_key(Self::recursive_calls).ok_or(Untraceable::NoWrites)
    }

    fn starting_from(root: &'a Function<'a>, all: &'a [Function<'a>]) -> Self {
        let mut traced = Self { all, members: vec![root] };
        let mut next = 0;
        while let Some(member) = traced.members.get(next) {
            next += 1;
            for callee in member.calls.iter().flat_map(|call| callees(call, all)) {
                if !traced.members.contains(&callee) {
                    traced.members.push(callee);
                }
            }
        }
        traced
    }

    /// The function that tiles.
    fn root(&self) -> &'a Function<'a> {
        self.members[0]
    }

    fn is_recursive(&self, call: &CallSyntax) -> bool {
        callees(call, self.all).contains(&self.root())
    }

    fn recursive_calls(&self) -> usize {
        self.root().calls.iter().filter(|call| self.is_recursive(call)).count()
    }

    /// The names of the arrays that may be the board. One that is only written with a literal
    /// index, such as `offsets[0][i]`, is a small table.
    fn boards(&self) -> BTreeSet<&'a str> {
        let writes = self.members.iter().flat_map(|member| &member.writes);
        writes
            .filter(|write| !write.cell.has_literal_index())
            .map(|write| write.cell.name)
            .collect()
    }

    /// Instruments every call of the recursive function, and the calls that it makes of its
    /// helpers.
    fn call_sites(&self, rewriter: &mut Rewriter) -> Vec<CodeSite> {
        let mut sites = Vec::new();
        for member in &self.members {
            for call in &member.calls {
                let kind = if self.is_recursive(call) {
                    SiteKind::Recursion { argument_lines: self.argument_lines(call, member) }
                } else if *member == self.root() && !callees(call, self.all).is_empty() {
                    SiteKind::Helper
                } else {
                    continue;
                };
                rewriter.call(member.file, call, sites.len());
                sites.push(CodeSite { line: member.line_of(call.node), kind });
            }
        }
        sites
    }

    /// The line of the argument for each logged parameter. A call may be spread over several.
    fn argument_lines(&self, call: &CallSyntax, caller: &Function) -> Vec<SourceLine> {
        let parameters = &self.root().parameters;
        let by_name = |name| call.arguments.iter().find(|argument| argument.keyword == Some(name));
        // Python's `self` is a parameter without an argument, which shifts the others by one.
        let unmatched = usize::from(
            parameters.first().is_some_and(|first| ["self", "cls"].contains(&first.name)),
        );
        let line = |(index, name): (usize, &'a str)| {
            let argument =
                by_name(name).or_else(|| call.arguments.get(index.checked_sub(unmatched)?));
            caller.line_of(argument.map_or(call.node, |argument| argument.node))
        };
        let logged = parameters.iter().enumerate().filter(|(_, parameter)| parameter.is_logged);
        logged.map(|(index, parameter)| line((index, parameter.name))).collect()
    }

    fn add_write_sites(
        &self,
        boards: &BTreeSet<&str>,
        sites: &mut Vec<CodeSite>,
        rewriter: &mut Rewriter,
    ) {
        for member in &self.members {
            let counted = counted_names(member);
            for write in member.writes.iter().filter(|write| boards.contains(write.cell.name)) {
                rewriter.write(member.file, write, sites.len());
                let is_in_helper = *member != self.root();
                let kind = SiteKind::Write {
                    array: write.cell.name.to_owned(),
                    is_in_helper,
                    ignores_counter: !is_in_helper
                        && is_ignored_by(member.text_of(write.value), &counted),
                };
                sites.push(CodeSite { line: member.line_of(write.cell.row), kind });
            }
        }
    }
}

/// The functions that `call` may mean. Among overloads, those with as many parameters are
/// preferred.
fn callees<'a>(call: &CallSyntax, all: &'a [Function<'a>]) -> Vec<&'a Function<'a>> {
    let named: Vec<_> = all.iter().filter(|function| function.name == call.name).collect();
    let takes_as_many = |function: &&Function| function.parameters.len() == call.arguments.len();
    let fitting: Vec<_> = named.iter().copied().filter(takes_as_many).collect();
    if fitting.is_empty() { named } else { fitting }
}

/// The variables that hold the count of trominoes: those that `function` increments outside the
/// head of a loop, and those that it assigns from them, as in `t = ++tile`.
///
/// A log shows that numbers repeat, but not why. If the function counts and then writes something
/// else, the write is to blame, and not the counting.
fn counted_names<'a>(function: &Function<'a>) -> BTreeSet<&'a str> {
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

/// Whether the function has `counted` variables, but `expression` uses none and calls nothing.
fn is_ignored_by(expression: &str, counted: &BTreeSet<&str>) -> bool {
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
