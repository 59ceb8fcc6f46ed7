//! Makes the command line more forgiving than clap alone is, by rewriting the arguments before clap
//! parses them and adding a tip to its errors.

use std::ffi::OsString;

use clap::Command;
use clap::error::{ContextKind, ContextValue};

use crate::text::notation;

/// Joins a cell's two numbers into one argument, as in `--defect 3 5` or `--defect 3, 5`.
pub fn join_split_cells(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let is_one_number = |word: &OsString| {
        word.to_str().and_then(notation::numbers).is_some_and(|numbers| numbers.len() == 1)
    };
    let mut words: Vec<OsString> = Vec::new();
    let mut is_ours = true;
    for word in arguments {
        // The words after `--` are another program's command line, and must not be changed.
        is_ours &= word != "--";
        match &mut words[..] {
            [.., option, row]
                if is_ours
                    && ["--defect", "--pan", "--point"].iter().any(|name| option == name)
                    && is_one_number(row)
                    && is_one_number(&word) =>
            {
                row.push(" ");
                row.push(word);
            }
            _ => words.push(word),
        }
    }
    words
}

/// Moves a subcommand that follows options to the front: `-k 2 print` becomes `print -k 2`. An
/// option's value is never taken for the subcommand, so `--mark man print` runs `print`.
pub fn move_command_first(words: &mut [OsString], program: &Command) {
    let is_option = |word: &OsString| word.as_encoded_bytes().starts_with(b"-");
    let needs_value = |word: &OsString| {
        let name = word.to_str().and_then(|word| word.strip_prefix('-')).unwrap_or_default();
        let mut options =
            program.get_subcommands().chain([program]).flat_map(Command::get_arguments);
        options.any(|option| {
            let is_named =
                name.strip_prefix('-').is_some_and(|long| option.get_long() == Some(long))
                    || option.get_short().is_some_and(|short| name == short.to_string());
            let is_optional = option.get_num_args().is_some_and(|count| count.min_values() == 0);
            is_named && option.get_action().takes_values() && !is_optional
        })
    };
    let Some((_program, rest)) = words.split_first_mut() else { return };
    if !rest.first().is_some_and(is_option) {
        return;
    }
    let is_command = |&index: &usize| {
        program.find_subcommand(&rest[index]).is_some() && !needs_value(&rest[index - 1])
    };
    if let Some(index) = (1..rest.len()).take_while(|&index| rest[index] != "--").find(is_command) {
        rest[..=index].rotate_right(1);
    }
}

/// Whether the arguments ask for `tromino --help`, and not for a subcommand's help.
pub fn asks_for_top_level_help(words: &[OsString], is_command: fn(&str) -> bool) -> bool {
    let names_command = words.get(1).and_then(|word| word.to_str()).is_some_and(is_command);
    !names_command && words.iter().any(|word| word == "--help" || word == "-h")
}

/// Adds a tip about `tromino lesson` to `error`, if the unexpected argument is a Markdown file.
pub fn with_tip_for_lesson(mut error: clap::Error) -> clap::Error {
    let names_lesson = error.context().any(|(kind, word)| {
        matches!(kind, ContextKind::InvalidArg | ContextKind::InvalidSubcommand)
            && word.to_string().to_ascii_lowercase().ends_with(".md")
    });
    if names_lesson {
        let tip =
            "'tromino lesson FILE' plays a lesson, and 'tromino export --lesson FILE' exports it";
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}
