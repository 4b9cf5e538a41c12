// What a mark, an edge or a measurement is called, with its size in the display unit.

import type { Units } from "../api/messages";
import type { Arrow, Edge, Feature, Measurement, SketchShape } from "../api/pointing";
import { words } from "../text/pointing";
import { writeAmount } from "./amounts";
import type { Form } from "./drafts";
import { displayScale, formatLength, formatNumber, unitName } from "./lengths";
import { unitsOfPart } from "./scene";
import { apart, axisName } from "./vectors";

export const formatAngle = (degrees: number): string => `${Number(degrees.toFixed(2))}°`;

const formatArea = (area: number, units: Units) =>
  `${formatNumber(area * displayScale(units), units)} ${unitName(units)}²`;

export const featureTitle = ({ text }: Pick<Feature, "text">): string => text.charAt(0).toUpperCase() + text.slice(1);

export function edgeTitle({ shape, tangent, length, radius }: Edge, units: Units): string {
  const name = tangent && shape === "curve" ? words.edge.chained : words.edge.shapes[shape];
  const size = !radius ? length : shape === "circle" ? 2 * radius : radius;
  return `${name}, ${!radius ? "" : shape === "circle" ? "Ø" : "R"}${formatLength(size, units)}`;
}

export const arrowLength = ({ distance, unit }: Arrow, units: Units): string =>
  unit ? writeAmount({ value: distance, unit }) : formatLength(distance, units);

export function shapeSize({ type, points, radius }: SketchShape, units: Units): string {
  const side = (index: number) => {
    const [start, end] = points.slice(index);
    return start && end ? apart(start, end) : 0;
  };
  if (type === "circle") return `Ø${formatLength(2 * (radius ?? 0), units)}`;
  if (type === "rectangle") return `${formatNumber(side(0), units)} × ${formatLength(side(1), units)}`;
  return type === "line" ? formatLength(side(0), units) : "";
}

/** Names and values, the most telling first. */
export function sizesOf(measurement: Measurement, units: Units): [name: string, value: string][] {
  const { distance, center_distance: centres, diameter } = measurement;
  const implied = {
    center_distance: centres === distance || centres === 0,
    distance: distance === 0 && Boolean(measurement.angle),
    angle: measurement.angle === 0,
    radius: diameter != null,
  } as Partial<Record<string, boolean>>;
  return Object.entries(words.measure.sizes).flatMap(([field, name]) => {
    const value = measurement[field as keyof typeof words.measure.sizes];
    if (value == null || implied[field]) return [];
    if (field === "angle") return [[name, formatAngle(value)]];
    const shownName = field === "distance" && (centres ?? distance) === distance ? words.arrow.distance : name;
    return [[shownName, field === "area" ? formatArea(value, units) : formatLength(value, units)]];
  });
}

export function titleOf({ kind, place, pointing, figure }: Form): string | undefined {
  const { feature, region, edge, arrow, sketch, measure } = figure;
  const units = unitsOfPart(place.part_id);
  if (kind === "part") return words.part.whole;
  if (kind === "edge") return edge ? edgeTitle(edge, units) : words.tools.edge;
  if (arrow) return words.arrow.move(arrowLength(arrow, units), axisName(arrow.direction));
  if (measure) return sizesOf(measure, units)[0]?.join(" ") ?? words.measure.title;
  if (sketch) {
    const [only, second] = sketch.shapes;
    if (!only || second || only.type === "stroke") return words.sketch.title(sketch.shapes.length);
    return `${words.sketch[only.type]}, ${shapeSize(only, units)}`;
  }
  if (pointing.coverage || pointing.tangent || (pointing.spread ?? pointing.radius) != null) {
    const name = words.region[pointing.coverage ? "painted" : pointing.tangent ? "chain" : "filled"];
    return region ? `${name}, ${formatArea(region.area, units)}` : name;
  }
  return feature ? featureTitle(feature) : kind === "region" ? words.tools.region : undefined;
}
