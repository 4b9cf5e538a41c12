import { effect, untracked } from "@preact/signals";
import { camera } from "../state/camera";
import { audience, leader, leadersView, ownView, stopFollowing } from "../state/leading";
import { shownVersion } from "../state/project";
import { markable } from "../state/scene";
import { currentView, restoreView } from "../state/view";
import type { Pose } from "../viewer/pose";
import type { Viewer } from "../viewer/viewer";

/** The server passes on 15 views a second. */
const REPORT_MS = 66;

function bindFollowing({ view, afterFrame }: Viewer): void {
  let led: { pose: Pose; setting: string } | undefined;
  effect(() => {
    const seen = leadersView.value;
    if (!seen || !markable.value || seen.version !== shownVersion.value) {
      led = undefined;
      return;
    }
    untracked(() => {
      // Cutting and hiding cost far more than a camera move, so they are applied only when they change.
      const setting = JSON.stringify({ ...seen.view, camera: undefined });
      if (setting !== led?.setting) restoreView(seen.view);
      if (led) camera.peek()?.restore(seen.view.camera, "steady");
      led = { pose: view.destination, setting };
    });
  });
  // Whatever else moves the camera, the person has taken it back.
  afterFrame.add(() => {
    if (led && view.destination !== led.pose) stopFollowing();
  });
}

function bindReporting(viewer: Viewer): void {
  effect(() => {
    // Two people who follow each other would pass one view back and forth.
    if (!audience.value.followers || leader.value || !markable.value) return;
    let reported = "";
    let timer: ReturnType<typeof setTimeout> | undefined;
    const report = () => {
      timer = undefined;
      const view = currentView();
      const json = JSON.stringify(view);
      if (json !== reported) ownView.value = view;
      reported = json;
    };
    const reportSoon = () => void (timer ??= setTimeout(report, REPORT_MS));
    reportSoon();
    viewer.afterFrame.add(reportSoon);
    return () => {
      clearTimeout(timer);
      viewer.afterFrame.delete(reportSoon);
    };
  });
}

export function bindLeading(viewer: Viewer): void {
  bindFollowing(viewer);
  bindReporting(viewer);
}
