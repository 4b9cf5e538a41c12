import type { SocketMessage, SocketShowing, View } from "./messages";
import { pauseBeforeRetry } from "./retry";

const ACCESS_ENDED: Record<number, "signed-out" | "gone"> = { 4401: "signed-out", 4403: "gone", 4404: "gone" };

/** A server that has too many sockets accepts one and closes it at once, which must not reset the pause. */
const STEADY_MS = 5_000;

interface Listener {
  opened(): void;
  received(message: SocketMessage): void;
  closed(accessEnded?: "signed-out" | "gone"): void;
}

/** What is shown and who is followed are said again on each new connection. */
interface Speaker {
  show(showing: SocketShowing): void;
  follow(person: number | undefined): void;
  look(view: View): void;
}

/** Follows a project's events from number `after`, through dropped connections. */
export function followProject(project: string, after: number, listener: Listener): Speaker {
  let socket: WebSocket;
  let showing: SocketShowing = {};
  let followed: number | undefined;
  let failures = 0;

  const say = (message: object) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };

  const connect = () => {
    const origin = location.origin.replace(/^http/, "ws");
    socket = new WebSocket(`${origin}/ws/projects/${encodeURIComponent(project)}?after=${after}`);
    let steady: ReturnType<typeof setTimeout> | undefined;
    socket.onopen = () => {
      steady = setTimeout(() => (failures = 0), STEADY_MS);
      say(showing);
      if (followed !== undefined) say({ type: "follow", person: followed });
      listener.opened();
    };
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const message = JSON.parse(data) as SocketMessage;
      if ("number" in message) after = message.number;
      listener.received(message);
    };
    socket.onclose = ({ code }) => {
      clearTimeout(steady);
      listener.closed(ACCESS_ENDED[code]);
      if (!ACCESS_ENDED[code]) void pauseBeforeRetry(failures++).then(connect);
    };
  };

  connect();
  return {
    show: (next) => say((showing = next)),
    follow: (person) => say({ type: "follow", person: (followed = person) }),
    look: (view) => say({ type: "look", view }),
  };
}
