# Reviews every pull request. Make the job `lensgate` a required check.
#
# pull_request_target gives this job secrets on requests from forks and bots. That is safe only because nothing from
# the request is checked out or run: lensgate reads its commits as git objects. Add no step that builds or tests them.
#
# In a public repository, GitHub blocks pull_request_target by default. An administrator must allow that event for this
# file, with a policy under Settings > Actions > Policies.
name: lensgate
# lensgate-accept.yml finds a request's runs by this name.
run-name: lensgate ${{ github.event.pull_request.number || 'in the merge queue' }}

# A check belongs to a commit and a name, not to a request. If this job ran for two base branches, a request into the
# laxer one could turn it green for the other. So list one branch, and no pattern. For another branch, copy this file to
# lensgate-BRANCH.yml, give the job there another name, and require that name on that branch.
on:
  pull_request_target:
    branches: ["main"]
    # Labels can select lenses, and an edit can change the base branch. Either can change the verdict.
    types: [opened, reopened, synchronize, edited, labeled, unlabeled]
  merge_group:
    branches: ["main"]

permissions: {}

concurrency:
  group: lensgate-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

env:
  # Where lensgate is installed from: git+https://HOST/PATH@COMMIT, or the URL of a wheel.
  INSTALL_SOURCE: ""

jobs:
  # Give this job no `if`: a skipped check counts as a pass.
  lensgate:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
      pull-requests: write
    # github.com lets pull_request_target save a cache only with the next line. Without it, every run pays in full.
    # It covers the whole repository's cache, and older Enterprise Servers do not know it.
    # cache-mode: write
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.merge_group.base_ref || github.event.pull_request.base.ref }}
          fetch-depth: 0

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install lensgate
        working-directory: ${{ runner.temp }}
        run: |
          if [[ "$INSTALL_SOURCE" != *://* ]]; then
            echo "::error::Set INSTALL_SOURCE in this workflow to the URL that lensgate is installed from."
            exit 2
          fi
          python -I -m venv lensgate-venv
          lensgate-venv/bin/pip install --quiet "lensgate @ $INSTALL_SOURCE"

      # A merge queue names the request only in its branch. Its answers serve there too.
      - name: Name the cache
        id: cache
        shell: bash
        env:
          REQUEST: ${{ github.event.pull_request.number || github.event.merge_group.head_ref }}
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
          # One of these is enough.
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
          GEMINI_API_KEY: ${{ secrets.GEMINI_API_KEY }}
          GITHUB_TOKEN: ${{ github.token }}
          # More flags for `lensgate review`, such as --post-stakeholder.
          REVIEW_FLAGS: ""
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
