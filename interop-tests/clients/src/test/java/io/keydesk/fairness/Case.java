package io.keydesk.fairness;

import static io.keydesk.rig.Database.H2;
import static io.keydesk.rig.Database.POSTGRESQL;

import io.keydesk.rig.Database;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The ways in which one caller or one fault could stop the others, in the order in which they run. */
enum Case {
    HALF_CHARACTER(HalfCharacters::new, H2),
    STALLED_UPLOADS(SlowClients::stalledUploads, H2),
    SLOW_UPLOAD(SlowClients::slowUpload, H2),
    STALLED_READERS(SlowClients::stalledReaders, H2),
    HUNG_STORE(HungStore::new, H2),
    REFUSAL_FLOOD(RefusalFlood::new, H2),
    LOCKED_TABLE(LockedTable::new, POSTGRESQL),
    MANY_GRANTS(ManyGrants::new, POSTGRESQL),
    DROP_AND_LINEAGE(DropAndLineage::new, POSTGRESQL),
    REGISTER_RACE(RegisterRace::new, H2),
    COMMIT_STORM(CommitStorm::new, POSTGRESQL),
    WIDE_TABLES(WideTables::new, H2, POSTGRESQL),
    FULL_DISK(FullDisk::new, H2),
    RESTORE(LargeRestore::new, H2, POSTGRESQL);

    @SuppressWarnings("ImmutableEnumChecker") // Each is a reference to a constructor or a static method.
    private final Function<Server, Load> preparation;

    @SuppressWarnings("ImmutableEnumChecker") // It comes from List.of.
    private final List<Database> usualDatabases;

    Case(Function<Server, Load> preparation, Database... usualDatabases) {
        this.preparation = preparation;
        this.usualDatabases = List.of(usualDatabases);
    }

    static Case named(String name) {
        return Stream.of(values())
                .filter(it -> it.toString().equals(name))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("There is no case " + name + ", only " + List.of(values()) + "."));
    }

    /** Makes the users and objects that the case needs. */
    Load prepare(Server server) {
        return preparation.apply(server);
    }

    boolean usuallyRunsOn(Database database) {
        return usualDatabases.contains(database);
    }

    /** No other process can lock a row of H2, and only H2 is on the server's own disk. */
    boolean canRunOn(Database database) {
        return usuallyRunsOn(database) || (this != LOCKED_TABLE && this != FULL_DISK);
    }

    /** The others mostly wait, or take long enough to warm up by themselves. */
    boolean needsRehearsal() {
        return !Set.of(HUNG_STORE, LOCKED_TABLE, COMMIT_STORM, RESTORE, FULL_DISK)
                .contains(this);
    }

    /** Each commit to H2 also writes the pages that a large change has touched so far, and keys and grants need one. */
    boolean delaysEveryCommitOn(Database database) {
        return this == RESTORE && database == H2;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
