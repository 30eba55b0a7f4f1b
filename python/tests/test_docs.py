"""The code in the manual and in the docstrings runs."""

import doctest
import importlib
import re

import pytest
from models import ROOT, in_new_process


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "python/README.md"])
def test_a_page_runs_away_from_the_checkout(page, tmp_path, monkeypatch):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    assert blocks and in_new_process("\n".join([*blocks, "print('done')"])).endswith("done")


@pytest.mark.parametrize("module", ["_functions", "_tasks"])
def test_the_examples_in_docstrings_hold(module):
    failed, attempted = doctest.testmod(importlib.import_module(f"puzzle_search.{module}"))
    assert failed == 0 < attempted


def test_importing_loads_nothing_slow():
    loaded = set(in_new_process("print(*sys.modules)").split())
    assert "puzzle_search" in loaded and not loaded & {"networkx", "numpy", "json", "fractions", "dataclasses"}
