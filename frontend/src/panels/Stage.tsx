import { computed } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { leader } from "../state/leading";
import { shownVersion, status } from "../state/project";
import { markable, reloadScene, scene, sceneFailure, webGlMissing } from "../state/scene";
import { wantedFace } from "../state/section";
import { explode, explodeOpen, section } from "../state/view";
import { text } from "../text";
import { activeTool } from "../tools/table";
import { Alerts, FollowingBanner, Notices, VersionBanner } from "./banners";
import { Explanation } from "./Explanation";
import { Gauge } from "./Gauge";
import { Labels } from "./Labels";
import { NoteEditor } from "./NoteEditor";
import { onDemand } from "./onDemand";
import { BuildBanners, ResultBanners, StageResults } from "./StageResults";
import { ToolStrip } from "./ToolStrip";
import { ViewCube } from "./ViewCube";
import { ViewRail } from "./ViewRail";

const ViewControls = onDemand(async () => (await import("./ViewControls")).ViewControls);
const SectionHandle = onDemand(async () => (await import("./ViewControls")).SectionHandle);
const hasViewControls = computed(
  () => Boolean(section.value ?? wantedFace.value) || explodeOpen.value || explode.value > 0,
);

export interface StageProps {
  attachViewer: (canvas: HTMLCanvasElement) => void;
}

function Obstacle() {
  if (webGlMissing.value) return <Explanation title={text.stage.noWebGl} detail={text.stage.noWebGlDetail} />;
  if (status.value && !shownVersion.value) {
    return <Explanation title={text.versions.none} detail={text.versions.noneDetail} />;
  }
  if (!sceneFailure.value) return markable.value ? null : <span class="spinner" />;
  return (
    <Explanation title={text.connection.failed} detail={sceneFailure.value}>
      <button type="button" class="button" onClick={reloadScene}>
        {text.retry}
      </button>
    </Explanation>
  );
}

/** A person can orbit in the middle of a note and type on. Any other field lets go, which frees the shortcuts. */
function keepNoteFocused(event: MouseEvent): void {
  event.preventDefault();
  const focused = document.activeElement;
  if (focused instanceof HTMLElement && !focused.closest(".note-editor")) focused.blur();
}

export function Stage({ attachViewer }: StageProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    if (canvas.current) attachViewer(canvas.current);
  }, [attachViewer]);

  return (
    <main class="stage" data-following={leader.value !== undefined} aria-busy={!markable.value && !webGlMissing.value}>
      <canvas
        ref={canvas}
        role="application"
        tabIndex={0}
        onMouseDown={keepNoteFocused}
        aria-label={scene.value ? text.stage.model(scene.value.version.name) : text.loading}
        data-cursor={wantedFace.value ? "crosshair" : markable.value ? activeTool.value.cursor : "default"}
      />
      <div class="crosshair" />
      <Gauge />
      <Labels />
      <StageResults />
      {hasViewControls.value && <SectionHandle />}
      <Obstacle />
      <div class="banners">
        {hasViewControls.value && <ViewControls />}
        <Alerts />
        <FollowingBanner />
        <BuildBanners />
        <VersionBanner />
        <ResultBanners />
        <Notices />
      </div>
      {scene.value && !webGlMissing.value && <ViewCube />}
      {scene.value && !webGlMissing.value && <ViewRail />}
      <ToolStrip />
      <NoteEditor />
    </main>
  );
}
