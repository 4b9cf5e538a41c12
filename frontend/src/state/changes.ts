// A comparison as the lists that a person reads.

import type { Change, Comparison, FeatureChange, PartChange } from "../api/findings";
import type { Units } from "../api/messages";
import { versionWords as words } from "../text/versions";
import { formatLength } from "./lengths";
import type { Beacon } from "./places";
import { scene } from "./scene";
import { featureTitle } from "./wording";

export interface Entry {
  id: string;
  title: string;
  detail: string;
  site?: Beacon;
  /** Of a part that is there to be looked at as a whole. */
  partId?: number;
}

export interface RegionEntry extends Entry {
  site: Beacon;
  /** The labels of the marks that asked for it. */
  marks: string[];
  unrequested: boolean;
  /** For a mark that objects to it. */
  note: string;
}

const joined = (...facts: (string | false | null | undefined)[]) => facts.filter(Boolean).join(" · ");
const idOf = (list: keyof typeof words.entries, index: number) => `${words.entries[list]} ${index + 1}`;

/** What is gone has no part, and takes the frame of its file's first. */
function frameOf(partId: number | null | undefined, file?: string | null): Pick<Beacon, "part_id" | "gone"> {
  if (partId != null) return { part_id: partId };
  const index = scene.value?.version.model.files.findIndex(({ name }) => name === file) ?? 0;
  return { part_id: scene.value?.files[index]?.first_part_id ?? 0, gone: true };
}

function regionEntry(change: Change, index: number, { units, against }: Comparison): RegionEntry {
  const { kind, text, part, part_id, file, point, bounds, distance, marks = [] } = change;
  const id = idOf("region", index);
  const size = Math.hypot(...bounds[1].map((high, axis) => high - (bounds[0][axis] ?? high)));
  const title = featureTitle({ text: text ?? words.kinds[kind] });
  const depth = !kind.startsWith("part_") && words.upTo(formatLength(distance, units as Units));
  return {
    id,
    title,
    detail: joined(part, text && words.kinds[kind].toLowerCase(), depth),
    site: { id, point, size, ...frameOf(part_id, file) },
    marks,
    unrequested: Boolean(change.unrequested),
    note: words.unrequestedNote(joined(title, part, depth), against),
  };
}

function partEntry(change: PartChange, index: number, { units, changes }: Comparison, regions: RegionEntry[]): Entry {
  const { part, part_id, status, was, distance, angle, scale } = change;
  const id = idOf("part", index);
  const removal = regions[changes.findIndex((other) => other.kind === "part_removed" && other.part === part)];
  return {
    id,
    title: part,
    detail: joined(
      words.statuses[status],
      was && words.was(was),
      status === "moved" && Boolean(distance) && formatLength(distance ?? 0, units as Units),
      Boolean(angle) && words.turned(angle ?? 0),
      scale != null && words.scaled(scale),
    ),
    partId: part_id ?? undefined,
    site: part_id == null && removal ? { ...removal.site, id } : undefined,
  };
}

function featureEntry({ status, text, part, id: feature, point }: FeatureChange, index: number): Entry {
  const id = idOf("feature", index);
  const frame = frameOf(feature ? parseInt(feature) : undefined);
  return {
    id,
    title: featureTitle({ text }),
    detail: joined(words.statuses[status], part),
    site: point ? { id, point, ...frame } : undefined,
  };
}

export function entriesOf(comparison: Comparison): { regions: RegionEntry[]; parts: Entry[]; features: Entry[] } {
  const regions = comparison.changes.map((change, index) => regionEntry(change, index, comparison));
  return {
    regions,
    parts: (comparison.parts ?? []).map((change, index) => partEntry(change, index, comparison, regions)),
    features: (comparison.features ?? []).map(featureEntry),
  };
}
