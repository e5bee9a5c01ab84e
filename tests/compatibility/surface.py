"""All that a program can be written against, one fact a line.

After adding to it: python -m tests.compatibility.surface > tests/compatibility/surface.txt
"""

import dataclasses
import inspect

import duckdb
from typer.main import get_command

import lensgate
from lensgate.adapters.config.schemas import SCHEMAS
from lensgate.adapters.store import schema
from lensgate.cli.main import app
from lensgate.domain.backtest.result import Backtest, BacktestPlan
from lensgate.domain.evaluation.checkup import Checkup
from lensgate.domain.evaluation.result import Estimate, Evaluation
from lensgate.domain.learning import Draft
from lensgate.domain.options import ReviewOptions, RunOptions
from lensgate.domain.statistics import Statistics
from lensgate.flows.prefect.settings import load_prefect
from lensgate.reports.agent import AgentReport, Explanation

OUTPUTS = {
    "result": lensgate.ReviewResult,
    "dry-run": lensgate.Preview,
    "stats": Statistics,
    "learn": Draft,
    "doctor": Checkup,
    "eval": Evaluation,
    "eval-dry-run": Estimate,
    "mcp": AgentReport,
    "mcp-explain": Explanation,
    "backtest": Backtest,
    "backtest-dry-run": BacktestPlan,
}


def commands(command, name):
    flags = sorted(flag for each in command.params for flag in (*each.opts, *each.secondary_opts) if flag[0] == "-")
    yield from (f"{name} {flag}" for flag in flags)
    yield name
    for word, member in getattr(command, "commands", {}).items():
        yield from commands(member, f"{name} {word}")


def api():
    yield from (f"python {name}" for name in lensgate.__all__)
    for function, options in (("review", ReviewOptions), ("retry", RunOptions)):
        yield from (f"python {function}({field.name})" for field in dataclasses.fields(options))
    for function in (lensgate.load_result, lensgate.render):
        yield from (f"python {function.__name__}({name})" for name in inspect.signature(function).parameters)


def fields(name, root):
    """Each path with its types and values. A shape that comes again is given by the path where it came first."""
    first = {}

    def walk(path, node):
        if reference := node.get("$ref"):
            node = root["$defs"][reference.rpartition("/")[2]]
            if first.setdefault(reference, path) != path:
                yield f"{name} {path} like {first[reference]}"
                return
        values = node.get("enum", [node["const"]] if "const" in node else [])
        yield from (f"{name} {path} = {value}" for value in values)
        if not values and node.get("type") not in (None, "object", "array", "null"):
            yield f"{name} {path}: {node['type']}"
        for choice in node.get("anyOf", []):
            yield from walk(path, choice)
        inner = {f".{key}": each for key, each in node.get("properties", {}).items()}
        inner |= {"[]": node.get("items"), ".*": node.get("additionalProperties")}
        inner |= {f"[{index}]": each for index, each in enumerate(node.get("prefixItems", []))}
        for step, each in inner.items():
            if isinstance(each, dict):
                yield from walk(path + step, each)

    return walk("", root)


def views():
    with duckdb.connect() as connection:
        connection.execute(schema.tables() + schema.views())
        columns = "SELECT table_name, column_name, data_type FROM duckdb_columns WHERE schema_name = 'main'"
        return [f"view {view}.{column}: {kind}" for view, column, kind in connection.execute(columns).fetchall()]


def deployments():
    with load_prefect({}):
        from lensgate.flows.service.retention import retention
        from lensgate.flows.service.review import review
        from lensgate.flows.service.sweep import sweep

    return [
        f"deployment {flow.name} {name}" for flow in (review, sweep, retention) for name in flow.parameters.properties
    ]


def surface():
    lines = {*commands(get_command(app), "lensgate"), *api(), *views(), *deployments()}
    for name, shape in OUTPUTS.items():
        lines.update(fields(name, shape.model_json_schema(mode="serialization")))
    for name, shape in SCHEMAS.items():
        lines.update(fields(f"{name}.yaml", shape.model_json_schema()))
    return sorted(lines)


if __name__ == "__main__":
    print(*surface(), sep="\n")
