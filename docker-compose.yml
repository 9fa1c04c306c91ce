# Countersign with each part in a container of its own. See docs/operations.md.
name: countersign

x-container: &container
  build:
    context: .
    args:
      WITH_AGENT_SDK: ${WITH_AGENT_SDK:-false}
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  healthcheck:
    test:
      - CMD
      - node
      - -e
      - 'fetch("http://127.0.0.1:4000/readyz").then(({ ok }) => process.exit(ok ? 0 : 1))'
    interval: 5s
    timeout: 10s
    start_period: 60s

# Every server process takes the same settings. Any others in .env reach them too.
x-settings: &settings
  DATABASE_URL: postgres://countersign@postgres:5432/countersign
  PGPASSWORD: ${POSTGRES_PASSWORD:?Put a random POSTGRES_PASSWORD in .env}
  WORKER_TOKEN: ${WORKER_TOKEN:?Put a random WORKER_TOKEN of 32 characters or more in .env}
  PUBLIC_URL: ${PUBLIC_URL:-http://localhost:4000}

x-subgraph: &subgraph
  <<: *container
  env_file: [{ path: .env, required: false }]
  environment: *settings
  networks: [servers]
  depends_on:
    postgres: { condition: service_healthy }

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: countersign
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a random POSTGRES_PASSWORD in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [servers]
    healthcheck:
      # Over TCP, since the server that sets the database up listens on a socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=countersign]
      interval: 5s
      start_period: 60s

  access-control:
    <<: *subgraph
    command: [subgraph, access-control]

  agents:
    <<: *subgraph
    command: [subgraph, agents]

  sessions:
    <<: *subgraph
    command: [subgraph, sessions]

  approvals:
    <<: *subgraph
    command: [subgraph, approvals]

  gateway:
    <<: *subgraph
    command: [gateway]
    environment:
      <<: *settings
      ACCESS_CONTROL_URL: http://access-control:4000
      AGENTS_URL: http://agents:4000
      SESSIONS_URL: http://sessions:4000
      APPROVALS_URL: http://approvals:4000
      COUNTERSIGN_SECRETS_DIR: /run/secrets
    volumes: ["./secrets:/run/secrets:ro"]
    ports: ["127.0.0.1:4000:4000"]
    networks: [servers, workers]
    depends_on:
      access-control: { condition: service_healthy }
      agents: { condition: service_healthy }
      sessions: { condition: service_healthy }
      approvals: { condition: service_healthy }

  # It runs what agents ask for, so it has neither the database's password nor its network.
  worker:
    <<: *container
    command: [worker, --workspaces, /data/workspaces, --port, "4000"]
    environment:
      COUNTERSIGN_URL: http://gateway:4000
      WORKER_TOKEN: ${WORKER_TOKEN:?Put a random WORKER_TOKEN of 32 characters or more in .env}
      COUNTERSIGN_SECRETS_DIR: /run/secrets
      ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
    # Docker's defaults keep bubblewrap from making its namespaces and mounting its own /proc.
    security_opt:
      - no-new-privileges:true
      - seccomp=unconfined
      - apparmor=unconfined
      - systempaths=unconfined
    volumes: ["workspaces:/data", "./secrets:/run/secrets:ro"]
    networks: [workers]
    depends_on:
      gateway: { condition: service_healthy }

networks:
  servers:
  workers:

volumes:
  database:
  workspaces:
