"use strict";

// The page is complete without this script, which filters its lists and shows long ones a part at a time.
const pageSize = Number(document.currentScript.dataset.pageSize);
const search = document.getElementById("search");
const health = document.getElementById("health");

class List {
  constructor(element) {
    const section = element.closest("section");
    this.entries = [...element.children];
    this.panel = element.closest(".panel");
    this.count = section.querySelector(".count");
    this.more = section.appendChild(document.createElement("button"));
    this.more.addEventListener("click", () => this.show(this.limit * 3));
    this.filter([], "");
  }

  filter(words, wantedHealth) {
    if (words.length > 0) {
      this.texts ??= this.entries.map((entry) => `${entry.textContent} ${entry.dataset.also ?? ""}`.toLowerCase());
    }
    this.matches = this.entries.filter((entry, i) =>
      (!wantedHealth || (entry.dataset.health ?? "").split(" ").includes(wantedHealth)) &&
      words.every((word) => this.texts[i].includes(word)));
    const total = this.entries.length;
    this.count.textContent = this.matches.length === total ? total : `${this.matches.length} of ${total} match`;
    this.panel.hidden = this.matches.length === 0;
    this.show(pageSize);
  }

  show(limit) {
    this.limit = limit;
    const shown = new Set(this.matches.slice(0, limit));
    for (const entry of this.entries) {
      if (entry.hidden === shown.has(entry)) entry.hidden = !entry.hidden;
    }
    const left = this.matches.length - shown.size;
    this.more.hidden = left === 0;
    this.more.textContent = `Show more (${left} left)`;
  }
}

const lists = [...document.querySelectorAll(".list")].map((element) => new List(element));

function applyFilter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const list of lists) list.filter(words, health.value);
}

// A link may lead to a finding that the filter or the page size hides.
function reveal(hash) {
  const finding = document.getElementById(hash.slice(1));
  if (finding?.tagName !== "DETAILS") return;
  finding.hidden = finding.parentElement.hidden = false;
  finding.open = true;
  finding.scrollIntoView();
}

search?.addEventListener("input", applyFilter);
health?.addEventListener("change", applyFilter);
document.addEventListener("click", (event) => reveal(event.target.closest("a")?.hash ?? ""));
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
