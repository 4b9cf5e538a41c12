// Draws regions, edges, sketches and marked parts in the scene, with what is under the cursor or being measured.

import { effect } from "@preact/signals";
import type { Form } from "../../state/drafts";
import { hover, type Highlight } from "../../state/hover";
import { legend } from "../../state/maps";
import { drawnForms, ghostedIds, openId, selectedMark } from "../../state/marks";
import { picks } from "../../state/reading";
import { markable } from "../../state/scene";
import { pathsOf } from "../../state/sketches";
import type { Assembly } from "../../viewer/assembly";
import { countIn } from "../../viewer/overlays/cells";
import { Drawings, type Stroke } from "../../viewer/overlays/drawings";
import { createInk, type Ink } from "../../viewer/overlays/inks";
import type { Viewer } from "../../viewer/viewer";
import { arrangement } from "../appearance";
import { model } from "../loading";

/** A larger feature is only named under the cursor: copying its triangles would make the pointer stutter. */
const MOST_HOVERED_TRIANGLES = 50_000;

export function highlightStrokes(
  { partId, coverage, outline, whole }: Highlight,
  assembly: Assembly,
  ink: Ink,
): Stroke[] {
  const strokes = (coverage ?? []).flatMap((source): Stroke[] => {
    const part = assembly[source.part_id];
    return part ? [{ type: "fill", part, ink, source }] : [];
  });
  const part = assembly[partId];
  if (part && outline) strokes.push({ type: "outline", part, ink, source: outline });
  if (part && whole) strokes.push({ type: "brackets", part, ink, source: part });
  return strokes;
}

function formStrokes({ kind, place, pointing, figure }: Form, assembly: Assembly, ink: Ink): Stroke[] {
  const { region, edge, sketch, measure } = figure;
  const part = assembly[place.part_id];
  if (sketch && part) return [{ type: "sketch", part, ink, source: sketch, paths: () => pathsOf(sketch) }];
  const coverage = pointing.coverage ?? region?.coverage;
  const measured = [measure?.a, measure?.b].map((thing) => ({
    partId: thing?.part_id ?? place.part_id,
    outline: thing?.outline,
  }));
  return [{ partId: place.part_id, coverage, outline: edge?.outline, whole: kind === "part" }, ...measured].flatMap(
    (each) => highlightStrokes(each, assembly, ink),
  );
}

export function bindDrawings(viewer: Viewer): void {
  const { palette, clippingPlanes } = viewer;
  const inks = {
    mark: createInk(palette.paint, clippingPlanes, 0.38, false),
    chosen: createInk(palette.paint, clippingPlanes, 0.55, true),
    ghosted: createInk(palette.outline, clippingPlanes, 0.3, false),
    hover: createInk(palette.selection, clippingPlanes, 0.25, false),
    picked: createInk(palette.selection, clippingPlanes, 0.5, true),
  };
  const keep = (strokesOn: (assembly: Assembly) => Stroke[]) => {
    const drawings = new Drawings(viewer);
    effect(() => {
      const [assembly] = [markable.value && model.value?.assembly, arrangement.value];
      drawings.show(assembly ? strokesOn(assembly) : []);
    });
  };

  const inkOf = (id: string) => {
    if (ghostedIds.value.has(id)) return inks.ghosted;
    return id === openId.value || id === selectedMark.value ? inks.chosen : inks.mark;
  };
  keep((assembly) => [...drawnForms.value].flatMap(([id, form]) => formStrokes(form, assembly, inkOf(id))));
  keep((assembly) => picks.value.flatMap((pick) => highlightStrokes(pick, assembly, inks.picked)));
  keep((assembly) => {
    const isHuge = countIn(hover.value?.coverage?.[0]?.runs ?? []) > MOST_HOVERED_TRIANGLES;
    // A tint would falsify the colours of a map.
    return hover.value && !isHuge && !legend.value ? highlightStrokes(hover.value, assembly, inks.hover) : [];
  });
}
