# The LDBC benchmarks of YouTrackDB (github.com/JetBrains/youtrackdb). Save this as .jmhwhy.yml at its root.
# It needs HCLOUD_TOKEN, HETZNER_S3_ENDPOINT, HETZNER_S3_ACCESS_KEY and HETZNER_S3_SECRET_KEY.
version: 1
base_branch: develop
target: hetzner
hetzner: {type: ccx33, image: ubuntu-24.04, locations: [fsn1, nbg1, hel1]}
limits: {time: 5h}

build: ./mvnw -pl jmh-ldbc -am package -DskipTests -Dspotless.check.skip=true -q
jar: jmh-ldbc/target/youtrackdb-jmh-ldbc-*.jar
workdir: jmh-ldbc

# The annotations give the heap's size and all other flags.
java: {version: 21, args: [--add-opens=java.base/sun.nio.ch=ALL-UNNAMED]}

data:
  - from: s3://bench-cache/ldbc/ldbc-sf1-composite-merged-fk.tar.zst
    into: jmh-ldbc/target/ldbc-dataset
    unpack: true
    expect: [sf1/static, sf1/dynamic]
  # Without these two, each side would choose its own query parameters, and the scores could not be compared.
  # Keep their order: the benchmarks refuse parameters whose file is older than the factor tables.
  - {from: s3://bench-cache/ldbc/factor-tables.json, into: jmh-ldbc/target/ldbc-bench-db}
  - {from: s3://bench-cache/ldbc/curated-params-v3.json, into: jmh-ldbc/target/ldbc-bench-db}

# The first fork on each side builds the database, which takes about 21 minutes.
preload: {match: 'LdbcSingleThread\w*\.ic5_newGroups$', timeout: 1h}

suites:
  Single-Thread: {match: LdbcSingleThread, threads: 1}
  Multi-Thread: {match: LdbcMultiThread} # annotated to use every core
  Gremlin Translator:
    match: LdbcGremlinTranslatorBenchmark
    params: {translatorEnabled: true}
    labels:
      'on': {translatorEnabled: true}
      'off': {translatorEnabled: false}

# A tier's queries are declared in one base class and inherited by a class for each suite, so tiers go by the
# method's name. Warm-ups are those of the annotations, and the Gremlin benchmarks keep their whole timing.
tiers:
  IS-ultra-fast: {match: '\b(is[13456]|ic13)_', measure: 3x10s} # LdbcISUltraFastBenchmarkBase
  IS-noisy: {match: '\b(is[27]|ic8)_', measure: 3x10s} # LdbcISBenchmarkBase
  IC: {match: '\bic(2|7|11)_', measure: 3x20s} # LdbcICBenchmarkBase
  IC-slow: {match: '\bic(1|4|6|9|12)_', measure: 3x30s} # LdbcICSlowBenchmarkBase
  IC-ultra-slow: {match: '\bic(3|5|10)_', measure: 3x60s} # LdbcICUltraSlowBenchmarkBase
  Gremlin: {match: '\bgremlin[A-Z]'}

triage: {threshold: 5%}

profile:
  # The default filters already set aside tearDown and the JVM's own threads: G1Conc, G1ParScan, GCThread, GangWorker,
  # VMThread, CompilerThread, ServiceThread, SafepointSynchronize, SafepointCleanup and MonitorDeflation.
  background: [WALVacuum]
  watch: [executeReadRecord, EntityImpl.deserializeProperties, LockFreeReadCache, ConcurrentHashMap]
