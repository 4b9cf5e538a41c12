import { signal } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { report } from "../state/alert";

/** A component whose code is fetched when it is first shown. */
export function onDemand(load: () => Promise<FunctionComponent>): FunctionComponent {
  const loaded = signal<FunctionComponent | undefined>(undefined);
  let asked = false;
  return function OnDemand() {
    if (!asked) load().then((component) => (loaded.value = component), report);
    asked = true;
    const Loaded = loaded.value;
    return Loaded ? <Loaded /> : null;
  };
}
