import { call } from "../../api/client";
import { project } from "../../api/page";
import { searchWords } from "../../state/searching";
import { onTouchScreen } from "../../text/pointer";
import { teamWords } from "../../text/team";
import { SearchBox } from "../SearchBox";
import { Entries, ENTRIES_PER_PAGE, type Page } from "../team/Entries";
import { Hits } from "../team/Hits";
import { FormDialog } from "./FormDialog";

const words = teamWords.timeline;

async function moments(offset: number): Promise<Page> {
  const answer = await call("timeline", { project, offset, limit: ENTRIES_PER_PAGE });
  const entries = answer.moments.map((moment) => ({ ...moment, project, who: moment.actor, what: moment.text }));
  return { entries, more: answer.more };
}

export function Timeline() {
  return (
    <FormDialog title={teamWords.menu.timeline} kind="timeline">
      <SearchBox autofocus={!onTouchScreen} />
      {searchWords.value ? <Hits /> : <Entries title={words.moments} empty={words.empty} ask={moments} />}
    </FormDialog>
  );
}
