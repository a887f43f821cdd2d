package io.keydesk;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleNameEndingWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.constructors;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.keydesk.acl.GrantStore;
import io.keydesk.authz.Authorized;
import io.keydesk.authz.EffectiveGrants;
import io.keydesk.authz.GroupGraph;
import io.keydesk.authz.Resolved;
import io.keydesk.core.StoragePath;
import io.keydesk.identity.MembershipStore;
import io.keydesk.request.RequestScope;
import io.keydesk.runtime.BackgroundThreads;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.data.repository.Repository;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.SchedulingConfigurer;

/** Keeps the code as docs/architecture.md describes it. */
class ArchitectureTest {
    private static final String ROOT = "io.keydesk";
    private static final Path SOURCES = Path.of("src/main/java/io/keydesk");
    /** Packaging leaves the classes that Spring generates, which have two underscores or SpringCGLIB in their names, among the others. */
    private static final JavaClasses SERVER = new ClassFileImporter()
            .withImportOption(location -> !location.contains("__") && !location.contains("SpringCGLIB"))
            .withImportOption(location -> location.contains("/classes/io/keydesk/"))
            .importPath("target/classes");

    private static final List<String> KERNEL = List.of("audit", "object", "acl", "identity", "history", "change", "db");
    private static final List<String> GROUND = List.of("request", "runtime", "settings", "core");

    /** The floors below the capabilities, from the top down. Any other package but api is a capability, so a new one needs no entry. */
    private static final List<List<String>> LOWER_FLOORS =
            List.of(List.of("storage"), List.of("authn", "authz"), KERNEL, GROUND);

    private static String[] packages(Stream<String> names) {
        return names.map(name -> ROOT + "." + name + "..").toArray(String[]::new);
    }

    @Test
    void importsPointDownwardOnly() {
        for (int floor = 0; floor < LOWER_FLOORS.size(); floor++) {
            String[] hereAndBelow = packages(LOWER_FLOORS.stream().skip(floor).flatMap(List::stream));
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(LOWER_FLOORS.get(floor).stream()))
                    .should()
                    .dependOnClassesThat(resideInAPackage(ROOT + "..").and(resideOutsideOfPackages(hereAndBelow)))
                    .check(SERVER);
        }
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + ".api..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(ROOT + ".api..", ROOT + ".spec..")
                .check(SERVER);
    }

    @Test
    void noPackagesDependOnEachOther() {
        slices().matching(ROOT + ".(**)").should().beFreeOfCycles().check(SERVER);
        slices().matching(ROOT + ".(*)..").should().beFreeOfCycles().check(SERVER);
    }

    @Test
    void noProtocolImportsAnother() {
        slices().matching(ROOT + ".api.(*)..")
                .should()
                .notDependOnEachOther()
                .ignoreDependency(DescribedPredicate.alwaysTrue(), resideInAPackage(ROOT + ".api.http.."))
                .check(SERVER);
    }

    @Test
    void routesReachTheDatabaseOnlyThroughUseCases() {
        noClasses()
                .that()
                .resideInAPackage(ROOT + ".api..")
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                ROOT + ".db..",
                                ROOT + ".change..",
                                "jakarta.persistence..",
                                "org.springframework.jdbc..")
                        .or(resideInAPackage(ROOT + "..").and(simpleNameEndingWith("Store"))))
                .check(SERVER);
    }

    @Test
    void rowsAndRepositoriesStayInTheirPackage() {
        classes()
                .that()
                .areAnnotatedWith(Entity.class)
                .or()
                .areAssignableTo(Repository.class)
                .should()
                .bePackagePrivate()
                .check(SERVER);
    }

    /** The compiler does not see a row that a JPQL query names, so each query of another package's rows must be listed here. */
    @Test
    void onlyTheseQueriesReadAnotherPackagesRows() throws IOException {
        Set<String> foreign = new TreeSet<>();
        for (Path file : sources()) {
            String source = Files.readString(file);
            rows().filter(row -> !source.contains("package " + row.getPackageName() + ";"))
                    .filter(row -> Pattern.compile("(from|join) " + row.getSimpleName() + "\\b")
                            .matcher(source)
                            .find())
                    .forEach(row -> foreign.add(file.getFileName() + " reads " + row.getSimpleName()));
        }
        assertThat(foreign)
                .containsExactlyInAnyOrder(
                        "AuditHistory.java reads SecurableRow",
                        "ChildRepository.java reads GrantRow",
                        "FolderClaimRepository.java reads SecurableRow",
                        "GrantHistory.java reads FormerNameRow",
                        "GrantHistory.java reads GrantRow",
                        "GrantHistory.java reads SecurableRow",
                        "TableQueue.java reads SecurableRow",
                        "TrashStore.java reads GrantRow");
    }

    private static Stream<JavaClass> rows() {
        return SERVER.stream().filter(type -> type.isAnnotatedWith(Entity.class));
    }

    /** Other packages may read a table in a join. The Java migrations are left out, since they ran before any owner did. */
    @Test
    void onePackageWritesEachTable() throws IOException {
        Pattern writes = Pattern.compile(
                "\"(?:insert into|delete from|update) (\\w+)|^\\s+(?:insert into|delete from|update) (\\w+)|Table\\(name = \"(\\w+)\"",
                Pattern.MULTILINE);
        Map<String, String> tableOfRow = rows().collect(Collectors.toMap(
                JavaClass::getSimpleName,
                row -> row.getAnnotationOfType(Table.class).name()));
        Map<String, Set<Path>> writers = new TreeMap<>();
        for (Path file : sources()) {
            if (!file.startsWith(SOURCES.resolve("migration"))) {
                writes.matcher(Files.readString(file)).results().forEach(found -> {
                    String written = Stream.of(found.group(1), found.group(2), found.group(3))
                            .filter(Objects::nonNull)
                            .findFirst()
                            .orElseThrow();
                    String table = tableOfRow.getOrDefault(written, written);
                    writers.computeIfAbsent(table, first -> new TreeSet<>()).add(file.getParent());
                });
            }
        }
        assertThat(writers).containsKeys("securable", "privilege_grant", "claim", "search_text", "lineage_edge");
        assertThat(writers)
                .allSatisfy((table, packages) -> assertThat(packages).as(table).hasSize(1));
    }

    @Test
    void onlyAuthzMakesAnAuthorized() {
        constructors()
                .that()
                .areDeclaredInClassesThat()
                .areAssignableTo(Resolved.class)
                .should()
                .bePackagePrivate()
                .check(SERVER);
        classes()
                .that()
                .areAssignableTo(Resolved.class)
                .should()
                .resideInAPackage(ROOT + ".authz")
                .check(SERVER);
        assertThat(Resolved.class.getPermittedSubclasses()).containsExactly(Authorized.class);
    }

    @Test
    void aResolvedObjectGivesOutNeitherLocationNorDetails() {
        assertThat(Resolved.class.getMethods())
                .extracting(method -> method.getGenericReturnType().getTypeName())
                // A position is only the name and the ids.
                .filteredOn(type -> !type.endsWith("$TreePosition"))
                .noneMatch(type -> type.contains(ROOT + ".object.") || type.contains(StoragePath.class.getName()));
    }

    @Test
    void thePolicyAndTheReportsReadGrantsFromOneSource() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(Stream.of("authz", "report", "search", "storage")))
                .and()
                .doNotBelongToAnyOf(EffectiveGrants.class, GroupGraph.class)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(GrantStore.class, MembershipStore.class)
                .check(SERVER);
    }

    @Test
    void onlyItsProviderKnowsAKindOfStore() {
        Map.of(
                        "s3",
                        List.of("software.amazon.."),
                        "azure",
                        List.of("com.azure.."),
                        "gcs",
                        List.of("com.google.auth..", "com.google.api.."),
                        "local",
                        List.<String>of())
                .forEach((kind, libraries) -> {
                    String own = ROOT + ".storage." + kind + "..";
                    noClasses()
                            .that()
                            .resideOutsideOfPackage(own)
                            .should()
                            .dependOnClassesThat()
                            .resideInAnyPackage(Stream.concat(Stream.of(own), libraries.stream())
                                    .toArray(String[]::new))
                            .check(SERVER);
                });
    }

    @Test
    void springProvidesTheTimeAndTheThreads() {
        noClasses()
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Executors.class)
                .check(SERVER);
        noClasses()
                .that()
                .doNotBelongToAnyOf(RequestScope.class)
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ThreadLocal.class)
                .check(SERVER);
    }

    @Test
    void theCoreKnowsNoFramework() {
        noClasses()
                .that()
                .resideInAPackage(ROOT + ".core..")
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages("java..", "org.jspecify..", ROOT + ".core..")
                .check(SERVER);
    }

    @Test
    void packagesStaySmall() throws IOException {
        assertThat(sources().stream().collect(Collectors.groupingBy(Path::getParent, Collectors.counting())))
                .allSatisfy((folder, files) ->
                        assertThat(files).as("files in %s", folder).isLessThanOrEqualTo(30));
    }

    @Test
    void noLineIsWiderThan140Columns() throws IOException {
        for (Path file : sources()) {
            assertThat(Files.readAllLines(file))
                    .as(file.toString())
                    .filteredOn(line -> line.length() > 140)
                    .isEmpty();
        }
    }

    @Test
    void eachPeriodicJobHasAThread() {
        long jobs = SERVER.stream()
                .flatMap(type -> type.getMethods().stream())
                .filter(method -> method.isAnnotatedWith(Scheduled.class))
                .count();
        long configuredJobs = SERVER.stream()
                .filter(type -> type.isAssignableTo(SchedulingConfigurer.class))
                .count();
        assertThat(jobs + configuredJobs).isBetween(1L, (long) BackgroundThreads.SHARED_THREADS);
    }

    private static List<Path> sources() throws IOException {
        try (Stream<Path> all = Files.walk(SOURCES)) {
            return all.filter(file -> file.toString().endsWith(".java")).toList();
        }
    }
}
