/** A timer that fires this much too late has found the thread suspended, or long busy. */
const LATE_MS = 50;
/** Enough to read the answers that came in meanwhile. */
const GRACE_MS = 300;

/**
 * A timer for giving up. In a tab that wakes, timers fire before the answers that have arrived are
 * read, so a late one first lets those through. Gives a function that cancels it.
 */
export function giveUpAfter(ms: number, giveUp: () => void): () => void {
  const due = performance.now() + Math.max(ms, 0);
  let timer = setTimeout(() => {
    if (performance.now() - due > LATE_MS) timer = setTimeout(giveUp, GRACE_MS);
    else giveUp();
  }, ms);
  return () => clearTimeout(timer);
}
