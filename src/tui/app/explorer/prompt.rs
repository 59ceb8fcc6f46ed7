//! The `:` prompt. Its commands only move within the explorer, and never touch a file or a shell.

use itertools::Itertools;

use super::{Dialog, Explorer};
use crate::board::tiling::BoardSize;
use crate::text::notation::{self, Base, Notation, quoted};
use crate::text::{InputError, Phrase};
use crate::tui::app::action::PromptAction;

/// The prompt's length limit: ample for a command and two 19-digit numbers.
const MAX_CHARACTERS: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Prompt {
    pub text: String,
    /// Why the text was rejected. Editing the text clears this.
    pub mistake: Option<InputError>,
}

impl Prompt {
    /// Adds pasted text. Its line ends become spaces, so a paste never runs a command.
    pub(in crate::tui::app) fn paste(&mut self, text: &str) {
        self.mistake = None;
        for character in text.split_whitespace().join(" ").chars() {
            self.push(character);
        }
    }

    fn push(&mut self, character: char) {
        if !character.is_control() && self.text.chars().count() < MAX_CHARACTERS {
            self.text.push(character);
        }
    }
}

impl Explorer {
    /// Applies `action` to the prompt, and returns any notice from the command that it runs.
    pub(in crate::tui::app) fn update_prompt(
        &mut self,
        action: PromptAction,
        base: Base,
    ) -> Option<Phrase> {
        let Some(Dialog::Prompt(mut prompt)) = self.dialog.take() else { return None };
        prompt.mistake = None;
        match action {
            PromptAction::Type(character) => prompt.push(character),
            PromptAction::Erase => _ = prompt.text.pop(),
            PromptAction::EraseLine => prompt.text.clear(),
            PromptAction::Close => return None,
            PromptAction::Run => match self.run_command(prompt.text.trim(), base) {
                Ok(notice) => return notice,
                Err(mistake) => prompt.mistake = Some(mistake),
            },
        }
        self.dialog = Some(Dialog::Prompt(prompt));
        None
    }

    fn run_command(&mut self, command: &str, base: Base) -> Result<Option<Phrase>, InputError> {
        // The name ends at the first non-letter, so `k10` and `k = 10` mean the same as `k 10`.
        let name_length = command.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(command.len());
        let name = command[..name_length].to_ascii_lowercase();
        let argument = command[name_length..].trim_start_matches([' ', '=']);
        let read_cell = || notation::read_cell(argument, self.board.size(), base);
        match name.as_str() {
            "" if argument.is_empty() => {}
            "k" => return Ok(self.resize(BoardSize::of_k(notation::read_k(argument)?))),
            "size" | "side" => return Ok(self.resize(notation::read_size(argument)?)),
            "defect" => self.move_defect(read_cell()?),
            "step" => self.seek(notation::read_step(argument, self.replay.last_step())?),
            "cell" => {
                let cell = read_cell()?;
                let Some(step) = self.replay.run().step_covering(cell, self.replay.order()) else {
                    let name = Notation::full(base).cell(cell);
                    return Err(if cell == self.board.defect() {
                        InputError::IsTheDefect { cell: name }
                    } else {
                        InputError::NeverCovered { cell: name }
                    });
                };
                self.seek(step);
                self.visited = Some(cell);
            }
            "zoom" => {
                let max = self.max_zoom();
                let zoom = notation::number_up_to(argument, max.into())
                    .ok_or_else(|| InputError::BadZoom { text: quoted(argument), max })?;
                self.zoom_to(zoom as u32);
            }
            _ => return Err(InputError::UnknownCommand { text: quoted(command) }),
        }
        Ok(None)
    }
}
