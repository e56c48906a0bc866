import java.util.List;
import java.util.function.IntSupplier;

/** Compiles to class files with most kinds of constant, attribute and instruction. */
public class Seed {
    static final long LIMIT = 1L << 40;
    static final String NAME = "s\u00e9ed\0";

    sealed interface Shape permits Box, Kind {}

    record Box(int size, double weight) implements Shape {}

    enum Kind implements Shape { FLAT, TALL }

    @Deprecated(since = "1", forRemoval = true)
    synchronized int pick(String word, Kind kind, List<int[]> rows) {
        IntSupplier length = word::length;
        try {
            for (int[] row : rows) {
                switch (row[0]) {
                    case 1, 2, 3 -> row[0] += 1000;
                    default -> row[0] = new int[2][3].length;
                }
            }
        } catch (RuntimeException e) {
            return (word + kind + 2.5f).length();
        }
        Runnable task = new Runnable() {
            public void run() {
                synchronized (rows) {
                    rows.removeIf(row -> row.length > LIMIT);
                }
            }
        };
        task.run();
        return switch (word) {
            case "a", "zz" -> length.getAsInt();
            default -> kind.ordinal();
        };
    }
}
