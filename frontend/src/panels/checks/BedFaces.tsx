import { RotateCcw } from "lucide-preact";
import type { Point } from "../../api/messages";
import { askForBedFace, gate, setBedFace } from "../../state/checks";
import { partName } from "../../state/parts";
import { checkWords as words } from "../../text/checks";
import { IconButton } from "../buttons";

function directionOf(normal: Point): string {
  const axis = normal.findIndex((value) => Math.abs(value) > 0.9999);
  const signed = axis < 0 ? normal.map((value) => value.toFixed(2)).join(", ") : "";
  return (signed || `${(normal[axis] ?? 0) < 0 ? "-" : "+"}${"XYZ".charAt(axis)}`).replaceAll("-", "−");
}

export function BedFaces() {
  const faces = gate.answer.value?.bed_faces ?? [];
  return (
    <div class="field">
      <span>{words.bed}</span>
      <div>
        <button type="button" class="button" onClick={askForBedFace}>
          {words.chooseBed}
        </button>
        {faces.map(({ part_id, normal }, index) => (
          <p key={part_id} class="bed-face">
            <span class="clipped">{partName(part_id)}</span>
            <span class="muted">{words.facing(directionOf(normal))}</span>
            <IconButton icon={RotateCcw} label={words.resetBed(index + 1)} onClick={() => setBedFace(part_id)} />
          </p>
        ))}
      </div>
    </div>
  );
}
