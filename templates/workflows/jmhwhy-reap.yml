# A run deletes its own server, also when it is cancelled. This catches the one whose runner was lost.
name: jmhwhy reap

on:
  schedule:
    - cron: "17 */2 * * *"
  workflow_dispatch:

permissions: {}

concurrency: jmhwhy-reap

jobs:
  reap:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: YOUR-ORG/jmhwhy@main
        with:
          command: reap
          hcloud-token: ${{ secrets.HCLOUD_TOKEN }}
