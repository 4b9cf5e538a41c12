"""A study as it is stored and answered: in each file's own frame and units, with ids and words."""

from typing import Any

import numpy as np

from meshcue.contract import rounding
from meshcue.contract.message import Message
from meshcue.contract.shapes.differences import Change, Differences, FeatureChange, PartChange
from models3d.geometry.carrying.fates import abridged
from models3d.geometry.comparing.edits import Edit, FeatureEdit
from models3d.geometry.comparing.faceting import is_drawn
from models3d.geometry.comparing.feature_edits import words_of
from models3d.geometry.comparing.revisions import motion_of, revision_edits
from models3d.geometry.comparing.scans import scan_edits, statistics
from models3d.geometry.comparing.study import Study
from models3d.geometry.comparing.ties import BESIDE, Cover, FileFrame, Footprint, Seen
from models3d.geometry.comparing.totals import size_of, volume_of, volumes_of
from models3d.geometry.features.describing import describe
from models3d.geometry.features.feature import PlacedFeature
from models3d.geometry.matching import Body
from models3d.geometry.placements import place_boxes, place_points
from models3d.geometry.pointing.coverage import runs_of
from models3d.geometry.scene import Matrix
from models3d.tasks.comparing import Order

_MOST_CHANGES = 5_000


class Report(Message):
    differences: Differences
    footprints: list[Footprint]
    """One a change."""
    stages: list[list[float]]


def report_of(study: Study, order: Order) -> Report:
    every = sorted(scan_edits(study) if study.is_scan else revision_edits(study), key=lambda edit: -edit.distance)
    edits, writer = every[:_MOST_CHANGES], _Writer(study, order)
    deviation = statistics(study) if study.is_scan or study.tolerance else None
    distances = [edit.distance / study.unit for edit in edits] + ([deviation.max, -deviation.min] if deviation else [])
    to_file = _inverse(study.new_frames[0])
    before, after = volumes_of(study.old, study.new)
    # The sides of a box around a scan that lies askew say nothing, so they are taken along the reference's axes.
    upright = study.rest @ _inverse(study.base) if study.align and not study.old_is_scan else np.eye(4)
    old, new = _sized(study)
    sizes = size_of(old, to_file @ upright @ study.base), size_of(new, to_file @ upright)
    features = [writer.feature(feature) for edit in edits for feature in edit.features]
    transform = to_file @ study.rest @ _inverse(study.base) @ study.new_frames[0]
    differences = Differences(
        units=order.units,
        max_distance=rounding.significant(max(distances, default=0), 4),
        volume=(_cubed(before, study.unit), _cubed(after, study.unit)),
        size=tuple(rounding.coordinates(size, 1000 * size.max()) for size in sizes),
        changes=[writer.change(edit) for edit in edits],
        parts=None if study.is_scan else writer.parts(every) or None,
        features=features or None,
        deviation=deviation,
        transform=(transform.round(9) + 0.0).tolist() if study.align else None,
        note=_note(study, order, every),
    )
    stages = [stage.T.ravel().tolist() for stage in stages_of(study, order)]
    return Report(differences=differences, footprints=[writer.footprint(edit) for edit in edits], stages=stages)


def _sized(study: Study) -> tuple[list[Body], list[Body]]:
    """Files that stand side by side have no bounds together. The first that has a predecessor stands for them."""
    if not study.apart:
        return study.old, study.new
    old, new = _sized_files(study)
    return [body for body in study.old if body.file == old], [body for body in study.new if body.file == new]


def _sized_files(study: Study) -> tuple[int, int]:
    return min(study.partners.items(), key=lambda files: files[1], default=(0, 0))


def stages_of(study: Study, order: Order) -> list[Matrix]:
    """From each old file's frame to the new version's stage, on the file that holds its parts now."""
    stages = []
    for file, frame in enumerate(study.old_frames):
        partner = study.partners.get(file, 0)
        stand = np.reshape(order.stands[partner], (4, 4)).T
        stages.append(stand @ _inverse(study.new_frames[partner]) @ study.base @ frame)
    return stages


def _note(study: Study, order: Order, edits: list[Edit]) -> str | None:
    notes = []
    if study.old_is_partial or study.new_is_partial:
        which = "`against`" if study.old_is_partial else "This version"
        notes.append(f"{which} is an open surface and is taken as a partial scan: what it lacks is no change.")
    if study.is_scan and study.lies_apart:
        remedy = "No pose fits: check their units, and that they are one part." if study.align else "Give `align`."
        notes.append(f"The two do not lie on each other, so these distances are not deviations. {remedy}")
    if study.apart:
        notes.append(f"`size` is that of {order.new[_sized_files(study)[1]].name} alone.")
    if len({float(frame[0, 0]) for frame in study.new_frames}) > 1:
        notes.append("A change's and a feature's numbers are in its own file's units; `units` is for the rest.")
    if study.is_scan and (share := study.scanned.stray_share):
        notes.append(
            f"Spikes of one vertex and loose specks are left out as scanning faults: {100 * share:.2g}% of the scan."
        )
    if len(edits) > _MOST_CHANGES:
        notes.append(f"Only the deepest {_MOST_CHANGES:,} of {len(edits):,} changes are listed: give a `tolerance`.")
    regions = [] if study.is_scan else [edit for edit in edits if edit.kind in ("added", "removed", "reshaped")]
    if not all(map(is_drawn, {body for edit in regions for body in edit.old + edit.new})):
        notes.append("Features of very large or freeform meshes are not listed. A mark on one still tells its change.")
        if any(all(map(is_drawn, side)) for side in (study.old, study.new)):
            notes.append("If one version is a scan, ask for a best fit (`align`), so that its noise is no change.")
    return " ".join(notes) or None


class _Writer:
    def __init__(self, study: Study, order: Order) -> None:
        self._study, self._sides = study, (order.old, order.new)

    def change(self, edit: Edit) -> Change:
        body, new = (edit.new + edit.old)[0], self._sides[1]
        file = body.file if edit.new else self._study.partners.get(body.file, 0)
        frame = self._study.new_frames[file]
        unit, to_file = float(frame[0, 0]), _inverse(frame)
        size = 1e4 * edit.size / unit
        low, high = place_boxes(to_file[None], edit.bounds[None])[0]
        words = abridged(words_of(one.pair, one.features)[1] for one in edit.features)
        return Change(
            kind=edit.kind,
            text=edit.text or "; ".join(words) or None,
            part=body.name,
            part_id=self._id(body, 1) if edit.new else None,
            file=new[file].name if len(new) > 1 else None,
            point=rounding.coordinates(place_points(to_file, edit.point), size),
            bounds=(rounding.coordinates(low, size), rounding.coordinates(high, size)),
            area=rounding.significant(edit.area / unit**2, 3),
            distance=rounding.significant(edit.distance / unit, 4),
        )

    def feature(self, edit: FeatureEdit) -> FeatureChange:
        pair, old, new = edit.pair, edit.features.old, edit.features.new
        status, text = words_of(pair, edit.features)
        feature = new or old
        assert feature
        center = feature.center if new or feature.center is None else place_points(pair.transform, feature.center)
        fields = {
            "id": new and describe(new, self._sides[1][pair.new.file].first_part_id).id,
            "against_id": old and describe(old, self._sides[0][pair.old.file].first_part_id).id,
            "point": None
            if center is None
            else rounding.coordinates(center, 1e4 * pair.new.size / pair.new.frame[0, 0]),
        }
        return FeatureChange.model_validate(
            fields | {"status": status, "kind": feature.kind, "text": text, "part": pair.new.name}
        )

    def parts(self, edits: list[Edit]) -> list[PartChange]:
        matching, unit = self._study.matching, self._study.unit
        changed = {body for edit in edits if edit.kind != "moved" for body in edit.old + edit.new}
        moved = {body for edit in edits if edit.kind == "moved" and len(edit.new) == 1 for body in edit.new}
        rows: list[dict[str, Any]] = []
        for side, bodies, status in ((1, matching.added, "added"), (0, matching.removed, "removed")):
            for body in bodies:
                volume = _cubed(volume_of(body), unit)
                ids = {"part_id" if side else "against_part_id": self._id(body, side)}
                volumes = volume and ((None, volume) if side else (volume, None))
                rows.append(ids | {"part": body.name, "status": status, "volume": volumes})
        for pair in matching.pairs:
            row: dict[str, Any] = (
                {"status": "renamed", "was": pair.old.name}
                if pair.renamed and _named(pair.old) and _named(pair.new)
                else {}
            )
            if pair.new in moved:
                distance, angle = motion_of(pair)
                row |= {"status": "moved", "distance": rounding.significant(distance / unit, 4), "angle": angle or None}
                row["scale"] = pair.growth if pair.growth != 1 else None
            if (pair.old in changed and pair.new in changed) or row.get("scale"):
                both = tuple(_cubed(volume_of(body), unit) for body in (pair.old, pair.new))
                row |= {"status": "changed", "volume": both if any(both) else None}
            if row:
                ids = {"part_id": self._id(pair.new, 1), "against_part_id": self._id(pair.old, 0)}
                rows.append(row | ids | {"part": pair.new.name})
        return [PartChange.model_validate(row) for row in sorted(rows, key=lambda row: row["status"] == "renamed")]

    def footprint(self, edit: Edit) -> Footprint:
        cloud = edit.cloud.round(6 - int(np.log10(edit.size))).tolist()
        sides = self._seen(edit, 0), self._seen(edit, 1)
        return Footprint(cloud=cloud, reach=edit.reach, beside=BESIDE * edit.size, sides=sides)

    def _seen(self, edit: Edit, side: int) -> Seen:
        study, bodies = self._study, edit.new if side else edit.old
        frames = study.new_frames if side else [edit.motion @ frame for frame in study.old_frames]
        files = [
            FileFrame(
                first_part_id=self._sides[side][file].first_part_id,
                part_count=len(study.models[side][file].scene.parts),
                matrix=_inverse(frames[file]).tolist(),
            )
            for file in {body.file for body in bodies} or range(len(frames))
        ]
        is_whole = edit.kind in ("moved", "part_added", "part_removed")
        covered = [(body, body.triangles) for body in bodies] if is_whole else []
        for one in edit.features:
            feature: PlacedFeature | None = one.features.new if side else one.features.old
            covered += [(one.pair.new if side else one.pair.old, feature.triangles)] if feature else []
        covers = [
            Cover(part_id=self._id(body, side), runs=None if own is None else runs_of(own)) for body, own in covered
        ]
        return Seen(files=files, part_ids=[self._id(body, side) for body in bodies], covers=covers)

    def _id(self, body: Body, side: int) -> int:
        return self._sides[side][body.file].first_part_id + body.part


def _named(body: Body) -> bool:
    """By its file's contents, and not after the file or the part that it is a shell of."""
    return body.triangles is None and bool(body.scene.parts[body.part].name)


def _cubed(volume: float | None, unit: float) -> float | None:
    return volume and rounding.significant(volume / unit**3, 7)


def _inverse(matrix: Matrix) -> Matrix:
    return np.linalg.inv(matrix).astype(np.float64)
