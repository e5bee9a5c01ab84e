"""Slow down for a provider that throttles: pause all its calls, and send fewer at once."""

import math
import time
from collections.abc import Callable


class Throttle:
    """The state of one rate limit. Its concurrency is halved by throttling, and grows back with answers."""

    def __init__(self) -> None:
        self.in_flight = 0
        self.concurrency = math.inf
        self.pauses = 0
        self.resumes_at = 0.0
        self.throttled_since = math.inf
        """When the present run of throttling began. An answer ends it."""
        self.detail = ""
        """What the provider last said. Not yet masked."""
        self._pauses_in_a_row = 0

    @property
    def is_full(self) -> bool:
        return self.in_flight + 1 > self.concurrency

    @property
    def pause_s(self) -> float:
        return max(self.resumes_at - time.monotonic(), 0)

    def record_throttled(
        self, wait_s: float, detail: str, pauses_at_start: int, backoff: Callable[[int], float]
    ) -> bool:
        """Pause, and return whether the pause is a new one. Requests that were sent together count once."""
        now, new = time.monotonic(), pauses_at_start == self.pauses
        if new:
            self.pauses += 1
            self._pauses_in_a_row += 1
            self.concurrency = max(min(self.in_flight, self.concurrency) // 2, 1)
            wait_s = max(wait_s, backoff(self._pauses_in_a_row))
        self.resumes_at = max(self.resumes_at, now + wait_s)
        self.throttled_since, self.detail = min(self.throttled_since, now), detail
        return new

    def record_answer(self) -> None:
        """Allow one more call at once for each full round of answers."""
        self._pauses_in_a_row, self.throttled_since = 0, math.inf
        self.concurrency += 1 / self.concurrency
