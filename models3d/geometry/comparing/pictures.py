"""A sheet of the new version, drawn beside the old one, over it, or coloured by its deviation from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PIL import Image

from meshcue.contract.drawing.shots import AGAINST_PART_IDS, Label, Line, Overlay, Panel, Sheet, Shot, ShownFile
from meshcue.contract.shapes.differences import Show
from models3d.geometry.box_tree import Rows, groups
from models3d.geometry.comparing.maps import legend_of
from models3d.geometry.comparing.report import stages_of
from models3d.geometry.comparing.stretches import Stretch, deviations_at, stretches_of
from models3d.geometry.comparing.study import Study
from models3d.geometry.placements import Floats
from models3d.geometry.rendering import colors
from models3d.geometry.rendering.caps import caps_of
from models3d.geometry.rendering.panel import set_up
from models3d.geometry.rendering.scalars import ScalarMap
from models3d.geometry.rendering.sheet import boxes_of, draw_sheet
from models3d.geometry.rendering.staging import SceneOf, Staging
from models3d.geometry.sections.cutting import frame_of
from models3d.tasks.comparing import Order

_MORE, _LESS = (196, 32, 40), (36, 92, 200)
_MOST_LABELS = 12


@dataclass(frozen=True, eq=False)
class Comparison:
    study: Study
    order: Order
    names: tuple[str, str]
    """Of the old version and the new."""
    scene_of: SceneOf

    def draw(self, sheet: Sheet, show: Show) -> tuple[Image.Image, list[Panel]]:
        first, scalars = sheet.shots[0], None
        count, marked = (
            self._section(first, with_outline=show != "side_by_side") if first.section else (None, Overlay())
        )
        if show == "side_by_side":
            shots = self._side_by_side(sheet)
        elif show == "overlay":
            shots = [self._overlaid(shot) for shot in sheet.shots]
        else:
            shots = list(sheet.shots)
            scalars = None if first.flat else dict.fromkeys(range(len(shots)), self._scalars())
        if count is not None:
            shots = [self._marked(shot, marked, count) if not self._is_old(shot) else shot for shot in shots]
        image, panels = draw_sheet(sheet.model_copy(update={"shots": tuple(shots)}), self.scene_of, scalars)
        values = {label.text for label in marked.labels}
        return image, [
            panel.model_copy(
                update={
                    "spots": tuple(spot for spot in panel.spots if spot.label not in values),
                    "out_of_tolerance": count,
                }
            )
            for panel in panels
        ]

    @cached_property
    def _legend(self) -> tuple[float, float]:
        return legend_of(self.study)

    @cached_property
    def _old_files(self) -> tuple[ShownFile, ...]:
        return tuple(
            ShownFile(
                artifact=file.artifact,
                first_part_id=AGAINST_PART_IDS + file.first_part_id,
                matrix=stage.T.ravel().tolist(),
            )
            for file, stage in zip(self.order.old, stages_of(self.study, self.order), strict=True)
        )

    def _is_old(self, shot: Shot) -> bool:
        return bool(shot.only) and min(shot.only or ()) >= AGAINST_PART_IDS

    def _old_ids(self, shot: Shot) -> tuple[int, ...]:
        """Where the shot shows only some parts: what those were."""
        old, new = self.order.old, self.order.new
        if self.study.is_scan or (shot.only is None and not shot.hidden):
            return tuple(AGAINST_PART_IDS + old[body.file].first_part_id + body.part for body in self.study.old)
        pairs = self.study.matching.pairs
        ids = {new[pair.new.file].first_part_id + pair.new.part: pair.old for pair in pairs}
        shown = set(ids).intersection(ids if shot.only is None else shot.only) - set(shot.hidden)
        return tuple(AGAINST_PART_IDS + old[ids[one].file].first_part_id + ids[one].part for one in sorted(shown))

    def _with_old(self, shot: Shot, **changes: object) -> Shot:
        """The new files stay first, since the first file's frame is the world."""
        only = shot.only and shot.only + self._old_ids(shot)
        return shot.model_copy(update={"files": shot.files + self._old_files, "only": only} | changes)

    def _overlaid(self, shot: Shot) -> Shot:
        old, new = self.names
        matte = tuple(file.model_copy(update={"color": colors.MATTE}) for file in shot.files)
        caption = f"{shot.caption} {new}, with {old} in blue".strip()
        return self._with_old(
            shot.model_copy(update={"files": matte}), ghost=shot.ghost + self._old_ids(shot), caption=caption
        )

    def _side_by_side(self, sheet: Sheet) -> list[Shot]:
        """With one camera, which has room for both."""
        shot = sheet.shots[0]
        box = boxes_of(sheet.model_copy(update={"shots": (shot, shot)}))[0]
        camera = set_up(shot if shot.close_up else self._with_old(shot), self.scene_of, *box[2:]).shot.camera
        shot = shot.model_copy(update={"camera": camera, "close_up": None, "frame": ()})
        new = shot.model_copy(update={"caption": self.names[1]})
        if not (old_ids := self._old_ids(shot)):
            return [new]
        return [self._with_old(shot, only=old_ids, ghost=(), overlay=Overlay(), caption=self.names[0]), new]

    def _scalars(self) -> ScalarMap:
        starts = [file.first_part_id for file in self.order.new]

        def values(part_ids: Rows, triangles: Rows, points: Floats) -> Floats:
            found = np.empty(len(points))
            for rows in groups(part_ids):
                file = int(np.searchsorted(starts, part_ids[rows[0]], "right")) - 1
                part = int(part_ids[rows[0]]) - starts[file]
                found[rows] = deviations_at(self.study, file, part, triangles[rows], points[rows])
            return found / self.study.unit

        reach, units = self._legend[1] / self.study.unit, self.order.units
        title = f"From {self.names[0]}" + (f", {units}" if units != "unspecified" else "")
        return ScalarMap(title, values, -reach, reach)

    def _section(self, shot: Shot, *, with_outline: bool) -> tuple[int, Overlay]:
        """How many stretches are out of tolerance, and those drawn, with the old version's outline."""
        cut, found = shot.section, list[tuple[int, Stretch]]()
        assert cut
        for index, file in enumerate(Staging(shot, self.scene_of).files):
            linear, shift = file.moves[0, :3, :3], file.moves[0, :3, 3]
            frame = frame_of(np.linalg.solve(linear, cut.point - shift), cut.normal @ linear)
            own = stretches_of(self.study, index, frame, file.solid.tolist(), self._legend[0])
            found += [(int(file.ids[stretch.part]), stretch) for stretch in own]
        lines = []
        if with_outline and (old_ids := self._old_ids(shot)):
            outlines = caps_of(Staging(self._with_old(shot, only=old_ids), self.scene_of)).outlines
            lines = [Line(points=ends, color=colors.RULE) for ends in outlines.tolist()]
        labels = []
        for part_id, stretch in sorted(found, key=lambda one: -abs(one[1].value)):
            color, text = _MORE if stretch.value > 0 else _LESS, f"{stretch.value / self.study.unit:+.3g}"
            lines.append(Line(points=stretch.points.tolist(), part_id=part_id, color=color))
            labels.append(Label(text=text, point=stretch.peak.tolist(), part_id=part_id, color=color))
        return len(found), Overlay(lines=tuple(lines), labels=tuple(labels[:_MOST_LABELS]))

    def _marked(self, shot: Shot, marked: Overlay, count: int) -> Shot:
        own, tolerance = shot.overlay, self._legend[0] / self.study.unit
        overlay = own.model_copy(update={"lines": marked.lines + own.lines, "labels": own.labels + marked.labels})
        caption = f"{self.names[1]}: {count} out of tolerance (±{tolerance:.3g} from {self.names[0]})"
        return shot.model_copy(update={"overlay": overlay, "caption": caption})
