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
