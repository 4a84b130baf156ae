/** Comments open in a dialog, so that what is typed in the review form stays where it is. */

const dialog = document.getElementById("commenting");

async function open(address) {
  await htmx.ajax("GET", address, { target: dialog });
  if (!dialog.open) dialog.showModal();
}

function markSentences() {
  const threads = [...document.querySelectorAll("[data-thread-on]")];
  const names = new Set(threads.map((thread) => thread.dataset.threadOn));
  for (const sentence of document.querySelectorAll("[data-sentence]")) {
    sentence.classList.toggle("has-comment", names.has(sentence.dataset.sentence));
  }
}

function ban(link) {
  const box = document.getElementById(link.hash.slice(1));
  link.closest(".evidence").querySelector(".close").click();
  box.closest("details").open = box.checked = true;
  box.focus();
  box.scrollIntoView({ block: "center" });
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  // A claim opens its evidence, which has a button for this.
  const remark = event.target.closest("[data-sentence]:not(.claim)");
  if (link?.matches("[data-comments]")) {
    open(link.href);
  } else if (link?.matches("[data-ban]")) {
    ban(link);
  } else if (remark && !link && getSelection().isCollapsed) {
    open(`${dialog.dataset.address}?sentence=${remark.dataset.sentence}`);
  } else {
    return;
  }
  event.preventDefault();
});

// Arrows and Escape in the dialog are not meant for the evidence behind it.
dialog.addEventListener("keydown", (event) => event.stopPropagation());
document.addEventListener("htmx:afterSettle", markSentences);
markSentences();
