import { Check, Hourglass } from "lucide-preact";
import type { SubmissionEntry } from "../api/messages";
import { project } from "../api/page";
import { wokeAgent } from "../state/outbox";
import { agentName, status } from "../state/project";
import { text } from "../text";
import { Copyable } from "./Copyable";

const words = text.exchange;

function progressOf({ id, sent, status: progress }: SubmissionEntry) {
  const { listening, webhooks } = status.value?.notifier ?? {};
  if (progress === "read") return "read";
  if (wokeAgent.value === id || listening) return "woke";
  if (!webhooks?.submissions) return "nobody";
  if (webhooks.failing) return "failing";
  if (webhooks.pending) return "announcing";
  // A webhook that was added afterwards has not announced it.
  return webhooks.last_delivered && Date.parse(webhooks.last_delivered) >= Date.parse(sent) ? "announced" : "nobody";
}

/** How far a submission has come on its way to the agent. */
export function Receipt({ submission }: { submission: SubmissionEntry }) {
  const progress = progressOf(submission);
  if (submission.status === "echoed" || (progress !== "read" && !submission.yours)) return null;
  if (progress === "nobody" || progress === "failing") {
    return (
      <>
        <p class="receipt">{words[progress]}</p>
        <Copyable words={words.sentence(project, submission.id)} />
      </>
    );
  }
  return (
    <p class="receipt" data-progress={progress}>
      {progress === "announcing" ? <Hourglass aria-hidden="true" /> : <Check aria-hidden="true" />}
      {words[progress](agentName.value)}
    </p>
  );
}
