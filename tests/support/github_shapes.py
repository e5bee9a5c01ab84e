"""The fields that GitHub's description requires of each reply and that lensgate does not read, with dummy values."""

URL, TIME = "https://github.example/", "2026-01-01T00:00:00Z"


def fields(urls="", counts="", flags="", nulls="", **others):
    return {
        **dict.fromkeys((f"{name}_url" for name in urls.split()), URL),
        **dict.fromkeys(counts.split(), 0),
        **dict.fromkeys(flags.split(), False),
        **dict.fromkeys(nulls.split()),
        **others,
    }


def links(names):
    return {name: {"href": URL} for name in names.split()}


DOCS = fields("documentation")
_NODE = {"id": 1, "node_id": "N_1", "url": URL}
_DATED = _NODE | {"created_at": TIME, "updated_at": TIME}
_WRITTEN = {"author_association": "NONE"}

USER = _NODE | fields(
    "avatar events followers following gists html organizations received_events repos starred subscriptions",
    flags="site_admin",
    nulls="gravatar_id",
)
MINIMAL_REPOSITORY = _NODE | fields(
    "archive assignees blobs branches collaborators comments commits compare contents contributors deployments "
    "downloads events forks git_commits git_refs git_tags hooks html issue_comment issue_events issues keys labels "
    "languages merges milestones notifications pulls releases stargazers statuses subscribers subscription tags teams "
    "trees",
    flags="fork private",
    nulls="description",
    name="shop",
    full_name="acme/shop",
)
REPOSITORY = (
    MINIMAL_REPOSITORY
    | _DATED
    | fields(
        "clone git ssh svn",
        counts="forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count",
        flags="has_downloads has_issues has_projects has_wiki has_pages archived disabled",
        nulls="homepage language mirror_url license pushed_at",
        default_branch="main",
    )
)
LABEL = _NODE | fields(flags="default", description="", color="ffffff")
LISTED_PULL = (
    _DATED
    | _WRITTEN
    | fields(
        "comments commits diff html issue patch review_comment review_comments statuses",
        flags="locked",
        nulls="assignee closed_at merge_commit_sha merged_at milestone auto_merge",
        _links=links("comments commits statuses html issue review_comments review_comment self"),
    )
)
PULL_DETAILS = fields(
    counts="additions changed_files comments commits deletions review_comments",
    flags="merged maintainer_can_modify",
    nulls="mergeable merged_by",
    mergeable_state="unknown",
)
COMMENT = _DATED | fields("issue")
LINE_COMMENT = (
    _DATED
    | _WRITTEN
    | fields(
        "pull_request",
        nulls="pull_request_review_id",
        _links=links("self html pull_request"),
        **dict.fromkeys(("diff_hunk", "path", "commit_id", "original_commit_id"), ""),
    )
)
REVIEW = _WRITTEN | fields(
    "html pull_request", id=1, node_id="N_1", state="COMMENTED", _links=links("html pull_request")
)
ISSUE = _DATED | fields(
    "comments events labels repository",
    counts="comments number",
    flags="locked",
    nulls="assignee closed_at milestone",
    labels=[],
    state="open",
)
ARTIFACT = _DATED | fields("archive_download", nulls="expires_at")
RUN = _DATED | fields(
    "html jobs logs check_suite cancel rerun artifacts workflow",
    counts="run_number workflow_id",
    nulls="head_branch conclusion head_commit pull_requests",
    display_title="lensgate 1",
    status="completed",
    head_sha="0" * 40,
)
