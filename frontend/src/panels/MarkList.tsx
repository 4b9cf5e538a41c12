import type { ComponentChildren } from "preact";
import { layerOf } from "../state/layers";
import { allMarks, marks, othersDrafts, unsentMarks, type ShownMark } from "../state/marks";
import { agentName } from "../state/project";
import { mayChange } from "../state/rights";
import { text } from "../text";
import { threadWords } from "../text/threads";
import { Explanation } from "./Explanation";
import { MarkRow } from "./marks/MarkRow";
import { AgentLayerSwitch } from "./threads/AgentLayerSwitch";

function Section({ title, listed, aside }: { title: string; listed: ShownMark[]; aside?: ComponentChildren }) {
  if (!listed.length) return null;
  return (
    <section>
      {aside}
      <h3>{title}</h3>
      <ul aria-label={title}>
        {listed.map((mark) => (
          <MarkRow key={mark.id} mark={mark} />
        ))}
      </ul>
    </section>
  );
}

const sentOn = (layer: ReturnType<typeof layerOf>) =>
  marks.value.filter(({ state, saved }) => state === "sent" && layerOf(saved) === layer);

export function MarkList() {
  if (!allMarks.value.length) {
    return (
      <Explanation
        title={text.marks.empty}
        detail={mayChange.value ? text.marks.emptyDetail : text.marks.emptyToViewer}
      />
    );
  }
  return (
    <>
      <Section title={text.marks.unsent} listed={unsentMarks.value} />
      <Section title={threadWords.agentMarks(agentName.value)} listed={sentOn("agent")} aside={<AgentLayerSwitch />} />
      <Section title={text.marks.sent} listed={sentOn("people")} />
      <Section title={text.marks.theirs} listed={othersDrafts.value} />
      <Section title={threadWords.closed} listed={sentOn("closed")} />
    </>
  );
}
