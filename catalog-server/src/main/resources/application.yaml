server:
  address: 127.0.0.1
  # Three names of 255 characters, percent-encoded, and a large token.
  max-http-request-header-size: 64KB
  tomcat:
    # Read on after a 413, so that the client gets the answer and not a reset connection.
    max-swallow-size: 64MB
    connection-timeout: 20s
    # Longer than a load balancer's usual minute, so that it is never the server that hangs up first.
    keep-alive-timeout: 75s
    max-keep-alive-requests: -1

spring:
  application.name: keydesk
  main.banner-mode: off
  datasource.hikari:
    maximum-pool-size: 16
    connection-timeout: 3000
    validation-timeout: 1000
  jpa:
    open-in-view: false
    hibernate.ddl-auto: validate
    properties:
      hibernate.query.in_clause_parameter_padding: true
      # These spare each start the set-up of what no entity uses.
      hibernate.xml_mapping_enabled: false
      hibernate.type.json_format_mapper: org.hibernate.type.format.jackson.Jackson3JsonFormatMapper
      jakarta.persistence.validation.mode: none
  mvc.formcontent.filter.enabled: false
  servlet.multipart.enabled: false
  web.resources.add-mappings: false
  thymeleaf:
    prefix: classpath:/console/
    # A page that fails half-way becomes an error page.
    servlet.produce-partial-output-while-processing: false
  mvc.publish-request-handled-events: false
  autoconfigure.exclude:
    - org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration
    # These would search every method of every bean for annotations that none has.
    - org.springframework.boot.autoconfigure.aop.AopAutoConfiguration
    - org.springframework.boot.transaction.autoconfigure.TransactionAutoConfiguration
    - org.springframework.boot.data.autoconfigure.web.DataWebAutoConfiguration
    # Latencies stands in for the first. The second puts a filter before every call to a logger.
    - org.springframework.boot.webmvc.autoconfigure.WebMvcObservationAutoConfiguration
    - org.springframework.boot.micrometer.metrics.autoconfigure.logging.logback.LogbackMetricsAutoConfiguration

management:
  endpoints.web:
    exposure.include: health, prometheus
    discovery.enabled: false
  endpoint.health:
    probes.enabled: true
    group.readiness.include: readinessState, database
  health.db.enabled: false
  observations.enable.all: false
  metrics:
    data.repository.autotime.enabled: false
    distribution.slo.http.server.requests: 1ms, 2ms, 5ms, 10ms, 25ms, 100ms, 250ms, 1s, 5s

springdoc:
  api-docs.enabled: true
  swagger-ui:
    enabled: true
    disable-swagger-default-url: true
    # Swagger UI would otherwise send the document's address to a validator on another host.
    validator-url: none
  writer-with-order-by-keys: true
  default-produces-media-type: application/json

logging.pattern.correlation: "%X{request_id} "
logging.level:
  root: warn
  io.keydesk: info
  keydesk.audit: info
  # It names each migration as that begins, which shows how far a long upgrade has come.
  org.flywaydb.core.internal.command.DbMigrate: info
  # It warns of every H2 that is newer than itself.
  org.flywaydb.core.internal.database.base.Database: error
  # These repeat what Entra ID answered, which can hold a secret. The server reports each of their failures itself.
  com.azure: "off"
  com.microsoft.aad: "off"
  # These log, with a stack trace or the caller's raw text, what is already answered and logged elsewhere.
  com.github.benmanes.caffeine: error
  com.zaxxer.hikari.pool: error
  org.apache.coyote.http11: error
  org.hibernate.orm.jdbc.error: error
  org.postgresql.Driver: error
  org.postgresql.util.PGPropertyUtil: error
  org.springframework.web.servlet.PageNotFound: error
  org.springframework.orm.jpa.EntityManagerFactoryUtils: "off"
  org.springframework.transaction.support.TransactionTemplate: "off"
  io.delta.kernel: "off"
  # It warns that a native library, which nothing here needs, is missing.
  org.apache.hadoop.util.NativeCodeLoader: error
