import type { ListedMark } from "../../api/messages";
import { selectedMark } from "../../state/marks";
import { flyTo } from "../../state/places";
import { askWhereItBelongs, candidatesOf } from "../../state/threads";
import { threadWords as words } from "../../text/threads";
import { PlaceRow } from "../PlaceRow";

/** The ways to put a lost mark back. */
export function Candidates({ mark }: { mark: ListedMark }) {
  const candidates = candidatesOf(mark);
  return (
    <div class="candidates">
      {candidates.length > 0 && <p class="fact muted">{words.candidates}</p>}
      {candidates.map((beacon, index) => (
        <PlaceRow
          key={beacon.id}
          id={beacon.id}
          lookLabel={words.look(beacon.caption ?? "")}
          look={() => {
            selectedMark.value = mark.label;
            flyTo(beacon);
          }}
          action={
            <button type="button" class="button small" aria-label={beacon.name} onClick={beacon.choose}>
              {words.putBack}
            </button>
          }
        >
          <span class="muted">{beacon.caption}</span>
          <span class="written">{mark.carry?.candidates?.[index]?.text}</span>
        </PlaceRow>
      ))}
      <button type="button" class="button small" onClick={() => askWhereItBelongs(mark.label)}>
        {words.pointAt}
      </button>
    </div>
  );
}
