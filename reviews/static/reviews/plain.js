// For the pages that the server renders, which all work without it. It runs before they are drawn.

try {
  document.documentElement.dataset.theme = JSON.parse(localStorage.getItem("meshcue:theme")) ?? "auto";
} catch {
  // Storage is turned off, so the system's theme stays.
}

addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(target);
  if (!target.matches("[data-copy]")) return;
  getSelection().selectAllChildren(target.previousElementSibling);
  // A page on plain HTTP has no navigator.clipboard.
  if (document.execCommand("copy")) target.textContent = "Copied";
});

// A second click would discard the answer to the first, which may have spent a link or hold a secret. No event tells
// that a person has stopped the loading, so the form works again after a while.
const ANSWER_MILLISECONDS = 10_000;
const sentAt = new Map();

addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  const isUnderWay = sentAt.has(form) && performance.now() - sentAt.get(form) < ANSWER_MILLISECONDS;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (isUnderWay || (question && !confirm(question))) event.preventDefault();
  else sentAt.set(form, performance.now());
});

addEventListener("pageshow", ({ persisted }) => persisted && sentAt.clear());

addEventListener("DOMContentLoaded", () => {
  // A reload would send the form again, and make a second secret.
  const list = document.querySelector("[data-shown-once]")?.dataset.shownOnce;
  if (list) history.replaceState(null, "", list);
});
