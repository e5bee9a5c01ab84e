import pytest

from lensgate.adapters.config.patterns import check_pattern, to_globs
from lensgate.domain.globs import matches


@pytest.mark.parametrize(
    ("pattern", "hit", "miss"),
    [
        ("*.snap", "a/b/x.snap", "x.snap/code.py"),
        ("/*.snap", "x.snap", "a/x.snap"),
        ("./gen/**", "gen/a/b.py", "a/gen/b.py"),
        ("vendor/", "a/vendor/x.go", "vendor"),
        ("/vendor/", "vendor/x.go", "a/vendor/x.go"),
        ("src//admin", "src/admin/x.py", "src/administer.py"),
        ("**/admin/**", "admin/x.py", "admin.py"),
        ("src/*", "src/x.py", "src/a/x.py"),
        ("src/**.py", "src/a/b.py", "b.py"),
        ("app/[id]/**", "app/[id]/page.tsx", "app/x/page.tsx"),
        ("*.{js,map}", "a/x.map", "x.ts"),
        ("{**/a,**/b}/*.py", "x/b/y.py", "c/y.py"),
    ],
)
def test_a_pattern_means_what_its_writer_would_expect(pattern, hit, miss):
    globs = to_globs([check_pattern(pattern)])
    assert matches(hit, globs)
    assert not matches(miss, globs)


@pytest.mark.parametrize(
    "pattern",
    [
        "src\\admin\\**",
        "!keep.py",
        "../x",
        "/",
        ".",
        "C:/x",
        "a/**, b/**",
        "**/a/**,**/b/**",
        "*.snap *.map",
        "\u201c**/admin/**\u201d",
        "a/\u200b**",
        "{1..5000}",
    ],
)
def test_a_pattern_that_would_be_dead_is_refused(pattern):
    with pytest.raises(ValueError, match=r"pattern|no file"):
        check_pattern(pattern)
