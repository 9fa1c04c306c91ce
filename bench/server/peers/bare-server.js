// The least that a server can do for a request: parse it, and commit one row.
const { createServer } = require("node:http");
const { Pool } = require("pg");

const pool = new Pool({ connectionString: process.env.DATABASE_URL, max: 10 });

const server = createServer((request, response) => {
  let text = "";
  request.on("data", (chunk) => (text += chunk));
  request.on("end", async () => {
    await pool.query({
      name: "insert",
      text: "INSERT INTO calls VALUES ($1, $2)",
      values: [JSON.parse(text).call_id, text],
    });
    response.setHeader("content-type", "application/json").end('{"run":true}');
  });
});

pool
  .query("CREATE TABLE calls (id text PRIMARY KEY, body json NOT NULL)")
  .then(() =>
    server.listen(0, "127.0.0.1", () =>
      console.log(`listening on http://127.0.0.1:${server.address().port}`),
    ),
  );
