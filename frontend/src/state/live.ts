import { computed, effect, untracked } from "@preact/signals";
import type { EventKind, SocketMessage } from "../api/messages";
import { project } from "../api/page";
import { followProject } from "../api/socket";
import { text } from "../text";
import { gate } from "./checks";
import { access, socketDown } from "./connection";
import { jumpToAddress } from "./jumping";
import { audience, leader, leadersView, ownView } from "./leading";
import { startOutbox } from "./outbox";
import { showPanel } from "./preferences";
import {
  build,
  refresh,
  refreshAfter,
  refreshDrafts,
  shownVersion,
  status,
  submissions,
  takeDraft,
  type Part,
} from "./project";
import { markable, reloadScene } from "./scene";
import { followActiveVersion, loadVersion } from "./versions";
import { followWatcher } from "./watching";

/** What an event changes in the page's copy. Any other kind may change all of it. */
const CHANGED_BY: Partial<Record<EventKind, Part[]>> = {
  published: ["status"],
  activated: ["status"],
  retained: ["status"],
  checked: ["status"],
  gated: ["status"],
  resumed: ["status"],
  invited: ["status"],
  joined: ["status"],
  removed: ["status"],
  edited: ["status", "build"],
  role_changed: ["status", "build"],
  marked: ["status", "unsent", "sent"],
  submitted: ["status", "submissions", "sent"],
  replied: ["status", "sent"],
  read: ["submissions"],
  echoed: ["submissions"],
  built: ["build"],
  proposed: ["build"],
};

/** Every page that loads a version changes who is where twice, and nothing waits for that news. */
const PRESENCE_PAUSE_MS = 700;
let presenceDue = false;

function refreshPresenceSoon(): void {
  if (presenceDue) return;
  presenceDue = true;
  setTimeout(() => {
    presenceDue = false;
    void refresh("status");
  }, PRESENCE_PAUSE_MS);
}

function receive(message: SocketMessage): void {
  if ("followers" in message) {
    audience.value = message;
  } else if ("view" in message) {
    if (message.person !== leader.peek()?.id) return;
    leadersView.value = message;
    if (message.version) loadVersion(message.version);
  } else if ("kind" in message) {
    if (message.kind === "declared") reloadScene();
    if (message.kind === "gated") gate.renew();
    if (message.kind === "submitted" && build.peek()?.proposed_on.length) void refresh("build");
    const isOwnDraft = message.kind === "marked" && message.private && message.version === shownVersion.peek();
    refreshAfter(message.number, isOwnDraft ? ["own"] : CHANGED_BY[message.kind]);
  } else if (message.type === "drafts") {
    if (message.mark) takeDraft(message.version, message.mark);
    else void refreshDrafts();
  } else {
    refreshPresenceSoon();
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
  followWatcher();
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
