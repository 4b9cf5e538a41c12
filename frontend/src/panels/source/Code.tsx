import { ChevronDown, ChevronUp } from "lucide-preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Edit } from "../../api/messages";
import { rowsOf, type Row } from "../../state/listing";
import { wantedLine } from "../../state/source";
import { sourceWords as words } from "../../text/source";
import { IconButton } from "../buttons";
import { tokensByLine, type Token } from "./highlighting";

/** As in source.css. */
const ROW_PIXELS = 18;
const BLOCK_ROWS = 100;
/** A longer line is data, and its tokens would be thousands of elements. */
const MOST_COLORED_CHARACTERS = 1_000;
const TAGS = { added: "ins", removed: "del", same: "div" } as const;

function Line({ row: { line, text, change }, tokens, sought }: { row: Row; tokens?: Token[]; sought: boolean }) {
  const Tag = TAGS[change ?? "same"];
  const colored = change !== "removed" && text.length <= MOST_COLORED_CHARACTERS && tokens;
  return (
    <Tag class="line" data-line={line} aria-current={sought || undefined}>
      {colored ? colored.map(({ text: piece, kind }) => (kind ? <span data-kind={kind}>{piece}</span> : piece)) : text}
      {"\n"}
    </Tag>
  );
}

/** Until it comes into view it is one piece of plain text, which costs little and which the browser can search. */
function Block({ rows, tokens, sought }: { rows: Row[]; tokens: Token[][]; sought?: Row }) {
  const block = useRef<HTMLDivElement>(null);
  const [seen, setSeen] = useState(false);
  useLayoutEffect(() => {
    if (!block.current) return;
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setSeen(true),
      {
        root: block.current.closest(".code"),
        rootMargin: "100%",
      },
    );
    observer.observe(block.current);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={block} data-plain={!seen} style={{ height: `${rows.length * ROW_PIXELS}px` }}>
      {seen
        ? rows.map((row) => <Line row={row} tokens={tokens[row.line - 1]} sought={row === sought} />)
        : rows.map(({ text }) => text).join("\n")}
    </div>
  );
}

interface Props {
  path: string;
  text: string;
  edits?: Edit[] | null;
  against?: string | null;
}

export function Code({ path, text, edits, against }: Props) {
  const { rows, starts } = useMemo(() => rowsOf(text, edits ?? []), [text, edits]);
  const [colored, setColored] = useState<{ text: string; tokens: Token[][] }>();
  // After the text has been drawn.
  useEffect(() => setColored({ text, tokens: tokensByLine(path, text) }), [path, text]);
  const tokens = colored?.text === text ? colored.tokens : [];

  const scroller = useRef<HTMLDivElement>(null);
  const [edit, setEdit] = useState(0);
  const reveal = (row: number | undefined) => {
    const view = scroller.current;
    if (!view || row === undefined || row < 0) return;
    const below = row * ROW_PIXELS - view.scrollTop;
    if (below < 0 || below > view.clientHeight - 3 * ROW_PIXELS) view.scrollTop += below - view.clientHeight / 3;
  };
  const goToEdit = (index: number) => {
    const wrapped = (index + starts.length) % starts.length || 0;
    setEdit(wrapped);
    reveal(starts[wrapped]);
  };
  useLayoutEffect(() => goToEdit(0), [text, against]);

  const wanted = wantedLine.value?.path === path ? wantedLine.value : undefined;
  const sought = wanted && rows.find(({ line, change }) => line === wanted.line && change !== "removed");
  useLayoutEffect(() => reveal(sought && rows.indexOf(sought)), [wanted]);

  const blocks = Array.from({ length: Math.ceil(rows.length / BLOCK_ROWS) }, (_, index) =>
    rows.slice(index * BLOCK_ROWS, (index + 1) * BLOCK_ROWS),
  );
  return (
    <>
      <div ref={scroller} class="code" role="region" aria-label={path} tabIndex={0}>
        <code>
          {blocks.map((block, index) => (
            <Block key={index} rows={block} tokens={tokens} sought={sought} />
          ))}
        </code>
      </div>
      {against && (
        <div class="source-foot">
          <p>{starts.length ? words.edit(edit + 1, starts.length, against) : words.unedited(against)}</p>
          {starts.length > 0 && (
            <>
              <IconButton icon={ChevronUp} label={words.previousEdit} onClick={() => goToEdit(edit - 1)} />
              <IconButton icon={ChevronDown} label={words.nextEdit} onClick={() => goToEdit(edit + 1)} />
            </>
          )}
        </div>
      )}
    </>
  );
}
