"use strict";

// The page is complete without this script, which filters it, shows one item at a time and follows the daemon.
// The address holds what is shown, so Back, a reload and a shared link all agree with the controls.
const pageSize = Number(document.currentScript.dataset.pageSize);
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const filters = ["search", "health", "kind", "severity", "rule"];
const limits = {};
const texts = new WeakMap();
const address = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");

// Advice is left out, since nearly all of it says "job".
function textOf(entry) {
  if (!texts.has(entry)) {
    const parts = entry.matches("details") ? [...entry.querySelectorAll(":scope > summary, :scope > pre, dd a")] : [entry];
    texts.set(entry, [...parts.map((part) => part.textContent), entry.dataset.also, entry.dataset.marks].join(" ").toLowerCase());
  }
  return texts.get(entry);
}

function matcher(wanted) {
  const [search, health, kind, severity, rule, item] = [...filters, "item"].map((name) => wanted.get(name) ?? "");
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (list, value) => !value || (list ?? "").split(" ").includes(value);
  const fits = (mark) => (!severity || mark.startsWith(`${severity}:`)) && (!rule || mark.endsWith(`:${rule}`));
  if (item) return (entry) => has(entry.dataset.items, item);
  return (entry) => has(entry.dataset.health, health) && has(entry.dataset.kind, kind) &&
    (entry.dataset.marks ?? "").split(" ").some(fits) && words.every((word) => textOf(entry).includes(word));
}

function show() {
  const wanted = address(), item = wanted.get("item"), matches = matcher(wanted);
  for (const id of filters) if (byId(id).value !== (wanted.get(id) ?? "")) byId(id).value = wanted.get(id) ?? "";
  document.body.classList.toggle("one", Boolean(item));
  for (const view of all("article:not([hidden])")) view.hidden = true;
  if (item) (byId(`i-${item}`) ?? byId("gone")).hidden = false;
  for (const chain of all("dd[data-item]")) chain.hidden = Boolean(item) && chain.dataset.item !== item;
  for (const list of all(".list")) {
    const section = list.closest("section"), entries = [...list.children], found = entries.filter(matches);
    const shown = new Set(found.slice(0, limits[section.id] ?? pageSize));
    for (const entry of entries) if (entry.hidden === shown.has(entry)) entry.hidden = !entry.hidden;
    section.querySelector(".count").textContent = item || found.length === entries.length ? found.length : `${found.length} of ${entries.length} match`;
    list.closest(".panel").hidden = found.length === 0;
    section.hidden = Boolean(item) && found.length === 0;
    const more = section.querySelector("button") ?? section.appendChild(document.createElement("button"));
    more.hidden = found.length === shown.size;
    more.textContent = `Show more (${found.length - shown.size} left)`;
  }
}

// arrive shows what the address names, and returns to where the reader was if they have been here before.
function arrive() {
  show();
  if (address().has("item")) for (const finding of all("#findings details:not([hidden])")) finding.open = true;
  const target = byId(location.hash.slice(1));
  if (target?.matches("details")) Object.assign(target, {hidden: false, open: true});
  if (history.state) scrollTo(0, history.state.top);
  else if (target) target.scrollIntoView();
  else scrollTo(0, 0);
}

function showAge() {
  const minutes = Math.floor((Date.now() - Date.parse(byId("age").dateTime)) / 60000);
  const [count, unit] = minutes < 120 ? [minutes, "minute"] : minutes < 2880 ? [minutes / 60, "hour"] : [minutes / 1440, "day"];
  byId("age").textContent = minutes >= 0 ? ` · swept ${minutes ? new Intl.RelativeTimeFormat("en").format(-Math.floor(count), unit) : "just now"}` : "";
  for (const time of all("main time")) time.classList.toggle("past", Date.parse(time.dateTime) < Date.now());
}

// adopt swaps in a newer page, and keeps what is open and the first entry in sight where they are.
function adopt(next) {
  const inSight = all("main li[id], main tr[id], main details, article").filter((entry) => entry.getBoundingClientRect().bottom > 0);
  const tops = inSight.map((entry) => [entry.id, entry.getBoundingClientRect().top]), wasAtTop = scrollY === 0;
  for (const finding of all("details")) next.getElementById(finding.id)?.toggleAttribute("open", finding.open);
  for (const id of ["head", "attention", "lists", "links", "health", "rule"]) byId(id).replaceChildren(...next.getElementById(id).childNodes);
  document.title = next.title;
  document.body.dataset.revision = next.body.dataset.revision;
  show();
  const [id, top] = tops.find(([id]) => byId(id)?.checkVisibility()) ?? [];
  if (id && !wasAtTop) scrollBy(0, byId(id).getBoundingClientRect().top - top);
}

async function follow() {
  try {
    const headers = {"If-None-Match": `"${document.body.dataset.revision}"`};
    const response = await fetch(location.origin + location.pathname, {headers, signal: AbortSignal.timeout(30000)});
    if (response.status !== 304) {
      const next = new DOMParser().parseFromString(await response.text(), "text/html");
      if (!next.body.dataset.revision) throw new Error(response.statusText);
      adopt(next);
    }
    byId("lost").hidden = true;
  } catch {
    byId("lost").hidden = false;
  }
  showAge();
  setTimeout(follow, 2000);
}

for (const id of filters) {
  byId(id).addEventListener("input", () => {
    const wanted = new URLSearchParams(filters.map((name) => [name, byId(name).value]).filter(([, value]) => value));
    history.replaceState(null, "", `#${wanted}`);
    show();
  });
}
document.addEventListener("click", (event) => {
  const link = event.target.closest("a"), section = event.target.closest("button")?.closest("section");
  if (section) {
    limits[section.id] = 3 * (limits[section.id] ?? pageSize);
    show();
  } else if (link?.closest("nav")) {
    event.preventDefault(); // the filter stays in the address
    byId(link.hash.slice(1)).scrollIntoView();
  } else if (link) {
    history.replaceState({top: scrollY}, "");
  }
});
addEventListener("hashchange", arrive);
show();
if (location.hash) arrive();
showAge();
setInterval(showAge, 30000);
if (document.body.dataset.revision) follow();
