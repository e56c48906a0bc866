# Label a pull request `jmhwhy` to measure what its benchmark comment flags, or `jmhwhy:tier=NAME` to measure a tier.
# `jmhwhy:skip` always wins, and cancels a run in progress.
name: jmhwhy

on:
  pull_request:
    types: [labeled]

permissions: {}

jobs:
  measure:
    if: >-
      (github.event.label.name == 'jmhwhy' || github.event.label.name == 'jmhwhy:skip'
      || startsWith(github.event.label.name, 'jmhwhy:tier='))
      && github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-24.04
    timeout-minutes: 330 # more than `limits.time`, so that a run always ends by itself
    permissions:
      contents: read
      pull-requests: write
    concurrency: # of the job, not the workflow, so that other labels cancel nothing
      group: jmhwhy-label-${{ github.event.pull_request.number }}
      cancel-in-progress: true
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          persist-credentials: false
      - uses: YOUR-ORG/jmhwhy@main
        with:
          hcloud-token: ${{ secrets.HCLOUD_TOKEN }}
        env: # only for s3:// under `data`
          HETZNER_S3_ENDPOINT: ${{ secrets.HETZNER_S3_ENDPOINT }}
          HETZNER_S3_ACCESS_KEY: ${{ secrets.HETZNER_S3_ACCESS_KEY }}
          HETZNER_S3_SECRET_KEY: ${{ secrets.HETZNER_S3_SECRET_KEY }}

  fork:
    if: startsWith(github.event.label.name, 'jmhwhy') && github.event.label.name != 'jmhwhy:skip' && github.event.pull_request.head.repo.full_name != github.repository
    runs-on: ubuntu-24.04
    steps:
      - run: echo "::notice::A fork's workflow gets no secrets. Start 'jmhwhy by hand' with pr $PR and sha $SHA."
        env:
          PR: ${{ github.event.pull_request.number }}
          SHA: ${{ github.event.pull_request.head.sha }}
