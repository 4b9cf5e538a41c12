// What the server wrote into the page.

export const root = document.getElementById("app") as HTMLElement;

/** The project's slug; empty on the project list. */
export const project = root.dataset.project ?? "";

/** Named after the server's data folder, so it also tells two servers on one host apart. */
export const csrfCookie = root.dataset.csrfCookie ?? "";

export function csrfToken(): string {
  const cookie = document.cookie.split("; ").find((entry) => entry.startsWith(`${csrfCookie}=`));
  return cookie?.slice(csrfCookie.length + 1) ?? "";
}

export const projectPath = (slug: string): string => `/p/${encodeURIComponent(slug)}`;
