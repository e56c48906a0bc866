# Label a pull request `jmhwhy:affected` to measure the benchmarks that execute its changes. This needs no benchmark bot
# and no cloud account: it measures on the runner itself. A shared runner is noisy, so small slowdowns may stay
# inconclusive there.
name: jmhwhy affected

on:
  pull_request:
    types: [labeled]

permissions: {}

jobs:
  measure:
    if: >-
      (github.event.label.name == 'jmhwhy:affected' || github.event.label.name == 'jmhwhy:skip')
      && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-24.04
    timeout-minutes: 330 # more than `limits.time`, so that a run always ends by itself
    permissions:
      contents: read
      pull-requests: write
    concurrency: # of the job, not the workflow, so that other labels cancel nothing
      group: jmhwhy-affected-${{ github.event.pull_request.number }}
      cancel-in-progress: true
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          persist-credentials: false
      - uses: YOUR-ORG/jmhwhy@main
        with:
          target: local
          affected: true
