package io.unitycatalog.spark;

import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.NamespaceChange;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.delta.catalog.DeltaCatalog;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Stands in for Unity Catalog's Spark connector, around Delta's own client of the Delta API. Delta turns that client
 * on only for a catalog of this very name, with a delegate from a package under {@code io.unitycatalog}.
 */
@SuppressWarnings({"unchecked", "deprecation"})
public class UCSingleCatalog extends DeltaCatalog {
    @Override
    public void initialize(String name, CaseInsensitiveStringMap options) {
        setDelegateCatalog(new Nothing(name));
        super.initialize(name, options);
    }

    /** Knows no table, so whatever a test sees came through the Delta API. */
    public record Nothing(String name) implements TableCatalog, SupportsNamespaces {
        @Override
        public void initialize(String ignored, CaseInsensitiveStringMap options) {}

        @Override
        public Table loadTable(Identifier table) throws NoSuchTableException {
            throw new NoSuchTableException(table);
        }

        @Override
        public Map<String, String> loadNamespaceMetadata(String[] namespace) {
            return Map.of();
        }

        @Override
        public Identifier[] listTables(String[] namespace) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Table alterTable(Identifier table, TableChange... changes) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean dropTable(Identifier table) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void renameTable(Identifier from, Identifier to) {
            throw new UnsupportedOperationException();
        }

        @Override
        public String[][] listNamespaces() {
            throw new UnsupportedOperationException();
        }

        @Override
        public String[][] listNamespaces(String[] namespace) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void createNamespace(String[] namespace, Map<String, String> metadata) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void alterNamespace(String[] namespace, NamespaceChange... changes) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean dropNamespace(String[] namespace, boolean cascade) {
            throw new UnsupportedOperationException();
        }
    }
}
