import shutil

from orchestration.home import Home
from orchestration.warehouse import dbt


def test_the_dbt_unit_tests_of_the_accident_models_pass(fused_home, tmp_path):
    home = Home(shutil.copytree(fused_home.root, tmp_path / "copy", symlinks=True))
    results = dbt.invoke(
        home, "test", "--select", "staging.accidents,test_type:unit", "intermediate.accidents,test_type:unit"
    )
    assert dbt.problems(results) == []
    assert len(results) == 8
