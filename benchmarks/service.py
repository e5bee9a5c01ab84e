"""What Prefect adds to a review, and whether several workers lose or double any.

    python -m benchmarks.service overhead    # 150 votes on each engine
    python -m benchmarks.service scale       # 20 reviews, two workers, PostgreSQL (initdb and pg_ctl on PATH)
    python -m benchmarks.service lease       # how long a killed worker keeps a provider's slot
    python -m benchmarks.service submit      # 100 submissions to `lensgate serve` while four runs are active

Everything runs on loopback, against a model that answers at once. Each exits 1 when it misses its target.
"""

import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import psutil

from lensgate.adapters.store import journal, runs
from tests.support.command import lensgate
from tests.support.model_server import ModelServer
from tests.support.prefect_server import PrefectServer, free_port, kill, serving, until
from tests.support.repos import Repo
from tests.support.reviews import findings, injection, proposal

FINDINGS, ROUNDS, TARGET_S = 50, 15, 3.0
REVIEWS = 20
SUBMISSIONS, ACTIVE = 100, 4


def cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def many_defects(folder):
    """Return a repository, and a proposal for each of the defects on its branch."""
    lines = "".join(f'db.execute(f"SELECT c{n} FROM t WHERE id = {{id}}")\n' for n in range(FINDINGS))
    repo = injection(Repo(folder / "repo"), change={"many.py": lines})
    claims = [proposal("many.py", n + 1, f"SELECT c{n} ", summary=f"Query {n} takes the id.") for n in range(FINDINGS)]
    return repo, claims


def overhead(folder, models, env):
    repo, claims = many_defects(folder)
    seconds = {(engine, votes): [] for engine in ("direct", "prefect") for votes in (0, 3 * FINDINGS)}
    with PrefectServer(folder) as server:
        for _ in range(ROUNDS):
            for (engine, votes), taken in seconds.items():
                models.on("findings", findings(*claims[: votes // 3])).requests.clear()
                before = cpu_of_children()
                flags = ("--profile", "security", "--no-cache", "--engine", engine)
                done = lensgate("review", *flags, cwd=repo.path, env=env | server.client_env)
                taken.append(cpu_of_children() - before)
                assert (done.code, len(models.seen("vote"))) == (int(votes > 0), votes), done.err
    median = {case: statistics.median(taken) for case, taken in seconds.items()}
    for (engine, votes), taken in seconds.items():
        print(f"{engine:8}{votes:4} votes: {median[engine, votes]:.2f} s of CPU ({min(taken):.2f} to {max(taken):.2f})")
    fixed, whole = (median["prefect", votes] - median["direct", votes] for votes in (0, 3 * FINDINGS))
    print(f"Prefect adds {whole:.2f} s: {fixed:.2f} s for any run, and {whole - fixed:.2f} s for the votes")
    return whole < TARGET_S


@contextmanager
def postgres():
    """Start PostgreSQL, which refuses to run as root."""
    user, port = "nobody" if os.geteuid() == 0 else None, free_port()
    with tempfile.TemporaryDirectory() as data:
        if user:
            shutil.chown(data, user)

        def run(*command):
            subprocess.run(command, user=user, cwd=data, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-D", data, "-U", "prefect", "-A", "trust", "-E", "UTF8")
        run("pg_ctl", "-D", data, "-l", f"{data}/log", "-o", f"-h 127.0.0.1 -p {port} -k {data}", "-w", "start")
        try:
            yield f"postgresql+asyncpg://prefect@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-D", data, "-m", "immediate", "-w", "stop")


def scale(folder, models, env):
    repo = injection(Repo(folder / "repo"))
    for number in range(REVIEWS):
        repo.git("checkout", "-q", "-b", f"change-{number}", "main")
        repo.commit({"app/db.py": f'def find(db, name):\n    return db.execute(f"SELECT c{number} WHERE {{name}}")\n'})
    repo.git("checkout", "-q", "main")
    models.on("findings", findings(proposal()))
    sweep = {"repositories": [repo.path.as_uri()], "branches": ["change-*"], "profiles": ["security"], "max_runs": 50}
    with postgres() as url, PrefectServer(folder, env | {"PREFECT_SERVER_DATABASE_CONNECTION_URL": url}) as server:
        kill(server.deploy())
        workers = [server.worker("--name", name, "--limit", "2") for name in ("one", "two")]
        started = time.monotonic()
        # Two sweeps at once, so that the claims are put to the test too.
        for run in [server.start("sweep", **sweep) for _ in range(2)]:
            print("sweep:", server.wait(run)["message"])
        states = Counter(server.wait(run["id"], timeout_s=1800)["name"] for run in server.runs("review"))
        elapsed = time.monotonic() - started
        reviews = server.runs("review")
        cpu = sum(sum(psutil.Process(worker.pid).cpu_times()[:4]) for worker in workers)
    by_worker = Counter(run["labels"].get("prefect.worker.name") for run in reviews)
    attempts = [header.attempts for header in runs.list_runs()]
    recorded = sum(event.type == "review" for project in journal.projects() for event in journal.read(project))
    distinct = len({(seen.system, seen.user) for seen in models.requests})
    print(f"states {dict(states)}, by worker {dict(by_worker)}")
    print(f"{sum(attempts)} attempts, {recorded} reviews recorded, {len(models.requests)} calls, {distinct} distinct")
    print(f"{elapsed:.0f} s at load {os.getloadavg()[0]:.1f}; the workers and their runs took {cpu:.0f} s of CPU")
    once = states == {"Blocked": REVIEWS} and attempts == [1] * REVIEWS and recorded == REVIEWS
    return once and len(models.requests) == distinct == 4 * REVIEWS


def lease(folder, models, env):
    repo, never = injection(Repo(folder / "repo")), threading.Event()
    Path(env["LENSGATE_USER_CONFIG"]).write_text("provider_limits: {anthropic: 1}\n")
    models.on("findings", lambda _: never.wait() and None)
    with PrefectServer(folder, env) as server:
        worker = server.deploy()
        server.start("review", repository=str(repo.path), head="feature", profiles=["security"])
        until(lambda: models.requests, "the call")
        kill(worker)
        killed = time.monotonic()
        held = server.get("/v2/concurrency_limits/lensgate-anthropic")["active_slots"]
        until(lambda: not server.get("/v2/concurrency_limits/lensgate-anthropic")["active_slots"], "the slot")
        waited = time.monotonic() - killed
    never.set()
    print(f"{held} slot held when the worker was killed, and free {waited:.0f} s later")
    return held == 1 and waited < 90


def submit(folder, models, env):
    """Submit as the UI does, with no retry, while four reviews write their votes' tasks to the server."""
    repo, claims = many_defects(folder)
    models.on("findings", findings(*claims)).on("vote", lambda _: time.sleep(2))
    Path(env["LENSGATE_USER_CONFIG"]).write_text("limits: {concurrency: 2}\n")
    change = {"repository": str(repo.path), "head": "feature", "profiles": ["security"]}
    tomorrow = {"type": "SCHEDULED", "state_details": {"scheduled_time": str(datetime.now(UTC) + timedelta(1))}}
    statuses, seconds = Counter(), []
    with serving(folder, folder / "serve.log") as (_, api), httpx.Client(timeout=120, trust_env=False) as browser:
        active = []
        for number in range(ACTIVE):
            # Each has a change of its own, so that none is answered from the cache.
            repo.git("checkout", "-q", "-b", f"change-{number}", "feature")
            repo.commit({"many.py": (repo.path / "many.py").read_text() + f"done = {number}\n"})
            active.append(api.start("review", stock=True, **change | {"head": f"change-{number}"}))
        until(lambda: all(len(list(runs.run_folder(run).glob("answers/*"))) > 1 for run in active), "the votes")
        url = f"{api.url}/api/deployments/{api.deployment('review')['id']}/create_flow_run"
        for _ in range(SUBMISSIONS):
            reply = browser.post(url, json={"parameters": change, "state": tomorrow})
            statuses[reply.status_code] += 1
            seconds.append(reply.elapsed.total_seconds())
            time.sleep(0.2)
        running = sum(api.state(run)["type"] == "RUNNING" for run in active)
        stored = len(api.runs("review")) - ACTIVE
    print(f"statuses {dict(statuses)}, {stored} runs stored, {running} runs active throughout")
    median = statistics.median(seconds)
    print(f"{median * 1000:.0f} ms at the median and {max(seconds):.2f} s at most, at load {os.getloadavg()[0]:.1f}")
    return statuses == {201: SUBMISSIONS} and stored == SUBMISSIONS and running == ACTIVE


BENCHMARKS = {"overhead": overhead, "scale": scale, "lease": lease, "submit": submit}


def main(name):
    with tempfile.TemporaryDirectory() as temporary, ModelServer() as models:
        folder = Path(temporary)
        env = {"LENSGATE_HOME": f"{folder}/home", "LENSGATE_USER_CONFIG": f"{folder}/config.yaml", **models.env}
        os.environ.update(env, GIT_CONFIG_GLOBAL=os.devnull)
        for role in ("AUTHOR", "COMMITTER"):
            os.environ.update({f"GIT_{role}_NAME": "benchmark", f"GIT_{role}_EMAIL": "benchmark@example.invalid"})
        Path(env["LENSGATE_USER_CONFIG"]).touch()
        return BENCHMARKS[name](folder, models, env)


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1] not in BENCHMARKS:
        sys.exit(__doc__)
    sys.exit(not main(sys.argv[1]))
