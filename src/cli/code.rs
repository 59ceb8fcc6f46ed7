//! `tromino code`: prints the textbook's program, complete, as a starter, or with a mistake.

use anyhow::Result;
use clap::Args;

use super::streams::write_out;
use crate::replay::program::{self, Slip, Syntax, Variant};

const EXAMPLES: &str = "\
The program reads k row col, counted from 0, and prints the board.

Examples:
  tromino code > cover.c
  tromino code --in java --starter > Main.java
  tromino code --in python --slip global-t > wrong.py";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub struct PrintCode {
    /// The programming language
    #[arg(long = "in", value_name = "LANGUAGE", default_value = "c", ignore_case = true)]
    syntax: Syntax,

    /// Put one classic mistake into it
    #[arg(long, value_name = "NAME")]
    slip: Option<Slip>,

    /// Leave three of the four branches for the student to write
    #[arg(long, conflicts_with = "slip")]
    starter: bool,
}

impl PrintCode {
    /// Writes the source to standard output.
    pub fn run(&self) -> Result<()> {
        let variant = match self.slip {
            Some(slip) => Variant::WithSlip(slip),
            None if self.starter => Variant::Starter,
            None => Variant::Complete,
        };
        write_out(&program::source(self.syntax, variant))
    }
}
