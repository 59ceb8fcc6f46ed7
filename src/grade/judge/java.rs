//! Finds the class names in a Java file.

/// The names that building and running a Java file need.
#[derive(Debug, PartialEq, Eq)]
pub struct JavaOutline {
    pub public_class: Option<String>,
    /// The class that has `main`, with its package.
    pub main_class: String,
}

impl JavaOutline {
    pub fn of(source: &str) -> Self {
        let mut outline = Self { public_class: None, main_class: "Main".to_owned() };
        let mut package = String::new();
        let mut class = "Main";
        let mut is_public = false;
        let mut depth = 0;
        let code = without_comments_and_strings(source).replace('{', " { ").replace('}', " } ");
        let is_gap = |character: char| !character.is_alphanumeric() && !"_$.{}".contains(character);
        let tokens: Vec<_> = code.split(is_gap).filter(|token| !token.is_empty()).collect();
        for pair in tokens.windows(2) {
            match *pair {
                ["{", _] => depth += 1,
                ["}", _] => depth -= 1,
                ["package", name] => package = format!("{name}."),
                ["public", _] if depth == 0 => is_public = true,
                ["class", name] if depth == 0 => {
                    class = name;
                    if std::mem::take(&mut is_public) {
                        outline.public_class = Some(name.to_owned());
                    }
                }
                ["void", "main"] => outline.main_class = format!("{package}{class}"),
                _ => {}
            }
        }
        outline
    }
}

fn without_comments_and_strings(mut source: &str) -> String {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_main_class_is_found_past_comments_strings_and_other_classes() {
        let source = r#"package hw.one; // public class Wrong
            public final class Board { static class Cell {} String s = "} class \" No"; char c = '}'; }
            /* class Old */ class Start{ public static void main(String[] args) {} }"#;
        let expected = JavaOutline {
            public_class: Some("Board".to_owned()),
            main_class: "hw.one.Start".to_owned(),
        };
        assert_eq!(JavaOutline::of(source), expected);
    }
}
