/** Runs `work` on the browser's storage, which throws if it is blocked or full. */
export function withStorage<T>(work: (storage: Storage) => T): T | undefined {
  try {
    return work(localStorage);
  } catch {
    return undefined;
  }
}
