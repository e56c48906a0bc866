// The page of a profile that is compared with nothing: its graph, and what was seen of its targets and their threads.
import { brandBar, bullets, h, panel, say, searchOnSlash, table } from "./dom.js";
import { counted, number } from "./format.js";
import { ProfileExplorer } from "./profile.js";

/** @type {ProfilePage} */
const page = JSON.parse(document.getElementById("data")?.textContent ?? "");
const { windows } = page;
const subject = !windows
  ? page.name
  : windows.targets.length === 1
    ? windows.targets[0]
    : counted(windows.targets.length, "target");

/** @type {(text: Words) => Content} */
const code = (text) => text && h("code", {}, text);

function masthead() {
  const scope = [
    windows && `${windows.from} to ${windows.to}`,
    windows && counted(windows.count, "window"),
    ...page.labels,
  ];
  return h(
    "header",
    { class: "masthead" },
    brandBar(),
    h("h1", {}, `Profile of ${subject}`),
    h(
      "p",
      { class: "scope faint" },
      scope.map((part) => part && h("span", {}, part)),
    ),
    page.warnings.map((warning) => h("p", { class: "alert" }, say(warning))),
  );
}

function deadlocks() {
  return (windows?.deadlocks ?? []).map(({ target, threads }) => {
    const rows = (threads ?? []).map((thread) => [
      thread.name,
      code(thread.waits_for),
      thread.held_by,
      code(thread.at),
    ]);
    return [
      h("p", { class: "alert" }, `Deadlock in ${target}`),
      table("Deadlock", ["Thread", "Waits for", "Held by", "At"], rows),
    ];
  });
}

function threadStates() {
  const snapshots = windows?.threads ?? [];
  const states = [...new Set(snapshots.flatMap((snapshot) => Object.keys(snapshot.states ?? {})))].sort();
  const rows = snapshots.map((snapshot) => [
    snapshot.target,
    number(snapshot.count),
    ...states.map((state) => number(snapshot.states?.[state] ?? 0)),
  ]);
  return rows.length > 0 && table("Threads", ["Target", "Threads", ...states], rows);
}

function targetsLeftOut() {
  const rows = (page.targets ?? [])
    .filter(({ status }) => status !== "complete")
    .map(({ name, status, message, hint }) => [name, code(status), message, say(hint)]);
  return rows.length > 0 && table("Not profiled", ["Target", "Status", "Why", "What to do"], rows);
}

document.title = `jmhwhy: ${subject}`;
document.body.append(
  h(
    "main",
    {},
    masthead(),
    panel("Deadlocks", deadlocks()),
    panel(
      "Where the cost is",
      page.graph ? new ProfileExplorer(page.graph, [], []).element : h("p", {}, "No event has a sample."),
    ),
    panel("Threads at the end", threadStates()),
    panel("Not profiled", targetsLeftOut()),
    panel("Notes", bullets(windows?.notes.map(({ target, text }) => `${target}: ${text}`))),
  ),
);
addEventListener("keydown", searchOnSlash);
