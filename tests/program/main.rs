//! Tests of the real binary. They form one crate, because each extra crate would have to be
//! compiled and linked separately.
//!
//! Tests start in alphabetical order. The modules that mostly wait come before `judge`, which keeps
//! the cores busy in the meantime.

mod commands;
mod connection;
#[cfg(all(target_os = "linux", feature = "serve"))]
#[path = "../support/crowd.rs"]
mod crowd;
mod export;
mod full_screen;
mod judge;
mod printing;
mod reading;
mod recording;
mod rectangles;
mod released;
mod serve;
mod ssh;
#[path = "../support/mod.rs"]
mod support;
mod writing;
