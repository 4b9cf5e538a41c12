import { computed, effect, untracked } from "@preact/signals";
import { annotations, labels, spread } from "../state/labels";
import { allMarks, drawnForms, openId } from "../state/marks";
import { markable } from "../state/scene";
import { onStage } from "../viewer/assembly";
import type { Viewer } from "../viewer/viewer";
import { model } from "./loading";

/** A ray for each mark is too much for every frame, so dimming waits until the camera has rested this long. */
const REST_MS = 80;
/** As `.caption` in styles/marks.css, in CSS pixels. */
const CAPTION = { font: '12px "Inter Variable", system-ui', padding: 16, widest: 180 };

const ruler = document.createElement("canvas").getContext("2d");

function captionWidth(note: string): number {
  if (!note.trim() || !ruler) return 0;
  ruler.font = CAPTION.font;
  return Math.min(ruler.measureText(note.slice(0, 80)).width + CAPTION.padding, CAPTION.widest);
}

export function bindLabels(viewer: Viewer): void {
  const { view } = viewer;
  const widths = computed(() => new Map(allMarks.value.map(({ id, note }) => [id, captionWidth(note)])));
  const pins = computed(() => {
    const assembly = (markable.value && model.value?.assembly) || [];
    return [...drawnForms.value].flatMap(([id, { place, figure }]) => {
      const part = assembly[place.part_id];
      // A sketch on a section plane is labelled there, and not on the surface that anchors it.
      const drawnAt = figure.sketch?.section ? figure.sketch.shapes[0]?.points[0] : undefined;
      const width = id === openId.value ? 0 : widths.value.get(id);
      return part ? { id, part, point: drawnAt ?? place.point, width } : [];
    });
  });
  let covered = new Set<string>();
  let timer: ReturnType<typeof setTimeout> | undefined;

  const position = () => {
    const spots = pins.peek().flatMap(({ id, part, point, width }) => {
      const pixel = view.pixelOf(onStage(part, point));
      return pixel ? { id, ...pixel, covered: covered.has(id), captionWidth: width } : [];
    });
    if (spots.length || labels.peek().length) labels.value = spread(spots, view.width, view.height, annotations.peek());
  };

  const dim = async () => {
    const [current, asked] = [model.peek(), timer];
    await current?.treesGrown;
    if (!current || asked !== timer) return;
    const behind = pins.peek().filter(({ part, point }) => viewer.isCovered(part, onStage(part, point)));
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
