from orchestration.home import product


def test_only_code_counts_as_code(tmp_path, monkeypatch):
    def hash_with(name):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("select 1")
        product._hashes.cache_clear()
        return product.code_hash.__wrapped__("project", without=("project/other",))

    monkeypatch.setattr(product, "INSTALLED_IN", tmp_path)
    first = hash_with("project/models/a.sql")
    strays = ["logs/dbt.log", "target/compiled/a.sql", ".user.yml", "models/a.sql~", "other/b.sql"]
    assert {hash_with(f"project/{name}") for name in strays} == {first}
    assert hash_with("project/models/b.sql") != first
