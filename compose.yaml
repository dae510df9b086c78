# Put POSTGRES_PASSWORD and HOOKWELL_SECRET in .env, then `docker compose up -d`. See docs/deployment.md.
name: hookwell

x-hookwell: &hookwell
  build: .
  init: true
  restart: unless-stopped
  # Long enough to record an attempt that has the longest timeout.
  stop_grace_period: 60s
  env_file:
    - path: .env
      required: false
  environment:
    HOST: 0.0.0.0
    PORT: 3000
    DATABASE_URL: postgres://hookwell:${POSTGRES_PASSWORD}@postgres/hookwell
    HOOKWELL_SECRET: ${HOOKWELL_SECRET:?set it in .env to the output of openssl rand -hex 32}
    # A proxy on the host reaches a published port from the network's gateway, not from 127.0.0.1.
    HOOKWELL_TRUSTED_PROXIES: 10.213.87.1/32,${HOOKWELL_TRUSTED_PROXIES:-}
  depends_on:
    postgres:
      condition: service_healthy

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    command: [postgres, -c, shared_buffers=256MB, -c, max_wal_size=2GB]
    shm_size: 256mb
    environment:
      POSTGRES_USER: hookwell
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env to the output of openssl rand -hex 16}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hookwell]
      interval: 2s
      retries: 30

  server:
    <<: *hookwell
    ports:
      - 127.0.0.1:3000:3000
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:3000/api/health').then((reply) => process.exit(reply.ok ? 0 : 1))"]
      interval: 10s

  worker:
    <<: *hookwell
    command: [worker]
    # So that after a change of settings it does not begin under the former ones.
    depends_on:
      server:
        condition: service_healthy
    deploy:
      replicas: 2

networks:
  default:
    ipam:
      config:
        - subnet: 10.213.87.0/24
          gateway: 10.213.87.1

volumes:
  postgres:
