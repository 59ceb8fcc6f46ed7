//! End-to-end tests of lesson files, from their bytes to the screen.

use proptest::prelude::*;
use ratatui::style::Modifier;

use super::*;
use crate::board::tiling::Cell;
use crate::board::tiling::tests::seeded;
use crate::lesson;
use crate::lesson::{Click, Page};
use crate::tui::app::tests::{after, lesson, press};
use crate::tui::app::{App, Colours, Direction};
use crate::tui::ui::tests::screen;

const TWO_PAGES: &str = "\
# 棋盘覆盖问题

```tromino
-k 2 --defect 3,0 --step 0 --point 1,1
```

这个棋盘缺少一个方格，怎样用骨牌覆盖其余的方格？

<!-- pause -->

1. *Cut* it
2. Call `cover`

# Second

```tromino
$ tromino -k 4 --defect 9,9 --step 3 --clicks 2
```
<!-- not shown -->
> Watch {defect}.
";

#[cfg(feature = "serve")]
pub fn course_of(text: &str) -> Arc<Course> {
    parse(text.as_bytes()).unwrap()
}

#[test]
fn a_scene_may_be_the_line_that_a_server_printed() {
    let scene = |line| read_scene(line).unwrap().scene;
    let served = "tromino serve -k 4 --step 3 --listen 0.0.0.0:2222 --password=x --results a.csv";
    assert_eq!(scene(served), scene("-k 4 --step 3"));
}

fn parse(bytes: &[u8]) -> Result<Arc<Course>> {
    super::parse(bytes, Language::English)
}

/// The text of each block on each page of the lesson in `text`.
fn texts(text: &str) -> Vec<Vec<String>> {
    let course = parse(text.as_bytes()).unwrap();
    let blocks =
        |page: &Page| page.blocks.iter().map(|block| lesson::plain(&block.words)).collect();
    course.versions[0].iter().map(blocks).collect()
}

/// Presses `n` until the lesson ends, and returns the text of every screen on the way.
fn all_screens(mut app: App) -> String {
    let mut screens = screen(&app);
    while !lesson(&app).is_at_end() || lesson(&app).hides_text(Direction::Down) {
        press(&mut app, "n");
        screens += &screen(&app);
    }
    screens
}

/// The app at 80×24, at the start of the lesson in `text`.
fn playing(text: &str) -> App {
    let mut app = after("lesson", "");
    app.reload_lesson(Ok(parse(text.as_bytes()).unwrap()));
    app
}

#[test]
fn our_three_files_have_the_same_scenes_and_clicks() {
    let course = BUILT_IN.course();
    // The translations of the lesson may differ only in their words.
    let wordless = |click: &Click| Click {
        caption: click.caption.as_ref().map(|_| Vec::new()),
        ..click.clone()
    };
    let outline = |page: &Page| page.clicks.iter().map(wordless).collect::<Vec<_>>();
    let [english, others @ ..] = Language::ALL
        .map(|language| course.pages(language).iter().map(outline).collect::<Vec<_>>());
    assert_eq!(english.iter().map(Vec::len).sum::<usize>(), 80);
    assert!(others.iter().all(|other| *other == english));
}

#[test]
fn pauses_scenes_and_captions_come_click_by_click() {
    let mut app = playing(TWO_PAGES);
    assert!(screen(&app).contains('◆') && !screen(&app).contains("Cut"));
    press(&mut app, "n");
    assert!(screen(&app).contains("1. Cut it") && screen(&app).contains("2. Call cover"));
    press(&mut app, "nn");
    assert!(screen(&app).contains("Watch (9, 9).") && !screen(&app).contains("not shown"));
    assert_eq!(lesson(&app).explorer().replay.step(), 4);
    assert!(lesson(&app).is_at_end());
}

#[test]
fn a_scene_changes_where_it_can_and_says_why_where_it_cannot() {
    let mut app = playing(TWO_PAGES);
    press(&mut app, "l+");
    assert_eq!(lesson(&app).explorer().board().defect(), Cell::new(3, 1));
    assert_eq!(lesson(&app).explorer().board().size().k(), Some(2));
    assert!(app.shared.notice.is_some());
    press(&mut app, "nn+");
    assert_eq!(lesson(&app).explorer().board().size().k(), Some(5));
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean = parse(TWO_PAGES.as_bytes()).unwrap();
    let crlf = TWO_PAGES.replace('\n', "\r\n");
    let utf16 = format!("\u{FEFF}{crlf}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        format!("\u{FEFF}{crlf}").into_bytes(),
        encoding_rs::GBK.encode(&crlf).0.into_owned(),
        utf16,
        TWO_PAGES.replace(' ', "\u{A0}").into_bytes(),
    ] {
        assert_eq!(parse(&bytes).unwrap(), clean);
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (text, expected) in [
        ("# A\n\n```tromino\n-k 2 --defect 9,9\n```\n", "line 4: --defect"),
        ("# A\n```tromino\n--stpe 1\n```\n", "line 3: unexpected argument '--stpe'"),
        ("# A\n```tromino\n--figure cat\n```\n", "no figure 'cat'"),
        ("# A\n\n```tromino\n-k 2\n\n# B\n", "line 3: this block of code is never closed"),
        ("# A\n\n<!-- pause\n\ntext\n", "line 3: this comment is never closed"),
        ("```tromino\njudge x.c\n```\n", "line 2: unexpected argument 'judge'"),
        ("# A\n\n<!-- puase -->\n", "line 3: is 'puase' meant to be 'pause'?"),
        ("# A\n```Trominoes\n-k 2\n```\n", "line 2: a scene begins with ```tromino"),
        ("```tromino\n-k 2 --step 3 --clicks 9\n```\n", "nothing new after --clicks 3"),
        ("```tromino\n--figure split --clicks 2\n```\n", "nothing new after --clicks 1"),
        ("```tromino\n-k 2 --figure tree --clicks 9\n```\n", "nothing new after --clicks 5"),
        (" \n", "empty"),
        ("a\0b", "zero bytes"),
        (&"<!-- pause -->\n".repeat(2001), "up to 2000 clicks"),
    ] {
        let message = parse(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
    let large = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&large, "a".repeat(256 * 1024 + 1)).unwrap();
    assert_eq!(load(large.path()).unwrap_err().to_string(), "a lesson may have up to 256 KiB");
}

#[test]
fn text_reads_as_its_author_meant_it() {
    for (markdown, shown) in [
        ("2*2*2 is 2**k or 2**3, a*b*c, *so*", "2*2*2 is 2**k or 2**3, a*b*c, so"),
        (r"$2^k \times 2^k$ costs $5 or $6", "2^k × 2^k costs $5 or $6"),
        ("**分解：**把它叫**“洞”**，第1**步**有3*个*", "分解：把它叫“洞”，第1步有3个"),
        ("格数=行数*列数，盖住的格数=3*骨牌数。", "格数=行数*列数，盖住的格数=3*骨牌数。"),
        ("长*宽*高，n**2 + m**2，（a+b）*c*（d）", "长*宽*高，n**2 + m**2，（a+b）*c*（d）"),
        ("k 取 1~3，n 取 2~8 or ~5~ pieces", "k 取 1~3，n 取 2~8 or ~5~ pieces"),
        (r"边长 $ 2^k $ 的 $ x $，\(\frac{n}{2}\)块和 \( k \)", "边长 2^k 的 x，n/2块和 k"),
        ("\\[\n\\frac{4^k-1}{3}\n\\]", "(4^k − 1)/3"),
        (r"It costs $ 5 or $ 6, 5$ or 6$", "It costs $ 5 or $ 6, 5$ or 6$"),
        (r"It costs $5, so $x=1$ and $y$ = $z$", "It costs $5, so x = 1 and y = z"),
        ("There are 21 %%(wait)%%pieces", "There are 21 pieces"),
        (r"Type $ cd my_folder; $ ls", "Type $ cd my_folder; $ ls"),
        (r"a\[i\]\[j\] \[1\] O\(n\) \(see above\)", "a[i][j] [1] O(n) (see above)"),
        (r"$\hat{x} + \mine$ and $x_1$ or $y$", r"$\hat{x} + \mine$ and x_1 or y"),
        ("65536\u{202C} 个\u{200E}\u{2066}\u{AD}，\u{F0B7}", "65536 个，\u{F0B7}"),
        ("T(0) = 0\nT(1) = 1", "T(0) = 0\nT(1) = 1"),
        (
            "Cut the board into four quadrants and\nput one down.",
            "Cut the board into four quadrants and put one down.",
        ),
        ("7 %% 3 and 8 %% 3, \"100%%\" or \"50%%\"", "7 %% 3 and 8 %% 3, \"100%%\" or \"50%%\""),
        (" 1  1  2\n 1 10  2\n12 12  0", " 1  1  2\n 1 10  2\n12 12  0"),
        ("T(n) = 4T(n/2)\n     = 16T(n/4)", "T(n) = 4T(n/2)\n     = 16T(n/4)"),
        ("用**`cover`**函数，`甲*乙`", "用cover函数，甲*乙"),
        ("2<sup>k-1</sup> x<sub>1</sub><br>a <b>red</b> one", "2^(k-1) x_1\na red one"),
        ("vector<int>, <stdio.h>, a<b and c>d", "vector<int>, <stdio.h>, a<b and c>d"),
        ("<div class='x'>\n  In &lt;it&gt;&nbsp;!\n</div>", "In <it> !"),
        ("<style>\np { top: 0 }\n</style>\n\nA<script>x()</script>B", "AB"),
        (
            "🧑\u{200D}🏫 ⚠\u{FE0F} carre\u{301}&ZeroWidthSpace;",
            "🧑\u{200D}🏫 ⚠\u{FE0F} carre\u{301}",
        ),
        (
            "The <style> tag, 价格$5，或$10, $HOME:$PATH",
            "The <style> tag, 价格$5，或$10, $HOME:$PATH",
        ),
        ("<pre>\n  a\n    b\n</pre>", "  a\n    b"),
        ("`<!-- a -->` b <!-- c -->", "<!-- a --> b"),
        ("![bg right](a.png)Title", "Title"),
        ("$$\n4^k - 1\n=\n3 t\n$$", "4^k − 1 = 3t"),
        ("```\n$$\n=\n$$\n```", "$$\n=\n$$"),
    ] {
        assert_eq!(texts(markdown), [[shown]], "{markdown}");
    }
}

#[test]
fn rules_begin_pages_and_only_the_top_has_front_matter() {
    assert_eq!(texts("---\ntitle: x\n---\n# A\n\na\n\n---\n# B\nb: c\n\n---\n"), [["a"], ["b: c"]]);
    assert_eq!(
        texts("---\n# A\n\nNote: a\n\n---\n\nb\n<!-- end_slide -->\nc"),
        [["Note: a"], ["b"], ["c"]]
    );
    assert_eq!(texts("a\n\n---\n<!-- a note -->\n\n---\n\n# B\n\nb"), [["a"], ["b"]]);
    let error = parse(b"---\na: b\n---\n$$\nx\n$$\n\n<!-- puase -->").unwrap_err();
    assert!(error.to_string().starts_with("line 8:"), "{error}");
}

#[test]
fn a_quotation_is_a_caption_only_if_it_is_short_and_has_a_picture() {
    let scene = "```tromino\n-k 2\n```\n";
    let long = "word ".repeat(50);
    assert_eq!(texts(&format!("{scene}> short")), [[""; 0]]);
    assert_eq!(texts(&format!("{scene}> {long}")), [[long.trim()]]);
    assert_eq!(texts("> short"), [["short"]]);
}

#[test]
fn a_table_has_aligned_columns_and_keeps_every_cell() {
    let shown =
        screen(&playing("|k|边长|**Ls**|\n|:-:|---|--:|\n|1|二|1|\n|100|1024|349525|more|"));
    for row in
        [" k    边长             Ls", " 1    二                1", "100   1024   349525 |more"]
    {
        assert!(shown.contains(row), "{row} is not in\n{shown}");
    }
}

#[test]
fn a_page_has_a_board_only_from_the_first_scene_until_figure_none() {
    let mut app =
        playing("# A\n# B\n```tromino\n-k 2\n```\n# C\n# D\n```tromino\n--figure none\n```\n# E");
    for has_board in [false, true, true, false, false] {
        assert_eq!(screen(&app).contains('▄'), has_board, "{}", screen(&app));
        assert_eq!(screen(&app).contains("defect"), has_board, "{}", screen(&app));
        press(&mut app, "n");
    }
}

#[test]
fn a_listing_takes_the_width_that_it_needs_and_breaks_no_name() {
    let lesson = |line: &str| format!("# A\n```tromino\n-k 3\n```\n```c\nif (x)\n    {line}\n```");
    let line = "cover(top + half, left + half, row, column);";
    let shown = screen(&playing(&lesson(line)));
    assert!(shown.contains(&format!("│     {line}")) && shown.contains('▄'), "{shown}");
    let shown = screen(&playing(&lesson(&"a_long_name+".repeat(9))));
    assert_eq!(shown.matches("a_long_name").count(), 9, "{shown}");
}

#[test]
fn a_digit_answers_a_question_and_the_next_click_reveals() {
    let mut app =
        playing("# A\n\n- [ ] no\n- [x] yes\n- [X] also\n\n# B\n\n- [ ] tea\n- [ ] coffee");
    let choices = |app: &App| -> Vec<String> {
        let shown = screen(app);
        let rows = shown.lines().map(str::trim).filter(|row| row.contains("  ") && row.len() < 14);
        rows.map(String::from).collect()
    };
    assert_eq!(choices(&app), ["1  no", "2  yes", "3  also"]);
    assert!(screen(&app).contains("1 2 3 answer"), "{}", screen(&app));
    press(&mut app, "19");
    assert_eq!(choices(&app), ["►1  no", "2  yes", "3  also"]);
    press(&mut app, "n2");
    assert_eq!(choices(&app), ["×1  no", "►2  yes", "►3  also"]);
    press(&mut app, "p");
    assert_eq!(choices(&app), ["►1  no", "2  yes", "3  also"]);
    // A poll has nothing to reveal.
    press(&mut app, "nn2");
    assert_eq!(choices(&app), ["1  tea", "►2  coffee"]);
    assert!(lesson(&app).is_at_end());
}

#[test]
fn each_question_has_its_own_click_and_ten_choices_are_a_list() {
    let two = parse(b"- [x] a\n\nNext\n\n- [x] b").unwrap();
    let open: Vec<_> = two.versions[0][0].clicks.iter().map(Click::open_question).collect();
    assert_eq!(open, [Some(0), Some(1), None]);
    let shown = all_screens(playing(&"- [x] item\n".repeat(10)));
    assert!(shown.matches("• item").count() == 10 && !shown.contains("[x]"), "{shown}");
}

#[test]
fn no_comment_is_shown_wherever_it_stands() {
    for markdown in [
        "Text <!-- one\n\nsecret -->",
        "|a|b|\n|-|-|\n|1|1| <!-- secret -->",
        "$$\nx = 1 <!-- secret -->\n$$",
        "Text\n<aside class=\"notes\">\nsecret\n</aside>",
        "<ASIDE data-markdown class='notes small'>\n\n# secret\n</ASIDE>",
        "<aside class=notes>never closed: secret",
        "::: notes\n::: warning\nOne\n:::\nsecret\n:::",
        "::: {.notes}\n```\n:::\n```\nsecret\n:::",
        "Text %%secret%% and more",
        "Text %% one\n\nsecret %% and more",
        "%%\nnever closed: secret",
        "> ::: notes\n> secret\n> :::",
        "::: notes secret :::",
        "%%\nOne\n\nsecret\n%%",
        "Text\n\n???\nOne\n\nsecret",
        "Text\n???\n# One\nsecret\n\n---",
    ] {
        let app = playing(&format!("# A\n\n{markdown}\n\n# B"));
        assert!(
            lesson(&app).page(Language::English).notes.concat().contains("secret"),
            "{markdown}"
        );
        assert_eq!(lesson(&app).page_count(), 2, "{markdown}");
        assert!(!all_screens(app).contains("secret"), "{markdown}");
    }
}

#[test]
fn a_question_is_one_and_gives_nothing_away_however_it_is_typed() {
    for markdown in [
        "- [x] a\n<!-- why -->\n- [ ] b",
        "- [x] a\n\n<!-- pause -->\n\n- [ ] b",
        "<img src='a.png'>\nWhich?\n- [x] a\n- [ ] b",
        "- [x]a\n- []\u{3000}b",
        "-[ x] a\n-[  ] b",
        "Which?\n\t- [x] a\n\t- [ ] b",
        "1. Which?\n   - [x] a\n   - [ ] b\n2. And?\n   - [x] c",
    ] {
        let mut app = playing(markdown);
        if markdown.contains("pause") {
            press(&mut app, "n");
        }
        let shown = screen(&app);
        assert!(shown.contains(" 1  a") && shown.contains(" 2  b"), "{shown}");
        assert!(
            !shown.contains('►') && !shown.contains("x]") && !shown.contains("3  c"),
            "{shown}"
        );
        press(&mut app, "n");
        assert!(screen(&app).contains("►1  a"), "{markdown}");
    }
}

#[test]
fn a_click_brings_a_question_into_sight_before_it_reveals() {
    let mut app = playing(&("Text.\n\n".repeat(20) + "- [x] a\n- [ ] b"));
    press(&mut app, "nn");
    assert!(screen(&app).contains(" 1  a"), "{}", screen(&app));
    press(&mut app, "n");
    assert!(screen(&app).contains("►1  a"), "{}", screen(&app));
}

#[test]
fn no_character_is_lost_at_the_end_of_a_full_row() {
    for sign in ["⚠\u{FE0F}", "1\u{FE0F}\u{20E3}", "🧑\u{200D}🏫", "ｶﾞ", "e\u{301}"] {
        for length in 30..40 {
            let line = format!("{sign}{}不能盖住", "格".repeat(length));
            for text in [line.clone(), format!("```\n{line}\n```"), format!("|a|\n|-|\n|{line}|")] {
                let shown = screen(&playing(&text));
                assert_eq!(
                    shown.matches(['格', '不', '能', '盖', '住']).count(),
                    length + 4,
                    "{shown}"
                );
            }
        }
    }
}

#[test]
fn forward_and_back_show_every_row_of_a_long_page_before_they_leave_it() {
    let items: String = (1..=50).map(|number| format!("- item {number}.\n")).collect();
    let mut app = playing(&format!("# First\n\n# Long\n\n{items}\n# Last"));
    for (key, last_page) in [("n", 2), ("p", 0)] {
        let mut screens = Vec::new();
        while lesson(&app).page_index() != last_page {
            press(&mut app, key);
            screens.push(screen(&app));
        }
        assert_eq!(screens.len(), 4);
        assert!((1..=50).all(|number| screens.concat().contains(&format!("item {number}."))));
    }
}

#[test]
fn going_back_through_a_pause_never_scrolls_forward() {
    let items = |range: std::ops::Range<usize>| {
        range.map(|number| format!("- item {number}.\n")).collect::<String>()
    };
    let mut app = playing(&format!("{}<!-- pause -->\n{}\n# B", items(10..50), items(50..80)));
    press(&mut app, "G");
    let mut firsts = Vec::new();
    for _ in 0..7 {
        press(&mut app, "p");
        firsts.push(screen(&app).split_once("item ").unwrap().1[..2].to_owned());
    }
    assert!(
        firsts.is_sorted_by(|earlier, later| earlier >= later) && firsts[6] == "10",
        "{firsts:?}"
    );
}

#[test]
fn an_image_is_marked_and_struck_text_is_struck() {
    let mut app =
        playing("<img src='a/b.png?x=1'> ![](c.png)![a board](d.png) ~~no~~ <del>nor</del> **so**");
    assert!(
        screen(&app).contains("[image: b.png] [image: c.png][image: a board] no nor so"),
        "{}",
        screen(&app)
    );
    let cells = crate::tui::ui::picture(&app).content;
    let with = |modifier| {
        cells
            .iter()
            .filter(|cell| cell.modifier.contains(modifier))
            .map(|cell| cell.symbol())
            .collect::<String>()
    };
    assert_eq!([with(Modifier::CROSSED_OUT), with(Modifier::UNDERLINED)], ["nonor", ""]);
    app.settings.colours = Colours::Basic16;
    assert!(screen(&app).contains("~~no~~ ~~nor~~"), "{}", screen(&app));
}

#[test]
fn details_wait_for_a_click_and_a_lone_note_is_shown_with_a_warning() {
    let text = "# A\n\n<details>\n<summary>Answer</summary>\n\nFive.\n</details>\n\n<details open>Now</details>\n\nNote:\nSlowly.\n\nNote: this is prose.";
    let mut app = playing(text);
    assert!(screen(&app).contains("Answer") && !screen(&app).contains("Five"));
    press(&mut app, "n");
    assert!(["Five", "Now", "Slowly"].iter().all(|part| screen(&app).contains(part)));
    let warnings = &parse(text.as_bytes()).unwrap().warnings;
    assert_eq!(*warnings, [text::Phrase::NoteIsShown { lines: "11".to_owned() }]);
}

#[test]
fn a_note_hides_no_later_page_without_a_warning() {
    assert_eq!(texts("a\n\n---\n\nb\n\n???\nsecret\n\n# C\nc"), [["a"], ["b"], ["c"]]);
    for text in ["a\n???\nsecret\n# B\n\n---\nc", "a\n%%timeit\n\n# B\n\n%%time"] {
        let warnings = &parse(text.as_bytes()).unwrap().warnings;
        assert_eq!(*warnings, [text::Phrase::NoteHidesHeading { lines: "2".to_owned() }]);
    }
}

#[test]
fn only_a_heading_directly_under_a_higher_one_is_a_subtitle() {
    let pages = texts("# A\n\n## B\n### C\n\n### D\n\ntext\n\n#### E\n\n# F\n---\n## G");
    assert_eq!(pages, [vec!["B", "C"], vec!["text"], vec![], vec![], vec![]]);
}

#[test]
fn a_pause_keeps_a_list_and_its_numbers() {
    let text = "1. a\n<!-- pause -->\n1. b\n    - c\n<!-- pause -->\n    - **d**\n\n<!-- pause -->\n\n1. e\n7. f";
    let mut app = playing(text);
    assert!(!screen(&app).contains("2. b"));
    press(&mut app, "nnn");
    let shown = screen(&app);
    assert!(
        ["1. a", "2. b", "  • c", "  • d", "3. e", "7. f"].iter().all(|row| shown.contains(row)),
        "{shown}"
    );
}

#[test]
fn a_scene_is_narrated_only_on_its_own_page() {
    let mut app = playing("# A\n```tromino\n--step 2\n```\n# B\n\nText.");
    assert!(screen(&app).contains("Tromino 2"), "{}", screen(&app));
    press(&mut app, "n");
    assert!(!screen(&app).contains("Tromino 2") && screen(&app).contains('▄'));
}

#[test]
fn our_lesson_asks_five_questions() {
    for language in Language::ALL {
        let course = BUILT_IN.course();
        let questions = course.pages(language).iter().flat_map(|page| &page.questions);
        assert_eq!(questions.filter(|question| !question.is_poll()).count(), 5);
        let of_pages = |language| course.pages(language).iter().map(|page| &page.questions);
        assert!(of_pages(language).eq(of_pages(Language::English)));
    }
}

#[test]
fn big5_reads_in_traditional_chinese() {
    let text = "# 棋盤\n\n棋盤分成四塊。";
    let course = super::parse(&encoding_rs::BIG5.encode(text).0, Language::TraditionalChinese);
    assert_eq!(course.unwrap(), parse(text.as_bytes()).unwrap());
}

#[test]
fn a_program_is_refused_with_a_pointer_to_trace() {
    let folder = tempfile::tempdir().unwrap();
    for (name, is_refused) in [("course.cpp", true), ("course", true), ("course.md", false)] {
        let path = folder.path().join(name);
        std::fs::write(&path, "#include <stdio.h>\nint main() {}\n").unwrap();
        let error = load(&path).err().map(|error| error.to_string());
        assert_eq!(error.is_some_and(|error| error.contains("tromino trace")), is_refused);
    }
}

#[test]
fn the_tree_keeps_the_line_of_its_scene() {
    let scene = read_scene("--figure tree --step 1 --line 2 --clicks 2").unwrap().scene;
    let replay_after = |advance| Explorer::of_scene(&scene, scene.setup.board, advance).replay;
    assert!(replay_after(0).is_by_line() && replay_after(1).is_by_line());
    assert_ne!(replay_after(0).progress(), replay_after(1).progress());
}

#[test]
fn a_placeholder_is_filled_in_any_case_but_not_in_code() {
    let lesson = "```tromino\n--defect 1,2\n```\n{Defect} 即 {DEFECT} `{defect}`";
    let shown = screen(&playing(lesson));
    assert!(shown.contains("(1, 2) 即 (1, 2) {defect}"), "{shown}");
}

#[test]
fn escape_sequences_stay_text() {
    let shown = screen(&playing("# \x1b]0;title\x07\n\n\x1b[2Jgone &#27;[31m\n\n> \u{9b}1m"));
    assert!(
        shown.contains("?[2Jgone ?[31m") && !shown.contains(['\x1b', '\x07', '\u{9b}']),
        "{shown}"
    );
}

#[test]
fn long_text_says_how_much_is_hidden_and_scrolls_to_its_end() {
    let items: String = (1..=40).map(|number| format!("- item {number}.\n")).collect();
    let mut app = playing(&format!("# Long\n\n{items}"));
    assert!(screen(&app).contains("more") && !screen(&app).contains("item 40."));
    press(&mut app, &"J".repeat(40));
    assert!(screen(&app).contains("item 40."));
}

#[test]
fn a_reload_keeps_the_place_and_a_bad_one_keeps_the_lesson() {
    let mut app = playing(TWO_PAGES);
    press(&mut app, "nnn");
    app.reload_lesson(Ok(parse(format!("# New\n\n{TWO_PAGES}").as_bytes()).unwrap()));
    assert_eq!([lesson(&app).page_index(), lesson(&app).click_index()], [2, 1]);
    app.reload_lesson(Err("line 7: oops".to_owned()));
    assert!(screen(&app).contains("line 7: oops") && screen(&app).contains("Watch"));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn any_mixture_of_markdown_is_refused_or_plays(
        pieces in prop::collection::vec(prop::sample::select(vec![
            "# ", "text ", "汉字", "\n", "\n\n", "- ", "1. ", "> ", "*", "**", "`", "    ", "---\n", "<!-- pause -->", "<b>", "{defect}",
            "\n```tromino\n--tree\n```\n", "\n```tromino\n--line 2\n```\n", "\n```tromino\n--size 5x5 --defect 0,1\n```\n",
            "\n```tromino\n-k 0\n```\n", "\n```tromino\n-k 40 --figure tree\n```\n", "\n```c\nint x;\n```\n",
        ]), 1..40),
        keys in "[npjlJK+i-]{0,12}",
        width in 40u16..130,
        height in 16u16..40,
    ) {
        let text = pieces.concat();
        prop_assume!(parse(text.as_bytes()).is_ok());
        let mut app = playing(&text);
        app.resize(ratatui::layout::Size::new(width, height));
        for key in keys.chars() {
            press(&mut app, &key.to_string());
            prop_assert!(!screen(&app).lines().last().unwrap().is_empty(), "{}", screen(&app));
        }
    }

    /// Each `@` is replaced by a unique word.
    #[test]
    fn every_word_outside_comments_and_markup_is_on_some_screen(
        blocks in prop::collection::vec(prop::sample::select(vec![
            "# @", "## @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @", "@ *@* **@** `@` [@](x) ![@](y)", "---", "---\n# @", "@\n---",
            "<!-- pause -->", "<!-- end_slide -->", "<!-- note -->", "- @\n  - @\n\n    @\n- @", "1. @\n2. @", "- [ ] @\n- [x] @ @",
            "> @ @", "> - @\n> - @", "> @ (@ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @ @)",
            "|@|@|\n|-|-|\n|@ @ @ @ @ @ @ @ @ @|@|@|", "|@|@|@|@|@|@|@|@|@|@|@|@|\n|-|-|-|-|-|-|-|-|-|-|-|-|",
            "```c\n  @(@,@,@,@,@,@,@,@,@,@,@,@,@,@,@,@,@,@,@,@);\n```", "    @", "$\\text{@}$", "$$\n\\text{@}\n=\n\\text{@}\n$$",
            "<div>\n@<br><b>@</b>\n</div>", "@[^1]\n\n[^1]: @", "汉字**：@。**汉字", "@: @",
            "⚠\u{FE0F} @ ❤\u{FE0F} @ 1\u{FE0F}\u{20E3} @ ☑\u{FE0F} @ 🧑\u{200D}🏫 @ ✔\u{FE0F} @ ｶﾞ @ e\u{301} @ ⚠\u{FE0F} @ ⚠\u{FE0F} @ @ @",
            "```\n⚠\u{FE0F} @ ⚠\u{FE0F} @ ⚠\u{FE0F} @ ⚠\u{FE0F} @ ⚠\u{FE0F} @ ⚠\u{FE0F} @ ⚠\u{FE0F} @ @ @ @\n```",
            "~~@~~\n@\n@", "<details><summary>@</summary>@</details>", "- @\n<!-- pause -->\n    - @",
            "```tromino\n--tree\n```\n<!-- pause -->", "```tromino\n--line 2\n```\n@\n<!-- pause -->",
            "```tromino\n-k 2\n```\n<!-- pause -->", "```tromino\n--figure none\n```\n<!-- pause -->",
        ]), 1..12),
        (width, height) in prop::sample::select(vec![(80, 24), (80, 24), (120, 30), (50, 30), (40, 16)]),
    ) {
        let parts: Vec<_> = format!("# @\n\n{}", blocks.join("\n\n")).split('@').map(String::from).collect();
        let word = |index: usize| format!("w{index}z");
        let text: String = parts[1..].iter().enumerate().map(|(index, part)| word(index) + part).collect();
        let mut app = playing(&format!("{}{text}", parts[0]));
        app.resize(ratatui::layout::Size::new(width, height));
        let screens = all_screens(app);
        for index in 0..parts.len() - 1 {
            prop_assert!(screens.contains(&word(index)), "{} of\n{text}\nis not in\n{screens}", word(index));
        }
    }
}
