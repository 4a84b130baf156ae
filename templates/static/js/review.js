/** The review page never reloads by itself: it says when the gate has closed, and keeps the text. */

import { listen } from "./socket.js";

const form = document.getElementById("review");

let isTyped = false;
form.addEventListener("input", () => (isTyped = true));
form.addEventListener("htmx:afterSwap", () => (isTyped ||= form.dataset.kind === "plan"));
form.addEventListener("submit", (event) => {
  // The server turns a huge body away unread, and could not hand the text back.
  const text = form.querySelector("[data-longest]");
  const longest = Number(text?.dataset.longest);
  if (text?.value.length > longest) {
    event.preventDefault();
    event.stopImmediatePropagation();
    text.closest("details").open = true;
    text.setCustomValidity(`A draft has at most ${longest.toLocaleString("en")} characters. Shorten it.`);
    text.reportValidity();
    text.addEventListener("input", () => text.setCustomValidity(""), { once: true });
  } else {
    isTyped = false;
  }
});
addEventListener("beforeunload", (event) => isTyped && event.preventDefault());

function overtakes({ type, data }) {
  if (["done", "rejected", "failed", "cancelled"].includes(type)) return true;
  if (type === "revision") return data.kind === form.dataset.kind;
  if (type !== "decision" && type !== "reassigned") return false;
  const replaces = ["edit", "revise"].includes(data.action) && form.dataset.kind === "draft";
  return replaces || String(data.approval) === form.dataset.approval;
}

if (form.dataset.socket) {
  const notice = document.getElementById("overtaken");
  listen(
    () => form.dataset.socket,
    (event) => {
      if (!overtakes(event) || !notice.hidden || form.ariaBusy) return;
      notice.firstElementChild.textContent = `Meanwhile: ${event.message}`;
      notice.hidden = false;
    },
  );
}
