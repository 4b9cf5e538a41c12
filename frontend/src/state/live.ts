import { computed, effect, untracked } from "@preact/signals";
import { project } from "../api/page";
import { followProject } from "../api/socket";
import { text } from "../text";
import { gate } from "./checks";
import { socketDown } from "./connection";
import { startOutbox } from "./outbox";
import { showPanel } from "./preferences";
import { refresh, refreshPresence, shownVersion, status, submissions } from "./project";
import { markable, reloadScene } from "./scene";
import { followActiveVersion } from "./versions";

function listen(after: number): void {
  const announce = followProject(project, after, {
    opened() {
      if (socketDown.peek()) void refresh();
      socketDown.value = false;
    },
    received(message) {
      if ("kind" in message && message.kind === "declared") reloadScene();
      if ("kind" in message && message.kind === "gated") gate.renew();
      void ("kind" in message ? refresh() : refreshPresence());
    },
    closed() {
      socketDown.value = true;
      // A closed socket does not always say why, and an operation does.
      void refresh();
    },
  });
  effect(() => announce({ version: shownVersion.value, loaded: markable.value }));
}

/** Loads the project, and keeps the page in step with the server from then on. */
export function goLive(): void {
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
