import { computed, effect, untracked } from "@preact/signals";
import { openNote } from "../state/drafts";
import { labels, NEW_PIN, spread } from "../state/labels";
import { marks } from "../state/marks";
import { markable } from "../state/scene";
import { onStage } from "../viewer/assembly";
import type { Viewer } from "../viewer/viewer";
import { model } from "./loading";

/** A ray for each mark is too much for every frame, so dimming waits until the camera has rested this long. */
const REST_MS = 80;

export function bindLabels(viewer: Viewer): void {
  const { view } = viewer;
  const newPlace = computed(() => (openNote.value?.label ? undefined : openNote.value?.place));
  const pins = computed(() => {
    const assembly = (markable.value && model.value?.assembly) || [];
    const places = [...marks.value, ...(newPlace.value ? [{ id: NEW_PIN, place: newPlace.value }] : [])];
    return places.flatMap(({ id, place }) => {
      const part = place && assembly[place.part_id];
      return part ? { id, part, point: onStage(part, place.point) } : [];
    });
  });
  let covered = new Set<string>();
  let timer: ReturnType<typeof setTimeout> | undefined;

  const position = () => {
    const spots = pins.peek().flatMap(({ id, point }) => {
      const pixel = view.pixelOf(point);
      return pixel ? { id, ...pixel, covered: covered.has(id) } : [];
    });
    if (spots.length || labels.peek().length) labels.value = spread(spots, view.width, view.height);
  };

  const dim = async () => {
    const [current, asked] = [model.peek(), timer];
    await current?.treesGrown;
    if (!current || asked !== timer) return;
    const behind = pins.peek().filter(({ part, point }) => viewer.isCovered(part, point));
    covered = new Set(behind.map(({ id }) => id));
    position();
  };

  const update = () => {
    position();
    clearTimeout(timer);
    timer = setTimeout(() => void dim(), REST_MS);
  };
  viewer.afterFrame.add(update);
  effect(() => {
    if (pins.value.length) untracked(update);
    else labels.value = [];
  });
}
