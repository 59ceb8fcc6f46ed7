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

# A scratch folder holds a pupil's program, which has its own names and one mistake.
Hide
Type `export PATH="$PWD/target/release:$PATH" LC_ALL=C.UTF-8 COLORTERM=truecolor; scratch=$(mktemp -d); cd "$scratch"`
Enter
Type `as_pupil() { tromino code "$@" | sed 's/cover/fill/g; s/\btr\b/top/g; s/\btc\b/left/g; s/\bdr\b/y/g; s/\bdc\b/x/g' > mine.c; }`
Enter
Type "as_pupil --slip row-for-column; clear; tromino --show-keys --speed 4"
Enter
Wait+Screen /step 1 of 21/
Show
Sleep 1.8s

# Move the defect: the trominoes that turn are marked.
Left@600ms 2
Up@600ms
Right@600ms
Wait+Screen /turned 7 trominoes/
Sleep 600ms

# The replay at k = 3: first by hand, and then to its end.
Type@700ms "nnn"
Space
Wait+Screen /step 21 of 21/
Sleep 600ms

# At k = 5 the view moves in on the sub-board, and then shows the whole board filling.
Type@600ms "++g"
Wait+Screen /341 L-trominoes/
Space
Sleep 3s
Type ">>>>>"
Wait+Screen /finished ━/
Sleep 700ms

# A board of side 2^63, and the dive down to its single cells.
Type@80ms ":k 63"
Enter
Wait+Screen /2\^63×2\^63/
Hide
Type "g<<n"
Show
Sleep 1.2s
Space
Wait+Screen /step ([7-9]\d|\d{3})/
Space
Wait+Screen /paused/
Sleep 1s

# A program of one's own, and its wrong line.
Hide
Type "q"
Wait+Screen /-k 63/
Type "clear"
Enter
Show
Type@40ms "tromino trace mine.c --show-keys"
Enter
Wait+Screen /fill gets this board wrong/
Sleep 2.5s
Type "x"
Wait+Screen /which is outside it/
Sleep 4.5s

Hide
Type "q"
Sleep 200ms
Type `rm -r "$scratch"`
Enter
Sleep 200ms
