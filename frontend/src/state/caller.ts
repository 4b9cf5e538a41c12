import { signal } from "@preact/signals";
import { call } from "../api/client";
import { project } from "../api/page";
import { following } from "./answers";

export const callerWanted = signal(!project);

/** Who this is on the server as a whole. The workbench needs it only once its menu has been opened. */
export const caller = following(
  () => callerWanted.value,
  async () => (await call("inspect", {})).caller,
);
