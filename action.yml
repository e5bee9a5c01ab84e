name: lensgate
description: >-
  Review the pull request of this event, post the result and fail if it does not pass. Check out the base branch first,
  never the request's head, and set a model's key in `env`.

inputs:
  token:
    description: Needs contents read and pull-requests write.
    default: ${{ github.token }}
  flags:
    description: More flags for `lensgate review`, separated by spaces. Put no text from the event here.
    default: ""
  python-version:
    description: 3.11 or later. It is not put on the job's PATH.
    default: "3.12"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - name: Install lensgate
      id: install
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # Outside /opt/hostedtoolcache, as on a self-hosted runner, this Python finds its library only by this variable.
        # setup-python would set it for the whole job, along with PATH. Here it is set for lensgate alone.
        libraries="$(dirname "$(dirname "$PYTHON")")/lib"
        export LD_LIBRARY_PATH="$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        echo "libraries=$LD_LIBRARY_PATH" >>"$GITHUB_OUTPUT"
        "$PYTHON" -I -m venv lensgate-venv
        lensgate-venv/bin/pip install --quiet "$GITHUB_ACTION_PATH"

    # A merge queue names the request only in its branch. Its answers serve there too.
    - name: Name the cache
      id: cache
      shell: bash
      env:
        REQUEST: ${{ github.event.pull_request.number || github.event.issue.number || github.event.merge_group.head_ref }}
      run: |
        number=${REQUEST##*/pr-}
        echo "prefix=lensgate-${number%%-*}" >>"$GITHUB_OUTPUT"

    - uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/lensgate-answers.gpg
        key: ${{ steps.cache.outputs.prefix }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: |
          ${{ steps.cache.outputs.prefix }}-${{ github.run_id }}-
          ${{ steps.cache.outputs.prefix }}-

    - name: Review
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        REVIEW_FLAGS: ${{ inputs.flags }}
        LD_LIBRARY_PATH: ${{ steps.install.outputs.libraries }}
      run: |
        export LENSGATE_HOME="$RUNNER_TEMP/lensgate-home" GNUPGHOME="$RUNNER_TEMP/lensgate-gpg"
        mkdir -p "$LENSGATE_HOME/cache" "$GNUPGHOME" && chmod 700 "$LENSGATE_HOME" "$GNUPGHOME"

        # Other workflows can read a cache, and some can plant one. So it is sealed with the model's key.
        key="${ANTHROPIC_API_KEY:-}${OPENAI_API_KEY:-}${GEMINI_API_KEY:-}"
        answers="$RUNNER_TEMP/lensgate-answers"
        # Running a job again deletes its artifact, so the cache carries the events of its earlier attempts.
        events="events/$GITHUB_RUN_ID"
        mkdir -p "$LENSGATE_HOME/$events"
        seal() { gpg --batch --yes --quiet --no-autostart --s2k-count 65536 --passphrase-fd 3 "$@" 3<<<"$key"; }
        if [[ -n "$key" && -f "$answers.gpg" ]]; then
          # gpg also "decrypts" a file that was never encrypted, so its status is checked too.
          if seal --status-file "$answers.log" -o "$answers.tar" --decrypt "$answers.gpg" &&
            grep -q '^.GNUPG:. DECRYPTION_OKAY' "$answers.log"; then
            tar -xf "$answers.tar" -C "$LENSGATE_HOME"
          else
            echo "::warning::The cached answers were not sealed with this key, and are not used."
          fi
        fi

        # The full report holds stakeholder findings, so only the summary is shown.
        read -r -d '' -a flags <<<"$REVIEW_FLAGS" || true
        status=0
        "$RUNNER_TEMP/lensgate-venv/bin/lensgate" review --post --summary "$GITHUB_STEP_SUMMARY" "${flags[@]}" \
          --events "$LENSGATE_HOME/$events/$GITHUB_RUN_ATTEMPT/lens-events.jsonl" >/dev/null || status=$?

        if [[ -n "$key" ]]; then
          tar -cf - -C "$LENSGATE_HOME" cache "$events" | seal -o "$answers.gpg" --symmetric ||
            echo "::warning::The answers could not be kept."
        fi
        if ((status)); then echo "::error::lensgate exited with $status. The job's summary or the lines above say why."; fi
        exit "$status"

    # For `lensgate events pull`. Whoever can read the repository can read this, so it holds no code or model's text.
    # Enterprise Server needs v3 of this action. A failed upload does not fail the check.
    - uses: actions/upload-artifact@v6
      if: ${{ !cancelled() }}
      continue-on-error: true
      with:
        name: lensgate-events
        path: ${{ runner.temp }}/lensgate-home/events/${{ github.run_id }}

    - uses: actions/cache/save@v5
      if: ${{ !cancelled() }}
      with:
        path: ${{ runner.temp }}/lensgate-answers.gpg
        key: ${{ steps.cache.outputs.prefix }}-${{ github.run_id }}-${{ github.run_attempt }}
