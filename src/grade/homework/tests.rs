//! Folders and zips as pupils and course sites make them.

use std::fs;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;

const C: &[u8] = b"#include \"Fill.h\"\nint main(void) { fill(); }";
const OTHER_C: &[u8] = b"int main() { return 1; }";
const FILL: &[u8] = b"void fill(void) { /* main() calls this. */ }";
const JAVA: &[u8] =
    b"class Main { int[][] Board; public static void main(String[] a) { Tiler.fill(Board[0]); } }";

fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A line for each submission in `named`, among `files`: its name, and its sources or its trouble.
fn divide(named: &str, files: &[(&str, &[u8])]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let division = Collector::default().collect(&folder.path().join(named)).unwrap();
    let line = |submission: Submission| {
        let name = Path::new(&submission.name).strip_prefix(folder.path()).unwrap().to_owned();
        let work = match submission.work {
            Work::Source(project) => project
                .files
                .iter()
                .map(|file| file.place.display().to_string())
                .collect::<Vec<_>>()
                .join(" "),
            Work::Nothing(_) => "nothing".to_owned(),
            Work::Unclear(reason) => reason.to_string(),
            other => panic!("{other:?}"),
        };
        format!("{}: {work}", name.display()).replace('\\', "/")
    };
    division.submissions.into_iter().map(line).collect()
}

#[test]
fn a_file_takes_only_what_it_uses_from_beside_it() {
    let files: &[(&str, &[u8])] = &[
        ("a.c", C),
        ("b.c", OTHER_C),
        ("fill.h", b""),
        ("fill.c", FILL),
        ("Li.java", JAVA),
        ("Wang.java", b"class Tiler {}"),
        ("Board.java", b"class Board { does not compile }"),
        ("run.py", b"from tiles import fill\nfill()"),
        ("tiles.py", b"def fill(): pass"),
        ("other.py", b"print(1)"),
    ];
    assert_eq!(divide("a.c", files), ["a.c: a.c Fill.h fill.c"]);
    assert_eq!(divide("b.c", files), ["b.c: b.c"]);
    assert_eq!(divide("Li.java", files), ["Li.java: Li.java Wang.java"]);
    assert_eq!(divide("run.py", files), ["run.py: run.py tiles.py"]);
}

#[test]
fn a_folder_with_one_program_is_one_submission_whatever_an_ide_left_in_it() {
    let files: &[(&str, &[u8])] = &[
        ("hw/src/main.c", C),
        ("hw/include/Fill.h", b""),
        ("hw/src/fill.c", FILL),
        ("hw/report.pdf", b""),
        ("hw/.vs/old.c", OTHER_C),
        ("hw/build/CMakeFiles/CMakeCCompilerId.c", OTHER_C),
    ];
    assert_eq!(divide("hw", files), ["hw: src/main.c include/Fill.h src/fill.c"]);
}

#[test]
fn a_class_from_moodle_has_a_row_for_every_pupil() {
    let inner = zip_of(&[("project/main.c", OTHER_C), ("__MACOSX/project/._main.c", b"")]);
    let class = zip_of(&[
        ("week 3/Ann_1_assignsubmission_file_/main.c", C),
        ("week 3/Ann_1_assignsubmission_file_/Fill.h", b""),
        ("week 3/Bo_2_assignsubmission_file_/work.zip", &inner),
        ("week 3/Cy_3_assignsubmission_file_/report.pdf", b""),
        ("week 3/Di_4_assignsubmission_file_/new.c", C),
        ("week 3/Di_4_assignsubmission_file_/old.c", OTHER_C),
        ("week 3/Ed_5_assignsubmission_file_/work.rar", b""),
    ]);
    let rows = divide("class.zip", &[("class.zip", &class)]);
    let works: Vec<_> = rows.iter().map(|row| row.split_once("file_: ").unwrap().1).collect();
    assert_eq!(
        works,
        [
            "main.c Fill.h",
            "main.c",
            "nothing",
            "It holds 2 programs (new.c, old.c); name the one to judge.",
            "work.rar cannot be opened: only zips are opened; unpack it first."
        ]
    );
}

#[test]
fn canvas_puts_the_pupil_before_each_name() {
    let files: &[(&str, &[u8])] = &[
        ("hw/leeann_11_901_main.c", C),
        ("hw/leeann_11_902_Fill.h", b""),
        ("hw/wubo_LATE_12_903_main.c", C),
        ("hw/zhoucy_13_904_work.zip", &zip_of(&[("a.py", b"print(1)")])),
    ];
    assert_eq!(
        divide("hw", files),
        [
            "hw/leeann_11: main.c Fill.h",
            "hw/wubo_LATE_12_903_main.c: main.c",
            "hw/zhoucy_13_904_work.zip: a.py"
        ]
    );
    assert_eq!(divide("hw/wubo_LATE_12_903_main.c", files), ["hw/wubo_LATE_12_903_main.c: main.c"]);
}

#[test]
fn among_loose_files_one_with_no_main_is_still_someones_work() {
    let files: &[(&str, &[u8])] =
        &[("hw/a.c", OTHER_C), ("hw/b.c", OTHER_C), ("hw/c.c", FILL), ("hw/task.pdf", b"")];
    assert_eq!(divide("hw", files), ["hw/a.c: a.c", "hw/b.c: b.c", "hw/c.c: c.c"]);
}

#[test]
fn names_in_a_zip_may_be_in_gbk_and_never_lead_upwards() {
    let mut class =
        zip_of(&[("AAAAAA/a.c", C), ("BBBB\\..\\..\\b.c", OTHER_C), ("/../../c.c", OTHER_C)]);
    for (placeholder, name) in [("AAAAAA", "张三丰"), ("BBBB", "李四")] {
        let (name, ..) = encoding_rs::GBK.encode(name);
        while let Some(start) =
            class.windows(name.len()).position(|own| own == placeholder.as_bytes())
        {
            class[start..start + name.len()].copy_from_slice(&name);
        }
    }
    assert_eq!(
        divide("a.zip", &[("a.zip", &class)]),
        ["a.zip/c.c: c.c", "a.zip/张三丰: a.c", "a.zip/李四: b.c"]
    );
}

#[test]
fn a_zip_beyond_a_limit_costs_only_its_own_pupil_a_verdict() {
    let mut deep = zip_of(&[("a.c", C)]);
    for _ in 0..2 {
        deep = zip_of(&[("inner.zip", &deep)]);
    }
    let huge = zip_of(&[("a.c", &vec![b' '; 2 << 20])]);
    let class = zip_of(&[
        ("deep.zip", &deep),
        ("huge.zip", &huge),
        ("sound.c", C),
        ("torn.zip", &deep[..40]),
    ]);
    let rows = divide("a.zip", &[("a.zip", &class)]);
    let expected =
        ["inside 3 others", "larger than 1 MiB", "sound.c: sound.c", "torn.zip cannot be opened"];
    assert!(
        rows.len() == 4 && rows.iter().zip(expected).all(|(row, part)| row.contains(part)),
        "{rows:?}"
    );
}
