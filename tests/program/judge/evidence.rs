//! `judge` reports only what it can prove: it fails no pupil on a guess and blames no correct line.

use serde_json::{Value, json};

use super::class::{Class, code};

const CALL: &str = "cover(tr, tc+s, dr, dc, s)";
const FIRST_TEST: &str = "dr < tr+s && dc < tc+s";

/// Returns the textbook's function in C, with a `main` that reads its input and then runs `ending`.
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

/// Asserts that the lines blamed in `source` are those that contain `texts`, in that order.
#[track_caller]
fn assert_blames(source: &str, texts: &[&str]) {
    let entry = judged("a.c", source);
    let line_of = |text: &&str| source.lines().position(|line| line.contains(text)).unwrap() + 1;
    let blamed: Vec<_> =
        entry["lines"].as_array().unwrap().iter().map(|line| line["line"].clone()).collect();
    assert_eq!(json!(blamed), json!(texts.iter().map(line_of).collect::<Vec<_>>()), "{entry}");
}

#[test]
fn a_wrong_test_is_named_and_not_the_lines_that_it_let_run() {
    for wrong in ["dr < tr+s && dc <= tc+s", "dr < s && dc < s"] {
        assert_blames(&with_main(PLAIN).replace(FIRST_TEST, wrong), &[wrong]);
    }
}

#[test]
fn a_run_of_the_wrong_test_is_described_only_if_it_is_the_run_that_went_wrong() {
    let looped = |test: &str| {
        let function = format!(
            "void cover(int r, int c, int hr, int hc, int n) {{
                if (n == 1) return;
                int h = n / 2, t = ++tile;
                for (int i = 0; i < 2; i++)
                    for (int j = 0; j < 2; j++) {{
                        int top = r + i * h, left = c + j * h;
                        if ({test})
                            cover(top, left, hr, hc, h);
                        else {{
                            board[r + h - 1 + i][c + h - 1 + j] = t;
                            cover(top, left, r + h - 1 + i, c + h - 1 + j, h);
                        }}
                    }}
            }}\n"
        );
        let whole = with_main(PLAIN);
        let [start, end] = ["void cover", "int main"].map(|text| whole.find(text).unwrap());
        [&whole[..start], &function, &whole[end..]].concat()
    };
    let report = |source: String| {
        let class = Class::new();
        class.write("a.c", source);
        class.judge(&["a.c", "--max-k", "2", "--timeout", "30"]).stdout
    };
    let in_loop = report(looped("hr >= top && hr < top + h && hc >= left && hc <= left + h"));
    assert!(in_loop.contains("hc < left + h") && !in_loop.contains("The test on"), "{in_loop}");
    let once = report(with_main(PLAIN).replace(FIRST_TEST, "dr < tr+s && dc <= tc+s"));
    assert!(once.contains("is true. Here dr = 0"), "{once}");
}

#[test]
fn a_report_says_so_if_the_function_and_the_input_count_differently() {
    let class = Class::new();
    let wrong = |ending: &str| with_main(ending).replace(FIRST_TEST, "dr < tr+s && dc <= tc+s");
    class.write("same.c", wrong(PLAIN));
    class.write("mixed.c", wrong(&format!("r--; c--; {PLAIN}")));
    for (name, says_so) in [("same.c", false), ("mixed.c", true)] {
        let report = class.judge(&[name, "--max-k", "2", "--timeout", "30"]).stdout;
        assert_eq!(report.contains("Its function counts from 0"), says_so, "{report}");
    }
}

/// Asserts that the function is wrong, that no line is blamed, and that the summary has `event`.
#[track_caller]
fn assert_tells_only(source: &str, event: &str) {
    let entry = judged("a.c", source);
    assert_eq!(json!([entry["function"], entry["lines"]]), json!(["wrong", []]), "{entry}");
    assert!(entry["summary"].as_str().unwrap().contains(event), "{entry}");
}

#[test]
fn where_no_few_changes_mend_it_the_first_event_is_told_and_no_line_is_named() {
    assert_tells_only(&code("--slip old-hole"), "the hole (0, 0), which is outside it");
    assert_tells_only(&with_main(PLAIN).replace(CALL, ""), "no call on its quadrant at (0, 2)");
}

#[test]
fn a_change_that_mends_the_function_but_not_what_is_printed_is_not_shown() {
    let source =
        with_main(&PLAIN.replace("j < n;", "j <= n;")).replace(CALL, "cover(tr, tc+s, dr, dr, s)");
    assert_tells_only(&source, "what first goes wrong");
}

#[test]
fn the_ordinary_slips_are_shown_with_the_change_that_a_teacher_would_make() {
    const WRITE: &str = "board[tr+s-1][tc+s] = t;";
    let slips = [
        (WRITE, "board[tc+s][tr+s-1] = t;"),
        (WRITE, "board[tr+s-1][tc] = t;"),
        ("board[tr+s][tc+s] = t;", "board[tr+s][tc+s-1] = t;"),
        (CALL, "cover(tr, tc+s, dc, dr, s)"),
        (CALL, "cover(tr, tc=s, dr, dc, s)"),
        ("cover(tr, tc+s, tr+s-1, tc+s, s)", "cover(tr, tc+s, dr, dc, s)"),
        ("cover(tr+s, tc+s, tr+s, tc+s, s)", "cover(tr+s, tc+s, dr+s, dc+s, s)"),
        ("if (size == 1)", "if (size = 1)"),
    ];
    let class = Class::new();
    for (right, wrong) in slips {
        class.write("a.c", with_main(PLAIN).replace(right, wrong));
        let report = class.judge(&["a.c", "--max-k", "3", "--timeout", "30"]).stdout;
        assert!(report.contains(&format!("comes out right:\n  {right}")), "{wrong}: {report}");
    }
}

#[test]
fn one_slip_made_two_or_three_times_gets_each_of_its_lines() {
    let writes = ["board[tr+s-1][tc+s-1]", "board[tr+s-1][tc+s]", "board[tr+s][tc+s-1]"];
    for count in [2, 3] {
        let wrong: Vec<_> = writes[..count].iter().map(|write| write.replace("tc", "tr")).collect();
        let source = writes
            .iter()
            .zip(&wrong)
            .fold(with_main(PLAIN), |source, (right, wrong)| source.replace(right, wrong));
        assert_blames(&source, &wrong.iter().map(String::as_str).collect::<Vec<_>>());
    }
}

#[test]
fn two_different_slips_get_both_their_lines() {
    let slips = ["dr < tr+s && dc > tc+s", "board[tr+s][tc+s] =  t"];
    let source = with_main(PLAIN)
        .replace("dr < tr+s && dc >= tc+s", slips[0])
        .replace("board[tr+s][tc+s-1] = t", slips[1]);
    assert_blames(&source, &slips);
}

#[test]
fn a_right_function_is_not_called_wrong_when_main_mixes_up_its_arguments() {
    let entry = judged("a.c", &with_main(&PLAIN.replace("0, 0, r, c", "r, c, 0, 0")));
    assert_eq!(json!([entry["function"], entry["lines"]]), json!([null, []]), "{entry}");
    assert!(entry["notes"].to_string().contains("cover(2, 5, 0, 0, 8)"), "{entry}");
}

#[test]
fn a_function_is_traced_though_its_program_always_prints_one_size() {
    let source = with_main(&PLAIN.replace("< n;", "< 4;")).replace("n = 1 << k;", "n = k;");
    let entry = judged("a.c", &source);
    assert_eq!([&entry["verdict"], &entry["function"]], ["ignores-input", "correct"], "{entry}");
}

#[test]
fn no_change_is_shown_that_reads_a_variable_which_its_statement_changes() {
    let class = Class::new();
    class.write("a.c", with_main(PLAIN).replace("++tile", "tile++ % 3 + 1"));
    let report = class.judge(&["a.c", "--max-k", "3", "--timeout", "30"]).stdout;
    assert!(report.starts_with("a.c: wrong") && !report.contains("% tile"), "{report}");
}

#[test]
fn the_untouched_starter_is_told_that_its_branches_are_empty() {
    assert_tells_only(&code("--starter"), "still empty (lines: 24, 26, 28)");
}

#[test]
fn a_todo_that_was_left_in_does_not_make_a_function_in_doubt_wrong() {
    let todo = "\n    // TODO: the same for the bottom-right quadrant.\n}\n\nint main";
    let source = code("").replace("\n}\n\nint main", todo);
    let source = source.replace("(0, 0, row, col", "(row, col, 0, 0");
    assert!(source.contains("TODO") && source.contains("(row, col, 0, 0"));
    let entry = judged("a.c", &source);
    assert_eq!(json!([entry["function"], entry["lines"]]), json!([null, []]), "{entry}");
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
    assert_tells_only(&source, "gives a quadrant of the 2×2 at (0, 0) the side 0");
}

#[test]
fn a_right_board_is_not_failed_by_a_guess_at_how_to_read_it() {
    let with_time = format!(r#"{PLAIN} printf("time: %f s\n%d %d\n", 0.001, k, tile);"#);
    assert_eq!(judged("a.c", &with_main(&with_time))["verdict"], "correct");
    // The trominoes are numbered in reverse, so 0 goes to the last one and not to the centre one.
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
fn a_right_program_that_reads_its_corner_too_is_not_failed() {
    let source = with_main(&PLAIN.replace("cover(0, 0,", "cover(i, j,")).replace(
        r#""%d %d %d", &k, &r, &c); n = 1 << k;"#,
        r#""%d %d %d %d %d", &i, &j, &r, &c, &n);"#,
    );
    let entry = judged("a.c", &source);
    assert_eq!([&entry["verdict"], &entry["input"]], ["correct", "0 0 {row} {col} {side} from 0"]);
}

#[test]
fn the_exit_status_of_a_void_main_is_no_crash() {
    let source = with_main(&format!("if (k == 1) return 2; {PLAIN}"));
    assert_eq!(judged("a.c", &source)["verdict"], "unreadable");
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
    assert_eq!(entry["verdict"], "not-judged", "{entry}");
    assert!(entry["summary"].as_str().unwrap().contains("opens a window"));
}
