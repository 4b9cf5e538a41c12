import numpy as np
from pytest import approx

from meshcue.contract.drawing.shots import Label, Sheet, Sight
from meshcue.contract.drawing.views import Camera, View
from models3d.geometry.rendering.sheet import draw_sheet
from models3d.geometry.rendering.viewpoints import MOST_PANELS, showing_all
from models3d.geometry.scene import Mesh, Part, Scene
from tests.geometry import meshes
from tests.geometry.rendering.drawing import Drawn, shot_of

BOX = meshes.alone(meshes.box())
TOP, FRONT, BOTTOM = (0, 0, 1), (0, -1, 0), (0, 0, -1)


def on(point, text="A", view=None, part_id=0, normal=None):
    return Sight(label=Label(text=text, point=point, normal=normal or point, part_id=part_id), view=view)


def panels_for(scene, sights):
    shots = showing_all(shot_of(), sights, lambda _: scene)
    panels = draw_sheet(Sheet(shots=shots, width=800, height=600), lambda _: scene)[1]
    spots = [spot for panel in panels for spot in panel.spots]
    assert sorted(spot.label for spot in spots) == sorted(sight.label.text for sight in sights)
    assert not any(spot.hidden for spot in spots)
    return panels


def test_one_view_is_used_where_it_is_enough():
    assert len(panels_for(BOX, [on(TOP), on(FRONT, "B")])) == 1


def test_marks_on_opposite_sides_get_captioned_panels():
    assert [panel.shot.caption for panel in panels_for(BOX, [on(TOP), on(BOTTOM, "B"), on(FRONT, "C")])] == [
        "A, C",
        "B",
    ]


def test_a_saved_view_comes_first_and_is_widened_to_hold_its_mark():
    view = View(camera=Camera(position=(-3, 0, 9), target=(-3, 0, 0), fov=20))
    (panel,) = panels_for(BOX, [on(TOP, view=view)])
    assert panel.shot.camera.position == view.camera.position


def test_a_saved_view_that_shows_nothing_is_passed_over():
    broken = View(camera=Camera(position=(1, 1, 1), target=(1, 1, 1)))
    assert len(panels_for(BOX, [on(TOP, view=broken)])) == 1


def test_many_saved_views_still_make_few_panels():
    sphere = meshes.sphere(3)
    points = sphere.vertices[sphere.triangles[np.random.default_rng(1).choice(1280, 30, False)]].mean(axis=1)
    views = [View(camera=Camera(position=tuple(point * 1.5), target=tuple(point))) for point in points]
    sights = [on(tuple(point), str(index), views[index]) for index, point in enumerate(points)]
    assert len(panels_for(meshes.alone(sphere), sights)) <= MOST_PANELS


def test_a_mark_inside_another_part_is_seen_through_it():
    nested = Scene([meshes.box()], [Part("core", 0), Part("case", 0, meshes.placement(8))])
    assert panels_for(nested, [on(TOP)])[0].shot.ghost == (1,)


def test_a_mark_in_a_closed_cavity_is_cut_open():
    outer, inner = meshes.box((4, 4, 4)), meshes.box()
    hollow = Mesh(
        np.vstack([outer.vertices, inner.vertices]), np.vstack([outer.triangles, inner.triangles[:, ::-1] + 8])
    )
    assert panels_for(meshes.alone(hollow), [on(BOTTOM, normal=TOP)])[0].shot.section


def test_a_close_up_is_centred_on_its_mark():
    drawn = Drawn(BOX, close_up=on((0.5, 0.5, -1), normal=BOTTOM).label)
    assert drawn.pixel_of((0.5, 0.5, -1)) == approx((99.5, 74.5), abs=0.1)
    assert drawn.setup.lens.eye[2] < -1
