// People's decisions on the shown version.

import { computed, effect, untracked } from "@preact/signals";
import { call, callLong, newKey } from "../api/client";
import { project } from "../api/page";
import type { Input } from "../api/routes";
import { text } from "../text";
import { following } from "./answers";
import { persistently } from "./connection";
import { overallNotes } from "./drafts";
import { saveOpenNote } from "./editing";
import { unsentMarks } from "./marks";
import { forgetSent, outbox, wokeAgent } from "./outbox";
import { isDecidedOn, refresh, shownVersion, status, submissions } from "./project";

export const approval = following(
  () => isDecidedOn.value && { project, version: shownVersion.value },
  (input) => call("approval", input),
);
computed(() => status.value?.event).subscribe(approval.renew);

function outboxDelivered(): Promise<void> {
  return new Promise((resolve) => {
    const dispose = effect(() => {
      if (outbox.value.some((entry) => !entry.refusal)) return;
      queueMicrotask(() => dispose());
      resolve();
    });
  });
}

type Decision = Required<Pick<Input<"approve">, "version" | "decision" | "content">>;

/** The text about the whole model is the decision's comment. A request for changes takes the unsent marks along. */
export async function decide({ version, decision, content }: Decision): Promise<void> {
  const sendsMarks = decision === "changes_requested";
  if (sendsMarks) {
    const saved = saveOpenNote();
    await outboxDelivered();
    if (!saved || unsentMarks.peek().some(({ state }) => state === "refused")) throw new Error(text.send.heldBack);
  }
  const note = untracked(() => overallNotes.get(version)) ?? "";
  const [key, listening] = [newKey(), status.peek()?.notifier.listening];
  await persistently(() => callLong("approve", { project, version, decision, content, note }, { key }));
  if (overallNotes.get(version) === note) overallNotes.set(version, undefined);
  if (sendsMarks) forgetSent(version);
  await refresh();
  if (listening) wokeAgent.value = submissions.peek().find(({ yours }) => yours)?.id ?? null;
}
