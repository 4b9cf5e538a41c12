import { Check, Copy } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { text } from "../text";
import { IconButton } from "./buttons";

export function Copyable({ words }: { words: string }) {
  const shown = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState<string>();
  const copy = () => {
    if (shown.current) getSelection()?.selectAllChildren(shown.current);
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- a page on plain HTTP has no navigator.clipboard
    if (document.execCommand("copy")) setCopied(words);
  };
  const done = copied === words;
  return (
    <div class="sentence">
      <code ref={shown}>{words}</code>
      <IconButton icon={done ? Check : Copy} label={done ? text.copied : text.copy} onClick={copy} />
    </div>
  );
}
