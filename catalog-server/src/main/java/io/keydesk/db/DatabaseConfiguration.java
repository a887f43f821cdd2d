package io.keydesk.db;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.db.h2.H2Database;
import io.keydesk.db.postgres.PostgresDatabase;
import io.keydesk.settings.BadSetting;
import io.keydesk.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.flyway.autoconfigure.FlywayConfigurationCustomizer;
import org.springframework.boot.jdbc.autoconfigure.DataSourceProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.transaction.event.TransactionalEventListenerFactory;

/** Opens H2 in the data folder, or the database that {@code spring.datasource.url} names. */
@Configuration(proxyBeanMethods = false)
class DatabaseConfiguration {
    @Bean
    @ConfigurationProperties("spring.datasource.hikari")
    ConnectionPool dataSource(DataSourceProperties properties, Settings settings) {
        String url = properties.getUrl();
        if (url == null || url.isBlank()) {
            // The pool closes the database, after the last audit row is written.
            url = "jdbc:h2:file:" + createPrivateFolder(settings.databaseDir()).resolve("keydesk")
                    + ";DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0;QUERY_CACHE_SIZE=200";
        }
        boolean h2 = url.startsWith("jdbc:h2:");
        if (!h2 && !url.startsWith("jdbc:postgresql:")) {
            throw new BadSetting("spring.datasource.url", "must begin with jdbc:postgresql: or jdbc:h2:");
        }
        ConnectionPool pool = new ConnectionPool();
        pool.setJdbcUrl(url);
        pool.setUsername(h2 ? requireNonNullElse(properties.getUsername(), "sa") : properties.getUsername());
        pool.setPassword(properties.getPassword());
        pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
        if (h2) {
            pool.setDataSource(H2Database.recovered(url));
            pool.setConnectionInitSql(H2Database.sessionSettings(RowLocks.USUAL_WAIT_MILLIS));
        } else {
            pool.setDataSource(PostgresDatabase.of(pool, Duration.ofMillis(RowLocks.USUAL_WAIT_MILLIS)));
        }
        return pool;
    }

    /** Transactions are opened by code, and never by annotations. This is all that is needed of Spring's support for those. */
    @Bean
    static TransactionalEventListenerFactory transactionalEventListeners() {
        return new TransactionalEventListenerFactory();
    }

    /** Flyway does not use the pool if {@code spring.flyway.url} or {@code spring.flyway.user} is set, and is then left alone. */
    @Bean
    FlywayConfigurationCustomizer migrationConnections(ConnectionPool pool) {
        return flyway -> pool.postgres()
                .filter(postgres -> pool.equals(flyway.getDataSource()))
                .ifPresent(postgres -> flyway.dataSource(postgres.forMigrations()));
    }

    /** Creates the database's folder. Unless it holds a database already, only the server's own user may open it. */
    private static Path createPrivateFolder(Path folder) {
        try {
            Files.createDirectories(folder);
            if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")
                    && !Files.exists(folder.resolve("keydesk.mv.db"))) {
                Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            }
            return folder;
        } catch (IOException e) {
            throw new BadSetting("keydesk.data-dir", "must be a folder that the server can write to");
        }
    }
}
