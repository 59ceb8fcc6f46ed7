//! The whole program around the function, ready to build and run.

use super::{Counter, LineRole, Listing, Program, Slip, Syntax};
use crate::board::tiling::Quadrant;
use crate::text::Language;

const INDENT: &str = "    ";

/// Which version of the program is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edition {
    Complete,
    /// Only the first branch is written, and the other three are left to the student.
    Starter,
    WithSlip(Slip),
}

/// The text of a program that reads `k row col`, and prints the board as `tromino print` does.
pub fn source(syntax: Syntax, edition: Edition) -> String {
    let program = match edition {
        Edition::WithSlip(slip) => slip.program(),
        Edition::Complete | Edition::Starter => Program::textbook(),
    };
    let template = match syntax {
        Syntax::C => include_str!("templates/cover.c.txt"),
        Syntax::Java => include_str!("templates/Main.java.txt"),
        Syntax::Python => include_str!("templates/cover.py.txt"),
    };
    let is_by_value = program.counter == Counter::PassedByValue;
    let mut text = String::new();
    for line in template.lines() {
        if line.trim() == "@FUNCTION" {
            let margin = line.trim_end_matches("@FUNCTION");
            text += &function(&program, syntax, edition == Edition::Starter, margin);
        } else {
            text += &line.replace("@TILE", if is_by_value { ", tile" } else { "" });
            text += "\n";
        }
    }
    text
}

fn function(program: &Program, syntax: Syntax, is_starter: bool, margin: &str) -> String {
    let mut text = String::new();
    for line in Listing::Real(syntax).lines(program) {
        let is_left_out = is_starter && line.quadrant.is_some_and(|own| own != Quadrant::TopLeft);
        let code = match (line.role, line.quadrant) {
            (LineRole::Heading, Some(quadrant)) => {
                text += "\n";
                let name = Language::English.term(quadrant.into());
                let words = if is_left_out {
                    format!("TODO: the same for the {name} quadrant.")
                } else {
                    format!("The {name} quadrant.")
                };
                line.text() + &words
            }
            _ if is_left_out => continue,
            _ => line.text(),
        };
        text += &format!("{margin}{}{code}\n", INDENT.repeat(line.indent));
    }
    text
}
