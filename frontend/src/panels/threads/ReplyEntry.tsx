import { Undo2 } from "lucide-preact";
import type { Reply } from "../../api/findings";
import { retract } from "../../state/threads";
import { threadWords as words } from "../../text/threads";
import { IconButton } from "../buttons";

export function ReplyEntry({ label, reply, yours }: { label: string; reply: Reply; yours: boolean }) {
  const { id, author, text, state, version, unsent } = reply;
  const deed = state && (version ? words.onVersion(words.deeds[state], version) : words.deeds[state]);
  return (
    <div class="reply">
      <p class="reply-head">
        <strong class="clipped">{author}</strong>
        <span class="clipped muted">{deed}</span>
        {unsent && <span class="tag">{words.unsent}</span>}
        {unsent && yours && <IconButton icon={Undo2} label={words.retract} onClick={() => retract(label, id)} />}
      </p>
      {text && (
        <p class="written" dir="auto">
          {text}
        </p>
      )}
    </div>
  );
}
