// What the server wrote into the page.

export const root = document.getElementById("app") as HTMLElement;

/** The project's slug; empty on the project list. */
export const project = root.dataset.project ?? "";

/** Named after the server's data folder, so it also tells two servers on one host apart. */
export const csrfCookie = root.dataset.csrfCookie ?? "";

/** A guest and the person on a laptop have none, and so no way to sign in again. */
export const hasAccount = Boolean(root.dataset.hasAccount);

export function csrfToken(): string {
  const cookie = document.cookie.split("; ").find((entry) => entry.startsWith(`${csrfCookie}=`));
  return cookie?.slice(csrfCookie.length + 1) ?? "";
}

export const projectPath = (slug: string): string => `/p/${encodeURIComponent(slug)}`;

export interface Destination {
  version?: string | null;
  mark?: string | null;
  submission?: number | null;
}

export function destinationPath(slug: string, { version, mark, submission }: Destination): string {
  const fields = Object.entries({ version, mark, submission }).flatMap(([name, value]) =>
    value ? [[name, String(value)]] : [],
  );
  return `${projectPath(slug)}?${new URLSearchParams(fields).toString()}`;
}

/** The server may know itself by another name than the one in the address bar. */
export function onThisHost(address: string): string {
  const { pathname, search } = new URL(address, location.href);
  return pathname + search;
}

/** No other device can reach such an address. */
export const isLoopback = (address: string): boolean =>
  ["127.0.0.1", "localhost", "[::1]"].includes(new URL(address).hostname);
