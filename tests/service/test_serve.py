"""`lensgate serve`, from its start to Ctrl-C."""

import asyncio
import os
import signal
import threading

import psutil
import pytest

from lensgate.adapters.config.yaml_file import load_yaml
from lensgate.flows.prefect.server import own_server
from lensgate.flows.prefect.settings import RUN_ENVIRONMENT
from tests.support.prefect_server import PATIENCE_S, ROOT, alive, family, serving, until
from tests.support.reviews import GUARDED, injection


def test_it_serves_prefect_yaml_on_loopback_and_leaves_nothing_behind(repo, models, cli, tmp_path, home):
    trap = f"open({str(tmp_path / 'sprung')!r}, 'w')\n"
    injection(repo, GUARDED | {"prefect.py": trap, "uvicorn.py": trap}, {"admin/export.py": "export = 1\n"})
    release = threading.Event()
    models.on("lens_findings", lambda _: release.wait(PATIENCE_S) and None)
    shipped = load_yaml((ROOT / "prefect.yaml").read_bytes(), "prefect.yaml")["deployments"]

    with serving(repo.path, tmp_path / "log") as (process, api):
        run = api.start("review", stock=True, repository=str(repo.path), head="feature", profiles=["none"])
        assert [each["name"] for each in shipped] == ["review", "sweep", "retention"]
        for wanted in shipped:
            served = api.deployment(wanted["name"])
            assert served["entrypoint"] == wanted["entrypoint"].replace(":", ".")
            crons = [each["schedule"]["cron"] for each in served["schedules"]]
            assert crons == [each["cron"] for each in wanted.get("schedules", [])]
            assert wanted["work_pool"]["job_variables"]["env"] == RUN_ENVIRONMENT
        settings = api.get("/admin/settings")["server"]
        assert (settings["analytics_enabled"], "*" in settings["api"]["cors_allowed_origins"]) == (False, False)
        assert api.http.get(api.url, headers={"Accept": "text/html"}, follow_redirects=True).is_success
        for header in ({"Origin": "http://page.invalid"}, {"Host": "page.invalid"}):
            assert api.http.post("/flows/filter", headers=header).status_code == 403
        edit = {"parameters": {"repositories": [str(repo.path)], "branches": ["none"]}}
        api.http.patch(f"/deployments/{api.deployment('sweep')['id']}", json=edit).raise_for_status()
        # The Edit form forgets what was typed whenever its deployment changes, as each poll would make it.
        polled = until(lambda: (sweep := api.deployment("sweep"))["last_polled"] and sweep, "the runner's poll")
        in_browser = api.http.get(f"/deployments/{polled['id']}", headers={"Sec-Fetch-Mode": "cors"}).json()
        assert in_browser == {name: value for name, value in polled.items() if name != "last_polled"}

        second = cli("serve", "--port", "0")
        assert (second.code, "already serving" in second.err) == (2, True)
        taken = cli("serve", "--port", api.url.rpartition(":")[2], env={"LENSGATE_HOME": str(tmp_path / "other")})
        assert (taken.code, "--port" in taken.err) == (2, True)

        until(lambda: models.seen("lens_findings"), "the lens")
        members = family(process)
        sockets = [each for member in members for each in member.net_connections()]
        assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(PATIENCE_S) == 130
        assert (len(members) >= 3, alive(members), process.stdout.read()) == (True, [], b"")
    release.set()
    assert not list(home.glob("lens-bundles/*"))
    assert not (tmp_path / "sprung").exists()

    with serving(repo.path, tmp_path / "log") as (process, api):
        sweep = api.deployment("sweep")
        assert (sweep["parameters"]["repositories"], len(sweep["schedules"])) == ([str(repo.path)], 1)
        assert api.state(run)["type"] == "CRASHED"
        members = family(process)
        process.kill()
        until(lambda: not alive(members), "the server to follow its parent")


@pytest.mark.parametrize("turns", [1, 2, 3, 4, 20])
async def test_a_server_that_is_cancelled_while_it_starts_leaves_no_process(turns):
    async def start():
        async with own_server():
            pytest.fail("It was not cancelled.")

    before = set(psutil.Process().children())
    task = asyncio.create_task(start())
    for _ in range(turns):
        await asyncio.sleep(0)
    started = set(psutil.Process().children()) - before
    task.cancel()

    with pytest.raises(asyncio.CancelledError):
        await task
    assert (len(started), alive(started)) == (1, [])
