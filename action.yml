name: pytest-leanproof
description: Checks the Lean proofs of a Python project. Install the project and the plugin first.
inputs:
  working-directory:
    description: The folder in which to run pytest
    default: .
  args:
    description: More arguments for pytest. The default leaves out the project's ordinary tests.
    default: -m leanproof
  base:
    description: The ref whose promises must be kept. Empty for none.
    default: ${{ github.base_ref && format('origin/{0}', github.base_ref) || '' }}
  accept-label:
    description: Adding this label to a pull request accepts its changed promises, for that run
    default: promises-accepted
  shard:
    description: K/N, to judge one part of the functions
    default: ""
runs:
  using: composite
  steps:
    - name: Name the caches
      id: cache
      shell: bash
      env:
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        PART: ${{ inputs.working-directory }} ${{ inputs.shard }}
      run: python "$GITHUB_ACTION_PATH/scripts/action.py" prepare

    - id: lean
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.cache.outputs.lean-key }}
        path: ${{ steps.cache.outputs.lean-paths }}
    - shell: bash
      run: leanproof setup
    - if: steps.cache.outputs.trusted == 'true' && steps.lean.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.cache.outputs.lean-key }}
        path: ${{ steps.cache.outputs.lean-paths }}

    # The default branch reads no results, and no other run writes any.
    - if: steps.cache.outputs.trusted != 'true'
      uses: actions/cache/restore@v5
      with:
        key: ${{ steps.cache.outputs.results-key }}-${{ github.event.pull_request.base.sha }}
        restore-keys: ${{ steps.cache.outputs.results-key }}-
        path: ${{ steps.cache.outputs.results-path }}
    - name: Run the gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
        BASE: ${{ inputs.base }}
        SHARD: ${{ inputs.shard }}
        ACCEPTED: ${{ github.event.action == 'labeled' && github.event.label.name == inputs.accept-label }}
      run: python "$GITHUB_ACTION_PATH/scripts/action.py" gate
    - if: steps.cache.outputs.trusted == 'true'
      uses: actions/cache/save@v5
      with:
        key: ${{ steps.cache.outputs.results-key }}-${{ github.sha }}
        path: ${{ steps.cache.outputs.results-path }}
