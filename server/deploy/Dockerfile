# Build from the repository's root. The default target is the server; "demo" is the other.
#   docker build -f server/deploy/Dockerfile -t twinexp-server .
ARG BASE=docker.io/library/debian:bookworm-slim
ARG NODE=docker.io/library/node:22-bookworm-slim

FROM ${NODE} AS demo-build
WORKDIR /source
COPY .npmrc package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY client-js client-js
COPY demo demo
RUN npm run build:client && npx vite build demo

FROM ${BASE} AS demo
RUN apt-get update \
    && apt-get install -y --no-install-recommends nginx \
    && rm -rf /var/lib/apt/lists/*
COPY server/deploy/nginx/demo.conf /etc/nginx/nginx.conf
COPY --from=demo-build /source/demo/dist /srv/demo
USER 10001:10001
EXPOSE 8080
CMD ["nginx", "-e", "stderr"]

FROM ${BASE} AS java
# Debian's GMP is faster than the one in the jar, and the server prefers it.
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl libgmp10 openjdk-17-jre-headless \
    && rm -rf /var/lib/apt/lists/*

FROM java AS server-build
RUN apt-get update \
    && apt-get install -y --no-install-recommends gcc libc6-dev maven openjdk-17-jdk-headless
WORKDIR /source
COPY .mvn .mvn
COPY pom.xml .
COPY server/pom.xml server/
COPY server/src/main server/src/main
RUN mvn --batch-mode --quiet -Dmaven.test.skip package

FROM java AS server
RUN useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin twinexp
COPY --from=server-build /source/server/target/twinexp-server.jar /app/
USER 10001:10001
WORKDIR /app
# Java reads the environment in this encoding, and an operator's name need not be ASCII.
ENV LANG=C.UTF-8
# The rest of the memory is for the table cache, the computing threads and the JVM itself.
ENV JDK_JAVA_OPTIONS="-XX:MaxRAMPercentage=40 -XX:+ExitOnOutOfMemoryError"
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD curl -fs "http://127.0.0.1:${SERVER_PORT:-8080}/readyz" \
    || curl -fsk "https://127.0.0.1:${SERVER_PORT:-8080}/readyz" || exit 1
ENTRYPOINT ["java", "-Djna.tmpdir=/tmp", "-jar", "twinexp-server.jar"]
