//! Takes out what numpy and Node.js add to the values of an array. Every line keeps its number.

/// The words with which Node.js shows a gap in an array, as in `<2 empty items>`.
const GAP_WORDS: &str = " empty item";

/// Node.js shows no more than this many items of an array.
const MAX_GAP: usize = 100;

/// `text` with `3` for `np.int64(3)`, a dot for each empty item, and no names of types.
pub fn plain(mut text: String) -> String {
    if text.contains("np.") {
        text = replaced(&text, "np.", numpy_scalar);
    }
    if text.contains(GAP_WORDS) {
        text = replaced(&text, "<", gap);
    }
    if text.contains("rray(") {
        text = without_array_names(&text);
    }
    if text.contains("dtype=") {
        text = replaced(&text, "dtype=", numpy_type);
    }
    text
}

/// What to write in place of some text, and what follows that text.
struct Replacement<'a> {
    with: String,
    rest: &'a str,
}

/// `text` with each `marker` replaced, wherever `replace` knows what follows it.
fn replaced(text: &str, marker: &str, replace: fn(&str) -> Option<Replacement<'_>>) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once(marker) {
        let replacement =
            replace(after).unwrap_or_else(|| Replacement { with: marker.to_owned(), rest: after });
        plain.push_str(before);
        plain.push_str(&replacement.with);
        rest = replacement.rest;
    }
    plain + rest
}

/// Reads `int64(3)`.
fn numpy_scalar(text: &str) -> Option<Replacement<'_>> {
    let inside = text.trim_start_matches(is_part_of_name).strip_prefix('(')?;
    let end = inside.find(['(', ')', '\n'])?;
    let rest = inside[end..].strip_prefix(')')?;
    Some(Replacement { with: inside[..end].to_owned(), rest })
}

/// Reads the `int32` of `dtype=int32`.
fn numpy_type(text: &str) -> Option<Replacement<'_>> {
    let rest = text.trim_start_matches(|c| is_part_of_name(c) || "'<>".contains(c));
    Some(Replacement { with: String::new(), rest })
}

/// Reads `2 empty items>`.
fn gap(text: &str) -> Option<Replacement<'_>> {
    let after_count = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let count: usize = text[..text.len() - after_count.len()].parse().ok()?;
    let rest = after_count.strip_prefix(GAP_WORDS)?.trim_start_matches('s').strip_prefix('>')?;
    (count <= MAX_GAP).then(|| Replacement { with: vec!["."; count].join(", "), rest })
}

/// `text` without the `Int32Array(8)` of Node.js, or numpy's `array` before a bracket.
fn without_array_names(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("rray(") {
        plain.push_str(before.trim_end_matches(is_part_of_name));
        let after_length = after.trim_start_matches(|c: char| c.is_ascii_digit());
        rest = after_length.strip_prefix(')').unwrap_or(after);
    }
    plain + rest
}

fn is_part_of_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
