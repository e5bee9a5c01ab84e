# Runs the lensgate check again when a `/lensgate accept` comment is written, edited or deleted.
#
# A comment's own run belongs to the default branch, so it cannot be the required check. This one decides nothing:
# the check reads the comments for itself.
name: lensgate accept

on:
  issue_comment:
    types: [created, edited, deleted]

permissions: {}

jobs:
  rerun:
    # Only the first word, as any spaces or tabs may follow it in an accept.
    if: >-
      github.event.issue.pull_request && github.event.issue.state == 'open' &&
      (startsWith(github.event.comment.body, '/lensgate') ||
      startsWith(github.event.changes.body.from, '/lensgate'))
    runs-on: ubuntu-latest
    timeout-minutes: 50
    permissions:
      actions: write
      pull-requests: read
    steps:
      - name: Run the check again
        shell: bash
        env:
          GITHUB_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.issue.number }}
          COMMENTER: ${{ github.event.comment.user.login }}
        run: |
          api() {
            curl --silent --show-error --fail --globoff --max-time 60 --request "$1" --header @- \
              "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$2" <<<"Authorization: Bearer $GITHUB_TOKEN"
          }
          latest_run() {
            head=$(api GET "pulls/$NUMBER" | jq -er .head.sha) || return
            api GET "actions/runs?event=pull_request_target&head_sha=$head&per_page=100" |
              jq -e --arg name "lensgate $NUMBER" '.workflow_runs | map(select(.display_title == $name))
                | map(select(.path | startswith(".github/workflows/lensgate"))) | max_by(.id)'
          }

          # Each run costs money, so strangers start none.
          permission=$(api GET "collaborators/$COMMENTER/permission" | jq -r .permission)
          if [[ "$permission" != admin && "$permission" != write ]]; then
            echo "The comment's author has no write access."
            exit 0
          fi

          # A run that is under way has read the comments already, and cannot be started again until it ends.
          while run=$(latest_run); do
            if [[ $(jq -r .status <<<"$run") == completed ]]; then
              api POST "actions/runs/$(jq -r .id <<<"$run")/rerun"
              exit 0
            fi
            sleep 15
          done
          echo "::error::No lensgate run was found for this request's head. If its base branch has the check, push to start one."
          exit 1
