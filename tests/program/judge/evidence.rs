//! `judge` says only what it can show: no guess fails a pupil, and no innocent line is named.

use serde_json::{Value, json};

use super::class::{Class, code};

const CALL: &str = "cover(tr, tc+s, dr, dc, s)";
const FIRST_TEST: &str = "dr < tr+s && dc < tc+s";

/// The textbook's function in C, with a `main` that has this `ending` after it has called it.
fn with_main(ending: &str) -> String {
    let function = code("").split_once("int main").unwrap().0.to_owned();
    format!(
        r#"{function}int main(void) {{ int k = 0, r = 0, c = 0, n, i, j; scanf("%d %d %d", &k, &r, &c); n = 1 << k; {ending} }}"#
    )
}

const PLAIN: &str = r#"cover(0, 0, r, c, n);
    for (i = 0; i < n; i++, puts("")) for (j = 0; j < n; j++) printf("%4d", board[i][j]);"#;

fn judged(name: &str, source: &str) -> Value {
    let class = Class::new();
    class.write(name, source);
    class.judge(&[name, "--max-k", "3", "--timeout", "30", "--report", "report.json"]);
    class.report().remove(0)
}

/// Asserts that the lines which are blamed in `source` are those that hold `texts`, in that order.
#[track_caller]
fn assert_blames(source: &str, texts: &[&str]) {
    let entry = judged("a.c", source);
    let line_of = |text: &&str| source.lines().position(|line| line.contains(text)).unwrap() + 1;
    let blamed: Vec<_> =
        entry["lines"].as_array().unwrap().iter().map(|own| own["line"].clone()).collect();
    assert_eq!(json!(blamed), json!(texts.iter().map(line_of).collect::<Vec<_>>()), "{entry}");
}

#[test]
fn a_wrong_test_is_named_and_not_the_lines_that_it_let_run() {
    for wrong in ["dr < tr+s && dc <= tc+s", "dr < s && dc < s"] {
        assert_blames(&with_main(PLAIN).replace(FIRST_TEST, wrong), &[wrong]);
    }
}

#[test]
fn a_test_that_let_the_right_cell_be_written_is_not_blamed_for_the_call_beside_it() {
    let right = code("");
    let wrong = code("--slip old-hole");
    let entry = judged("a.c", &wrong);
    let lines = entry["lines"].as_array().unwrap();
    let is_changed = |own: &Value| {
        let index = own["line"].as_u64().unwrap() as usize - 1;
        right.lines().nth(index) != wrong.lines().nth(index)
    };
    assert!(lines.len() == 3 && lines.iter().all(is_changed), "{entry}");
}

#[test]
fn a_missing_call_names_its_branch() {
    assert_blames(&with_main(PLAIN).replace(CALL, ""), &["dr < tr+s && dc >= tc+s"]);
}

#[test]
fn a_wrong_value_is_named_and_not_all_the_lines_that_use_it() {
    assert_blames(&with_main(PLAIN).replace("size / 2", "size * 3 / 4"), &["size * 3 / 4"]);
}

#[test]
fn a_helpers_write_is_blamed_on_its_caller() {
    let source = with_main(PLAIN)
        .replace("void cover", "void put(int r, int c, int t) { board[r][c] = t; }\nvoid cover")
        .replace("board[tr+s][tc+s] = t", "put(tr+size, tc+size, t)");
    assert_blames(&source, &["put(tr+size"]);
}

#[test]
fn the_outermost_call_tells_the_roles_when_the_others_have_another_order() {
    let source = with_main(&PLAIN.replace("0, 0, r, c, n", "0, 0, n, r, c"))
        .replace("int dr, int dc, int size", "int size, int dr, int dc");
    let entry = judged("a.c", &source);
    let lines = entry["lines"].as_array().unwrap();
    let text_of =
        |own: &Value| source.lines().nth(own["line"].as_u64().unwrap() as usize - 1).unwrap();
    assert!(
        (1..=3).contains(&lines.len()) && lines.iter().all(|own| text_of(own).contains("cover(")),
        "{entry}"
    );
}

#[test]
fn a_right_board_is_not_failed_by_a_guess_at_how_to_read_it() {
    let with_time = format!(r#"{PLAIN} printf("time: %f s\n%d %d\n", 0.001, k, tile);"#);
    assert_eq!(judged("a.c", &with_main(&with_time))["verdict"], "correct");
    // The first tromino that is finished gets 0, and that is not the centre one.
    let inner_first = r#"cover(0, 0, r, c, n); for (i = 0; i < n; i++, puts("")) for (j = 0; j < n; j++)
        if (board[i][j]) printf("%4d", tile - board[i][j]); else printf("   X");"#;
    assert_eq!(judged("a.c", &with_main(inner_first))["verdict"], "correct");
}

#[test]
fn a_tromino_that_is_missing_is_not_taken_for_number_0() {
    let skipping = with_main(PLAIN)
        .replace("if (size == 1)", "if (size == 1 || (size == 2 && tr == 6 && tc == 6))");
    assert_eq!(json!([judged("a.c", &skipping)["verdict"]]), json!(["wrong"]));
}

#[test]
fn tilings_in_no_known_convention_are_not_called_wrong() {
    let entry = judged("a.c", &with_main(&format!("r = (r + 2) % n; c = (c * 3) % n; {PLAIN}")));
    assert_eq!(
        json!([entry["verdict"], entry["function"]]),
        json!(["not-judged", "correct"]),
        "{entry}"
    );
}

#[test]
fn the_crash_that_is_reported_is_not_a_complaint_about_our_input() {
    let source = code("--slip no-base-case");
    for source in [
        source.clone(),
        source
            .replace("board[tr+s][tc+s] = t", "*(board[tr+s] + tc+s) = t")
            .replace("board[t", "0[&board][t"),
    ] {
        let entry = judged("a.c", &source);
        assert!(entry["summary"].as_str().unwrap().contains("SIGSEGV"), "{entry}");
    }
}

#[test]
fn a_function_with_no_hole_is_not_said_to_pass_an_old_one() {
    let source =
        with_main(&PLAIN.replace("cover(0, 0, r, c, n)", "dr = r; dc = c; cover(0, 0, n)"));
    let (head, rest) = source.split_once("void cover").unwrap();
    let function = "int dr, dc; void cover(int tr, int tc, int size) { int s = size / 2, t, q; if (size == 1) return; t = ++tile;
        for (q = 0; q < 4; q++) if (q != (dr >= tr + s) * 2 + (dc >= tc + s)) *(board[tr + s - 1 + q / 2] + tc + s - 1 + q % 2) = t;
        for (q = 0; q < 4; q++) cover(tr + q / 2 * s, tc + q % 2 * s, s); }\n";
    let entry = judged(
        "a.c",
        &format!("{head}{function}int main{}", rest.split_once("int main").unwrap().1),
    );
    assert_eq!(json!([entry["verdict"], entry["cause"]]), json!(["wrong", null]), "{entry}");
}

#[test]
fn people_read_chinese_verdicts_and_files_keep_their_codes() {
    let class = Class::new();
    class.write("a.c", code("--slip off-by-one"));
    let options =
        ["a.c", "--max-k", "2", "--timeout", "30", "--lang", "zh-CN", "--report", "report.json"];
    assert!(class.judge(&options).stdout.starts_with("a.c: 错误\n"));
    assert_eq!(class.report()[0]["verdict"], "wrong");
}

#[test]
#[ignore = "needs python3"]
fn a_python_author_gets_their_own_line_first_even_with_pairs_for_cells() {
    let source = "\
def tile(corner, hole, n):
    global count
    if n == 1:
        return
    count += 1
    t, h = count, n // 2
    for i in (0, 1):
        for j in (0, 1):
            top, left = corner[0] + i * h, corner[1] + j * h
            if top <= hole[0] < top + h and left < hole[1] < left + h:
                tile((top, left), hole, h)
            else:
                cell = (corner[0] + h - 1 + i, corner[1] + h - 1 + j)
                board[cell[0]][cell[1]] = t
                tile((top, left), cell, h)
k, r, c = map(int, input().split())
count, board = 0, [[0] * 2**k for _ in range(2**k)]
tile((0, 0), (r, c), 2**k)
for row in board: print(*row)
input('Press Enter')
";
    let class = Class::new();
    class.write("a.py", source);
    let report = class.judge(&["a.py", "--max-k", "3", "--timeout", "30"]).stdout;
    assert!(report.lines().nth(2).unwrap().starts_with("  a.py:10: if top"), "{report}");
    assert!(
        report.contains("left <= hole[1]") && report.contains("| python3 ./a.py\n"),
        "{report}"
    );
    assert!(!report.contains("textbook's C"), "{report}");
    let entry = judged("a.py", &source.replace("left < hole", "left <= hole"));
    assert_eq!(json!([entry["verdict"], entry["function"]]), json!(["correct", "correct"]));
}

#[test]
#[ignore = "needs a JDK"]
fn a_program_that_only_opens_a_window_is_told_so() {
    let source = "public class A { public static void main(String[] a) { new javax.swing.JFrame().setVisible(true); } }";
    let entry = judged("A.java", source);
    assert_eq!(json!([entry["verdict"], entry["tried"]]), json!(["unreadable", 1]), "{entry}");
    assert!(entry["summary"].as_str().unwrap().contains("opens a window"));
}
