package io.keydesk;

import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.aot.AotDetector;
import org.springframework.boot.context.event.ApplicationEnvironmentPreparedEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.core.SpringProperties;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.util.ClassUtils;

/**
 * Starts the server from the beans that Spring's ahead-of-time processing worked out during the build. Some of Spring's own settings
 * decide which beans there are, and would be ignored then. So a site that sets any but the few known to be harmless starts the slow way.
 */
final class PrecomputedBeans implements ApplicationListener<ApplicationEnvironmentPreparedEvent> {
    private static final String GENERATED_CLASS = "io.keydesk.KeydeskServer__ApplicationContextInitializer";
    private static final String BUILT_IN_SETTINGS = "class path resource [application.yaml]";

    // These two match a name without its signs and in lower case, so that they hold for a flag, a variable and a file
    // alike.
    private static final Pattern SPRINGS_OWN = Pattern.compile("spring|server|management");
    private static final Pattern HARMLESS =
            Pattern.compile("spring(application|config|lifecycle|datasource(url|username|password|hikari))"
                    + "|server(address|port|ssl|tomcat|shutdown|forwardheadersstrategy)");

    @Override
    public void onApplicationEvent(ApplicationEnvironmentPreparedEvent event) {
        if (!Boolean.getBoolean(AbstractAotProcessor.AOT_PROCESSING)
                && ClassUtils.isPresent(GENERATED_CLASS, null)
                && suit(event.getEnvironment())) {
            SpringProperties.setFlag(AotDetector.AOT_ENABLED);
        }
    }

    static boolean suit(ConfigurableEnvironment environment) {
        return !"framework".equalsIgnoreCase(environment.getProperty("server.forward-headers-strategy"))
                && environment.getPropertySources().stream()
                        .filter(source -> !source.getName().contains(BUILT_IN_SETTINGS))
                        .flatMap(source -> source instanceof EnumerablePropertySource<?> listed
                                ? Stream.of(listed.getPropertyNames())
                                : Stream.empty())
                        .map(name -> name.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", ""))
                        .allMatch(name -> !SPRINGS_OWN.matcher(name).lookingAt()
                                || HARMLESS.matcher(name).lookingAt());
    }
}
