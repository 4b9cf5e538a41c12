import { marks, unsentMarks, type ShownMark } from "../state/marks";
import { text } from "../text";
import { Explanation } from "./Explanation";
import { MarkRow } from "./marks/MarkRow";

function Section({ title, listed }: { title: string; listed: ShownMark[] }) {
  if (!listed.length) return null;
  return (
    <section>
      <h3>{title}</h3>
      <ul aria-label={title}>
        {listed.map((mark) => (
          <MarkRow key={mark.id} mark={mark} />
        ))}
      </ul>
    </section>
  );
}

export function MarkList() {
  if (!marks.value.length) return <Explanation title={text.marks.empty} detail={text.marks.emptyDetail} />;
  return (
    <>
      <Section title={text.marks.unsent} listed={unsentMarks.value} />
      <Section title={text.marks.sent} listed={marks.value.filter((mark) => mark.state === "sent")} />
    </>
  );
}
