import pytest
import yaml

from poststrat.core.settings import StrictLoader, read_yaml
from poststrat.layout import CONFIG_DIR, PACKAGE_DIR

SHIPPED = [*sorted(CONFIG_DIR.glob("*.yaml")), *sorted(PACKAGE_DIR.rglob("*.yaml"))]


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_our_own_files_pass_the_checks_that_their_faster_reader_skips(path):
    assert read_yaml(path) == yaml.load(path.read_bytes(), StrictLoader)
