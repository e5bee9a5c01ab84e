# Reviews every merge request. Turn on "Pipelines must succeed" to make it a required check.
#
# Set two masked CI/CD variables: a model's key, such as ANTHROPIC_API_KEY, and GITLAB_TOKEN, a project access token
# with the Reporter role and the api scope. Without GITLAB_TOKEN the job still gates, but posts and accepts nothing.
# Clear "Protect variable" on both: protected variables do not reach merge request pipelines from ordinary branches.
# On GitLab.com, project access tokens need a paid tier. On Free, use the personal token of an account made for this.
#
# A merge request's pipeline is defined by its own branch. Its author can edit or remove this job and read those
# variables, unless the definition is pinned in a project that they cannot write to.
lensgate:
  stage: test
  needs: []
  image: python:3.12
  interruptible: true
  timeout: 45m
  inherit: { default: false, variables: false }
  # No cache: any job of any branch could plant answers in it.
  cache: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # Where lensgate is installed from: git+https://HOST/PATH@COMMIT, or the URL of a wheel.
    INSTALL_SOURCE: ""
    # lensgate reads the request's commits as git objects, so none of its files is needed on disk.
    GIT_STRATEGY: clone
    GIT_CHECKOUT: "false"
    GIT_DEPTH: "0"
  script:
    - |
      case "$INSTALL_SOURCE" in
        *://*) ;;
        *) echo "Set INSTALL_SOURCE in this job to the URL that lensgate is installed from."; exit 2 ;;
      esac
      scratch=$(mktemp -d)
      python -I -m venv "$scratch/lensgate-venv"
      "$scratch/lensgate-venv/bin/pip" install --quiet "lensgate @ $INSTALL_SOURCE"
    - |
      # The full report holds stakeholder findings, so only the summary is shown.
      status=0
      "$scratch/lensgate-venv/bin/lensgate" review --post --summary "$scratch/summary.md" \
        --events lensgate-events/lens-events.jsonl >/dev/null || status=$?
      if [ -f "$scratch/summary.md" ]; then cat "$scratch/summary.md"; fi
      exit "$status"
  # For `lensgate events pull`. Whoever can see the job can read this, so it holds no code or model's text.
  artifacts:
    name: lensgate-events
    paths: [lensgate-events/lens-events.jsonl]
    when: always
    expire_in: 90 days
