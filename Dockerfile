FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn --batch-mode --no-transfer-progress -Dmaven.test.skip --projects catalog-server,identity-stub --also-make package
RUN java -Djarmode=tools -jar /src/catalog-server/target/catalog-server.jar extract --layers --destination /layers

# Only the target filter-worker needs this stage, so the server's image is built without Spark.
FROM maven:3.9-eclipse-temurin-17 AS build-worker
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2 \
    mvn --batch-mode --no-transfer-progress -Dmaven.test.skip --projects filter-worker --also-make package

FROM eclipse-temurin:17-jre AS runtime
# Hadoop's classes ask for the user's name, so a bare number is not enough.
RUN groupadd --gid 10001 keydesk \
    && useradd --uid 10001 --gid 10001 --no-create-home --home-dir /tmp --shell /usr/sbin/nologin keydesk \
    && install -d -o 10001 -g 10001 /data

# Only for compose.yaml. It signs in anyone as anyone.
FROM runtime AS identity-stub
RUN apt-get update && apt-get install --yes --no-install-recommends curl && rm -rf /var/lib/apt/lists/*
COPY --from=build /src/identity-stub/target/identity-stub.jar /app/
USER 10001:10001
ENTRYPOINT ["java", "-Xmx64m", "-jar", "/app/identity-stub.jar"]

FROM runtime AS filter-worker
COPY --from=build-worker /src/filter-worker/target/lib/ /app/lib/
COPY --from=build-worker /src/filter-worker/jvm.options /app/
COPY --from=build-worker /src/filter-worker/target/filter-worker.jar /app/lib/
USER 10001:10001
WORKDIR /tmp
ENTRYPOINT ["java", "@/app/jvm.options", "-XX:MaxRAMPercentage=60", "-cp", "/app/lib/*", "io.keydesk.worker.FilterWorker"]

# The last stage is the one that a build without a target makes.
FROM runtime AS server
COPY --from=build /layers/dependencies/ /app/
COPY --from=build /layers/spring-boot-loader/ /app/
COPY --from=build /layers/snapshot-dependencies/ /app/
COPY --from=build /layers/application/ /app/
COPY --from=build /src/catalog-server/jvm.options /app/
# A class archive fits only the JVM that made it, so it is made in this stage.
RUN java @/app/jvm.options -XX:ArchiveClassesAtExit=/app/classes.jsa -Xlog:cds=off -XX:TieredStopAtLevel=1 -cp /app/catalog-server.jar io.keydesk.TrainingRun
ENV MALLOC_ARENA_MAX=2
ENV SERVER_ADDRESS=0.0.0.0
ENV KEYDESK_DATA_DIR=/data
USER 10001:10001
WORKDIR /app
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["java", "@/app/jvm.options", "-XX:SharedArchiveFile=/app/classes.jsa", "-jar", "/app/catalog-server.jar"]
