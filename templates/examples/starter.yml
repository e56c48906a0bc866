# Settings of jmhwhy. Every key is optional: its docs/configuration.md lists them.
version: 1

# base_branch: @BRANCH@
# target: hetzner # or ssh://USER@HOST:PORT; the default is this machine

@BUILD@
# jar: benchmarks/target/benchmarks.jar # only if several built jars hold benchmarks
# java: {version: 21, args: [-Xmx4g]}

# Timings come from the benchmarks' annotations, unless a tier sets them. `--tier NAME` measures a whole tier.
# tiers:
#   quick: {match: 'Parse|Encode', warmup: 3x1s, measure: 3x2s}

triage: {threshold: 5%} # the smallest slowdown that counts
limits: {time: 5h, cost: 3} # for a run; the cost is in your Hetzner account's currency
