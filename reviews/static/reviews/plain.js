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

addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

addEventListener("DOMContentLoaded", () => {
  // A reload would send the form again, and make a second secret.
  const list = document.querySelector("[data-shown-once]")?.dataset.shownOnce;
  if (list) history.replaceState(null, "", list);
});
