// What an open row of the table of methods shows: the method's figures, its callers and its children.
import { facts, fill, h } from "./dom.js";
import { costText } from "./flame.js";
import { amount, shortName } from "./format.js";
import { costOf, NO_RELATIVE, relativesOf, stacksOf } from "./tree.js";

/** @typedef {{ isListed: (name: number) => boolean, jump: (name: number) => void, find: (name: number) => void }} RowActions */

const RELATIVES_SHOWN = 6;
const WORTH_A_WORD = 0.005; // of the method's cost

/** @type {(shown: import("./methods.js").Shown, name: number, cost: import("./tree.js").Cost, actions: RowActions) => HTMLElement} */
function relativeItem({ graph, profile }, name, cost, { isListed, jump }) {
  const entry = graph.names[name];
  const button = { type: "button", title: entry[0], disabled: !isListed(name), click: () => jump(name) };
  return h(
    "li",
    {},
    h("button", button, shortName(entry)),
    h("span", { class: `trend ${cost.trend}` }, costText(profile, cost)),
  );
}

/** Each sample of the method stands once in it. @type {(shown: import("./methods.js").Shown, method: import("./methods.js").Method, step: number, actions: RowActions) => HTMLElement} */
function relativesColumn(shown, method, step, actions) {
  const { profile, stacks } = shown;
  const all = relativesOf(stacks, method.name, step).map(({ name, counts }) => ({ name, ...costOf(profile, counts) }));
  all.sort((a, b) => Math.max(b.base, b.head) - Math.max(a.base, a.head));
  const items = all.flatMap((each) => (each.name === NO_RELATIVE ? [] : relativeItem(shown, each.name, each, actions)));
  const list = h("ul", {}, items.slice(0, RELATIVES_SHOWN));
  const showAll = () => {
    fill(list, items);
    more.remove();
    items[RELATIVES_SHOWN].querySelector("button")?.focus();
  };
  const more = h("button", { type: "button", click: showAll }, `Show ${items.length - RELATIVES_SHOWN} more`);

  const own = all.find(({ name }) => name === NO_RELATIVE);
  const pruned = { ...method.inclusive };
  for (const side of /** @type {const} */ (["base", "head"]))
    pruned[side] = Math.max(pruned[side] - all.reduce((sum, each) => sum + each[side], 0), 0);
  const isPruned = pruned.base + pruned.head > (method.inclusive.base + method.inclusive.head) * WORTH_A_WORD;
  return h(
    "div",
    {},
    h("h5", {}, step < 0 ? "Callers" : "Children"),
    list,
    items.length > RELATIVES_SHOWN && more,
    own &&
      h("p", { class: "faint" }, `${step < 0 ? "At the top of a stack" : "Its own code"}: ${costText(profile, own)}`),
    isPruned && h("p", { class: "faint" }, `In pruned frames: ${costText(profile, pruned)}`),
  );
}

/** @type {(shown: import("./methods.js").Shown, method: import("./methods.js").Method, actions: RowActions) => HTMLElement} */
export function methodDetails(shown, method, actions) {
  const { graph, profile, view } = shown;
  // Rooting would cut off the callers of the outermost project frames.
  const whole = { ...shown, stacks: stacksOf(graph, profile, { ...view, rooted: false }) };
  const find = { id: "find-method", type: "button", class: "action", click: () => actions.find(method.name) };
  return h(
    "div",
    {},
    h("p", {}, h("code", {}, method.text), h("button", find, "Show in the graph")),
    facts([
      ["Self", costText(profile, method.self)],
      ["With callees", costText(profile, method.inclusive)],
      ["Noise", Number.isFinite(method.inclusive.noise) && `±${amount(method.inclusive.noise, profile.unit)}`],
    ]),
    relativesColumn(whole, method, -1, actions),
    relativesColumn(whole, method, 1, actions),
  );
}
