package io.keydesk;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

class PrecomputedBeansTest {
    @ParameterizedTest
    @CsvSource({
        "keydesk.auth.admins, a, true",
        "SPRING_DATASOURCE_URL, jdbc:postgresql:k, true",
        "spring.datasource.hikari.maximumPoolSize, 4, true",
        "server.forward-headers-strategy, native, true",
        "server.forward-headers-strategy, framework, false",
        "MANAGEMENT_SERVER_PORT, 9090, false",
        "springdoc.swagger-ui.enabled, false, false",
        "spring.flyway.enabled, false, false",
        "spring.profiles.active, site, false",
        "spring.aot.enabled, false, false"
    })
    void theyAreUsedOnlyIfNoSettingCouldChangeThem(String name, String value, boolean used) {
        ConfigurableEnvironment environment = new AbstractEnvironment() {};
        environment.getPropertySources().addFirst(new MapPropertySource("site", Map.of(name, value)));
        assertThat(PrecomputedBeans.suit(environment)).isEqualTo(used);
    }
}
