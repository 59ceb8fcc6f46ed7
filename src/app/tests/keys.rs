//! The key table, and everything that is made from it.

use super::*;

#[test]
fn no_key_is_bound_twice_in_a_mode_and_each_does_what_its_row_says() {
    for context in Context::ALL {
        let mut seen = HashSet::from(["[".to_owned(), "O".to_owned()]);
        for (_, binding) in context.bindings() {
            for &(key, action) in binding.keys {
                assert!(seen.insert(key.name()), "{key:?} in {context:?}");
                assert_eq!(context.lookup(key), Some((action, Some(binding.help))));
            }
        }
    }
}

#[test]
fn every_action_has_a_key_that_a_tape_can_send() {
    let is_plain = |key: &Key| !matches!(key, Key::Home | Key::End | Key::ShiftArrow(_));
    for (_, binding) in Context::ALL.into_iter().flat_map(Context::bindings) {
        assert!(binding.keys.iter().all(|(_, action)| {
            binding.keys.iter().any(|(key, same)| same == action && is_plain(key))
        }));
    }
}

#[test]
fn the_documented_list_is_the_table() {
    let mut expected = String::new();
    for sections in keymap::TABLE.chunk_by(|a, b| a.title == b.title) {
        let english = |word| crate::text::Language::English.term(word);
        expected +=
            &format!("\n## {}\n\n| keys | action |\n|---|---|\n", english(sections[0].title));
        for binding in sections.iter().flat_map(|section| section.bindings) {
            expected += &format!(
                "| `{}` | {} |\n",
                binding.key_names().replace(' ', "` `"),
                english(binding.help)
            );
        }
    }
    assert!(
        include_str!("../../../docs/keys.md").replace('\r', "").ends_with(&expected),
        "docs/keys.md must end with:\n{expected}"
    );
}

#[test]
fn the_readme_names_only_keys_that_are_bound() {
    let bound: Vec<_> =
        Context::Explorer.bindings().map(|(_, binding)| binding.key_names()).collect();
    let table =
        include_str!("../../../README.md").lines().skip_while(|line| *line != "## Keys").skip(4);
    let rows: Vec<_> = table.map_while(|row| row.split('|').nth(1)).collect();
    assert!(rows.len() > 5);
    for name in rows.iter().flat_map(|keys| keys.split('`').skip(1).step_by(2)) {
        assert!(bound.iter().any(|names| names.split(' ').any(|own| own == name)), "{name}");
    }
}

#[test]
fn full_width_keys_work() {
    assert_eq!(after("", "＋").explorer.tiling().k(), 4);
    assert_eq!(after("", "？").context(), Context::Help);
    assert_eq!(defect("", "：defect ３，４\r"), (3, 4));
}

#[test]
fn esc_never_quits_and_q_is_text_at_the_prompt() {
    for keys in ["", "?", ":", "t", "a", "m", "s"] {
        assert_eq!(after("", keys).press(Key::Esc), None);
        assert_eq!(after("", keys).press(Key::Ctrl('c')), Some(Effect::Quit));
        assert_eq!(after("", keys).press(Key::Char('q')).is_none(), keys == ":");
    }
}
