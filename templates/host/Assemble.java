import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.jar.*;
import java.util.regex.*;
import java.util.stream.*;
import javax.tools.ToolProvider;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.generators.core.*;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.util.Optional;

/**
 * Turns a build tool's description of some modules into jars inside the tree: one for all class folders, and a copy of
 * each library. It runs on the project's own JDK and JMH, so it keeps to Java 8 and to JMH's oldest interfaces.
 *
 * <p>Usage: Assemble TREE DESCRIPTION WORK COMMAND...; the command prints the path of JMH's reflection generator.
 * TREE/.jmhwhy/result gets lines of jar=, java=, workdir= and warning=.
 */
public class Assemble {
    static final String LIST = "META-INF/BenchmarkList", HINTS = "META-INF/CompilerHints";
    static final Pattern VERSIONED = Pattern.compile("(.+?)-\\d+(?:\\.\\w+)*(.*)\\.jar");
    // An entry's fields, each with the getter of the option that overrides it.
    static final String[][] SETTINGS = {
        {"threads", "getThreads"}, {"warmupIterations", "getWarmupIterations"}, {"warmupTime", "getWarmupTime"},
        {"warmupBatchSize", "getWarmupBatchSize"}, {"measurementIterations", "getMeasurementIterations"},
        {"measurementTime", "getMeasurementTime"}, {"measurementBatchSize", "getMeasurementBatchSize"},
        {"jvm", "getJvm"}, {"jvmArgs", "getJvmArgs"}, {"jvmArgsPrepend", "getJvmArgsPrepend"},
        {"jvmArgsAppend", "getJvmArgsAppend"}, {"tu", "getTimeUnit"}, {"timeout", "getTimeout"},
        {"opsPerInvocation", "getOperationsPerInvocation"},
    };

    static Path tree, work;
    static List<String> fetchGenerator;
    static final List<String> result = new ArrayList<>();

    static class Part {
        final Map<String, List<String>> values = new HashMap<>();
        final List<Path> folders = new ArrayList<>(), jars = new ArrayList<>();
        final Set<String> list = new TreeSet<>();

        List<String> all(String key) {
            return values.computeIfAbsent(key, k -> new ArrayList<>());
        }

        String one(String key) {
            return all(key).isEmpty() ? "" : all(key).get(0);
        }
    }

    public static void main(String[] args) throws Exception {
        tree = Paths.get(args[0]);
        work = Paths.get(args[2]);
        fetchGenerator = Arrays.asList(args).subList(3, args.length);
        List<Part> parts = new ArrayList<>();
        for (Part part : read(Paths.get(args[1]))) {
            part.all("warning").forEach(text -> result.add("warning=" + text));
            generate(part);
            String clash = part.list.isEmpty() ? "the build does not compile them" : clash(parts, part);
            if (clash == null) {
                parts.add(part);
            } else {
                result.add("warning=The benchmarks of `" + part.one("module") + "` are left out, since " + clash + ".");
            }
        }
        Files.createDirectories(tree.resolve(".jmhwhy"));
        if (!parts.isEmpty()) {
            pack(parts);
            copyLibraries(parts);
            result.add("java=" + parts.get(0).one("java"));
            result.add("workdir=" + tree.relativize(workdir(parts)));
        }
        Files.write(tree.resolve(".jmhwhy/result"), result);
        System.exit(0); // a class of the project may have started a thread
    }

    static List<Part> read(Path description) throws IOException {
        List<Part> parts = new ArrayList<>();
        for (String line : Files.readAllLines(description)) {
            String[] pair = line.split("=", 2);
            if (pair[0].equals("module")) {
                parts.add(new Part());
            }
            Part part = parts.get(parts.size() - 1);
            part.all(pair[0]).add(pair[pair.length - 1]);
            if (pair[0].equals("entry") && Files.isDirectory(Paths.get(pair[1]))) {
                part.folders.add(Paths.get(pair[1]));
            } else if (pair[0].equals("entry") && pair[1].endsWith(".jar") && Files.exists(Paths.get(pair[1]))) {
                part.jars.add(Paths.get(pair[1]));
            }
        }
        return parts;
    }

    static Path workdir(List<Part> parts) {
        Set<String> folders = parts.stream().map(part -> part.one("workdir")).collect(Collectors.toSet());
        Path folder = tree.resolve(folders.iterator().next()).normalize();
        return folders.size() == 1 && folder.startsWith(tree) && Files.isDirectory(folder) ? folder : tree;
    }

    static Set<String> classesOf(Set<String> list) {
        return list.stream().map(line -> new BenchmarkListEntry(line).getUserClassQName().replace('$', '.'))
            .collect(Collectors.toSet());
    }

    /** Why one class path cannot serve this part and the earlier ones; null if it can. */
    static String clash(List<Part> earlier, Part part) {
        for (Part other : earlier) {
            String theirs = "those of `" + other.one("module") + "`; choose them alone with --bench";
            if (!part.one("module").equals(other.one("module"))
                && !Collections.disjoint(classesOf(part.list), classesOf(other.list))) {
                return "`" + other.one("module") + "` has benchmarks of the same names";
            }
            if (!part.one("java").equals(other.one("java"))) {
                return "they need another JDK than " + theirs;
            }
            Map<String, Set<String>> ours = versions(part), others = versions(other);
            for (String library : ours.keySet()) {
                if (others.containsKey(library) && Collections.disjoint(ours.get(library), others.get(library))) {
                    return "they need another version of `" + library + "` than " + theirs;
                }
            }
        }
        return null;
    }

    static Map<String, Set<String>> versions(Part part) {
        Map<String, Set<String>> versions = new TreeMap<>();
        for (Path jar : part.jars) {
            Matcher name = VERSIONED.matcher(jar.getFileName().toString());
            if (name.matches()) {
                versions.computeIfAbsent(name.group(1), key -> new HashSet<>()).add(name.group());
            }
        }
        return versions;
    }

    static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(Files::isRegularFile).sorted().collect(Collectors.toList());
        }
    }

    static void readList(Part part) throws IOException {
        for (Path folder : part.folders) {
            if (Files.exists(folder.resolve(LIST))) {
                Files.readAllLines(folder.resolve(LIST)).stream()
                    .filter(line -> !line.trim().isEmpty() && !line.startsWith("#")).forEach(part.list::add);
            }
        }
    }

    /** The classes that use JMH's annotations, or name one that does, as a subclass would. */
    static Set<String> candidates(Part part) throws IOException {
        Map<String, String> classes = new TreeMap<>();
        for (Path folder : part.folders) {
            for (Path file : filesIn(folder)) {
                String name = folder.relativize(file).toString();
                if (name.endsWith(".class") && !name.startsWith("META-INF/") && !name.endsWith("_jmhTest.class")) {
                    String bytes = new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1);
                    classes.putIfAbsent(name.substring(0, name.length() - ".class".length()), bytes);
                }
            }
        }
        Set<String> found = new TreeSet<>();
        for (Deque<String> sought = new ArrayDeque<>(Arrays.asList("Lorg/openjdk/jmh/annotations/")); !sought.isEmpty();) {
            String word = sought.pop();
            classes.forEach((name, bytes) -> {
                if (bytes.contains(word) && found.add(name) && !name.contains("_jmhType")) {
                    sought.push(name);
                }
            });
        }
        return found;
    }

    static boolean isBenchmark(Class<?> type) {
        return !Modifier.isAbstract(type.getModifiers())
            && Arrays.stream(type.getMethods()).anyMatch(method -> method.isAnnotationPresent(Benchmark.class));
    }

    static URL[] urls(Stream<Path> paths) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (Path path : paths.collect(Collectors.toList())) {
            urls.add(path.toUri().toURL());
        }
        return urls.toArray(new URL[0]);
    }

    /** Does what JMH's annotation processor did not: it never sees Kotlin, and JDK 23 skips it by default. */
    static void generate(Part part) throws Exception {
        readList(part);
        Set<String> listed = classesOf(part.list);
        ClassLoader loader = new URLClassLoader(urls(Stream.concat(part.folders.stream(), part.jars.stream())));
        List<Class<?>> classes = new ArrayList<>();
        boolean needed = false;
        for (String name : candidates(part)) {
            try {
                if (!listed.contains(name.replaceAll("[/$]", ".")) && !name.contains("_jmhType")) {
                    Class<?> type = Class.forName(name.replace('/', '.'), false, loader);
                    needed |= isBenchmark(type);
                    classes.add(type);
                }
            } catch (LinkageError | ClassNotFoundException problem) {
                System.err.println("cannot load " + name + ": " + problem);
            }
        }
        if (needed) {
            Thread.currentThread().setContextClassLoader(loader);
            part.folders.add(0, runGenerator(part, classes, loader));
            readList(part);
        }
    }

    static Class<?> generatorSource(ClassLoader loader) throws Exception {
        String name = "org.openjdk.jmh.generators.reflection.RFGeneratorSource";
        try {
            return loader.loadClass(name);
        } catch (ClassNotFoundException absent) {
            Process fetch = new ProcessBuilder(fetchGenerator).redirectError(ProcessBuilder.Redirect.INHERIT).start();
            String path = new BufferedReader(new InputStreamReader(fetch.getInputStream())).readLine();
            if (fetch.waitFor() != 0) {
                fail("JMH's annotation processor did not run, and its generator cannot be fetched");
            }
            return new URLClassLoader(urls(Stream.of(Paths.get(path))), loader).loadClass(name);
        }
    }

    static Path runGenerator(Part part, List<Class<?>> classes, ClassLoader loader) throws Exception {
        Path sources = Files.createTempDirectory(work, "sources"), output = Files.createTempDirectory(work, "classes");
        GeneratorSource source = (GeneratorSource) generatorSource(loader).getConstructor().newInstance();
        source.getClass().getMethod("processClasses", Collection.class).invoke(source, classes);
        FileSystemDestination destination = new FileSystemDestination(output.toFile(), sources.toFile());
        BenchmarkGenerator generator = new BenchmarkGenerator();
        generator.generate(source, destination);
        generator.complete(source, destination);
        for (Object error : destination.getErrors()) {
            result.add("warning=JMH refuses a benchmark: " + error.toString().replaceAll("\\s+", " ").trim());
        }
        String classPath = Stream.concat(part.folders.stream(), part.jars.stream()).map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
        List<String> words = new ArrayList<>(Arrays.asList("-g", "-nowarn", "-proc:none", "-implicit:none", "-sourcepath",
            sources.toString(), "-cp", classPath, "-d", output.toString()));
        List<Path> generated = filesIn(sources);
        generated.forEach(file -> words.add(file.toString()));
        if (!generated.isEmpty() && ToolProvider.getSystemJavaCompiler().run(null, null, null, words.toArray(new String[0])) != 0) {
            fail("the code that JMH generated does not compile");
        }
        return output;
    }

    static void fail(String reason) {
        System.err.println("ERROR: " + reason);
        System.exit(1);
    }

    static Field field(String name) throws NoSuchFieldException {
        Field field = BenchmarkListEntry.class.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** The list with the build's settings written in, so that JMH takes them for annotations. */
    static Set<String> withSettings(Part part, Path workdir) throws Exception {
        if (part.all("jmh").isEmpty() && part.all("inherited").isEmpty()) {
            return part.list;
        }
        // Each side's tree lies elsewhere, and their options must be the same.
        String root = workdir.equals(tree) ? "." : workdir.relativize(tree).toString();
        part.all("jmh").replaceAll(word -> word.replace(tree.toString(), root));
        part.all("inherited").replaceAll(word -> word.replace(tree.toString(), root));
        CommandLineOptions options = new CommandLineOptions(part.all("jmh").toArray(new String[0]));
        Set<String> lines = new TreeSet<>();
        for (String line : part.list) {
            BenchmarkListEntry entry = new BenchmarkListEntry(line);
            if (!entry.getJvmArgs().hasValue() && !part.all("inherited").isEmpty()) {
                field("jvmArgs").set(entry, Optional.of(part.all("inherited")));
            }
            override(entry, options);
            Collection<Mode> modes = options.getBenchModes();
            for (Mode mode : modes.isEmpty() ? Collections.singleton(entry.getMode()) : modes) {
                lines.add(entry.cloneWith(mode).toLine());
            }
        }
        return lines;
    }

    static void override(BenchmarkListEntry entry, CommandLineOptions options) throws Exception {
        for (String[] setting : SETTINGS) {
            Optional<?> value = (Optional<?>) CommandLineOptions.class.getMethod(setting[1]).invoke(options);
            if (value.hasValue()) {
                field(setting[0]).set(entry, value);
            }
        }
        if (options.getThreadGroups().hasValue() && options.getThreadGroups().get().length == entry.getThreadGroups().length) {
            field("threadGroups").set(entry, options.getThreadGroups().get());
        }
        if (entry.getParams().hasValue()) {
            entry.getParams().get().replaceAll((name, values) ->
                options.getParameter(name).hasValue() ? options.getParameter(name).get().toArray(new String[0]) : values);
        }
    }

    static void pack(List<Part> parts) throws Exception {
        Map<String, List<Path>> files = new TreeMap<>();
        for (Path folder : parts.stream().flatMap(part -> part.folders.stream()).distinct().collect(Collectors.toList())) {
            for (Path file : filesIn(folder)) {
                files.computeIfAbsent(folder.relativize(file).toString(), name -> new ArrayList<>()).add(file);
            }
        }
        Set<String> list = new TreeSet<>();
        for (Part part : parts) {
            list.addAll(withSettings(part, workdir(parts)));
        }
        files.put(LIST, Collections.singletonList(Files.write(work.resolve("list"), list)));
        files.remove(JarFile.MANIFEST_NAME);
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Multi-Release", "true");
        Path jar = tree.resolve(".jmhwhy/benchmarks.jar");
        Set<Path> folders = new HashSet<>();
        try (JarOutputStream out = new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)), manifest)) {
            out.setLevel(1);
            for (Map.Entry<String, List<Path>> file : files.entrySet()) {
                addFolder(out, Paths.get(file.getKey()).getParent(), folders);
                addFile(out, file.getKey(), file.getValue());
            }
        }
        result.add("jar=" + jar);
    }

    // Code that scans a package finds it only by its folder's entry.
    static void addFolder(JarOutputStream out, Path folder, Set<Path> added) throws IOException {
        if (folder != null && added.add(folder)) {
            addFolder(out, folder.getParent(), added);
            out.putNextEntry(new JarEntry(folder + "/"));
        }
    }

    // The first of a name wins, as on a class path, but for those that are read from every element.
    static void addFile(JarOutputStream out, String name, List<Path> copies) throws IOException {
        boolean joined = name.equals(HINTS) || name.startsWith("META-INF/services/");
        out.putNextEntry(new JarEntry(name));
        Files.copy(copies.get(0), out);
        for (Path copy : copies.subList(1, joined ? copies.size() : 1)) {
            out.write('\n');
            Files.copy(copy, out);
        }
    }

    // Copies, since a later build may replace what lies in a Maven repository. Each keeps its name, which tells its version.
    static void copyLibraries(List<Part> parts) throws IOException {
        for (Path jar : parts.stream().flatMap(part -> part.jars.stream()).distinct().collect(Collectors.toList())) {
            Path folder = tree.resolve(".jmhwhy/lib");
            while (Files.exists(folder.resolve(jar.getFileName()))) {
                folder = folder.resolve("more");
            }
            result.add("jar=" + Files.copy(jar, Files.createDirectories(folder).resolve(jar.getFileName())));
        }
    }
}
