import type { SocketMessage, SocketShowing } from "./messages";
import { pauseBeforeRetry } from "./retry";

const ACCESS_ENDED = [4401, 4403, 4404];

interface Listener {
  opened(): void;
  received(message: SocketMessage): void;
  closed(): void;
}

/** Follows a project's events from number `after`, through dropped connections. Gives a way to say what is shown. */
export function followProject(project: string, after: number, listener: Listener): (showing: SocketShowing) => void {
  let socket: WebSocket;
  let showing: SocketShowing = {};
  let failures = 0;

  const announce = () => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(showing));
  };

  const connect = () => {
    const origin = location.origin.replace(/^http/, "ws");
    socket = new WebSocket(`${origin}/ws/projects/${encodeURIComponent(project)}?after=${after}`);
    socket.onopen = () => {
      failures = 0;
      announce();
      listener.opened();
    };
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const message = JSON.parse(data) as SocketMessage;
      if ("number" in message) after = message.number;
      listener.received(message);
    };
    socket.onclose = ({ code }) => {
      listener.closed();
      if (!ACCESS_ENDED.includes(code)) void pauseBeforeRetry(failures++).then(connect);
    };
  };

  connect();
  return (next) => {
    showing = next;
    announce();
  };
}
