import { computed, effect, untracked } from "@preact/signals";
import type { SocketMessage } from "../api/messages";
import { project } from "../api/page";
import { followProject } from "../api/socket";
import { text } from "../text";
import { gate } from "./checks";
import { access, socketDown } from "./connection";
import { jumpToAddress } from "./jumping";
import { audience, leader, leadersView, ownView } from "./leading";
import { startOutbox } from "./outbox";
import { showPanel } from "./preferences";
import { refresh, refreshPresence, shownVersion, status, submissions } from "./project";
import { markable, reloadScene } from "./scene";
import { followActiveVersion, loadVersion } from "./versions";

function receive(message: SocketMessage): void {
  if ("followers" in message) {
    audience.value = message;
  } else if ("view" in message) {
    if (message.person !== leader.peek()?.id) return;
    leadersView.value = message;
    if (message.version) loadVersion(message.version);
  } else if (message.type === "presence") {
    void refreshPresence();
  } else {
    if ("kind" in message && message.kind === "declared") reloadScene();
    if ("kind" in message && message.kind === "gated") gate.renew();
    void refresh();
  }
}

function listen(after: number): void {
  const speaker = followProject(project, after, {
    opened() {
      if (socketDown.peek()) void refresh();
      socketDown.value = false;
    },
    received: receive,
    closed(accessEnded) {
      socketDown.value = true;
      audience.value = { followers: 0 };
      if (accessEnded) access.value = accessEnded;
      // A closed socket does not always say why, and an operation does.
      else void refresh();
    },
  });
  effect(() => speaker.show({ version: shownVersion.value, loaded: markable.value }));
  effect(() => speaker.follow(leader.value?.id));
  effect(() => {
    if (ownView.value) speaker.look(ownView.value);
  });
}

/** Loads the project, and keeps the page in step with the server from then on. */
export function goLive(): void {
  jumpToAddress();
  followActiveVersion();
  startOutbox();
  void refresh();

  let listening = false;
  effect(() => {
    if (!status.value) return;
    const { title, event } = status.value;
    document.title = text.tabTitle(title);
    if (!listening) untracked(() => listen(event));
    listening = true;
  });

  const echoToAnswer = computed(() => {
    const latest = submissions.value.find((submission) => submission.yours);
    return latest && !latest.echo_answered && !latest.go_ahead ? latest.echo : undefined;
  });
  effect(() => {
    if (echoToAnswer.value) showPanel("review", true);
  });
}
