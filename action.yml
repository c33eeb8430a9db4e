name: reviewplan
description: Annotate review plans, fail on stale compiled files, and summarise what each change costs.

inputs:
  path:
    description: The plan or folder to check.
    default: "."
  base:
    description: The revision to compare with. By default, the pull request's base or the commit before the push.
    default: ${{ github.event.pull_request.base.sha || github.event.before }}
  strict:
    description: Whether warnings fail the check.
    default: "false"

# Inputs reach the scripts through the environment alone, so none of them is ever read as code.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.15"
        update-environment: false

    - id: install
      name: Install reviewplan
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps the checkout's own files from standing in for Python's modules.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/reviewplan"
        bin="$RUNNER_TEMP/reviewplan/bin"
        [ -d "$bin" ] || bin="$RUNNER_TEMP/reviewplan/Scripts"
        "$bin/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
        echo "reviewplan=$bin/reviewplan" >> "$GITHUB_OUTPUT"

    - name: Summarise the change
      shell: bash
      env:
        REVIEWPLAN: ${{ steps.install.outputs.reviewplan }}
        PLANS: ${{ inputs.path }}
        BASE: ${{ inputs.base }}
      run: |
        # A branch's first push has a base of all zeros.
        [ -n "${BASE//0/}" ] || exit 0
        if ! git cat-file -e --end-of-options "$BASE^{commit}" 2> /dev/null; then
          if ! git fetch --quiet --depth=1 --end-of-options origin "$BASE"; then
            echo "The base revision could not be fetched, so there is no diff." >> "$GITHUB_STEP_SUMMARY"
            exit 0
          fi
          BASE=FETCH_HEAD
        fi
        since=$(git merge-base --end-of-options "$BASE" HEAD) || since=$BASE
        "$REVIEWPLAN" diff --format markdown -- "$since" "$PLANS" >> "$GITHUB_STEP_SUMMARY"

    - name: Check the plans
      shell: bash
      env:
        REVIEWPLAN: ${{ steps.install.outputs.reviewplan }}
        PLANS: ${{ inputs.path }}
        STRICT: ${{ inputs.strict }}
      run: |
        flags=(--format github)
        [ "$STRICT" != true ] || flags+=(--strict)
        "$REVIEWPLAN" check "${flags[@]}" -- "$PLANS"

    - name: Check the compiled files
      shell: bash
      env:
        REVIEWPLAN: ${{ steps.install.outputs.reviewplan }}
        PLANS: ${{ inputs.path }}
      run: |
        # The output quotes plans and file names, which the runner must not take for commands.
        token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$token"
        status=0
        "$REVIEWPLAN" compile --check -- "$PLANS" 2>&1 || status=$?
        echo "::$token::"
        [ "$status" -eq 0 ] || echo "::error::Compiled files are stale. Run reviewplan compile and commit them."
        exit "$status"
