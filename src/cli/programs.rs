//! What the commands that run people's programs have in common.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;

use super::names::Named;
use crate::grade::build::Builder;
use crate::grade::convention::{self, Convention};
use crate::grade::homework::{Submission, Work};
use crate::grade::judge::Judge;
use crate::grade::launch::{Runner, Wrapper};
use crate::grade::template::InputTemplate;
use crate::text::notation::{Base, printable};

const MAX_TIMEOUT_SECONDS: f64 = 3600.0;

pub const WARNING: &str = "\
The programs run with your rights, and can read or change whatever you can. For code that you do
not trust, give --wrap a sandbox.";

#[derive(Args, Debug)]
pub struct RunOptions {
    /// What each program reads, with {k}, {side}, {row}, {col}, {x} and {y} [default: worked out]
    #[arg(long, value_name = "TEMPLATE", allow_hyphen_values = true)]
    input: Option<InputTemplate>,

    /// Count rows and columns from 0 or from 1 [default: 0, or as each program does]
    #[arg(long, value_parser = Base::parser())]
    pub base: Option<Base>,

    /// How long one run may take
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = read_timeout)]
    pub timeout: Duration,

    /// Put this before every build and run; {dir} is the scratch folder
    #[arg(long, value_name = "COMMAND")]
    wrap: Option<Wrapper>,
}

fn read_timeout(text: &str) -> Result<Duration, String> {
    let seconds = text
        .trim_end_matches('s')
        .parse()
        .ok()
        .filter(|&seconds| seconds > 0.0 && seconds <= MAX_TIMEOUT_SECONDS);
    seconds.map(Duration::from_secs_f64).ok_or_else(|| {
        format!("the time must be above 0 and at most {MAX_TIMEOUT_SECONDS} seconds")
    })
}

impl RunOptions {
    /// The base in which reports count.
    pub fn base(&self) -> Base {
        self.base.unwrap_or_default()
    }

    /// A judge for `submissions`, once it is certain that their tools are there.
    pub fn judge(&self, submissions: &[Submission], max_k: u32) -> Result<Judge> {
        let command = match submissions {
            [Submission { work: Work::Command(words), .. }] => &words[..],
            _ => &[],
        };
        ensure!(
            self.input.as_ref().is_none_or(InputTemplate::has_placeholder)
                || convention::has_placeholder(command),
            "--input has no placeholder, so it cannot ask for a board; try '{{k}} {{row}} {{col}}'"
        );
        let builder =
            Builder::new(Runner::new(self.timeout, self.wrap.clone().unwrap_or_default())?);
        if let Some(complaint) = builder.runner.wrapper_complaint().context("--wrap")? {
            bail!("--wrap cannot run even `true`: {complaint}");
        }
        for Submission { name, work } in submissions {
            if let Work::Source(project) = work
                && let Some(tool) = builder.tools.missing_for(project.language(), &builder.runner)
            {
                bail!("{} needs {tool}, which is not on PATH or does not work", printable(name));
            }
        }
        let convention = Convention::fixed(self.input.clone(), command, self.base());
        Ok(Judge { builder, max_k, convention, base: self.base })
    }
}
