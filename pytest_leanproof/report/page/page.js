"use strict";
const byId = (id) => document.getElementById(id);
const functions = [...document.querySelectorAll(".function")];
const packageButtons = [...document.querySelectorAll("button[data-package]")];
const texts = new Map(functions.map((each) => [each, each.textContent.toLowerCase()]));
const visible = () => functions.filter((each) => !each.hidden);
let chosenPackage = null;

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const has = (each, key) => !byId(key).value || each.dataset[key].split(" ").includes(byId(key).value);
  for (const each of functions) {
    each.hidden = !(
      has(each, "status") &&
      has(each, "outcome") &&
      (chosenPackage === null || each.dataset.package === chosenPackage) &&
      words.every((word) => texts.get(each).includes(word))
    );
  }
  for (const button of packageButtons) {
    button.setAttribute("aria-pressed", button.dataset.package === chosenPackage);
  }
  byId("count").value = `${visible().length} of ${functions.length}`;
  byId("nothing").hidden = visible().length > 0 || functions.length === 0;
}

function reset() {
  byId("filters").reset();
  chosenPackage = null;
  filter();
}

function move(step) {
  const shown = visible();
  const at = shown.indexOf(document.activeElement.closest(".function"));
  shown[Math.max(0, Math.min(at + step, shown.length - 1))]?.querySelector("summary").focus();
}

function toggleAll() {
  const open = visible().some((each) => !each.open);
  for (const each of visible()) each.open = open;
}

function reveal(hash) {
  const target = functions.find((each) => `#${each.id}` === decodeURIComponent(hash));
  if (!target) return;
  if (target.hidden) reset();
  target.open = true;
  target.scrollIntoView();
  target.querySelector("summary").focus();
}

byId("filters").addEventListener("input", filter);
byId("filters").addEventListener("submit", (event) => {
  event.preventDefault();
  move(1);
});
for (const button of packageButtons) {
  button.addEventListener("click", () => {
    chosenPackage = chosenPackage === button.dataset.package ? null : button.dataset.package;
    filter();
  });
}
byId("theme").addEventListener("click", () => {
  const root = document.documentElement.dataset;
  const isDark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = isDark ? "light" : "dark";
});
const keys = { "/": () => byId("search").focus(), j: () => move(1), k: () => move(-1), e: toggleAll };
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") {
    reset();
    if (event.target.matches("input")) event.target.blur();
  } else if (Object.hasOwn(keys, event.key) && !event.target.matches("input, select")) {
    event.preventDefault();
    keys[event.key]();
  }
});
addEventListener("hashchange", () => reveal(location.hash));
filter();
reveal(location.hash);
