// Going to a version, a mark or a submission: from the address, the timeline or a search.

import { effect, signal, untracked } from "@preact/signals";
import type { Destination } from "../api/page";
import { text } from "../text";
import { report } from "./alert";
import { stopFollowing } from "./leading";
import { allMarks, showMark } from "./marks";
import { flyTo } from "./places";
import { showPanel } from "./preferences";
import { marksLoaded, shownVersion, submissions } from "./project";
import { reviewTab } from "./review-tab";
import { markable, webGlMissing } from "./scene";
import { siteOf } from "./threads";
import { isOnOffer, showVersion } from "./versions";

/** The message that was jumped to. */
export const shownSubmission = signal<{ id: number } | undefined>(undefined);
let abandon: (() => void) | undefined;

function flyToMark(label: string, version: string): void {
  const mark = allMarks.peek().find((each) => each.label === label);
  if (!mark?.saved) {
    report(text.jump.noMark(label, version));
    return;
  }
  showMark(mark);
  const site = siteOf(mark.saved);
  if (site && (!mark.view || mark.saved.carry)) flyTo(site);
}

function flyWhenReady(label: string, version: string): () => void {
  const dispose = effect(() => {
    const left = shownVersion.value !== version;
    if (!left && !(marksLoaded.value && (markable.value || webGlMissing.value))) return;
    // After the other effects, one of which fits the camera to a model that has just loaded.
    queueMicrotask(() => {
      dispose();
      if (!left) flyToMark(label, version);
    });
  });
  return dispose;
}

export function jumpTo({ version, mark, submission }: Destination): void {
  abandon?.();
  stopFollowing();
  const sent = submissions.peek().find(({ id }) => id === submission);
  const wanted = version ?? sent?.version;
  if (wanted && isOnOffer(wanted)) showVersion(wanted);
  else if (wanted) report(text.jump.noVersion(wanted));
  if (submission && !sent) report(text.jump.noSubmission(submission));

  shownSubmission.value = sent && { id: sent.id };
  if (!mark && !sent) return;
  reviewTab.value = "marks";
  showPanel("review", true);
  const shown = shownVersion.peek();
  if (mark && shown) abandon = flyWhenReady(mark, shown);
}

/** Call this before the page rewrites its address. */
export function jumpToAddress(): void {
  const query = new URLSearchParams(location.search);
  const asked = {
    version: query.get("version"),
    mark: query.get("mark"),
    submission: Number(query.get("submission")) || undefined,
  };
  let done = false;
  effect(() => {
    if (done || !shownVersion.value) return;
    done = true;
    untracked(() => jumpTo(asked));
  });
}
