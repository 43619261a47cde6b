# Put SAYSO_DOMAIN and POSTGRES_PASSWORD in .env, then: docker compose up --build -d
# docs/deployment.md has the rest.
name: sayso

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

x-sayso: &sayso
  <<: *service
  init: true
  stop_grace_period: 20s
  # Keys for served bots and Prolific, and any other setting.
  env_file:
    - path: .env
      required: false
  environment:
    SAYSO_URL: https://${SAYSO_DOMAIN:?Set SAYSO_DOMAIN in .env, such as sayso.example.org}
    SAYSO_LOG_FORMAT: json
    SAYSO_LOG_LEVEL: ${SAYSO_LOG_LEVEL:-info}
    DATABASE_URL: postgresql://sayso@postgres/sayso
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env to a long random text}
    REDIS_URL: redis://redis
  volumes:
    - data:/data
    - models:/models
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

x-worker: &worker
  <<: *sayso
  build:
    context: .
    target: worker
  healthcheck:
    test: [CMD, sayso, worker, --check]
    interval: 30s
    timeout: 20s
    start_period: 60s

services:
  site:
    <<: *sayso
    build:
      context: .
      target: site
    command: [sayso, serve, --host, 0.0.0.0, --port, "8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request; urllib.request.urlopen("http://127.0.0.1:8000/readyz")
      interval: 10s
      timeout: 10s
      start_period: 60s

  worker:
    <<: *worker
    command: [sayso, worker, --queues, "${SAYSO_WORKER_QUEUES:-default,models,served}"]

  gpu-worker:
    <<: *worker
    profiles: [gpu]
    command: [env, SAYSO_DEVICE=cuda, sayso, worker, --queues, models]
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  postgres:
    <<: *service
    image: postgres:17
    user: postgres
    shm_size: 256mb
    environment:
      POSTGRES_USER: sayso
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, sayso]
      interval: 5s
      start_period: 60s

  # Holds only hints that a job is waiting, so it needs no volume.
  redis:
    <<: *service
    image: redis:7
    user: redis
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  caddy:
    <<: *service
    build:
      context: .
      target: proxy
    cap_add: [NET_BIND_SERVICE]
    environment:
      SAYSO_DOMAIN: ${SAYSO_DOMAIN}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - caddy:/data
    depends_on: [site]
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 10s

volumes:
  data:
  models:
  postgres:
  caddy:
