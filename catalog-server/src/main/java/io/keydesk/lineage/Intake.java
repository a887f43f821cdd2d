package io.keydesk.lineage;

import io.keydesk.access.Authorized;
import io.keydesk.access.Caller;
import io.keydesk.access.Gate;
import io.keydesk.access.Operation;
import io.keydesk.audit.AuditEvent;
import io.keydesk.audit.AuditTrail;
import io.keydesk.domain.Address;
import io.keydesk.domain.Flow;
import io.keydesk.domain.Stamp;
import io.keydesk.store.Edges;
import io.keydesk.store.RecentEvents;
import io.keydesk.store.TableStates;
import io.keydesk.store.Transactions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.springframework.stereotype.Service;

/** Turns events into edges. Like a table commit it locks its outputs' states, and never takes the clock. */
@Service
public class Intake {
    private final Gate gate;
    private final Matching matching;
    private final TableStates states;
    private final Edges edges;
    private final RecentEvents recent;
    private final Transactions transactions;
    private final AuditTrail audit;

    Intake(
            Gate gate,
            Matching matching,
            TableStates states,
            Edges edges,
            RecentEvents recent,
            Transactions transactions,
            AuditTrail audit) {
        this.gate = gate;
        this.matching = matching;
        this.states = states;
        this.edges = edges;
        this.recent = recent;
        this.transactions = transactions;
        this.audit = audit;
    }

    /** Returns the tables that its outputs are. */
    public List<Address> take(Caller sender, Event event) {
        Run run = new Run(sender, event);
        event.inputs().forEach(run::read);
        event.outputs().forEach(run::write);
        List<Address> matched =
                run.outputs.values().stream().map(Authorized::address).toList();
        if (event.runId() != null
                && !(event.inputs().isEmpty() && event.outputs().isEmpty())) {
            run.join(event.runId());
        }
        if (!run.inputs.isEmpty() && !run.outputs.isEmpty()) {

            transactions.run(run::store);
        }
        return matched;
    }

    private final class Run {
        private final Caller sender;
        private final Event event;
        private final Map<UUID, Boolean> inputs = new HashMap<>();
        /** In the order in which commits lock tables. */
        private final Map<UUID, Authorized> outputs = new TreeMap<>();

        private final Map<DatasetName, Optional<UUID>> sources = new HashMap<>();
        private final Map<UUID, ColumnIds> columns = new HashMap<>();
        private final Map<List<UUID>, List<Flow.Link>> links = new HashMap<>();
        private Instant time;

        Run(Caller sender, Event event) {
            this.sender = sender;
            this.event = event;
            // A sender's wrong clock must not outdate every later event.
            this.time = event.time().isAfter(Instant.now()) ? Instant.now() : event.time();
        }

        Optional<UUID> read(Event.Dataset dataset) {
            Optional<Authorized> found = matching.input(sender, dataset);
            found.ifPresent(table -> inputs.put(table.target().id(), !table.permits(Operation.GET)));

            Optional<UUID> id = found.map(table -> table.target().id());
            dataset.names().forEach(name -> sources.put(name, id));
            return id;
        }

        void write(Event.Output output) {
            matching.output(sender, output.dataset()).ifPresent(table -> {
                UUID to = table.target().id();
                outputs.put(to, table);
                for (Event.Derivation column : output.columns()) {
                    Optional.ofNullable(sources.get(column.source()))
                            .orElseGet(() -> read(new Event.Dataset(List.of(column.source()))))
                            .ifPresent(from -> links.computeIfAbsent(List.of(from, to), pair -> new ArrayList<>())
                                    .add(new Flow.Link(end(from, column.sourceColumn()), end(to, column.column()))));
                }
            });
        }

        private Flow.End end(UUID tableId, String column) {
            return columns.computeIfAbsent(
                            tableId, id -> new ColumnIds(states.of(id).columns()))
                    .end(column);
        }

        /** Whether an event is kept must not depend on what it matched, or that would tell of hidden tables. */
        void join(String runId) {
            RecentEvents.Run run = new RecentEvents.Run(sender.id(), event.job(), runId);
            RecentEvents.Part own = new RecentEvents.Part(time, Map.copyOf(inputs), List.copyOf(outputs.keySet()));
            recent.of(run).forEach(this::add);
            Event.checkPairs(inputs.values().stream().filter(blind -> !blind).count(), outputs.size());
            recent.add(run, own);
            recent.of(run).forEach(this::add);
            // A refusal for their sake would tell of them.
            if ((long) inputs.size() * outputs.size() > Event.MOST_PAIRS) {
                inputs.values().removeIf(blind -> blind);
            }
        }

        private void add(RecentEvents.Part part) {
            time = part.time().isAfter(time) ? part.time() : time;
            part.inputs().forEach(inputs::putIfAbsent);
            part.outputs().stream()
                    .filter(id -> !outputs.containsKey(id))
                    .forEach(id -> gate.lookUp(sender, id)
                            .filter(table -> table.permits(Operation.RECORD_LINEAGE))
                            .ifPresent(table -> outputs.put(id, table)));
        }

        /** Only news is audited, or the trail would grow with every run. */
        Run store() {
            outputs.keySet().forEach(states::lock);
            outputs.forEach((to, table) -> inputs.forEach((from, blind) -> {
                if (!from.equals(to)
                        && edges.merge(new Flow.Edge(
                                from,
                                to,
                                new Flow(
                                        event.job(), time, blind, links.getOrDefault(List.of(from, to), List.of()))))) {
                    gate.lookUp(sender, from).ifPresent(source -> record(source, table, blind));
                }
            }));
            return this;
        }

        /** Senders read their own rows. So that of a source which the sender cannot see is the source's, and not the sender's own. */
        private void record(Authorized source, Authorized target, boolean blind) {
            audit.addToTransaction(new AuditEvent(
                    new Stamp(sender.name().toString(), Instant.now()),
                    blind ? null : sender.id(),
                    sender.requestId(),
                    Operation.RECORD_LINEAGE.name(),
                    (blind ? source : target).subject(),
                    AuditEvent.Outcome.ALLOWED,
                    null,
                    Map.of("job", event.job())));
        }
    }
}
