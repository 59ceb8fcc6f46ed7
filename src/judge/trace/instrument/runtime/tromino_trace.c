/* Logs what a traced function does. `log.rs` describes the settings and the log format. */

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { EAGER, MAX_DEPTH, MAX_EVENTS, MAX_TRIES, BASE, DIVERTED_SIDE, SCANNED_SIDE, MOVES, NEW_MARK };
enum { EDITS = NEW_MARK + 2, ARGUMENTS = EDITS + 6 };
enum { MAX_NUMBERS = 64, BUFFER_BYTES = 1 << 16, MAX_RECORD_BYTES = 256, MAX_CELLS = 64 * 64 };

static long long request[MAX_NUMBERS];
static long long seen[MAX_CELLS], cursor[2];
static int request_length, depth, events, tests, tries, buffered, seen_count;
static char *buffer;

static void flush_log(void) {
    fwrite(buffer, 1, buffered, stderr);
    fflush(stderr);
    buffered = 0;
}

static void finish(char letter) {
    buffered += sprintf(buffer + buffered, "\1%c\n", letter);
    flush_log();
    _Exit(0);
}

static void begin(void) {
    char *rest = getenv("TROMINO_TRACE");
    while (rest && *rest && request_length < MAX_NUMBERS) request[request_length++] = strtoll(rest, &rest, 10);
    buffer = (char *)malloc(BUFFER_BYTES);
    /* Discard the output, since a program may print its board after every step. */
    if (!freopen("/dev/null", "w", stdout)) freopen("NUL", "w", stdout);
}

static void end_record(void) {
    buffer[buffered++] = '\n';
    if (request[EAGER] || buffered > BUFFER_BYTES - 2 * MAX_RECORD_BYTES) flush_log();
}

static void note(char letter, int site, long long number) {
    buffered += sprintf(buffer + buffered, "\1%c%d %lld", letter, site, number);
    end_record();
}

static void note_event(char letter, int site, long long number) {
    if (++events > request[MAX_EVENTS]) finish('L');
    note(letter, site, number);
}

long long tromino_argument(int index, long long value) {
    if (!buffer) begin();
    for (int at = ARGUMENTS; depth == 0 && at + 1 < request_length; at += 2)
        if (request[at] == index) value = request[at + 1];
    note('a', index, value);
    return value;
}

int tromino_enter(void) {
    if (!buffer) begin();
    if (++depth > request[MAX_DEPTH]) finish('D');
    note_event('e', 0, 0);
    return 0;
}

void tromino_leave(int *frame) {
    (void)frame;
    note('l', 0, 0);
    if (--depth == 0) finish('F');
}

void tromino_call(int site) {
    if (depth > 0) note('k', site, 0);
}

/* Logs a condition's outcome. The variadic arguments are the values of its `count` variables. */
int tromino_test(int site, int outcome, int count, ...) {
    va_list values;
    if (tests == request[MAX_EVENTS] || request[EDITS] >= 0) return outcome;
    tests++;
    buffered += sprintf(buffer + buffered, "\1t%d %d", site, outcome);
    va_start(values, count);
    while (count-- > 0) buffered += sprintf(buffer + buffered, " %lld", va_arg(values, long long));
    va_end(values);
    end_record();
    return outcome;
}

/* Whether any of the `count` edits from `first` is on. Also ends a run that loops for ever. */
int tromino_tries(int first, int count) {
    if (depth == 0) return 0;
    if (++tries > request[MAX_TRIES]) finish('L');
    for (int at = EDITS; at < ARGUMENTS; at++)
        if (request[at] >= first && request[at] < first + count) return 1;
    return 0;
}

static long long index_for(char letter, int site, long long index) {
    if (depth == 0) return index;
    note(letter, site, index);
    return index >= request[BASE] && index < request[BASE] + request[DIVERTED_SIDE] ? request[BASE] : index;
}

long long tromino_row(int site, long long index) { return index_for('r', site, index); }

long long tromino_col(int site, long long index) { return index_for('c', site, index); }

long long tromino_value(int site, long long value) {
    if (depth > 0) note_event('v', site, value);
    return value;
}

static void point_at(int cell) {
    cursor[0] = request[BASE] + cell / request[SCANNED_SIDE];
    cursor[1] = request[BASE] + cell % request[SCANNED_SIDE];
}

int tromino_scans(long long width) {
    if (depth != 1) return 0;
    if (seen_count == 0) note('w', 0, width);
    if (seen_count == request[SCANNED_SIDE] * request[SCANNED_SIDE]) return 0;
    point_at(seen_count);
    return 1;
}

void tromino_see(long long value) { seen[seen_count++] = value; }

int tromino_moves(void) {
    long long blank = seen[0] == seen[1] ? seen[0] : seen[2];
    int marks = 0;
    for (int cell = 0; depth == 1 && cell < seen_count; cell++) {
        if (seen[cell] == blank) continue;
        marks++;
        point_at(cell);
    }
    if (marks == 1) note('m', (int)cursor[0], cursor[1]);
    return marks == 1 && request[MOVES];
}

/* Index 0 or 1 gives the cursor's row or column; 2 or 3 that of the mark's new cell. */
long long tromino_mark(int index) { return index < 2 ? cursor[index] : request[NEW_MARK + index - 2]; }
