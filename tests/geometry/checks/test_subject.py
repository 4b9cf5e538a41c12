from pytest import approx

from meshcue.contract.quality.profiles import Limits
from models3d.geometry.checks.subject import File, Subject
from tests.geometry.meshes import alone, box, placement


def test_a_placed_part_is_judged_upright_in_millimetres_and_told_in_its_files_frame():
    metres_y_up = placement(1000, turn=(90, 0, 0))
    subject = Subject([File(alone(box(), placement(move=(1, 2, 3))), metres_y_up)], Limits())
    spot = subject.spot(0, (0, 1, 0))
    assert spot.point == approx((1000, -3000, 3000))
    assert subject.places([spot])[0].point == approx((1, 3, 3))
