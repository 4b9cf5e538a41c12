import { computed, effect, type ReadonlySignal } from "@preact/signals";
import { legend, probe, type PaintedMap } from "../../state/maps";
import { paintMap } from "../../viewer/comparing/color-map";
import { readMap, valueAt } from "../../viewer/comparing/map-file";
import type { Pixel } from "../../viewer/view";
import type { Viewer } from "../../viewer/viewer";
import { arrangement } from "../appearance";
import { model } from "../loading";

export function bindMaps(viewer: Viewer, painted: ReadonlySignal<PaintedMap | undefined>): void {
  const { canvas, view } = viewer;
  const map = computed(() => painted.value && readMap(painted.value.file));

  effect(() => {
    if (!painted.value || !map.value || !model.value) return;
    const { title, format } = painted.value;
    const bands = painted.value.bands(map.value.limit, map.value.reach);
    const coat = paintMap(model.value.detail, map.value, bands, viewer.clippingPlanes);
    const keepUp = () => coat.keepUp();
    viewer.beforeFrame.add(keepUp);
    viewer.overlay.add(coat.root);
    const stopFollowing = arrangement.subscribe(() => {
      coat.follow();
      viewer.redraw();
    });
    legend.value = { title, format, ...bands };
    return () => {
      viewer.beforeFrame.delete(keepUp);
      stopFollowing();
      coat.dispose();
      viewer.redraw();
      legend.value = probe.value = undefined;
    };
  });

  let cursor: Pixel | undefined;
  const read = () => {
    const shown = map.peek();
    // The keyboard's cursor is the crosshair in the middle.
    const pixel = cursor ?? (canvas.matches(":focus-visible") && { x: view.width / 2, y: view.height / 2 });
    const hit = shown && pixel && viewer.pick(pixel);
    probe.value = hit ? { ...pixel, value: valueAt(shown, hit.place) } : undefined;
  };
  const follow = (event: PointerEvent) => {
    // A drag turns the model, and a ray for each of its frames would slow it.
    const dragging = event.type === "pointermove" && event.buttons;
    const left = event.type === "pointerleave" && event.pointerType !== "touch";
    if (event.type === "pointerleave" && !left) return;
    cursor = dragging || left ? undefined : { x: event.offsetX, y: event.offsetY };
    read();
  };
  for (const type of ["pointerdown", "pointermove", "pointerleave"] as const) canvas.addEventListener(type, follow);
  for (const type of ["focus", "blur"] as const) canvas.addEventListener(type, read);
  viewer.afterFrame.add(read);
}
