// Logs what a traced function does. `log.rs` describes the settings and the log format.

package tromino_trace;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

public final class Trace {
    static final int EAGER = 0, MAX_DEPTH = 1, MAX_EVENTS = 2, MAX_TRIES = 3, BASE = 4, DIVERTED_SIDE = 5;
    static final int SCANNED_SIDE = 6, MOVES = 7, NEW_MARK = 8, EDITS = 10, ARGUMENTS = 16;

    // When one JVM hosts many runs (see Warm.java), the settings come as a system property.
    static final String HOSTED = System.getProperty("TROMINO_TRACE");
    static final long[] request = numbersIn(HOSTED != null ? HOSTED : System.getenv("TROMINO_TRACE"));
    static final StringBuilder log = new StringBuilder();
    static final Map<Object, Long> labels = new HashMap<>();
    static final List<String> seen = new ArrayList<>();
    static final int[] cursor = new int[2];
    static int depth, events, tests, tries;
    static boolean isOver;

    static long[] numbersIn(String text) {
        return text == null ? new long[ARGUMENTS] : Arrays.stream(text.split(" ")).mapToLong(Long::parseLong).toArray();
    }

    static void flush() {
        System.err.print(log);
        System.err.flush();
        log.setLength(0);
    }

    static Error finish(String record) {
        if (!isOver) {
            log.append('\1').append(record).append('\n');
            flush();
        }
        isOver = true;
        if (HOSTED == null) Runtime.getRuntime().halt(0);
        return new Error("the trace is complete");
    }

    static void note(char letter, int site, long number, long... more) {
        if (isOver) return;
        log.append('\1').append(letter).append(site).append(' ').append(number);
        for (long value : more) log.append(' ').append(value);
        log.append('\n');
        if (request[EAGER] != 0) flush();
    }

    static void noteEvent(char letter, int site, long number) {
        if (++events > request[MAX_EVENTS]) throw finish("L");
        note(letter, site, number);
    }

    public static long argument(int index, long value) {
        for (int at = ARGUMENTS; depth == 0 && at + 1 < request.length; at += 2)
            if (request[at] == index) value = request[at + 1];
        note('a', index, value);
        return value;
    }

    public static void enter() {
        // Discard the output, since a program may print its board after every step.
        if (depth == 0) System.setOut(new PrintStream(new OutputStream() {
            @Override
            public void write(int value) {}
        }));
        if (++depth > request[MAX_DEPTH]) throw finish("D");
        noteEvent('e', 0, 0);
    }

    public static void leave() {
        note('l', 0, 0);
        if (--depth == 0) throw finish("F");
    }

    public static Error crash(Throwable error) {
        return finish("X" + error);
    }

    public static <T> T call(int site, T argument) {
        if (depth > 0) note('k', site, 0);
        return argument;
    }

    public static boolean test(int site, boolean outcome, long... values) {
        if (tests == request[MAX_EVENTS] || request[EDITS] >= 0) return outcome;
        tests++;
        note('t', site, outcome ? 1 : 0, values);
        return outcome;
    }

    /** Whether any of the `count` edits from `first` is on. Also ends a run that loops for ever. */
    public static boolean tries(int first, int count) {
        if (depth == 0) return false;
        if (++tries > request[MAX_TRIES]) throw finish("L");
        for (int at = EDITS; at < ARGUMENTS; at++)
            if (request[at] >= first && request[at] < first + count) return true;
        return false;
    }

    static int indexFor(char letter, int site, int index) {
        if (depth == 0) return index;
        note(letter, site, index);
        return index >= request[BASE] && index < request[BASE] + request[DIVERTED_SIDE] ? (int) request[BASE] : index;
    }

    public static int row(int site, int index) {
        return indexFor('r', site, index);
    }

    public static int col(int site, int index) {
        return indexFor('c', site, index);
    }

    /** Logs a written label. Non-numeric labels are numbered in order of first appearance. */
    public static <T> T value(int site, T value) {
        if (depth == 0) return value;
        if (!(value instanceof Number)) labels.putIfAbsent(value, labels.size() + 1L);
        noteEvent('v', site, value instanceof Number ? ((Number) value).longValue() : labels.get(value));
        return value;
    }

    static void pointAt(int cell) {
        cursor[0] = (int) (request[BASE] + cell / request[SCANNED_SIDE]);
        cursor[1] = (int) (request[BASE] + cell % request[SCANNED_SIDE]);
    }

    public static boolean scans() {
        if (depth != 1 || seen.size() == request[SCANNED_SIDE] * request[SCANNED_SIDE]) return false;
        pointAt(seen.size());
        return true;
    }

    public static void see(Object value) {
        seen.add(String.valueOf(value));
    }

    public static boolean moves() {
        if (depth != 1 || seen.isEmpty()) return false;
        String blank = seen.get(seen.get(0).equals(seen.get(1)) ? 0 : 2);
        int marks = 0;
        for (int cell = 0; cell < seen.size(); cell++) {
            if (seen.get(cell).equals(blank)) continue;
            marks++;
            pointAt(cell);
        }
        if (marks == 1) note('m', cursor[0], cursor[1]);
        return marks == 1 && request[MOVES] != 0;
    }

    /** Index 0 or 1 gives the cursor's row or column; 2 or 3 that of the mark's new cell. */
    public static int mark(int index) {
        return index < 2 ? cursor[index] : (int) request[NEW_MARK + index - 2];
    }

    public static <T> T first(T one, T other) {
        return one;
    }
}
