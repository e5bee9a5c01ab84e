from lensgate.domain.options import ReviewOptions


async def test_a_retry_from_the_ui_reads_the_accepts_anew(desk, forge):
    from lensgate.flows.service.review import _reopened  # Prefect is slow to import.

    await desk.open().post()
    accept = forge.say("maintainer", f"/lensgate accept {desk.result.kept[0].id} Only we call this.")
    run_id = (await desk.review()).run_id
    assert len(_reopened(run_id, ReviewOptions()).decisions) == 1

    forge.comments.remove(accept)

    assert _reopened(run_id, ReviewOptions()).decisions == ()
