import { failureOf, Refusal, Unreachable } from "./failure";
import type { Job } from "./messages";
import { csrfToken } from "./page";
import { API_ROOT, ROUTES, type Answer, type Input, type OperationName } from "./routes";

// The server answers within 45 s.
const TIMEOUT_MS = 50_000;
const JOB_SECONDS = 30;
const PAGE_SIZE = 5_000;

interface CallOptions {
  key?: string;
  headers?: Record<string, string>;
}

/** Not `crypto.randomUUID`, which a page on plain HTTP lacks. */
export const newKey = (): string =>
  Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(16).padStart(8, "0")).join("");

export const writeHeaders = (key = newKey()): Record<string, string> => ({
  "X-CSRFToken": csrfToken(),
  "Idempotency-Key": key,
});

export async function download(url: string, request: RequestInit): Promise<ArrayBuffer> {
  let response: Response;
  let body: ArrayBuffer;
  try {
    response = await fetch(url, request);
    body = await response.arrayBuffer();
  } catch {
    throw new Unreachable();
  }
  if (!response.ok) throw failureOf(response.status, new TextDecoder().decode(body));
  return body;
}

export async function call<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  { key, headers }: CallOptions = {},
): Promise<Answer<Name>> {
  const [method, template] = ROUTES[name];
  const fields = new Map(Object.entries(input as object).filter(([, value]) => value != null));
  const path = template.replace(/{(\w+)}/g, (_, field: string) => {
    const value = String(fields.get(field));
    fields.delete(field);
    return encodeURIComponent(value);
  });
  const hasBody = method === "POST" || method === "PATCH";
  const query = hasBody || !fields.size ? "" : `?${new URLSearchParams([...fields]).toString()}`;
  const answer = await download(API_ROOT + path + query, {
    method,
    headers: {
      ...(method !== "GET" && writeHeaders(key)),
      ...(hasBody && { "Content-Type": "application/json" }),
      ...headers,
    },
    body: hasBody ? JSON.stringify(Object.fromEntries(fields)) : null,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  return JSON.parse(new TextDecoder().decode(answer)) as Answer<Name>;
}

/** A long call answers with a job when it is not done in time. This waits for what the job answers. */
async function finished<Result extends object>(answer: Result | { job: Job }): Promise<Result> {
  if (!("job" in answer)) return answer;
  const { id, status, error, answer: result } = answer.job;
  if (error) throw new Refusal(error);
  return status === "done"
    ? (result as Result)
    : finished<Result>(await call("job", { job: id, timeout: JOB_SECONDS }));
}

/** For an operation that may answer with a job. */
export const callLong = async <Name extends OperationName>(
  name: Name,
  input: Input<Name>,
  options?: CallOptions,
): Promise<Answer<Name>> => (await finished((await call(name, input, options)) as object)) as Answer<Name>;

type PagedName = "projects" | "status" | "marks" | "submissions" | "drafts" | "members";

/** Every page of a paged answer, in order. */
export async function callPages<Name extends PagedName>(
  name: Name,
  input: Input<Name>,
): Promise<[Answer<Name>, ...Answer<Name>[]]> {
  const page = (offset: number) => callLong(name, Object.assign({ offset, limit: PAGE_SIZE }, input));
  const moreAfter = (answer: Answer<Name>) => (answer as Answer<PagedName>).more;
  const pages: [Answer<Name>, ...Answer<Name>[]] = [await page(0)];
  for (let more = moreAfter(pages[0]); more;) {
    const next = await page(more.offset);
    pages.push(next);
    more = moreAfter(next);
  }
  return pages;
}
