//! `judge` traces the function, and blames the line that was changed and no other.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use super::class::{Class, code};
use super::programs::{LANGUAGES, Language, Main, Mutation, SHAPES, Shape};

fn blamed_lines(entry: &Value) -> Vec<u64> {
    entry["lines"].as_array().unwrap().iter().map(|line| line["line"].as_u64().unwrap()).collect()
}

#[test]
fn a_correct_function_in_c_is_never_blamed_whatever_its_main_does() {
    assert_correct_functions_are_not_blamed(&[Language::C], "3");
}

#[test]
#[ignore = "needs cc, c++, a JDK and python3"]
fn a_correct_function_in_any_language_is_never_blamed_whatever_its_main_does() {
    assert_correct_functions_are_not_blamed(&LANGUAGES, "4");
}

fn assert_correct_functions_are_not_blamed(languages: &[Language], max_k: &str) {
    let class = Class::new();
    for (index, shape) in SHAPES.iter().enumerate() {
        for &language in languages {
            let main = if (index + language as usize).is_multiple_of(3) {
                Main::Reads
            } else {
                Main::Fixed
            };
            let name = format!("all/{main:?}-{}-{language:?}/a.{}", shape.name, language.ending());
            class.write(&name, shape.program(language, main, None).text);
        }
    }
    let entries = class.entries(&["all", "--max-k", max_k, "--timeout", "30"]);
    assert_eq!(entries.len(), SHAPES.len() * languages.len());
    for entry in entries {
        let verdict = if entry["program"].as_str().unwrap().contains("Fixed") {
            "ignores-input"
        } else {
            "correct"
        };
        assert_eq!(
            json!([entry["verdict"], entry["function"], entry["lines"]]),
            json!([verdict, "correct", []]),
            "{entry}"
        );
    }
}

#[test]
fn a_sample_of_harmful_changes_in_c_get_exactly_their_line() {
    let tally = Tally::of(&[Language::C], Shape::mutations, |_| 2);
    assert_eq!(tally.exact, tally.harmful);
}

#[test]
#[ignore = "needs cc, c++, a JDK and python3"]
fn nineteen_in_twenty_changes_of_one_token_get_exactly_their_line_and_none_gets_another() {
    let tally = Tally::of(&LANGUAGES, Shape::mutations, sample_size);
    assert!(tally.other == 0 && 20 * tally.exact >= 19 * tally.harmful, "{tally:?}");
}

/// The manual quotes this test's figures. Another line may be blamed because changing it also fixes
/// the program, for example by making up for a deleted statement.
#[test]
#[ignore = "needs cc, c++, a JDK and python3"]
fn of_editing_accidents_some_get_their_line_and_hardly_any_gets_another() {
    let tally = Tally::of(&LANGUAGES, Shape::accidents, sample_size);
    assert!(20 * tally.other <= tally.harmful && 5 * tally.exact >= tally.harmful, "{tally:?}");
}

/// Returns how many mistakes to try for each shape. `TROMINO_MUTANTS`, if set, multiplies this.
fn sample_size(language: Language) -> usize {
    let factor = std::env::var("TROMINO_MUTANTS").map_or(1, |text| text.parse().unwrap());
    factor * if language == Language::C { 4 } else { 1 }
}

/// How many mistakes broke a board, and how many of those were blamed on the changed line, on
/// another line or on none.
#[derive(Debug, Default)]
struct Tally {
    harmful: usize,
    exact: usize,
    other: usize,
    none: usize,
}

impl Tally {
    /// Judges `sample_size` of the `mistakes` of each shape in each language. Also asserts that
    /// every repair shown in a report makes its program correct.
    fn of(
        languages: &[Language],
        mistakes: fn(&Shape) -> Vec<Mutation>,
        sample_size: fn(Language) -> usize,
    ) -> Self {
        let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
        let class = Class::new();
        let mut programs = Vec::new();
        for shape in SHAPES {
            let mistakes = mistakes(&shape);
            for &language in languages {
                for _ in 0..sample_size(language) {
                    let index = programs.len();
                    let main = if index.is_multiple_of(3) { Main::Fixed } else { Main::Reads };
                    let mistake = &mistakes[random.next_u32() as usize % mistakes.len()];
                    let program = shape.program(language, main, Some(mistake));
                    let name = format!("{index:04}-{}/a.{}", shape.name, language.ending());
                    class.write(&format!("all/{name}"), &program.text);
                    programs.push((name, program));
                }
            }
        }
        let options = ["--max-k", "3", "--timeout", "30", "--input", "{k} {row} {col}"];
        let entries = class.entries(&[&["all", "--feedback", "back"], &options[..]].concat());
        let mut tally = Self::default();
        for (entry, (name, program)) in entries.iter().zip(&programs) {
            let is_harmless = entry["function"] == "correct" && entry["passed"] == entry["tried"];
            if is_harmless || entry["verdict"] == "no-build" {
                continue;
            }
            tally.harmful += 1;
            let blamed = blamed_lines(entry);
            if blamed == [program.changed_line as u64] {
                tally.exact += 1;
            } else {
                *(if blamed.is_empty() { &mut tally.none } else { &mut tally.other }) += 1;
                let line = program.text.lines().nth(program.changed_line - 1).unwrap();
                println!(
                    "{name}, line {}: {}\n  {}",
                    program.changed_line,
                    line.trim(),
                    entry["summary"]
                );
            }
            if !blamed.is_empty() {
                let file = format!("back/{}.txt", name.split('/').next().unwrap());
                let feedback = std::fs::read_to_string(class.path(&file)).unwrap();
                class
                    .write(&format!("mended/{name}"), as_mended(&program.text, &blamed, &feedback));
            }
        }
        println!("{tally:?} among {}", entries.len());
        assert!(tally.harmful > entries.len() / 2);
        for entry in class.entries(&[&["mended"], &options[..]].concat()) {
            assert!(entry["function"] == "correct" && entry["passed"] == entry["tried"], "{entry}");
        }
        tally
    }
}

/// Returns `source` with the `blamed` lines replaced by the repaired lines in `feedback`.
fn as_mended(source: &str, blamed: &[u64], feedback: &str) -> String {
    let mut mended =
        feedback.lines().skip_while(|line| !line.ends_with("comes out right:")).skip(1);
    let line_as_mended = |(number, line): (u64, &str)| match blamed.contains(&number) {
        true => line.replace(line.trim(), mended.next().unwrap().trim()) + "\n",
        false => format!("{line}\n"),
    };
    (1..).zip(source.lines()).map(line_as_mended).collect()
}

#[test]
fn the_trace_says_whether_the_fault_is_in_the_function_or_around_it() {
    let class = Class::new();
    let right = code("");
    let hidden = right.replace("cover(tr+s, tc, dr, dc, s)", "cover(tr+s, tc, dr, dr, s)");
    let size_only = |source: &str| {
        source.replace(
            r#"scanf("%d %d %d", &k, &row, &col) != 3"#,
            r#"(row = col = 0, scanf("%d", &k)) != 1"#,
        )
    };
    class.write("hidden.c", size_only(&hidden));
    class.write("narrow.c", right.replace("int board[1 << MAX_K][1 << MAX_K]", "int board[64][4]"));
    class.write("transposed.c", right.replace("width, board[r][c]", "width, board[c][r]"));
    let entries = class.entries(&["hidden.c", "narrow.c", "--max-k", "3", "--timeout", "30"]);
    assert_eq!(
        json!([entries[0]["verdict"], entries[0]["function"], entries[0]["k"]]),
        json!(["wrong", "wrong", 2])
    );
    assert_eq!(
        json!([entries[1]["verdict"], entries[1]["function"], entries[1]["cause"]]),
        json!(["wrong", "correct", null])
    );
    assert!(entries[1]["notes"].to_string().contains("the array's size"), "{}", entries[1]);
    let options = ["transposed.c", "--max-k", "2", "--timeout", "30", "--input", "{k} {row} {col}"];
    let told = &class.entries(&options)[0];
    assert_eq!(json!([told["function"], told["cause"]]), json!(["correct", "swapped-coordinates"]));

    let report = class.judge(&["hidden.c", "--max-k", "2", "--timeout", "30"]).stdout;
    let line = blamed_lines(&entries[0])[0];
    assert!(report.contains(&format!("hidden.c:{line}: cover(tr+s, tc, dr, dr, s);")), "{report}");
    assert!(
        report.contains("the hole (2, 2), which is outside it; its hole is (2, 0)."),
        "{report}"
    );
}

#[test]
#[ignore = "needs python3"]
fn a_correct_function_of_another_shape_is_refused_and_not_blamed() {
    let frame = |function: &str, call: &str| {
        format!(
            "g = [[0] * 8 for _ in range(8)]\ncount = 0\n{function}\n{call}\nfor row in g: print(*row)\n"
        )
    };
    let quadrants = "    global count\n    count += 1\n    t = count\n    for i in (0, 1):\n        for j in (0, 1):\n";
    let with = |head: &str, steps: &[&str], call| {
        let steps: String = steps.iter().map(|step| format!("            {step}\n")).collect();
        frame(&format!("{head}\n{quadrants}{steps}"), call)
    };
    let square = [
        "h = n // 2",
        "y, x, r, c = a + i * h, b + j * h, a + h - 1 + i, b + h - 1 + j",
        "if y <= u < y + h and x <= v < x + h: r, c = u, v",
    ];
    let head = "def f(a, b, u, v, n):\n    if n == 1: return";
    let programs = [
        (
            "ranges",
            with(
                "def f(a, b, n2, m2, u, v):\n    n = n2 - a\n    if n == 1: return",
                &[&square[..], &["else: g[r][c] = t", "f(y, x, y + h, x + h, r, c)"]].concat(),
                "f(0, 0, 8, 8, 2, 5)",
            ),
        ),
        (
            "tuple",
            with(
                "def f(a, b, p, n):\n    u, v = p\n    if n == 1: return",
                &[&square[..], &["else: g[r][c] = t", "f(y, x, (r, c), h)"]].concat(),
                "f(0, 0, (2, 5), 8)",
            ),
        ),
        (
            "half",
            with(
                "def f(a, b, u, v, m):\n    n = 2 * m\n    if m == 0: return",
                &[&square[..], &["else: g[r][c] = t", "f(y, x, r, c, m // 2)"]].concat(),
                "f(0, 0, 2, 5, 4)",
            ),
        ),
        (
            "relative",
            with(
                "def f(a, b, u, v, n):\n    u += a; v += b\n    if n == 1: return",
                &[&square[..], &["else: g[r][c] = t", "f(y, x, r - y, c - x, h)"]].concat(),
                "f(0, 0, 2, 5, 8)",
            ),
        ),
        (
            "alias",
            with(
                head,
                &[
                    &square[..],
                    &["elif i: row = g[r]; row[c] = t", "else: g[r][c] = t", "f(y, x, r, c, h)"],
                ]
                .concat(),
                "f(0, 0, 2, 5, 8)",
            ),
        ),
        (
            "from-one",
            with(
                "def f(a, b, u, v, n):\n    u -= 1; v -= 1\n    if n == 1: return",
                &[&square[..], &["else: g[r][c] = t", "f(y, x, r + 1, c + 1, h)"]].concat(),
                "f(0, 0, 3, 6, 8)",
            ),
        ),
    ];
    let class = Class::new();
    for (name, text) in &programs {
        class.write(&format!("all/{name}.py"), text);
    }
    for entry in class.entries(&["all", "--timeout", "30"]) {
        // A function that only gives the hole's coordinates differently can still be traced.
        let is_named = |name| entry["program"].as_str().unwrap().contains(name);
        let function =
            ["from-one", "relative", "tuple"].into_iter().any(is_named).then_some("correct");
        assert_eq!(
            json!([entry["passed"], entry["function"], entry["lines"]]),
            json!([1, function, []]),
            "{entry}"
        );
        assert_eq!(entry["notes"].to_string().contains("could not be traced"), function.is_none());
    }
}

#[test]
fn the_slips_of_a_beginner_get_no_false_statement() {
    let right = code("");
    let (function, _) = right.split_once("int main").unwrap();
    let program = |from: &str, to: &str| {
        let main = r#"int main(void) { int k = 0, r = 0, c = 0; scanf("%d %d %d", &k, &r, &c); cover(0, 0, r, c, 1 << k);
            for (r = 0; r < 1 << k; r++, puts("")) for (c = 0; c < 1 << k; c++) printf("%4d", board[r][c]); }"#;
        format!("{function}{main}").replace(from, to)
    };
    let cases = [
        (program("&k, &r, &c", "k, r, c"), "not-judged", "SIGSEGV", None),
        (program("size == 1", "size = 1"), "wrong", "has not written", Some("size = 1")),
        (program("size == 1", "size < -5"), "crashed", "returns at once", Some("size < -5")),
        (program("r, c, 1 << k)", "r, c, 7)"), "wrong", ", 7), does not fit", None),
    ];
    let class = Class::new();
    for (source, verdict, words, wrong) in cases {
        class.write("a.c", &source);
        let arguments =
            ["a.c", "--max-k", "3", "--timeout", "30", "--force", "--report", "report.json"];
        let report = class.judge(&arguments).stdout;
        assert!(
            report.starts_with(&format!("a.c: {verdict}")) && report.contains(words),
            "{report}"
        );
        let is_wrong = |number: &u64| {
            wrong.is_some_and(|code| {
                source.lines().nth(*number as usize - 1).unwrap().contains(code)
            })
        };
        assert!(blamed_lines(&class.report()[0]).iter().all(is_wrong), "{report}");
        assert!(!report.contains("picks its own defect"), "{report}");
    }
}
