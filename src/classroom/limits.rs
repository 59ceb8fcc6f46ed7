//! What a client may ask of the server. `docs/ssh.md` states these.

use std::time::Duration;

use ratatui::layout::Size;

use super::allowance::Rate;

pub const MAX_PUPILS: usize = 250;
/// Beyond this many connections that have no screen yet, the oldest is closed. Refusing the newest
/// would let idle ones keep a class out.
pub const MAX_LOGGING_IN: usize = 250;
pub const LOGIN_TIME: Duration = Duration::from_secs(120);
pub const MAX_ATTEMPTS: usize = 6;
/// Wrong passwords from one address. Beyond these, all attempts from it wait their turn.
pub const WRONG_GUESSES: Rate = Rate { per_second: 5, burst: 20 };
pub const MAX_WINDOW: Size = Size::new(300, 100);
/// Keys, pastes and changes of size. Those beyond are ignored.
pub const KEYS: Rate = Rate { per_second: 100, burst: 200 };
/// Keys that have yet to be acted on. Those beyond are ignored too.
pub const MAX_WAITING_KEYS: u32 = 2 * KEYS.burst;
/// All input. A client that sends more is sent away.
pub const BYTES: Rate = Rate { per_second: 16 << 10, burst: 64 << 10 };
/// A client that takes no output for this long, or whose link is dead for this long, has gone.
pub const STALL_TIME: Duration = Duration::from_secs(60);
/// How long the server waits, when it ends, for the last bytes to reach the pupils.
pub const FAREWELL_TIME: Duration = Duration::from_secs(3);
