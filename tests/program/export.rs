//! Tests `tromino export` by decoding the files that it writes.

use std::collections::HashSet;
use std::io::Cursor;
use std::num::NonZero;
use std::path::Path;
use std::process::{Command, Output};

type Rgb = [u8; 3];

const RED: Rgb = [216, 30, 40];
const YELLOW: Rgb = [255, 191, 0];
const WHITE: Rgb = [255; 3];
const BLACK: Rgb = [0; 3];

/// Runs `tromino export` in `folder`, in English.
fn run(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tromino"));
    command
        .current_dir(folder)
        .env("LC_ALL", "C")
        .arg("export")
        .args(arguments.split_whitespace())
        .output()
        .unwrap()
}

/// Exports to a file called `name`, and returns its bytes.
fn export(name: &str, arguments: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let output = run(folder.path(), &format!("-o {name} {arguments}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    std::fs::read(folder.path().join(name)).unwrap()
}

/// A decoded PNG, or what a GIF shows at one time.
struct Picture {
    width: usize,
    /// The pixels in reading order.
    pixels: Vec<Rgb>,
}

impl Picture {
    /// Exports a PNG with `arguments`, and decodes it.
    fn of_png(arguments: &str) -> Self {
        let file = Cursor::new(export("a.png", arguments));
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        let (pixels, _) = bytes.as_chunks();
        Self { width: info.width as usize, pixels: pixels.to_vec() }
    }

    /// The PNG of an 8×8 board, at the width that [`Self::cell_colour`] expects.
    fn of_8x8(arguments: &str) -> Self {
        Self::of_png(&format!("--width 640 {arguments}"))
    }

    /// The colour of a cell in a picture from [`Self::of_8x8`].
    fn cell_colour(&self, row: usize, col: usize) -> Rgb {
        const MARGIN: usize = 40;
        const CELL_SIDE: usize = 70;
        // A pixel this far into a cell is clear of both its border and its label.
        const INSET: usize = 10;
        let y = MARGIN + row * CELL_SIDE + INSET;
        let x = MARGIN + col * CELL_SIDE + INSET;
        self.pixels[y * self.width + x]
    }

    /// Returns the colours that fill a 3×3 patch somewhere, which excludes anti-aliased edges.
    fn solid_colours(&self) -> HashSet<Rgb> {
        let rows: Vec<_> = self.pixels.chunks(self.width).collect();
        let mut solid = HashSet::new();
        // Colours come in long runs, so skipping the one just found saves most of the work.
        let mut last_found = None;
        for three_rows in rows.windows(3) {
            for left in 0..self.width - 2 {
                let colour = three_rows[0][left];
                if last_found != Some(colour)
                    && three_rows.iter().all(|row| row[left..left + 3] == [colour; 3])
                {
                    solid.insert(colour);
                    last_found = Some(colour);
                }
            }
        }
        solid
    }

    /// Counts the pixels that differ from `original`. A GIF has only 256 colours, so anti-aliased
    /// edges of letters need only be close; every solid colour must be exact.
    fn count_differences(&self, original: &Self) -> usize {
        const MAX_BLEND_ERROR: u8 = 64;
        assert_eq!(self.width, original.width);
        assert_eq!(self.pixels.len(), original.pixels.len());
        let solid = original.solid_colours();
        let differs = |&(shown, wanted): &(&Rgb, &Rgb)| {
            let allowed = if solid.contains(wanted) { 0 } else { MAX_BLEND_ERROR };
            shown.iter().zip(wanted).any(|(shown, &wanted)| shown.abs_diff(wanted) > allowed)
        };
        let pairs = self.pixels.iter().zip(&original.pixels);
        pairs.filter(|(shown, wanted)| shown != wanted).filter(differs).count()
    }
}

/// What a viewer shows for one frame of a GIF, and for how long.
struct GifFrame {
    picture: Picture,
    hundredths_of_a_second: u16,
}

/// Plays a GIF as a viewer does, by painting each frame over those before it.
fn play_gif(bytes: &[u8]) -> Vec<GifFrame> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(bytes).unwrap();
    let width = usize::from(decoder.width());
    // A pixel is `None` until some frame has painted it.
    let mut screen = vec![None; width * usize::from(decoder.height())];
    let mut frames = Vec::new();
    for frame in decoder {
        let frame = frame.unwrap();
        assert_eq!(frame.dispose, gif::DisposalMethod::Keep);
        let (pixels, _) = frame.buffer.as_chunks();
        for (y, row) in (usize::from(frame.top)..).zip(pixels.chunks(frame.width.into())) {
            for (x, &[red, green, blue, alpha]) in (usize::from(frame.left)..).zip(row) {
                if alpha > 0 {
                    screen[y * width + x] = Some([red, green, blue]);
                }
            }
        }
        let pixels = screen.iter().map(|pixel| pixel.expect("a pixel was never painted")).collect();
        frames.push(GifFrame {
            picture: Picture { width, pixels },
            hundredths_of_a_second: frame.delay,
        });
    }
    frames
}

#[test]
fn a_png_shows_the_defect_and_the_current_tromino() {
    let step = Picture::of_8x8("--step 12");
    assert_eq!(step.cell_colour(2, 5), RED);
    for (row, col) in [(5, 1), (6, 1), (6, 2)] {
        assert_eq!(step.cell_colour(row, col), YELLOW);
    }
    assert!(!Picture::of_8x8("").pixels.contains(&YELLOW));
    assert_eq!(Picture::of_8x8("--step 3 --order level").cell_colour(1, 6), YELLOW);
}

#[test]
fn a_picture_is_for_white_paper_unless_the_dark_theme_is_asked_for() {
    assert_eq!(Picture::of_8x8("--step 2").cell_colour(0, 0), WHITE);
    assert!(Picture::of_8x8("--step 2 --theme dark").cell_colour(7, 7)[0] < 64);
}

/// Exports an SVG with `arguments`, and returns the contents of its text elements.
fn texts(arguments: &str) -> Vec<String> {
    let svg = String::from_utf8(export("a.svg", arguments)).unwrap();
    let lines = svg.lines().filter_map(|line| line.strip_suffix("</text>")?.rsplit_once('>'));
    lines.map(|(_, text)| text.to_owned()).collect()
}

#[test]
fn numbers_go_on_all_cells_on_one_or_on_none() {
    let count =
        |choice| texts(&format!("--numbers {choice}")).iter().filter(|text| *text == "21").count();
    assert_eq!(["all", "one", "none"].map(count), [3, 1, 0]);
}

#[test]
fn a_strip_labels_its_steps_and_no_caption_leaves_no_words() {
    let labels: Vec<_> =
        texts("--steps 1,2,7,21").into_iter().filter(|text| text.starts_with("step")).collect();
    assert_eq!(labels, ["step 1", "step 2", "step 7", "step 21"]);
    assert_eq!(Picture::of_png("--steps 1,2,7,21").width, 2400);
    for page in ["", "--step 12", "--steps 1,21", "--style worksheet"] {
        let words = texts(&format!("{page} --no-caption"));
        assert!(words.iter().all(|text| text.chars().count() <= 2), "{page}: {words:?}");
    }
}

#[test]
fn a_worksheet_has_a_task_and_a_name_and_may_start_part_way() {
    let sheet = texts("--style worksheet --step 12");
    assert_eq!(sheet[0], "Name:");
    assert!(sheet.join(" ").contains("has placed 12 of them"));
    assert!(sheet.contains(&"12".to_owned()) && !sheet.contains(&"13".to_owned()));
}

#[test]
fn tikz_has_a_path_for_each_piece_and_defines_each_colour_that_it_uses() {
    let tex = String::from_utf8(export("a.tex", "-k 2 --defect 0,1")).unwrap();
    let paths: Vec<_> = tex.lines().filter(|line| line.contains("\\path[piece")).collect();
    assert_eq!(paths.len(), 5 + 1);
    let centre =
        "fill=tromino-level-2] (2,1) -- (3,1) -- (3,3) -- (1,3) -- (1,2) -- (2,2) -- cycle;";
    assert!(paths[0].ends_with(centre), "{}", paths[0]);
    for path in paths {
        let (_, colour) = path.split_once(']').unwrap().0.split_once("fill=").unwrap();
        assert!(tex.contains(&format!("\\providecolor{{{colour}}}")), "{colour}");
    }
}

#[test]
#[ignore = "needs pdflatex with TikZ and Beamer"]
fn every_kind_of_picture_fits_under_a_title_on_a_beamer_slide() {
    let folder = tempfile::tempdir().unwrap();
    let awkward = "> \\input{x} 100% of $5 & #1_{a}^ ~ <b> [c] {arrows} ".to_owned()
        + &"and so on ".repeat(14);
    std::fs::write(folder.path().join("awkward.md"), awkward).unwrap();
    let mut kinds = [
        "",
        "-k 0",
        "--step 12",
        "--step 6 --line 3 --point 1,1",
        "--steps 1,2",
        "--steps 1,2,7,21",
        "--steps 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21",
        "--style worksheet --step 6",
        "--size 5x8 --step 3 --numbers all --theme dark",
        "--size 2x59 --no-caption",
        "--size 59x2",
        "--slip old-hole --step 2",
        "-k 63 --step 70 --palette orientation",
        "-k 63 --step 70 --tree",
        "-k 4 --figure apart:2",
        "--lesson awkward.md",
    ]
    .map(String::from)
    .to_vec();
    kinds.extend((1..=12).map(|page| format!("--lesson --page {page} --click 2")));
    let mut document = String::from("\\documentclass{beamer}\\usepackage{tikz}\\begin{document}\n");
    for (index, arguments) in kinds.iter().enumerate() {
        assert!(run(folder.path(), &format!("-o figure{index}.tex {arguments}")).status.success());
        document += &format!("\\begin{{frame}}{{A title}}\\input{{figure{index}}}\\end{{frame}}\n");
    }
    assert!(run(folder.path(), "-o narrow.tex --step 12 --width 5cm").status.success());
    document += "\\begin{frame}\\parbox{50mm}{\\input{narrow}}\\end{frame}\n";
    std::fs::write(folder.path().join("main.tex"), document + "\\end{document}\n").unwrap();
    let mut pdflatex = Command::new("pdflatex");
    let output = pdflatex
        .current_dir(folder.path())
        .args(["-interaction=nonstopmode", "main.tex"])
        .output()
        .unwrap();
    let log = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && !log.contains("Overfull"), "{log}");
    assert!(log.contains(&format!("({} pages", kinds.len() + 1)), "{log}");
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_survives_even_if_it_leads_to_no_file_yet() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::create_dir(path("slides")).unwrap();
    for [link, target] in
        [["a.svg", "slides/b.svg"], ["slides/b.svg", "c.svg"], ["loop.svg", "loop.svg"]]
    {
        std::os::unix::fs::symlink(target, path(link)).unwrap();
    }
    assert!(run(folder.path(), "-o a.svg").status.success());
    assert!(path("a.svg").is_symlink() && path("slides/b.svg").is_symlink());
    assert!(std::fs::read(path("slides/c.svg")).unwrap().starts_with(b"<svg"));
    assert_eq!(run(folder.path(), "-o loop.svg").status.code(), Some(2));
}

#[test]
fn paper_styles_are_grey_and_a_worksheet_is_bare() {
    let plain = Picture::of_8x8("--style bw");
    let worksheet = Picture::of_8x8("--style worksheet --no-caption");
    let is_grey = |[red, green, blue]: &Rgb| red == green && green == blue;
    assert!(plain.pixels.iter().all(is_grey));
    assert!(worksheet.pixels.iter().all(is_grey));
    assert_eq!(worksheet.cell_colour(0, 0), WHITE);
    assert_eq!(worksheet.cell_colour(2, 5), BLACK);
    assert_ne!(plain.cell_colour(0, 0), WHITE);
}

#[test]
fn an_svg_has_its_numbers_and_caption_and_states_the_scale_of_an_overview() {
    let svg = |arguments| String::from_utf8(export("a.SVG", arguments)).unwrap();
    let step = svg("--step 12 --lang zh-CN");
    assert!(step.contains(">12</text>"));
    assert!(!step.contains(">13</text>"));
    assert!(step.contains("子棋盘"));
    assert!(svg("--slip old-hole").contains("with the mistake old-hole"));
    assert!(svg("-k 63").contains("scale 1:2^56: one square is 2^56×2^56 cells"));
}

#[test]
fn a_gif_has_a_frame_for_each_step_and_then_the_finished_board() {
    let board = "-k 2 --width 320";
    let frames = play_gif(&export("a.gif", &format!("{board} --speed 4 --motion off")));
    let delays: Vec<_> = frames.iter().map(|frame| frame.hundredths_of_a_second).collect();
    assert_eq!(delays, [25, 25, 25, 25, 25, 50, 200]);

    let mut pngs: Vec<_> =
        (0..=5).map(|step| Picture::of_png(&format!("{board} --step {step}"))).collect();
    pngs.push(Picture::of_png(board));
    for (index, (frame, png)) in frames.iter().zip(&pngs).enumerate() {
        assert_eq!(frame.picture.count_differences(png), 0, "frame {index}");
    }
    // The comparison must be strict enough to tell each step from the next.
    for (index, (frame, next_png)) in frames.iter().zip(&pngs[1..]).enumerate() {
        assert_ne!(frame.picture.count_differences(next_png), 0, "frame {index}");
    }
}

#[test]
fn recordings_have_motion_and_take_no_longer_for_it() {
    #[derive(Debug)]
    struct Counts {
        gif_frames: usize,
        gif_hundredths: u16,
        cast_events: usize,
    }
    let [moving, still] = ["", "--motion off"].map(|motion| {
        let frames = play_gif(&export("a.gif", &format!("-k 2 --width 320 {motion}")));
        let cast = export("a.cast", &format!("-k 2 {motion}"));
        Counts {
            gif_frames: frames.len(),
            gif_hundredths: frames.iter().map(|frame| frame.hundredths_of_a_second).sum(),
            cast_events: cast.split(|&byte| byte == b'\n').count(),
        }
    });
    assert!(moving.gif_frames > still.gif_frames + 4, "{moving:?} and {still:?}");
    assert!(moving.cast_events > still.cast_events + 12, "{moving:?} and {still:?}");
    assert!(moving.gif_hundredths.abs_diff(still.gif_hundredths) <= 20);
}

#[test]
fn a_cast_plays_the_explorers_screen_and_never_varies() {
    let bytes = export("a.cast", "--step 2 --to 12");
    assert!(bytes == export("b.cast", "--step 2 --to 12"));
    let lines: Vec<serde_json::Value> =
        String::from_utf8(bytes).unwrap().lines().map(|line| line.parse().unwrap()).collect();
    let (header, events) = lines.split_first().unwrap();
    assert_eq!(header["version"], 2);
    assert_eq!(header["width"], 80);
    assert_eq!(header["height"], 24);

    let mut player = vt100::Parser::new(NonZero::new(24).unwrap(), NonZero::new(80).unwrap(), 0);
    for (index, event) in events.iter().enumerate() {
        let seconds = event[0].as_f64().unwrap();
        let output = event[2].as_str().unwrap();
        player.process(output.as_bytes());
        // The replay starts at step 2, and makes two steps a second until it reaches step 12.
        let step = (2.0 + 2.0 * seconds).floor().min(12.0);
        // The first event only prepares the terminal.
        if index > 0 {
            assert!(player.screen().contents().contains(&format!("step {step} of 21")));
        }
    }
}

#[test]
fn a_cast_ends_on_a_whole_frame() {
    let (_, last) = play_script("n", "").pop().unwrap();
    let rows: Vec<_> = last.lines().collect();
    assert!(rows[0].contains("tromino") && rows[23].contains("quit"), "{last}");
}

/// The time and the label of each marker in the cast that `arguments` make.
fn markers(arguments: &str) -> Vec<(f64, String)> {
    let cast = String::from_utf8(export("a.cast", arguments)).unwrap();
    let events = cast.lines().skip(1).map(|line| line.parse::<serde_json::Value>().unwrap());
    let markers = events.filter(|event| event[1] == "m");
    markers
        .map(|event| (event[0].as_f64().unwrap(), event[2].as_str().unwrap().to_owned()))
        .collect()
}

#[test]
fn a_caption_covers_the_narration_until_the_next_and_is_a_marker() {
    let screens = play_script("say:\"Move it\" Right say:\"\"", "");
    assert_eq!(first_time(&screens, "Move it"), Some(0.0));
    assert_eq!(first_time(&screens, "paused"), Some(1.2));
    assert_eq!(markers("--keys say:\"Look\""), [(0.0, "Look".to_owned())]);
}

#[test]
fn a_lesson_is_recorded_with_a_marker_for_each_page_and_time_to_read() {
    let pages = markers("--lesson --motion off");
    assert_eq!(pages.len(), 12);
    assert_eq!(pages[0], (0.0, "1 The puzzle".to_owned()));
    assert!(pages.windows(2).all(|pair| pair[1].0 - pair[0].0 > 8.0), "{pages:?}");
    assert_eq!(markers("--lesson --page 12").len(), 1);
}

#[test]
fn a_click_of_a_lesson_is_the_picture_of_its_scene() {
    let slide = export("a.svg", "--lesson --page 1 --click 4 --no-caption");
    assert_eq!(slide, export("a.svg", "--figure finished --no-caption"));
    assert!(
        texts("--lesson --page 1 --click 4").iter().any(|text| text.contains("always be done"))
    );
    assert!(texts("--tree").iter().any(|text| text.contains("16 calls")));
}

#[test]
fn a_cell_that_is_pointed_at_is_marked() {
    const POINT: Rgb = [0xb5, 0x17, 0x9e];
    assert!(Picture::of_8x8("--point 0,0").solid_colours().contains(&POINT));
    assert!(!Picture::of_8x8("").solid_colours().contains(&POINT));
    assert!(
        export("a.png", "-k 63 --point 0,0 --width 320") != export("a.png", "-k 63 --width 320")
    );
}

#[test]
fn a_gif_of_a_script_is_the_screen_and_its_blocks_have_no_seams() {
    let frames = play_gif(&export("a.gif", "--keys Right --motion off"));
    assert_eq!(frames.len(), 2);
    let picture = &frames[1].picture;
    assert_eq!([picture.width, picture.pixels.len() / picture.width], [984, 600]);
    // A piece is two squares tall, which is several rows of characters.
    let longest_run = |x: usize| {
        let column: Vec<_> = picture.pixels[x..].iter().step_by(picture.width).collect();
        let runs = column.chunk_by(|a, b| a == b).filter(|run| run[0][0] != run[0][2]);
        runs.map(<[_]>::len).max().unwrap_or(0)
    };
    assert!((0..picture.width).map(longest_run).max() > Some(72));
}

#[test]
fn an_option_that_is_not_used_gets_a_warning_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    for (name, option, value) in [
        ("a.svg", "--speed", "9"),
        ("a.svg", "--keys", "n"),
        ("a.png", "--panes", "replay"),
        ("a.tex", "--width", "800"),
        ("a.svg", "--width", "8cm"),
        ("a.gif", "--steps", "1,2"),
        ("a.gif", "--style", "worksheet"),
        ("a.cast", "--numbers", "all"),
    ] {
        // Raster formats are slow to render, so their pictures are kept small.
        let board = if matches!(name, "a.png" | "a.gif") { "-k 1 --width 320" } else { "-k 1" };
        let output = run(folder.path(), &format!("{board} -o {name} {option} {value}"));
        assert!(output.status.success());
        assert!(
            String::from_utf8_lossy(&output.stderr).starts_with(&format!("warning: {option} "))
        );
        assert!(
            std::fs::read(folder.path().join(name)).unwrap() == export(name, board),
            "{option}"
        );
    }
    assert!(run(folder.path(), "-k 1 --step 1 -o a.svg --width 400").stderr.is_empty());
}

/// Exports `script` as a cast, and returns the time of each event and the screen after it.
fn play_script(script: &str, arguments: &str) -> Vec<(f64, String)> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("script.txt");
    std::fs::write(&file, script).unwrap();
    let cast = export("a.cast", &format!("--keys-file {} {arguments}", file.display()));
    let mut player = vt100::Parser::new(NonZero::new(24).unwrap(), NonZero::new(80).unwrap(), 0);
    let play = |line: &str| {
        let event: serde_json::Value = line.parse().unwrap();
        player.process(event[2].as_str().unwrap().as_bytes());
        (event[0].as_f64().unwrap(), player.screen().contents())
    };
    String::from_utf8(cast).unwrap().lines().skip(1).map(play).collect()
}

/// Returns the time at which `text` first appears in `screens`.
fn first_time(screens: &[(f64, String)], text: &str) -> Option<f64> {
    screens.iter().find(|(_, screen)| screen.contains(text)).map(|&(seconds, _)| seconds)
}

#[test]
fn a_script_records_every_mode_on_the_virtual_clock() {
    let script = "Right 2s t n*2@1s Esc  # the lesson\n: \"size 7\" Enter Space 3s m";
    let screens = play_script(script, "--show-keys --speed 4");
    let time = |text| first_time(&screens, text);
    assert_eq!(time("step 1 of 21"), Some(0.0));
    assert_eq!(time("defect (2, 6)"), Some(0.6));
    assert_eq!(time("page 1 of 12"), Some(3.2));
    assert_eq!(time("Can that be done"), Some(5.2));
    assert_eq!(time(":size 7"), Some(7.5));
    // The replay starts playing at 8.7 s, at four steps a second.
    assert_eq!(time("step 9 of 16"), Some(10.7));
    assert_eq!(time("Puzzle"), Some(12.3));
}

#[test]
fn a_script_gives_the_same_screens_each_time_even_where_it_is_random() {
    let record = |arguments| play_script("r a 1 n 5s", arguments);
    assert_eq!(record(""), record(""));
    assert_ne!(record(""), record("--seed 1"));
    assert!(first_time(&play_script("x", "--slip global-t"), "board[").is_some());
}

#[test]
fn a_refused_export_leaves_the_folder_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("old.gif"), "precious").unwrap();
    std::fs::create_dir(folder.path().join("folder.png")).unwrap();
    let cases = [
        ("-o old.gif --force -k 63", "2000 frames"),
        ("-o old.gif --force -k 7", "--speed 69"),
        ("-o old.gif --force --width 9999", "320 to 1600"),
        ("-o old.gif --force --step 5 --to 4", "before"),
        ("-o new.jpg", ".svg, .png, .tex, .gif, .cast or .html"),
        ("-o new.cast --terminal 5x5", "40x16"),
        ("-o new.svg mine.md", "tromino export --lesson FILE"),
        ("-o new.svg --lesson --page 13", "from 1 to 12"),
        ("-o new.svg --lesson --click 5", "from 1 to 4"),
        ("-o new.svg --steps 1,22", "from 0 to 21"),
        ("-o new.svg -k 7 --numbers all", "too small for numbers"),
        ("-o new.svg --style worksheet --step 21", "nothing left"),
        ("-o new.svg --style worksheet --slip old-hole", "no --slip"),
        ("-o new.tex --side 100", "64 cells a side"),
        ("-o new.cast --keys nn", "word 1 (line 1, column 1): 'nn' is not a key"),
        ("-o new.cast --keys y", "not one of the keys"),
        ("-o new.cast --keys q*2", "has quit"),
        ("-o new.cast --keys-file absent.txt", "absent.txt"),
        ("-o missing/new.svg", "cannot write"),
        ("-o folder.png", "not a regular file"),
    ];
    for (arguments, cause) in cases {
        let output = run(folder.path(), arguments);
        let error = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{arguments}: {error}");
        assert!(error.contains(cause), "{arguments}: {error}");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_eq!(std::fs::read(folder.path().join("old.gif")).unwrap(), b"precious");
}

#[test]
fn a_script_may_have_ten_thousand_keys_and_one_with_too_many_frames_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let script = "PageUp@10ms # at the first step this changes nothing\n".repeat(10_000);
    std::fs::write(folder.path().join("a.keys"), script).unwrap();
    let output = run(folder.path(), "-k 1 --step 0 --terminal 40x16 --keys-file a.keys -o a.cast");
    assert!(output.status.success(), "{output:?}");
    std::fs::write(folder.path().join("a.keys"), "Space 600s 600s").unwrap();
    let output = run(folder.path(), "-k 20 --speed 25 --keys-file a.keys -o a.gif");
    assert!(String::from_utf8_lossy(&output.stderr).contains("20000 frames"), "{output:?}");
}

#[test]
fn a_drawn_figure_shows_no_slip_and_warns_of_one() {
    let folder = tempfile::tempdir().unwrap();
    let output = run(folder.path(), "-k 2 --figure apart --slip global-t -o a.svg");
    assert!(String::from_utf8_lossy(&output.stderr).contains("--slip is not used"), "{output:?}");
    let drawn = std::fs::read(folder.path().join("a.svg")).unwrap();
    assert!(drawn == export("a.svg", "-k 2 --figure apart"));
}

const LESSON: &str = "\
# A <script>alert(1)</script>title

<!-- Say this aloud. -->

[Click](javascript:alert(2)) `<img src=x onerror=alert(3)>` &lt;i&gt;

| k | $\\frac{4^k-1}{3}$ |
|---|--:|
| 2 | 5 |

# Question

```tromino
-k 2 --step 1 --clicks 4
```

- [ ] Wrong
- [x] Correct
";

/// The body of the handout of [`LESSON`].
fn handout(options: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let lesson = folder.path().join("mine.md");
    std::fs::write(&lesson, LESSON).unwrap();
    let html = export("a.html", &format!("--lesson {} {options}", lesson.display()));
    String::from_utf8(html).unwrap().split_once("<body>").unwrap().1.to_owned()
}

#[test]
fn a_handout_has_words_tables_and_pictures_and_none_of_the_lessons_markup() {
    let html = handout("--answers");
    for part in ["A title", "Click", "&lt;img src=x", "&lt;i&gt;", "<mfrac>", "<td", "Correct"] {
        assert!(html.contains(part), "{part} is not in\n{html}");
    }
    assert_eq!(html.matches("<svg").count(), 2);
    assert!(
        ["<script", "<img", "<a ", "<i>", "javascript"].iter().all(|part| !html.contains(part))
    );
}

#[test]
fn a_handout_has_answers_only_when_asked_and_notes_only_for_the_teacher() {
    let [before, after, teachers] = ["", "--answers", "--teacher"].map(handout);
    assert!(teachers.contains("Say this aloud.") && teachers.contains("Correct ✓"));
    assert!(!after.contains("aloud") && after.contains("Correct ✓") && !after.contains("left out"));
    assert!(!before.contains("aloud") && !before.contains('✓') && !before.contains("choice right"));
    assert!(before.contains("Correct") && before.contains("left out"));
    assert_eq!(before.matches("<svg").count(), 1);
}

#[test]
fn the_pupils_handout_of_our_lesson_has_its_five_questions_and_none_of_their_answers() {
    let folder = tempfile::tempdir().unwrap();
    let answers =
        ["It can always be done", "No. A 5×5", "Each stays inside", "No. The board", "Yes. Cut"];
    for (options, has_answers) in [("", false), ("--answers", true)] {
        let output = run(folder.path(), &format!("--lesson -o a.html {options}"));
        let html = std::fs::read_to_string(folder.path().join("a.html")).unwrap();
        assert_eq!(answers.map(|answer| html.contains(answer)), [has_answers; 5]);
        assert_eq!(html.matches("item choice").count(), 13);
        assert_eq!(html.matches("is left out").count(), if has_answers { 0 } else { 5 });
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(said.contains("1, 3, 7, 9, 11") && said.contains("--answers"), !has_answers);
    }
}

#[test]
fn our_handout_has_the_code_and_names_no_key() {
    let html = String::from_utf8(export("a.html", "--lesson --answers")).unwrap();
    assert!(html.contains("<pre>void cover(") && html.contains("// top-left"), "{html}");
    assert!(["Press", "←", "Esc", "Move the"].iter().all(|part| !html.contains(part)));
}

#[test]
fn a_handout_keeps_addresses_and_an_svg_escapes_its_caption() {
    let folder = tempfile::tempdir().unwrap();
    let text = "```tromino\n-k 2\n```\n[Proof](https://example.com/?a=1&b=<2>) ![](pics/a.png) ~~no~~\n\n> `a[r[i]]>0`";
    std::fs::write(folder.path().join("mine.md"), text).unwrap();
    let [html, svg] = ["a.html", "a.svg"].map(|name| {
        run(folder.path(), &format!("--lesson mine.md -o {name}"));
        std::fs::read_to_string(folder.path().join(name)).unwrap()
    });
    for part in
        ["(https://example.com/?a=1&amp;b=&lt;2&gt;)", "[image: a.png]", "(pics/a.png)", "<del>no"]
    {
        assert!(html.contains(part), "{part} is not in\n{html}");
    }
    assert!(!html.contains("href") && !html.contains("src=") && svg.contains("a[r[i]]&gt;0"));
}

#[test]
fn a_gif_says_which_character_it_cannot_draw() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mine.md"), "Ask 🧑\u{200D}🏫").unwrap();
    let error = String::from_utf8(run(folder.path(), "--lesson mine.md -o a.gif").stderr).unwrap();
    assert!(error.contains('🧑') && !folder.path().join("a.gif").exists(), "{error}");
}
