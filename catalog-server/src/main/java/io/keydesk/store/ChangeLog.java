package io.keydesk.store;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Records under each epoch the tags of what it changed, so that every replica can evict just that. An object's or a principal's tag is its id. */
@Component
class ChangeLog {
    static final UUID TOKENS = new UUID(0, 2);
    static final UUID GROUP_NAMES = new UUID(0, 3);
    static final UUID LOCATIONS = new UUID(0, 4);
    static final int MOST_TAGS = 1000;

    private static final int KEPT = 10_000;
    private static final int TAG_BYTES = 16;

    record Mark(long epoch, long nonce) {
        static final Mark NONE = new Mark(-1, 0);
    }

    /** The change that this thread is making. */
    static final class Draft {
        Mark from = Mark.NONE;
        Mark to = Mark.NONE;
        /** The cache was at {@link #from} when the clock was locked. */
        boolean beganLevel;

        private final Set<UUID> tags = new HashSet<>();
        private boolean everything;

        /** Empty for everything. */
        Optional<Set<UUID>> tags() {
            return everything || tags.size() > MOST_TAGS ? Optional.empty() : Optional.of(tags);
        }
    }

    private final ThreadLocal<Draft> current = new ThreadLocal<>();
    private final JdbcTemplate sql;

    ChangeLog(JdbcTemplate sql) {
        this.sql = sql;
    }

    static UUID childrenOf(UUID parentId) {
        return new UUID(~parentId.getMostSignificantBits(), parentId.getLeastSignificantBits());
    }

    Draft begin() {
        Draft draft = new Draft();
        current.set(draft);
        return draft;
    }

    boolean isLevelWithCache() {
        Draft draft = current.get();
        return draft != null && draft.beganLevel && !draft.everything && draft.tags.isEmpty();
    }

    /** Call it before anything reads what was changed. */
    void touch(UUID tag) {
        draft().tags.add(tag);
    }

    void touchEverything() {
        draft().everything = true;
    }

    private Draft draft() {
        return requireNonNull(current.get(), "What is cached may change only under the clock");
    }

    void write(Draft draft) {
        byte[] packed = draft.tags()
                .map(tags -> {
                    ByteBuffer bytes = ByteBuffer.allocate(tags.size() * TAG_BYTES);
                    tags.forEach(
                            tag -> bytes.putLong(tag.getMostSignificantBits()).putLong(tag.getLeastSignificantBits()));
                    return bytes.array();
                })
                .orElse(null);
        sql.update("insert into change_log (epoch, nonce, tags) values (?, ?, ?)", statement -> {
            statement.setLong(1, draft.to.epoch());
            statement.setLong(2, draft.to.nonce());
            statement.setBytes(3, packed);
        });
        if (draft.to.epoch() % 100 == 0) {
            sql.update("delete from change_log where epoch < ?", draft.to.epoch() - KEPT);
        }
    }

    void end() {
        current.remove();
    }

    /** What changed from one mark to another. Empty for everything, as when the log does not lead from the one to the other. */
    static Optional<Set<UUID>> between(Connection connection, Mark from, Mark to) throws SQLException {
        if (from.equals(Mark.NONE) || to.epoch() - from.epoch() > KEPT) {
            return Optional.empty();
        }
        Set<UUID> tags = new HashSet<>();
        long next = from.epoch();
        try (PreparedStatement query = connection.prepareStatement(
                "select epoch, nonce, tags from change_log where epoch between ? and ? order by epoch")) {
            query.setLong(1, from.epoch());
            query.setLong(2, to.epoch());
            try (ResultSet rows = query.executeQuery()) {
                while (rows.next()) {
                    boolean first = next == from.epoch();
                    byte[] packed = first ? new byte[0] : rows.getBytes(3);
                    if (rows.getLong(1) != next++ || (first && rows.getLong(2) != from.nonce()) || packed == null) {
                        return Optional.empty();
                    }
                    for (ByteBuffer bytes = ByteBuffer.wrap(packed); bytes.hasRemaining(); ) {
                        tags.add(new UUID(bytes.getLong(), bytes.getLong()));
                    }
                }
            }
        }
        return to.epoch() > from.epoch() && next == to.epoch() + 1 ? Optional.of(tags) : Optional.empty();
    }
}
