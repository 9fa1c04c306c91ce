// Loaded into a test's server before the program, to give tests what they would otherwise have to wait for.
const { existsSync, unlinkSync } = require("node:fs");
const { createServer } = require("node:http");
const { json } = require("node:stream/consumers");
const { isMainThread } = require("node:worker_threads");
const { Pool } = require("pg");

const { TEST_SQL_SOCKET, TEST_NO_POLLING } = process.env;

/** No other process can open the embedded database, so this one runs a test's SQL, such as to move a deadline. */
function serveSql(path) {
  let pool;
  const { connect } = Pool.prototype;
  Pool.prototype.connect = function (...args) {
    // eslint-disable-next-line @typescript-eslint/no-this-alias
    pool = this;
    return connect.apply(this, args);
  };
  // Not `rmSync`: after a stat of a socket, Node stops resolving links, and loads linked modules twice.
  if (existsSync(path)) unlinkSync(path);
  createServer(async (request, response) => {
    const { text, values } = await json(request);
    const { rows, message } = await pool.query(text, values).catch((error) => error);
    response.setHeader("connection", "close").end(JSON.stringify({ rows, message }));
  })
    .listen(path)
    .unref();
}

/** A stream that nothing wakes then sleeps for good, so a test needs no stopwatch to show that it was woken. */
function stopPolling() {
  const { Watch } = require("../../dist/store/wakeups");
  const { sleep } = Watch.prototype;
  Watch.prototype.sleep = function (...args) {
    this.pollMs = () => 3_600_000;
    return sleep.apply(this, args);
  };
}

if (isMainThread && TEST_SQL_SOCKET) serveSql(TEST_SQL_SOCKET);
if (isMainThread && TEST_NO_POLLING) stopPolling();
