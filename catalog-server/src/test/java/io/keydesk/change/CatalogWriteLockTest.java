package io.keydesk.change;

import static io.keydesk.rig.Race.race;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.keydesk.ServerTest;
import io.keydesk.core.ErrorCode;
import io.keydesk.core.Failure;
import io.keydesk.core.Kind;
import io.keydesk.core.Name;
import io.keydesk.db.Transactions;
import io.keydesk.db.cache.CacheValidator;
import io.keydesk.object.Securable;
import io.keydesk.object.SecurableStore;
import jakarta.persistence.EntityManager;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.hibernate.exception.ConstraintViolationException;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Checks that changes get one order, and how a failed change is reported. */
class CatalogWriteLockTest extends ServerTest {
    private static final String UNIQUE_VIOLATION = "23505";

    @Test
    void twoReplicasShareOneOrderWithoutGaps() {
        CatalogWriteLock other = new CatalogWriteLock(
                bean(EntityManager.class),
                bean(Transactions.class),
                bean(EpochStore.class),
                bean(CacheValidator.class));
        List<Instant> times = Collections.synchronizedList(new ArrayList<>());
        long before = epoch();
        race(8, i -> {
            for (int round = 0; round < 20; round++) {
                (i % 2 == 0 ? other : bean(CatalogWriteLock.class)).runLocked(times::add);
            }
            return admin.get("/metastore_summary");
        });
        assertThat(times).hasSize(160).isSorted().doesNotHaveDuplicates();
        assertThat(epoch()).isEqualTo(before + 160);
    }

    @Test
    void aFailedChangeTakesNoEpoch() {
        long before = epoch();
        assertThatThrownBy(() -> bean(CatalogWriteLock.class).runLocked(now -> {
                    throw Failure.invalid("no");
                }))
                .hasMessage("no");
        assertThat(epoch()).isEqualTo(before);
    }

    @Test
    void aCommitThatIsNotConfirmedIsReportedAsUnknown() {
        assertThatThrownBy(() -> bean(CatalogWriteLock.class).runLocked(now -> {
                    TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                        @Override
                        public void afterCommit() {
                            throw new IllegalStateException("the connection broke");
                        }
                    });
                    return now;
                }))
                .isInstanceOfSatisfying(
                        Failure.class, failure -> assertThat(failure.code()).isEqualTo(ErrorCode.COMMIT_STATE_UNKNOWN));
    }

    @Test
    void theDatabaseItselfKeepsOneLiveName() {
        UUID id = UUID.fromString(id(admin.createTable(admin.newSchema() + ".t")));
        Securable table = bean(SecurableStore.class).byId(id).orElseThrow();
        Securable twin = new Securable(
                UUID.randomUUID(),
                table.parentId(),
                Kind.TABLE,
                Name.of("T"),
                table.details(),
                table.created(),
                table.created());
        assertThatThrownBy(() -> bean(UnitsOfWork.class).underWriteLock(Actor.server("test"), work -> {
                    bean(SecurableStore.class).insert(work, twin);
                    return twin;
                }))
                .isInstanceOfSatisfying(
                        ConstraintViolationException.class,
                        violation -> assertThat(violation.getSQLState()).isEqualTo(UNIQUE_VIOLATION));
    }
}
