//! Writes correct programs of several shapes in each language, and makes mistakes in them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Java,
    Python,
}

pub const LANGUAGES: [Language; 4] = [Language::C, Language::Cpp, Language::Java, Language::Python];

/// Where the function finds its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoardStorage {
    Global,
    Passed,
    /// C has no fields, so there it is global.
    Field,
}

/// A tiling function, written in pseudocode. `CALL(…)` recurses with `top, left, hr, hc, n`,
/// `NUMBER` sets `t` to the next tromino number, and `PUT(…)` is a helper that writes one cell.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub name: &'static str,
    body: &'static str,
    /// For each parameter of the function, the index of the matching argument of `CALL`.
    order: &'static [usize],
    storage: BoardStorage,
    first: u8,
}

const TEXTBOOK: &str = "\
if n == 1:
 return
NUMBER
let h = n / 2
if hr < top + h && hc < left + h:
 CALL(top, left, hr, hc, h)
else:
 BOARD[top + h - 1][left + h - 1] = t
 CALL(top, left, top + h - 1, left + h - 1, h)
if hr < top + h && hc >= left + h:
 CALL(top, left + h, hr, hc, h)
else:
 BOARD[top + h - 1][left + h] = t
 CALL(top, left + h, top + h - 1, left + h, h)
if hr >= top + h && hc < left + h:
 CALL(top + h, left, hr, hc, h)
else:
 BOARD[top + h][left + h - 1] = t
 CALL(top + h, left, top + h, left + h - 1, h)
if hr >= top + h && hc >= left + h:
 CALL(top + h, left + h, hr, hc, h)
else:
 BOARD[top + h][left + h] = t
 CALL(top + h, left + h, top + h, left + h, h)";

const LOOP: &str = "\
if n == 1:
 return
NUMBER
let h = n / 2
for q
 let y = top + q / 2 * h
 let x = left + q % 2 * h
 let r = top + h - 1 + q / 2
 let c = left + h - 1 + q % 2
 if hr >= y && hr < y + h && hc >= x && hc < x + h:
  r = hr
  c = hc
 else:
  BOARD[r][c] = t
 CALL(y, x, r, c, h)";

const WITH_HELPER: &str = "\
NUMBER
let h = n / 2
let y = top + h
let x = left + h
if hr >= y || hc >= x:
 PUT(y - 1, x - 1, t)
if hr >= y || hc < x:
 PUT(y - 1, x, t)
if hr < y || hc >= x:
 PUT(y, x - 1, t)
if hr < y || hc < x:
 PUT(y, x, t)
if n == 2:
 return
for q
 let r = y - 1 + q / 2
 let c = x - 1 + q % 2
 if (hr - top) / h * 2 + (hc - left) / h == q:
  CALL(top + q / 2 * h, left + q % 2 * h, hr, hc, h)
 else:
  CALL(top + q / 2 * h, left + q % 2 * h, r, c, h)";

const FILLING: &str = "\
NUMBER
let h = n / 2
for q
 let y = top + q / 2 * h
 let x = left + q % 2 * h
 let r = top + h - 1 + q / 2
 let c = left + h - 1 + q % 2
 if n == 2:
  if BOARD[y][x] == 0:
   BOARD[y][x] = t
 else:
  if hr >= y && hr < y + h && hc >= x && hc < x + h:
   CALL(y, x, hr, hc, h)
  else:
   BOARD[r][c] = t
   CALL(y, x, r, c, h)";

const SEARCHING: &str = "\
if n == 1:
 return
NUMBER
let h = n / 2
let own = 0
for cell
 if BOARD[top + cell / n][left + cell % n] != 0:
  own = cell / n / h * 2 + cell % n / h
for q
 if q != own:
  BOARD[top + h - 1 + q / 2][left + h - 1 + q % 2] = t
CALL(top, left, 0, 0, h)
CALL(top, left + h, 0, 0, h)
CALL(top + h, left, 0, 0, h)
CALL(top + h, left + h, 0, 0, h)";

#[rustfmt::skip]
pub const SHAPES: [Shape; 6] = [
    Shape { name: "textbook", body: TEXTBOOK, order: &[0, 1, 2, 3, 4], storage: BoardStorage::Global, first: 0 },
    Shape { name: "reordered", body: TEXTBOOK, order: &[4, 3, 2, 1, 0], storage: BoardStorage::Field, first: 1 },
    Shape { name: "loop", body: LOOP, order: &[2, 3, 0, 1, 4], storage: BoardStorage::Passed, first: 1 },
    Shape { name: "helper", body: WITH_HELPER, order: &[4, 0, 1, 2, 3], storage: BoardStorage::Global, first: 0 },
    Shape { name: "filling", body: FILLING, order: &[0, 1, 4, 2, 3], storage: BoardStorage::Field, first: 0 },
    Shape { name: "searching", body: SEARCHING, order: &[4, 0, 1], storage: BoardStorage::Passed, first: 0 },
];

/// How `main` chooses the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Main {
    /// `main` reads `k row col`, counted from 0.
    Reads,
    /// `main` always tiles the same 8×8 board, in an array that is just large enough.
    Fixed,
}

/// A change to one line of the body.
#[derive(Clone, Debug)]
pub struct Mutation {
    line: usize,
    text: String,
}

/// The source of a whole program.
pub struct Program {
    pub text: String,
    /// The number of the line that was changed, or 0.
    pub changed_line: usize,
}

impl Language {
    /// The extension of its files.
    pub fn ending(self) -> &'static str {
        ["c", "cpp", "java", "py"][self as usize]
    }
}

impl Shape {
    /// Returns every change of one operator, variable or number, and every variable shifted by ±1.
    pub fn mutations(&self) -> Vec<Mutation> {
        const GROUPS: [&[&str]; 4] =
            [&["<", "<=", ">", ">=", "==", "!="], &["+", "-"], &["&&", "||"], &["0", "1", "2"]];
        let parameters = ["top", "left", "hr", "hc", "n"];
        // Each variable in scope, with the depth of the block that declares it.
        let mut visible: Vec<_> = self.order.iter().map(|&index| (parameters[index], 0)).collect();
        let mut mutations = Vec::new();
        for (line, text) in self.body.lines().enumerate() {
            let depth = text.len() - text.trim_start().len();
            visible.retain(|&(_, block_depth)| block_depth <= depth);
            let words: Vec<_> = text.split_whitespace().collect();
            let mut start = 0;
            for (index, token) in text.split([' ', ',', '(', ')', '[', ']', ':']).enumerate() {
                let is_variable = visible.iter().any(|&(name, _)| name == token);
                let is_assigned = index == depth && words.get(1) == Some(&"=");
                let names = visible.iter().map(|&(name, _)| name).filter(|_| is_variable);
                let group =
                    GROUPS.into_iter().filter(|group| group.contains(&token)).flatten().copied();
                // Parameters are constant in some of the languages.
                let can_stand =
                    |other: &&str| *other != token && !(is_assigned && parameters.contains(other));
                let shifted = ["+", "-"].map(|sign| format!("({token} {sign} 1)"));
                let others = names.chain(group).filter(can_stand).map(String::from);
                for other in
                    others.chain(shifted.into_iter().filter(|_| is_variable && !is_assigned))
                {
                    let text = format!("{}{other}{}", &text[..start], &text[start + token.len()..]);
                    mutations.push(Mutation { line, text });
                }
                start += token.len() + 1;
            }
            match words[..] {
                ["let", name, ..] => visible.push((name, depth)),
                ["for", name] => visible.push((name, depth + 1)),
                ["NUMBER"] => visible.push(("t", depth)),
                _ => {}
            }
        }
        mutations
    }

    /// Returns editing accidents, chosen without regard to how `judge` searches for repairs. A
    /// statement is deleted, a similar line is pasted over it, two of its operands are swapped, or
    /// a part of it is cut out. The four kinds are equally frequent.
    pub fn accidents(&self) -> Vec<Mutation> {
        const OF_EACH_KIND: usize = 60;
        let lines: Vec<_> = self.body.lines().collect();
        let first_word = |text: &str| text.trim().split([' ', '(', '[']).next().map(String::from);
        let mut kinds: [Vec<Mutation>; 4] = Default::default();
        for (line, &text) in lines.iter().enumerate() {
            let margin = &text[..text.len() - text.trim_start().len()];
            let mut add = |kind: usize, new: String| {
                kinds[kind].extend((new != text).then_some(Mutation { line, text: new }));
            };
            if !text.ends_with(':')
                && !["let", "for", "NUMBER"].iter().any(|word| text.contains(word))
            {
                add(0, format!("{margin}NOTHING"));
            }
            for other in lines.iter().filter(|other| first_word(other) == first_word(text)) {
                // A variable keeps its name, or the program would not build.
                let kept =
                    if text.contains("let") { text.find('=').unwrap() } else { margin.len() };
                let pasted = if text.contains("let") {
                    &other[other.find('=').unwrap()..]
                } else {
                    other.trim()
                };
                add(1, format!("{}{pasted}", &text[..kept]));
            }
            let words = operands_of(text);
            for (index, one) in words.iter().enumerate() {
                for other in &words[index + 1..] {
                    let [head, gap, tail] =
                        [&text[..one.start], &text[one.end..other.start], &text[other.end..]];
                    let [first, second] = [&text[one.clone()], &text[other.clone()]];
                    add(2, [head, second, gap, first, tail].concat());
                    if !gap.contains([',', '(', ')', '[', ']']) && !gap.contains(" = ") {
                        add(3, [head, first, tail].concat());
                        add(3, [head, second, tail].concat());
                    }
                }
            }
        }
        let evenly = |kind: Vec<Mutation>| {
            (0..OF_EACH_KIND).map(move |index| kind[index * kind.len() / OF_EACH_KIND].clone())
        };
        kinds.into_iter().flat_map(evenly).collect()
    }

    /// Returns a program with a function of this shape, and with `mutation` if one is given.
    pub fn program(&self, language: Language, main: Main, mutation: Option<&Mutation>) -> Program {
        let writer = Writer { shape: self, language, main };
        let mut text = writer.head();
        let mut changed_line = 0;
        let mut depth = 0;
        for (index, line) in self.body.lines().enumerate() {
            let changed = mutation.filter(|mutation| mutation.line == index);
            let line = changed.map_or(line, |mutation| &mutation.text);
            let own_depth = line.len() - line.trim_start().len();
            text += &writer.closings(depth, own_depth);
            depth = own_depth;
            if changed.is_some() {
                changed_line = text.lines().count() + 1;
            }
            text += &format!("{}{}\n", "    ".repeat(depth + 2), writer.statement(line.trim()));
        }
        Program { text: text + &writer.closings(depth, 0) + &writer.tail(), changed_line }
    }
}

/// Returns the byte ranges of the variables and numbers that `line` reads.
fn operands_of(line: &str) -> Vec<std::ops::Range<usize>> {
    let start = if line.contains("let") { line.find('=').unwrap() } else { 0 };
    let is_operand = |word: &&str| {
        word.starts_with(|first: char| first.is_lowercase() || first.is_numeric())
            && !["if", "else", "for", "return"].contains(word)
    };
    let words =
        line[start..].split(|character: char| !character.is_alphanumeric()).filter(is_operand);
    let offset_of = |word: &str| word.as_ptr() as usize - line.as_ptr() as usize;
    words.map(|word| offset_of(word)..offset_of(word) + word.len()).collect()
}

struct Writer<'a> {
    shape: &'a Shape,
    language: Language,
    main: Main,
}

impl Writer<'_> {
    fn is_passed(&self) -> bool {
        self.shape.storage == BoardStorage::Passed
    }

    fn is_in_object(&self) -> bool {
        self.shape.storage == BoardStorage::Field && self.language != Language::C
    }

    fn board(&self) -> &'static str {
        match self.language {
            Language::Cpp if self.is_in_object() => "this->grid",
            Language::Java if self.is_in_object() => "this.grid",
            Language::Python if self.is_in_object() => "self.grid",
            _ if self.is_passed() => "cells",
            _ => "grid",
        }
    }

    fn ordered(&self, board: &str, five: &[&str]) -> String {
        let own = self.shape.order.iter().map(|&index| five[index]);
        self.is_passed().then_some(board).into_iter().chain(own).collect::<Vec<_>>().join(", ")
    }

    fn closings(&self, from: usize, to: usize) -> String {
        let count = if self.language == Language::Python { 0 } else { from.saturating_sub(to) };
        "        }\n".repeat(count)
    }

    fn statement(&self, line: &str) -> String {
        let is_python = self.language == Language::Python;
        let mut line = line.replace("BOARD", self.board()).replace("PUT", "put");
        if let Some(arguments) = line.strip_prefix("CALL(").and_then(|rest| rest.strip_suffix(')'))
        {
            let owner = if is_python && self.is_in_object() { "self." } else { "" };
            line = format!(
                "{owner}tile({})",
                self.ordered("cells", &arguments.split(", ").collect::<Vec<_>>())
            );
        }
        if let Some(name) = line.strip_prefix("for ") {
            let end = if name == "q" { "4" } else { "n * n" };
            return match is_python {
                true => format!("for {name} in range({end}):"),
                false => format!("for (int {name} = 0; {name} < {end}; {name}++) {{"),
            };
        }
        match line.as_str() {
            "NOTHING" => if is_python { "pass" } else { ";" }.to_owned(),
            "NUMBER" if is_python => "count += 1; t = count".to_owned(),
            _ if is_python => {
                line.replace("let ", "").replace("&&", "and").replace("||", "or").replace('/', "//")
            }
            "NUMBER" => "int t = ++count;".to_owned(),
            "else:" => "else {".to_owned(),
            _ if line.starts_with("if ") => format!("if ({}) {{", &line[3..line.len() - 1]),
            _ => line.replace("let ", "int ") + ";",
        }
    }

    /// The side of the array.
    fn room(&self) -> u8 {
        if self.main == Main::Fixed { 8 + self.shape.first } else { 70 }
    }

    fn head(&self) -> String {
        let room = self.room();
        let typed = |board: &str, kind: &str| {
            let names = ["top", "left", "hr", "hc", "n"].map(|name| format!("{kind}{name}"));
            self.ordered(board, &names.each_ref().map(String::as_str))
        };
        match self.language {
            Language::C => format!(
                "#include <stdio.h>\nint grid[{room}][{room}], count;\n\
                 void put(int r, int c, int t) {{ grid[r][c] = t; }}\nvoid tile({}) {{\n",
                typed(&format!("int cells[][{room}]"), "int ")
            ),
            Language::Cpp => format!(
                "#include <stdio.h>\nstruct Tiler {{\n{}int grid[{room}][{room}] = {{}};\nint count = 0;\n\
                 void put(int r, int c, int t) {{ grid[r][c] = t; }}\nvoid tile({}) {{\n",
                if self.is_in_object() { "" } else { "static inline " },
                typed(&format!("int (&cells)[{room}][{room}]"), "const int ")
            ),
            Language::Java => format!(
                "public class Tiler {{\n{}int[][] grid = new int[{room}][{room}];\nint count;\n\
                 void put(int r, int c, int t) {{ grid[r][c] = t; }}\nvoid tile({}) {{\n",
                if self.is_in_object() { "" } else { "static " },
                typed("int[][] cells", "final int ")
            ),
            Language::Python => format!(
                "count = 0\ngrid = [[0] * {room} for _ in range({room})]\ndef put(r, c, t): grid[r][c] = t\n\
                 {}\n    def tile({}{}):\n        global count\n",
                if self.is_in_object() { "class Tiler:\n    grid = grid" } else { "if True:" },
                if self.is_in_object() { "self, " } else { "" },
                typed("cells", "")
            ),
        }
    }

    fn tail(&self) -> String {
        let first = self.shape.first;
        let owner =
            if matches!(self.language, Language::Cpp | Language::Java) { "tiler." } else { "" };
        let grid = format!("{owner}grid");
        let start = first.to_string();
        let arguments = self.ordered(
            &grid,
            &[&start, &start, &format!("row + {first}"), &format!("col + {first}"), "1 << k"],
        );
        let mark = format!("{grid}[row + {first}][col + {first}] = -1");
        let reading = |code: &'static str| if self.main == Main::Reads { code } else { "" };
        let rows = format!("for (int r = {first}; r < (1 << k) + {first}; r++)");
        let cols = rows.replace("r =", "c =").replace("r <", "c <").replace("r++", "c++");
        match self.language {
            Language::C | Language::Cpp => format!(
                "}}\n{}\nint main(void) {{ int k = 3, row = 2, col = 5; {} {mark}; {owner}tile({arguments});\n\
                 {rows} {{ {cols} printf(\"%5d\", {grid}[r][c]); puts(\"\"); }} }}\n",
                if self.language == Language::Cpp { "} tiler;" } else { "" },
                reading("scanf(\"%d %d %d\", &k, &row, &col);")
            ),
            Language::Java => format!(
                "}}\npublic static void main(String[] words) {{ Tiler tiler = new Tiler(); int k = 3, row = 2, col = 5;\n\
                 {} {mark}; tiler.tile({arguments});\n\
                 {rows} {{ {cols} System.out.print({grid}[r][c] + \" \"); System.out.println(); }} }} }}\n",
                reading(
                    "java.util.Scanner in = new java.util.Scanner(System.in); k = in.nextInt(); row = in.nextInt(); col = in.nextInt();"
                )
            ),
            Language::Python => format!(
                "k, row, col = 3, 2, 5\n{}\n{mark}\n{}tile({arguments})\n\
                 for cells in grid[{first}:(1 << k) + {first}]:\n    print(*cells[{first}:(1 << k) + {first}])\n",
                reading("k, row, col = map(int, input().split())"),
                if self.is_in_object() { "Tiler()." } else { "" }
            ),
        }
    }
}
