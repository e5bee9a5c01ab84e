import json
from importlib.resources import files

from lensgate.adapters.config.load import load_lenses
from lensgate.adapters.store.gates import read_records
from lensgate.reports.lenses import find_lenses, lens_entries, render_descriptions
from tests.support.evaluation import MODEL
from tests.support.reviews import INJECTABLE, SAFE, findings, proposal
from tests.support.script import http_error


def described(config=None):
    records = [record for record in read_records()[0] if record.source == "yours"]
    return " ".join(
        render_descriptions(find_lenses(lens_entries(load_lenses(None, config), records), "impact"), "text").split()
    )


def test_from_a_fix_to_a_gate_record_that_goes_stale(cli, repo, models, home, tmp_path):
    shipped = cli("lenses", "describe", "impact", cwd=repo.path).out.count("STALE")
    repo.commit({"app/db.py": INJECTABLE})
    repo.commit({"app/db.py": SAFE})
    for kind in ("--reverse", "--harmless"):
        assert cli("eval", "add-case", "HEAD", kind, "--corpus", "cases", cwd=repo.path).code == 0
    command = ("eval", "security", "--model", MODEL, "--corpus", "cases", "--format", "json")
    assert cli(*command, "--dry-run", cwd=repo.path).json["calls"] == 2
    assert not models.requests

    models.on("findings", lambda seen: findings(*[proposal()] * ('+     return db.execute(f"' in seen.user)))
    done = cli(*command, cwd=repo.path)
    assert (done.code, done.json["verdict"]) == (0, "pass")
    assert "[2/2]" in done.err
    (record,) = (path for path in home.rglob("*") if path.is_file())
    assert json.loads(record.read_text()) == done.json

    models.on("findings", http_error(401))
    assert cli(*command, cwd=repo.path).code == 4
    assert json.loads(record.read_text()) == done.json

    assert all(words in described() for words in (f"{MODEL} passed on", "the corpus cases", "no capable model has"))
    assert cli("lenses", "describe", "impact", cwd=repo.path).out.count("STALE") == shipped
    repo.commit({".lensgate/config.yaml": "version: 1\nprofiles:\n  security:\n    fail_on: medium\n"})
    assert "STALE: the profile" in " ".join(cli("lenses", "describe", "impact", cwd=repo.path).out.split())
    (tmp_path / "own" / "lenses").mkdir(parents=True)
    edited = (files("lensgate.lenses") / "voting" / "impact.md").read_text() + "Be strict.\n"
    (tmp_path / "own" / "lenses" / "impact.md").write_text(edited)
    assert all(words in described(tmp_path / "own") for words in ("STALE", "no capable model has passed"))


def test_unreadable_records_are_named_and_shipped_ones_are_readable(home):
    (home / "gates").mkdir(parents=True)
    (home / "gates" / "a.json").write_text("{")
    (home / "gates" / "b.json").write_text('{"schema_version": 2}')
    first, second = read_records()[1]
    assert "a.json cannot be read" in first
    assert "newer lensgate" in second


def test_doctor_exits_1_for_a_model_that_keeps_everything(cli, models):
    done = cli("doctor", "--format", "json")
    assert (done.code, done.json["healthy"], len(models.seen("vote"))) == (1, False, 6)
