//! Measures the cost of a frame without any I/O: the scene, the panes and the terminal's bytes.

mod measure;

use std::hint::black_box;

use measure::{medians, report};
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use ratatui::{Terminal, TerminalOptions, Viewport};
use ratatui_crossterm::CrosstermBackend;
use tromino::internal::Headless;

/// The program draws at most 25 frames a second.
const FRAME_SECONDS: f64 = 0.04;
const SCREEN: Rect = Rect::new(0, 0, 200, 60);

/// Returns jobs that each draw a frame at one step, in depth or in level order. The steps are the
/// first few, which descend to the deepest level, and others spread over the replay.
fn frames(k: u32) -> Vec<Box<dyn FnMut()>> {
    let count = (4u128.pow(k) - 1) / 3;
    let steps = [0, 1, 2, k / 2, k]
        .map(u128::from)
        .into_iter()
        .chain((1..=7).map(|part| count / 7 * part))
        .chain([count]);
    let frame = |(step, order, keys): (u128, &str, [&'static str; 2])| {
        let mut program = Headless::open(
            &format!("-k {k} --step {step} --order {order}"),
            SCREEN.width,
            SCREEN.height,
        )
        .unwrap();
        let mut keys = keys.into_iter().cycle();
        Box::new(move || {
            program.press(keys.next().unwrap());
            black_box(program.frame(true).unwrap());
        }) as Box<dyn FnMut()>
    };
    // Moving the defect makes the Board pane compare two tilings, which is its slowest task. `l`
    // and `h` show the comparison in a close-up; `L` and `H` leap, and show the whole board.
    let cases = steps.flat_map(|step| ["depth", "level"].map(|order| (step, order)));
    let moves = [["l", "h"], ["L", "H"]];
    cases.flat_map(|(step, order)| moves.map(|keys| (step, order, keys))).map(frame).collect()
}

/// Returns jobs that move the defect, at four places on the board and three steps of the replay.
/// Moves across the middle of the board change the most trominoes.
fn moves_on(rows: u64, cols: u64) -> Vec<Box<dyn FnMut()>> {
    let places =
        [[rows / 2, cols / 2 - 2], [rows / 2 - 1, cols / 2 - 1], [0, 0], [rows / 3, cols - 2]];
    let frame = |(tenths, [row, col]): (u64, [u64; 2])| {
        let options = format!("--size {rows}x{cols} --defect {row},{col}");
        let mut program = Headless::open(&options, SCREEN.width, SCREEN.height).unwrap();
        program.press(&tenths.to_string());
        let mut keys = ["l", "h"].into_iter().cycle();
        Box::new(move || {
            program.press(keys.next().unwrap());
            black_box(program.frame(true).unwrap());
        }) as Box<dyn FnMut()>
    };
    [1, 5, 9]
        .into_iter()
        .flat_map(|tenths| places.map(|place| (tenths, place)))
        .map(frame)
        .collect()
}

/// Times moves on rectangles. 256×256 is the k = 8 board, so the sizes nearest to it are timed too.
fn report_rectangles() {
    let sizes = [[256, 256], [253, 256], [254, 254], [160, 160], [5, 254], [2, 254], [255, 255]];
    let mut jobs: Vec<_> = sizes.iter().flat_map(|&[rows, cols]| moves_on(rows, cols)).collect();
    let times = medians(51, &mut jobs);
    let each: Vec<_> = times.chunks(times.len() / sizes.len()).collect();
    let mut of_k_8 = each[0].to_vec();
    of_k_8.sort_by(f64::total_cmp);
    let usual = of_k_8[of_k_8.len() / 2];
    for ([rows, cols], times) in sizes.iter().zip(each) {
        let ratio = slowest(times) / usual;
        let what = format!("slowest move on {rows}x{cols} against a frame of k = 8");
        let measured =
            format!("{ratio:.2}x ({:.0} against {:.0} us)", slowest(times) * 1e6, usual * 1e6);
        report(&what, measured, "at most 3x", ratio <= 3.0);
    }
}

fn slowest(times: &[f64]) -> f64 {
    times.iter().copied().fold(0.0, f64::max)
}

fn plain_ratatui() -> Box<dyn FnMut()> {
    let options = TerminalOptions { viewport: Viewport::Fixed(SCREEN) };
    let mut terminal = Terminal::with_options(
        CrosstermBackend::new(std::io::BufWriter::new(std::io::sink())),
        options,
    )
    .unwrap();
    let mut colours = (16..=231).cycle();
    Box::new(move || {
        let style = Style::new().bg(Color::Indexed(colours.next().unwrap()));
        terminal.draw(|frame| frame.buffer_mut().set_style(SCREEN, style)).unwrap();
    })
}

/// Returns the mean bytes sent for a step, over every step of every 8×8 board.
fn mean_bytes_for_a_step(order: &str) -> usize {
    let mut sizes = Vec::new();
    for defect in 0..64 {
        let options = format!("--step 0 --order {order} --defect {},{}", defect / 8, defect % 8);
        let mut program = Headless::open(&options, 80, 24).unwrap();
        program.frame(true).unwrap();
        for _ in 0..21 {
            program.press("n");
            sizes.push(program.frame(false).unwrap().len());
        }
    }
    sizes.iter().sum::<usize>() / sizes.len()
}

/// Presses `keys` in turn at 80×24, and returns the number of bytes sent for each.
fn bytes_for_keys(options: &str, keys: &str) -> Vec<usize> {
    let mut program = Headless::open(options, 80, 24).unwrap();
    program.frame(true).unwrap();
    let bytes_for = |key: char| {
        program.press(&key.to_string());
        program.frame(false).unwrap().len()
    };
    keys.chars().map(bytes_for).collect()
}

fn mean_and_most(sizes: &[usize]) -> (usize, String) {
    let mean = sizes.iter().sum::<usize>() / sizes.len();
    (mean, format!("{mean}, at most {}", sizes.iter().max().unwrap()))
}

/// Reports the bytes sent for a step and for an arrow key. At k = 5 all 341 steps are measured, and
/// at k = 10 as many from each of three starting steps. The arrows trace a square of side 16.
fn report_bytes_on_larger_boards() {
    const STEPS: usize = 341;
    for (k, first_steps) in [(5, &[0][..]), (10, &[0, 100_000, 300_000])] {
        let from = |step| bytes_for_keys(&format!("-k {k} --step {step}"), &"n".repeat(STEPS));
        let (mean, measured) =
            mean_and_most(&first_steps.iter().flat_map(from).collect::<Vec<_>>());
        let what = format!("mean bytes for a step at 80x24, k = {k}");
        report(&what, measured, "under 1,500", mean < 1500);

        let arrows = ["h", "j", "l", "k"].map(|arrow| arrow.repeat(16)).concat();
        let (_, measured) = mean_and_most(&bytes_for_keys(&format!("-k {k}"), &arrows));
        println!("{:<52} {measured}", format!("mean bytes for an arrow at 80x24, k = {k}"));
    }
}

fn main() {
    let small = frames(7);
    let large = frames(63);
    let each = small.len();
    let times = medians(
        101,
        &mut small.into_iter().chain(large).chain([plain_ratatui()]).collect::<Vec<_>>(),
    );
    let small = &times[..each];
    let large = &times[each..2 * each];
    let plain = times[2 * each];

    let ratio =
        slowest(&large.iter().zip(small).map(|(large, small)| large / small).collect::<Vec<_>>());
    report(
        "frame at 200x60, k = 63 against k = 7, worst step",
        format!("{ratio:.2}x"),
        "at most 1.5x",
        ratio <= 1.5,
    );
    let ratio = slowest(large) / plain;
    let measured =
        format!("{ratio:.2}x ({:.0} against {:.0} us)", slowest(large) * 1e6, plain * 1e6);
    report("slowest k = 63 frame against plain ratatui", measured, "at most 3.5x", ratio <= 3.5);

    report_rectangles();

    for order in ["depth", "level"] {
        let mean = mean_bytes_for_a_step(order);
        report(
            &format!("mean bytes for a step at 80x24, k = 3, {order} order"),
            mean.to_string(),
            "at most 1,000",
            mean <= 1000,
        );
    }

    report_bytes_on_larger_boards();

    for size in ["16x16", "16x31", "10x49", "2x254"] {
        // Place pieces that the recursion would not, so that each undo and redo needs the solver.
        let mut puzzle = Headless::open(&format!("puzzle --size {size}"), 80, 24).unwrap();
        puzzle.press("jjjjjl lllr lllll ");
        let mut keys = ["u", "U"].into_iter().cycle();
        let time = medians(51, &mut [Box::new(|| puzzle.press(keys.next().unwrap()))])[0];
        let what = format!("deciding a {size} puzzle position");
        report(&what, format!("{:.1} ms", time * 1e3), "within a frame", time < FRAME_SECONDS);
    }
}
