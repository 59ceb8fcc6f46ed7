//! Rewrites a copy of a program, so that its function logs what it does.
//!
//! `syntax` finds the functions and what is in them. This file chooses the one that tiles, and
//! makes a [`CodeSite`] of each test, call and write in it and its helpers. `rewrite` then wraps each
//! site in a call to the logging runtime, which has a file for each language in `runtime`.

mod conditions;
mod edits;
mod rewrite;
mod syntax;
mod variables;

use std::collections::BTreeSet;

use conditions::TestSyntax;
use edits::EditFinder;
use rewrite::Rewriter;
use syntax::{Assigned, CallSyntax, Dialect, Function, assigned, parts};
use tree_sitter::{Node, Tree};
use variables::Variables;

use super::log::{CodeSite, Plan, SiteKind};
use super::repair::Edit;
use super::{Instrumented, Untraceable};
use crate::grade::homework::{Project, SourceFile, SourceLanguage, lexing};
use crate::replay::SourceLine;

/// A copy has at most this many edits in it. Java allows a method only 64 KiB.
const MAX_EDITS: usize = 1500;

/// The copy of `project` that logs, and what its log will refer to. In the lines `to_edit`, the most
/// wanted first, the runtime can change any one token.
pub fn instrument(
    project: &Project,
    language: SourceLanguage,
    to_edit: &[SourceLine],
) -> Result<Instrumented, Untraceable> {
    let dialect = Dialect::of(language);
    let project = Project {
        files: project.files.iter().map(with_line_feeds).collect(),
        spare: Vec::new(),
        withheld: Vec::new(),
    };
    let trees: Vec<_> = project.files.iter().map(|file| dialect.parse(&file.text)).collect();
    let functions = functions_in(&project, &trees, dialect);
    let traced = TracedFunctions::choose(&functions)?;
    let boards = traced.boards();
    let has_hidden_writes = |function: &&Function| {
        function.node.has_error() || function.other_writes.iter().any(|name| boards.contains(name))
    };
    if traced.members.iter().any(has_hidden_writes) {
        return Err(Untraceable::NoWrites);
    }

    let mut rewriter = Rewriter::new(dialect, project.files.len());
    let root = traced.root();
    let variables = Variables::of(root);
    let mut sites = Sites { tests: conditions::tests_in(root, &variables), root, all: Vec::new() };
    sites.add_tests(&mut rewriter);
    traced.add_call_sites(&mut sites, &mut rewriter);
    traced.add_write_sites(&boards, &mut sites, &mut rewriter);
    let is_of_board = |read: &&syntax::ReadSyntax| boards.contains(read.name);
    let read_here = root.reads.iter().filter(is_of_board).find_map(|read| read.array);
    let written_here = root.writes.iter().find(|write| boards.contains(write.cell.name));
    let reads_board =
        traced.members.iter().any(|member| member.reads.iter().any(|read| is_of_board(&read)));
    let board = read_here.or(written_here.map(|write| write.cell.array)).filter(|_| reads_board);
    rewriter.function(root, board);
    let edits = traced.add_edits(to_edit, &mut rewriter);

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
        parameters: root
            .logged_parameters()
            .flat_map(|parameter| numbers_in(parameter.name, language))
            .collect(),
        functions: traced.members.iter().map(|member| member.lines()).collect(),
        files: project.files.clone(),
        sites: sites.all,
        locals: variables.locals(),
        reads_board,
        can_move_mark: board.is_some(),
    };
    Ok(Instrumented { project: Project { files, ..project }, plan, edits })
}

/// Whether every recursive function of `project` has too few parameters for a corner, a side and a hole.
pub fn passes_no_hole(project: &Project, language: SourceLanguage) -> bool {
    const FEWEST_WITH_HOLE: usize = 4;
    let dialect = Dialect::of(language);
    let trees: Vec<_> = project.files.iter().map(|file| dialect.parse(&file.text)).collect();
    let functions = functions_in(project, &trees, dialect);
    // Any parameter that is not plainly a number may hold a whole cell.
    let may_take_hole = |function: &Function| {
        let is_number =
            |own: &syntax::Parameter| own.is_logged && language != SourceLanguage::Python;
        function.parameters.iter().map(|own| if is_number(own) { 1 } else { 2 }).sum::<usize>()
            >= FEWEST_WITH_HOLE
    };
    let is_recursive = |function: &&Function| {
        let reached = TracedFunctions::starting_from(function, &functions).members;
        reached.iter().flat_map(|own| &own.calls).any(|call| call.name == function.name)
    };
    !functions.iter().filter(is_recursive).any(may_take_hole)
}

fn functions_in<'a>(
    project: &'a Project,
    trees: &'a [Option<Tree>],
    dialect: &'static Dialect,
) -> Vec<Function<'a>> {
    let parsed = project.files.iter().zip(trees).enumerate();
    let in_file = |(index, (file, tree)): (usize, (&'a SourceFile, &'a Option<Tree>))| {
        tree.iter().flat_map(move |tree| Function::all_in(tree, &file.text, index, dialect))
    };
    parsed.flat_map(in_file).collect()
}

/// The names of the numbers that are logged for the parameter `name`. In Python it may be a pair.
fn numbers_in(name: &str, language: SourceLanguage) -> Vec<String> {
    let endings: &[&str] =
        if language == SourceLanguage::Python { &["", "[0]", "[1]"] } else { &[""] };
    endings.iter().map(|ending| format!("{name}{ending}")).collect()
}

/// The sites of a plan so far. The tests come first, so their indices are those in `tests`.
struct Sites<'a> {
    root: &'a Function<'a>,
    tests: Vec<TestSyntax<'a>>,
    all: Vec<CodeSite>,
}

impl Sites<'_> {
    fn add_tests(&mut self, rewriter: &mut Rewriter) {
        for index in 0..self.tests.len() {
            let test = &self.tests[index];
            rewriter.test(self.root.file, test, index);
            let variables = test.variables.iter().map(|&name| name.to_owned()).collect();
            let kind = SiteKind::Test { variables, else_line: test.else_line };
            self.add(self.root, test.condition, kind);
        }
    }

    /// Adds the site at `node` of `function`, and returns its index.
    fn add(&mut self, function: &Function, node: Node, kind: SiteKind) -> usize {
        let controls = |&test: &usize| {
            function == self.root && self.tests[test].controlled.contains(&node.start_byte())
        };
        let tests = (0..self.tests.len()).filter(controls).collect();
        self.all.push(CodeSite { line: function.line_of(node), tests, kind });
        self.all.len() - 1
    }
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
    fn add_call_sites(&self, sites: &mut Sites, rewriter: &mut Rewriter) {
        for member in &self.members {
            for call in &member.calls {
                let kind = if self.is_recursive(call) {
                    SiteKind::Recursion { argument_lines: self.argument_lines(call, member) }
                } else if *member == self.root() && !callees(call, self.all).is_empty() {
                    SiteKind::Helper
                } else {
                    continue;
                };
                rewriter.call(member.file, call, sites.add(member, call.node, kind));
            }
        }
    }

    /// Puts the edits of `lines` into the copy, for as long as there is room, and returns them.
    fn add_edits(&self, lines: &[SourceLine], rewriter: &mut Rewriter) -> Vec<Edit> {
        let mut expressions = Vec::new();
        let members = self.members.iter().filter(|_| !lines.is_empty());
        let variables: Vec<_> = members.map(|member| Variables::of(member)).collect();
        for (&function, variables) in self.members.iter().zip(&variables) {
            for mut expression in
                (EditFinder { function, variables, traced: &self.members }).expressions()
            {
                let rank = |edit: &Edit| lines.iter().position(|&line| line == edit.line);
                expression.variants.retain(|variant| rank(&variant.edit).is_some());
                let best =
                    expression.variants.iter().filter_map(|variant| rank(&variant.edit)).min();
                expressions.extend(best.map(|rank| (rank, function.file, expression)));
            }
        }
        expressions.sort_by_key(|&(rank, ..)| rank);
        let mut edits = Vec::new();
        for (_, file, expression) in expressions {
            if edits.len() + expression.variants.len() <= MAX_EDITS {
                rewriter.edits(file, &expression, edits.len());
                edits.extend(expression.variants.into_iter().map(|variant| variant.edit));
            }
        }
        edits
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
        let lines = logged.flat_map(|(index, parameter)| {
            vec![line((index, parameter.name)); numbers_in(parameter.name, caller.language()).len()]
        });
        lines.collect()
    }

    fn add_write_sites(&self, boards: &BTreeSet<&str>, sites: &mut Sites, rewriter: &mut Rewriter) {
        for member in &self.members {
            let counted = counted_names(member);
            for write in member.writes.iter().filter(|write| boards.contains(write.cell.name)) {
                let is_in_helper = *member != self.root();
                let kind = SiteKind::Write {
                    array: write.cell.name.to_owned(),
                    is_in_helper,
                    ignores_counter: !is_in_helper
                        && is_ignored_by(member.text_of(write.value), &counted),
                };
                rewriter.write(member.file, write, sites.add(member, write.cell.row, kind));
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
