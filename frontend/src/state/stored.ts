import { signal, type Signal } from "@preact/signals";
import { csrfCookie, project } from "../api/page";

/** A signal that outlives a reload, and is the same in every tab. */
export function stored<Value>(name: string, initial: Value): Signal<Value> {
  const key = `meshcue:${name}`;
  const parse = (json: string | null) => (json === null ? initial : (JSON.parse(json) as Value));
  const state = signal(initial);
  try {
    state.value = parse(localStorage.getItem(key));
  } catch {
    // Storage is turned off: the value lasts as long as the page.
  }

  let saved = state.peek();
  state.subscribe((value) => {
    if (value === saved) return;
    saved = value;
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {
      // Storage is off or full, with the same outcome.
    }
  });
  addEventListener("storage", (event) => {
    if (event.key === key) state.value = saved = parse(event.newValue);
  });
  return state;
}

export const storedForProject = <Value>(name: string, initial: Value): Signal<Value> =>
  stored(`${csrfCookie}:${project}:${name}`, initial);

/** Stored values by version or submission. Pairs, because a version may be named `constructor`. */
export function storedByKey<Value>(name: string) {
  const pairs = storedForProject<[string, Value][]>(name, []);
  return {
    get: (key: string | undefined): Value | undefined => pairs.value.find(([other]) => other === key)?.[1],
    all: (): Value[] => pairs.value.map(([, value]) => value),
    set(key: string, value: Value | undefined): void {
      const others = pairs.peek().filter(([other]) => other !== key);
      pairs.value = value ? [...others, [key, value]] : others;
    },
  };
}
