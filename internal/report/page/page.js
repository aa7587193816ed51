"use strict";

// stateAt gives the variables after a step. Leaving a call drops its locals, and undoes it if it was reverted.
function stateAt(steps, index) {
  const outer = [];
  let state = new Map();
  for (const step of steps.slice(0, index + 1)) {
    if ("enters" in step.dataset) outer.push(new Map(state));
    if ("leaves" in step.dataset) state = outer.pop();
    for (const change of step.querySelectorAll(".change")) state.set(change.firstChild.textContent, change.lastChild.textContent);
  }
  return state;
}

// mark highlights an item, and scrolls only its own list.
function mark(list, item) {
  list.querySelector(".now")?.classList.remove("now");
  if (!item) return;
  item.classList.add("now");
  list.scrollTop = item.offsetTop - list.clientHeight / 2;
}

function animate(property) {
  const trace = property.querySelector(".trace");
  if (!trace) return;
  const source = property.parentNode.querySelector(".listing")?.content.firstChild.cloneNode(true);
  if (source) trace.prepend(source);
  const list = trace.querySelector(".steps"), steps = [...list.children], table = trace.querySelector(".state");
  let index = 0;
  function show(wanted) {
    index = Math.max(0, Math.min(wanted, steps.length - 1));
    mark(list, steps[index]);
    const line = steps.slice(0, index + 1).findLast(step => step.dataset.line > 0) ?? property;
    if (source) mark(source, source.children[line.dataset.line - 1]);
    trace.querySelector("output").textContent = `${index + 1} of ${steps.length}`;
    const before = stateAt(steps, Math.max(index - 1, 0));
    table.replaceChildren();
    for (const [name, value] of stateAt(steps, index)) {
      const row = table.insertRow();
      row.insertCell().textContent = name;
      row.insertCell().textContent = value;
      row.classList.toggle("now", before.get(name) !== value);
    }
  }
  steps.forEach((step, i) => step.onclick = () => show(i));
  for (const button of trace.querySelectorAll("button")) button.onclick = () => show(index + Number(button.dataset.by));
  trace.onkeydown = event => {
    const wanted = {ArrowLeft: index - 1, ArrowUp: index - 1, ArrowRight: index + 1, ArrowDown: index + 1, Home: 0, End: Infinity}[event.key];
    if (wanted === undefined || event.target === source) return;
    event.preventDefault();
    show(wanted);
  };
  show(0);
}

// A page may have thousands of traces, so each is set up when it is first opened.
for (const property of document.querySelectorAll("details")) property.addEventListener("toggle", () => animate(property), {once: true});
for (const finding of [...document.querySelectorAll(".finding")].slice(0, 5)) finding.open = true;
