from pathlib import Path

from lensgate.stages.pipeline import diagram


def test_the_manual_has_the_generated_diagram():
    page = Path(__file__).parents[2] / "docs" / "architecture.md"

    assert f"```mermaid\n{diagram()}\n```" in page.read_text(), f"Put this in {page.name}:\n{diagram()}"
