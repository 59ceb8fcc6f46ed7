//! Tests building programs written with Visual Studio, Dev-C++ or Notepad, with their quirks.
//!
//! `.ci/run` runs these with several compilers, which it names in `CC` and `CXX`.

use std::process::Command;

use serde_json::Value;

use super::class::{Class, code};

/// A program, and text that the notes in its report must contain.
struct Case {
    name: &'static str,
    bytes: Vec<u8>,
    note: &'static str,
}

fn case(name: &'static str, source: impl Into<Vec<u8>>, note: &'static str) -> Case {
    Case { name, bytes: source.into(), note }
}

fn encoded(source: &str, encoding: &'static encoding_rs::Encoding) -> Vec<u8> {
    encoding.encode(source).0.into_owned()
}

fn native_cases(c: &str) -> Vec<Case> {
    let with = |before: &str, at_end: &str| {
        format!("{before}\n{}", c.replace("return 0;", &format!("{at_end}; return 0;")))
    };
    let void_main = c
        .replace("int main(void)", "void main()")
        .replace("return 2;", "return;")
        .replace("return 0;", "");
    let big5_comment = c.replace("    if (size == 1)", "// 不必覆蓋\n    if (size == 1)");
    vec![
        case("old.c", with("typedef int bool;", "exit(0)").replace("int main", "main"), ""),
        case("stream.c", with("#include <iostream>", "std::cout.flush()"), "C++ in a .c file"),
        case("reference.c", with("void clear(int &cell) { cell = 0; }", ""), "C++ in a .c file"),
        // GCC accepts this only as C++, but Clang accepts it as C, so no note can be expected.
        case("constant.c", with("const int N = 9; int spare[N];", ""), ""),
        case("void.cpp", void_main, "void main"),
        case("conio.c", with("#include <conio.h>", "getch()"), "conio.h"),
        case(
            "windows.cpp",
            with("#include <Windows.h>", "Sleep(100); system(\"true\")"),
            "windows.h",
        ),
        case(
            "studio.cpp",
            with("#include \"stdafx.h\"", "")
                .replace("#include <stdio.h>", "")
                .replace("scanf(", "scanf_s("),
            "scanf_s",
        ),
        case(
            "headers.cpp",
            with("#include <iostream>", "memset(board, 0, 4); pow(2, 3)"),
            "<string.h>",
        ),
        case(
            "vectors.cpp",
            with("#include <vector>\nstd::vector<std::vector<int>> spare;", ""),
            "",
        ),
        case(
            "size.cpp",
            with("#include <iostream>\nusing namespace std;\nint data;", "data = 1"),
            "C++14",
        ),
        case(
            "no-return.cpp",
            c.replace("void cover", "int cover").replace("1) return;", "1) return 0;"),
            "return-type",
        ),
        case(
            "timed.cpp",
            with(
                "#include <windows.h>",
                "LARGE_INTEGER now; QueryPerformanceCounter(&now); __int64 ticks = GetTickCount()",
            ),
            "__int64",
        ),
        case("vc6.cpp", with("#include <iostream.h>", "cout << endl"), "iostream.h"),
        case("index.cpp", with("#include <windows.h>\ntypedef int index;", ""), "windows.h"),
        case(
            "cursor.cpp",
            with(
                "#include <windows.h>",
                "COORD home = {0, 0}; SetConsoleCursorPosition(GetStdHandle(STD_OUTPUT_HANDLE), home)",
            ),
            "SetConsoleCursorPosition",
        ),
        case("y1.cpp", with("#include <cmath>\nint x1, y1;", "y1 = 1"), "y1"),
        case(
            "helpers.c",
            with(
                "#include <process.h>",
                "char text[9]; itoa(7, text, 10); sprintf_s(text, 9, \"%d\", 1)",
            ),
            "itoa",
        ),
        case(
            "twenty.cpp",
            with("template <class T> concept Any = true;", "uint32_t one = 1"),
            "C++20",
        ),
        case("bom.c", format!("\u{feff}{c}"), ""),
        case("big5.c", encoded(&big5_comment, encoding_rs::BIG5), "not UTF-8"),
        case(
            "utf16.c",
            format!("\u{feff}{c}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
            "not UTF-8",
        ),
    ]
}

fn other_cases(java: &str, python: &str) -> Vec<Case> {
    let nested = java.replace("class Main {", "class Outer { static class Main {") + "}";
    let second = java.replace("class Main", "public class Main")
        + "class Z { public static void main(String[] a) {} }";
    let prompt = python.replace("words = []", "words = []; print('请输入')");
    vec![
        case("bom.java", format!("\u{feff}{java}"), "BOM"),
        case("chinese.java", java.replace("class Main", "public class 棋盘"), ""),
        case(
            "western.java",
            encoded(&format!("// José Müller, déjà vu\n{java}"), encoding_rs::WINDOWS_1252),
            "not UTF-8",
        ),
        case("nested.java", nested, ""),
        case("second.java", second, ""),
        case("comment.py", python.replace("words = []", "words = []  # was xrange(3)"), ""),
        case("prompt.py", prompt.clone(), ""),
        case("gbk.py", encoded(&prompt, encoding_rs::GBK), "not UTF-8"),
    ]
}

fn judge_one(class: &Class, name: &str) -> Value {
    let mut command = class.command(&[name, "--max-k", "2", "--timeout", "30"]);
    command.args(["--force", "--report", "report.json"]);
    command.env("LC_ALL", "C").env("PYTHONIOENCODING", "cp1252").output().unwrap();
    class.report().remove(0)
}

fn assert_all_are_correct(cases: Vec<Case>) {
    for Case { name, bytes, note } in cases {
        let class = Class::new();
        class.write(name, bytes);
        let entry = judge_one(&class, name);
        assert!(
            entry["verdict"] == "correct" && entry["notes"].to_string().contains(note),
            "{entry}"
        );
    }
}

/// Runs the report's "To repeat" command, which must print the board that the report shows.
fn assert_failures_repeat(cases: Vec<Case>) {
    for Case { name, bytes, .. } in cases {
        let class = Class::new();
        let name = format!("Li Lei's/-{name}");
        class.write(&name, bytes);
        let options = [&name, "--max-k", "2", "--timeout", "30", "--input", "{k} {row} {col}"];
        let report = class.judge(&options).stdout;
        let mut lines = report.lines().skip_while(|line| !line.starts_with("To repeat")).skip(1);
        let command = lines.next().expect(&report);
        let output =
            Command::new("sh").args(["-c", command]).current_dir(class.path("")).output().unwrap();
        let shown: Vec<_> = lines.skip(1).take(4).flat_map(str::split_whitespace).collect();
        let printed = String::from_utf8_lossy(&output.stdout).replace("请输入", "");
        assert_eq!(printed.split_whitespace().collect::<Vec<_>>(), shown, "{report}\n{output:?}");
    }
}

#[test]
#[ignore = "needs cc and c++"]
fn c_builds_as_the_pupils_own_tools_built_it() {
    assert_all_are_correct(native_cases(&code("")));
    assert_failures_repeat(native_cases(&code("--slip global-t")));
}

#[test]
#[ignore = "needs a JDK and python3"]
fn java_and_python_run_whatever_the_locale() {
    assert_all_are_correct(other_cases(&code("--in java"), &code("--in python")));
    assert_failures_repeat(other_cases(
        &code("--in java --slip global-t"),
        &code("--in python --slip global-t"),
    ));
}

#[test]
fn c_in_several_files_is_linked_and_a_link_error_names_its_symbol() {
    let class = Class::new();
    let source = code("");
    let (function, main) = source.split_once("int main").unwrap();
    let declarations = "#include <stdio.h>\n#define MAX_K 10\nextern int board[1024][1024];\nvoid cover(int, int, int, int, int);";
    class.write("whole/cover.c", function);
    for folder in ["whole", "half"] {
        class.write(&format!("{folder}/main.c"), format!("{declarations}\nint main{main}"));
    }
    assert_eq!(judge_one(&class, "whole")["verdict"], "correct");
    let half = judge_one(&class, "half");
    assert!(half["summary"].as_str().unwrap().contains("undefined reference to `cover'"), "{half}");
}

#[test]
#[ignore = "needs a JDK and python3"]
fn every_run_starts_afresh_though_the_interpreter_does_not() {
    let class = Class::new();
    // Each program leaves state behind wherever it can, and gets one board right only if it finds
    // the state of an earlier run. So that board must fail.
    let python = "import builtins, os\nwas_run = os.path.exists('mark') or hasattr(builtins, 'mark') or 'MARK' in os.environ\n\
        open('mark', 'w'); builtins.mark = os.environ['MARK'] = '1'\n";
    let python = code("--in python")
        .replace(
            "    size = 2 ** k",
            "    size = 2 ** k\n    if (k, row, col) == (2, 3, 3) and not was_run: row = 0",
        )
        .replace("import sys\n", &format!("import sys\n{python}"));
    let java = |test: &str| {
        let marks = format!(
            "int size = 1 << k; boolean wasRun = {test}; if (k == 2 && row == 3 && col == 3 && !wasRun) row = 0;"
        );
        code("--in java")
            .replace("int size = 1 << k;", &marks)
            .replace("args) {", "args) throws Exception {")
    };
    class.write("a.py", python);
    class.write("b.java", java("tile > 0 || System.setProperty(\"mark\", \"1\") != null"));
    class.write("c.java", java("!new java.io.File(\"mark\").createNewFile()"));
    for entry in class.entries(&["a.py", "b.java", "c.java", "--max-k", "2", "--timeout", "30"]) {
        assert_eq!([&entry["passed"], &entry["tried"]], [19, 20], "{entry}");
    }
}
