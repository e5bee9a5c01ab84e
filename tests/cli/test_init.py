from tests.support.reviews import findings, injection, proposal, vote


def test_a_critical_bug_passes_with_a_warning_until_the_flag_or_init_makes_it_block(cli, repo, models):
    models.on("findings", findings(proposal(category="logic"))).on("vote", vote(True) | {"severity": "critical"})

    def review(*flags):
        return cli("review", "--profile", "bugs", *flags, cwd=repo.path)

    injection(repo)
    passed = review()
    said = " ".join(passed.out.split())
    assert (passed.code, "1 critical finding" in said, "--block-at critical" in said) == (0, True, True)
    assert review("--block-at", "critical").code == 1
    assert cli("init", cwd=repo.path).code == 0
    assert review().code == 1


def test_init_writes_at_the_root_and_overwrites_nothing(cli, repo):
    repo.write({".lensgate/config.yml": "exclude: [gen/]\n", "src/a.py": ""})
    first = cli("init", cwd=repo.path / "src")
    assert first.code == 0, first.err
    folder = repo.path / ".lensgate"
    assert sorted(path.name for path in folder.iterdir()) == ["config.yml", "lens-policy.yaml", "product-context.yaml"]
    (folder / "lens-policy.yaml").write_text("# mine\n")
    assert "Wrote" not in cli("init", cwd=repo.path).out
    assert (folder / "lens-policy.yaml").read_text() == "# mine\n"
    assert cli("lenses", "validate", cwd=repo.path).code == 0
