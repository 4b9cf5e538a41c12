// The measurement in hand. It stays in this browser, and is never sent unless the person makes a mark of it.

import { computed, effect, signal } from "@preact/signals";
import { call } from "../api/client";
import { messageOf } from "../api/failure";
import type { Place } from "../api/messages";
import { project } from "../api/page";
import { placeInput, type Measurement, type Snap } from "../api/pointing";
import { words } from "../text/pointing";
import { persistently } from "./connection";
import type { Form } from "./drafts";
import { beginNote } from "./editing";
import type { Highlight } from "./hover";
import { shownVersion } from "./project";
import { storedByKey } from "./stored";

export interface Pick extends Highlight {
  place: Place;
  snap: Snap;
}

const picksByVersion = storedByKey<Pick[]>("picks");
const NONE: Pick[] = [];

export const picks = computed(() => picksByVersion.get(shownVersion.value) ?? NONE);
/** Nothing while the server is being asked, and for a lone point, which has no size. */
export const reading = signal<Measurement | undefined>(undefined);
export const readingFault = signal<string | undefined>(undefined);

export const isPoint = ({ snap }: Pick): boolean => /^(point|surface):/.test(snap.thing);

export function addPick(version: string, pick: Pick): void {
  const [first, second] = picksByVersion.get(version) ?? NONE;
  picksByVersion.set(version, first && !second && first.snap.thing !== pick.snap.thing ? [first, pick] : [pick]);
}

export function clearReading(): void {
  picksByVersion.set(shownVersion.peek() ?? "", undefined);
  readingFault.value = undefined;
}

const thingsOf = ([a, b]: Pick[]) => ({ a: a?.snap.thing ?? "", b: b?.snap.thing, file: a?.snap.file ?? undefined });

export function followPicks(): void {
  effect(() => {
    const [chosen, version] = [picks.value, shownVersion.value];
    reading.value = readingFault.value = undefined;
    const [first, second] = chosen;
    if (!first || (!second && isPoint(first))) return;
    const stop = new AbortController();
    persistently(() => measure(chosen, version), stop.signal).then(
      (answer) => stop.signal.aborted || (reading.value = answer),
      (error: unknown) => stop.signal.aborted || (readingFault.value = messageOf(error)),
    );
    return () => stop.abort();
  });
}

async function measure(chosen: Pick[], version: string | undefined): Promise<Measurement> {
  const [first, second] = chosen;
  if (second && first?.snap.file !== second.snap.file) throw new Error(words.measure.twoFiles);
  const face = !second && first && ["feature", "surface"].includes(first.snap.sort) ? first.place : undefined;
  const [answer, wall] = await Promise.all([
    call("measure", { project, version, ...thingsOf(chosen) }),
    face && call("feature", { project, version, ...placeInput(face) }),
  ]);
  return wall ? { ...answer, thickness: wall.thickness } : answer;
}

/** Enough of a pick to draw what it took. */
type Taken = Partial<Highlight> | undefined;

function outlined({ a, b, ...sizes }: Measurement, first: Taken, second: Taken): Measurement {
  const drawn = (thing: Measurement["a"], taken: Taken) => ({
    ...thing,
    part_id: taken?.partId,
    outline: taken?.outline,
  });
  return { ...sizes, a: drawn(a, first), b: b && drawn(b, second) };
}

export function keepReading(): void {
  const [chosen, measurement] = [picks.peek(), reading.peek()];
  const place = chosen[0]?.place;
  if (!place || !measurement) return;
  const pointing = { ...thingsOf(chosen), picks: chosen.map((pick) => placeInput(pick.place)) };
  const figure = { measure: outlined(measurement, chosen[0], chosen[1]) };
  if (beginNote({ kind: "measure", place, pointing, figure })) clearReading();
}

/** A measure mark with `pick` in place of its first thing, which is the one that its label stands on. */
export async function remeasured({ pointing, figure }: Form, pick: Pick, version: string | undefined): Promise<Form> {
  const things = { ...thingsOf([pick]), b: pointing.b ?? undefined };
  if (!things.b && isPoint(pick)) throw new Error(words.measure.sizeless);
  const measurement = await persistently(() =>
    things.b ? call("measure", { project, version, ...things }) : measure([pick], version),
  );
  const kept = figure.measure?.b;
  return {
    kind: "measure",
    place: pick.place,
    pointing: { ...things, picks: [placeInput(pick.place), ...(pointing.picks?.slice(1) ?? [])] },
    figure: { measure: outlined(measurement, pick, { partId: kept?.part_id ?? undefined, outline: kept?.outline }) },
  };
}
