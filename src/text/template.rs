//! Templates that describe a program's input format, such as `{k} {row} {col}`.

use std::fmt;
use std::str::FromStr;

use crate::board::tiling::Tiling;
use crate::text::notation::{Base, is_spacing, narrow, quoted};

/// A placeholder in a template: the number that it stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputField {
    /// The exponent of the side.
    K,
    /// The side in cells.
    Side,
    /// The defect's row, from the top.
    Row,
    /// The defect's column.
    Col,
    /// The defect's column, as a partner for [`Self::Y`].
    X,
    /// The defect's row, from the bottom.
    Y,
}

impl InputField {
    const ALL: [Self; 6] = [Self::K, Self::Side, Self::Row, Self::Col, Self::X, Self::Y];

    /// The name that is written between the placeholder's braces.
    pub fn name(self) -> &'static str {
        match self {
            Self::K => "k",
            Self::Side => "side",
            Self::Row => "row",
            Self::Col => "col",
            Self::X => "x",
            Self::Y => "y",
        }
    }

    fn value(self, tiling: &Tiling, base: Base) -> u64 {
        let defect = tiling.defect();
        match self {
            Self::K => tiling.k().into(),
            Self::Side => tiling.side(),
            Self::Row => base.show(defect.row),
            Self::Col | Self::X => base.show(defect.col),
            Self::Y => base.show(tiling.side() - 1 - defect.row),
        }
    }
}

/// Why some text is not a valid template.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TemplateError {
    #[error("{{{0}}} is not a placeholder; use {{k}}, {{side}}, {{row}}, {{col}}, {{x}} or {{y}}")]
    Unknown(String),
    #[error("a brace is unmatched; write {{{{ or }}}} for a brace itself")]
    LoneBrace,
}

/// Why some input does not follow a template.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    /// The input is incomplete, so more of it could still match.
    #[error("it ends before {expected}")]
    EndsEarly { expected: String },
    #[error("it has '{found}' in place of {expected}")]
    Unexpected { found: String, expected: String },
    #[error("'{0}' is left over")]
    LeftOver(String),
}

/// The number that an input supplies for one placeholder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FilledField {
    /// What the number stands for.
    pub placeholder: InputField,
    /// The number's digits and sign. They are kept as text, since it may not fit any integer type.
    pub number: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum TemplatePart {
    Literal(char),
    Placeholder(InputField),
}

/// Text with placeholders for a board's size and defect. In it, `\n` stands for a line break, and
/// `{{` and `}}` for braces.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputTemplate {
    /// The template as it was written.
    source: String,
    parts: Vec<TemplatePart>,
}

impl InputTemplate {
    /// Returns the input that asks a program for `tiling`. No line break is added at the end.
    pub fn fill(&self, tiling: &Tiling, base: Base) -> String {
        let spell = |part: &TemplatePart| match part {
            TemplatePart::Literal(character) => character.to_string(),
            TemplatePart::Placeholder(placeholder) => placeholder.value(tiling, base).to_string(),
        };
        self.parts.iter().map(spell).collect()
    }

    /// Whether the template has any placeholder, so that its text depends on the board.
    pub fn has_placeholder(&self) -> bool {
        self.parts.iter().any(|part| matches!(part, TemplatePart::Placeholder(_)))
    }

    /// Matches `input` against the template, and returns the number for each placeholder, in order.
    /// Any spacing is accepted.
    pub fn read(&self, input: &str) -> Result<Vec<FilledField>, Mismatch> {
        let input: String = input.chars().map(narrow).collect();
        let mut rest = input.trim_matches(is_spacing);
        let mut fields = Vec::new();
        for &part in &self.parts {
            match part {
                TemplatePart::Literal(character) if is_spacing(narrow(character)) => {}
                TemplatePart::Literal(character) => {
                    let after = rest.strip_prefix(narrow(character));
                    rest = after.ok_or_else(|| mismatch(rest, format!("'{character}'")))?;
                }
                TemplatePart::Placeholder(placeholder) => {
                    let number = leading_number(rest)
                        .ok_or_else(|| mismatch(rest, format!("{{{}}}", placeholder.name())))?;
                    fields.push(FilledField { placeholder, number: number.to_owned() });
                    rest = &rest[number.len()..];
                }
            }
            rest = rest.trim_start_matches(is_spacing);
        }
        if rest.is_empty() { Ok(fields) } else { Err(Mismatch::LeftOver(quoted(rest))) }
    }
}

impl FromStr for InputTemplate {
    type Err = TemplateError;

    fn from_str(source: &str) -> Result<Self, TemplateError> {
        let mut parts = Vec::new();
        let mut rest = source.chars().peekable();
        while let Some(character) = rest.next() {
            parts.push(match character {
                '\\' if rest.next_if_eq(&'n').is_some() => TemplatePart::Literal('\n'),
                '{' | '}' if rest.next_if_eq(&character).is_some() => {
                    TemplatePart::Literal(character)
                }
                '{' => TemplatePart::Placeholder(read_placeholder(&mut rest)?),
                '}' => return Err(TemplateError::LoneBrace),
                _ => TemplatePart::Literal(character),
            });
        }
        Ok(Self { source: source.to_owned(), parts })
    }
}

impl fmt::Display for InputTemplate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.source)
    }
}

/// Reads the rest of a placeholder whose opening brace has just been read.
fn read_placeholder(rest: &mut impl Iterator<Item = char>) -> Result<InputField, TemplateError> {
    let mut name = String::new();
    for character in rest {
        if character == '}' {
            let known = InputField::ALL.into_iter().find(|known| known.name() == name);
            return known.ok_or_else(|| TemplateError::Unknown(quoted(&name)));
        }
        name.push(character);
    }
    Err(TemplateError::LoneBrace)
}

/// The whole number with which `text` starts.
fn leading_number(text: &str) -> Option<&str> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let after = unsigned.trim_start_matches(|c: char| c.is_ascii_digit());
    (after.len() < unsigned.len()).then(|| &text[..text.len() - after.len()])
}

/// Builds the error for input that continues with `rest` where `expected` should come.
fn mismatch(rest: &str, expected: String) -> Mismatch {
    match rest.split_whitespace().next() {
        Some(word) => Mismatch::Unexpected { found: quoted(word), expected },
        None => Mismatch::EndsEarly { expected },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::tiling::Cell;

    fn template(source: &str) -> InputTemplate {
        source.parse().unwrap()
    }

    #[test]
    fn it_is_filled_in_either_base() {
        let source = r"{k} {side}\n{row},{col} {{{x} {y}}}";
        let tiling = Tiling::clamped(3, Cell::new(1, 5));
        assert_eq!(template(source).fill(&tiling, Base::Zero), "3 8\n1,5 {5 6}");
        assert_eq!(template(source).fill(&tiling, Base::One), "3 8\n2,6 {6 7}");
        assert_eq!(template(source).to_string(), source);
        assert!(template(source).has_placeholder());
        assert!(!template("{{k}}").has_placeholder());
    }

    #[test]
    fn a_bad_one_says_what_is_wrong() {
        let error = |source: &str| source.parse::<InputTemplate>().unwrap_err().to_string();
        assert!(error("{k} {column}").starts_with("{column} is not a placeholder"));
        assert!(error("{k").contains("unmatched"));
        assert!(error("k}").contains("unmatched"));
    }

    #[test]
    fn input_is_read_with_any_spacing() {
        let read = |input| template("yes {side} 0 {row},{col}").read(input);
        let numbers = read(" yes\n8 0\t3 6\n").unwrap().into_iter().map(|answer| answer.number);
        assert_eq!(numbers.collect::<Vec<_>>(), ["8", "3", "6"]);
        assert_eq!(read("yes 8 0 3").unwrap_err().to_string(), "it ends before {col}");
        assert_eq!(read("yes 8 1 3 6").unwrap_err().to_string(), "it has '1' in place of '0'");
        assert_eq!(read("yes 8 0 3 6 7").unwrap_err().to_string(), "'7' is left over");
    }
}
