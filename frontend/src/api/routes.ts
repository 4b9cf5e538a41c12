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
  gate_status: ["GET", "/projects/{project}/gate"],
  profiles: ["GET", "/profiles"],
  check_map: ["POST", "/projects/{project}/check-maps"],
  export: ["POST", "/projects/{project}/exports"],
  compare: ["POST", "/projects/{project}/compare"],
  approve: ["POST", "/projects/{project}/approval"],
  approval: ["GET", "/projects/{project}/approval"],
  drafts: ["GET", "/projects/{project}/drafts"],
  invite: ["POST", "/projects/{project}/invites"],
  revoke_invite: ["DELETE", "/projects/{project}/invites/{invite}"],
  members: ["GET", "/projects/{project}/members"],
  set_member: ["POST", "/projects/{project}/members"],
  remove_member: ["DELETE", "/projects/{project}/members/{member}"],
  phone: ["POST", "/phone"],
  timeline: ["GET", "/projects/{project}/timeline"],
  search: ["GET", "/projects/{project}/search"],
  search_all: ["GET", "/search"],
  edit_project: ["PATCH", "/projects/{project}"],
  delete_project: ["DELETE", "/projects/{project}"],
  report: ["POST", "/projects/{project}/reports"],
  original: ["POST", "/projects/{project}/originals"],
  export_project: ["POST", "/projects/{project}/project-exports"],
  import_project: ["POST", "/project-imports"],
  source: ["GET", "/projects/{project}/source"],
  propose: ["POST", "/projects/{project}/proposal"],
  build_status: ["GET", "/projects/{project}/build"],
  job: ["GET", "/jobs/{job}"],
  cancel: ["DELETE", "/jobs/{job}"],
} as const satisfies { [Name in keyof operations]?: RouteOf<operations[Name]> };

export type OperationName = keyof typeof ROUTES;

type Json<Holder> = Holder extends { content: { "application/json": infer Body } } ? Body : never;
/** An empty body is typed as an object that can have no field, which would rule out the path's too. */
type Fields<Group> = [NonNullable<Group>] extends [Record<string, never>] ? unknown : NonNullable<Group>;

/** Path, query and body fields as one object, the way that the CLI and MCP take them. */
export type Input<Name extends OperationName> = Fields<operations[Name]["parameters"]["path"]> &
  Fields<operations[Name]["parameters"]["query"]> &
  Fields<Json<operations[Name]["requestBody"]>>;

export type Answer<Name extends OperationName> = Json<operations[Name]["responses"][200]>;
