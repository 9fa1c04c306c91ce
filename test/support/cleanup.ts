const cleanups = [];

afterAll(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

/** Runs when the test file has finished, latest first. */
export function atEnd(cleanup) {
  cleanups.push(cleanup);
}
