import { ChevronLeft, ChevronRight, X } from "lucide-preact";
import { comparisonView } from "../state/beside";
import { against, chosenView, type ComparisonView } from "../state/comparing";
import { placeWanted } from "../state/places";
import { showPanel } from "../state/preferences";
import { reviewTab } from "../state/review-tab";
import { beginWalk, canWalk, endWalk, goToStep, judge, step, stepIndex } from "../state/walk";
import { text } from "../text";
import { versionWords } from "../text/versions";
import type { Command } from "./command";

const words = versionWords.walk;

const whileWalking = (id: string, label: string, key: string, run: () => unknown, icon?: Command["icon"]): Command => ({
  id: `walk-${id}`,
  label,
  group: "versions",
  key,
  icon,
  once: true,
  run,
  enabled: () => step.value !== undefined,
});

export const WALK_COMMANDS = {
  begin: { ...whileWalking("begin", words.begin, "j", beginWalk), enabled: () => canWalk.value },
  verify: whileWalking("verify", words.verify, "y", () => judge(true)),
  reopen: whileWalking("reopen", words.reopen, "n", () => judge(false)),
  previous: whileWalking("previous", words.previous, "k", () => goToStep((stepIndex.value ?? 0) - 1), ChevronLeft),
  next: whileWalking("next", words.next, "j", () => goToStep((stepIndex.value ?? 0) + 1), ChevronRight),
  end: whileWalking("end", words.end, "Escape", endWalk, X),
};

function showNextView(): void {
  const views: ComparisonView[] = step.value ? ["side", "overlay"] : ["side", "overlay", "deviation", "off"];
  chosenView.value = views[(views.indexOf(comparisonView.value) + 1) % views.length] ?? "off";
  if (step.value) return;
  reviewTab.value = "changes";
  showPanel("review", true);
}

export const VERSION_COMMANDS: Command[] = [
  {
    id: "stop-asking",
    label: text.cancel,
    group: "versions",
    key: "Escape",
    run: () => (placeWanted.value = undefined),
    enabled: () => placeWanted.value !== undefined,
  },
  ...Object.values(WALK_COMMANDS),
  {
    id: "comparison-view",
    label: versionWords.nextView,
    group: "versions",
    key: "v",
    shift: true,
    run: showNextView,
    enabled: () => against.value !== undefined,
  },
];
