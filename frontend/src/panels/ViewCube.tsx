import { camera, heading, HEADINGS, type StandardView } from "../state/camera";
import { text } from "../text";

const FACES: StandardView[] = ["front", "back", "left", "right", "top", "bottom"];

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
            onClick={() => camera.value?.fit(face)}
          >
            {text.commands.views[face]}
          </button>
        ))}
      </div>
    </div>
  );
}
