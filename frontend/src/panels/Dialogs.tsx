import type { FunctionComponent } from "preact";
import { openDialog, type DialogName } from "../state/dialogs";
import { onDemand } from "./onDemand";

const DIALOGS: Record<DialogName, FunctionComponent> = {
  export: onDemand(async () => (await import("./dialogs/Export")).Export),
  share: onDemand(async () => (await import("./dialogs/Share")).Share),
  phone: onDemand(async () => (await import("./dialogs/Phone")).Phone),
  timeline: onDemand(async () => (await import("./dialogs/Timeline")).Timeline),
  project: onDemand(async () => (await import("./dialogs/ProjectSettings")).ProjectSettings),
  import: onDemand(async () => (await import("./dialogs/Import")).Import),
  approve: onDemand(async () => (await import("./dialogs/Decide")).Approve),
  request: onDemand(async () => (await import("./dialogs/Decide")).RequestChanges),
};

export function Dialogs() {
  const Open = openDialog.value && DIALOGS[openDialog.value];
  return Open ? <Open /> : null;
}
