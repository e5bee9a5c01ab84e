## How lensgate reviews this repository. Every key is optional.
## Lines that start with `##` explain. Lines that start with `# ` are examples: remove the `# ` to use one.
## A review reads this folder from the base branch, so a change cannot alter the rules that judge it.
## Check your edits with `lensgate lenses validate`.
version: 1

## Without a model here, the first API key found picks one. Other roles: safety, synthesis, or a
## stakeholder or contract lens by name. Endpoints and key variables belong in your own config.yaml.
# models:
#   default: anthropic/claude-sonnet-5-5

## The built-in profiles are security, bugs and performance. Give only the keys that you want to change.
## A rule is unanimous, majority, any, off, {minVotes: 2} or {minRatio: 0.6}.
## `fail_on` is the lowest confidence that fails a review: high, medium, low or none.
## `block_at` is the lowest severity that does, at the confidence of `fail_on`, or at high where that is none:
##   critical   a crash, corruption, lost data, a breach, or a main function broken in ordinary use
##   major      a wrong result that users will meet
##   minor      anything else
## Below, a bug blocks if every voter keeps it and most call it critical. So does an outage that leaves code
## unread. Remove these three lines to make bugs advisory.
profiles:
  bugs:
    block_at: critical
#     guidelines: Amounts of money are integers of cents, never floats.
#   security:
#     policy: {high: unanimous, medium: majority, low: off}
#     fail_on: high
#     models: {reachability: openai/gpt-6.2-sol}   # lenses on one model share its mistakes

## The profiles that run without --profile. The default is security and bugs.
# default_profiles: [security, bugs, performance]

## Files that nobody reviews, in addition to lock files. Patterns are read as in .gitignore.
# exclude: ["*.snap", "/vendor/"]

## Also leave out what the base branch's .gitattributes marks `linguist-generated`.
# exclude_generated: true

## AGENTS.md, CLAUDE.md and their like go to the models, from the base branch. To send none:
# house_rules: false

## Reaching a limit stops new calls and leaves the review incomplete. It never makes it pass.
# limits:
#   concurrency: 16
#   max_findings: 50
#   max_tokens: 4000000
#   deadline_s: 1800
#   max_cost_usd: 5

## For `review --contract FILE`. A judge with a veto must pass the change. Without this one, a majority can
## outvote the judge that saw an unmet criterion.
contract:
  veto: [correctness]

## Commands that a contract needs to pass. They run the reviewed code, so only with --run-checks.
# checks:
#   - {name: tests, command: make test, timeout: 900}
#   - {name: lint, command: make lint, required: false}
