import type { operations, paths } from "./schema";

export const API_ROOT = "/api/v1";

/** The method and path that the OpenAPI document gives to an operation. */
type RouteOf<Operation> = {
  [Path in keyof paths]: {
    [Method in keyof paths[Path] & string]: paths[Path][Method] extends Operation
      ? Path extends `${typeof API_ROOT}${infer Rest}`
        ? readonly [Uppercase<Method>, Rest]
        : never
      : never;
  }[keyof paths[Path] & string];
}[keyof paths];

export const ROUTES = {
  inspect: ["GET", "/server"],
  projects: ["GET", "/projects"],
  open: ["POST", "/projects/{project}/versions"],
  status: ["GET", "/projects/{project}"],
  scene: ["GET", "/projects/{project}/scene"],
  declare: ["POST", "/projects/{project}/declarations"],
  mark: ["POST", "/projects/{project}/marks"],
  edit_mark: ["PATCH", "/projects/{project}/marks/{mark}"],
  delete_mark: ["DELETE", "/projects/{project}/marks/{mark}"],
  marks: ["GET", "/projects/{project}/marks"],
  submit: ["POST", "/projects/{project}/submissions"],
  submissions: ["GET", "/projects/{project}/submissions"],
  reply: ["POST", "/projects/{project}/marks/{mark}/replies"],
  retract: ["POST", "/projects/{project}/marks/{mark}/retractions"],
  place_mark: ["POST", "/projects/{project}/marks/{mark}/placements"],
  feature: ["POST", "/projects/{project}/feature"],
  measure: ["POST", "/projects/{project}/measure"],
  preview: ["POST", "/projects/{project}/preview"],
  validate: ["POST", "/projects/{project}/validations"],
  gate: ["POST", "/projects/{project}/gate"],
  profiles: ["GET", "/profiles"],
  check_map: ["POST", "/projects/{project}/check-maps"],
  export: ["POST", "/projects/{project}/exports"],
  compare: ["POST", "/projects/{project}/compare"],
  job: ["GET", "/jobs/{job}"],
  cancel: ["DELETE", "/jobs/{job}"],
} as const satisfies { [Name in keyof operations]?: RouteOf<operations[Name]> };

export type OperationName = keyof typeof ROUTES;

type Json<Holder> = Holder extends { content: { "application/json": infer Body } } ? Body : never;
type Fields<Group> = [NonNullable<Group>] extends [never] ? unknown : NonNullable<Group>;

/** Path, query and body fields as one object, the way that the CLI and MCP take them. */
export type Input<Name extends OperationName> = Fields<operations[Name]["parameters"]["path"]> &
  Fields<operations[Name]["parameters"]["query"]> &
  Fields<Json<operations[Name]["requestBody"]>>;

export type Answer<Name extends OperationName> = Json<operations[Name]["responses"][200]>;
