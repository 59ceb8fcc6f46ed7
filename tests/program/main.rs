//! Tests of the real binary. They form one crate, because each extra crate would have to be
//! compiled and linked separately.

mod commands;
#[cfg(all(target_os = "linux", feature = "serve"))]
#[path = "../support/crowd.rs"]
mod crowd;
mod export;
mod judge;
mod link;
mod printing;
mod reading;
mod recording;
mod rectangles;
mod released;
mod serve;
mod ssh;
#[path = "../support/mod.rs"]
mod support;
mod terminal;
mod writing;
