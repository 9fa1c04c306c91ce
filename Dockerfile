FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
# The image holds what the npm package holds, with the dependencies of the lock file.
RUN npm pack --pack-destination /tmp \
  && npm prune --omit=dev --ignore-scripts \
  && mkdir /opt/countersign \
  && tar -xzf /tmp/countersign-*.tgz -C /opt/countersign --strip-components 1 \
  && mv node_modules /opt/countersign/

FROM node:22-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates git \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /opt/countersign /opt/countersign

# The Claude Agent SDK is proprietary and large, so it is left out unless asked for.
ARG WITH_AGENT_SDK=false
RUN if [ "$WITH_AGENT_SDK" = true ]; then \
    sdk=@anthropic-ai/claude-agent-sdk; \
    range=$(node -p "require('/opt/countersign/package.json').peerDependencies['$sdk']"); \
    npm install --prefix /opt --no-save "$sdk@$range" && npm cache clean --force; \
  fi

RUN chmod +x /opt/countersign/dist/cli/main.js \
  && ln -s /opt/countersign/dist/cli/main.js /usr/local/bin/countersign \
  && install --directory --owner node --group node --mode 700 /data
USER node
WORKDIR /data
ENV NODE_ENV=production HOST=0.0.0.0 PORT=4000 COUNTERSIGN_DATA=/data
EXPOSE 4000
ENTRYPOINT ["countersign"]
CMD ["serve"]
