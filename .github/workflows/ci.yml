name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/setup
      - run: .ci/run

  demo:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/setup
      - run: make demo

  # Both revisions run in turns on this one machine, so its speed does not matter.
  regressions:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
      - uses: ./.github/actions/setup
      # The checkout is the merge of the pull request, whose first parent is the base.
      - run: cargo xtask bench --against HEAD^1

  history:
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    # By default a group keeps only its newest waiting job, and a burst of pushes would go unrecorded.
    concurrency:
      group: bench-history
      queue: max
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: ./.github/actions/setup
      - name: Open the history branch
        run: |
          if git fetch origin bench-history:bench-history; then
            git worktree add "$RUNNER_TEMP/history" bench-history
          else
            git worktree add --orphan -b bench-history "$RUNNER_TEMP/history"
          fi
      - run: cargo xtask bench --record "$RUNNER_TEMP/history/benchmarks.jsonl"
      - name: Keep the times
        working-directory: ${{ runner.temp }}/history
        run: |
          git add benchmarks.jsonl
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --message "Record the benchmarks of $GITHUB_SHA"
          git push origin bench-history
