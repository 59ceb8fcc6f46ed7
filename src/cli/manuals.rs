//! The brief help, `tromino completions` and `tromino man`, all made from the clap definitions.

use anyhow::Result;
use clap::builder::StyledStr;
use clap::{Arg, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::Cli;
use super::streams::write_out;

/// The ids of the options that the brief help shows, each with a description that fits one row.
const COMMON_OPTIONS: [(&str, &str); 5] = [
    ("k", "The side is 2^K, where K is from 0 to 63 [default: 3]"),
    ("defect", "The missing cell"),
    ("play", "Start playing the replay"),
    ("theme", "dark, or light for a projector"),
    ("lang", "en, zh-CN or zh-TW"),
];

const BRIEF_TEMPLATE: &str = "\
Cover a 2^k x 2^k board that lacks one cell with L-trominoes, step by step.

Usage: tromino [OPTIONS], for the explorer; or tromino COMMAND
{options}

Commands:
{subcommands}

`tromino help` has every option, with examples; `tromino help COMMAND` has more.";

/// Returns the text of `tromino --help`, which fits a screen of 80×24.
pub fn brief_help() -> StyledStr {
    let abridge = |option: Arg| match COMMON_OPTIONS.iter().find(|(id, _)| option.get_id() == id) {
        Some((_, words)) => {
            let takes_value = option.get_action().takes_values();
            option.help(words).hide_possible_values(takes_value)
        }
        None => option.hide(true),
    };
    Cli::command()
        .mut_args(abridge)
        .mut_subcommand("completions", |command| command.hide(true))
        .mut_subcommand("man", |command| command.hide(true))
        .disable_help_flag(true)
        .disable_help_subcommand(true)
        .disable_version_flag(true)
        .help_template(BRIEF_TEMPLATE)
        .render_help()
}

/// Writes the completion script for `shell` to standard output.
pub fn completions(shell: Shell) -> Result<()> {
    // The script is made in memory first, because clap_complete panics when a write fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "tromino", &mut script);
    write_out(&String::from_utf8(script)?)
}

/// Writes one manual page, for the program and all its commands, to standard output.
pub fn man() -> Result<()> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let mut page = introduction(&root)?;
    page += &section(&root, ".SH OPTIONS")?;
    for command in root.get_subcommands() {
        let name = command.get_name().to_uppercase();
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        let synopsis = verbatim(&command.clone().render_usage().to_string());
        page +=
            &section(command, format!(".SH \"TROMINO {name}\"\n{about}.\n{synopsis}").trim_end())?;
    }
    write_out(&page)
}

/// The title, name, synopsis and description, in roff.
fn introduction(root: &clap::Command) -> Result<String> {
    let man = Man::new(root.clone());
    let mut roff = Vec::new();
    man.render_title(&mut roff)?;
    man.render_name_section(&mut roff)?;
    man.render_synopsis_section(&mut roff)?;
    man.render_description_section(&mut roff)?;
    Ok(String::from_utf8(roff)?)
}

/// The options and examples of `command` under `heading`, in roff.
fn section(command: &clap::Command, heading: &str) -> Result<String> {
    let mut roff = Vec::new();
    Man::new(command.clone()).render_options_section(&mut roff)?;
    // clap_mangen gives each group of options a section (`.SH`). Here they are subsections (`.SS`).
    let options = String::from_utf8(roff)?.replace(".SH OPTIONS\n", "").replace(".SH ", ".SS ");
    let examples = command.get_after_help().map(|text| verbatim(&text.to_string()));
    Ok(format!("{heading}\n{options}{}", examples.unwrap_or_default()))
}

/// Returns a roff paragraph that shows `text` verbatim, so that its columns stay aligned.
fn verbatim(text: &str) -> String {
    // `\-` is a hyphen that can be pasted into a shell, and `\&` keeps a line that starts with a
    // dot from being taken for a request.
    let escaped = text.replace('-', "\\-").replace('\n', "\n\\&");
    format!(".PP\n.nf\n{escaped}\n.fi\n")
}
