import { useEffect, useState } from "preact/hooks";
import { destinationPath, project, type Destination } from "../../api/page";
import { closeDialog } from "../../state/dialogs";
import { jumpTo } from "../../state/jumping";
import { teamWords } from "../../text/team";
import { useAttempt } from "../dialogs/attempt";
import { formatMoment } from "../format";
import "../../styles/team.css";

export interface Entry extends Destination {
  project: string;
  who: string;
  what: string;
  time: string;
  quote?: string | null;
}

export interface Page {
  entries: Entry[];
  more?: { offset: number } | null;
}

export const ENTRIES_PER_PAGE = 50;

function Row({ entry }: { entry: Entry }) {
  const { who, what, time, quote, version, mark, submission } = entry;
  const jump = (event: MouseEvent) => {
    if (entry.project !== project || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    closeDialog();
    jumpTo(entry);
  };
  const content = (
    <>
      <span class="entry-head">
        <span>
          <strong>{who}</strong> {what}
        </span>
        <time dateTime={time}>{formatMoment(time)}</time>
      </span>
      {quote && (
        <span class="written" dir="auto">
          {quote}
        </span>
      )}
    </>
  );
  return (
    <li>
      {(version ?? mark ?? submission) ? (
        <a class="entry" href={destinationPath(entry.project, entry)} onClick={jump}>
          {content}
        </a>
      ) : (
        <div class="entry">{content}</div>
      )}
    </li>
  );
}

interface Props {
  title: string;
  empty: string;
  ask: (offset: number) => Promise<Page>;
}

/** Newest first, a page at a time. Give it a new `key` to ask anew. */
export function Entries({ title, empty, ask }: Props) {
  const [listed, setListed] = useState<Page>();
  const { attempt, busy, failure } = useAttempt();
  const extend = (offset: number) =>
    attempt(async () => {
      const { entries, more } = await ask(offset);
      // What has been added meanwhile pushes rows that are shown already onto this page.
      const earlier = listed?.entries ?? [];
      const shown = new Set(earlier.map((entry) => JSON.stringify(entry)));
      setListed({ entries: [...earlier, ...entries.filter((entry) => !shown.has(JSON.stringify(entry)))], more });
    });
  useEffect(() => extend(0), []);
  const more = listed?.more;
  return (
    <div class="entries" aria-busy={busy}>
      <ol aria-label={title}>
        {listed?.entries.map((entry, index) => (
          <Row key={index} entry={entry} />
        ))}
      </ol>
      {listed?.entries.length === 0 && (
        <p class="muted" role="status">
          {empty}
        </p>
      )}
      {failure}
      {more && (
        <button type="button" class="button" onClick={() => extend(more.offset)}>
          {teamWords.timeline.older}
        </button>
      )}
    </div>
  );
}
