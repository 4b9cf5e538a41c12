from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from meshcue.contract.quality.checks import verdict_of
from meshcue.contract.quality.profiles import CHECK_IDS
from models3d.geometry.checks.registry import CHECKS
from tests.geometry.checks.judging import block, judged, subject
from tests.geometry.meshes import random_scene

ROOT = Path(__file__).parents[3]


def test_the_reference_has_every_check_of_the_profiles():
    printed = (ROOT / "docs/checks.md").read_text("utf-8")
    assert {line.split()[1] for line in printed.splitlines() if line.startswith("### ")} == CHECK_IDS


def test_an_error_is_a_skip_that_keeps_the_verdict_from_passing():
    result = replace(CHECKS["GEO-002"], find=lambda _: 1 / 0).judge(subject(block(1)), "fail")
    assert (result.status, verdict_of([result])) == ("skip", "warn")


@pytest.mark.parametrize("seed", range(6))
def test_every_check_finishes_on_a_heap_of_random_triangles_and_says_the_same_twice(seed):
    for check in (check for check in CHECKS if not check.startswith("RND")):
        first, second = (judged(check, random_scene(np.random.default_rng(seed), 9)) for _ in range(2))
        assert first == second
