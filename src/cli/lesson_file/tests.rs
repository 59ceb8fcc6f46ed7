//! Lesson files, from their bytes to the screen.

use proptest::prelude::*;

use super::*;
use crate::board::tiling::Cell;
use crate::board::tiling::tests::seeded;
use crate::tui::app::App;
use crate::tui::app::course;
use crate::tui::app::course::{Click, Page};
use crate::tui::app::tests::{after, lesson, press};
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

/// The app at 80×24, at the start of the lesson in `text`.
fn playing(text: &str) -> App {
    let mut app = after("lesson", "");
    app.reload_lesson(Ok(parse(text.as_bytes()).unwrap()));
    app
}

#[test]
fn our_three_files_have_the_same_scenes_and_clicks() {
    let course = BUILT_IN.course();
    // Only the words may differ.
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
    assert!(matches!(load(large.path()), Err(LessonError::TooLarge)));
}

#[test]
fn tables_and_arithmetic_are_shown_as_they_were_typed() {
    let table = "| k | Ls |\n|---|---|\n| 1 | *1* |";
    let pages =
        markdown::read(&format!("2*2*2 is 2**k or 2**3, *so*\n\n{table}\n\nEnd"), read_scene)
            .unwrap();
    let texts: Vec<_> = pages[0].blocks.iter().map(|block| course::plain(&block.words)).collect();
    assert_eq!(texts, ["2*2*2 is 2**k or 2**3, so", table, "End"]);
}

#[test]
fn the_tree_keeps_the_line_of_its_scene() {
    let scene = read_scene("--figure tree --step 1 --line 2 --clicks 2").unwrap().scene;
    let replay_after = |advance| scene.open(scene.setup.board, advance).replay;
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
            prop_assert!(screen(&app).contains("defect ("), "{}", screen(&app));
        }
    }
}
