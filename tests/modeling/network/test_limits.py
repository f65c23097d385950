import pytest

from modeling import ModelError, Network
from modeling.network import checking, formats, network
from modeling.network.formats import parts

PAIR = Network.uniform({"a": "xy", "b": "xyz"}, [("a", "b")])


@pytest.mark.parametrize(
    ("module", "limit", "size"),
    [(checking, "MAX_VARIABLES", 2), (parts, "MAX_FILE_CELLS", 8), (formats, "MAX_FILE_BYTES", 0)],
)
def test_a_file_at_a_limit_is_read_and_one_past_it_refused(tmp_path, monkeypatch, module, limit, size):
    PAIR.write(path := tmp_path / "pair.bif")
    size = size or path.stat().st_size
    monkeypatch.setattr(module, limit, size)
    assert Network.read(path).arcs == PAIR.arcs
    monkeypatch.setattr(module, limit, size - 1)
    with pytest.raises(ModelError, match=r"pair\.bif.*limit"):
        Network.read(path)


def test_a_joint_posterior_has_a_limit(monkeypatch):
    monkeypatch.setattr(network, "MAX_JOINT_CELLS", 5)
    with pytest.raises(ModelError, match="6 cells; the limit is 5"):
        PAIR.joint(["a", "b"])
