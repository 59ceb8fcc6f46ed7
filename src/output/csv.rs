//! Escapes CSV fields so that a spreadsheet does not reinterpret them.

use crate::text::notation::{narrow, printable};

/// Escapes `text` as a CSV field that a spreadsheet will not run as a formula.
pub fn csv_field(text: &str) -> String {
    let starts_formula =
        text.starts_with(|c| matches!(narrow(c), '=' | '+' | '-' | '@' | '\t' | '\r'));
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    // A leading apostrophe marks a field as text. Spreadsheets already treat a lone dash as text.
    let guard = if starts_formula && !is_number && text != "-" { "'" } else { "" };
    // In many countries, spreadsheets separate fields at semicolons.
    if text.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{guard}{}\"", text.replace('"', "\"\""))
    } else {
        format!("{guard}{text}")
    }
}

/// Escapes `text` so that a spreadsheet shows it as typed. Otherwise a spreadsheet would drop the
/// zeros of the student number `007`, round a long number, and read the choice `1/2` as a date.
pub fn text_field(text: &str) -> String {
    /// Excel shows a longer number in scientific notation.
    const MAX_PLAIN_DIGITS: usize = 11;
    let text = printable(text);
    let is_numeric = text.contains(|character: char| character.is_ascii_digit())
        && text
            .chars()
            .all(|character| character.is_ascii_digit() || "+-./:%eE".contains(character));
    let stays_as_typed = text.len() <= MAX_PLAIN_DIGITS
        && text.parse::<f64>().is_ok_and(|number| number.to_string() == text);
    csv_field(&if is_numeric && !stays_as_typed { format!("'{text}") } else { text })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_and_choices_stay_as_they_were_typed() {
        let unchanged = ["李雷", "21", "-1", "0.5", "2023010203", "e", "2x2"];
        assert_eq!(unchanged.map(text_field), unchanged);
        for guarded in ["=1+1", "@x", "007", "202301020304", "1/2", "1e5", "+86", "3-4"] {
            assert_eq!(text_field(guarded), format!("'{guarded}"));
        }
        assert_eq!(text_field("a,\"b\"\x1b"), "\"a,\"\"b\"\"?\"");
    }
}
