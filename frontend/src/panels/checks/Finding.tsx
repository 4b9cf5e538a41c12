import type { CheckPlace, CheckResult } from "../../api/findings";
import { setBedFace } from "../../state/checks";
import { pointOut } from "../../state/places";
import { maySetGate } from "../../state/rights";
import { checkWords as words } from "../../text/checks";
import { MarkButton, PlaceRow } from "../PlaceRow";
import { Result } from "../Result";

const figures = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

function amountAt({ unit }: CheckResult, { value }: CheckPlace): string {
  if (value == null) return "";
  return unit === "degrees" ? `${figures.format(value)}°` : `${figures.format(value)} ${unit ?? ""}`.trim();
}

const beaconOf = (check: CheckResult, { part_id, point }: CheckPlace, index: number) => ({
  id: `${check.id} ${index}`,
  part_id,
  point,
});

function Where({ check, place, index }: { check: CheckResult; place: CheckPlace; index: number }) {
  const beacon = beaconOf(check, place, index);
  const amount = amountAt(check, place);
  const part = place.part ?? "";
  const note = words.note(check.id, check.message, index ? amount : "");
  return (
    <>
      <PlaceRow
        id={beacon.id}
        lookLabel={words.look(check.id, index + 1)}
        look={() => pointOut(beacon)}
        action={<MarkButton site={beacon} note={note} label={words.markAt(check.id, index + 1)} />}
      >
        <span class="clipped">{place.other_part ? words.between(part, place.other_part) : part}</span>
        <span class="muted">{amount}</span>
      </PlaceRow>
      {place.bed_face && maySetGate.value && (
        <button type="button" class="button small" onClick={() => setBedFace(place.part_id, place.bed_face)}>
          {words.useSide}
        </button>
      )}
    </>
  );
}

/** Advice that names an operation or a field, which a person has no use for. */
const isForAgents = (advice: string) => advice.includes("`");

export function Finding({ check, fresh }: { check: CheckResult; fresh?: boolean }) {
  const { id, status, message, next, places } = check;
  const look = (event: Event) => {
    if (places?.[0] && !(event.target as Element).closest("button")) pointOut(beaconOf(check, places[0], 0));
  };
  return (
    <li class="finding" onClick={look}>
      <Result result={status} name={words.statuses[status]} />
      <div>
        <p class="finding-head">
          <strong>{id}</strong>
          {fresh && <span class="tag">{words.fresh}</span>}
        </p>
        <p class="written">{message}</p>
        {next && !isForAgents(next) && <p class="written muted">{next}</p>}
        {places?.map((place, index) => (
          <Where key={index} check={check} place={place} index={index} />
        ))}
      </div>
    </li>
  );
}
