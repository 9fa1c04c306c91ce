// Apollo's gateway as it comes, in front of subgraphs at the addresses in SUBGRAPH_URLS.
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { ApolloGateway, RemoteGraphQLDataSource } = require("@apollo/gateway");
const { ApolloServer } = require("@apollo/server");
const { startStandaloneServer } = require("@apollo/server/standalone");

process.env.APOLLO_TELEMETRY_DISABLED = "true";
const urls = JSON.parse(process.env.SUBGRAPH_URLS);

const gateway = new ApolloGateway({
  supergraphSdl: readFileSync(join(__dirname, "../../../schema/supergraph.graphql"), "utf8"),
  buildService: ({ name }) =>
    new RemoteGraphQLDataSource({
      url: `${urls[name]}/graphql`,
      willSendRequest: ({ request, context }) =>
        request.http.headers.set("authorization", context.authorization),
    }),
});

startStandaloneServer(new ApolloServer({ gateway }), {
  listen: { host: "127.0.0.1", port: 0 },
  context: async ({ req }) => ({ authorization: req.headers.authorization }),
}).then(({ url }) => console.log(`listening on ${new URL(url).origin}`));
