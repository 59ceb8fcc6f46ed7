//! The commands of docs/ssh.md, exactly as they are written there.

const PAGE: &str = include_str!("../../../docs/ssh.md");

fn blocks() -> impl Iterator<Item = &'static str> {
    let fenced = PAGE.split("```").skip(1).step_by(2);
    fenced.filter_map(|block| block.strip_prefix("sh\n"))
}

/// The first block of commands that has `marker` in it.
#[track_caller]
pub fn block(marker: &str) -> &'static str {
    let found = blocks().find(|block| block.contains(marker));
    found.unwrap_or_else(|| panic!("docs/ssh.md has no block with {marker:?}"))
}

/// The first command that has `marker` in it.
#[track_caller]
pub fn line(marker: &str) -> &'static str {
    block(marker).lines().find(|line| line.contains(marker)).unwrap()
}
