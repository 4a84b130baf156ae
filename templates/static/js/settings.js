/** A test's result is about what was typed then, so it goes when anything changes. */

const findings = document.getElementById("findings");
findings.closest("form").addEventListener("input", () => {
  htmx.trigger("#test", "htmx:abort");
  findings.replaceChildren();
});
