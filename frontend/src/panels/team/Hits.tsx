import { call } from "../../api/client";
import { project } from "../../api/page";
import { searchWords } from "../../state/searching";
import { teamWords } from "../../text/team";
import { Entries, ENTRIES_PER_PAGE, type Page } from "./Entries";

const words = teamWords.timeline;

async function search(text: string, offset: number): Promise<Page> {
  const input = { text, offset, limit: ENTRIES_PER_PAGE };
  const { hits, more } = await (project ? call("search", { ...input, project }) : call("search_all", input));
  const entries = hits.map((hit) => {
    const sort = [words.kinds[hit.kind], hit.mark].filter(Boolean).join(" ");
    const what = [sort, !project && hit.title, hit.version].flatMap((fact) => (fact ? `· ${fact}` : [])).join(" ");
    return { ...hit, who: hit.author, what, quote: hit.text };
  });
  return { entries, more };
}

/** In the page's project or, on the project list, in all of them. */
export function Hits() {
  const text = searchWords.value;
  return <Entries key={text} title={words.hits} empty={words.noHit} ask={(offset) => search(text, offset)} />;
}
