//! Tests of dividing folders and zips, laid out as pupils and course sites make them.

use std::fs;
use std::io::{Cursor, Write};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;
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

fn folder_of_files(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// Collects the homework in `named`, a comma-separated list of paths in `folder`.
fn collect(folder: &TempDir, named: &str) -> Homework {
    let paths: Vec<_> = named.split(',').map(|name| folder.path().join(name)).collect();
    Homework::collect(&paths).unwrap()
}

fn account_of(homework: &Homework) -> String {
    homework.summary.iter().map(|line| format!("{line}\n")).collect()
}

/// Writes `files` to disk, and returns a line for each submission in `named`: its name, and then
/// its sources or the reason why it has no program.
fn divide(named: &str, files: &[(&str, &[u8])]) -> Vec<String> {
    let folder = folder_of_files(files);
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
    collect(&folder, named).submissions.into_iter().map(line).collect()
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
        ("week 3/Di_4_assignsubmission_file_/old.c", b"int board[4][4]; int main() {}"),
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
            "It holds 2 programs (new.c, old.c).",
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
            class.windows(name.len()).position(|window| window == placeholder.as_bytes())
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
    let expected = [
        "inside 3 other zips",
        "larger than 1 MiB",
        "sound.c: sound.c",
        "torn.zip cannot be opened",
    ];
    assert!(
        rows.len() == 4 && rows.iter().zip(expected).all(|(row, part)| row.contains(part)),
        "{rows:?}"
    );
}

#[test]
fn a_name_in_unicode_is_kept_among_names_in_gbk() {
    let mut class = zip_of(&[("AAAAAA/a.c", C), ("José/b.c", OTHER_C)]);
    let (name, ..) = encoding_rs::GBK.encode("张三丰");
    while let Some(start) = class.windows(name.len()).position(|window| window == b"AAAAAA") {
        class[start..start + name.len()].copy_from_slice(&name);
    }
    assert_eq!(divide("a.zip", &[("a.zip", &class)]), ["a.zip/José: b.c", "a.zip/张三丰: a.c"]);
}

#[test]
fn of_work_that_was_handed_in_again_the_last_counts() {
    let attempt = |time, name| format!("hw/Lab 2_ann_attempt_2026-10-01-{time}-00-00{name}");
    let names = [attempt(10, "_old.c"), attempt(11, "_new.c"), attempt(12, "_report.pdf")];
    let files: Vec<_> = names.iter().map(|name| (name.as_str(), OTHER_C)).collect();
    assert_eq!(divide("hw", &files), ["hw: new.c"]);
    let summary = account_of(&collect(&folder_of_files(&files), "hw"));
    assert!(summary.contains("again later") && summary.contains("old.c"), "{summary}");
}

#[test]
fn canvas_has_only_the_last_attempt_so_every_file_counts() {
    let second = b"int board[4][4]; int main() { return 2; }";
    let files: &[(&str, &[u8])] = &[
        ("hw/ann_11_901_lab2-1.c", C),
        ("hw/ann_11_902_lab2-2.c", second),
        ("hw/bob_12_903_a.c", OTHER_C),
    ];
    assert_eq!(divide("hw", files)[0], "hw/ann_11: It holds 2 programs (lab2-1.c, lab2-2.c).");
}

#[test]
fn each_site_gives_the_pupils_name_and_keeps_their_files_together() {
    let cases = [
        ("leeann_11_90#_", "wubo_12_903_", ["leeann", "wubo"]),
        ("group_1_11_90#_", "group_2_12_903_", ["group_1", "group_2"]),
        ("2023001_张三_13_90#_", "2023002_李四_14_903_", ["2023001_张三", "2023002_李四"]),
        ("lee_ann11_question_77_90#_", "wu_bo12_question_77_903_", ["lee_ann", "wu_bo"]),
        ("Ann Lee_1_assignsubmission_file_", "Bo_2_assignsubmission_file_", ["Ann Lee", "Bo"]),
        (
            "Default group_assignsubmission_file_",
            "Red_assignsubmission_file_",
            ["Default group", "Red"],
        ),
        (
            "Lab_2_007_attempt_2026-10-01-12-00-00_",
            "Lab_2_b_o_attempt_2026-10-01-12-00-00_",
            ["007", "b_o"],
        ),
        ("Bo_1_assignsubmission_file_", "Bo_2_assignsubmission_file_", ["Bo_1", "Bo_2"]),
        ("007/", "202301020304.v2/", ["007", "202301020304.v2"]),
    ];
    for (first, second, pupils) in cases {
        let names = [
            first.replace('#', "1") + "main.c",
            first.replace('#', "2") + "Fill.h",
            format!("{second}main.c"),
        ];
        let names = names.map(|name| format!("hw/{name}"));
        let files: &[(&str, &[u8])] = &[(&names[0], C), (&names[1], b""), (&names[2], OTHER_C)];
        let homework = collect(&folder_of_files(files), "hw");
        let found: Vec<_> =
            homework.submissions.iter().map(|submission| &submission.pupil).collect();
        assert_eq!(found, pupils);
        assert!(divide("hw", files)[0].ends_with(": main.c Fill.h"), "{first}");
    }
}

#[test]
fn a_script_that_only_times_a_module_is_no_second_program() {
    let files: &[(&str, &[u8])] = &[
        ("hw/run.py", b"from tiler import lay\nlay(input())"),
        ("hw/tiler.py", b"def lay(k): pass"),
        ("hw/timing.py", b"import tiler\nprint(tiler.lay(6))"),
    ];
    assert_eq!(divide("hw", files), ["hw: run.py tiler.py"]);
}

#[test]
fn one_pupils_files_from_canvas_are_one_project_because_they_need_each_other() {
    let files: &[(&str, &[u8])] = &[("hw/ann_11_901_main.c", C), ("hw/ann_11_902_Fill-2.h", b"")];
    assert_eq!(divide("hw", files), ["hw: main.c Fill.h"]);
}

#[test]
fn the_sections_of_a_course_are_divided_too() {
    let files: &[(&str, &[u8])] = &[
        ("hw/1/Ann_1_assignsubmission_file/a.c", OTHER_C),
        ("hw/1/Bo_2_assignsubmission_file/a.c", OTHER_C),
        ("hw/2/Cy_3_assignsubmission_file/a.c", OTHER_C),
    ];
    assert_eq!(divide("hw", files).len(), 3);
}

#[test]
fn loose_files_share_a_library_but_not_a_classmates_header() {
    let files: &[(&str, &[u8])] =
        &[("hw/a.c", C), ("hw/b.c", C), ("hw/Fill.h", b""), ("hw/fill.c", FILL)];
    assert_eq!(divide("hw", files), ["hw/a.c: a.c Fill.h fill.c", "hw/b.c: b.c Fill.h fill.c"]);
    let files: &[(&str, &[u8])] = &[("hw/Fill.c", C), ("hw/b.c", C), ("hw/Fill.h", b"")];
    assert_eq!(divide("hw", files), ["hw/Fill.c: Fill.c Fill.h", "hw/b.c: b.c"]);
}

#[test]
fn folders_with_names_of_their_own_are_pupils_even_if_only_one_has_a_main() {
    let files: &[(&str, &[u8])] =
        &[("hw/ann/a.c", C), ("hw/bob/Fill.h", b""), ("hw/bob/fill.c", FILL)];
    assert_eq!(divide("hw", files), ["hw/ann: a.c", "hw/bob: fill.c"]);
}

#[cfg(unix)]
#[test]
fn a_link_is_not_followed_unless_it_is_named() {
    let folder =
        folder_of_files(&[("private.h", b"secret"), ("hw/ann/a.c", C), ("hw/bob/b.c", OTHER_C)]);
    let link = |name| {
        std::os::unix::fs::symlink(folder.path().join("private.h"), folder.path().join(name))
    };
    link("hw/ann/Fill.h").and(link("hw/cat.c")).unwrap();
    fs::create_dir(folder.path().join("hw/dan")).unwrap();
    let reads_secret = |named| format!("{:?}", collect(&folder, named)).contains("secret");
    assert_eq!(["hw", "hw/ann/a.c", "hw/cat.c"].map(reads_secret), [false, false, true]);
    assert_eq!(collect(&folder, "hw").submissions.len(), 4);
}

/// The ways in which a class's files are named.
#[derive(Clone, Copy, Debug)]
enum Layout {
    Folders,
    Zips,
    Loose,
    /// Loose files whose names only look like Canvas's. This many pupils share each user number.
    LikeCanvas(usize),
    Moodle,
    MoodleWithoutFolders,
    Canvas {
        is_again: bool,
    },
    AnonymousCanvas,
    Blackboard,
}

/// What a pupil hands in.
#[derive(Clone, Copy, Debug)]
enum Handed {
    Program,
    Project,
    WithReport,
    NoMain,
    OnlyReport,
    OtherArchive,
    /// A file that includes or imports the next pupil's, or uses their class.
    Borrowing(SourceLanguage),
}

fn pupil_name(index: usize) -> String {
    format!("pupil{}x", char::from(b'a' + index as u8))
}

impl Handed {
    /// Returns each file's original name and its contents, which end with the owner's name.
    fn files(self, index: usize) -> Vec<(String, Vec<u8>)> {
        let [pupil, next] = [index, index + 1].map(pupil_name);
        let file = |name: &str, text: &[u8]| {
            (name.replace('@', &pupil), [text, format!("\n// owner {pupil}").as_bytes()].concat())
        };
        match self {
            Self::Program => vec![file("@.c", OTHER_C)],
            Self::Project => vec![file("@.c", C), file("Fill.h", b""), file("fill.c", FILL)],
            Self::WithReport => vec![file("@.c", OTHER_C), file("@.pdf", b"")],
            Self::NoMain => vec![file("@.c", FILL)],
            Self::OnlyReport => vec![file("@.pdf", b"")],
            Self::OtherArchive => vec![file("@.rar", b"")],
            Self::Borrowing(SourceLanguage::Python) => {
                vec![file("@.py", format!("import {next}\nprint(1)").as_bytes())]
            }
            Self::Borrowing(SourceLanguage::Java) => {
                let text = format!("class {pupil} {{ static void main() {{ {next}.fill(); }} }}");
                vec![file("@.java", text.as_bytes())]
            }
            Self::Borrowing(_) => {
                vec![file("@.c", format!("#include \"{next}.c\"\n#include \"Fill.h\"").as_bytes())]
            }
        }
    }
}

impl Layout {
    fn is_loose(self) -> bool {
        matches!(self, Self::Loose | Self::LikeCanvas(_))
    }

    /// The files of the pupil with this `index`, as the teacher gets them.
    fn download(self, index: usize, handed: Handed) -> Vec<(String, Vec<u8>)> {
        let pupil = pupil_name(index);
        let user = 10 + index;
        let files = handed.files(index);
        let named = |(number, (original, bytes)): (usize, &(String, Vec<u8>))| {
            let id = 900 + 10 * index + number;
            let name = match self {
                Self::Folders | Self::Zips => format!("{pupil}/{original}"),
                Self::Loose => original.clone(),
                Self::LikeCanvas(group) => format!("cs_{}_{id}_{original}", 1 + index / group),
                Self::Moodle => format!("{pupil}_{user}_assignsubmission_file/{original}"),
                Self::MoodleWithoutFolders => {
                    format!("{pupil}_{user}_assignsubmission_file_{original}")
                }
                Self::Canvas { is_again: false } => format!("{pupil}_{user}_{id}_{original}"),
                Self::Canvas { .. } => {
                    format!("{pupil}_LATE_{user}_{id}_{}", original.replace('.', "-1."))
                }
                Self::AnonymousCanvas => format!("anon_{}_{id}_{original}", &pupil[2..]),
                Self::Blackboard => format!("Lab_{pupil}_attempt_2026-10-01-12-00-00_{original}"),
            };
            (name, bytes.clone())
        };
        let mut download: Vec<_> = files.iter().enumerate().map(named).collect();
        let note = match self {
            Self::Zips => return vec![(format!("{pupil}.zip"), zip_of(&borrowed(&download)))],
            Self::Moodle => format!("{pupil}_{user}_assignsubmission_onlinetext/onlinetext.html"),
            Self::Blackboard => format!("Lab_{pupil}_attempt_2026-10-01-12-00-00.txt"),
            _ => return download,
        };
        download.push((note, Vec::new()));
        download
    }
}

fn borrowed(files: &[(String, Vec<u8>)]) -> Vec<(&str, &[u8])> {
    files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())).collect()
}

fn any_layout() -> impl Strategy<Value = Layout> {
    use Layout::*;
    let canvas = [false, true].map(|is_again| Canvas { is_again });
    let loose = [Loose, LikeCanvas(1), LikeCanvas(2), LikeCanvas(99)];
    let others = [Folders, Zips, Moodle, MoodleWithoutFolders, AnonymousCanvas, Blackboard];
    prop::sample::select([&canvas[..], &loose, &others].concat())
}

fn any_work() -> impl Strategy<Value = Handed> {
    use Handed::*;
    let borrowing =
        [SourceLanguage::C, SourceLanguage::Java, SourceLanguage::Python].map(Borrowing);
    let independent = [Program, Project, WithReport, NoMain, OnlyReport, OtherArchive];
    prop::sample::select([&independent[..], &borrowing].concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn each_pupil_has_one_row_and_only_their_own_files(
        layout in any_layout(),
        mut class in prop::collection::vec(any_work(), 0..6),
        programs in 1..3usize,
        way in prop::sample::select(&["hw", "hw.zip", "hw/*"]),
    ) {
        class.extend(vec![Handed::Program; programs]);
        if layout.is_loose() {
            // Loose files of one name would replace each other.
            class.retain(|handed| !matches!(handed, Handed::Project));
        }
        let download: Vec<_> =
            class.iter().enumerate().flat_map(|(index, &handed)| layout.download(index, handed)).collect();
        let mut files: Vec<_> =
            download.iter().map(|(name, bytes)| (format!("hw/{name}"), bytes.clone())).collect();
        let mut in_folder: Vec<_> =
            files.iter().map(|(name, _)| name.split('/').take(2).collect::<Vec<_>>().join("/")).collect();
        in_folder.dedup();
        files.push(("hw.zip".to_owned(), zip_of(&borrowed(&download))));
        let folder = folder_of_files(&borrowed(&files));
        let named = if way == "hw/*" { in_folder.join(",") } else { way.to_owned() };
        let homework = collect(&folder, &named);
        let summary = account_of(&homework);

        // With only one program, the download may look like a single pupil's work.
        let is_surely_class = programs > 1;
        for (index, handed) in class.iter().enumerate() {
            let tag = &pupil_name(index)[2..];
            let rows = homework.submissions.iter().filter(|row| row.name.contains(tag)).count();
            // A loose report has no known owner, but a file on the command line always gets a row.
            let wanted = match handed {
                Handed::OnlyReport if layout.is_loose() => usize::from(way == "hw/*"),
                Handed::WithReport if layout.is_loose() && way == "hw/*" => 2,
                _ => 1,
            };
            prop_assert!(rows == wanted || !is_surely_class, "{tag}: {homework:#?}");
            prop_assert!(rows > 0 || summary.contains(tag), "{tag}: {homework:#?}");
        }
        for submission in homework.submissions.iter().filter(|_| is_surely_class) {
            let Work::Source(project) = &submission.work else { continue };
            for file in project.files.iter().chain(&project.spare) {
                let (_, owner) = file.text.split_once("owner pu").unwrap();
                prop_assert!(submission.name.contains(owner), "{submission:#?}");
            }
        }
    }
}

#[test]
fn names_in_a_zip_may_be_in_big5_or_in_gbk_that_looks_like_utf_8() {
    for (encoding, names) in
        [(encoding_rs::BIG5, ["林美", "陳文"]), (encoding_rs::GBK, ["张三", "郑伟"])]
    {
        let mut class = zip_of(&[("AAAA/a.c", C), ("BBBB/b.c", OTHER_C)]);
        for (placeholder, name) in [b"AAAA", b"BBBB"].into_iter().zip(names) {
            while let Some(start) = class.windows(4).position(|window| window == placeholder) {
                class[start..start + 4].copy_from_slice(&encoding.encode(name).0);
            }
        }
        let expected = [format!("a.zip/{}: a.c", names[0]), format!("a.zip/{}: b.c", names[1])];
        assert_eq!(divide("a.zip", &[("a.zip", &class)]), expected);
    }
}

#[test]
fn what_an_ide_leaves_in_a_project_is_no_second_program() {
    let hello: &[u8] =
        b"class Main { public static void main(String[] a) { System.out.println(1); } }";
    let homework: &[u8] = b"package hw; class A { int[][] b = new int[8][8]; public static void main(String[] a) {} }";
    assert_eq!(divide("p", &[("p/Main.java", hello), ("p/hw/A.java", homework)]), ["p: A.java"]);
    assert_eq!(
        divide("p", &[("p/src/Main.java", hello), ("p/src/A.java", homework)]),
        ["p: A.java"]
    );
    // Among loose files, the template may be all that one pupil handed in.
    assert_eq!(divide("p", &[("p/Main.java", hello), ("p/A.java", homework)]).len(), 2);
    let script: &[u8] = b"print([1])";
    let files =
        ["p/a.py", "p/tempCodeRunnerFile.py", "p/env/bin/x.py", "p/my/bin/activate_this.py"];
    assert_eq!(divide("p", &files.map(|name| (name, script))), ["p: a.py"]);
}
