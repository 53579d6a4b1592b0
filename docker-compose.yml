# docs/operators.md says how to start it, sign in, upgrade and back up.
name: insight

x-insight: &insight
  image: consumer-insight
  pull_policy: never
  init: true
  restart: unless-stopped
  env_file: [.env]
  environment:
    DATABASE_URL: postgres://insight:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/insight
    REDIS_URL: redis://redis/0
    INSIGHT_PUBLIC_URL: ${INSIGHT_PUBLIC_URL:?Set INSIGHT_PUBLIC_URL in .env}
    INSIGHT_LOG_TO: stderr
    INSIGHT_HEARTBEAT_FILE: heartbeat
    # A proxy on the host arrives from the gateway of Docker's network.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-172.16.0.0/12}
  volumes: [home:/data, models:/models]
  networks: [default, stores]
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  logging: &logging
    driver: local # which rotates
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-checks: &checks
  interval: 10s
  timeout: 5s
  retries: 3
  start_period: 60s

x-celery: &celery
  <<: *insight
  stop_grace_period: 1m
  healthcheck:
    <<: *checks
    test: [CMD, sh, -c, find heartbeat -mmin -1 | grep -q .]

services:
  migrate:
    <<: *insight
    build:
      context: .
      args: [PIP_INDEX_URL]
    pull_policy: build
    command: [insight, migrate]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  web:
    <<: *insight
    command: [uvicorn, insight.asgi:application, --timeout-graceful-shutdown, "5"]
    ports: ["127.0.0.1:${WEB_PORT:-8000}:8000"]
    healthcheck:
      <<: *checks
      test:
        - CMD
        - python
        - -c
        - |
          import http.client, os
          web = http.client.HTTPConnection("127.0.0.1", os.environ["UVICORN_PORT"])
          web.request("GET", "/readyz")
          raise SystemExit(web.getresponse().status != 200)

  quick:
    <<: *celery
    command: [celery, -A, insight.celery, worker, -Q, quick, --concurrency, "2"]

  steps:
    <<: *celery
    command: [celery, -A, insight.celery, worker, -Q, steps, --concurrency, "2"]

  large:
    <<: *celery
    command: [celery, -A, insight.celery, worker, -Q, large, --concurrency, "1"]

  beat:
    <<: *celery
    command: [celery, -A, insight.celery, beat]

  postgres:
    image: pgvector/pgvector:pg18
    user: postgres
    restart: unless-stopped
    environment:
      POSTGRES_USER: insight
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    shm_size: 256mb
    volumes: [database:/var/lib/postgresql]
    networks: [stores]
    logging: *logging
    healthcheck:
      <<: *checks
      # By TCP, on which the server that creates the database does not listen.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, insight]

  redis:
    image: redis:8
    user: redis
    restart: unless-stopped
    command: [redis-server, --maxmemory-policy, noeviction, --appendonly, "yes"]
    volumes: [redis:/data]
    networks: [stores]
    logging: *logging
    healthcheck:
      <<: *checks
      test: [CMD, redis-cli, -e, ping]

networks:
  stores:
    internal: true

volumes:
  database:
  home:
  models:
  redis:
