server:
  address: 127.0.0.1
  # Three names of 255 characters, percent-encoded, and a large token.
  max-http-request-header-size: 64KB
  tomcat:
    # Read on after a 413, so that the client gets the answer and not a reset connection.
    max-swallow-size: 64MB

spring:
  application.name: keydesk
  main.banner-mode: off
  datasource.hikari.connection-timeout: 5000
  jpa:
    open-in-view: false
    hibernate.ddl-auto: validate
    properties.hibernate.query.in_clause_parameter_padding: true
  mvc.formcontent.filter.enabled: false
  servlet.multipart.enabled: false
  web.resources.add-mappings: false
  autoconfigure.exclude: org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration

management:
  endpoints.web:
    exposure.include: health
    discovery.enabled: false
  endpoint.health.probes.enabled: true

springdoc:
  api-docs.enabled: true
  swagger-ui:
    enabled: true
    disable-swagger-default-url: true
    # Swagger UI would otherwise send the document's address to a validator on another host.
    validator-url: none
  writer-with-order-by-keys: true
  default-produces-media-type: application/json

logging.level:
  root: warn
  io.keydesk: info
  keydesk.audit: info
  # It warns of every H2 that is newer than itself.
  org.flywaydb.core.internal.database.base.Database: error
  # These log, with a stack trace or the caller's raw text, what is already answered and logged elsewhere.
  com.github.benmanes.caffeine: error
  org.apache.coyote.http11: error
  org.hibernate.orm.jdbc.error: error
  org.springframework.web.servlet.PageNotFound: error
  io.delta.kernel: "off"
  # It warns that a native library, which nothing here needs, is missing.
  org.apache.hadoop.util.NativeCodeLoader: error
