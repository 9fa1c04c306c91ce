// A loopback stand-in for a GitHub Enterprise Server with one repository, acme/shop. Git is served by git itself.
// Routes, fields, statuses and errors follow GitHub's OpenAPI description (pulls/create, pulls/update and
// issues/create-comment in @octokit/openapi-types).
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { atEnd } from "../support";

const GIT = /^\/acme\/shop\.git(\/[^?]*)\??(.*)$/;
const API = "/api/v3/repos/acme/shop";

function serveGit(remote, { method, url, headers }, body, response) {
  const [, path, query] = GIT.exec(url);
  const output = execFileSync("git", ["http-backend"], {
    input: body,
    env: {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: remote.folder,
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: "countersign",
      REQUEST_METHOD: method,
      PATH_INFO: path,
      QUERY_STRING: query,
      CONTENT_TYPE: headers["content-type"],
    },
  });
  const end = output.indexOf("\r\n\r\n");
  const lines = output.subarray(0, end).toString().split("\r\n");
  response
    .writeHead(200, Object.fromEntries(lines.map((line) => line.split(": "))))
    .end(output.subarray(end + 4));
}

export async function startGitHub(remote, token) {
  const pulls = [];
  const requests = [];
  const invalid = (error) => [
    422,
    { message: "Validation Failed", errors: [{ resource: "PullRequest", ...error }] },
  ];

  function create(fields) {
    if (!remote.git("branch", "--list", fields.head)) return invalid({ field: "head", code: "invalid" });
    if (pulls.some(({ head, state }) => head === fields.head && state === "open"))
      return invalid({ code: "custom", message: `A pull request already exists for acme:${fields.head}.` });
    const number = pulls.length + 1;
    pulls.push({ ...fields, number, state: "open", html_url: `${web}/pull/${number}` });
    return [201, pulls.at(-1)];
  }

  function answer(method, path, fields) {
    requests.push({ method, path, fields });
    const pull = pulls[Number(/\d+/.exec(path)) - 1];
    const route = `${method} ${path.replace(/\d+/, "N")}`;
    if (route === "POST /pulls") return create(fields);
    if (pull && route === "PATCH /pulls/N") return [200, Object.assign(pull, fields)];
    if (pull && route === "POST /issues/N/comments")
      return [201, { id: 1, ...fields, html_url: `${pull.html_url}#issuecomment-1` }];
    return [404, { message: "Not Found" }];
  }

  const server = createServer(async (request, response) => {
    const body = await buffer(request);
    const isAuthorized = [`Bearer ${token}`, `token ${token}`].includes(request.headers.authorization);
    if (GIT.test(request.url)) {
      const isPassword = request.headers.authorization === `Basic ${btoa(`x-access-token:${token}`)}`;
      if (isPassword) return serveGit(remote, request, body, response);
      return response.writeHead(401, { "www-authenticate": 'Basic realm="GitHub"' }).end();
    }
    const [status, json] = isAuthorized
      ? answer(request.method, request.url.replace(API, ""), JSON.parse(body.toString()))
      : [401, { message: "Bad credentials" }];
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(json));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  atEnd(() => server.close());
  const web = `http://127.0.0.1:${server.address().port}/acme/shop`;
  return { web, url: `${web}.git`, pulls, requests };
}
