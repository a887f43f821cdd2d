package io.keydesk.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterators;
import io.keydesk.core.Page;
import io.keydesk.core.PageRequest;
import io.keydesk.request.MemoryBudget;
import io.keydesk.spec.governance.JsonOnly;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.util.MimeTypeUtils;
import org.springframework.util.ReflectionUtils;
import tools.jackson.databind.json.JsonMapper;

/** Answers with one page of JSON, or for {@code Accept: text/csv} with all pages as one file, read a page at a time. */
public final class ReportWriter {
    public static final String CSV = "text/csv";

    private static final int BYTES_PER_ROW = 1500;
    private static final int CSV_BATCH = 5000;
    private static final int CHARACTERS_PER_WRITE = 32 << 10;
    /**
     * Matches the start of a cell that a spreadsheet would run as a formula, also after white space and in full-width
     * forms.
     */
    private static final Pattern FORMULA =
            Pattern.compile("[\\t\\r\\n]|[\\s\\p{Z}]*+[=+@\\uFF1D\\uFF0B\\uFF0D\\uFF20-]");

    private final HttpServletRequest request;
    private final HttpServletResponse response;

    private final MemoryBudget budget;

    public ReportWriter(HttpServletRequest request, HttpServletResponse response, MemoryBudget budget) {
        this.request = request;
        this.response = response;
        this.budget = budget;
    }

    /**
     * Reads the wanted page for a JSON answer, or writes the whole report as CSV.
     *
     * @return the JSON answer, or null if the report has been written as CSV
     */
    public <T extends Record, R> @Nullable R answer(
            String name,
            Class<T> row,
            PageRequest wanted,
            Function<PageRequest, Page<T>> pages,
            BiFunction<List<T>, @Nullable String, R> json)
            throws IOException {
        budget.reserve((long) Math.min(wanted.size(), 2 * CSV_BATCH) * BYTES_PER_ROW);
        if (!wantsCsv()) {
            Page<T> page = pages.apply(wanted);
            return json.apply(page.items(), page.nextToken());
        }
        csv(name, row, wanted.token(), pages);
        return null;
    }

    public <T extends Record> void csv(String name, Class<T> row, Function<PageRequest, Page<T>> pages)
            throws IOException {
        csv(name, row, null, pages);
    }

    private <T extends Record> void csv(
            String name, Class<T> row, @Nullable String firstPage, Function<PageRequest, Page<T>> pages)
            throws IOException {
        budget.reserve((long) CSV_BATCH * BYTES_PER_ROW);
        Stream<Page<T>> all = Stream.iterate(
                pages.apply(new PageRequest(CSV_BATCH, firstPage)),
                Objects::nonNull,
                page -> page.nextToken() == null ? null : pages.apply(new PageRequest(CSV_BATCH, page.nextToken())));
        csv(
                name,
                row,
                Iterators.concat(
                        Iterators.transform(all.iterator(), page -> page.items().iterator())));
    }

    /** Writes rows as they come. A report that fails before its first one still gets an ordinary error. */
    public <T extends Record> void csv(String name, Class<T> row, Iterator<T> rows) throws IOException {
        boolean more = rows.hasNext();
        response.setContentType(CSV + ";charset=UTF-8");
        response.setHeader("Content-Disposition", "attachment; filename=" + name + ".csv");
        List<WireField> columns = WireField.allOf(row).stream()
                .filter(column -> !column.accessor().isAnnotationPresent(JsonOnly.class))
                .toList();
        // The printer appends a cell in many small pieces, which costs far less on a builder than on a writer.
        StringBuilder lines = new StringBuilder();
        CSVPrinter csv = new CSVPrinter(lines, CSVFormat.RFC4180);
        csv.printRecord(columns.stream().map(WireField::name).toList());
        for (; more; more = rows.hasNext()) {
            T item = rows.next();
            for (WireField column : columns) {
                csv.print(cell(ReflectionUtils.invokeMethod(column.accessor(), item)));
            }
            csv.println();
            if (lines.length() >= CHARACTERS_PER_WRITE) {
                send(lines);
            }
        }
        send(lines);
    }

    private void send(StringBuilder lines) throws IOException {
        response.getOutputStream().write(lines.toString().getBytes(UTF_8));
        lines.setLength(0);
    }

    public boolean wantsCsv() {
        List<MediaType> accepted =
                new ArrayList<>(MediaType.parseMediaTypes(Collections.list(request.getHeaders("Accept"))));
        accepted.removeIf(type -> type.getQualityValue() == 0);
        MimeTypeUtils.sortBySpecificity(accepted);
        return accepted.stream()
                .filter(type -> type.includes(MediaType.APPLICATION_JSON) || type.includes(MediaType.valueOf(CSV)))
                .findFirst()
                .filter(best -> !best.includes(MediaType.APPLICATION_JSON))
                .isPresent();
    }

    /** Writes one cell. An apostrophe keeps a spreadsheet from running text that looks like a formula. */
    private static String cell(@Nullable Object value) {
        String text = value == null
                ? ""
                : value instanceof String string ? string : JsonMapper.shared().writeValueAsString(value);
        return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    }
}
