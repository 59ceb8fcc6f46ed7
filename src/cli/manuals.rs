//! `tromino completions` and `tromino man`, both made from the clap definitions.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man;

use super::{Cli, write_out};

#[derive(Args, Debug)]
pub struct Completions {
    /// The shell to write it for
    shell: Shell,
}

impl Completions {
    pub fn run(&self) -> Result<()> {
        // Into memory, because clap_complete panics when a write fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "tromino", &mut script);
        write_out(&String::from_utf8(script)?)
    }
}

/// One page for the program and all its commands.
pub fn man() -> Result<()> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let (man, mut page) = (Man::new(root.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_description_section(&mut page)?;
    let mut page = String::from_utf8(page)? + &options(&root, ".SH OPTIONS")?;
    for command in root.get_subcommands() {
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        page += &options(
            command,
            &format!(".SH \"TROMINO {}\"\n{about}.", command.get_name().to_uppercase()),
        )?;
    }
    write_out(&page)
}

/// The options and examples of `command`, as subsections under `heading`.
fn options(command: &clap::Command, heading: &str) -> Result<String> {
    let mut section = Vec::new();
    Man::new(command.clone()).render_options_section(&mut section)?;
    let body = String::from_utf8(section)?.replace(".SH OPTIONS\n", "").replace(".SH ", ".SS ");
    // Unfilled, to keep their columns; `\&` keeps a line that starts with a dot from being a request.
    let examples = command
        .get_after_help()
        .map(|text| text.to_string().replace('-', "\\-").replace('\n', "\n\\&"));
    Ok(format!(
        "{heading}\n{body}{}",
        examples.map(|text| format!(".PP\n.nf\n{text}\n.fi\n")).unwrap_or_default()
    ))
}
