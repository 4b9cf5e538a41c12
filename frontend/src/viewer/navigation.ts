import { MathUtils, Vector3 } from "three";
import { dragAction, type MouseScheme } from "../mouse-schemes";
import { depthOf, focused, orbited, panned, zoomed } from "./pose";
import type { Drag } from "./pointer";
import type { Pixel } from "./view";
import type { Viewer } from "./viewer";

/** A press that ever strays further is a drag, even if it comes back. */
const CLICK_PIXELS = { fine: 4, touch: 10 };
const RADIANS_PER_PIXEL = 0.007;
const ZOOM_PER_PIXEL = 0.0015;
const PIXELS_PER_LINE = 30;
const WHEEL_REST_MS = 300;
/** The camera's distance, in sizes of the model. */
const NEAREST = 1e-8;
const FARTHEST = 100;

const apart = (one: Pixel, other: Pixel) => Math.hypot(one.x - other.x, one.y - other.y);
const midway = (one: Pixel, other: Pixel) => ({ x: (one.x + other.x) / 2, y: (one.y + other.y) / 2 });

/** Moves the camera with mouse, pen and touch. The viewer's `pointer` has the first say on a press. */
export function navigate(viewer: Viewer, scheme: () => MouseScheme): void {
  const { canvas, view } = viewer;
  const pointers = new Map<number, Pixel>();
  let press: { start: Pixel; button: number; pivot?: Vector3 } | undefined;
  let taken: { drag: Drag; moved: boolean } | undefined;
  let hoverFrame = 0;
  let wheel: { pixel: Pixel; pivot: Vector3; time: number } | undefined;

  const handler = () => viewer.borrowedPointer ?? viewer.pointer;

  const pixelOf = (event: MouseEvent): Pixel => {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };

  /** The surface under a pixel, which also becomes the depth that panning follows. */
  const grab = (pixel: Pixel): Vector3 | undefined => {
    const point = viewer.pickAny(pixel)?.stagePoint;
    // Without perspective, the distance is the zoom.
    if (point && !view.orthographic) view.moveTo(focused(view.pose, point));
    return point;
  };

  const atTargetDepth = (pixel: Pixel): Vector3 => {
    const ray = view.rayThrough(pixel);
    const depthPerUnit = depthOf(view.pose, ray.at(1, new Vector3())) - depthOf(view.pose, ray.origin);
    return ray.at((view.pose.distance - depthOf(view.pose, ray.origin)) / depthPerUnit, new Vector3());
  };

  const zoom = (point: Vector3, factor: number) => {
    const size = viewer.model?.box.getSize(new Vector3()).length() ?? 1;
    const distance = MathUtils.clamp(view.pose.distance * factor, size * NEAREST, size * FARTHEST);
    view.moveTo(zoomed(view.pose, point, distance / view.pose.distance));
  };

  const pan = (from: Pixel, to: Pixel) => {
    const side = Math.min(view.width, view.height);
    view.moveTo(panned(view.pose, (to.x - from.x) / side, (to.y - from.y) / side));
  };

  const hover = (pixel: Pixel | undefined, event: PointerEvent) => {
    cancelAnimationFrame(hoverFrame);
    if (pixel) hoverFrame = requestAnimationFrame(() => handler().hover?.(pixel, event));
    else handler().hover?.(undefined, event);
  };
  canvas.addEventListener("pointerleave", (event) => hover(undefined, event));

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    const pixel = pixelOf(event);
    pointers.set(event.pointerId, pixel);
    taken?.drag.cancel();
    const drag = !press && event.button === 0 ? handler().press?.(pixel, event) : undefined;
    taken = drag && { drag, moved: false };
    if (press) press.pivot ??= grab(press.start) ?? view.pose.target;
    else press = { start: pixel, button: event.button };
  });

  canvas.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    const to = pixelOf(event);
    if (!press) hover(to, event);
    if (!from || !press) return;
    const reach = CLICK_PIXELS[event.pointerType === "touch" ? "touch" : "fine"];
    if (taken) {
      taken.moved ||= apart(press.start, to) > reach;
      pointers.set(event.pointerId, to);
      taken.drag.move(to, event);
      return;
    }
    if (!press.pivot && apart(press.start, to) <= reach) return;
    if (!press.pivot) hover(undefined, event);
    press.pivot ??= grab(press.start) ?? view.pose.target;
    pointers.set(event.pointerId, to);

    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    const action = dragAction(scheme(), press.button, event);
    if (other) {
      zoom(atTargetDepth(midway(from, other)), Math.max(apart(from, other), 1) / Math.max(apart(to, other), 1));
      pan(midway(from, other), midway(to, other));
    } else if (action === "pan") {
      pan(from, to);
    } else if (action === "zoom") {
      zoom(press.pivot, Math.exp((to.y - from.y) * ZOOM_PER_PIXEL * 4));
    } else {
      const [yaw, pitch] = [(from.x - to.x) * RADIANS_PER_PIXEL, (to.y - from.y) * RADIANS_PER_PIXEL];
      view.moveTo(orbited(view.pose, press.pivot, yaw, pitch));
    }
  });

  const release = (event: PointerEvent) => {
    if (!pointers.delete(event.pointerId) || pointers.size || !press) return;
    const { start, button, pivot } = press;
    const ended = taken;
    press = taken = undefined;
    if (event.type !== "pointerup") ended?.drag.cancel();
    else if (ended) ended.drag.end(pixelOf(event), ended.moved, event);
    else if (button === 0 && !pivot) handler().click?.(start, event);
  };
  canvas.addEventListener("pointerup", release);
  canvas.addEventListener("pointercancel", release);
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  // A tap is followed by mouse events, which would take the focus from a note that it has just opened.
  canvas.addEventListener("touchend", (event) => {
    if (event.cancelable) event.preventDefault();
  });

  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixel = pixelOf(event);
      const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE;
      // A trackpad's pinch arrives as a wheel with Ctrl, in much smaller steps.
      const pinch = event.ctrlKey;
      if (scheme().wheel === "pan" && !pinch) {
        pan(pixel, { x: pixel.x - event.deltaX * scale, y: pixel.y - event.deltaY * scale });
        return;
      }
      const continues = wheel && event.timeStamp - wheel.time < WHEEL_REST_MS && apart(wheel.pixel, pixel) < 2;
      const pivot = continues && wheel ? wheel.pivot : (grab(pixel) ?? atTargetDepth(pixel));
      wheel = { pixel, pivot, time: event.timeStamp };
      const speed = pinch ? 6 : scheme().wheel === "zoom-reversed" ? -1 : 1;
      zoom(pivot, Math.exp(MathUtils.clamp(event.deltaY * scale * ZOOM_PER_PIXEL * speed, -0.5, 0.5)));
    },
    { passive: false },
  );
}
