# Measures any pull request, also a fork's, on one server or several. Its code runs only on those servers.
name: jmhwhy by hand
run-name: jmhwhy on PR ${{ inputs.pr }} ${{ inputs.tier }}

on:
  workflow_dispatch:
    inputs:
      pr:
        description: The pull request's number
        required: true
      tier:
        description: A tier to measure (default, what the benchmark comment flags)
      sha:
        description: The commit to measure (default, the newest; for a fork, give the one that you have read)
      flagged:
        description: Of the tier, only what the comment flags
        type: boolean
      shards:
        description: Servers to rent
        type: choice
        default: "1"
        options: ["1", "2", "3", "4", "6", "8"]

permissions: {}

concurrency:
  group: jmhwhy-dispatch-${{ inputs.pr }}-${{ inputs.tier }}
  cancel-in-progress: true

jobs:
  split:
    runs-on: ubuntu-24.04
    outputs:
      shards: ${{ steps.list.outputs.shards }}
    steps:
      - id: list
        run: echo "shards=[$(seq -s, "$COUNT")]" >>"$GITHUB_OUTPUT"
        env:
          COUNT: ${{ inputs.shards }}

  measure:
    needs: split
    runs-on: ubuntu-24.04
    timeout-minutes: 330 # more than `limits.time`, so that a run always ends by itself
    permissions:
      contents: read
      pull-requests: write
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.split.outputs.shards) }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: YOUR-ORG/jmhwhy@main
        with:
          hcloud-token: ${{ secrets.HCLOUD_TOKEN }}
          flagged: ${{ inputs.flagged }}
          shard: ${{ matrix.shard }}/${{ inputs.shards }}
        env: # only for s3:// under `data`
          HETZNER_S3_ENDPOINT: ${{ secrets.HETZNER_S3_ENDPOINT }}
          HETZNER_S3_ACCESS_KEY: ${{ secrets.HETZNER_S3_ACCESS_KEY }}
          HETZNER_S3_SECRET_KEY: ${{ secrets.HETZNER_S3_SECRET_KEY }}

  merge: # also after a shard has failed: the report names it
    needs: measure
    if: ${{ !cancelled() && inputs.shards != '1' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          pattern: jmhwhy-shard-*
          path: jmhwhy-runs
      - uses: YOUR-ORG/jmhwhy@main
        with:
          command: report
