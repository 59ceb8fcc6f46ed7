# The README's demo. Build with `cargo build --release`, then run `vhs demo.tape`.
# Each Wait fails the run if the program no longer shows what the story says.

Output docs/demo.gif

Set Shell bash
Set FontFamily "DejaVu Sans Mono"
Set FontSize 16
Set Width 920
Set Height 530
Set Padding 12
Set Framerate 8
Set TypingSpeed 0
Set Theme { "background": "#14161a", "foreground": "#dddddd" }

Hide
Type `PATH="$PWD/target/release:$PATH" LC_ALL=C.UTF-8 COLORTERM=truecolor tromino --show-keys --speed 5`
Enter
Wait+Screen /step 1 of 21/
Show
Sleep 1.5s

# Move the defect. The trominoes that change are marked.
Left@700ms 2
Up@700ms
Right@900ms
Wait+Screen /changed by this move: 7/

# The replay at k = 3: first step by step, and then played to its end.
Type@900ms "nnn"
Space
Wait+Screen /step 21 of 21/
Sleep 600ms

# Grow to k = 5, and watch the board fill.
Type@700ms "++"
Wait+Screen /341 L-trominoes/
Hide
Type "g>>>>"
Space
Wait+Screen /100 steps/
Show
Wait+Screen /finished ━/
Sleep 700ms

# Back at the first speed and k = 3, follow the code into its first recursive call.
Type "<<<<--"
Wait+Screen /21 L-trominoes/
Sleep 1s
Type "g"
Type@1200ms "ssssss"
Wait+Screen /cover begins on the 4×4/
Sleep 800ms
