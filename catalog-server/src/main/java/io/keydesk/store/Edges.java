package io.keydesk.store;

import io.keydesk.domain.Flow;
import io.keydesk.domain.Kind;
import io.keydesk.domain.TableState;
import io.keydesk.load.Budget;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Lineage between tables, by their ids. */
@Component
public class Edges {
    private final JdbcTemplate sql;
    private final Budget budget;

    Edges(JdbcTemplate sql, Budget budget) {
        this.budget = budget;
        this.sql = sql;
    }

    /** The transaction has made the target, or has locked its state. Returns whether more than the time was news. */
    public boolean merge(Flow.Edge edge) {
        Optional<Flow> old = sql
                .queryForList(
                        "select details from lineage_edge where to_id = ? and from_id = ?",
                        String.class,
                        edge.to(),
                        edge.from())
                .stream()
                .findFirst()
                .map(json -> StoredJson.read(json, Flow.class));
        Flow next = old.map(known -> known.with(edge.flow())).orElse(edge.flow());
        if (!old.equals(Optional.of(next))) {
            sql.update(
                    old.isEmpty()
                            ? "insert into lineage_edge (details, to_id, from_id) values (?, ?, ?)"
                            : "update lineage_edge set details = ? where to_id = ? and from_id = ?",
                    StoredJson.write(next),
                    edge.to(),
                    edge.from());
        }
        return old.filter(known -> known.columns().equals(next.columns()) && known.blind() == next.blind())
                .isEmpty();
    }

    /** Those of a view that the transaction has made. */
    public void declare(UUID viewId, TableState.View view, Instant now) {
        declared(viewId, view, now).forEach(this::merge);
    }

    static List<Flow.Edge> declared(UUID viewId, TableState.View view, Instant now) {
        return view.dependencies().stream()
                .filter(dependency -> dependency.kind() == Kind.TABLE)
                .flatMap(dependency -> Stream.ofNullable(dependency.id()))
                .distinct()
                .map(source -> new Flow.Edge(source, viewId, new Flow(null, now, false, List.of())))
                .toList();
    }

    /** The edges into or out of a table, whose other end is not dropped. */
    public List<Flow.Edge> at(UUID tableId, boolean upstream, int limit) {
        AtomicLong bytes = new AtomicLong();
        return sql.query(
                "select e.from_id, e.to_id, e.details from lineage_edge e where e.%1$s = ? and exists (select 1 from securable s where s.id = e.%2$s and s.dropped_at is null) order by e.%2$s limit ?"
                        .formatted(upstream ? "to_id" : "from_id", upstream ? "from_id" : "to_id"),
                (row, number) -> {
                    String details = row.getString(3);
                    budget.reserve(bytes.addAndGet(5L * details.length()));
                    return new Flow.Edge(
                            row.getObject(1, UUID.class),
                            row.getObject(2, UUID.class),
                            StoredJson.read(details, Flow.class));
                },
                tableId,
                limit);
    }
}
