// What a comparison adds to the stage.

import { useLayoutEffect, useRef } from "preact/hooks";
import { comparisonView, otherCanvas, otherDrawn, otherSpot, otherVersion } from "../../state/beside";
import { shownVersion } from "../../state/project";
import { step } from "../../state/walk";
import { text } from "../../text";
import { versionWords as words } from "../../text/versions";
import { WalkBar } from "./WalkBar";

function OtherSpot() {
  if (!otherSpot.value) return null;
  const { label, x, y } = otherSpot.value;
  return (
    <div class="other-spot" style={{ left: `${x}px`, top: `${y}px` }} aria-hidden="true">
      <span class="beacon" />
      <span class="badge" data-state="sent">
        {label}
      </span>
    </div>
  );
}

/** It stays mounted once it has been shown, because a page gets only a few WebGL contexts. */
export function Comparing() {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => void (otherCanvas.value = canvas.current ?? undefined), []);
  const [view, other = "", shown = ""] = [comparisonView.value, otherVersion.value, shownVersion.value];
  const drawn = otherDrawn.value === other;
  const loading = text.stage.loading(other);
  return (
    <>
      <div class="other-pane" hidden={view !== "side"} aria-busy={!drawn}>
        <canvas ref={canvas} role="img" aria-label={words.otherModel(other)} />
        <OtherSpot />
        <p class="pane-name">{drawn ? other : loading}</p>
      </div>
      {view === "side" && <p class="pane-name">{shown}</p>}
      {view === "overlay" && (
        <p class="pane-name ghost" aria-busy={!drawn}>
          {drawn ? words.ghost(other, shown) : loading}
        </p>
      )}
      {step.value && <WalkBar />}
    </>
  );
}
