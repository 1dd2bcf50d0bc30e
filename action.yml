name: Check puzzles
description: Fails unless every replay solves its level, or every grid or board passes. Failures become annotations.

inputs:
  paths:
    description: The files and folders to check, one on each line.
    required: true
  puzzle:
    description: sokoban, sudoku or nqueens.
    default: sokoban
  flags:
    description: >-
      More flags. Quotes group words, and nothing is expanded. With --solve, the annotation of an edited level has its new
      solution, which `batch sokoban PATH --update` writes into the pack.
    default: --only-failed

runs:
  using: composite
  steps:
    # A branch may move, so the cache is keyed by the source itself.
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        hash=$(find Cargo.toml Cargo.lock data src -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "key=puzzle-batch-${ImageOS:-$RUNNER_OS}-$RUNNER_ARCH-$hash" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/puzzle-batch
        key: ${{ steps.source.outputs.key }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --bin puzzle-batch --root "$RUNNER_TEMP/puzzle-batch"
    # It is saved at once, since a job whose levels fail would save nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/puzzle-batch
        key: ${{ steps.source.outputs.key }}
    - id: gate
      shell: bash
      env:
        GATE_PATHS: ${{ inputs.paths }}
        GATE_PUZZLE: ${{ inputs.puzzle }}
        GATE_FLAGS: ${{ inputs.flags }}
      run: '"$GITHUB_ACTION_PATH/.github/gate" "$RUNNER_TEMP/puzzle-batch/bin/puzzle-batch"'
