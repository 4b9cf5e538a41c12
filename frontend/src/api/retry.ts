const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 4_000;

/** Waits longer after each failed attempt, but no longer than until the browser is back online. */
export function pauseBeforeRetry(failures: number): Promise<void> {
  return new Promise((resolve) => {
    const resume = () => {
      clearTimeout(timer);
      removeEventListener("online", resume);
      resolve();
    };
    const timer = setTimeout(resume, Math.min(FIRST_DELAY_MS * 2 ** failures, LONGEST_DELAY_MS));
    addEventListener("online", resume);
  });
}
