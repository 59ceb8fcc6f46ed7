//! Rewrites a copy of a program, so that its function logs what it does.
//!
//! `syntax` finds the functions and their contents. This file chooses the tiling function, and
//! makes a [`CodeSite`] of each test, call and write in it and its helpers. `rewrite` then wraps
//! each site in a call to the logging runtime, which has a file for each language in `runtime`.

mod conditions;
mod edits;
mod rewrite;
mod syntax;
mod variables;

use std::collections::BTreeSet;

use edits::EditFinder;
use rewrite::Rewriter;
use syntax::{CallSyntax, Dialect, Function};
use tree_sitter::Tree;
use variables::Variables;

use super::Instrumented;
use super::edit::Edit;
use super::log::{CodeSite, Plan, SiteKind};
use crate::judge::homework::{Project, SourceFile, SourceLanguage};
use crate::judge::text::Message;
use crate::replay::SourceLine;

/// A copy has at most this many edits in it. Java allows a method only 64 KiB.
const MAX_EDITS: usize = 2400;

/// Makes the logging copy of `project`, and the plan for reading its log. Small edits that can be
/// switched on at run time are added to the lines `to_edit`, which are in order of priority.
pub fn instrument(
    project: &Project,
    language: SourceLanguage,
    to_edit: &[SourceLine],
) -> Result<Instrumented, Message> {
    let dialect = Dialect::of(language);
    let project = Project::of_files(project.files.iter().map(with_line_feeds).collect());
    let trees: Vec<_> = project.files.iter().map(|file| dialect.parse(&file.text)).collect();
    let functions = functions_in(&project, &trees, dialect);
    let has_errors = trees.iter().flatten().any(|tree| tree.root_node().has_error());
    let traced = TracedFunctions::choose(&functions)
        .map_err(|refusal| if has_errors { Message::UntracedSyntax } else { refusal })?;
    let boards = traced.boards();
    let has_other_writes =
        |function: &&Function| function.other_writes.iter().any(|name| boards.contains(name));
    if traced.members.iter().any(|member| member.node.has_error()) {
        return Err(Message::UntracedSyntax);
    } else if traced.members.iter().any(has_other_writes) {
        return Err(Message::UntracedNoWrites);
    }

    let mut rewriter = Rewriter::new(dialect, project.files.len());
    let root = traced.root();
    let mut sites = Vec::new();
    for test in conditions::tests_in(root, &Variables::of(root)) {
        rewriter.test(root.file, &test, sites.len());
        let variables = test.variables.iter().map(|&name| name.to_owned()).collect();
        sites.push(CodeSite {
            line: root.line_of(test.condition),
            kind: SiteKind::Test { variables },
        });
    }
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
        sites,
        reads_board,
        can_move_mark: board.is_some(),
    };
    Ok(Instrumented { project: Project { files, ..project }, plan, edits })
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

/// Returns a name for each number logged for the parameter `name`. In Python it may be a pair.
fn numbers_in(name: &str, language: SourceLanguage) -> Vec<String> {
    let endings: &[&str] =
        if language == SourceLanguage::Python { &["", "[0]", "[1]"] } else { &[""] };
    endings.iter().map(|ending| format!("{name}{ending}")).collect()
}

/// Converts the line ends of `file` to `\n`, if it uses only `\r`. Compilers accept a lone `\r`,
/// but the parsers do not.
fn with_line_feeds(file: &SourceFile) -> SourceFile {
    if file.text.contains('\n') {
        return file.clone();
    }
    file.with_text(&file.text.replace('\r', "\n"))
}

/// The function that tiles, followed by those that it calls, directly or not.
struct TracedFunctions<'a> {
    all: &'a [Function<'a>],
    members: Vec<&'a Function<'a>>,
}

impl<'a> TracedFunctions<'a> {
    /// Chooses the function with the most recursive calls, of those that write to a board.
    fn choose(all: &'a [Function<'a>]) -> Result<Self, Message> {
        let choices = all.iter().map(|root| Self::starting_from(root, all));
        let recursive: Vec<_> = choices.filter(|traced| traced.recursive_calls() > 0).collect();
        if recursive.is_empty() {
            return Err(Message::UntracedNoRecursion);
        }
        let writing = recursive.into_iter().filter(|traced| !traced.boards().is_empty());
        writing.max_by_key(Self::recursive_calls).ok_or(Message::UntracedNoWrites)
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

    /// Returns the names of the arrays that may be the board. An array that is only written with a
    /// literal index, such as `offsets[0][i]`, is a small table and is left out.
    fn boards(&self) -> BTreeSet<&'a str> {
        let writes = self.members.iter().flat_map(|member| &member.writes);
        writes
            .filter(|write| !write.cell.has_literal_index())
            .map(|write| write.cell.name)
            .collect()
    }

    /// Instruments every call of the recursive function, and the calls that it makes of its
    /// helpers.
    fn add_call_sites(&self, sites: &mut Vec<CodeSite>, rewriter: &mut Rewriter) {
        for member in &self.members {
            for call in &member.calls {
                let kind = if self.is_recursive(call) {
                    SiteKind::Recursion
                } else if *member == self.root() && !callees(call, self.all).is_empty() {
                    SiteKind::Helper
                } else {
                    continue;
                };
                rewriter.call(member.file, call, sites.len());
                sites.push(CodeSite { line: member.line_of(call.node), kind });
            }
        }
    }

    /// Adds as many edits of `lines` to the copy as there is room for, and returns them.
    fn add_edits(&self, lines: &[SourceLine], rewriter: &mut Rewriter) -> Vec<Edit> {
        let mut expressions = Vec::new();
        let members = self.members.iter().filter(|_| !lines.is_empty());
        let variables: Vec<_> = members.map(|member| Variables::of(member)).collect();
        for (&function, variables) in self.members.iter().zip(&variables) {
            for mut expression in
                (EditFinder { function, variables, traced: &self.members }).expressions()
            {
                let rank = |edit: &Edit| {
                    lines.iter().position(|&line| line == edit.line || edit.removes_assignment())
                };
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

    fn add_write_sites(
        &self,
        boards: &BTreeSet<&str>,
        sites: &mut Vec<CodeSite>,
        rewriter: &mut Rewriter,
    ) {
        for member in &self.members {
            for write in member.writes.iter().filter(|write| boards.contains(write.cell.name)) {
                let is_in_helper = *member != self.root();
                let kind = SiteKind::Write { array: write.cell.name.to_owned(), is_in_helper };
                rewriter.write(member.file, write, sites.len());
                sites.push(CodeSite { line: member.line_of(write.cell.row), kind });
            }
        }
    }
}

/// Returns the functions that `call` may refer to. Overloads with the right number of parameters
/// are preferred.
fn callees<'a>(call: &CallSyntax, all: &'a [Function<'a>]) -> Vec<&'a Function<'a>> {
    let named: Vec<_> = all.iter().filter(|function| function.name == call.name).collect();
    let takes_as_many = |function: &&Function| function.parameters.len() == call.arguments.len();
    let fitting: Vec<_> = named.iter().copied().filter(takes_as_many).collect();
    if fitting.is_empty() { named } else { fitting }
}
