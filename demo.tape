# The README's demo. Build with `cargo build --release`, then run `vhs demo.tape`.
# Each Wait fails the run if the program no longer shows what the story says.

Output docs/demo.gif

Set Shell bash
Set FontFamily "DejaVu Sans Mono"
Set FontSize 16
Set Width 920
Set Height 530
Set Padding 12
Set Framerate 12
Set TypingSpeed 0
Set Theme { "background": "#171717", "foreground": "#dddddd" }

Hide
Type "clear; target/release/tromino --show-keys --lang en --color 256 --seed 1"
Enter
Wait+Screen /step 1 of 21/
Show
Sleep 2s

# Move the defect: the trominoes that turn are marked.
Left@700ms 2
Up@700ms 2
Right@700ms
Wait+Screen /7 turned/
Sleep 1.2s

# Change k.
Type@800ms "++"
Wait+Screen /341 L-trominoes/
Type@600ms "--"

# Step, then play.
Type@800ms "nnn"
Wait+Screen /step 4 of 21/
Type ">"
Space
Wait+Screen /step 21 of 21/
Sleep 1s

# The code and the call stack, line by line.
Hide
Type ":step 2"
Enter
Type "s"
Wait+Screen /Call stack/
Show
Type@600ms "ssssssssss"
Sleep 1s
Escape
Wait+Screen /Board/

# A board of side 2^63: down to single cells, and then along them.
Type@120ms ":k 63"
Sleep 400ms
Enter
Wait+Screen /2\^63×2\^63/
Sleep 800ms
Type "r"
Sleep 1.2s
Type ">>"
Space
Wait+Screen /step 1\d\d of/
Space
Wait+Screen /paused/
Sleep 800ms
Type@80ms ":zoom 56"
Enter
Sleep 600ms
Type@450ms "zzzz"
Wait+Screen /Board 8×8/
Down@600ms 3
Wait+Screen /turned/
Sleep 2s
