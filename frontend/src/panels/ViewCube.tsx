import { camera, heading, HEADINGS, type StandardView } from "../state/camera";
import { text } from "../text";

const FACES: StandardView[] = ["front", "back", "left", "right", "top", "bottom"];
const STEPS = [-1, 0, 1];

/** From the middle of a face, or from the edge or corner that is `right` and `up` of it. */
function lookFrom(face: StandardView, right: number, up: number): void {
  const { yaw, pitch } = HEADINGS[face];
  const forward = Math.cos(pitch) - up * Math.sin(pitch);
  const height = Math.sin(pitch) + up * Math.cos(pitch);
  const turned = { yaw: yaw + Math.atan2(right, forward), pitch: Math.atan2(height, Math.hypot(right, forward)) };
  camera.value?.fit(right || up ? turned : HEADINGS[face]);
}

export function ViewCube() {
  const { yaw, pitch } = heading.value;
  return (
    <div class="view-cube" role="group" aria-label={text.stage.views}>
      <div style={{ transform: `rotateX(${-pitch}rad) rotateY(${-yaw}rad)` }}>
        {FACES.map((face) => (
          <button
            key={face}
            type="button"
            style={{
              transform: `rotateY(${HEADINGS[face].yaw}rad) rotateX(${HEADINGS[face].pitch}rad) translateZ(var(--half))`,
            }}
            // A face may be turned away, where focus would not show. The number keys reach them all.
            tabIndex={-1}
            onClick={({ target }) => {
              const { right = 0, up = 0 } = (target as HTMLElement).dataset;
              lookFrom(face, Number(right), Number(up));
            }}
          >
            {STEPS.flatMap((down) =>
              STEPS.map((right) => (
                <span key={`${right} ${down}`} data-right={right} data-up={-down}>
                  {!right && !down && text.commands.views[face]}
                </span>
              )),
            )}
          </button>
        ))}
      </div>
    </div>
  );
}
