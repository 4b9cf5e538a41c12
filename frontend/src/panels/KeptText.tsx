import { corrections, openNotes, overallNotes } from "../state/drafts";
import { outbox } from "../state/outbox";
import { replyDrafts } from "../state/threads";
import { text } from "../text";
import { Copyable } from "./Copyable";

/** What someone had typed when they lost the right to send it. It also stays in the browser, for their return. */
export function KeptText() {
  const typed = [
    ...outbox.value.map((entry) => (entry.operation === "save" ? entry.draft.note : "")),
    ...openNotes.all().map(({ note }) => note),
    ...[replyDrafts, corrections, overallNotes].flatMap((drafts) => drafts.all()),
  ].filter((words) => words.trim());
  if (!typed.length) return null;
  return (
    <section class="kept-text" aria-label={text.connection.kept}>
      <h3>{text.connection.kept}</h3>
      <Copyable words={typed.join("\n\n")} />
    </section>
  );
}
