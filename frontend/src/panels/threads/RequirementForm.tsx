import { useState } from "preact/hooks";
import type { Mark } from "../../api/messages";
import { formOf } from "../../state/saved";
import { reply } from "../../state/threads";
import { requirementOf, wishOf, type Wish } from "../../state/wishes";
import { text } from "../../text";
import { threadWords } from "../../text/threads";
import { RequirementFields } from "../marks/RequirementFields";

export function RequirementForm({ mark, close }: { mark: Mark; close: () => void }) {
  const [wish, setWish] = useState<Wish | undefined>(mark.requirement ? wishOf(mark.requirement) : undefined);
  const submit = (event: Event) => {
    event.preventDefault();
    const requirement = wish && requirementOf(wish);
    // Leaving the field makes it tell its fault.
    if (requirement && "fault" in requirement) (document.activeElement as HTMLElement).blur();
    else if (!requirement && !mark.requirement) close();
    else void reply(mark.label, requirement ? { requirement } : { accept: false }).then((done) => done && close());
  };
  return (
    <form class="more requirement-form" onSubmit={submit}>
      <RequirementFields open={{ ...formOf(mark), wish }} change={(changed) => setWish(changed.wish)} />
      <div class="actions">
        <button type="submit" class="button small">
          {threadWords.set}
        </button>
        <button type="button" class="button small" onClick={close}>
          {text.cancel}
        </button>
      </div>
    </form>
  );
}
