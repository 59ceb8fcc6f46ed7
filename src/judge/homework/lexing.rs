//! A minimal lexer for C, C++ and Java: enough to find names, and the class that has a Java `main`.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::{Captures, Regex};

use crate::text::pattern;

/// Replaces each comment, string literal and character literal in `source` with a space.
pub fn without_comments_and_strings(source: &str) -> String {
    static SKIPPED: LazyLock<Regex> = LazyLock::new(|| {
        // An unclosed comment or literal runs to the end, so that no text is scanned twice.
        let comment = r"//[^\n]*\n?|/\*.*?(?:\*/|$)";
        let literal = r#""(?:\\.?|[^"\\])*(?:"|$)|'(?:\\.?|[^'\\])*(?:'|$)"#;
        // In a C++ number such as 1'000, an apostrophe is a digit separator and starts no literal.
        pattern(&format!(r"(?s){comment}|{literal}|(?<number>\b\d\w*(?:'\w+)+)"))
    });
    let replacement = |found: &Captures| match found.name("number") {
        Some(number) => number.as_str().replace('\'', ""),
        None => " ".to_owned(),
    };
    SKIPPED.replace_all(source, replacement).into_owned()
}

/// The names and numbers in `code`.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    let is_gap = |character: char| !character.is_alphanumeric() && !"_$".contains(character);
    code.split(is_gap).filter(|word| !word.is_empty())
}

/// The names in a Java file that are needed to build and run it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct JavaOutline {
    /// The parts of the package's name.
    pub package: Vec<String>,
    /// The top-level classes, interfaces, enums and records.
    pub classes: Vec<String>,
    pub public_class: Option<String>,
    /// The classes that have a `main`. A nested class is written `Outer$Inner`.
    pub main_classes: Vec<String>,
}

impl JavaOutline {
    /// Outlines `code`, from which comments and strings must have been removed.
    pub fn of(code: &str) -> Self {
        let code = code.replace('{', " { ").replace('}', " } ");
        let is_gap = |character: char| !character.is_alphanumeric() && !"_$.{}".contains(character);
        let tokens: Vec<_> = code.split(is_gap).filter(|token| !token.is_empty()).collect();
        let mut outline = Self::default();
        // The stack of open braces, each with a class name if the brace opens a class.
        let mut blocks: Vec<Option<&str>> = Vec::new();
        let mut declared = None;
        let mut is_public = false;
        for pair in tokens.windows(2) {
            match *pair {
                ["{", _] => blocks.push(declared.take()),
                ["}", _] => _ = blocks.pop(),
                ["package", name] => outline.package = name.split('.').map(String::from).collect(),
                ["public", _] if blocks.is_empty() => is_public = true,
                ["class" | "interface" | "enum" | "record", name] if blocks.is_empty() => {
                    declared = Some(name);
                    outline.classes.push(name.to_owned());
                    if std::mem::take(&mut is_public) {
                        outline.public_class = Some(name.to_owned());
                    }
                }
                ["class", name] => declared = Some(name),
                // Java 25 puts a top-level `main` into an implicit class named after the file.
                ["void", "main"] if blocks.is_empty() => {
                    return Self { main_classes: vec!["Main".to_owned()], ..Self::default() };
                }
                ["void", "main"] => {
                    let path: Vec<_> = blocks.iter().flatten().copied().collect();
                    outline.main_classes.push(path.join("$"));
                }
                _ => {}
            }
        }
        outline
    }

    /// Returns the qualified name of the class to run. If several have a `main`, it prefers the
    /// public class, then the class named `stem` like the file, then `Main`, and then the first.
    pub fn class_to_run(&self, stem: &str) -> String {
        let preferred = [self.public_class.as_deref(), Some(stem), Some("Main")];
        let has_main = |class: &&str| self.main_classes.iter().any(|name| name == class);
        let class = preferred.into_iter().flatten().find(has_main);
        let class =
            class.or(self.main_classes.first().or(self.classes.first()).map(String::as_str));
        self.package.iter().map(String::as_str).chain([class.unwrap_or("Main")]).join(".")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn class_to_run(source: &str) -> String {
        JavaOutline::of(&without_comments_and_strings(source)).class_to_run("Zhang San")
    }

    #[test]
    fn a_digit_separator_begins_no_literal() {
        let code = without_comments_and_strings("int a[1'024]; int main() { f(L'x', 0xFF'FF); }");
        assert_eq!(code, "int a[1024]; int main() { f(L , 0xFFFF); }");
    }

    #[test]
    fn an_unclosed_comment_or_literal_hides_the_rest() {
        for source in ["a/* main(", "a\"\\\" main(", "a' main(\\"] {
            assert_eq!(without_comments_and_strings(source), "a ");
        }
    }

    #[test]
    fn the_main_class_is_found_past_comments_strings_and_other_classes() {
        let source = r#"package hw.one; // public class Wrong
            public final class Board { static class Cell {} String s = "} class \" No"; char c = '}'; }
            /* class Old */ class Start{ public static void main(String[] args) {} }"#;
        assert_eq!(class_to_run(source), "hw.one.Start");
    }

    #[test]
    fn a_main_may_be_nested_or_have_a_rival() {
        let main = "public static void main(String[] a) { if (true) {} }";
        assert_eq!(class_to_run(&format!("class A {{ static class B {{ {main} }} }}")), "A$B");
        let rivals =
            format!("class A {{ {main} }} public class B {{ {main} }} class C {{ {main} }}");
        assert_eq!(class_to_run(&rivals), "B");
    }
}
