package io.keydesk;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.keydesk.settings.SettingsBinding;
import java.security.Security;
import java.time.Clock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aot.AotDetector;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.web.server.servlet.context.AnnotationConfigServletWebServerApplicationContext;
import org.springframework.boot.web.server.servlet.context.ServletWebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** Starts the server. */
@SpringBootApplication(proxyBeanMethods = false)
public class KeydeskServer {
    private static final Logger LOG = LoggerFactory.getLogger(KeydeskServer.class);

    /** A failover may move the database's name to another address, and Java would keep the old one for 30 seconds. */
    private static final String DNS_CACHE_SECONDS = "2";

    public static void main(String[] args) {
        if (Security.getProperty("networkaddress.cache.ttl") == null
                && System.getProperty("sun.net.inetaddr.ttl") == null) {
            Security.setProperty("networkaddress.cache.ttl", DNS_CACHE_SECONDS);
        }
        SpringApplication application = application();
        application.addListeners(new PrecomputedBeans());
        run(application, args);
    }

    /** Starts a server with these flags, and returns once it takes requests. */
    public static ConfigurableApplicationContext start(String... args) {
        return run(application(), args);
    }

    static SpringApplication application() {
        SpringApplication application = new SpringApplication(KeydeskServer.class);
        application.setApplicationContextFactory(type -> AotDetector.useGeneratedArtifacts()
                ? new ServletWebServerApplicationContext(new IndexedBeanFactory())
                : new AnnotationConfigServletWebServerApplicationContext(new IndexedBeanFactory()));
        // The settings are checked before any bean is made, so that a wrong one stops start-up and touches nothing.
        application.addInitializers(context ->
                context.getBeanFactory().registerSingleton("settings", SettingsBinding.bind(context.getEnvironment())));
        return application;
    }

    @CanIgnoreReturnValue
    private static ConfigurableApplicationContext run(SpringApplication application, String... args) {
        ConfigurableApplicationContext context = application.run(args);
        LOG.info(
                "Keydesk listens on {}:{}",
                context.getEnvironment().getProperty("server.address"),
                context.getEnvironment().getProperty("local.server.port"));
        return context;
    }

    /** Every class that needs the time of day asks this clock. */
    @Bean
    Clock clock() {
        return Clock.systemUTC();
    }
}
