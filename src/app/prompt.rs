//! The `:` prompt. Its commands move within the explorer; none reaches a file or a shell.

use super::Explorer;
use super::camera::BoardCamera;
use crate::notation::{self, Base, Notation, quoted};
use crate::text::Phrase;

/// Room for a command and two 19-digit numbers, with plenty to spare.
const MOST_CHARACTERS: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Prompt {
    pub text: String,
    /// Why the text was not accepted, until it is edited.
    pub mistake: Option<Phrase>,
}

impl Prompt {
    pub fn edit(&mut self, change: impl FnOnce(&mut String)) {
        change(&mut self.text);
        self.text = self
            .text
            .chars()
            .filter(|character| !character.is_control())
            .take(MOST_CHARACTERS)
            .collect();
        self.mistake = None;
    }

    pub fn run(&self, explorer: &mut Explorer, base: Base) -> Result<(), Phrase> {
        let text = self.text.trim();
        let (name, rest) =
            text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
        let (rest, tiling) = (rest.trim_start_matches([' ', '=']), explorer.tiling());
        match name.to_ascii_lowercase().as_str() {
            "" if rest.is_empty() => {}
            "k" => explorer.resize(notation::read_k(rest)?),
            "defect" => explorer.move_defect(notation::read_cell(rest, tiling.side(), base)?),
            "step" => explorer.seek(notation::read_step(rest, &tiling)?),
            "cell" => {
                let cell = notation::read_cell(rest, tiling.side(), base)?;
                let sub = tiling
                    .covering(cell)
                    .ok_or_else(|| Phrase::IsTheDefect { cell: Notation::full(base).cell(cell) })?;
                explorer.seek(sub.step(explorer.replay.order()));
            }
            "zoom" => {
                let most = BoardCamera::most_zoom(&tiling);
                let zoom = notation::number_up_to(rest, most.into())
                    .ok_or_else(|| Phrase::BadZoom { text: quoted(rest), max: most })?;
                explorer.zoom_to(zoom as u32);
            }
            _ => return Err(Phrase::UnknownCommand { text: quoted(text) }),
        }
        Ok(())
    }
}
