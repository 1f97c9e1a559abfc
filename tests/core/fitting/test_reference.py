"""The examples in docs/reference.md run, and give what their comments say."""

import re
from pathlib import Path

import pytest
from numpy.testing import assert_allclose


@pytest.mark.filterwarnings("error")
def test_the_examples():
    page = (Path(__file__).parents[3] / "docs" / "reference.md").read_text("utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert_allclose(names["posterior"].mode, 6 / 19)
    assert_allclose(names["spam_filter"].predict_proba([[1, 0, 0]]), [[1 / 3, 2 / 3]])
    assert_allclose(names["heights"].predict_proba([[4]]), 1 / 2)
