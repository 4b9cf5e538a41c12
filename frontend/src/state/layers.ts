// Which sent marks are drawn on the model, and in what colour.

import type { ListedMark } from "../api/messages";
import { stored } from "./stored";

export const agentLayerShown = stored("agent-layer", true);

export const isClosed = ({ state }: ListedMark): boolean => state === "withdrawn" || state === "superseded";

export function layerOf(mark: ListedMark | undefined): "people" | "agent" | "closed" {
  if (mark && isClosed(mark)) return "closed";
  return mark?.by_agent ? "agent" : "people";
}

/** What a badge's colour tells. */
export const standingOf = (mark: ListedMark | undefined) => (mark?.state === "verified" ? "verified" : layerOf(mark));

export const isOnModel = (mark: ListedMark | undefined): boolean =>
  ({ people: true, agent: agentLayerShown.value, closed: false })[layerOf(mark)];
