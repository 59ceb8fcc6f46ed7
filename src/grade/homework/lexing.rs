//! Takes C, C++ and Java apart just far enough to find names in them.

/// `source` with a space in place of each comment, string and character.
pub fn without_comments_and_strings(mut source: &str) -> String {
    const SKIPPED: [[&str; 2]; 4] = [["//", "\n"], ["/*", "*/"], ["\"", "\""], ["'", "'"]];
    let mut code = String::new();
    let mut awaited = None;
    while let Some(character) = source.chars().next() {
        let mut length = character.len_utf8();
        match awaited {
            Some(end) if source.starts_with(end) => {
                length = end.len();
                awaited = None;
                code.push(' ');
            }
            Some("\"" | "'") if character == '\\' => {
                length += source.chars().nth(1).map_or(0, char::len_utf8)
            }
            Some(_) => {}
            None => match SKIPPED.into_iter().find(|[start, _]| source.starts_with(start)) {
                Some([start, end]) => {
                    length = start.len();
                    awaited = Some(end);
                }
                None => code.push(character),
            },
        }
        source = &source[length..];
    }
    code
}

/// The names and numbers in `code`.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    let is_gap = |character: char| !character.is_alphanumeric() && !"_$".contains(character);
    code.split(is_gap).filter(|word| !word.is_empty())
}
