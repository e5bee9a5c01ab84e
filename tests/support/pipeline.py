"""Holding a real run's tasks to the declared pipeline."""

from lensgate.stages.pipeline import PIPELINE


def assert_runs_the_pipeline(tasks, without):
    """Every stage but those named has a task, no task is of another stage, and none starts before its turn."""
    by_stage = {}
    for task in tasks:
        by_stage.setdefault(task["name"].partition(":")[0], []).append(task)
    assert set(by_stage) == {stage.name for stage in PIPELINE} - set(without)
    for stage in PIPELINE:
        for before in (each for each in stage.after if each.name in by_stage):
            first_end = min(task["end_time"] for task in by_stage[before.name])
            assert all(first_end <= task["start_time"] for task in by_stage.get(stage.name, ())), (before, stage)
