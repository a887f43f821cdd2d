package io.keydesk.api.http;

import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.settings.Settings;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.config.observation.SecurityObservationSettings;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.web.AuthenticationEntryPoint;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.firewall.HttpFirewall;
import org.springframework.security.web.firewall.RequestRejectedHandler;
import org.springframework.security.web.firewall.StrictHttpFirewall;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Demands a bearer token on every route except health, the API's own description, and the token routes with their discovery.
 * Privileges are checked later, by the gate.
 */
@Configuration(proxyBeanMethods = false)
class SecurityConfiguration implements WebMvcConfigurer {
    private static final Pattern PUBLIC_PATHS = Pattern.compile(
            "/(actuator/health|v3/api-docs|swagger-ui)(?!.*/\\.)(/[\\w./-]*+)?|/v3/api-docs\\.yaml|/swagger-ui\\.html");

    private static final Set<String> OAUTH_PATHS = Set.of(
            "/.well-known/databricks-config",
            "/oidc/.well-known/oauth-authorization-server",
            "/oidc/v1/authorize",
            BearerAuthentication.DATABRICKS_TOKEN_ROUTE);

    private final BearerAuthentication bearers;

    SecurityConfiguration(BearerAuthentication bearers) {
        this.bearers = bearers;
    }

    @Bean
    SecurityFilterChain bearerTokens(HttpSecurity http, ErrorWriter errors, Settings settings) {
        AuthenticationEntryPoint refuse = (request, response, e) -> errors.write(request, response, unauthenticated(e));

        return http.csrf(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .requestCache(AbstractHttpConfigurer::disable)
                .sessionManagement(AbstractHttpConfigurer::disable)
                .securityContext(AbstractHttpConfigurer::disable)
                .servletApi(AbstractHttpConfigurer::disable)
                .anonymous(AbstractHttpConfigurer::disable)
                // RequestFilter sets the security headers, also on the answers that never get here.
                .headers(AbstractHttpConfigurer::disable)
                .authorizeHttpRequests(routes -> routes.requestMatchers(SecurityConfiguration::isPublic)
                        .permitAll()
                        .anyRequest()
                        .authenticated())
                .oauth2ResourceServer(server -> server.bearerTokenResolver(bearers)
                        .authenticationManagerResolver(bearers::authenticator)
                        .protectedResourceMetadata(metadata -> metadata.protectedResourceMetadataCustomizer(claims -> {
                            claims.tlsClientCertificateBoundAccessTokens(false);
                            settings.auth().issuers().forEach(issuer -> claims.authorizationServer(issuer.url()));
                            claims.claim("keydesk_scopes", scopesByIssuer(settings));
                        }))
                        .authenticationEntryPoint(refuse))
                .exceptionHandling(handling -> handling.authenticationEntryPoint(refuse))
                .build();
    }

    /** The command line learns from these which scopes to ask each provider for. */
    private static Map<String, String> scopesByIssuer(Settings settings) {
        return settings.auth().issuers().stream()
                .collect(Collectors.toMap(Settings.Issuer::url, Settings.Issuer::scopes));
    }

    private static boolean isPublic(HttpServletRequest request) {
        String path = request.getRequestURI();
        return path.startsWith("/api/")
                ? BearerAuthentication.TOKEN_ROUTES.contains(path)
                : OAUTH_PATHS.contains(path) || PUBLIC_PATHS.matcher(path).matches();
    }

    private static Failure unauthenticated(AuthenticationException e) {
        String message = e.getCause() instanceof BadJwtException bad
                ? "The token was refused: " + bad.getMessage() + "."
                : "Send a token from your identity provider in the header Authorization: Bearer <token>.";
        return new Failure(ErrorCode.UNAUTHENTICATED, message);
    }

    /**
     * Lets through the characters that names may hold. That is safe because no rule here depends on a path's spelling:
     * all but a few fixed routes are closed.
     */
    @Bean
    HttpFirewall firewall() {
        StrictHttpFirewall firewall = new StrictHttpFirewall();
        firewall.setAllowSemicolon(true);
        firewall.setAllowUrlEncodedPercent(true);
        firewall.setAllowUrlEncodedPeriod(true);
        firewall.setAllowUrlEncodedSlash(true);
        firewall.setAllowUrlEncodedDoubleSlash(true);
        firewall.setAllowBackSlash(true);
        firewall.setAllowUrlEncodedLineSeparator(true);
        firewall.setAllowUrlEncodedParagraphSeparator(true);
        // Tomcat has refused control characters already, and a second look at a long token is slow.
        firewall.setAllowedHeaderNames(name -> true);
        firewall.setAllowedHeaderValues(value -> true);
        return firewall;
    }

    /** Nothing records observations, and Spring Security would still wrap each of its filters to make them. */
    @Bean
    SecurityObservationSettings noObservations() {
        return SecurityObservationSettings.noObservations();
    }

    @Bean
    RequestRejectedHandler rejectedRequests(ErrorWriter errors) {
        return (request, response, e) -> errors.write(request, response, FailureTranslator.ofStatus(400));
    }

    @Override
    public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
        resolvers.add(bearers);
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(bearers).addPathPatterns("/api/**").order(Ordered.HIGHEST_PRECEDENCE);
    }
}
