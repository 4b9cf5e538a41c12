// From a mark as the server answers it back to the draft that would make it.

import type { Mark } from "../api/messages";
import type { Measurement, Pointing } from "../api/pointing";
import type { Form } from "./drafts";

function thingOf({ kind, id, point, part_id: partId }: Measurement["a"]): string {
  if (kind === "part") return `part:${partId ?? ""}`;
  return kind === "feature" && id ? `feature:${id}` : `${kind}:${point?.join(",") ?? ""}`;
}

function pointingOf({ region, edge, arrow, sketch, measure }: Mark): Pointing {
  if (region?.by === "brush") return { coverage: region.coverage };
  if (region) return { tangent: region.by === "tangent" || undefined, spread: region.spread, radius: region.radius };
  if (edge) return { tangent: edge.tangent };
  if (arrow) return { direction: arrow.direction, distance: arrow.distance, unit: arrow.unit };
  if (measure) return { a: thingOf(measure.a), b: measure.b && thingOf(measure.b), file: measure.file };
  return { sketch };
}

export function formOf(mark: Mark): Form {
  const { kind, part_id, face, barycentric, point, normal } = mark;
  const { feature, thickness, region, edge, arrow, sketch, measure } = mark;
  return {
    kind,
    place: { part_id, face, barycentric, point },
    normal,
    pointing: pointingOf(mark),
    figure: { feature, thickness, region, edge, arrow, sketch, measure },
  };
}
