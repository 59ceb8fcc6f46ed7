//! Builds the scene of a recorded program's board at any point in the run.

use std::collections::{BTreeMap, BTreeSet};

use super::RecordedRun;
use crate::board::tiling::{Cell, Tromino};
use crate::replay::program::CellWrite;
use crate::replay::request::CallContext;
use crate::replay::{Numbers, Progress, Run, SceneRequest, hue_of};
use crate::scene::{Glyph, Hue, Ink, Scene, Shade};

/// The call that wrote a cell, and the number written. In a correct run, each owns one tromino.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Owner {
    call: usize,
    value: i64,
}

#[derive(Default)]
struct CellStates {
    /// The last write to each cell.
    owners: BTreeMap<Cell, Owner>,
    /// The cells that were written although they already had a number or were the defect.
    overwritten: BTreeSet<Cell>,
    /// The cells that will be written later by a call that has already taken its number.
    unwritten: BTreeSet<Cell>,
}

impl CellStates {
    fn at(run: &RecordedRun, progress: Progress) -> Self {
        let mut states = Self::default();
        // A whole step shows every write of the step's call, as in the correct run.
        let last_line =
            run.line_index(progress).filter(|_| matches!(progress, Progress::Line { .. }));
        let recording = &run.recording;
        for (index, line) in recording.lines.iter().enumerate() {
            let call = recording.calls[line.call].data;
            let has_number = (call.steps_before as u128) < progress.step();
            let Some(CellWrite { cell, value }) = line.write.filter(|_| has_number) else {
                continue;
            };
            let is_defect = cell == recording.tiling.defect();
            // A program with a correct result may still mark its defect, or write a cell twice.
            if recording.is_right && is_defect {
                continue;
            }
            let owner = Owner { call: line.call, value };
            if last_line.is_some_and(|last| index > last) {
                if !is_defect && !states.owners.contains_key(&cell) {
                    states.owners.insert(cell, Owner { value: call.t, ..owner });
                    states.unwritten.insert(cell);
                }
            } else if states.owners.insert(cell, owner).is_some() || is_defect {
                states.overwritten.insert(cell);
            }
        }
        states
    }

    fn pieces(&self) -> BTreeMap<Owner, Vec<Cell>> {
        let mut pieces: BTreeMap<Owner, Vec<Cell>> = BTreeMap::new();
        for (&cell, &owner) in &self.owners {
            pieces.entry(owner).or_default().push(cell);
        }
        pieces
    }
}

pub fn scene(run: &RecordedRun, request: &SceneRequest) -> Scene {
    let defect = run.recording.tiling.defect();
    let states = CellStates::at(run, request.progress);
    let mut scene = request.bare_board();
    scene.mark_defect(defect);
    for (owner, cells) in states.pieces() {
        add_piece(&mut scene, run, request, &states, owner, &cells);
    }
    if request.view.is_overview() && !run.recording.is_right {
        // A block stands for many cells, so show it as faulty if any of them was overwritten.
        states.overwritten.iter().for_each(|&cell| scene.tint(cell, Ink::Fault));
    }
    let is_at_end =
        matches!(request.progress, Progress::Step { step, .. } if step >= run.last_step());
    let has_ended = is_at_end && run.recording.has_finished;
    if has_ended && !request.view.is_overview() {
        // The program prints cells that it never wrote as 0, like the defect.
        let all_cells = run.board().size().window().cells();
        for cell in all_cells.filter(|cell| *cell != defect && !states.owners.contains_key(cell)) {
            scene.inscribe(cell, "0");
        }
    }
    CallContext::of_square(request, run.recording.tiling.k())
        .point_out(&mut scene, request, defect);
    scene
}

fn add_piece(
    scene: &mut Scene,
    run: &RecordedRun,
    request: &SceneRequest,
    states: &CellStates,
    owner: Owner,
    cells: &[Cell],
) {
    let call = run.call(owner.call);
    let block_level = request.view.block_level();
    let level = call.window.width.checked_ilog2().unwrap_or(0);
    let hue = if level > block_level {
        hue_of(&run.right().sub_board(&call), request.colouring, block_level)
    } else {
        Hue::Shade(Shade::FineEven)
    };
    let ink = match request.focus {
        Some(focus) if focus.call == call => Ink::Current,
        _ => Ink::Piece(hue),
    };
    let has_wrong_number = owner.value != run.recording.calls[owner.call].data.t;
    let is_fault = |cell: &Cell| {
        !run.recording.is_right && (has_wrong_number || states.overwritten.contains(cell))
    };
    let tromino = <[Cell; 3]>::try_from(cells).ok().and_then(Tromino::from_cells);
    let piece = scene.new_piece();
    // An overview shows the large Ls, as for a correct run. Smaller pieces show only their faults.
    let is_shown = |cell: &&Cell| block_level == 0 || level > block_level || is_fault(cell);
    for cell in cells.iter().filter(is_shown) {
        scene.paint(*cell, Some(piece), if is_fault(cell) { Ink::Fault } else { ink });
        if request.view.is_overview() {
            continue;
        }
        // A whole tromino shows its number once, but a broken one shows it on every cell.
        let is_lone = tromino.is_none() || is_fault(cell) || request.named_cell == Some(*cell);
        let is_corner = tromino.is_some_and(|tromino| tromino.corner() == *cell);
        if states.unwritten.contains(cell) {
            scene.mark(*cell, Glyph::Unwritten);
        } else if request.numbers == Numbers::OnEveryCell
            || (request.numbers == Numbers::OnOneCell && (is_lone || is_corner))
        {
            scene.replace_text(*cell, &owner.value.to_string());
        } else if is_fault(cell) {
            scene.mark(*cell, Glyph::Fault);
        }
    }
}
