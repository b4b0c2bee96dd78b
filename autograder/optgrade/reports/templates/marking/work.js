// The marker's own work: kept in the browser as it is done, and saved as a marks file.
"use strict";

const byId = (id) => document.getElementById(id);
const DATA = JSON.parse(byId("data").textContent);
const ME = DATA.file.marker;

// Browsers give all pages on a disk one storage. Each entry has its own key in it, so that two tabs, or an
// old page and a new one, never write over each other's work.
const PREFIX = `optcourse-marks/${DATA.file.format}/${DATA.file.course}/${DATA.file.assignment}/${ME}/`;
const work = new Map();
let clock = 0;

function nameOf(entry) {
  if ("answer" in entry) return `mark/${entry.answer}`;
  return `${"points" in entry ? "points" : "words"}/${entry.question}/${entry.item}`;
}

function store(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    byId("storage").hidden = false;
  }
}

function stored(name) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name));
  } catch {
    return null;
  }
}

function isEntry(entry) {
  if (!Number.isSafeInteger(entry?.at) || typeof entry.question !== "string" || !entry.seen) return false;
  if ("answer" in entry) {
    return Array.isArray(entry.items) && typeof entry.zero === "boolean" && typeof entry.comment === "string";
  }
  if (typeof entry.item !== "string") return false;
  if (!("points" in entry)) return typeof entry.words === "string";
  const most = DATA.questions.find((question) => question.id === entry.question)?.outOf;
  return typeof entry.points === "number" && entry.points >= 0 && entry.points <= most;
}

// Keep the later of two entries about one thing, and say whether that is this one.
function take(entry) {
  if (entry.at <= (work.get(nameOf(entry))?.at ?? -1)) return false;
  work.set(nameOf(entry), entry);
  clock = Math.max(clock, entry.at);
  return true;
}

// An entry is later than all that this page knows of, even if the machine's clock is behind.
function record(entry) {
  const stamped = { ...entry, at: Math.max(Date.now(), clock + 1, ...Object.values(entry.seen).map((at) => at + 1)) };
  take(stamped);
  store(nameOf(stamped), stamped);
}

function restore() {
  try {
    const names = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    names.map((key) => stored(key.slice(PREFIX.length))).filter(isEntry).forEach(take);
  } catch {
    byId("storage").hidden = false;
  }
}

let savedAt = stored("saved") ?? 0;

function unsaved() {
  return [...work.values()].filter((entry) => entry.at > savedAt).length;
}

function saveFile() {
  const entries = [...work.values()];
  const changes = entries.filter((entry) => !("answer" in entry));
  const marks = entries.filter((entry) => "answer" in entry);
  const text = JSON.stringify({ ...DATA.file, changes, marks }, null, 1);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([`${text}\n`], { type: "application/json" }));
  link.download = `${DATA.file.assignment}-${ME}-marks.json`;
  link.click();
  savedAt = clock;
  store("saved", savedAt);
  return link.download;
}

// Return how many of the file's entries were news. A file that is refused changes nothing.
async function loadFile(file) {
  if (file.size > DATA.limits.file) throw new Error("it is too large to be a marks file");
  const content = await file.text().then(JSON.parse).catch(() => null);
  if (content?.kind !== DATA.file.kind) throw new Error("it is damaged, or is not a marks file");
  for (const field of ["format", "assignment", "course", "marker"]) {
    if (content[field] !== DATA.file[field]) throw new Error(`it is for another ${field}`);
  }
  const entries = [content.changes, content.marks].flat();
  if (!entries.every(isEntry)) throw new Error("it is damaged");
  const news = entries.filter(take);
  news.forEach((entry) => store(nameOf(entry), entry));
  return news.length;
}
