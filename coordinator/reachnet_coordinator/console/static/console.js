// Comforts only: every page works without this file.
"use strict";

const PAUSES = { first: 100, working: 500, otherwise: 3000 };

function localizeTimes(within) {
  for (const time of within.querySelectorAll("time")) {
    const isPrecise = "precise" in time.dataset;
    const moment = new Date(time.dateTime);
    time.title = time.textContent;
    time.textContent = moment.toLocaleString(document.documentElement.lang, {
      year: moment.getFullYear() === new Date().getFullYear() ? undefined : "numeric",
      month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23",
      second: isPrecise ? "2-digit" : undefined,
    });
  }
}

// Swaps in the goal as it now stands, keeping what the reader had open, typed and focused.
function replaceLive(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const [old, fresh] = [document, page].map((each) => each.getElementById("live"));
  if (!fresh) return location.reload(); // The sign-in has ended.
  const focused = document.activeElement.id;
  for (const each of old.querySelectorAll("details[id][open]")) {
    page.getElementById(each.id)?.setAttribute("open", "");
  }
  for (const each of old.querySelectorAll("input[id]")) {
    page.getElementById(each.id)?.setAttribute("value", each.value);
  }
  localizeTimes(fresh);
  old.replaceWith(fresh);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  const count = page.getElementById("waiting");
  if (count) document.getElementById("waiting").textContent = count.textContent;
  if (fresh.dataset.state !== old.dataset.state) {
    document.getElementById("announcer").textContent = fresh.dataset.said;
  }
}

async function follow() {
  let pause = 0;
  for (let live, failed = false; (live = document.getElementById("live"))?.dataset.follow; ) {
    const isBusy = live.dataset.state === "working" && !failed && !document.hidden;
    // Most goals end within a moment, so the first looks come sooner.
    pause = isBusy ? Math.min(pause + PAUSES.first, PAUSES.working) : PAUSES.otherwise;
    await new Promise((wake) => setTimeout(wake, pause));
    try {
      const reply = await fetch(live.dataset.follow, { headers: { Accept: "text/html" } });
      failed = !reply.ok;
      if (reply.status === 200) replaceLive(await reply.text());
    } catch {
      failed = true; // The coordinator may be restarting.
    }
  }
}

// Where the sources are in view beside the report, a citation points to its own. Elsewhere it pops up.
document.addEventListener("click", (event) => {
  const quote = event.target.closest(".cite")?.popoverTargetElement;
  if (!quote?.offsetParent) return;
  event.preventDefault();
  for (const each of document.querySelectorAll(".current")) each.classList.remove("current");
  for (const each of document.querySelectorAll(`.cite[popovertarget="${quote.id}"]`)) {
    each.classList.add("current");
  }
  const entry = quote.parentElement;
  entry.classList.add("current");
  entry.scrollIntoView({ block: "nearest" });
  document.getElementById("announcer").textContent = quote.innerText;
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches("textarea")) {
    event.target.form.requestSubmit();
  }
});

// Refused here, a large upload costs no wait and nothing that was typed.
document.addEventListener("change", ({ target }) => {
  if (!target.dataset.most) return;
  const bytes = [...target.files].reduce((sum, file) => sum + file.size, 0);
  target.setCustomValidity(bytes > Number(target.dataset.most) ? target.dataset.over : "");
  target.reportValidity();
});

for (const each of document.querySelectorAll(".scripted")) each.hidden = false;
localizeTimes(document);
follow();
