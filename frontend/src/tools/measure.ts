import { Ruler } from "lucide-preact";
import { call } from "../api/client";
import { messageOf } from "../api/failure";
import type { Place } from "../api/messages";
import { persistently } from "../state/connection";
import { settleOpenNote } from "../state/editing";
import { findingsIn, lookAt, showHighlight, type Highlight } from "../state/hover";
import { shownVersion } from "../state/project";
import { addPick, picks, readingFault, type Pick } from "../state/reading";
import { unitsOfPart } from "../state/scene";
import { apart } from "../state/vectors";
import { edgeTitle } from "../state/wording";
import { words } from "../text/pointing";
import { askingAt } from "./features";
import type { Aim, Tool } from "./tool";

const SCOPE = "snap";
/** A snap to an edge or a face is asked for again once the cursor is this share of its reach away. */
const STILL = 0.4;

async function snapAt(place: Place, within: number): Promise<Omit<Highlight, "partId">> {
  const { snap, edge, region } = await call("preview", { ...askingAt(place), kind: "snap", within });
  if (!snap) return {};
  const onEdge = snap.thing.startsWith("edge:") ? edge : undefined;
  const title = () => (onEdge ? edgeTitle(onEdge, unitsOfPart(place.part_id)) : words.measure.sorts[snap.sort]);
  const middle = snap.center &&
    edge?.center && { ...snap, sort: "center" as const, thing: snap.center, point: edge.center };
  const centre = middle
    ? { partId: place.part_id, place, snap: middle, title: () => words.measure.sorts.center }
    : undefined;
  return { snap, title, centre, outline: onEdge?.outline, coverage: region?.coverage };
}

/** A hole's centre has no surface to point at, so it can be taken once the cursor has been on its rim. */
function centreAt({ sight, pixel, reach }: Aim): Pick | undefined {
  const centres = findingsIn(SCOPE).flatMap((finding) => finding.centre ?? []);
  return centres.slice(0, 3).find(({ partId, snap }) => {
    const seen = sight.pixelOf({ part_id: partId, point: snap.point });
    return seen && Math.hypot(seen.x - pixel.x, seen.y - pixel.y) <= reach / 2;
  });
}

const reachAt = (place: Place, { sight, reach }: Aim) => reach * sight.pixelSize(place);

/** What a click there takes. The view is read at once, and only the server's answer is waited for. */
export async function pickAt(aim: Aim): Promise<Pick | undefined> {
  const centre = centreAt(aim);
  const place = centre?.place ?? aim.sight.surfaceNear(aim.pixel)?.place;
  if (!place) return undefined;
  const within = reachAt(place, aim);
  const { snap, outline, coverage } = centre ?? (await persistently(() => snapAt(place, within)));
  return snap && { partId: place.part_id, place, snap, outline, coverage };
}

/** Clicks are answered in the order that they were made. */
let clicks = Promise.resolve();

export const measure: Tool = {
  id: "measure",
  label: words.tools.measure,
  hint: () => [words.hints.measure, words.hints.measureSecond][picks.value.length] ?? words.hints.measureAgain,
  icon: Ruler,
  key: "m",
  cursor: "crosshair",
  needsSurface: true,
  onlyLooks: true,
  hover(aim) {
    const centre = centreAt(aim);
    const place = centre ? undefined : aim.sight.surfaceNear(aim.pixel)?.place;
    if (!place) {
      showHighlight(centre);
      return;
    }
    const within = reachAt(place, aim);
    lookAt(place, {
      scope: `${SCOPE} ${within.toPrecision(1)}`,
      lingers: true,
      holds: ({ snap, askedAt }) =>
        snap?.thing.startsWith("point:")
          ? apart(snap.point, place.point) <= within
          : apart(askedAt.point, place.point) <= STILL * within,
      ask: () => snapAt(place, within),
    });
  },
  click(aim) {
    const version = shownVersion.peek();
    const onModel = centreAt(aim) ?? aim.sight.surfaceNear(aim.pixel);
    if (!onModel || version === undefined || !settleOpenNote()) return;
    clicks = Promise.all([pickAt(aim), clicks])
      .then(([pick]) => {
        if (pick && version === shownVersion.peek()) addPick(version, pick);
      })
      .catch((error: unknown) => void (readingFault.value = messageOf(error)));
  },
};
