// Runs one program many times, each with its classes loaded afresh. `warm.rs` describes the files.

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Locale;
import java.util.Properties;

public class Warm {
    static long maxBytes;

    /** Holds what a run prints. If that exceeds `maxBytes`, this whole process exits. */
    static class Capture extends ByteArrayOutputStream {
        @Override
        public synchronized void write(int value) {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public synchronized void write(byte[] bytes, int start, int length) {
            if (count + length > maxBytes) Runtime.getRuntime().halt(1);
            super.write(bytes, start, length);
        }
    }

    public static void main(String[] words) throws Exception {
        URL[] classes = {new File(words[0]).toURI().toURL()};
        int runs = Integer.parseInt(words[2]);
        long milliseconds = Long.parseLong(words[3]);
        maxBytes = Long.parseLong(words[4]);
        Properties properties = System.getProperties();
        Locale locale = Locale.getDefault();
        // The results are written last, so that any new file before then is the program's own.
        int fileCount = new File(".").list().length;
        Capture[][] results = new Capture[runs][];
        for (int run = 0; run < runs && new File(".").list().length == fileCount; run++) {
            System.setProperties((Properties) properties.clone());
            Locale.setDefault(locale);
            results[run] = runOnce(run, classes, words[1], milliseconds);
            if (results[run] == null) break;
        }
        for (int run = 0; run < runs && results[run] != null; run++) {
            Files.write(Paths.get(run + ".out"), results[run][0].toByteArray());
            Files.write(Paths.get(run + ".err"), results[run][1].toByteArray());
            Files.write(Paths.get(run + ".done"), new byte[0]);
        }
        Runtime.getRuntime().halt(0);
    }

    /** Returns the run's stdout and stderr, or null if it timed out or left a thread running. */
    static Capture[] runOnce(int run, URL[] classes, String mainClass, long milliseconds) throws Exception {
        // A process cannot change its environment, so the variables become properties.
        for (String variable : linesOf(run + ".env")) {
            String[] parts = variable.split("=", 2);
            System.setProperty(parts[0], parts[1]);
        }
        Capture[] streams = {new Capture(), new Capture()};
        System.setIn(new ByteArrayInputStream(Files.readAllBytes(Paths.get(run + ".in"))));
        System.setOut(new PrintStream(streams[0], true, "UTF-8"));
        System.setErr(new PrintStream(streams[1], true, "UTF-8"));
        Class<?> program = Class.forName(mainClass, false, new URLClassLoader(classes, null));
        Method main = mainOf(program);
        main.setAccessible(true);
        Object[] arguments = main.getParameterCount() == 0 ? new Object[0] : new Object[] {linesOf(run + ".args")};
        ThreadGroup threads = new ThreadGroup("run");
        Thread thread = new Thread(threads, () -> {
            try {
                main.invoke(Modifier.isStatic(main.getModifiers()) ? null : instanceOf(program), arguments);
            } catch (ReflectiveOperationException error) {
                error.printStackTrace();
            }
        });
        thread.start();
        thread.join(Math.max(milliseconds, 1));
        return thread.isAlive() || threads.activeCount() > 0 ? null : streams;
    }

    /** From Java 25, `main` need not be static or take arguments. */
    static Method mainOf(Class<?> program) throws NoSuchMethodException {
        if (Double.parseDouble(System.getProperty("java.specification.version")) < 25) {
            Method main = program.getDeclaredMethod("main", String[].class);
            if (Modifier.isStatic(main.getModifiers())) return main;
            throw new NoSuchMethodException("main is not static");
        }
        try {
            return program.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException absent) {
            return program.getDeclaredMethod("main");
        }
    }

    static Object instanceOf(Class<?> program) throws ReflectiveOperationException {
        Constructor<?> constructor = program.getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor.newInstance();
    }

    static String[] linesOf(String name) throws Exception {
        Path path = Paths.get(name);
        return Files.exists(path) ? Files.readAllLines(path).toArray(new String[0]) : new String[0];
    }
}
