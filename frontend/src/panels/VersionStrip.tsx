import { useEffect, useRef } from "preact/hooks";
import { openNotes, overallNotes } from "../state/drafts";
import { shownVersion, status } from "../state/project";
import { showVersion } from "../state/versions";
import { text } from "../text";
import { formatMoment } from "./format";

export function VersionStrip() {
  const { versions = [], active } = status.value ?? {};
  const shown = shownVersion.value;
  const strip = useRef<HTMLElement>(null);
  useEffect(() => {
    strip.current?.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [shown, versions.length]);

  return (
    <nav ref={strip} class="version-strip" aria-label={text.versions.title}>
      {versions.map(({ name, summary, published, unsent }) => {
        const facts = [
          name === active && text.versions.current,
          formatMoment(published),
          unsent > 0 && text.versions.unsent(unsent),
          summary,
        ];
        return (
          <button
            key={name}
            type="button"
            class="quiet-button"
            aria-pressed={name === shown}
            aria-current={name === active}
            title={facts.filter(Boolean).join("\n")}
            onClick={() => showVersion(name)}
          >
            <span class="clipped">{name}</span>
            {(unsent > 0 || openNotes.get(name) || overallNotes.get(name)) && <span class="dot marked" />}
          </button>
        );
      })}
    </nav>
  );
}
