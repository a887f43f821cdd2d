# A trial on one machine, with passwords that everyone knows. docs/deployment.md says how to use it.
name: keydesk

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: &database-user keydesk
      POSTGRES_PASSWORD: &database-password trial-only
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the image first runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=keydesk]
      interval: 2s
      retries: 60

  # The server and the identity stub join this container's network. So the stub is on the server's loopback, and the
  # S3 endpoint that comes with a key is right both for the server and for a client on the host.
  minio:
    # A community build: MinIO withdrew its own images from Docker Hub.
    image: ${MINIO_IMAGE:-pgsty/minio:RELEASE.2026-08-04T00-00-00Z}
    # On a single drive, a folder is a bucket.
    entrypoint: [sh, -c, "mkdir -p /data/lake && exec minio server --address 0.0.0.0:9100 /data"]
    environment:
      MINIO_ROOT_USER: &store-user keydesk
      MINIO_ROOT_PASSWORD: &store-password trial-only
      MINIO_BROWSER: "off"
      MINIO_UPDATE: "off"
    ports:
      - 127.0.0.1:8080:8080
      - 127.0.0.1:9100:9100
    volumes:
      - minio:/data

  identity:
    build:
      context: .
      target: identity-stub
    command: [--port=9000, --audience=keydesk]
    network_mode: service:minio

  keydesk:
    build: .
    network_mode: service:minio
    depends_on:
      postgres:
        condition: service_healthy
      identity:
        condition: service_started
    environment:
      SPRING_DATASOURCE_URL: jdbc:postgresql://postgres:5432/keydesk
      SPRING_DATASOURCE_USERNAME: *database-user
      SPRING_DATASOURCE_PASSWORD: *database-password
      KEYDESK_AUTH_ISSUERS_0_URL: http://127.0.0.1:9000
      KEYDESK_AUTH_ISSUERS_0_AUDIENCE: keydesk
      KEYDESK_AUTH_ADMINS: admin@example.com
      KEYDESK_STORAGE_DEFAULT_ROOT: s3://lake/warehouse
      KEYDESK_STORAGE_S3_0_ENDPOINT: http://127.0.0.1:9100
      KEYDESK_STORAGE_S3_0_PATH_STYLE: "true"
      KEYDESK_STORAGE_S3_0_ACCESS_KEY_ID: *store-user
      KEYDESK_STORAGE_S3_0_SECRET_ACCESS_KEY: *store-password
    mem_limit: 1g
    stop_grace_period: 40s
    healthcheck:
      test: [CMD, bash, -c, ": < /dev/tcp/127.0.0.1/8080"]
      interval: 2s
      retries: 90

volumes:
  postgres:
  minio:
