// Stepping through what a new version has done: each mark that waits for a verdict, then each change nobody asked for.

import { batch, computed, signal } from "@preact/signals";
import type { ListedMark } from "../api/messages";
import { entriesOf, type RegionEntry } from "./changes";
import { parentVersion, sinceParent } from "./comparing";
import { selectedMark } from "./marks";
import { spotlight } from "./places";
import { onPhone, showPanel } from "./preferences";
import { shownVersion, status } from "./project";
import { makeMarkOf } from "./quick-marks";
import { reviewTab } from "./review-tab";
import { mayChange } from "./rights";
import { markable } from "./scene";
import { storedByKey } from "./stored";
import { awaitsVerdict, reply, sentMarks } from "./threads";

export type Step = { mark: ListedMark; change?: undefined } | { mark?: undefined; change: RegionEntry };

/** By version: the person has stepped through it, or has turned the offer down. */
export const walked = storedByKey<boolean>("walked");

export const waitingMarks = computed(() =>
  [...sentMarks.value.values()].filter((mark) => mark.carry && !mark.by_agent && awaitsVerdict(mark)),
);

export const unrequested = computed(() => {
  const answer = sinceParent.answer.value;
  return answer ? entriesOf(answer).regions.filter((entry) => entry.unrequested) : [];
});

/** The marks are fixed at the start, so that one which is verified keeps its place. */
const walk = signal<{ labels: string[]; index: number } | undefined>(undefined);
for (const owner of [shownVersion, reviewTab, mayChange]) owner.subscribe(() => (walk.value = undefined));

export const steps = computed((): Step[] => [
  ...(walk.value?.labels ?? []).flatMap((label) => {
    const mark = sentMarks.value.get(label);
    return mark ? { mark } : [];
  }),
  ...unrequested.value.map((change) => ({ change })),
]);

export const stepIndex = computed(() => walk.value?.index);
export const step = computed(() => steps.value[stepIndex.value ?? -1]);
/** The version that the step is shown beside. */
export const stepBefore = computed(() => step.value && (step.value.mark?.carry?.from ?? parentVersion.value));

export const canWalk = computed(
  () => markable.value && mayChange.value && !step.value && waitingMarks.value.length + unrequested.value.length > 0,
);
export const walkOffered = computed(
  () => canWalk.value && shownVersion.value === status.value?.active && !walked.get(shownVersion.value),
);

export function endWalk(): void {
  batch(() => {
    walk.value = selectedMark.value = spotlight.value = undefined;
    walked.set(shownVersion.peek() ?? "", true);
  });
}

export function goToStep(index: number): void {
  const [current, next] = [walk.peek(), steps.peek()[index]];
  if (!current || index < 0) return;
  if (!next) {
    endWalk();
    return;
  }
  batch(() => {
    walk.value = { ...current, index };
    selectedMark.value = next.mark?.label;
    spotlight.value = next.change?.site;
  });
}

export function beginWalk(): void {
  reviewTab.value = "marks";
  if (onPhone.peek()) showPanel("review", false);
  walk.value = { labels: waitingMarks.peek().map(({ label }) => label), index: 0 };
  goToStep(0);
}

/** Goes on only once the server has the verdict, so that a key pressed twice cannot judge a mark unseen. */
export async function judge(good: boolean): Promise<void> {
  const [index, { mark, change } = {}] = [stepIndex.peek(), step.peek()];
  if (index === undefined) return;
  let done = true;
  if (mark) done = await reply(mark.label, { state: good ? "verified" : "open" });
  else if (change && !good) done = await makeMarkOf(change.site, change.note);
  if (done && stepIndex.peek() === index) goToStep(index + 1);
}
