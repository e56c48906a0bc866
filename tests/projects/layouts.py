"""Small projects in the layouts that real ones have. In each, `Sum.of` is what the branch makes twenty times slower."""

from dataclasses import dataclass, field

JMH = "1.37"
LIBRARY = """package demo.lib;

public class Sum {
    public static long of(int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum = sum * 31 + (i ^ sum >>> 7);
        }
        return sum;
    }
}
"""
SLOWDOWN = ("i < count;", "i < 20 * count;")
TIMING = """@Warmup(iterations = 1, time = 100, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 1, time = 200, timeUnit = TimeUnit.MILLISECONDS)"""
KOTLIN = f"""package demo.bench

import demo.lib.Sum
import java.util.concurrent.TimeUnit
import org.openjdk.jmh.annotations.*

@State(Scope.Thread)
{TIMING}
open class SumBench {{
    @Param("500")
    var count: Int = 0

    @Benchmark
    fun sum(): Long = Sum.of(count)
}}
"""


def benchmark(name: str = "SumBench", timing: str = TIMING, members: str = "") -> str:
    return f"""package demo.bench;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.*;

@State(Scope.Thread)
{timing}
public class {name} {{
    @Param("500")
    public int count;
    {members}
    @Benchmark
    public long sum() {{
        return demo.lib.Sum.of(count);
    }}
}}
"""


def lib(module: str = "") -> dict[str, str]:
    return {f"{module}src/main/java/demo/lib/Sum.java": LIBRARY}


def bench(folder: str, name: str = "SumBench", **options: str) -> dict[str, str]:
    return {f"{folder}/java/demo/bench/{name}.java": benchmark(name, **options)}


def dependency(coordinates: str, scope: str = "compile") -> str:
    group, name, version = coordinates.split(":")
    return (
        f"<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId>"
        f"<version>{version}</version><scope>{scope}</scope></dependency>\n"
    )


def jmh(scope: str = "compile", version: str = JMH, processor: bool = True) -> str:
    names = ["core", "generator-annprocess"] if processor else ["core"]
    return "".join(dependency(f"org.openjdk.jmh:jmh-{name}:{version}", scope) for name in names)


def pom(name: str, dependencies: str = "", more: str = "", release: int = 11) -> str:
    """It names no version of the compiler plugin, and the default of Maven 3.8 knows no `release`."""
    return f"""<project xmlns="http://maven.apache.org/POM/4.0.0">
<modelVersion>4.0.0</modelVersion>
<groupId>demo</groupId><artifactId>{name}</artifactId><version>1.0-SNAPSHOT</version>
<properties><maven.compiler.release>{release}</maven.compiler.release></properties>
<dependencies>
{dependencies}</dependencies>
{more}
</project>
"""


def parent(*modules: str) -> str:
    listed = "".join(f"<module>{module}</module>\n" for module in modules)
    return pom("parent", more=f"<packaging>pom</packaging>\n<modules>\n{listed}</modules>")


def gradle(body: str, plugin: bool = True) -> str:
    applied = "id 'me.champeau.jmh' version '0.7.3'" if plugin else ""
    return f"plugins {{ id 'java-library'; {applied} }}\nrepositories {{ mavenCentral() }}\n{body}\n"


def settings(*modules: str) -> str:
    included = "".join(f"include '{module}'\n" for module in modules)
    return f"pluginManagement {{ repositories {{ mavenCentral() }} }}\nrootProject.name = 'demo'\n{included}"


OWN_LIBRARY = dependency("demo:lib:1.0-SNAPSHOT")
SHADING_PROFILE = """<profiles><profile><id>benchmark-jar</id><build><plugins><plugin>
<artifactId>maven-shade-plugin</artifactId><version>3.6.0</version>
<executions><execution><phase>package</phase><goals><goal>shade</goal></goals></execution></executions>
</plugin></plugins></build></profile></profiles>"""
JMH_PROFILE = f"""<build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId>
<configuration><testExcludes><testExclude>**/*Bench*</testExclude></testExcludes></configuration>
</plugin></plugins></build>
<profiles><profile><id>benchmark</id><dependencies>{jmh("test")}</dependencies>
<build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId>
<configuration combine.self="override"/></plugin></plugins></build></profile></profiles>"""
KOTLIN_PLUGIN = """<build><sourceDirectory>src/main/kotlin</sourceDirectory><plugins><plugin>
<groupId>org.jetbrains.kotlin</groupId><artifactId>kotlin-maven-plugin</artifactId><version>2.0.21</version>
<executions><execution><goals><goal>compile</goal></goals></execution></executions></plugin></plugins></build>"""
FAT_JAR = f"""dependencies {{
    implementation project(':lib'), 'org.openjdk.jmh:jmh-core:{JMH}'
    annotationProcessor 'org.openjdk.jmh:jmh-generator-annprocess:{JMH}'
}}
tasks.register('shadowJar', Jar) {{ doFirst {{ throw new GradleException('No fat jar is needed.') }} }}"""
JMH_BLOCK = """jmh {
    warmupIterations = 1; warmup = '100ms'; iterations = 2; timeOnIteration = '100ms'; threads = 2
    benchmarkMode = ['avgt']
    jvmArgsAppend = ['-Dflavour=plain', '-Xmx200m']
    benchmarkParameters = [count: objects.listProperty(String).value(['700'])]
}"""
NEEDS_FLAG = '@Setup public void check() { System.getProperty("flavour").length(); }'
WITH_LIBRARY = "dependencies { implementation project(':lib') }"
MAVEN_LIBRARY = lib("lib/") | {"lib/pom.xml": pom("lib")}
GRADLE_LIBRARY = lib("lib/") | {"lib/build.gradle": gradle("", plugin=False)}


@dataclass(frozen=True)
class Layout:
    files: dict[str, str]
    added: dict[str, str | None] = field(default_factory=dict)  # on the branch; None removes a file
    proves: bool = False


def single(dependencies: str = jmh(), folder: str = "src/main", **options: object) -> dict[str, str]:
    return lib() | bench(folder) | {"pom.xml": pom("demo", dependencies, **options)}


LAYOUTS = {
    "maven-among-tests": Layout(single(jmh("test"), "src/test"), proves=True),
    "maven-profile-brings-jmh": Layout(single("", "src/test", more=JMH_PROFILE)),
    "maven-beside-the-root": Layout(
        lib()
        | bench("src/test", "RootSumBench")
        | bench("benchmarks/src/main")
        | {"pom.xml": pom("lib", jmh("test")), "benchmarks/pom.xml": pom("benchmarks", OWN_LIBRARY + jmh())}
    ),
    # The library takes the name of one that has releases. Those lack `Sum`, so the benchmark finds it by reflection.
    "maven-asks-for-a-release": Layout(
        lib()
        | {
            "pom.xml": pom("jsr305").replace("<groupId>demo", "<groupId>com.google.code.findbugs"),
            "benchmarks/pom.xml": pom("benchmarks", dependency("com.google.code.findbugs:jsr305:3.0.2") + jmh()),
            "benchmarks/src/main/java/demo/bench/SumBench.java": benchmark()
            .replace("sum() {", "sum() throws Exception {")
            .replace(
                "demo.lib.Sum.of(", '(long) Class.forName("demo.lib.Sum").getMethod("of", int.class).invoke(null, '
            ),
        },
        proves=True,  # the profile gives most of a reflective call's samples to the caller
    ),
    "maven-shading-in-a-profile": Layout(
        MAVEN_LIBRARY
        | bench("microbench/src/main")
        | {
            "pom.xml": parent("lib", "microbench", "broken"),
            "microbench/pom.xml": pom("microbench", OWN_LIBRARY + jmh(), SHADING_PROFILE),
            "broken/pom.xml": pom("broken"),
            "broken/src/main/java/Broken.java": "This module is not needed, and must not be built.",
        },
        proves=True,
    ),
    "maven-no-processor": Layout(single(jmh(processor=False))),
    "maven-old-jmh": Layout(single(jmh(version="1.21"))),
    "maven-long-parameter": Layout(
        single() | bench("src/main", members=f'@Param("{"long, " * 60}") public String text;')
    ),
    "maven-kotlin": Layout(
        MAVEN_LIBRARY
        | {
            "pom.xml": parent("lib", "bench"),
            "bench/pom.xml": pom(
                "bench", OWN_LIBRARY + jmh() + dependency("org.jetbrains.kotlin:kotlin-stdlib:2.0.21"), KOTLIN_PLUGIN
            ),
            "bench/src/main/kotlin/SumBench.kt": KOTLIN,
        }
    ),
    "maven-renamed-benchmark": Layout(
        lib() | bench("src/main", "OldBench") | {"pom.xml": pom("demo", jmh())},
        bench("src/main") | {"src/main/java/demo/bench/OldBench.java": None},
        proves=True,
    ),
    "maven-added-module": Layout(
        MAVEN_LIBRARY | {"pom.xml": parent("lib")},
        bench("bench/src/main") | {"pom.xml": parent("lib", "bench"), "bench/pom.xml": pom("b", OWN_LIBRARY + jmh())},
    ),
    "gradle-without-the-plugin": Layout(
        GRADLE_LIBRARY
        | bench("jmh-benchmarks/src/main")
        | {"settings.gradle": settings("lib", "jmh-benchmarks"), "jmh-benchmarks/build.gradle": gradle(FAT_JAR, False)}
    ),
    "gradle-many-modules": Layout(
        GRADLE_LIBRARY
        | bench("one/src/jmh", "OtherBench")
        | bench("two/src/jmh")
        | {
            "settings.gradle": settings("lib", "one", "two"),
            "one/build.gradle": gradle(WITH_LIBRARY),
            "one/src/jmh/java/Broken.java": "This module is not needed, and must not be built.",
            "two/build.gradle": gradle(WITH_LIBRARY),
        },
        proves=True,
    ),
    "gradle-twin-modules": Layout(
        lib("v2/")
        | bench("v2/src/jmh")
        | {
            "v1/src/jmh/java/demo/bench/SumBench.java": benchmark().replace("demo.lib.Sum.of(count)", "count"),
            "settings.gradle": settings("v1", "v2"),
            "v1/build.gradle": gradle(""),
            "v2/build.gradle": gradle(""),
        }
    ),
    "gradle-jmh-block": Layout(
        lib()
        | bench("src/jmh", timing="", members=NEEDS_FLAG)
        | {"settings.gradle": settings(), "build.gradle": gradle(JMH_BLOCK)}
    ),
}


def with_toolchain(release: int) -> dict[str, Layout]:
    toolchain = f"java {{ toolchain {{ languageVersion = JavaLanguageVersion.of({release}) }} }}"
    return {
        "gradle": Layout(lib() | bench("src/jmh") | {"settings.gradle": settings(), "build.gradle": gradle(toolchain)}),
        "maven": Layout(single(release=release)),
    }
