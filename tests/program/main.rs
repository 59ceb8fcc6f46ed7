//! Tests of the real binary. They are one crate, since each further one would be built and linked
//! by itself.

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
