name: jmhwhy
description: Find out whether a pull request's JMH regression is real, and which edit caused it
branding: {icon: activity, color: orange}

inputs:
  command:
    description: "`run` measures a pull request, `report` merges and posts shards, `reap` destroys expired servers"
    default: run
  target:
    description: "Where to build and measure: `hetzner`, `ssh://USER@HOST:PORT`, or `local` (never for a fork)"
    default: hetzner
  tier:
    description: Measure this tier, whatever the label or the dispatch says
  bench:
    description: Measure the benchmarks that match this regular expression
  scenario:
    description: Measure these configured scenarios, with commas between their names
  affected:
    description: Measure the benchmarks that execute changed code, with no comparison comment
    default: "false"
  flagged:
    description: With a tier or `bench`, measure only what the comparison comment flags
    default: "false"
  shard:
    description: "`I/N`: measure one part, and leave the posting to a later `report`"
  runs:
    description: For `report`, the folder into which the shards' artifacts were downloaded
    default: jmhwhy-runs
  max-time:
    description: Stop after this long, such as `2h`; it must be shorter than the job's own limit
  max-cost:
    description: Stop before the server costs more than this
  post:
    description: Post the report as a comment
    default: "true"
  fail-on-regression:
    description: Fail the step when a benchmark has a regression
    default: "false"
  github-token:
    description: "Needs `contents: read`, and `pull-requests: write` to post"
    default: ${{ github.token }}
  hcloud-token:
    description: A read-write token of a Hetzner Cloud project
  binary:
    description: An installed jmhwhy to use; without one, the action builds its own, and keeps it in the repository's cache

outputs:
  status:
    description: "`complete`, `skipped`, or the name of what stopped the run"
    value: ${{ steps.jmhwhy.outputs.status }}
  verdict:
    description: "`regression`, `no_regression`, `inconclusive` or `not_measured`"
    value: ${{ steps.jmhwhy.outputs.verdict }}
  regressions:
    description: How many regressions were confirmed
    value: ${{ steps.jmhwhy.outputs.regressions }}
  folder:
    description: The run folder
    value: ${{ steps.jmhwhy.outputs.folder }}
  report:
    description: The path of report.json
    value: ${{ steps.jmhwhy.outputs.report }}

# Inputs and the event reach the scripts only through `env`, so no shell ever parses them.
runs:
  using: composite
  steps:
    - name: Name the cached jmhwhy
      id: locate
      if: inputs.binary == ''
      shell: bash
      run: exec "$GITHUB_ACTION_PATH/templates/action/locate.sh"

    - name: Restore jmhwhy
      if: inputs.binary == ''
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.locate.outputs.folder }}
        key: ${{ steps.locate.outputs.key }}

    - name: Install jmhwhy
      id: install
      shell: bash
      run: exec "$GITHUB_ACTION_PATH/templates/action/install.sh"
      env:
        INPUT_BINARY: ${{ inputs.binary }}
        FOLDER: ${{ steps.locate.outputs.folder }}

    # Now, before any measured code could change it.
    - name: Cache jmhwhy
      if: steps.install.outputs.built
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.locate.outputs.folder }}
        key: ${{ steps.locate.outputs.key }}

    - name: Fetch the pull request's commits
      id: prepare
      if: inputs.command == 'run'
      shell: bash
      run: exec "$GITHUB_ACTION_PATH/templates/action/prepare.sh"
      env:
        GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_SHARD: ${{ inputs.shard }}
        PULL_NUMBER: ${{ github.event.pull_request.number || github.event.issue.number || github.event.inputs.pr }}
        PULL_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha || github.event.inputs.sha }}

    # A cancel signals only the step's own process, so each `exec` on the way to jmhwhy matters.
    - name: Run jmhwhy
      id: jmhwhy
      shell: bash
      run: exec "$GITHUB_ACTION_PATH/templates/action/run.sh"
      env:
        JMHWHY: ${{ steps.install.outputs.binary }}
        RUN_ID: ${{ steps.prepare.outputs.id }}
        RUN_FOLDER: ${{ steps.prepare.outputs.folder }}
        GITHUB_TOKEN: ${{ inputs.github-token }}
        HCLOUD_TOKEN: ${{ inputs.hcloud-token || env.HCLOUD_TOKEN }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_TARGET: ${{ inputs.target }}
        INPUT_TIER: ${{ inputs.tier }}
        INPUT_BENCH: ${{ inputs.bench }}
        INPUT_SCENARIO: ${{ inputs.scenario }}
        INPUT_AFFECTED: ${{ inputs.affected }}
        INPUT_FLAGGED: ${{ inputs.flagged }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_RUNS: ${{ inputs.runs }}
        INPUT_MAX_TIME: ${{ inputs.max-time }}
        INPUT_MAX_COST: ${{ inputs.max-cost }}
        INPUT_POST: ${{ inputs.post }}
        INPUT_FAIL_ON_REGRESSION: ${{ inputs.fail-on-regression }}

    - name: Make sure that the server is gone
      if: >-
        always() && steps.prepare.outputs.id && (inputs.target || 'hetzner') == 'hetzner' &&
        (inputs.hcloud-token || env.HCLOUD_TOKEN)
      shell: bash
      run: exec "$JMHWHY" reap --run "$RUN_ID"
      env:
        JMHWHY: ${{ steps.install.outputs.binary }}
        RUN_ID: ${{ steps.prepare.outputs.id }}
        HCLOUD_TOKEN: ${{ inputs.hcloud-token || env.HCLOUD_TOKEN }}

    - name: Keep the run folder
      if: always() && steps.prepare.outputs.id
      uses: actions/upload-artifact@v6
      with:
        name: ${{ steps.prepare.outputs.artifact }}
        path: ${{ steps.prepare.outputs.folder }}
        if-no-files-found: ignore
        overwrite: true

    - name: Keep the merged report
      if: always() && inputs.command == 'report' && steps.jmhwhy.outputs.folder
      uses: actions/upload-artifact@v6
      with:
        name: merged-jmhwhy-report
        path: ${{ steps.jmhwhy.outputs.folder }}
        overwrite: true
