import { useEffect, useRef } from "preact/hooks";
import type { Status } from "../api/messages";
import { parentVersion } from "../state/comparing";
import { openNotes, overallNotes } from "../state/drafts";
import { baseOf } from "../state/previews";
import { build, shownStatus, shownVersion, status } from "../state/project";
import { showVersion } from "../state/versions";
import { text } from "../text";
import { versionWords } from "../text/versions";
import { formatMoment } from "./format";
import { APPROVAL_RESULTS, Result } from "./Result";

type Entry = Partial<Status["versions"][number]> & { name: string; unsent: number };

/** A version takes two grid columns, so that a link can start and end at its middle, and a third leads to the next. */
const firstLine = (index: number) => 3 * index + 1;

export function VersionStrip() {
  const { versions: listed = [], active } = status.value ?? {};
  const shown = shownVersion.value;
  // A preview, or a save that another has replaced, is here only while it is shown.
  const versions: Entry[] =
    shown && !shownStatus.value
      ? [...listed, { name: shown, parent: parentVersion.value ?? baseOf(shown), unsent: 0 }]
      : listed;
  const strip = useRef<HTMLElement>(null);
  useEffect(() => {
    // A decision widens its version's button, and others' arrival narrows the strip.
    const observer = new ResizeObserver(() =>
      strip.current?.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" }),
    );
    if (strip.current) for (const each of [strip.current, ...strip.current.children]) observer.observe(each);
    return () => observer.disconnect();
  }, [shown, versions.length]);

  const positions = new Map(versions.map(({ name }, index) => [name, index]));
  let branches = 0;
  const linkTo = (index: number, parent: number | undefined) => {
    if (parent === undefined || parent === index) return null;
    if (parent === index - 1) return <span class="link" style={{ gridColumn: `${firstLine(index) - 1} / span 1` }} />;
    const gridColumn = `${firstLine(parent) + 1} / ${firstLine(index) + 1}`;
    return <span class="branch" data-side={branches++ % 2 ? "above" : "below"} style={{ gridColumn }} />;
  };

  return (
    <nav ref={strip} class="version-strip" aria-label={text.versions.title}>
      {versions.flatMap(({ name, parent, summary, published, unsent, approval }, index) => {
        const hasValues = build.value?.proposed_on.includes(name);
        const facts = [
          name === active && text.versions.current,
          approval && text.approval.states[approval],
          parent && versionWords.madeFrom(parent),
          published && formatMoment(published),
          unsent > 0 && text.versions.unsent(unsent),
          hasValues && text.versions.unsentValues,
          summary,
        ];
        return [
          linkTo(index, positions.get(parent ?? "")),
          <button
            key={name}
            type="button"
            class="quiet-button"
            style={{ gridColumn: `${firstLine(index)} / span 2` }}
            aria-pressed={name === shown}
            aria-current={name === active}
            title={facts.filter(Boolean).join("\n")}
            onClick={() => showVersion(name)}
          >
            <span class="clipped">{name}</span>
            {approval && <Result result={APPROVAL_RESULTS[approval]} />}
            {(unsent > 0 || hasValues || openNotes.get(name) || overallNotes.get(name)) && <span class="dot marked" />}
          </button>,
        ];
      })}
    </nav>
  );
}
