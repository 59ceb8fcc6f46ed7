//! What the grammars of the four languages call the same things.

use tree_sitter::{Language, Parser, Tree};

use crate::grade::homework::{SourceFile, SourceLanguage};

pub struct Dialect {
    pub language: SourceLanguage,
    /// The kinds of node.
    pub function: &'static str,
    pub call: &'static str,
    pub subscript: &'static str,
    /// The fields that hold what is called, what is indexed, and the index.
    pub callee: &'static str,
    pub array: &'static str,
    pub index: &'static str,
}

const C: Dialect = Dialect {
    language: SourceLanguage::C,
    function: "function_definition",
    call: "call_expression",
    subscript: "subscript_expression",
    callee: "function",
    array: "argument",
    index: "index",
};

const CPP: Dialect = Dialect { language: SourceLanguage::Cpp, index: "indices", ..C };

const JAVA: Dialect = Dialect {
    language: SourceLanguage::Java,
    function: "method_declaration",
    call: "method_invocation",
    subscript: "array_access",
    callee: "name",
    array: "array",
    index: "index",
};

const PYTHON: Dialect = Dialect {
    language: SourceLanguage::Python,
    function: "function_definition",
    call: "call",
    subscript: "subscript",
    callee: "function",
    array: "value",
    index: "subscript",
};

impl Dialect {
    pub fn of(language: SourceLanguage) -> &'static Self {
        match language {
            SourceLanguage::C => &C,
            SourceLanguage::Cpp => &CPP,
            SourceLanguage::Java => &JAVA,
            SourceLanguage::Python => &PYTHON,
        }
    }

    pub fn parse(&self, text: &str) -> Option<Tree> {
        let grammar: Language = match self.language {
            SourceLanguage::C => tree_sitter_c::LANGUAGE.into(),
            SourceLanguage::Cpp => tree_sitter_cpp::LANGUAGE.into(),
            SourceLanguage::Java => tree_sitter_java::LANGUAGE.into(),
            SourceLanguage::Python => tree_sitter_python::LANGUAGE.into(),
        };
        let mut parser = Parser::new();
        parser.set_language(&grammar).ok()?;
        parser.parse(text, None)
    }

    /// The file that does the logging, placed where the program that begins in `main` finds it.
    pub fn runtime_for(&self, main: &SourceFile) -> SourceFile {
        let (name, text) = match self.language {
            SourceLanguage::C | SourceLanguage::Cpp => {
                ("tromino_trace.c", include_str!("runtime/tromino_trace.c"))
            }
            SourceLanguage::Java => ("Trace.java", include_str!("runtime/Trace.java")),
            SourceLanguage::Python => {
                ("tromino_trace.py", include_str!("runtime/tromino_trace.py"))
            }
        };
        SourceFile::made(main.place.with_file_name(name), text)
    }
}
