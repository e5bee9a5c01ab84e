"""`stats`, `sql` and `events`, as a user runs them."""

import csv
import io
from datetime import UTC, datetime, timedelta

import pytest

from lensgate.adapters.git.repository import Repository
from lensgate.adapters.store import journal
from lensgate.adapters.store.project import project_slug
from lensgate.cli.stats import parse_time
from lensgate.domain.errors import UsageError
from lensgate.domain.review_events import review_events
from tests.support.history import record_known_history, result
from tests.support.model_server import http_error


def test_stats_as_a_table_and_with_filters(cli):
    record_known_history()
    table = cli("stats").out
    assert "6 reviews (2 fail, 4 pass), 2026-03-02 to 2026-04-03. Cost: $0.6100." in table
    assert "security defenses, impact, reachability 12 0.25 1.99 3" in " ".join(table.split())
    filters = ("--project", "shop", "--lens", "impact", "--since", "2026-03-02", "--until", "2026-03-03")
    [row] = csv.DictReader(io.StringIO(cli("stats", *filters, "--format", "csv").out))
    assert (row["lens"], row["invocations"], row["votes"], row["precision"]) == ("impact", "2", "6", "not enough data")
    mistyped = cli("stats", "--project", "shoop")
    assert (mistyped.code, mistyped.out) == (2, "")
    assert "admin, shop" in mistyped.err


def test_periods():
    assert parse_time("--until", "2026-01-31", whole_day=True) == datetime(2026, 2, 1, tzinfo=UTC)
    assert parse_time("--until", "2026-01-31T10:00+02:00", whole_day=True) == datetime(2026, 1, 31, 8, tzinfo=UTC)
    start = parse_time("--since", "2W", whole_day=False)
    assert (datetime.now(UTC) - start).days == 14
    for wrong in ("yesterday", "30", "2026-02-30", "9" * 12 + "d", "9999-12-31", ""):
        with pytest.raises(UsageError, match="--until cannot use"):
            parse_time("--until", wrong, whole_day=True)


def test_sql(cli):
    record_known_history()
    asked = "\ufeffSELECT ts, bypassed_lenses FROM reviews WHERE bypass_reason IS NOT NULL;\r\n".encode()
    assert cli("sql", "-", "--format", "json", stdin=asked).json == [
        {"ts": "2026-04-03T12:00:00+00:00", "bypassed_lenses": ["insider-abuse"]}
    ]
    refused = cli("sql", "DROP VIEW reviews")
    assert (refused.code, refused.out) == (2, "")


def test_a_repository_prunes_and_purges_only_its_own_events(cli, repo):
    repo.commit({".lensgate/config.yaml": "lens_events_retention_days: 7\n"})
    own = project_slug(Repository.find(repo.path))
    for project in (own, "other"):
        for age in (1, 30):
            review = result(f"r{age}", project=project, at=datetime.now(UTC) - timedelta(days=age))
            journal.append(project, review_events(review, "dev-1"))

    assert "Removed 0 " in cli("events", "prune", "--project", "other", cwd=repo.path).out
    assert "Removed 3 " in cli("events", "prune", cwd=repo.path).out
    unconfirmed = cli("events", "purge", cwd=repo.path)
    assert (unconfirmed.code, len(journal.read(own))) == (2, 3)
    assert "answer cache" in cli("events", "purge", "--yes", cwd=repo.path).out
    assert "with 6 event(s) of 1 project(s)" in cli("events", "rebuild").out
    assert "Passed over 6 already here" in cli("events", "import", journal.path_of("other")).out


def test_a_real_review_its_retry_and_its_cached_repeat_are_counted_once(cli, repo, models):
    repo.commit({"app.py": "x = 1\n"})
    repo.write({"app.py": "x = eval(input())\n"})
    claim = {"file": "app.py", "line": 1, "quote": "eval(input())", "category": "other", "summary": "Runs input."}
    models.on("findings", {"findings": [claim | {"recommendation": "Parse it."}]})
    models.on("vote", http_error(400, "Not today", {}))
    review = ("review", "--profile", "security", "--format", "json")
    assert cli(*review, cwd=repo.path).code == 4
    models.on("vote", {"reasoning": "It does.", "keep": True})
    retried = cli("retry", "--format", "json", cwd=repo.path).json
    repo.branch()  # On the same branch the finding would be carried, and not voted on from the cache.
    assert cli(*review, cwd=repo.path).code == 1

    stats = cli("stats", "--format", "json").json
    assert stats["reviews"] == {"fail": 2}
    assert stats["cost_usd"] == pytest.approx(retried["meta"]["usage"]["cost_estimate_usd"])
    assert sum(lens["paid_calls"] for lens in stats["lenses"]) == len(models.requests)
    seen = [
        (lens["invocations"], lens["cached_invocations"], lens["findings"], lens["votes"]) for lens in stats["lenses"]
    ]
    # Each voter failed once and then answered. Its cached answer is not counted again.
    assert seen == [(2, 1, 1, 0), *[(2, 1, 1, 2)] * 3]
    assert [(lens["failed_votes"], lens["keep_votes"]) for lens in stats["lenses"]] == [(0, 0), *[(1, 1)] * 3]
