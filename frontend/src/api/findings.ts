// The messages of threads, comparisons and checks.

import type { components } from "./schema";

type Schemas = components["schemas"];

export type Carry = Schemas["Carry"];
export type Reply = Schemas["Reply"];

export type Change = Schemas["Change"];
export type Comparison = Schemas["CompareAnswer"];
export type FeatureChange = Schemas["FeatureChange"];
export type PartChange = Schemas["PartChange"];

export type CheckPlace = Schemas["CheckPlace"];
export type CheckResult = Schemas["CheckResult"];
export type Report = Schemas["ValidateAnswer"];
