package io.keydesk.demo;

import io.delta.kernel.DataWriteContext;
import io.delta.kernel.Operation;
import io.delta.kernel.Scan;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.Transaction;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.internal.data.DefaultColumnarBatch;
import io.delta.kernel.defaults.internal.data.vector.DefaultGenericVector;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterable;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.DataFileStatus;
import io.keydesk.storage.files.Folder;
import io.keydesk.table.delta.KernelFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Generated rows, and a Delta Kernel client that writes and reads them. */
record SampleTable(StructType schema, List<List<Object>> rows) {
    private static final List<String> BOROUGHS = List.of("Manhattan", "Brooklyn", "Queens", "Bronx");

    static SampleTable trips(int count) {
        Random random = new Random(1);
        StructType schema = new StructType()
                .add("trip_id", LongType.LONG)
                .add("borough", StringType.STRING)
                .add("miles", DoubleType.DOUBLE)
                .add("fare", DoubleType.DOUBLE);
        return generate(schema, count, id -> {
            int tenths = 5 + random.nextInt(120);
            return List.of(
                    id, BOROUGHS.get(random.nextInt(BOROUGHS.size())), tenths / 10.0, (300 + 35 * tenths) / 100.0);
        });
    }

    static SampleTable payroll(int count) {
        return generate(
                new StructType().add("driver_id", LongType.LONG).add("pay", DoubleType.DOUBLE),
                count,
                id -> List.of(id, 900.0 + id));
    }

    static SampleTable payments(int count) {
        StructType schema = new StructType()
                .add("trip_id", LongType.LONG)
                .add("borough", StringType.STRING)
                .add("card", StringType.STRING);
        return generate(
                schema,
                count,
                id -> List.of(id, BOROUGHS.get((int) (id % BOROUGHS.size())), "0000-0000-" + (1000 + 731 * id)));
    }

    private static SampleTable generate(StructType schema, int count, LongFunction<List<Object>> row) {
        return new SampleTable(
                schema, LongStream.rangeClosed(1, count).mapToObj(row).toList());
    }

    void appendTo(Folder folder) throws IOException {
        Engine engine = KernelFiles.engine(folder);
        Transaction append = TableManager.loadSnapshot(KernelFiles.ROOT)
                .build(engine)
                .buildUpdateTableTransaction("Keydesk demo", Operation.WRITE)
                .build(engine);
        Row state = append.getTransactionState(engine);
        ColumnVector[] columns = IntStream.range(0, schema.length())
                .mapToObj(i -> DefaultGenericVector.fromArray(
                        schema.at(i).getDataType(),
                        rows.stream().map(row -> row.get(i)).toArray()))
                .toArray(ColumnVector[]::new);
        FilteredColumnarBatch batch =
                new FilteredColumnarBatch(new DefaultColumnarBatch(rows.size(), schema, columns), Optional.empty());
        DataWriteContext target = Transaction.getWriteContext(engine, state, Map.of());
        CloseableIterator<DataFileStatus> files = engine.getParquetHandler()
                .writeParquetFiles(
                        target.getTargetDirectory(),
                        Transaction.transformLogicalData(
                                engine, state, Utils.singletonCloseableIterator(batch), Map.of()),
                        target.getStatisticsColumns());
        append.commit(
                engine,
                CloseableIterable.inMemoryIterable(Transaction.generateAppendActions(engine, state, files, target)));
    }

    static SampleTable read(Folder folder) throws IOException {
        Engine engine = KernelFiles.engine(folder);
        Snapshot snapshot = TableManager.loadSnapshot(KernelFiles.ROOT).build(engine);
        Scan scan = snapshot.getScanBuilder().build();
        Row state = scan.getScanState(engine);
        List<List<Object>> rows = new ArrayList<>();
        for (Row file : rowsOf(scan.getScanFiles(engine))) {
            CloseableIterator<ColumnarBatch> physical = engine.getParquetHandler()
                    .readParquetFiles(
                            Utils.singletonCloseableIterator(InternalScanFileUtils.getAddFileStatus(file)),
                            ScanStateRow.getPhysicalDataReadSchema(state),
                            Optional.empty())
                    .map(FileReadResult::getData);
            rowsOf(Scan.transformPhysicalData(engine, state, file, physical)).forEach(row -> rows.add(values(row)));
        }
        return new SampleTable(snapshot.getSchema(), rows);
    }

    private static List<Row> rowsOf(CloseableIterator<FilteredColumnarBatch> batches) {
        return batches.toInMemoryList().stream()
                .flatMap(batch -> batch.getRows().toInMemoryList().stream())
                .toList();
    }

    private static List<Object> values(Row row) {
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < row.getSchema().length(); i++) {
            DataType type = row.getSchema().at(i).getDataType();
            if (type instanceof StringType) {
                values.add(row.getString(i));
            } else if (type instanceof LongType) {
                values.add(row.getLong(i));
            } else {
                values.add(row.getDouble(i));
            }
        }
        return values;
    }
}
