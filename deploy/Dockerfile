# The server alone, without libtorch. From the checkout's root:
#   docker build -f deploy/Dockerfile -t blindfold-server .
FROM maven:3.10-eclipse-temurin-25 AS build
WORKDIR /source
COPY . .
RUN ./blindfold --version && cd cli/target/run && rm -rf device native blindfold.aot lib/pytorch*.jar lib/openblas*.jar

FROM eclipse-temurin:25-jre
COPY --from=build /source/cli/target/run /opt/blindfold
USER 10001
EXPOSE 8000
ENTRYPOINT ["/opt/blindfold/bin/blindfold", "serve", "--host", "0.0.0.0", \
            "--cert", "/run/secrets/tls.crt", "--key", "/run/secrets/tls.key", "--token-file", "/run/secrets/token"]
CMD ["/model"]
