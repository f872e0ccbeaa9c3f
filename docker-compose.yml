# `docker compose up`, then open http://localhost:7380. docs/deploy.md lists the settings.

x-image: &image
  image: ${TICKSTONE_IMAGE:-tickstone:local}
  # No registry has it: the secrets service builds it.
  pull_policy: ${TICKSTONE_PULL_POLICY:-never}
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-environment: &environment
  TICKSTONE_STORE_ADDRESS: tcp://store:7391
  TICKSTONE_WORLD_ADDRESS: tcp://world:7391
  TICKSTONE_BUS_LISTEN: tcp://0.0.0.0:7391
  TICKSTONE_ADMIN_HOST: 0.0.0.0
  TICKSTONE_ADMIN_PORT: "7390"
  TICKSTONE_URL: http://gateway:7380

x-logging: &logging
  driver: json-file
  options: {max-size: 10m, max-file: "3"}

x-service: &service
  <<: *image
  restart: unless-stopped
  env_file: ${TICKSTONE_SETTINGS_FILE:-deploy/settings.env}
  environment: *environment
  volumes: ["secrets:/var/lib/tickstone:ro"]
  # A look-up of a stopped service gets no answer, and its new address is found only once that has timed out.
  dns_opt: ["timeout:1"]
  networks: [backend]
  logging: *logging
  stop_grace_period: 20s
  depends_on:
    secrets: {condition: service_completed_successfully}
  healthcheck:
    test: [CMD, tickstone, health]
    interval: 5s
    timeout: 3s
    start_period: 30s

# Services start in any order. These dependencies are for stopping: a tick process saves through store.
x-tick: &tick
  <<: *service
  command: [tickstone-tick]
  depends_on:
    store: {condition: service_started}

x-duel: &duel
  <<: *service
  command: [tickstone-duel]
  networks: [backend, outside]
  extra_hosts: ["host.docker.internal:host-gateway"]

x-with-database: &with-database
  <<: *environment
  TICKSTONE_DATABASE_URL_FILE: /var/lib/tickstone-database/url

x-llm: &llm
  TICKSTONE_LLM_URL: ${TICKSTONE_LLM_URL:-}
  TICKSTONE_LLM_MODEL: ${TICKSTONE_LLM_MODEL:-}
  TICKSTONE_LLM_API_KEY: ${TICKSTONE_LLM_API_KEY:-}
  TICKSTONE_LLM_REASONING_EFFORT: ${TICKSTONE_LLM_REASONING_EFFORT:-}

services:
  secrets:
    <<: *image
    build:
      context: .
      dockerfile: deploy/Dockerfile
      network: ${TICKSTONE_BUILD_NETWORK:-default}
      args:
        DEBIAN_IMAGE: ${TICKSTONE_DEBIAN_IMAGE:-debian:12-slim}
    command: [tickstone-make-secrets]
    network_mode: none
    volumes:
      - secrets:/var/lib/tickstone
      - database-secret:/var/lib/tickstone-database

  postgres:
    image: ${TICKSTONE_POSTGRES_IMAGE:-postgres:15-bookworm}
    restart: unless-stopped
    environment:
      POSTGRES_USER: tickstone
      POSTGRES_DB: tickstone
      POSTGRES_PASSWORD_FILE: /var/lib/tickstone-database/password
    volumes:
      - database:/var/lib/postgresql/data
      - database-secret:/var/lib/tickstone-database:ro
    shm_size: 256m
    networks: [database]
    logging: *logging
    stop_grace_period: 60s
    depends_on:
      secrets: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, pg_isready, --quiet, --host, 127.0.0.1, --username, tickstone]
      interval: 5s

  store:
    <<: *service
    command: [tickstone-store]
    environment: *with-database
    volumes:
      - secrets:/var/lib/tickstone:ro
      - database-secret:/var/lib/tickstone-database:ro
    networks: [backend, database]
    depends_on:
      postgres: {condition: service_started}

  world:
    <<: *service
    command: [tickstone-world]

  tick:
    <<: *tick
    environment:
      <<: *environment
      TICKSTONE_BUS_ADVERTISE: tcp://tick:7391

  # Each replica hosts matches, and one runs the schedule.
  duel:
    <<: *duel
    deploy:
      replicas: ${TICKSTONE_DUEL_REPLICAS:-1}
    environment:
      <<: [*environment, *llm]

  gateway:
    <<: *service
    command: [tickstone-gateway]
    deploy:
      replicas: ${TICKSTONE_GATEWAY_REPLICAS:-1}
    environment:
      <<: *environment
      TICKSTONE_HOST: 0.0.0.0
      TICKSTONE_TRUSTED_EDGE: edge

  edge:
    image: ${TICKSTONE_HAPROXY_IMAGE:-haproxy:3.0}
    restart: unless-stopped
    # It reads the certificate as root, then serves as nobody.
    user: root
    environment:
      TLS: ${TICKSTONE_TLS_PEM:-}
      MAX_CONNECTIONS: ${TICKSTONE_EDGE_CONNECTIONS:-8000}
    ports: ["${TICKSTONE_PUBLISH:-7380}:7380"]
    volumes:
      - ./deploy/edge/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
      - ${TICKSTONE_TLS_PEM:-/dev/null}:/etc/edge/tls.pem:ro
    networks: [outside, backend]
    logging: *logging
    stop_signal: SIGTERM
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/7380"]
      interval: 5s

  # docker compose run --rm cli status
  cli:
    <<: *image
    profiles: [cli]
    entrypoint: [tickstone]
    environment:
      <<: *with-database
      TICKSTONE_OPERATOR_TOKEN: ${TICKSTONE_OPERATOR_TOKEN:-}
    volumes:
      - secrets:/var/lib/tickstone:ro
      - database-secret:/var/lib/tickstone-database:ro
    networks: [backend, database]
    # Its output may be a backup, with the secrets in it.
    logging: {driver: none}

  # docker compose run --rm -T restore - <FILE
  restore:
    <<: *image
    profiles: [restore]
    entrypoint: [tickstone, restore]
    environment:
      <<: *with-database
      TMPDIR: /var/lib/tickstone
    volumes:
      - secrets:/var/lib/tickstone
      - database-secret:/var/lib/tickstone-database:ro
    networks: [database]
    depends_on:
      postgres: {condition: service_healthy}

  # Backups go to a folder of the host, since `docker compose down --volumes` would delete a volume.
  backups:
    <<: *image
    profiles: [backups]
    restart: unless-stopped
    command:
      - tickstone
      - backup
      - /backups
      - --every-minutes=${TICKSTONE_BACKUP_MINUTES:-360}
      - --keep=${TICKSTONE_BACKUP_KEEP:-28}
    # The folder and the secrets have different owners.
    user: root
    cap_add: [DAC_OVERRIDE]
    environment: *with-database
    volumes:
      - secrets:/var/lib/tickstone:ro
      - database-secret:/var/lib/tickstone-database:ro
      - ${TICKSTONE_BACKUP_DIR:-./backups}:/backups
    networks: [database]
    logging: *logging
    depends_on:
      store: {condition: service_healthy}
    healthcheck:
      test: [CMD-SHELL, "find /backups -name '*Z.backup' -mmin -$$((2 * ${TICKSTONE_BACKUP_MINUTES:-360})) | grep -q ."]
      interval: 30s

  tick-2:
    <<: *tick
    profiles: [world-2]
    environment:
      <<: *environment
      TICKSTONE_WORLD: "2"
      TICKSTONE_BUS_ADVERTISE: tcp://tick-2:7391

  duel-2:
    <<: *duel
    profiles: [world-2]
    environment:
      <<: [*environment, *llm]
      TICKSTONE_WORLD: "2"

  prometheus:
    image: ${TICKSTONE_PROMETHEUS_IMAGE:-prom/prometheus:v3.5.0}
    profiles: [metrics]
    restart: unless-stopped
    ports: ["127.0.0.1:${TICKSTONE_PROMETHEUS_PORT:-9090}:9090"]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - metrics:/prometheus
    networks: [monitoring, backend]
    logging: *logging

  # With TICKSTONE_LLM_URL=http://llm:8080/v1. It downloads its model on the first start.
  llm:
    image: ${TICKSTONE_LLAMA_IMAGE:-ghcr.io/ggml-org/llama.cpp:server}
    profiles: [llm]
    restart: unless-stopped
    environment:
      LLAMA_ARG_HF_REPO: ${TICKSTONE_LLAMA_MODEL:-Qwen/Qwen2.5-0.5B-Instruct-GGUF}
      LLAMA_ARG_HOST: 0.0.0.0
      LLAMA_ARG_PORT: "8080"
      LLAMA_CACHE: /models
    volumes: ["models:/models"]
    networks: [outside]
    logging: *logging

networks:
  outside: {}
  monitoring: {}
  backend: {internal: true}
  database: {internal: true}

volumes:
  database: {}
  database-secret: {}
  secrets: {}
  metrics: {}
  models: {}
