import { CloudOff, User } from "lucide-preact";
import type { Status } from "../api/messages";
import { offline } from "../state/connection";
import { status } from "../state/project";
import { text } from "../text";
import { initialsOf } from "./format";

const MOST_FACES = 4;

function whoIsHere({ present, notifier, agent_name }: Status) {
  const agent = notifier.listening
    ? text.presence.listening(notifier.agents[0] ?? agent_name)
    : text.presence.away(agent_name);
  const people = present.map(({ name, you, version }) => ({
    face: initialsOf(name),
    description: text.presence.person(name, Boolean(you), version),
  }));
  return { agent, people, dot: notifier.listening ? "dot live" : "dot" };
}

/** In full, for a menu. */
export function PresenceRows() {
  if (!status.value) return null;
  const { agent, people, dot } = whoIsHere(status.value);
  return (
    <ul aria-label={text.presence.title}>
      {[agent, ...people.map(({ description }) => description)].map((line, index) => (
        <li key={index} class="menu-row">
          {index ? <User aria-hidden="true" /> : <span class={dot} />}
          <span class="clipped">{line}</span>
        </li>
      ))}
    </ul>
  );
}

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
  const { agent, people, dot } = whoIsHere(status.value);
  const rest = people.splice(MOST_FACES);
  if (rest.length) people.push({ face: `+${rest.length}`, description: rest.map((one) => one.description).join("\n") });

  return (
    <div class="presence" role="group" aria-label={text.presence.title}>
      <span class={dot} title={agent} />
      <span class="agent clipped">{agent}</span>
      {people.map(({ face, description }, index) => (
        <span key={index} class="face" role="img" aria-label={description} title={description}>
          {face}
        </span>
      ))}
    </div>
  );
}
