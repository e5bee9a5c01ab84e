"""The loopback model server, with Anthropic's Message Batches as well. Replies come from the same script."""

import json
import threading
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from tests.support import model_server
from tests.support.model_server import ModelServer

BATCHES = "/v1/messages/batches"


@dataclass
class Batch:
    id: str
    created_at: datetime
    results: list


class _Handler(model_server._Handler):
    def do_POST(self):
        if self.path != BATCHES:
            return super().do_POST()
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        owner = self.server.owner
        if status := owner.refuse_with:
            return self._send({"type": "error", "error": {"type": "api_error", "message": "No."}}, status)
        batch = owner.accept(sent["requests"])
        if owner.lose_receipts:
            self.close_connection = True
            return None
        return self._send(owner.describe(batch))

    def do_GET(self):
        owner = self.server.owner
        name, _, results = self.path.partition("?")[0].removeprefix(BATCHES).strip("/").partition("/")
        batch = next((each for each in owner.batches if each.id == name), None)
        owner.polls += 1
        if status := owner.fail_polls_with or (name and not batch and 404):
            self._send({"type": "error", "error": {"type": "api_error", "message": "Not now."}}, status)
        elif not name:
            self._send({"data": [owner.describe(each) for each in reversed(owner.batches)], "has_more": False})
        elif results:
            self._send("\n".join(map(json.dumps, reversed(batch.results))))
        else:
            self._send(owner.describe(batch))

    def _send(self, value, status=200):
        data = (value if isinstance(value, str) else json.dumps(value)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)


class BatchServer(ModelServer):
    def __enter__(self):
        super().__enter__()
        self._server.RequestHandlerClass = _Handler
        self._server.owner = self
        self.ending = threading.Event()
        """While it is clear, every batch is in progress."""
        self.reset()
        return self

    def reset(self):
        self.requests.clear()
        self._replies.clear()
        self.batches = []
        self.polls = 0
        self.refuse_with = self.fail_polls_with = None
        self.lose_receipts = False
        self.ending.set()

    def accept(self, requests):
        assert len({each["custom_id"] for each in requests}) == len(requests)
        results = []
        for each in requests:
            assert len(each["custom_id"]) <= 64
            seen = model_server._read("/v1/messages", each["params"], {})
            raw = self._answer(seen)
            kind, field = ("errored", "error") if raw.how == "error" else ("succeeded", "message")
            result = {"type": kind, field: model_server._anthropic(seen, raw)}
            result = {"type": "expired"} if raw.how == "dropped" else result
            results.append({"custom_id": each["custom_id"], "result": result})
        self.batches.append(Batch(f"msgbatch_{len(self.batches)}", datetime.now(UTC), results))
        return self.batches[-1]

    def describe(self, batch):
        ended = self.ending.is_set()
        counts = dict.fromkeys(("processing", "succeeded", "errored", "canceled", "expired"), 0)
        for row in batch.results:
            counts[row["result"]["type"] if ended else "processing"] += 1
        return {
            "id": batch.id,
            "type": "message_batch",
            "created_at": batch.created_at.isoformat(),
            "expires_at": (batch.created_at + timedelta(days=1)).isoformat(),
            "processing_status": "ended" if ended else "in_progress",
            "request_counts": counts,
            "results_url": f"{self.url}{BATCHES}/{batch.id}/results" if ended else None,
        }

    @property
    def sizes(self):
        return [len(batch.results) for batch in self.batches]
