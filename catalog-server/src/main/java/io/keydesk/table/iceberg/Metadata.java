package io.keydesk.table.iceberg;

import static java.util.Objects.requireNonNullElse;

import io.keydesk.domain.ErrorCode;
import io.keydesk.domain.Failure;
import io.keydesk.domain.TableState;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.RetryableValidationException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;
import org.jspecify.annotations.Nullable;

/** A table's or a view's metadata, so that creating, committing and registering are written once for both. */
sealed interface Metadata {
    String location();

    /** Format version 1 need not have one. */
    @Nullable
    String uuid();

    Map<String, String> properties();

    Schema schema();

    String json();

    /** Checks the requirements and applies the updates. Returns this very object if they change nothing. */
    Metadata updated(UpdateTableRequest request);

    Metadata without(Set<String> properties);

    default Metadata withoutSecrets() {
        Set<String> secret = properties().keySet().stream()
                .filter(TableState::mayHoldASecret)
                .collect(Collectors.toSet());
        return secret.isEmpty() ? this : without(secret);
    }

    static Metadata parse(Sort sort, String file, String json) {
        return sort == Sort.TABLE
                ? new OfTable(TableMetadataParser.fromJson(file, json))
                : new OfView(ViewMetadataParser.fromJson(file, json));
    }

    /** Runs Iceberg's own code on a caller's input. It does no I/O, so whatever it throws is about that input. */
    static <R> R checked(Supplier<R> work) {
        try {
            return work.get();
        } catch (Failure e) {
            throw e;
        } catch (CommitFailedException | RetryableValidationException e) {
            throw new Failure(ErrorCode.UPDATE_REQUIREMENT_CONFLICT, Failure.printable(String.valueOf(e.getMessage())));
        } catch (RuntimeException e) {
            throw new Failure(
                    ErrorCode.INVALID_ARGUMENT,
                    "Iceberg does not accept this: "
                            + Failure.quote(requireNonNullElse(e.getMessage(), "a part is missing")),
                    e);
        }
    }

    record OfTable(TableMetadata table) implements Metadata {
        @Override
        public String location() {
            return table.location();
        }

        @Override
        public @Nullable String uuid() {
            return table.uuid();
        }

        @Override
        public Map<String, String> properties() {
            return table.properties();
        }

        @Override
        public Schema schema() {
            return table.schema();
        }

        @Override
        public String json() {
            return TableMetadataParser.toJson(table);
        }

        @Override
        public Metadata updated(UpdateTableRequest request) {
            request.requirements().forEach(requirement -> requirement.validate(table));
            TableMetadata.Builder builder = TableMetadata.buildFrom(table);
            request.updates().forEach(update -> update.applyTo(builder));
            TableMetadata next = builder.build();
            return next.changes().isEmpty() ? this : new OfTable(next);
        }

        @Override
        public Metadata without(Set<String> properties) {
            return new OfTable(
                    TableMetadata.buildFrom(table).removeProperties(properties).build());
        }

        /** What the commit of a staged create describes. */
        static OfTable fromNothing(List<MetadataUpdate> updates, String locationUnlessGiven) {
            TableMetadata.Builder builder = updates.stream()
                    .filter(MetadataUpdate.UpgradeFormatVersion.class::isInstance)
                    .findFirst()
                    .map(update -> TableMetadata.buildFromEmpty(
                            ((MetadataUpdate.UpgradeFormatVersion) update).formatVersion()))
                    .orElseGet(TableMetadata::buildFromEmpty)
                    .setLocation(locationUnlessGiven);
            updates.forEach(update -> update.applyTo(builder));
            return new OfTable(builder.build());
        }
    }

    record OfView(ViewMetadata view) implements Metadata {
        @Override
        public String location() {
            return view.location();
        }

        @Override
        public String uuid() {
            return view.uuid();
        }

        @Override
        public Map<String, String> properties() {
            return view.properties();
        }

        @Override
        public Schema schema() {
            return view.schema();
        }

        @Override
        public String json() {
            return ViewMetadataParser.toJson(view);
        }

        @Override
        public Metadata updated(UpdateTableRequest request) {
            request.requirements().forEach(requirement -> requirement.validate(view));
            ViewMetadata.Builder builder = ViewMetadata.buildFrom(view);
            request.updates().forEach(update -> update.applyTo(builder));
            ViewMetadata next = builder.build();
            return next.changes().isEmpty() ? this : new OfView(next);
        }

        @Override
        public Metadata without(Set<String> properties) {
            return new OfView(
                    ViewMetadata.buildFrom(view).removeProperties(properties).build());
        }

        String sql() {
            return view.currentVersion().representations().stream()
                    .filter(SQLViewRepresentation.class::isInstance)
                    .map(text -> ((SQLViewRepresentation) text).sql())
                    .findFirst()
                    .orElse("");
        }
    }
}
