/** The longest wait of a repeating timer while `work` runs. No task on the thread took longer. */
export async function longestStall<T>(work: () => Promise<T>) {
  await new Promise((resolve) => setTimeout(resolve)); // so that the caller's task is not counted
  let [last, stallMs] = [performance.now(), 0];
  const beat = () => {
    const now = performance.now();
    [last, stallMs] = [now, Math.max(stallMs, now - last)];
  };
  const timer = setInterval(beat, 4);
  const value = await work().finally(() => clearInterval(timer));
  beat();
  return { value, stallMs };
}
