import type { components } from "./schema";

type Schemas = components["schemas"];

export type DisplayManifest = Schemas["DisplayManifest"];
export type DisplayMesh = Schemas["DisplayMesh"];
export type DisplayPiece = Schemas["DisplayPiece"];
export type Material = Schemas["Material"];
export type Texture = Schemas["Texture"];

export type Camera = Schemas["Camera"];
export type Cut = Schemas["Cut"];
export type PartGroup = Schemas["Group"];
export type View = Schemas["View"];

export type Decided = Schemas["Decided"];
export type Job = Schemas["Job"];
export type Mark = Schemas["Mark"];
/** It has no place on a version where nothing corresponds to it. */
export type ListedMark = Mark | Schemas["LostMark"];
export type ModelFile = Schemas["ModelFile"];
export type Notice = Schemas["Notice"];
export type Problem = Schemas["Problem"];
export type ProjectBrief = Schemas["ProjectBrief"];
export type Scene = Schemas["SceneAnswer"];
export type SceneFile = Schemas["SceneFile"];
export type Status = Schemas["StatusAnswer"];
export type SubmissionEntry = Schemas["SubmissionEntry"];
export type Upload = Schemas["Upload"];

export type Build = Schemas["BuildStatusAnswer"];
export type Edit = Schemas["Edit"];
export type Parameter = Schemas["Parameter"];
export type Source = Schemas["SourceAnswer"];
export type Value = Parameter["value"];
export type Values = Record<string, Value>;

export type EventKind = Schemas["SocketEvent"]["kind"];
export type SocketMessage = Schemas[
  "SocketEvent" | "SocketPresence" | "SocketDrafts" | "SocketFollowed" | "SocketView"];
export type SocketView = Schemas["SocketView"];
export type SocketShowing = Schemas["SocketShowing"];

export type Point = Mark["point"];
export type Units = ModelFile["units"];
export type Up = ModelFile["up"];
export type Role = NonNullable<Schemas["DisplayPart"]["role"]>;

/** A place on a version's surface, with its point in the file's frame. */
export type Place = Pick<Mark, "part_id" | "face" | "barycentric" | "point">;
