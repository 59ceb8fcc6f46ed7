//! A mistake in a program never makes `judge` report the wrong input format or the wrong cause.

use serde_json::json;

use super::class::{Class, code};
use crate::support::run;

/// A way to read the input in C, and what the report calls it.
struct Reading {
    code: String,
    name: String,
}

/// Returns every combination of size (k or side), coordinate order and base. They take the input
/// layouts in rotation, starting at index `seed`.
fn readings(seed: usize) -> Vec<Reading> {
    let layouts = [
        ("S A B", r#"scanf("%d %d %d", &size, &a, &b)"#),
        ("S,A,B", r#"scanf("%d,%d,%d", &size, &a, &b)"#),
        (r"A\nB\nS", r#"scanf("%d %d %d", &a, &b, &size)"#),
        ("S 0 0 A B", r#"scanf("%d %*d %*d %d %d", &size, &a, &b)"#),
        ("-- S A B", "size = atoi(v[1]), a = atoi(v[2]), b = atoi(v[3])"),
    ];
    let sizes = [("{k}", "size = 1 << size"), ("{side}", "")];
    let meanings =
        [("{row}", "{col}", "a, b"), ("{col}", "{row}", "b, a"), ("{x}", "{y}", "size - 1 - b, a")];
    let mut readings = Vec::new();
    for (size_name, sizing) in sizes {
        for (a, b, defect) in meanings {
            for base in 0..2 {
                let (layout, read) = layouts[(seed + readings.len()) % layouts.len()];
                let text = layout.replace('S', size_name).replace('A', a).replace('B', b);
                readings.push(Reading {
                    code: format!(
                        "{read}; {sizing}; a -= {base}; b -= {base}; cover(0, 0, {defect}, size"
                    ),
                    name: format!("{text} from {base}"),
                });
            }
        }
    }
    readings
}

/// Returns the textbook's function with `slip`, and a `main` that does not validate its input.
fn program(slip: &str, reading: &Reading) -> String {
    let source = code(&format!("--slip {slip}"));
    let (function, _) = source.split_once("int main").unwrap();
    let counter = if slip == "counter-by-value" { ", tile" } else { "" };
    format!(
        r#"{function}
        int main(int count, char **v) {{
            int size = 0, a = 0, b = 0;
            {}{counter});
            for (a = 0; a < size; a++, puts("")) for (b = 0; b < size; b++) printf("%4d", board[a][b]);
        }}"#,
        reading.code
    )
}

const SLIPS: [&str; 7] = [
    "global-t",
    "counter-by-value",
    "row-for-column",
    "greater-than",
    "off-by-one",
    "old-hole",
    "no-base-case",
];

#[test]
fn no_slip_in_a_sample_of_conventions_is_given_another_convention_or_another_cause() {
    for (seed, slip) in SLIPS.into_iter().enumerate().step_by(4) {
        assert_convention_and_cause_are_found(slip, &readings(seed)[seed..=seed]);
    }
}

#[test]
#[ignore = "slow"]
fn no_slip_in_any_convention_is_given_another_convention_or_another_cause() {
    for (seed, slip) in SLIPS.into_iter().enumerate() {
        assert_convention_and_cause_are_found(slip, &readings(seed));
    }
}

fn assert_convention_and_cause_are_found(slip: &str, readings: &[Reading]) {
    let class = Class::new();
    for (index, reading) in readings.iter().enumerate() {
        class.write(&format!("all/{index:02}.c"), program(slip, reading));
    }
    let entries = class.all_entries(&["all", "--timeout", "30"]);
    assert_eq!(entries.len(), readings.len());
    let cause = if slip == "counter-by-value" { "numbers-repeat" } else { slip };
    for (entry, reading) in entries.iter().zip(readings) {
        let found = json!([entry["verdict"], entry["input"], entry["cause"]]);
        let truth = match slip {
            "no-base-case" => json!(["crashed", reading.name, null]),
            _ => json!(["wrong", reading.name, cause]),
        };
        assert_eq!(found, truth, "{slip}, {}: {entry}", reading.name);
    }
}

#[test]
fn where_no_convention_is_proved_there_is_no_verdict() {
    let class = Class::new();
    class.script(
        "a",
        "read k r c; board $k $((r/2*2)) $((c/2*2)) | sed 's/^ *[0-9]*/0/; s/\\b0\\b/1/g'",
    );
    let entry = &class.all_entries(&["a", "--timeout", "30"])[0];
    assert_eq!(
        json!([entry["verdict"], entry["input"], entry["cause"]]),
        json!(["not-judged", null, null])
    );
    assert!(entry["summary"].as_str().unwrap().contains("--input"), "{entry}");
}

#[test]
fn a_program_that_reads_the_column_first_gets_a_note() {
    let class = Class::new();
    class.script("column", "read k c r; board $k $r $c");
    class.script("row", "read k r c; board $k $r $c");
    let entries = class.entries(&["column", "row", "--max-k", "2", "--timeout", "30"]);
    assert_eq!(entries[0]["notes"], json!(["it reads the column first, and then the row."]));
    assert_eq!(entries[1]["notes"], json!([]));
}

#[test]
fn a_random_defect_is_noticed() {
    let class = Class::new();
    // A count of the runs simulates randomness, so that the test is deterministic.
    class.script("a", "read k rest; echo >>$CLASS/runs; board $k 0 $(($(wc -l <$CLASS/runs) % 2))");
    let entry = &class.entries(&["a", "--timeout", "30"])[0];
    assert_eq!([&entry["verdict"], &entry["input"]], ["correct", "{k}"]);
    assert!(entry["notes"][0].as_str().unwrap().contains("random"), "{entry}");
}

#[test]
fn one_board_that_is_swapped_by_chance_names_no_cause() {
    let class = Class::new();
    class.script("a", "read k r c; [ $k$r$c = 201 ] && r=1 c=0; board $k $r $c");
    let entry = &class.entries(&["a", "--timeout", "30", "--max-k", "2"])[0];
    assert_eq!(json!([entry["verdict"], entry["cause"]]), json!(["wrong", null]));
}

#[test]
fn a_program_that_reads_a_defect_and_ignores_it_never_passes() {
    let class = Class::new();
    let source = code("");
    let (function, _) = source.split_once("int main").unwrap();
    let cases = [
        (r#"scanf("%d %d %d", &k, &a, &b)"#, "not-judged"),
        (r#"scanf("%d,%d,%d", &k, &a, &b)"#, "not-judged"),
        (r#"scanf("%d", &k); scanf("%d,%d", &a, &b)"#, "not-judged"),
        (
            r#"scanf("%d %d %d", &k, &a, &b); srand((long) &k >> 4); row = rand() % (1 << k); col = rand() % (1 << k)"#,
            "not-judged",
        ),
        (
            r#"scanf("%d %d %d", &k, &a, &col); srand((long) &k >> 4); row = rand() % 2"#,
            "not-judged",
        ),
        (r#"scanf("%d %d %d", &k, (int *) 0, (int *) 0)"#, "not-judged"),
        (r#"scanf("%d", &k)"#, "correct"),
        (r#"scanf("%d", &k); getchar(); getchar(); getchar()"#, "correct"),
        (r#"scanf("%d", &k); while (getchar() != EOF) {}"#, "correct"),
    ];
    for (reading, verdict) in cases {
        let main = format!(
            r#"int main(void) {{
                int k = 0, a, b, row = 0, col = 0;
                {reading};
                cover(0, 0, row, col, 1 << k);
                for (a = 0; a < 1 << k; a++, puts("")) for (b = 0; b < 1 << k; b++) printf("%4d", board[a][b]);
            }}"#
        );
        class.write("a.c", format!("#include <stdlib.h>\n{function}{main}"));
        let entry = &class.all_entries(&["a.c", "--max-k", "2", "--timeout", "30"])[0];
        assert_eq!(entry["verdict"], verdict, "{reading}: {entry}");
    }
}

#[test]
fn four_zeros_pass_only_from_a_program_that_numbers_from_zero() {
    assert_eq!(run("check", "0 0\n0 0\n").code, 1);
    assert_eq!(run("check --defect 0,1", "0 0\n0 0\n").code, 1);
    let class = Class::new();
    let from_zero = "awk '{ for (i = 1; i <= NF; i++) if ($i > 0) $i--; print }'";
    class.script("from-zero", &format!("read k r c; board $k $r $c | {from_zero}"));
    class.script("idle", "read k r c; [ $k = 1 ] && exec printf '0 0\\n0 0\\n'; board $k $r $c");
    let options = ["--max-k", "1", "--timeout", "30", "--input", "{k} {row} {col}"];
    let entries = class.entries(&[&["from-zero", "idle"], &options[..]].concat());
    assert_eq!([&entries[0]["verdict"], &entries[1]["verdict"]], ["correct", "wrong"]);
}
