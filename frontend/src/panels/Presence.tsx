import { CloudOff, User } from "lucide-preact";
import type { Status } from "../api/messages";
import { offline } from "../state/connection";
import { leader } from "../state/leading";
import { status } from "../state/project";
import { text } from "../text";
import { initialsOf } from "./format";
import { closeMenuAround } from "./Menu";

const MOST_FACES = 4;
const words = text.presence;

type Present = Status["present"][number];

function agentLine({ notifier: { listening, agents, webhooks }, agent_name }: Status): string {
  if (listening) return words.listening(agents[0] ?? agent_name);
  if (!webhooks?.submissions) return words.away(agent_name);
  return webhooks.failing ? words.webhookFailing : words.byWebhook(agent_name);
}

const dotOf = ({ notifier }: Status) => (notifier.listening ? "dot live" : "dot");
const describe = ({ name, you, version }: Present) => words.person(name, Boolean(you), version);

/** The button is not named after the person, or one called Pinar would answer to the name of a tool. */
function following(person: Present) {
  const { id, name } = person;
  const pressed = leader.value?.id === id;
  return {
    type: "button",
    "aria-label": words.follow,
    "aria-pressed": pressed,
    title: words.followThem(describe(person)),
    onClick(event: MouseEvent) {
      closeMenuAround(event);
      leader.value = pressed ? undefined : { id, name };
    },
  } as const;
}

/** In full, for a menu. */
export function PresenceRows() {
  if (!status.value) return null;
  return (
    <ul aria-label={words.title}>
      <li class="menu-row">
        <span class={dotOf(status.value)} />
        <span class="clipped">{agentLine(status.value)}</span>
      </li>
      {status.value.present.map((person, index) => (
        <li key={index} class="menu-row">
          <User aria-hidden="true" />
          <span class="clipped">{describe(person)}</span>
          {!person.you && (
            <button class="quiet-button" {...following(person)}>
              {words.follow}
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}

/** The menu lists those who have no room here. */
export const isCrowded = (): boolean => (status.value?.present.length ?? 0) > MOST_FACES;

export function Presence() {
  if (offline.value) {
    return (
      <p class="presence">
        <CloudOff aria-hidden="true" />
        {text.connection.offline}
      </p>
    );
  }
  if (!status.value) return null;
  const agent = agentLine(status.value);
  const rest = status.value.present.slice(MOST_FACES).map(describe);
  const still = (face: string, description: string) => (
    <span class="face" role="img" aria-label={description} title={description}>
      {face}
    </span>
  );

  return (
    <div class="presence" role="group" aria-label={words.title}>
      <span class={dotOf(status.value)} title={agent} />
      <span class="agent clipped">{agent}</span>
      {status.value.present.slice(0, MOST_FACES).map((person) =>
        person.you ? (
          still(initialsOf(person.name), describe(person))
        ) : (
          <button class="face" {...following(person)}>
            {initialsOf(person.name)}
          </button>
        ),
      )}
      {rest.length > 0 && still(`+${rest.length}`, rest.join("\n"))}
    </div>
  );
}
