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

# A scratch folder holds a pupil's program, with the mistake that the story shows.
Hide
Type `export PATH="$PWD/target/release:$PATH" LC_ALL=C.UTF-8; scratch=$(mktemp -d); cd "$scratch"`
Enter
Type `tromino code --slip global-t > cover.c; explore() { clear; tromino --show-keys --color truecolor "$@"; }`
Enter
Type "explore"
Enter
Wait+Screen /step 1 of 21/
Show
Sleep 2s

# Move the defect: the trominoes that turn are marked.
Left@600ms 2
Up@600ms
Right@600ms
Wait+Screen /7 turned/
Sleep 600ms

# Change k.
Type@700ms "++"
Wait+Screen /341 L-trominoes/
Type@400ms "--"

# The replay, with its tree.
Type@700ms "Tnn"
Wait+Screen /step 3 of 21/
Type ">"
Space
Wait+Screen /step 21 of 21/
Sleep 700ms

# The real code, line by line.
Hide
Type "T:step 2"
Enter
Type "s"
Wait+Screen /Call stack/
Show
Type@800ms "ssssss"

# A classic mistake, and the first line at which it does harm.
Type@1.2s "i"
Type "1"
Wait+Screen /come out wrong/
Sleep 2.4s
Type "x"
Wait+Screen /Inner calls have moved/
Sleep 3s

# judge finds the same mistake in a real program.
Hide
Type "q"
Wait+Screen /--slip global-t/
Type "clear"
Enter
Show
Type@40ms "tromino judge cover.c"
Enter
Wait+Screen /The mistake global-t/
Sleep 4s

# The same idea on 7×7.
Hide
Type "explore --side 7 --speed 8"
Enter
Wait+Screen /is cut 2\+5 by 2\+5/
Show
Sleep 2.4s
Space
Wait+Screen /step 16 of 16/
Sleep 900ms

# A board of side 2^63, and the dive down to its single cells.
Type@80ms ":k 63"
Enter
Wait+Screen /2\^63×2\^63/
Sleep 1.3s
Type ">>"
Space
Wait+Screen /step ([7-9]\d|\d{3})/
Space
Wait+Screen /paused/
Sleep 1.5s

Hide
Type "q"
Wait+Screen /-k 63/
Type `rm -r "$scratch"`
Enter
Sleep 200ms
