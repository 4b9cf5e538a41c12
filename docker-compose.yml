# A team's server. It needs three secrets in `.env`: docs/operating.md has the commands.
name: meshcue

x-meshcue: &meshcue
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  environment:
    DATABASE_URL: postgres://meshcue:${POSTGRES_PASSWORD:?put a random hex string in .env}@postgres:5432/meshcue
    REDIS_URL: redis://:${REDIS_PASSWORD:?put a random hex string in .env}@redis:6379/0
    MESHCUE_SECRET_KEY: ${MESHCUE_SECRET_KEY:?put the output of `openssl rand -hex 32` in .env}
    MESHCUE_PUBLIC_URL: ${MESHCUE_PUBLIC_URL:-http://localhost:8765}
    MESHCUE_FILES: /files
    MESHCUE_TRUSTED_PROXIES: ${MESHCUE_TRUSTED_PROXIES:-}
    MESHCUE_OIDC_ISSUER: ${MESHCUE_OIDC_ISSUER:-}
    MESHCUE_OIDC_CLIENT_ID: ${MESHCUE_OIDC_CLIENT_ID:-}
    MESHCUE_OIDC_CLIENT_SECRET: ${MESHCUE_OIDC_CLIENT_SECRET:-}
    MESHCUE_OIDC_NAME: ${MESHCUE_OIDC_NAME:-}
    MESHCUE_OIDC_SIGN_UP: ${MESHCUE_OIDC_SIGN_UP:-false}

services:
  web:
    <<: *meshcue
    command: [meshcue, serve, --host, 0.0.0.0, --port, "8765"]
    ports: ["${MESHCUE_LISTEN:-127.0.0.1:8765}:8765"]
    volumes: ["web:/data", "files:/files"]
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8765/healthz', timeout=8)"]
      interval: 15s
      timeout: 10s
      start_period: 60s

  worker:
    <<: *meshcue
    command: [meshcue, worker]
    volumes: ["files:/files"]
    # It finishes the imports that it has.
    stop_grace_period: 10m
    healthcheck:
      test: [CMD, meshcue, worker, --check]
      interval: 60s
      timeout: 20s
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: meshcue
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a random hex string in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which the image keeps closed until it has made the database.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, meshcue]
      interval: 5s
      start_period: 30s

  # It holds nothing that must last, so it saves nothing.
  redis:
    image: redis:7.2
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?put a random hex string in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?put a random hex string in .env}
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 5s

volumes:
  web:
  files:
  postgres:
