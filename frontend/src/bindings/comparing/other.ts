// The other version: through the shown one, or beside it on a second canvas with the same camera.

import { computed, effect, signal, untracked } from "@preact/signals";
import { Vector3 } from "three";
import { call, callLong, callPages } from "../../api/client";
import { project } from "../../api/page";
import { MOUSE_SCHEMES } from "../../mouse-schemes";
import { report } from "../../state/alert";
import { following } from "../../state/answers";
import { comparisonView, otherCanvas, otherDrawn, otherSpot, otherVersion } from "../../state/beside";
import { question } from "../../state/comparing";
import { selectedMark } from "../../state/marks";
import { mouseScheme, shading } from "../../state/preferences";
import { shownVersion } from "../../state/project";
import { sceneRevision } from "../../state/scene";
import { siteOf } from "../../state/threads";
import { explode } from "../../state/view";
import { step } from "../../state/walk";
import { Ghost } from "../../viewer/comparing/ghost";
import { link } from "../../viewer/comparing/linking";
import { Model } from "../../viewer/model";
import { navigate } from "../../viewer/navigation";
import { Viewer } from "../../viewer/viewer";
import { arrangement } from "../appearance";
import { fetchDisplay } from "../loading";
import { poseFor, stagePointOf } from "./places";

/** A mark that has moved by this share of the camera's distance would leave the other picture. */
const FAR_MOVE = 0.12;

/** Its files, standing where the comparison lays them on the shown version's stage. */
const other = following(
  () =>
    otherVersion.value !== undefined && {
      version: shownVersion.value,
      against: otherVersion.value,
      align: !step.value && question.value && question.value.input.align,
      frame: sceneRevision.value,
    },
  async ({ version, against, align }, abort) => {
    const [{ against_stages }, scene, pages] = await Promise.all([
      callLong("compare", { project, version, against, align, limit: 1, stage: true }),
      call("scene", { project, version: against }),
      callPages("marks", { project, version: against }),
    ]);
    const files = scene.files.map(async (file, index) => ({
      file: { ...file, stage: against_stages?.[index] ?? file.stage },
      display: await fetchDisplay(file.url, true, abort),
    }));
    const sites = new Map(pages.flatMap(({ marks }) => marks.map((mark) => [mark.label, siteOf(mark)] as const)));
    return { version: against, files: await Promise.all(files), sites };
  },
);

const isBeside = computed(() => comparisonView.value === "side");
const isWalking = computed(() => step.value !== undefined);
const isOver = computed(() => comparisonView.value === "overlay");
/** The second viewer, once it shows `other`. */
const beside = signal<{ viewer: Viewer } | undefined>(undefined);
const ghost = signal<Ghost | undefined>(undefined);

/** Hands over what `create` makes, unless the returned function is called first. */
function whenMade<Made extends Model | Ghost>(
  create: (abort: AbortSignal) => Promise<Made>,
  take: (made: Made) => void,
): () => void {
  const stop = new AbortController();
  create(stop.signal).then(
    (made) => (stop.signal.aborted ? made.dispose() : take(made)),
    (error: unknown) => stop.signal.aborted || report(error),
  );
  return () => stop.abort();
}

function bindOverlay(main: Viewer): void {
  effect(() => {
    const loaded = isOver.value && other.answer.value;
    if (!loaded) return;
    const stop = whenMade(
      (abort) => Ghost.create(loaded.files, main, abort),
      (made) => main.showThrough((ghost.value = made)),
    );
    return () => {
      stop();
      main.showThrough((ghost.value = undefined));
    };
  });
  effect(() => {
    ghost.value?.explode(explode.value);
    main.redraw();
  });
}

function bindSecondViewer(main: Viewer, second: Viewer, shift: Vector3): void {
  navigate(second, () => MOUSE_SCHEMES[mouseScheme.peek()]);
  link(main, second, shift, () => beside.peek() !== undefined);
  effect(() => {
    const loaded = isBeside.value && other.answer.value;
    if (!loaded) return;
    const stop = whenMade(
      (abort) => Model.create(loaded.files, second, abort),
      (model) => {
        second.show(model);
        beside.value = { viewer: second };
        main.redraw();
      },
    );
    return () => {
      stop();
      second.show(undefined);
      beside.value = otherSpot.value = undefined;
    };
  });

  effect(() => {
    if (!beside.value || !arrangement.value) return;
    const visible = second.model?.assembly.map((part) => !part.helper) ?? [];
    second.model?.arrange({ visible, ghosts: [], explosion: explode.value });
    second.model?.style(shading.value, { selected: new Set() });
    second.solid = main.solid;
    second.cut(main.section, false);
  });

  const placeSpot = () => {
    const label = selectedMark.value;
    const site = beside.value && other.answer.value?.sites.get(label ?? "");
    const point = site && stagePointOf(second, site);
    const pixel = point && second.view.pixelOf(point);
    otherSpot.value = pixel && label ? { label, ...pixel } : undefined;
  };
  second.afterFrame.add(() => untracked(placeSpot));
  effect(placeSpot);
}

/** Each step flies to its place. A lost mark has one only on the other version, and one that moved far has two. */
function bindSteps(main: Viewer, shift: Vector3): void {
  effect(() => {
    if (!isWalking.value) return;
    const began = main.view.destination;
    return () => main.view.glideTo(began);
  });
  const places = computed(() => {
    const { mark, change } = step.value ?? {};
    return JSON.stringify([mark?.label, mark ? siteOf(mark) : change?.site]);
  });
  effect(() => {
    const second = places.value ? beside.value?.viewer : undefined;
    shift.set(0, 0, 0);
    main.redraw();
    const { mark, change } = step.peek() ?? {};
    const now = mark ? siteOf(mark) : change?.site;
    const then = mark && other.answer.peek()?.sites.get(mark.label);
    const before = second && then && poseFor(second, then);
    const pose = (now && poseFor(main, now)) ?? before;
    if (!pose) return;
    if (before && before.target.distanceTo(pose.target) > FAR_MOVE * pose.distance) {
      shift.subVectors(before.target, pose.target);
    }
    main.view.glideTo(pose);
  });
}

export function bindOtherVersion(main: Viewer): void {
  const shift = new Vector3();
  other.failure.subscribe((failure) => failure && report(failure));
  effect(() => {
    otherDrawn.value = ghost.value || beside.value ? other.answer.value?.version : undefined;
  });
  bindOverlay(main);
  bindSteps(main, shift);
  let second: Viewer | undefined;
  effect(() => {
    const canvas = isBeside.value && otherCanvas.value;
    if (!canvas || second) return;
    untracked(() => {
      second = Viewer.on(canvas);
      if (second) bindSecondViewer(main, second, shift);
    });
  });
}
