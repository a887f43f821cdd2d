package io.keydesk.runtime;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Sets up Spring's scheduler, which runs all background work. */
@Configuration(proxyBeanMethods = false)
@EnableScheduling
public class BackgroundThreads {
    /** A scheduler must depend on this bean, so that Spring lets its work finish before it closes the database. */
    public static final String DATABASE = "entityManagerFactory";

    /** ArchitectureTest checks that there are at least as many of these as there are periodic jobs. */
    public static final int SHARED_THREADS = 10;

    private static final int MAX_SHUTDOWN_SECONDS = 10;

    /** This scheduler runs the {@code @Scheduled} methods. It has a thread for each, so a slow one delays no other. */
    @Bean
    @DependsOn(DATABASE)
    ThreadPoolTaskScheduler taskScheduler() {
        return scheduler("background-", SHARED_THREADS);
    }

    /**
     * Makes a scheduler for work that must run one piece at a time. Declare it as a bean that depends on {@link
     * #DATABASE}.
     */
    public static ThreadPoolTaskScheduler singleThread(String namePrefix) {
        return scheduler(namePrefix, 1);
    }

    /**
     * At shutdown the scheduler waits for running work and never interrupts it, because an interrupt would close H2's
     * file.
     */
    public static ThreadPoolTaskScheduler scheduler(String namePrefix, int threads) {
        ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
        scheduler.setThreadNamePrefix(namePrefix);
        scheduler.setPoolSize(threads);
        scheduler.setWaitForTasksToCompleteOnShutdown(true);
        scheduler.setAwaitTerminationSeconds(MAX_SHUTDOWN_SECONDS);
        return scheduler;
    }
}
