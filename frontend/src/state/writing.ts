import { call, newKey } from "../api/client";
import type { Answer, Input, OperationName } from "../api/routes";
import { report } from "./alert";
import { persistently } from "./connection";
import { refresh } from "./project";

/** Applies a write once, however often the connection drops, and waits until the page shows it. Nothing if refused. */
export async function write<Name extends OperationName>(
  name: Name,
  input: Input<Name>,
): Promise<Answer<Name> | undefined> {
  const key = newKey();
  try {
    const answer = await persistently(() => call(name, input, { key }));
    await refresh();
    return answer;
  } catch (error) {
    report(error);
    return undefined;
  }
}
