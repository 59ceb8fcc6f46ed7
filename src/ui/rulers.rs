//! Row and column numbers beside a board, with pointers at the defect's.

use ratatui::layout::Rect;

use super::canvas::Canvas;
use super::paint::middle;
use crate::layout::Placement;
use crate::notation::Notation;
use crate::scene::Scene;

/// The columns' ruler is below the picture, in the pane's border when there is no other room.
pub fn draw(canvas: &mut Canvas, scene: &Scene, placement: Placement, pane: Rect) {
    let (view, base, pitch) = (scene.view(), canvas.settings.base, placement.metrics.pitch);
    let (left, bottom) = (usize::from(placement.area.x), usize::from(placement.area.bottom()));
    let defect = scene.defect();
    let (muted, alarm) = (canvas.theme.muted(), canvas.theme.alarm());
    let is_whole = view.origin() == Default::default();
    let name = |place: u64, room: usize| abbreviate(base.show(place), room, is_whole);

    let room = (left - usize::from(pane.x) - 2).min(if is_whole { 6 } else { 11 });
    for row in (0..scene.side()).step_by(stride(if pitch > 2 { 3 } else { 4 }, pitch)) {
        let (text, y) = (name(view.cell((row, 0)).row, room), middle(placement, (row, 0)).1);
        let is_defects = view.zoom() == 0 && defect.is_some_and(|spot| spot.0 == row);
        canvas.put(
            left - 1 - text.chars().count(),
            y,
            &text,
            if is_defects { alarm } else { muted },
        );
    }
    if let Some(spot) = defect {
        canvas.put(left - 1, middle(placement, spot).1, "►", alarm);
    }

    let widest = base.show(view.cell((0, scene.side() - 1)).col).to_string().len().min(6);
    let pointer = defect.map(|spot| middle(placement, spot).0);
    let mut pointer_is_a_number = false;
    canvas.put(left, bottom, &" ".repeat(placement.area.width.into()), muted);
    for col in (0..scene.side()).step_by(stride((widest + 1).max(3), pitch)) {
        let text = name(view.cell((0, col)).col, widest);
        let width = text.chars().count();
        let x = middle(placement, (0, col)).0 - (width.min(pitch) - 1) / 2;
        let is_defects = view.zoom() == 0 && pitch > 2 && defect.is_some_and(|spot| spot.1 == col);
        let hides_pointer = pointer.is_some_and(|pointer| (x..x + width).contains(&pointer));
        if (is_defects || !hides_pointer) && x + width < pane.right().into() {
            canvas.put(x, bottom, &text, if is_defects { alarm } else { muted });
            pointer_is_a_number |= is_defects;
        }
    }
    if let Some(x) = pointer.filter(|_| !pointer_is_a_number) {
        canvas.put(x, bottom, "▲", alarm);
    }
}

/// The least power of two of squares that spans `pixels`.
fn stride(pixels: usize, pitch: usize) -> usize {
    pixels.div_ceil(pitch).next_power_of_two()
}

/// `number` in at most `room` characters, or nothing. Across a whole board its magnitude is what
/// tells; in a close view it is the last digits.
fn abbreviate(number: u64, room: usize, by_magnitude: bool) -> String {
    let digits = number.to_string();
    let short = match (digits.len() <= room, by_magnitude) {
        (true, _) => digits,
        (false, true) if room >= 6 => format!("{:.1e}", number as f64),
        (false, true) => {
            // One digit would give neighbouring marks the same name, so only near ones get it.
            let rough = format!("{:.0e}", number as f64);
            let is_near =
                rough.parse().is_ok_and(|rough: f64| (rough / number as f64 - 1.0).abs() < 0.03);
            if is_near { rough } else { String::new() }
        }
        (false, false) if room >= 9 => {
            Notation { base: Default::default(), digits: room }.number(number)
        }
        (false, false) => format!("…{}", &digits[digits.len() + 1 - room.max(2)..]),
    };
    if short.chars().count() <= room { short } else { String::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_narrow_ruler_gives_no_two_marks_one_name() {
        let names = [512, 1024, 1536, 2048, 2560, 3072].map(|mark| abbreviate(mark, 3, true));
        assert_eq!(names, ["512", "1e3", "", "2e3", "", "3e3"]);
    }
}
