// Confirms, corrects and undoes labels. What is shown is always what the server read from its file.

import { call } from "./api.js";
import { byId, h } from "./dom.js";
import { spanPicker } from "./picker.js";

let labels = null; // it stays null unless the server has --labels
let redrawCard = () => {};

export function setLabels(listed) {
  labels = listed;
  if (!labels) return;
  byId("show-labels").hidden = false;
  byId("show-labels").textContent = `${labels.count} label${labels.count === 1 ? "" : "s"}`;
  byId("labels-file").textContent = labels.file;
  if (byId("labels").open) drawList();
  redrawCard();
}

// The buttons for a card's footer, and the panel under it.
export function labelling(found, withheld) {
  const [buttons, panel] = [h("div.labelling", { ariaLive: "polite" }), h("div")];
  if (!labels) return { buttons: null, panel };
  const fault = h("p.fault", { role: "alert" });
  const focus = () => buttons.querySelector("button").focus();
  const passages = found.passages.map(({ text, heading, file }) => ({ text, heading, file }));
  const save = (answer) =>
    change(fault, focus, "POST", "labels", { question: found.question, passages, answer });
  const undo = () => change(fault, focus, "DELETE", `labels/${found.label_id}`);
  const correct = () => {
    panel.replaceChildren(fault, spanPicker(found, save, () => (redrawCard(), focus())));
    panel.querySelector("input").focus({ preventScroll: true });
  };
  redrawCard = () => {
    const saved = labels.rows.find((row) => row.id === found.label_id);
    panel.replaceChildren(fault);
    if (saved) {
      buttons.replaceChildren(h("span.saved", "Saved: ", verdict(saved)), button("Undo", undo));
      return;
    }
    const { passage, start, end } = found.answers[0];
    buttons.replaceChildren(
      button(withheld ? "The guess is right" : "It’s right", () => save({ passage, start, end })),
      button("Select the answer", correct),
      button("There is none", () => save(null)),
    );
  };
  redrawCard();
  return { buttons, panel };
}

// A double click's second half would land on whichever button took this one's place.
function button(name, action, properties = {}) {
  const onclick = (event) => event.detail < 2 && action();
  return h("button", { onclick, ...properties }, name);
}

// After a failure the focus stays, so that Enter tries the same change again.
async function change(fault, focus, ...request) {
  fault.textContent = "";
  try {
    setLabels(await call(...request));
    focus();
  } catch (error) {
    fault.textContent = `Not saved. ${error.message}`;
  }
}

const verdict = ({ answer }) => (answer ? h("bdi", answer) : h("em", "no answer"));

function drawList() {
  const focus = () => byId("labels").querySelector("button").focus({ preventScroll: true });
  const rows = labels.rows.toReversed().map((row) => {
    const remove = () => change(byId("labels-fault"), focus, "DELETE", `labels/${row.id}`);
    const undo = button("Undo", remove, { ariaLabel: `Undo: ${row.question}` });
    return h("li.row", h("div", h("p.note", { dir: "auto" }, row.question), verdict(row)), undo);
  });
  const none = h("li.note", "Ask a question, then say whether the answer is right.");
  byId("label-rows").replaceChildren(...(rows.length ? rows : [none]));
}

byId("show-labels").onclick = () => {
  drawList();
  byId("labels").showModal();
};
