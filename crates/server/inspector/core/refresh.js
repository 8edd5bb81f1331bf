// Decides when the page is read anew. Only one reading is under way at a time, and a hidden tab reads nothing.

const LEAST_GAP = 250;
const POLL = 1000;
/** After a reading, the page rests for this many times as long as it took. */
const REST = 2;

/** @type {() => Promise<void>} */
let read = async () => {};
let timer = 0;
let due = Infinity;
let reading = false;
let restedAt = 0;
/** @type {"now" | "soon" | null} What was asked for during the reading. */
let asked = null;

/** @param {() => Promise<void>} reader */
export function startRefreshing(reader) {
  read = reader;
  document.addEventListener("visibilitychange", refreshNow);
  refreshNow();
}

/** For what the user has done. */
export function refreshNow() {
  document.body.classList.add("awaited");
  if (reading) asked = "now";
  else schedule(0);
}

/** For events, however many. */
export function refreshSoon() {
  if (reading) asked ??= "soon";
  else schedule(restedAt);
}

/** @param {number} time */
function schedule(time) {
  if (time >= due) return;
  due = time;
  clearTimeout(timer);
  timer = setTimeout(run, Math.max(0, time - performance.now()));
}

async function run() {
  due = Infinity;
  if (document.hidden) return;
  reading = true;
  asked = null;
  const start = performance.now();
  try {
    await read();
  } finally {
    reading = false;
    if (asked !== "now") document.body.classList.remove("awaited");
    const end = performance.now();
    restedAt = end + Math.max(LEAST_GAP, REST * (end - start));
    schedule(asked === "now" ? 0 : asked === "soon" ? restedAt : Math.max(restedAt, end + POLL));
  }
}
