package io.keydesk.api.unity;

import io.keydesk.domain.Column;
import io.keydesk.domain.Details;
import io.keydesk.domain.Securable;
import io.keydesk.domain.Stamp;
import io.keydesk.domain.StoragePath;
import io.keydesk.domain.TableState;
import io.keydesk.namespace.Entry;
import io.keydesk.namespace.ExternalLocations;
import io.keydesk.spec.unity.AwsIamRoleResponse;
import io.keydesk.spec.unity.CatalogInfo;
import io.keydesk.spec.unity.ColumnInfo;
import io.keydesk.spec.unity.CredentialInfo;
import io.keydesk.spec.unity.ExternalLocationInfo;
import io.keydesk.spec.unity.SchemaInfo;
import io.keydesk.spec.unity.StagingTableInfo;
import io.keydesk.spec.unity.TableInfo;
import io.keydesk.table.TableEntry;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Objects as the Unity Catalog API shows them. */
final class Infos {
    private Infos() {}

    static CatalogInfo catalog(Entry entry) {
        Securable it = entry.securable();
        Details.Container details = it.details(Details.Container.class);
        return new CatalogInfo(
                it.name().toString(),
                details.comment(),
                details.properties(),
                entry.owner(),
                millis(it.created()),
                it.created().by(),
                millis(it.updated()),
                it.updated().by(),
                it.id().toString(),
                Objects.toString(details.storageRoot(), null),
                managedLocation(it));
    }

    static SchemaInfo schema(Entry entry) {
        Securable it = entry.securable();
        Details.Container details = it.details(Details.Container.class);
        return new SchemaInfo(
                it.name().toString(),
                part(entry, 0),
                details.comment(),
                details.properties(),
                entry.address().toString(),
                entry.owner(),
                millis(it.created()),
                it.created().by(),
                millis(it.updated()),
                it.updated().by(),
                it.id().toString(),
                Objects.toString(details.storageRoot(), null),
                managedLocation(it));
    }

    static TableInfo table(TableEntry table) {
        Entry entry = table.entry();
        Securable it = entry.securable();
        Details.Table details = it.details(Details.Table.class);
        TableState state = table.state();
        return new TableInfo(
                it.name().toString(),
                part(entry, 0),
                part(entry, 1),
                details.type().name(),
                details.format().name(),
                state.columns().stream().map(Infos::column).toList(),
                details.location().toString(),
                state.comment(),
                state.properties(),
                entry.owner(),
                millis(it.created()),
                it.created().by(),
                millis(it.updated()),
                it.updated().by(),
                it.id().toString(),
                null,
                null);
    }

    static StagingTableInfo stagingTable(Entry entry) {
        Securable it = entry.securable();
        return new StagingTableInfo(
                it.name().toString(),
                part(entry, 0),
                part(entry, 1),
                it.id().toString(),
                it.details(Details.Table.class).location().toString());
    }

    static CredentialInfo credential(Entry entry) {
        Securable it = entry.securable();
        Details.Credential details = it.details(Details.Credential.class);
        return new CredentialInfo(
                it.name().toString(),
                new AwsIamRoleResponse(details.role().value(), null, details.externalId()),
                details.comment(),
                entry.address().toString(),
                it.id().toString(),
                entry.owner(),
                millis(it.created()),
                it.created().by(),
                millis(it.updated()),
                it.updated().by(),
                "STORAGE");
    }

    static ExternalLocationInfo externalLocation(ExternalLocations.Described location) {
        Securable it = location.entry().securable();
        Details.ExternalLocation details = it.details(Details.ExternalLocation.class);
        return new ExternalLocationInfo(
                it.name().toString(),
                it.id().toString(),
                details.url().toString(),
                location.credentialName(),
                details.comment(),
                details.credentialId().toString(),
                location.entry().owner(),
                millis(it.created()),
                it.created().by(),
                millis(it.updated()),
                it.updated().by());
    }

    private static ColumnInfo column(Column it) {
        return new ColumnInfo(
                it.name(),
                it.typeText(),
                it.typeJson(),
                it.type().name(),
                it.precision(),
                it.scale(),
                it.intervalType(),
                it.position(),
                it.comment(),
                it.nullable(),
                it.partitionIndex());
    }

    private static @Nullable String managedLocation(Securable container) {
        return container.managedLocation().map(StoragePath::toString).orElse(null);
    }

    private static String part(Entry entry, int level) {
        return entry.address().parts().get(level).toString();
    }

    private static long millis(Stamp stamp) {
        return stamp.at().toEpochMilli();
    }
}
