from lensgate.domain.options import RunOptions
from lensgate.flows.retry import load_job_with_accepts


async def test_a_retry_reads_the_accepts_anew(desk, forge):
    await desk.open().post()
    accept = forge.say("maintainer", f"/lensgate accept {desk.result.kept[0].id} Only we call this.")
    run_id = (await desk.review()).run_id
    assert len(load_job_with_accepts(run_id, RunOptions()).decisions) == 1

    forge.comments.remove(accept)

    assert load_job_with_accepts(run_id, RunOptions()).decisions == ()
