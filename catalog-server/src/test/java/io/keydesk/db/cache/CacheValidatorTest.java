package io.keydesk.db.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.keydesk.ServerTest;
import io.keydesk.table.state.TableStateStore;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** Checks the statement that concurrent requests share. */
class CacheValidatorTest extends ServerTest {
    private UUID tableAt(long version) {
        UUID id = UUID.fromString(admin.createTable(admin.newSchema() + ".t")
                .ok()
                .required("table_id")
                .asString());
        sql().update("update table_state set version = ? where table_id = ?", version, id);
        return id;
    }

    @Test
    void aSecondLookAtATableThatWasNotCachedSeesACommitInBetween() {
        UUID id = tableAt(1);
        try {
            bean(CacheValidator.class).validateWithTable(id);
            assertThat(bean(TableStateStore.class).of(id).comment()).isNull();
            sql().update(
                            "update table_state set version = 2, state = concat('{\"comment\":\"new\",', substring(state, 2)) where table_id = ?",
                            id);

            assertThat(bean(TableStateStore.class).of(id).comment()).isEqualTo("new");
        } finally {
            RequestCacheState.current().validated = false;
        }
    }

    @Test
    void aSharedStatementGivesEachTableItsOwnVersion() throws Exception {
        UUID one = tableAt(7);
        UUID other = tableAt(0);

        assertThat(bean(CacheValidator.class).runValidationStatement(List.of(one, UUID.randomUUID(), other)))
                .isEqualTo(Map.of(one, 7L, other, 0L));
    }
}
