/* The baseline for `tromino print`: fill an array recursively, then printf each cell. */
#include <stdio.h>
#include <stdlib.h>

static int *board, side, count;

static void cover(int top, int left, int size, int hole_row, int hole_col) {
    if (size == 1) return;
    int t = ++count, half = size / 2;
    for (int down = 0; down < 2; down++) {
        for (int right = 0; right < 2; right++) {
            int r = top + down * half, c = left + right * half;
            if (hole_row >= r && hole_row < r + half && hole_col >= c && hole_col < c + half) {
                cover(r, c, half, hole_row, hole_col);
            } else {
                int row = top + half - 1 + down, col = left + half - 1 + right;
                board[(size_t)row * side + col] = t;
                cover(r, c, half, row, col);
            }
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    side = 1 << atoi(argv[1]);
    board = calloc((size_t)side * side, sizeof *board);
    if (!board) return 2;
    cover(0, 0, side, side / 3, 2 * side / 3);
    for (int row = 0; row < side; row++) {
        for (int col = 0; col < side; col++) printf("%8d", board[(size_t)row * side + col]);
        putchar('\n');
    }
    return 0;
}
