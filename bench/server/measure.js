const times = (count, work) => Promise.all(Array.from({ length: count }, (_, place) => work(place)));

function percentile(values, share) {
  return [...values].sort((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))];
}

const median = (values) => percentile(values, 0.5);

/** How many requests a second these connections complete, each sending its next when it has an answer. */
async function rate(connections, seconds) {
  const start = performance.now();
  let completed = 0;
  await times(connections.length, async (place) => {
    for (; performance.now() - start < seconds * 1000; completed++) await connections[place]();
  });
  return completed / ((performance.now() - start) / 1000);
}

/** Each contender's median rate. They take turns, so that a noisy spell hits all of them. */
async function compareRates(contenders, { rounds = 7, seconds = 5, warmUpSeconds = 15 } = {}) {
  for (const connections of contenders) await rate(connections, warmUpSeconds);
  const rates = contenders.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [place, connections] of contenders.entries())
      rates[place].push(await rate(connections, seconds));
  }
  return rates.map(median);
}

async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Prints one figure beside another, with their ratio. */
function report(measure, unit, ours, beside, other) {
  const figure = (value) => `${value.toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
  console.log(
    `${measure}: ${figure(ours)}, beside ${figure(other)} for ${beside}. Ratio ${(ours / other).toPrecision(3)}`,
  );
}

module.exports = { compareRates, median, milliseconds, percentile, report, times };
