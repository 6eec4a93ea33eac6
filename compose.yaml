# Set POSTGRES_PASSWORD and REACH_TOKEN in .env, then: docker compose up --build --wait
# See docs/deployment.md.
name: reach

x-environment: &environment
  REACH_DATABASE_URL: postgresql://reach@postgres:5432/reach
  # Apart from the URL, so that it may hold any character.
  PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env to a long random secret}
  REACH_HOST: 0.0.0.0
  REACH_PUBLIC_URL: http://{name}:{port}

x-process: &process
  build: .
  user: "10001:10001"
  working_dir: /srv/reach
  environment: *environment
  # For a chat model and its keys. Never .env, which holds the operator's token.
  env_file:
    - path: deploy/services.env
      required: false
  configs:
    - source: settings
      target: /srv/reach/reach.toml
  volumes:
    - &home /var/lib/reach # Each replica's own. It holds only indexes and logs.
    - &models models:/var/cache/reach
  healthcheck:
    test: [CMD, python, -m, reachnet_cli.launcher.health]
    interval: 10s
    timeout: 10s
    retries: 3
    start_period: 60s
  depends_on:
    postgres: &healthy
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 40s # A drain can take 30 s.
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  postgres:
    image: postgres:17-bookworm
    user: postgres
    command: [postgres, -c, max_connections=300]
    environment:
      POSTGRES_USER: reach
      POSTGRES_DB: reach
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env to a long random secret}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, reach, --dbname, reach]
      interval: 5s
      timeout: 5s
      retries: 12
    restart: unless-stopped
    stop_grace_period: 60s
    shm_size: 256mb
    security_opt: ["no-new-privileges:true"]

  coordinator:
    <<: *process
    command: [reach, serve, coordinator, --port, "8800"]
    environment:
      <<: *environment
      REACH_TOKEN: ${REACH_TOKEN:?set it in .env to a long random secret}
      REACH_PUBLIC_URL: ${REACH_PUBLIC_URL:-http://127.0.0.1:${REACH_PORT:-8800}}
    ports:
      - ${REACH_BIND:-127.0.0.1}:${REACH_PORT:-8800}:8800
    # It starts last and stops first, so that no goal finds an agent missing.
    depends_on:
      postgres: *healthy
      research: *healthy
      writing: *healthy
      qa: *healthy
      publishing: *healthy

  research:
    <<: *process
    command: [reach, serve, research, --port, "8801"]
    volumes:
      - *home
      - *models
      - type: bind
        source: ${REACH_DOCUMENTS:-./examples/handbook}
        target: /srv/reach/documents
        read_only: true
        bind:
          create_host_path: false

  writing:
    <<: *process
    command: [reach, serve, writing, --port, "8802"]

  qa:
    <<: *process
    command: [reach, serve, qa, --port, "8803"]

  publishing:
    <<: *process
    command: [reach, serve, publishing, --port, "8804"]

configs:
  settings:
    file: ${REACH_CONFIG:-./deploy/reach.toml}

volumes:
  database:
  models:
