"""A stock Prefect server and process workers on loopback, started by Prefect's own command and driven over HTTP."""

import os
import shlex
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

from lensgate.flows.prefect.settings import NO_TELEMETRY
from tests.support.command import LENSGATE

PREFECT = str(Path(sys.executable).with_name("prefect"))
ROOT = Path(__file__).parents[2]
POOL = "lensgate"
FINAL = ("COMPLETED", "FAILED", "CRASHED", "CANCELLED")
PATIENCE_S = 300


def until(probe, what, timeout_s=PATIENCE_S):
    """The first true value that `probe` gives."""
    deadline = time.monotonic() + timeout_s
    while not (value := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.2)
    return value


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def family(process):
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process.pid)
        return [parent, *parent.children(recursive=True)]
    return []


def alive(processes):
    running = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                running.append(process)
    return running


def kill(process):
    """With all that it started, as when a machine is lost."""
    members = family(process) if process.poll() is None else []
    for member in members:
        with suppress(psutil.NoSuchProcess):
            member.kill()
    process.wait()
    until(lambda: not alive(members), "the processes to end")


class _Patient(httpx.HTTPTransport):
    """A server on SQLite answers 503 while its database is locked. Prefect's own client tries again too."""

    def handle_request(self, request):
        def answer():
            response = httpx.HTTPTransport.handle_request(self, request)
            response.read()
            return response.status_code != 503 and response

        return until(answer, "the database")


class Api:
    def __init__(self, url):
        self.url = url
        self.http = httpx.Client(base_url=f"{url}/api", timeout=120, transport=_Patient(), trust_env=False)

    def get(self, path):
        return self.http.get(path).raise_for_status().json()

    def post(self, path, **body):
        return self.http.post(path, json=body).raise_for_status().json()

    def deployment(self, name):
        return self.get(f"/deployments/name/lensgate-{name}/{name}")

    def submit(self, name, *, stock=False, **parameters):
        """Unless `stock`, a worker skips its own launcher, which loads Prefect twice more and triples a run's time."""
        variables = {} if stock else {"command": f"{shlex.quote(sys.executable)} -m prefect.engine"}
        path = f"/deployments/{self.deployment(name)['id']}/create_flow_run"
        return self.http.post(path, json={"parameters": parameters, "job_variables": variables})

    def start(self, name, **parameters):
        return self.submit(name, **parameters).raise_for_status().json()["id"]

    def state(self, run):
        return self.get(f"/flow_runs/{run}")["state"]

    def wait(self, run, types=FINAL, timeout_s=PATIENCE_S):
        return until(lambda: (state := self.state(run))["type"] in types and state, f"run {run}: {types}", timeout_s)

    def run(self, name, **parameters):
        """The run's id and its final state."""
        run = self.start(name, **parameters)
        return run, self.wait(run)

    def edit_schedule(self, name, **changes):
        deployment = self.deployment(name)
        (schedule,) = deployment["schedules"]
        self.http.patch(f"/deployments/{deployment['id']}/schedules/{schedule['id']}", json=changes).raise_for_status()

    def run_scheduled(self, name):
        """Switch the schedule on, and bring forward a run that the scheduler makes. Returns as `run` does."""
        self.edit_schedule(name, active=True)
        due = until(lambda: [run for run in self.runs(name) if run["state_type"] == "SCHEDULED"], "the scheduler")
        self.post(f"/flow_runs/{due[0]['id']}/set_state", state={"type": "SCHEDULED"}, force=True)
        return due[0]["id"], self.wait(due[0]["id"])

    def artifacts(self, run):
        """The text of each, by its description."""
        found = self.post("/artifacts/filter", flow_runs={"id": {"any_": [run]}})
        texts = {each["description"]: each["data"] for each in found}
        assert len(texts) == len(found)
        return texts

    def retry(self, run):
        """What the UI's Retry button posts."""
        self.post(f"/flow_runs/{run}/set_state", state={"type": "SCHEDULED", "name": "AwaitingRetry"}, force=True)

    def runs(self, name):
        return self.post("/flow_runs/filter", flows={"name": {"any_": [f"lensgate-{name}"]}})

    def tasks(self, run, attempt=1):
        """Once the server has recorded all of a finished review's."""

        def recorded():
            rows = self.post("/task_runs/filter", flow_runs={"id": {"any_": [run]}})
            rows = [row for row in rows if row["flow_run_run_count"] == attempt]
            whole = any(row["name"] == "store" for row in rows) and all(row["state_type"] in FINAL for row in rows)
            return whole and rows

        return until(recorded, "the tasks to be recorded")

    def log(self, run):
        rows = self.post("/logs/filter", logs={"flow_run_id": {"any_": [run]}})
        return "\n".join(row["message"] for row in rows)


class PrefectServer(Api):
    """`env` is added to that of the server and of every worker."""

    def __init__(self, folder, env=None):
        self.port = free_port()
        super().__init__(f"http://127.0.0.1:{self.port}")
        self.folder = Path(folder)
        self.client_env = {"PREFECT_API_URL": f"{self.url}/api", "PREFECT_HOME": str(self.folder / "client")}
        inherited = ("PATH", "HOME", "LANG", "TMPDIR", "LD_LIBRARY_PATH")
        self.env = {
            **{name: os.environ[name] for name in inherited if name in os.environ},
            **NO_TELEMETRY,
            **self.client_env,
            "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(self.folder / "ui"),
            "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
            # Prefect rounds this one down, and at 0 the server spins.
            "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",
            "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": "500",
            "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_FLUSH_INTERVAL": "0.5",
            "PREFECT_SERVER_SERVICES_REPOSSESSOR_LOOP_SECONDS": "2",
            "PREFECT_SERVER_SERVICES_SCHEDULER_ENABLED": "false",
            "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
            "PREFECT_SERVER_LOGGING_LEVEL": "INFO",
            "PYTHONPATH": str(Path(__file__).with_name("startup")),
            "PYTHONUNBUFFERED": "1",
            "PREFECT_WORKER_QUERY_SECONDS": "0.5",
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            **(env or {}),
        }
        self._processes = []

    def __enter__(self):
        try:
            server = self._spawn("server", "start", "--host", "127.0.0.1", "--port", str(self.port), home="server")
            until(lambda: server.poll() is not None or self._healthy(), "the server")
            assert server.poll() is None, (self.folder / "server.log").read_text()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for process in reversed(self._processes):
            kill(process)
        self.http.close()

    def deploy(self):
        """As docs/service.md says: the first worker makes the pool, and prefect.yaml is all that is needed."""
        worker = self.worker()
        until(lambda: self.http.get(f"/work_pools/{POOL}").is_success, "the work pool")
        project = self.folder / "project"
        project.mkdir()
        (project / "prefect.yaml").write_bytes((ROOT / "prefect.yaml").read_bytes())
        command = [PREFECT, "--no-prompt", "deploy", "--all"]
        done = subprocess.run(command, cwd=project, env=self.env, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return worker

    def worker(self, *flags):
        return self._spawn("worker", "start", "--pool", POOL, "--type", "process", *flags, home="client")

    def stored_bytes(self):
        """The database as it is on disk, with its write-ahead log and freed pages."""
        return b"".join(path.read_bytes() for path in sorted((self.folder / "server").glob("prefect.db*")))

    def has_denied_a_slot(self):
        """Only the access log shows it."""
        return 'increment-with-lease HTTP/1.1" 423' in (self.folder / "server.log").read_text()

    def _spawn(self, *args, home):
        (self.folder / home).mkdir(parents=True, exist_ok=True)
        with (self.folder / f"{args[0]}.log").open("ab") as log:
            env = self.env | {"PREFECT_HOME": str(self.folder / home)}
            process = subprocess.Popen(
                [PREFECT, *args], cwd=self.folder / home, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        self._processes.append(process)
        return process

    def _healthy(self):
        with suppress(httpx.TransportError):
            return self.http.get("/health").is_success
        return False


@contextmanager
def serving(cwd, log, *flags):
    """`lensgate serve`, as its process and its API."""
    command = [LENSGATE, "serve", "--port", "0", *flags]
    with (
        log.open("wb") as errors,
        subprocess.Popen(command, cwd=cwd, stdout=subprocess.PIPE, stderr=errors, start_new_session=True) as process,
    ):
        try:
            url = process.stdout.readline().decode().strip()
            assert url, log.read_text()
            api = Api(url)
            with api.http:
                yield process, api
        finally:
            kill(process)
