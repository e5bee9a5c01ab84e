"""Our own server repeats a request that finds the database busy. `benchmarks.service submit` measures it under load."""

import httpx
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route

from lensgate.flows.prefect.middleware import retrying


async def submit(failures, status=503, patience_s=30):
    """Return the reply, and the bodies that reached an app which fails as Prefect's does."""
    bodies = []

    async def create(request):
        bodies.append(await request.body())
        if len(bodies) <= failures:
            raise RuntimeError("database is locked")
        return Response("created", 201)

    app = Starlette(
        routes=[Route("/runs", create, methods=["POST"])],
        exception_handlers={Exception: lambda *_: Response("failed", status)},
    )
    transport = httpx.ASGITransport(retrying(app, patience_s), raise_app_exceptions=status == 503)
    async with httpx.AsyncClient(transport=transport, base_url="http://127.0.0.1") as client:
        return await client.post("/runs", content=b"parameters"), bodies


async def test_a_busy_database_loses_no_submission():
    reply, bodies = await submit(failures=2)
    assert (reply.status_code, reply.text, bodies) == (201, "created", [b"parameters"] * 3)


async def test_another_error_is_not_repeated():
    reply, bodies = await submit(failures=2, status=500)
    assert (reply.status_code, len(bodies)) == (500, 1)


async def test_a_database_that_stays_busy_is_reported_and_logged(caplog):
    reply, _ = await submit(failures=2, patience_s=0)
    assert (reply.status_code, reply.json()) == (503, {"detail": "The database is busy. Try again."})
    assert "POST /runs failed: the database was busy" in caplog.text
