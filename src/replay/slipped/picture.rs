//! The board as a program with a slip has left it so far.

use std::collections::{BTreeMap, BTreeSet};

use super::SlippedRun;
use crate::board::tiling::{Cell, Tromino};
use crate::replay::staging::Stage;
use crate::replay::{Numbers, Progress, Run, SceneRequest};
use crate::scene::{Glyph, Hue, Ink, Scene, Shade};

/// The cells that one call has written with one number. In a sound run that is a tromino.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Owner {
    call: usize,
    value: u32,
}

/// What has become of the cells.
#[derive(Default)]
struct Ledger {
    /// The last write to each cell.
    owners: BTreeMap<Cell, Owner>,
    /// The cells that were written though they had a number already, or were the defect.
    overwritten: BTreeSet<Cell>,
    /// The cells that a call which has its number will write later.
    unwritten: BTreeSet<Cell>,
}

impl Ledger {
    fn at(run: &SlippedRun, progress: Progress) -> Self {
        let mut ledger = Self::default();
        // A whole step shows all that its call writes, as it does in the correct run.
        let last_line =
            run.line_index(progress).filter(|_| matches!(progress, Progress::Line { .. }));
        for (index, line) in run.recording.lines.iter().enumerate() {
            let has_number =
                (run.recording.calls[line.call].steps_before as u128) < progress.step();
            let Some(write) = line.write.filter(|_| has_number) else { continue };
            let owner = Owner { call: line.call, value: write.value };
            if last_line.is_some_and(|last| index > last) {
                if write.cell != run.right.0.defect() && !ledger.owners.contains_key(&write.cell) {
                    ledger.owners.insert(
                        write.cell,
                        Owner { value: run.recording.calls[line.call].t, ..owner },
                    );
                    ledger.unwritten.insert(write.cell);
                }
            } else if ledger.owners.insert(write.cell, owner).is_some()
                || write.cell == run.right.0.defect()
            {
                ledger.overwritten.insert(write.cell);
            }
        }
        ledger
    }

    fn pieces(&self) -> BTreeMap<Owner, Vec<Cell>> {
        let mut pieces: BTreeMap<Owner, Vec<Cell>> = BTreeMap::new();
        for (&cell, &owner) in &self.owners {
            pieces.entry(owner).or_default().push(cell);
        }
        pieces
    }
}

pub fn scene(run: &SlippedRun, request: &SceneRequest) -> Scene {
    let defect = run.right.0.defect();
    let ledger = Ledger::at(run, request.progress);
    let stage = Stage::of_square(request, run.right.0.k());
    let mut scene = stage.bare_board(request);
    scene.mark_defect(defect);
    for (owner, cells) in ledger.pieces() {
        add_piece(&mut scene, run, request, &ledger, owner, &cells);
    }
    let is_at_end =
        matches!(request.progress, Progress::Step { step, .. } if step >= run.last_step());
    let has_ended = is_at_end && !run.recording.has_overflowed;
    if has_ended && !request.view.is_overview() {
        // These are printed as 0, like the defect.
        let all_cells = run.board().size().window().cells();
        for cell in all_cells.filter(|cell| *cell != defect && !ledger.owners.contains_key(cell)) {
            scene.inscribe(cell, "0");
        }
    }
    stage.point_out(&mut scene, request, defect);
    scene
}

fn add_piece(
    scene: &mut Scene,
    run: &SlippedRun,
    request: &SceneRequest,
    ledger: &Ledger,
    owner: Owner,
    cells: &[Cell],
) {
    let call = run.call(owner.call);
    let hue = run.hue_of(&call, request.colouring).unwrap_or(Hue::Shade(Shade::FineEven));
    let ink = match request.focus {
        Some(focus) if focus.call == call => Ink::Current,
        _ => request.ink_of_piece(hue, cells, Some(call.window)),
    };
    let is_fault =
        |cell: &Cell| ledger.overwritten.contains(cell) || u128::from(owner.value) != call.t;
    let tromino = <[Cell; 3]>::try_from(cells).ok().and_then(Tromino::from_cells);
    let piece = scene.new_piece();
    for cell in cells {
        scene.paint(*cell, Some(piece), if is_fault(cell) { Ink::Fault } else { ink });
        if request.view.is_overview() {
            continue;
        }
        // A whole tromino needs its number once, but the cells of a broken one each need it.
        let is_lone = tromino.is_none() || is_fault(cell) || request.named_cell == Some(*cell);
        let is_corner = tromino.is_some_and(|tromino| tromino.corner() == *cell);
        if ledger.unwritten.contains(cell) {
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
