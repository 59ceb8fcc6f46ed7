//! The `tromino` program. Everything but this line is in the library.

fn main() -> std::process::ExitCode {
    tromino::internal::run()
}
