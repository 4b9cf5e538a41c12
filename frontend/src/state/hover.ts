// What is under the cursor. The server is asked only where the cursor rests, and not about what it has told already.

import { signal } from "@preact/signals";
import type { Place, Point } from "../api/messages";
import type { Patch, Snap } from "../api/pointing";
import { scene } from "./scene";

const REST_MS = 60;
const REMEMBERED = 300;

/** Something of one part to light up. Points are in its file's frame. */
export interface Highlight {
  partId: number;
  title?: () => string;
  coverage?: Patch[] | null;
  outline?: Point[] | null;
  whole?: boolean;
  snap?: Snap;
  /** Of the round edge that was snapped to. */
  centre?: Highlight & { place: Place; snap: Snap };
}

export interface Finding extends Highlight {
  scope: string;
  askedAt: Place;
}

export interface Finder {
  /** Findings are shared by finders of the same scope. */
  scope: string;
  ask(): Promise<Omit<Highlight, "partId">>;
  /** Whether an earlier finding on this part is also the answer here. */
  holds(finding: Finding): boolean;
  /** The last finding stays lit until the next has come. */
  lingers?: boolean;
}

export const hover = signal<Highlight | undefined>(undefined);
/** On the stage, in CSS pixels. `words` are a drag's running size, and `ring` is a brush's radius. */
export const cursor = signal<{ x: number; y: number; words?: string; ring?: number } | undefined>(undefined);

/** Latest first. */
let findings: Finding[] = [];
let wanted: { place: Place; finder: Finder } | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
let asking = false;

scene.subscribe(() => {
  findings = [];
  showHighlight(undefined);
});

export function showHighlight(highlight: Highlight | undefined): void {
  clearTimeout(timer);
  wanted = undefined;
  hover.value = highlight;
}

async function ask(): Promise<void> {
  if (asking || !wanted) return;
  const [asked, shown] = [wanted, scene.peek()];
  const { place, finder } = asked;
  asking = true;
  const found = await finder.ask().catch(() => undefined);
  asking = false;
  const finding = found && { ...found, partId: place.part_id, scope: finder.scope, askedAt: place };
  if (finding && shown === scene.peek()) findings = [finding, ...findings.slice(0, REMEMBERED)];
  const latest = wanted as typeof wanted | undefined;
  if (latest === asked) showHighlight(finding);
  else if (latest) lookAt(latest.place, latest.finder);
}

export function lookAt(place: Place, finder: Finder): void {
  const known = findings.find(
    (each) => each.scope === finder.scope && each.partId === place.part_id && finder.holds(each),
  );
  showHighlight(known ?? (finder.lingers ? hover.peek() : undefined));
  if (known) return;
  wanted = { place, finder };
  timer = setTimeout(() => void ask(), REST_MS);
}

export const findingsIn = (scope: string): Finding[] => findings.filter((finding) => finding.scope.startsWith(scope));

/** Whether a finding has the whole of a triangle, or was made on it. */
export function covers({ coverage, askedAt }: Finding, { face }: Place): boolean {
  const runs = coverage?.[0]?.runs ?? [];
  let [low, high] = [0, runs.length / 2];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((runs[2 * middle] ?? 0) <= face) low = middle;
    else high = middle;
  }
  const [first = 0, count = 0] = runs.slice(2 * low, 2 * low + 2);
  return askedAt.face === face || (first <= face && face < first + count);
}
