/** The evidence panel. Without this script, its links still open it through `:target`. */

let opened = null;
let opener = null;

const claimOf = (panel) => document.getElementById(panel.id.replace("evidence-", "claim-"));
const targetOf = (link) => link && document.getElementById(link.hash.slice(1));

function hide() {
  opened?.classList.remove("open");
  if (opened) claimOf(opened).classList.remove("selected");
  opened = null;
}

function show(panel, from) {
  hide();
  const claim = claimOf(panel);
  opened = panel;
  opener = from ?? claim.querySelector(".cite");
  panel.classList.add("open");
  claim.classList.add("selected");
  panel.focus({ preventScroll: true });
  if (!from) claim.scrollIntoView({ block: "nearest" });
  panel.closest("aside").scrollTop = 0;
  // On a phone, the supporting words may lie below the edge of the sheet.
  const grounds = panel.querySelector(".grounds");
  const mark = grounds.querySelector(":scope:not(:has(.working, .premises)) mark");
  const top = (element) => element.getBoundingClientRect().top;
  const scroller = grounds.scrollHeight > grounds.clientHeight ? grounds : panel;
  if (mark) scroller.scrollTop += top(mark) - top(scroller) - scroller.clientHeight / 3;
}

function close() {
  hide();
  opener.focus({ preventScroll: true });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const claim = event.target.closest(".claim");
  if (link?.matches(".evidence .close")) {
    close();
  } else if (link?.matches("[href^='#'][href*='evidence-']")) {
    show(targetOf(link), link.closest(".doubtful") && link);
    if (link.rel) opened.querySelector(`[rel=${link.rel}]`)?.focus({ preventScroll: true });
  } else if (claim && !link && getSelection().isCollapsed) {
    show(targetOf(claim.querySelector(".cite")));
  } else {
    return;
  }
  event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  if (!opened || event.altKey || event.metaKey) return;
  if (event.key === "Escape") return close();
  const rel = { ArrowLeft: "prev", ArrowRight: "next" }[event.key];
  const next = opened.contains(event.target) && targetOf(opened.querySelector(`[rel=${rel}]`));
  if (next) show(next);
});

document.documentElement.classList.add("scripted");
const linked = document.getElementById(location.hash.slice(1) || "main");
if (linked?.matches(".evidence")) show(linked);

// The table of contents marks the section that is being read.
const entries = [...document.querySelectorAll(".contents a")];
function markSection() {
  const current = entries.findLast((a) => targetOf(a).getBoundingClientRect().top < innerHeight / 3);
  for (const entry of entries) entry.ariaCurrent = entry === current ? "location" : null;
}
addEventListener("scroll", markSection, { passive: true });
