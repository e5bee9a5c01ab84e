"""Sixteen writers, an analyst, pruning and `kill -9`, all at once."""

import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from threading import Timer

from lensgate.adapters.store import journal
from lensgate.adapters.store.pruning import prune_events
from lensgate.adapters.store.reading import query
from lensgate.adapters.store.record import record_review
from lensgate.domain.review_events import review_events
from tests.support.analyst import analyst
from tests.support.history import day, finding, result

WRITERS, KILLED, EVENTS_EACH = 16, 4, 13

# A writer names each review once it is recorded. It records one for each line that it is sent, and does not stop after
# the line "on".
WRITER = """
import itertools, sys
from lensgate.adapters.store.record import record_review
from tests.support.history import day, finding, result
order = ""
for number in itertools.count():
    if order != "on\\n" and not (order := sys.stdin.readline()):
        break
    record_review(result(f"{sys.argv[1]}-{number}", [finding("f1", "kkr")], at=day(100)))
    print(f"{sys.argv[1]}-{number}", flush=True)
"""


def test_no_acknowledged_event_is_lost_or_doubled(pytestconfig):
    record_review(result("old"))
    acknowledged = []

    def one_round(writers):
        journal.append("shop", review_events(result(f"old-{len(acknowledged)}", [finding("f1", "rrr")]), "dev-1"))
        for writer in writers:
            print("one", file=writer.stdin, flush=True)

    def hear(writers):
        acknowledged.extend(writer.stdout.readline().strip() for writer in writers)

    with ExitStack() as stack:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": pytestconfig.rootpath}
        commands = ([sys.executable, "-c", WRITER, f"w{index}"] for index in range(WRITERS))
        writers = [stack.enter_context(subprocess.Popen(command, **pipes)) for command in commands]
        for writer in writers:
            stack.callback(writer.kill)
        victims, survivors = writers[:KILLED], writers[KILLED:]

        with analyst(read_only=True):
            one_round(writers)
            hear(writers)
            one_round(writers)
            assert prune_events(30, day(100)).removed
            hear(writers)
        for victim in victims:
            one_round(survivors)
            print("on", file=victim.stdin, flush=True)
            hear([victim, victim])
            killer = Timer(0.05, victim.kill)
            killer.start()
            assert prune_events(30, day(100)).removed
            killer.join()
            acknowledged.extend(line.strip() for line in victim.stdout if line.endswith("\n"))
            hear(survivors)
        assert [writer.communicate()[0] + str(writer.returncode) for writer in survivors] == ["0"] * len(survivors)

    assert len(set(acknowledged)) == len(acknowledged) >= 2 * WRITERS + KILLED * (len(survivors) + 2)
    in_journal = Counter(each.run_id for each in journal.events("shop"))
    assert {in_journal[run_id] for run_id in acknowledged} == {EVENTS_EACH}
    assert not any(run_id.startswith("old") for run_id in in_journal)
    assert dict(query("SELECT run_id, count(*) FROM events GROUP BY run_id").rows) == in_journal
